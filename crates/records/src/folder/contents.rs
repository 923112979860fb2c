//! What a file holds, whether or not it has been packed since.

use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const GZIP: &str = ".gz";
const XZ: &str = ".xz";

/// Sheets are the CSV files at the top of a folder. They cannot be drawn again from other files.
pub fn is_sheet(name: &str) -> bool {
    name.ends_with(".csv") && !name.contains('/')
}

/// The names that a file may go by: a sheet may be packed.
pub fn spellings(name: &str) -> impl Iterator<Item = String> + use<> {
    let packed = is_sheet(name).then(|| [GZIP, XZ].map(|ending| format!("{name}{ending}")));
    std::iter::once(name.to_owned()).chain(packed.into_iter().flatten())
}

/// The name under which a file is present: its own, or that of its packed copy.
pub fn stored_name(folder: &Path, name: &str) -> Option<String> {
    spellings(name).find(|name| folder.join(name).exists())
}

pub fn unpacked_name(name: &str) -> &str {
    name.strip_suffix(GZIP).or(name.strip_suffix(XZ)).filter(|name| is_sheet(name)).unwrap_or(name)
}

pub fn open(path: &Path) -> io::Result<BufReader<Box<dyn Read>>> {
    let file = File::open(path)?;
    let text: Box<dyn Read> = match path.to_string_lossy() {
        name if name.ends_with(GZIP) => Box::new(MultiGzDecoder::new(file)),
        name if name.ends_with(XZ) => Box::new(XzReader::new(BufReader::new(file), true)),
        _ => Box::new(file),
    };
    Ok(BufReader::new(text))
}

/// Carriage returns do not count, because Git adds them when it checks files out on Windows.
pub fn checksum(path: &Path) -> io::Result<String> {
    let mut reader = open(path)?;
    let mut hasher = blake3::Hasher::new();
    loop {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(hasher.finalize().to_hex()[..32].to_owned());
        }
        for piece in chunk.split(|&byte| byte == b'\r') {
            hasher.update(piece);
        }
        reader.consume(length);
    }
}

/// Whether all that can be read of `cut` is how `whole` begins.
pub fn is_start_of(cut: &Path, whole: &Path) -> io::Result<bool> {
    let mut expected = open(whole)?.bytes();
    for byte in open(cut)?.bytes() {
        match byte {
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => break,
            byte => {
                if Some(byte?) != expected.next().transpose()? {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_from_the_xz_program_is_the_same_sheet_unless_it_is_cut() {
        let packed =
            b"\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46\x02\x00\x21\x01\x16\x00\x00\x00\
            \x74\x2f\xe5\xa3\x01\x00\x07\x61\x2c\x62\x0a\x31\x2c\x32\x0a\x00\xbe\x9c\xbd\x49\
            \xb5\x12\x2a\xfe\x00\x01\x20\x08\xbb\x19\xd9\xbb\x1f\xb6\xf3\x7d\x01\x00\x00\x00\
            \x00\x04\x59\x5a";
        let folder = tempfile::tempdir().unwrap();
        let sum = |name: &str, bytes: &[u8]| {
            std::fs::write(folder.path().join(name), bytes).unwrap();
            checksum(&folder.path().join(name))
        };
        assert_eq!(sum("a.csv.xz", packed).unwrap(), sum("b.csv", b"a,b\n1,2\n").unwrap());
        assert_eq!(stored_name(folder.path(), "a.csv").unwrap(), "a.csv.xz");
        assert!(sum("a.csv.xz", &packed[..30]).is_err());
    }
}
