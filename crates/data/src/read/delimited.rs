use super::grid::Grid;
use base::{Error, Result, refuse};
use itertools::Itertools;
use std::borrow::Cow;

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

/// Drops the spaces in `, "a, b"`, which would hide the quotes from the CSV reader.
fn without_padding_before_quotes(text: &str, delimiter: char) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let outside_quotes = |part| {
        Some(str::trim_end_matches(part, ' '))
            .filter(|part| part.ends_with([delimiter, '\n']))
            .unwrap_or(part)
    };
    text.split('"')
        .enumerate()
        .map(|(number, part)| if number % 2 == 0 { outside_quotes(part) } else { part })
        .join("\"")
        .into()
}

pub fn read(text: &str, delimiter: u8) -> Result<Grid> {
    let text = without_padding_before_quotes(text, delimiter.into());
    let (bytes, line_end) = (text.as_bytes(), if text.contains('\n') { b'\n' } else { b'\r' });
    let count = |wanted: u8, bytes: &[u8]| bytes.iter().filter(|&&byte| byte == wanted).count();
    let (mut reader, mut record, mut grid) =
        (reader(&text, delimiter), csv::StringRecord::new(), Grid::default());
    let (mut line, mut counted) = (1, 0);
    while reader.read_record(&mut record).map_err(|cause| Error::Input(cause.to_string()))? {
        // The reader's own positions fall before any blank lines that it skipped.
        let skipped_from = record.position().map_or(counted, |position| position.byte() as usize);
        let start = skipped_from
            + bytes[skipped_from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += count(line_end, &bytes[counted..start]);
        counted = start;
        if record.as_slice().contains(char::from(line_end)) {
            let written = bytes[start..reader.position().byte() as usize].trim_ascii_end();
            let lines = || written.split(|&byte| byte == line_end);
            // A real line break inside quotes does not leave a whole row on every line.
            let hides_rows =
                record.len() > 1 && lines().all(|line| count(delimiter, line) == record.len() - 1);
            if lines().count() > 1 && (hides_rows || count(b'"', written) % 2 == 1) {
                refuse!(
                    "line {line}: a quote opens here and swallows the lines after it; remove it, or write it as \"\" inside quotes"
                );
            }
        }
        // A table copied from a README or a chat brings its code fence along.
        if !(record.len() == 1 && record[0].starts_with("```")) {
            grid.push(line, record.iter())?;
        }
    }
    Ok(grid)
}
