//! A `date` attribute's pattern, which is in the notation of Java's `SimpleDateFormat`.

use crate::read::excerpt;
use base::{Result, refuse};
use chrono::format::{Item, Parsed, StrftimeItems};
use chrono::{NaiveDate, NaiveTime, TimeDelta};
use itertools::Itertools;

pub struct DatePattern {
    written: String,
    items: Vec<Item<'static>>,
}

impl DatePattern {
    pub const DEFAULT: &'static str = "yyyy-MM-dd'T'HH:mm:ss";

    pub fn new(written: &str) -> Result<Self> {
        let mut strftime = String::new();
        let mut is_quoted = false;
        for (count, letter) in written.chars().dedup_with_count() {
            if letter == '\'' {
                // Two quotes stand for one.
                strftime += &"'".repeat(count / 2);
                is_quoted ^= count % 2 == 1;
            } else if is_quoted || !letter.is_ascii_alphabetic() {
                strftime += &letter.to_string().replace('%', "%%").repeat(count);
            } else if let Some(field) = field(letter, count) {
                strftime += field;
            } else {
                refuse!("`{letter}` in the date pattern `{}` is not supported", excerpt(written));
            }
        }
        let items = StrftimeItems::new(&strftime).map(Item::to_owned).collect();
        Ok(Self { written: written.to_owned(), items })
    }

    pub fn to_iso(&self, text: &str) -> Result<String> {
        let Some(iso) = self.parse(text) else {
            refuse!("`{}` is not a date of the form `{}`", excerpt(text), excerpt(&self.written));
        };
        Ok(iso)
    }

    fn parse(&self, text: &str) -> Option<String> {
        let mut parsed = Parsed::new();
        chrono::format::parse(&mut parsed, text, self.items.iter()).ok()?;
        let day = day(&parsed)?;
        let Some(hour) = parsed.hour_mod_12() else { return Some(day.to_string()) };
        let time = NaiveTime::from_hms_nano_opt(
            12 * parsed.hour_div_12().unwrap_or(0) + hour,
            parsed.minute().unwrap_or(0),
            parsed.second().unwrap_or(0),
            parsed.nanosecond().unwrap_or(0),
        )?;
        let offset = TimeDelta::seconds(parsed.offset().unwrap_or(0).into());
        Some(day.and_time(time).checked_sub_signed(offset)?.to_string())
    }
}

/// What the pattern leaves out is as on 1 January 1970.
fn day(parsed: &Parsed) -> Option<NaiveDate> {
    let short_year = parsed.year_mod_100().map(|year| year + if year < 69 { 2000 } else { 1900 });
    let year = parsed.year().or(short_year).unwrap_or(1970);
    match parsed.ordinal() {
        Some(ordinal) => NaiveDate::from_yo_opt(year, ordinal),
        None => {
            NaiveDate::from_ymd_opt(year, parsed.month().unwrap_or(1), parsed.day().unwrap_or(1))
        }
    }
}

fn field(letter: char, count: usize) -> Option<&'static str> {
    Some(match (letter, count) {
        ('y', 2) => "%y",
        ('y', _) => "%Y",
        ('M', 1 | 2) => "%m",
        ('M', _) => "%B",
        ('d', _) => "%d",
        ('D', _) => "%j",
        ('E', _) => "%A",
        ('H', _) => "%H",
        ('h', _) => "%I",
        ('a', _) => "%p",
        ('m', _) => "%M",
        ('s', _) => "%S",
        ('S', 6) => "%6f",
        ('S', _) => "%3f",
        ('Z' | 'X', _) => "%#z",
        ('z', _) => "%Z",
        _ => return None,
    })
}
