use super::grid::Grid;
use base::{Error, Result, refuse};
use itertools::Itertools;

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The delimiter that cuts the most lines into the same number of cells. A comma loses a tie,
/// because it may be a decimal mark.
pub fn find_delimiter(text: &str) -> u8 {
    let sample = &text
        [..(0..=text.len().min(1 << 18)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0)];
    let agreeing = |&delimiter: &u8| {
        let widths = reader(sample, delimiter)
            .into_byte_records()
            .take(100)
            .flatten()
            .map(|record| record.len());
        widths.filter(|&width| width > 1).counts().into_values().max().unwrap_or(0)
    };
    [b',', b'|', b';', b'\t']
        .into_iter()
        .max_by_key(agreeing)
        .filter(|delimiter| agreeing(delimiter) > 0)
        .unwrap_or(b',')
}

pub fn read(text: &str, delimiter: u8) -> Result<Grid> {
    let line_end = if text.contains('\n') { b'\n' } else { b'\r' };
    let (mut reader, mut record, mut grid) =
        (reader(text, delimiter), csv::StringRecord::new(), Grid::default());
    let (mut line, mut counted) = (1, 0);
    while reader.read_record(&mut record).map_err(|cause| Error::Input(cause.to_string()))? {
        // The reader's own positions fall before any blank lines that it skipped.
        let skipped_from = record.position().map_or(counted, |position| position.byte() as usize);
        let start = skipped_from
            + text.as_bytes()[skipped_from..]
                .iter()
                .take_while(|byte| b"\r\n".contains(byte))
                .count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == line_end).count();
        counted = start;
        // A table copied from a README or a chat brings its code fence along.
        if !(record.len() == 1 && record[0].starts_with("```")) {
            grid.push(line, record.iter())?;
        }
    }
    let last_row = &text.as_bytes()[counted..];
    if last_row.trim_ascii_end().contains(&line_end)
        && last_row.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
    {
        refuse!("line {line}: a quote opens here and never closes");
    }
    Ok(grid)
}
