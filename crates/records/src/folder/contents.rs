//! What a file holds, whether or not it has been gzipped since.

use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

const PACKED: &str = ".gz";

/// Sheets are the CSV files at the top of a folder. They cannot be drawn again from other files.
pub fn is_sheet(name: &str) -> bool {
    name.ends_with(".csv") && !name.contains('/')
}

/// The names that a file may go by: a sheet may be gzipped.
pub fn spellings(name: &str) -> impl Iterator<Item = String> + use<> {
    let packed = is_sheet(name).then(|| format!("{name}{PACKED}"));
    std::iter::once(name.to_owned()).chain(packed)
}

/// The name under which a file is present: its own, or that of its gzipped copy.
pub fn stored_name(folder: &Path, name: &str) -> Option<String> {
    spellings(name).find(|name| folder.join(name).exists())
}

pub fn unpacked_name(name: &str) -> &str {
    name.strip_suffix(PACKED).filter(|name| is_sheet(name)).unwrap_or(name)
}

pub fn open(path: &Path) -> io::Result<BufReader<Box<dyn Read>>> {
    let file = File::open(path)?;
    let is_packed = path.to_string_lossy().ends_with(PACKED);
    Ok(BufReader::new(if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) }))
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
