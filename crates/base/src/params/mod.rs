//! Parameters, described once per method. Experiment files, `list`, the Python classes and the
//! conformance tests all work from these descriptions.

mod about;
mod declare;
mod reference;

pub use about::About;
pub use declare::{Field, Parameters};
pub use reference::{Publication, Reference};

use crate::{Result, refuse, unknown};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    /// Reads a value as typed on a command line.
    pub fn parse(text: &str) -> Self {
        let typed = text.parse().map(Self::Flag).ok();
        let typed = typed.or(text.parse().map(Self::Integer).ok());
        typed.or(text.parse().map(Self::Real).ok()).unwrap_or_else(|| text.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Real(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

/// A value per parameter name.
pub type Settings = std::collections::BTreeMap<String, Value>;

/// The numbers that a parameter accepts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub least: f64,
    pub least_excluded: bool,
    pub most: f64,
}

impl Bounds {
    /// No parameter needs more, and anything below it can be squared or counted safely.
    const HUGE: f64 = 1e9;
    pub const ANY: Self = Self::between(0.0, Self::HUGE);
    pub const POSITIVE: Self = Self::positive_up_to(Self::HUGE);
    pub const NEIGHBOURS: Self = Self::between(1.0, 1000.0);

    pub const fn between(least: f64, most: f64) -> Self {
        Self { least, least_excluded: false, most }
    }

    pub const fn positive_up_to(most: f64) -> Self {
        Self { least: 0.0, least_excluded: true, most }
    }

    pub fn contains(&self, number: f64) -> bool {
        (self.least..=self.most).contains(&number) && !(self.least_excluded && number == self.least)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.least_excluded {
            true => write!(f, "above {} and at most {}", self.least, self.most),
            false => write!(f, "from {} to {}", self.least, self.most),
        }
    }
}

/// The value of a number that the method works out for itself.
pub const AUTO: &str = "auto";
/// The parameter that names an ensemble's sampler. That one's own follow it, as `sampler.k`.
pub const SAMPLER: &str = "sampler";

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Flag,
    Integer(Bounds),
    Real(Bounds),
    /// A number, or [`AUTO`].
    OrAuto(Box<Kind>),
    Choice(&'static [&'static str]),
    /// Passed on unchecked, to a method that is not written in Rust.
    Any,
}

impl Kind {
    /// The value in this kind's own type, so that `1` and `1.0` are one setting.
    fn accept(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Any, Value::Real(number)) if !number.is_finite() => None,
            (Self::Any, _) | (Self::Flag, Value::Flag(_)) => Some(value.clone()),
            (Self::Choice(names), Value::Text(name)) => {
                names.contains(&name.as_str()).then(|| value.clone())
            }
            (Self::OrAuto(_), Value::Text(name)) => (name == AUTO).then(|| value.clone()),
            (Self::OrAuto(kind), _) => kind.accept(value),
            (Self::Real(bounds), _) => {
                value.number().filter(|&number| bounds.contains(number)).map(Value::Real)
            }
            (Self::Integer(bounds), _) => {
                let whole = value
                    .number()
                    .filter(|&number| bounds.contains(number) && number.fract() == 0.0);
                whole.map(|number| Value::Integer(number as i64))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => write!(f, "true or false"),
            Self::Integer(bounds) => write!(f, "a whole number {bounds}"),
            Self::Real(bounds) => write!(f, "a number {bounds}"),
            Self::OrAuto(kind) => write!(f, "{kind}, or \"{AUTO}\""),
            Self::Choice(names) => write!(f, "one of {}", names.join(", ")),
            Self::Any => write!(f, "a finite number, text, true or false"),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Param {
    pub name: String,
    pub kind: Kind,
    pub default: Value,
    pub help: String,
}

impl Param {
    /// Valid values other than the default, for tests that every parameter matters.
    pub fn alternatives(&self) -> Vec<Value> {
        // Without a default number: a percentage, or else a share.
        let typical = if self.kind.accept(&Value::Real(50.0)).is_some() { 50.0 } else { 0.5 };
        let usual = self.default.number().unwrap_or(typical);
        let values: Vec<Value> = match self.kind {
            Kind::Flag => vec![Value::Flag(true), Value::Flag(false)],
            Kind::Choice(names) => names.iter().map(|&name| name.into()).collect(),
            _ => [usual - 1.0, usual + 1.0, usual * 4.0, usual / 4.0, 1.0].map(Value::Real).into(),
        };
        values
            .iter()
            .filter_map(|value| self.kind.accept(value))
            .filter(|value| *value != self.default)
            .collect()
    }

    pub fn accept(&self, value: &Value) -> Result<Value> {
        match (self.kind.accept(value), &self.kind, value) {
            (Some(value), ..) => Ok(value),
            (None, Kind::Choice(names), Value::Text(name)) => {
                Err(unknown(&self.name, name, *names))
            }
            (None, _, Value::Text(text)) => {
                refuse!("`{}` must be {}, not the text \"{text}\"", self.name, self.kind)
            }
            _ => refuse!("`{}` must be {}, not {value}. {}", self.name, self.kind, self.help),
        }
    }
}
