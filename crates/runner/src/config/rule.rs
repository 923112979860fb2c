//! The values of `class_weight`, `calibration` and `decision` that are a pipeline's, and no
//! parameter of its classifier.

use super::entry::Entry;
use super::layers::Place;
use base::params::{About, Kind};
use base::{Result, unknown};
use records::{Calibration, Decision};
use std::collections::BTreeMap;
use toml::Value;

pub const CLASS_WEIGHT: &str = "class_weight";
pub const CALIBRATION: &str = "calibration";
pub const DECISION: &str = "decision";

#[derive(Clone, Default, PartialEq)]
pub struct Rule {
    pub class_weights: BTreeMap<String, f64>,
    pub calibration: Option<Calibration>,
    pub decision: Option<Decision>,
}

impl Rule {
    /// Takes its keys out of `entry`. If that describes a `classifier`, its own parameters stay.
    pub fn take(entry: &mut Entry, classifier: Option<&About>) -> Result<Self> {
        let value = |key: &str| -> Result<Option<Value>> {
            let is_own = |about: &About| {
                about.params.iter().any(|own| own.name == key && own.kind == Kind::Any)
            };
            Ok(entry.get::<Value>(key)?.filter(|_| !classifier.is_some_and(is_own)))
        };
        let class_weight = value(CLASS_WEIGHT)?;
        let calibration = value(CALIBRATION)?;
        let decision = value(DECISION)?;
        let mut rule = Self::default();
        let one_value = |place: Place, key: &str| {
            place.error(format!("`{key}` takes one value here; add a pipeline for each"))
        };
        match class_weight {
            Some(Value::Table(_)) => {
                rule.class_weights = entry.take(CLASS_WEIGHT)?.unwrap_or_default();
            }
            Some(Value::Float(_) | Value::Integer(_)) => {
                let message = "`class_weight` is \"balanced\", or a table such as { late = 20 }";
                return Err(entry.place_of(CLASS_WEIGHT).error(message));
            }
            _ => {}
        }
        match calibration {
            None => {}
            Some(Value::Array(_)) => {
                return Err(one_value(entry.place_of(CALIBRATION), CALIBRATION));
            }
            Some(none) if none.as_str() == Some("none") => drop(entry.take::<Value>(CALIBRATION)?),
            Some(_) => rule.calibration = entry.take(CALIBRATION)?,
        }
        rule.decision = match decision {
            Some(Value::Float(_) | Value::Integer(_)) => {
                entry.take(DECISION)?.map(Decision::Threshold)
            }
            Some(Value::Table(_)) => entry.take(DECISION)?.map(Decision::Thresholds),
            Some(Value::String(name)) => match name.as_str() {
                "plain" | "prior" => None,
                "tuned" | "cost" => entry.take(DECISION)?,
                _ => {
                    let error = unknown(DECISION, &name, ["plain", "prior", "tuned", "cost"]);
                    return Err(entry.place_of(DECISION).locate(error));
                }
            },
            // A classifier tunes between these two itself.
            Some(Value::Array(values))
                if !values.iter().all(|own| matches!(own.as_str(), Some("plain" | "prior"))) =>
            {
                return Err(one_value(entry.place_of(DECISION), DECISION));
            }
            _ => None,
        };
        Ok(rule)
    }

    pub fn sets(&self, key: &str) -> bool {
        match key {
            CLASS_WEIGHT => !self.class_weights.is_empty(),
            CALIBRATION => self.calibration.is_some(),
            _ => self.decision.is_some(),
        }
    }

    /// With what it leaves unset taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            calibration: self.calibration.or(other.calibration),
            decision: self.decision.or(other.decision),
            class_weights: if self.class_weights.is_empty() {
                other.class_weights
            } else {
                self.class_weights
            },
        }
    }
}

/// What a default label says of one of these keys: `tuned decision`.
pub fn words(key: &str, value: &Value) -> Option<String> {
    let what = key.replace('_', " ");
    match value {
        Value::String(name) => Some(format!("{name} {what}")),
        Value::Float(threshold) => Some(format!("threshold {threshold}")),
        Value::Table(_) => Some(format!("{what} by name")),
        _ => None,
    }
}
