use super::SMALLER_FILE;
use base::{Error, Result, memory, refuse};
use flate2::bufread::MultiGzDecoder;
use std::io::{self, Read};

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// Unpacks at most `limit` bytes.
pub fn unpack(bytes: &[u8], limit: u64) -> Result<Vec<u8>> {
    let damaged = |cause| Error::Input(format!("the gzip data is damaged or cut short: {cause}"));
    // The size in gzip's trailer wraps at 4 GiB. Counting first refuses a file without holding it.
    let mut bounded = MultiGzDecoder::new(bytes).take(limit + 1);
    let size = io::copy(&mut bounded, &mut io::sink()).map_err(damaged)?;
    if size > limit {
        refuse!("unpacked, it is past the limit of {} GiB", limit >> 30);
    }
    memory::require(2 * size, "unpacking and reading it", SMALLER_FILE)?;
    let mut unpacked = Vec::with_capacity(size as usize);
    MultiGzDecoder::new(bytes).read_to_end(&mut unpacked).map_err(damaged)?;
    Ok(unpacked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_holds_after_unpacking() {
        let mut packed = Vec::new();
        let text = io::repeat(b'0').take(100_000);
        flate2::read::GzEncoder::new(text, flate2::Compression::best())
            .read_to_end(&mut packed)
            .unwrap();
        assert_eq!(unpack(&packed, 100_000).unwrap().len(), 100_000);
        assert!(unpack(&packed, 99_999).unwrap_err().to_string().contains("past the limit"));
    }
}
