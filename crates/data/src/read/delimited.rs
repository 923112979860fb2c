//! CSV and its relatives, down to columns that are aligned with spaces.

use super::grid::Grid;
use super::{Contents, Header};
use base::{Error, Result, refuse};
use itertools::Itertools;
use std::borrow::Cow;

const SAMPLE_BYTES: usize = 1 << 18;
const SAMPLE_LINES: usize = 100;

pub fn read(text: &str, delimiter: Option<char>) -> Result<Contents> {
    read_from(text, choose_delimiter(text, delimiter)?, 1)
}

pub fn choose_delimiter(text: &str, given: Option<char>) -> Result<u8> {
    match given {
        Some(delimiter) if delimiter.is_ascii() => Ok(delimiter as u8),
        Some(delimiter) => refuse!("`delimiter` must be an ASCII character, not `{delimiter}`"),
        None => Ok(find_delimiter(text)),
    }
}

/// For text that starts at this `line` of its file.
pub fn read_from(text: &str, delimiter: u8, line: usize) -> Result<Contents> {
    let mut contents = match delimiter {
        b' ' => Contents::new(read_aligned(text, line)?, Header::Optional),
        _ => {
            let text = without_padding_before_quotes(text, delimiter.into());
            Contents::new(read_grid(&text, delimiter, line)?, Header::Search)
        }
    };
    contents.layout.delimiter = Some(delimiter);
    Ok(contents)
}

/// Where the last row starts, which may be cut short.
pub fn last_row(text: &str, delimiter: u8) -> usize {
    let mut reader = reader(text, delimiter);
    let mut record = csv::ByteRecord::new();
    let mut start = 0;
    while reader.read_byte_record(&mut record).unwrap_or(false) {
        start = record.position().map_or(start, |position| position.byte() as usize);
    }
    start
}

fn line_end(text: &str) -> u8 {
    if text.contains('\n') { b'\n' } else { b'\r' }
}

pub fn line_ends(text: &str) -> usize {
    memchr::memchr_iter(line_end(text), text.as_bytes()).count()
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The delimiter that cuts the most lines into the same number of cells. A comma loses a tie,
/// because it may be a decimal mark. Spaces must do far better, because cells may hold them.
fn find_delimiter(text: &str) -> u8 {
    let end = (0..=text.len().min(SAMPLE_BYTES)).rfind(|&end| text.is_char_boundary(end));
    let sample = &text[..end.unwrap_or(0)];
    let agreeing = |&delimiter: &u8| agreeing_lines(sample, delimiter);
    let best = b",|;\t".iter().copied().max_by_key(agreeing).filter(|best| agreeing(best) > 0);
    let best = best.unwrap_or(b',');
    let aligned = agreeing_lines(&single_spaced(sample), b' ');
    let lines = sample.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let is_most_lines = 2 * aligned > lines.take(SAMPLE_LINES).count();
    if is_most_lines && aligned > 2 * agreeing(&best) { b' ' } else { best }
}

fn agreeing_lines(sample: &str, delimiter: u8) -> usize {
    let records = reader(sample, delimiter).into_byte_records().take(SAMPLE_LINES).flatten();
    let widths = records.map(|record| record.len()).filter(|&width| width > 1);
    widths.counts().into_values().max().unwrap_or(0)
}

/// Outside quotes, turns each run of spaces and tabs into one space, or none at a line's ends.
fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    let mut is_quoted = false;
    let mut after_blank = false;
    for character in text.chars() {
        if !is_quoted && matches!(character, ' ' | '\t') {
            after_blank = true;
            continue;
        }
        let starts_line = spaced.is_empty() || spaced.ends_with(['\n', '\r']);
        if after_blank && !starts_line && !matches!(character, '\n' | '\r') {
            spaced.push(' ');
        }
        // A quote within a word, as in 12", opens nothing.
        if character == '"' && (is_quoted || after_blank || starts_line || spaced.ends_with('"')) {
            is_quoted = !is_quoted;
        }
        after_blank = false;
        spaced.push(character);
    }
    spaced
}

fn read_aligned(text: &str, line: usize) -> Result<Grid> {
    let is_even = |grid: &Grid| (0..grid.rows()).map(|row| grid.width(row)).all_equal();
    let grid = read_grid(&single_spaced(text), b' ', line)?;
    if is_even(&grid) {
        return Ok(grid);
    }
    // A program that writes one space between cells writes two around an empty one.
    Ok(read_grid(text, b' ', line).ok().filter(is_even).unwrap_or(grid))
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

fn read_grid(text: &str, delimiter: u8, mut line: usize) -> Result<Grid> {
    let bytes = text.as_bytes();
    let line_end = line_end(text);
    let count = |wanted: u8, bytes: &[u8]| memchr::memchr_iter(wanted, bytes).count();
    let mut reader = reader(text, delimiter);
    let mut record = csv::StringRecord::new();
    let lines = count(line_end, bytes) + 1;
    let delimiters = count(delimiter, bytes);
    let mut grid = Grid::with_capacity(bytes.len(), lines + delimiters, lines)?;
    let mut counted = 0;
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
            grid.push_record(line, &record)?;
        }
    }
    Ok(grid)
}
