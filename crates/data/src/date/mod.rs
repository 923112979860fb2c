//! Dates and times, as seconds since 1970-01-01 00:00 UTC.

mod column;
mod parse;

pub(crate) use column::read;

use chrono::DateTime;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// In seconds.
pub(crate) const DAY: f64 = 86_400.0;

/// The order of the numbers in a date such as `01/02/03`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl std::str::FromStr for DateOrder {
    type Err = base::Error;

    fn from_str(name: &str) -> base::Result<Self> {
        match name {
            "dmy" => Ok(Self::Dmy),
            "mdy" => Ok(Self::Mdy),
            "ymd" => Ok(Self::Ymd),
            _ => Err(base::unknown("date order", name, ["dmy", "mdy", "ymd"])),
        }
    }
}

/// The smallest step that a spelling can show, from fine to coarse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Precision {
    Microsecond,
    Millisecond,
    Second,
    Minute,
    Day,
    Month,
    Quarter,
}

/// How a column spells its dates.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DateFormat {
    /// In the notation of `strftime`.
    pattern: String,
    order: DateOrder,
    precision: Precision,
    /// Seconds ahead of UTC.
    offset: i32,
    is_upper_case: bool,
    has_date: bool,
}

impl DateFormat {
    /// The nearest date that this spelling can show to `seconds` since 1970.
    pub fn write(&self, seconds: f64) -> String {
        let local = seconds + f64::from(self.offset);
        let nearest = |step: f64| (local / step).round() as i64 * (step * 1e6) as i64;
        let microseconds = match self.precision {
            Precision::Microsecond => (local * 1e6).round() as i64,
            Precision::Millisecond => nearest(1e-3),
            Precision::Second => nearest(1.0),
            Precision::Minute => nearest(60.0),
            Precision::Day => nearest(DAY),
            // The pattern cuts off the days, so half a step is added first.
            Precision::Month => ((local + 15.0 * DAY) * 1e6) as i64,
            Precision::Quarter => ((local + 45.0 * DAY) * 1e6) as i64,
        };
        let moment = DateTime::from_timestamp_micros(microseconds).unwrap_or_default();
        let text = moment.format(&self.pattern).to_string();
        if self.is_upper_case { text.to_uppercase() } else { text }
    }

    /// The seconds since 1970 of another cell of the column, in any usual spelling. A date is no
    /// time of day, nor the reverse.
    pub fn read(&self, cell: &str, order: Option<DateOrder>) -> Option<f64> {
        let seconds = |order| {
            let date = parse::date(cell, order)?;
            (date.format.has_date == self.has_date).then_some(date.seconds)
        };
        match order.or(self.shows_order().then_some(self.order)) {
            Some(order) => seconds(order),
            None => {
                let mut readings = [DateOrder::Dmy, DateOrder::Mdy].into_iter().filter_map(seconds);
                readings.all_equal_value().ok()
            }
        }
    }

    /// `2021-10-02` and `2 Oct 2021` say nothing of how to read `10/02/2021`.
    fn shows_order(&self) -> bool {
        let has = |parts: [&str; 2]| parts.iter().any(|part| self.pattern.contains(part));
        has(["%m", "%-m"]) && has(["%d", "%-d"]) && !self.pattern.starts_with("%Y")
    }

    /// False for a time of day alone, whose value is the seconds since midnight.
    pub fn has_date(&self) -> bool {
        self.has_date
    }
}
