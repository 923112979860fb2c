//! How many rows an oversampler adds, and the parameters that say so.

use base::params::{AUTO, About, Bounds, Kind, Param, Settings, Value};
use base::refuse;
use std::sync::Arc;

pub(crate) const RATIO: &str = "ratio";
pub(crate) const PROPORTION: &str = "proportion";
const PAST_BALANCE: &str = "past_balance";

/// How far a class that is smaller than the largest grows.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Growth {
    /// The method's own amount, which is usually full balance.
    #[default]
    Own,
    /// By a percentage of its size.
    Ratio { percent: f64, past_balance: bool },
    /// By a share of its gap to the largest class.
    Proportion(f64),
}

impl Growth {
    /// The size that a class of `count` rows grows to.
    pub fn target(self, count: usize, largest: usize) -> usize {
        match self {
            _ if count == 0 || count == largest => count,
            Self::Own => largest,
            Self::Ratio { percent, past_balance } => {
                let grown = count + (percent * count as f64 / 100.0).round() as usize;
                if past_balance { grown } else { grown.min(largest) }
            }
            Self::Proportion(share) => count + (share * (largest - count) as f64).round() as usize,
        }
    }
}

/// The names of the parameters that set a sampler's [`Growth`]. One that it declares itself is not
/// among them.
#[derive(Debug, Clone, Default)]
pub(crate) struct GrowthParams(Vec<&'static str>);

impl GrowthParams {
    pub fn add_to(about: &mut About) -> Self {
        let mut names = Vec::new();
        for (name, kind, default, help) in declarations() {
            if about.params.iter().all(|own| own.name != name) {
                about.params.push(Param { name: name.into(), kind, default, help: help.into() });
                names.push(name);
            }
        }
        let params = Self(names);
        let own_check = Arc::clone(&about.check);
        let checked = params.clone();
        about.check = Arc::new(move |settings| checked.check(settings).and(own_check(settings)));
        params
    }

    pub fn names(&self) -> &[&'static str] {
        &self.0
    }

    pub fn growth(&self, settings: &Settings) -> Growth {
        match (self.number(settings, RATIO), self.number(settings, PROPORTION)) {
            (Some(percent), _) => {
                Growth::Ratio { percent, past_balance: self.passes_balance(settings) }
            }
            (None, Some(share)) => Growth::Proportion(share),
            (None, None) => Growth::Own,
        }
    }

    fn check(&self, settings: &Settings) -> base::Result<()> {
        let has_ratio = self.number(settings, RATIO).is_some();
        if has_ratio && self.number(settings, PROPORTION).is_some() {
            refuse!("give either `{RATIO}` or `{PROPORTION}`, not both");
        }
        if !has_ratio && self.passes_balance(settings) {
            refuse!("`{PAST_BALANCE}` needs a `{RATIO}`; a `{PROPORTION}` above 1 passes balance");
        }
        Ok(())
    }

    fn value<'s>(&self, settings: &'s Settings, name: &str) -> Option<&'s Value> {
        settings.get(name).filter(|_| self.0.contains(&name))
    }

    fn number(&self, settings: &Settings, name: &str) -> Option<f64> {
        self.value(settings, name)?.number()
    }

    fn passes_balance(&self, settings: &Settings) -> bool {
        self.value(settings, PAST_BALANCE) == Some(&Value::Flag(true))
    }
}

fn declarations() -> [(&'static str, Kind, Value, &'static str); 3] {
    let optional = |bounds| Kind::OrAuto(Box::new(Kind::Real(bounds)));
    [
        (
            RATIO,
            // Up to 1, the user most likely means a fraction, as imbalanced-learn does.
            optional(Bounds { least: 1.0, ..Bounds::POSITIVE }),
            AUTO.into(),
            "New rows as a percentage of each class, up to balance; `auto` is the method's own amount.",
        ),
        (
            PROPORTION,
            // Past this, the user most likely means a percentage.
            optional(Bounds::positive_up_to(10.0)),
            AUTO.into(),
            "In place of `ratio`: new rows as a share of each class's gap to the largest. Above 1 it passes balance.",
        ),
        (
            PAST_BALANCE,
            Kind::Flag,
            Value::Flag(false),
            "Lets `ratio` take a class past the largest.",
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_equal_worked_values() {
        let targets = |growth: Growth| [55, 35, 10, 0].map(|count| growth.target(count, 55));
        let ratio = |past_balance| Growth::Ratio { percent: 100.0, past_balance };
        assert_eq!(targets(Growth::Own), [55, 55, 55, 0]);
        assert_eq!(targets(ratio(false)), [55, 55, 20, 0]);
        assert_eq!(targets(ratio(true)), [55, 70, 20, 0]);
        assert_eq!(targets(Growth::Proportion(0.2)), [55, 39, 19, 0]);
        assert_eq!(targets(Growth::Proportion(2.0)), [55, 75, 100, 0]);
    }

    #[test]
    fn a_parameter_that_a_method_declares_stays_its_own() {
        let mut about = About::foreign("outside:Sampler", &[PROPORTION.to_owned()], "");
        let params = GrowthParams::add_to(&mut about);
        let given = [(PROPORTION.to_owned(), Value::Real(50.0))].into();
        assert_eq!(params.growth(&about.resolve(&given).unwrap()), Growth::Own);
    }
}
