//! Reads one date, and notes how it was spelled.

use super::{DAY, DateFormat, DateOrder, Precision};
use chrono::{Month, NaiveDate, NaiveTime, Timelike, Weekday};
use itertools::Itertools;
use std::borrow::Cow;

const LONGEST: usize = 64;
/// Hours ahead of UTC.
const ZONES: [(&str, i32); 16] = [
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("BST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("EDT", -4),
    ("EST", -5),
    ("CDT", -5),
    ("CST", -6),
    ("MDT", -6),
    ("MST", -7),
    ("PDT", -7),
    ("PST", -8),
];

pub struct Date {
    pub seconds: f64,
    pub format: DateFormat,
}

/// A run of digits, a run of letters, or one other character.
struct Token<'a> {
    text: &'a str,
    /// What stands for it in the pattern, once its meaning is known.
    pattern: Option<Cow<'a, str>>,
}

/// A cell, whose tokens are given their meanings in turn.
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    precision: Precision,
    offset: i32,
    is_upper_case: bool,
}

/// `order` matters only to a date that has neither a month's name nor a leading four-digit year.
pub fn date(cell: &str, order: DateOrder) -> Option<Date> {
    if cell.len() > LONGEST {
        return None;
    }
    if let Some(date) = unix_time(cell, order) {
        return Some(date);
    }
    let mut parser =
        Parser { tokens: tokens(cell), precision: Precision::Day, offset: 0, is_upper_case: false };
    let clock = match parser.find_clock() {
        Some(start) => parser.clock(start)?,
        None => 0.0,
    };
    let has_date = parser.precision == Precision::Day || !parser.open_tokens().is_empty();
    let midnight = if has_date { parser.calendar(order)? } else { 0.0 };
    let pieces = parser.tokens.iter().map(|token| token.pattern.as_deref().unwrap_or(token.text));
    let format = DateFormat {
        pattern: pieces.collect(),
        order,
        precision: parser.precision,
        offset: parser.offset,
        is_upper_case: parser.is_upper_case,
        has_date,
    };
    Some(Date { seconds: midnight + clock - f64::from(parser.offset), format })
}

/// Seconds or milliseconds since 1970, from 1979 to 2039.
fn unix_time(cell: &str, order: DateOrder) -> Option<Date> {
    let number: u64 = cell.parse().ok()?;
    let (pattern, precision, seconds) = match number {
        300_000_000..2_200_000_000 => ("%s", Precision::Second, number as f64),
        // With twelve digits it would be a compact date and time.
        1_000_000_000_000..2_200_000_000_000 => {
            ("%s%3f", Precision::Millisecond, number as f64 / 1e3)
        }
        _ => return None,
    };
    let pattern = pattern.to_owned();
    let format =
        DateFormat { pattern, order, precision, offset: 0, is_upper_case: false, has_date: true };
    Some(Date { seconds, format })
}

fn tokens(mut cell: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = cell.chars().next() {
        let end = match first {
            '0'..='9' => cell.find(|c: char| !c.is_ascii_digit()),
            'a'..='z' | 'A'..='Z' => cell.find(|c: char| !c.is_ascii_alphabetic()),
            _ => Some(first.len_utf8()),
        };
        let (text, rest) = cell.split_at(end.unwrap_or(cell.len()));
        tokens.push(Token { text, pattern: None });
        cell = rest;
    }
    tokens
}

fn is_digits(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn is_separator(text: &str) -> bool {
    ["-", "/", ".", ",", ":", "T", "at", "of", "年", "月", "日"].contains(&text)
        || text.trim().is_empty()
}

fn month_named(text: &str) -> Option<Month> {
    if text.eq_ignore_ascii_case("sept") { Some(Month::September) } else { text.parse().ok() }
}

impl<'a> Parser<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn mark(&mut self, at: usize, pattern: impl Into<Cow<'a, str>>) {
        self.tokens[at].pattern = Some(pattern.into());
    }

    /// The tokens that still need a meaning.
    fn open_tokens(&self) -> Vec<usize> {
        let is_open = |token: &Token| token.pattern.is_none() && !is_separator(token.text);
        self.tokens.iter().positions(is_open).collect()
    }

    /// Takes one or two digits as the field with this `strftime` letter.
    fn field(&mut self, at: usize, letter: char) -> Option<u32> {
        let text = self.text(at);
        let number = text.parse().ok().filter(|_| text.len() <= 2)?;
        self.mark(at, if text.len() == 1 { format!("%-{letter}") } else { format!("%{letter}") });
        Some(number)
    }

    fn two_digits(&mut self, at: usize, letter: char) -> Option<u32> {
        self.field(at, letter).filter(|_| self.text(at).len() == 2)
    }

    fn after_space(&self, at: usize) -> usize {
        at + usize::from(at < self.tokens.len() && self.text(at).trim().is_empty())
    }

    /// Where the time of day starts. SAS puts a colon before it too, as in `02JAN2020:10:15`.
    fn find_clock(&mut self) -> Option<usize> {
        self.split_compact_clock();
        (0..self.tokens.len()).find(|&at| {
            is_digits(self.text(at)) && self.text(at).len() <= 2 && self.text(at + 1) == ":"
        })
    }

    /// Cuts up `20200102T101500` and `20200102101500`, with colons that the pattern leaves out.
    fn split_compact_clock(&mut self) {
        let first = self.text(0);
        if is_digits(first) && [12, 14].contains(&first.len()) {
            let parts = [&first[..8], "T", &first[8..]];
            self.tokens.splice(..1, parts.map(|text| Token { text, pattern: None }));
            self.mark(1, "");
        }
        let clock = self.text(2);
        if self.text(0).len() == 8 && is_digits(clock) && [4, 6].contains(&clock.len()) {
            let mut parts = vec![Token { text: &clock[..2], pattern: None }];
            for start in (2..clock.len()).step_by(2) {
                parts.push(Token { text: ":", pattern: Some("".into()) });
                parts.push(Token { text: &clock[start..start + 2], pattern: None });
            }
            self.tokens.splice(2..3, parts);
        }
    }

    /// The seconds since midnight.
    fn clock(&mut self, start: usize) -> Option<f64> {
        let minute = self.two_digits(start + 2, 'M')?;
        self.precision = Precision::Minute;
        let mut next = start + 3;
        let mut second = 0;
        let mut fraction = 0.0;
        if self.text(next) == ":" {
            second = self.two_digits(next + 1, 'S')?;
            self.precision = Precision::Second;
            next += 2;
            let digits = self.text(next + 1);
            if [".", ","].contains(&self.text(next)) && is_digits(digits) {
                fraction = format!("0.{digits}").parse().ok()?;
                let is_short = digits.len() <= 3;
                self.mark(next + 1, if is_short { "%3f" } else { "%6f" });
                self.precision =
                    if is_short { Precision::Millisecond } else { Precision::Microsecond };
                next += 2;
            }
        }
        let half = self.after_space(next);
        let hour = match self.text(half) {
            text @ ("AM" | "PM" | "am" | "pm") => {
                self.mark(half, if text.ends_with('M') { "%p" } else { "%P" });
                next = half + 1;
                let hour = self.field(start, 'I').filter(|&hour| hour <= 12)?;
                hour % 12 + if text.starts_with(['P', 'p']) { 12 } else { 0 }
            }
            _ => self.field(start, 'H')?,
        };
        self.zone(self.after_space(next))?;
        let time = NaiveTime::from_hms_opt(hour, minute, second)?;
        Some(f64::from(time.num_seconds_from_midnight()) + fraction)
    }

    /// Takes `Z`, `CET`, `+02`, `-0530` or `GMT+05:30`, if one is there.
    fn zone(&mut self, start: usize) -> Option<()> {
        let mut next = start;
        if let Some((_, hours)) = ZONES.iter().find(|(name, _)| *name == self.text(next)) {
            self.offset = 3600 * hours;
            next += 1;
        }
        if let sign @ ("+" | "-") = self.text(next) {
            let length = if self.text(next + 2) == ":" { 4 } else { 2 };
            let digits = [self.text(next + 1), if length == 4 { self.text(next + 3) } else { "" }];
            let digits = digits.concat();
            let number = digits.parse::<i32>().ok().filter(|_| digits.len() <= 4)?;
            let minutes =
                if digits.len() <= 2 { 60 * number } else { 60 * (number / 100) + number % 100 };
            self.offset = if sign == "+" { 60 * minutes } else { -60 * minutes };
            next += length;
        }
        for at in start..next {
            self.tokens.get(at)?;
            self.mark(at, self.text(at));
        }
        Some(())
    }

    /// The seconds from 1970 to the start of the day.
    fn calendar(&mut self, order: DateOrder) -> Option<f64> {
        let mut numbers = Vec::new();
        let mut month = None;
        for at in self.open_tokens() {
            let text = self.text(at);
            let is_short = text.len() <= 3;
            if is_digits(text) {
                numbers.push(at);
            } else if let Some(named) = month_named(text).filter(|_| month.is_none()) {
                month = Some(named.number_from_month());
                self.is_upper_case = !text.contains(char::is_lowercase);
                self.mark(at, if is_short { "%b" } else { "%B" });
            } else if text.parse::<Weekday>().is_ok() {
                self.mark(at, if is_short { "%a" } else { "%A" });
            } else if ["st", "nd", "rd", "th"].contains(&text) {
                self.mark(at, "");
            } else if text == "Q" && month.is_none() && self.precision == Precision::Day {
                let quarter = self.text(at + 1).parse::<u8>().ok()?.checked_sub(1)?;
                month = Some(3 * u32::from(quarter) + 1);
                self.precision = Precision::Quarter;
            } else {
                return None;
            }
        }
        let date = match month {
            Some(month) => self.with_named_month(month, &numbers, order)?,
            None => self.in_numbers(&numbers, order)?,
        };
        Some((date - NaiveDate::default()).num_days() as f64 * DAY)
    }

    fn year(&mut self, at: usize) -> Option<i32> {
        let number: i32 = self.text(at).parse().ok()?;
        let (pattern, year) = match self.text(at).len() {
            4 if number >= 1000 => ("%Y", number),
            // As POSIX reads them.
            2 if number < 69 => ("%y", 2000 + number),
            2 => ("%y", 1900 + number),
            _ => return None,
        };
        self.mark(at, pattern);
        Some(year)
    }

    fn whole_month(&mut self, year: i32, month: u32) -> Option<NaiveDate> {
        let has_clock = self.precision < Precision::Day;
        self.precision = self.precision.max(Precision::Month);
        NaiveDate::from_ymd_opt(year, month, 1).filter(|_| !has_clock)
    }

    fn with_named_month(
        &mut self,
        month: u32,
        numbers: &[usize],
        order: DateOrder,
    ) -> Option<NaiveDate> {
        match *numbers {
            [first, second] if self.precision == Precision::Quarter => {
                let is_first = first > 0 && self.text(first - 1) == "Q";
                let (quarter, year) = if is_first { (first, second) } else { (second, first) };
                self.mark(quarter, "%q");
                let year = self.year(year).filter(|_| self.text(year).len() == 4)?;
                self.whole_month(year, month)
            }
            _ if self.precision == Precision::Quarter => None,
            // `Dec-11` is a spreadsheet's month and year; `Dec 11` and `11-Dec` lack a year.
            [year] if self.text(year).len() == 4 || (year == 2 && self.text(1) == "-") => {
                let year = self.year(year)?;
                self.whole_month(year, month)
            }
            [first, second] => {
                let leads = self.text(first).len() == 4
                    || (order == DateOrder::Ymd && first == 0 && self.text(second).len() <= 2);
                let (year, day) = if leads { (first, second) } else { (second, first) };
                NaiveDate::from_ymd_opt(self.year(year)?, month, self.field(day, 'd')?)
            }
            _ => None,
        }
    }

    fn in_numbers(&mut self, numbers: &[usize], order: DateOrder) -> Option<NaiveDate> {
        let lengths: Vec<usize> = numbers.iter().map(|&at| self.text(at).len()).collect();
        let separator = self.text(numbers.first()? + 1);
        match (numbers, &lengths[..]) {
            (&[at], [6 | 8]) => self.compact(at),
            (&[year, month], [4, 2]) | (&[month, year], [1 | 2, 4])
                if ["-", "/"].contains(&separator) =>
            {
                let year = self.year(year).filter(|year| (1900..2100).contains(year))?;
                let month = self.field(month, 'm')?;
                self.whole_month(year, month)
            }
            // Version numbers, such as 1.2.10.
            (_, [1, _, 2] | [_, 1, 2]) if separator == "." && lengths[0] != 4 => None,
            (&[first, second, third], _)
                if separator == "年"
                    || (["-", "/", "."].contains(&separator)
                        && separator == self.text(second + 1)) =>
            {
                let [year, month, day] = match order {
                    _ if lengths[0] == 4 => [first, second, third],
                    DateOrder::Ymd => [first, second, third],
                    DateOrder::Dmy => [third, second, first],
                    DateOrder::Mdy => [third, first, second],
                };
                let year = self.year(year)?;
                let date =
                    NaiveDate::from_ymd_opt(year, self.field(month, 'm')?, self.field(day, 'd')?);
                // Whoever writes 3/14 also writes 3/4.
                let fields = [month, day].map(|at| self.text(at));
                if fields.iter().any(|field| field.len() == 1) {
                    self.mark(month, "%-m");
                    self.mark(day, "%-d");
                }
                date
            }
            _ => None,
        }
    }

    /// `20200102` or `202001`.
    fn compact(&mut self, at: usize) -> Option<NaiveDate> {
        let digits = self.text(at);
        let year = digits[..4].parse().ok().filter(|year| (1800..2200).contains(year))?;
        let month = digits[4..6].parse().ok()?;
        if digits.len() == 6 {
            self.mark(at, "%Y%m");
            return self.whole_month(year, month);
        }
        self.mark(at, "%Y%m%d");
        NaiveDate::from_ymd_opt(year, month, digits[6..].parse().ok()?)
    }
}
