//! Numbers as people and spreadsheets write them.

use crate::Decimal;
use unicode_normalization::UnicodeNormalization;

/// Reads `1,234.5`, `(12)`, `12-`, `−3`, `$5` and `7%`, or their like with a decimal comma.
#[inline]
pub fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    let plain = match decimal {
        Decimal::Point => cell.parse().ok(),
        Decimal::Comma if !cell.contains('.') => cell.replace(',', ".").parse().ok(),
        Decimal::Comma => None,
    };
    plain.filter(|number: &f64| !number.is_nan()).or_else(|| parse_decorated(cell, decimal))
}

fn parse_decorated(cell: &str, decimal: Decimal) -> Option<f64> {
    // No decoration puts a letter first, and a column of labels has many such cells.
    if cell.starts_with(|c: char| c.is_ascii_alphabetic()) || !cell.contains(char::is_numeric) {
        return None;
    }
    let is_currency = |c: &char| matches!(c, '$' | '€' | '£' | '¥' | '₹');
    let text: String =
        cell.nfkc().filter(|c| !is_currency(c)).map(|c| if c == '−' { '-' } else { c }).collect();
    let (text, divisor) =
        text.trim().strip_suffix('%').map_or((text.trim(), 1.0), |text| (text.trim(), 100.0));
    let bracketed = || text.strip_prefix('(')?.strip_suffix(')');
    let negative = text.strip_prefix('-').or(text.strip_suffix('-')).or_else(bracketed);
    let digits = negative.unwrap_or(text).trim();

    let (mark, separator) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([separator, ' ', '\'', '’']).collect();
    let in_thousands = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if (groups.len() > 1 && !in_thousands)
        || !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark)
    {
        return None;
    }
    let magnitude: f64 = if fraction.is_empty() {
        groups.concat()
    } else {
        format!("{}.{fraction}", groups.concat())
    }
    .parse()
    .ok()?;
    Some(if negative.is_some() { -magnitude } else { magnitude } / divisor)
}

/// The shortest text that reads back as the same number.
pub fn write(number: f64, decimal: Decimal, text: &mut String) {
    let mut buffer = ryu::Buffer::new();
    let digits = buffer.format(number);
    match digits.strip_suffix(".0") {
        Some(whole) => text.push_str(whole),
        None if decimal == Decimal::Comma => text.push_str(&digits.replace('.', ",")),
        None => text.push_str(digits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Decimal::{Comma, Point};

    #[test]
    fn spellings_of_numbers() {
        for cell in [
            "-1234.5",
            "-1,234.5",
            "(1,234.50)",
            "1234.5-",
            "−1234.5",
            "-$1,234.5",
            "-1'234.5",
            "-123450%",
            "-１２３４.５",
        ] {
            assert_eq!(parse(cell, Point), Some(-1234.5), "{cell}");
        }
        for cell in ["1234,5", "1.234,5", "1\u{a0}234,5 €", "1,2345e3"] {
            assert_eq!(parse(cell, Comma), Some(1234.5), "{cell}");
        }
        for cell in ["12,5", "0,123", "1.2.3", "5more", "2024-01-02", "--1", "10-19", "NaN", ""] {
            assert_eq!(parse(cell, Point), None, "{cell}");
        }
    }
}
