//! What each kind of mistake costs.

use crate::labels::find_class;
use base::{Error, Result, refuse};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Larger sums would lose the small costs beside them.
const LARGEST: f64 = 1e12;
/// Whether each outcome's row is positive, and whether it is predicted so.
const OUTCOMES: [(&str, bool, bool); 4] =
    [("fn", true, false), ("fp", false, true), ("tp", true, true), ("tn", false, false)];

/// As an experiment file has them: by `fn`, `fp`, `tp` and `tn`, or by true class. A mistake that is
/// left out costs 1, and a right answer 0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Costs(BTreeMap<String, Cost>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a cost, or a table of costs by predicted class")]
enum Cost {
    /// For a class, of any wrong answer.
    One(f64),
    ByPrediction(BTreeMap<String, f64>),
}

impl Costs {
    /// A row per true class and a column per predicted one.
    pub fn matrix(&self, classes: &[String], positive: Option<usize>) -> Result<Vec<Vec<f64>>> {
        let all = || 0..classes.len();
        let row = |truth| all().map(|predicted| f64::from(predicted != truth)).collect();
        let mut matrix: Vec<Vec<f64>> = all().map(row).collect();
        let mut given = BTreeSet::new();
        let mut set = |truth: usize, predicted: usize, cost: f64| {
            if !given.insert((truth, predicted)) {
                let [truth, predicted] = [&classes[truth], &classes[predicted]];
                refuse!("the cost of answering {predicted:?} for class {truth:?} is given twice");
            }
            matrix[truth][predicted] = cost;
            Ok(())
        };
        for (key, cost) in &self.0 {
            let outcome = OUTCOMES.iter().find(|own| own.0 == key && !classes.contains(key));
            match (outcome, cost) {
                (Some(&(_, truth, predicted)), &Cost::One(cost)) => {
                    let Some(positive) = positive else {
                        refuse!("`{key}` needs two classes; with more, give costs by class name");
                    };
                    let class = |is_positive| if is_positive { positive } else { 1 - positive };
                    set(class(truth), class(predicted), cost)?;
                }
                (_, &Cost::One(cost)) => {
                    let truth = find_class(classes, key)?;
                    for predicted in all().filter(|&predicted| predicted != truth) {
                        set(truth, predicted, cost)?;
                    }
                }
                (_, Cost::ByPrediction(costs)) => {
                    for (predicted, &cost) in costs {
                        set(find_class(classes, key)?, find_class(classes, predicted)?, cost)?;
                    }
                }
            }
        }
        for (truth, row) in matrix.iter().enumerate() {
            if !row.iter().all(|cost| cost.abs() <= LARGEST) {
                refuse!("a cost must be a number within ±{LARGEST:e}");
            }
            if row.iter().any(|&cost| cost < row[truth]) {
                let name = &classes[truth];
                refuse!(
                    "a mistake on class {name:?} costs less than the right answer; gains are negative costs"
                );
            }
        }
        Ok(matrix)
    }
}

/// Reads `fn=20,fp=1`, `late=20` or `late>early=20`.
impl std::str::FromStr for Costs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut costs = BTreeMap::new();
        for part in text.split(',') {
            let read = part
                .rsplit_once('=')
                .and_then(|(key, cost)| Some((key, cost.trim().parse().ok()?)));
            let Some((key, cost)) = read else {
                refuse!("`{part}` must be like fn=20, fp=1, CLASS=20 or CLASS>PREDICTED=20");
            };
            let key = key.trim();
            let twice = || Error::Input(format!("the cost `{key}` is given twice"));
            // A label may start with a sign, as `>50K` does.
            let arrow = key.match_indices('>').map(|(place, _)| place).find(|&place| place > 0);
            let pair = arrow.map(|place| (&key[..place], &key[place + 1..]));
            let Some((truth, predicted)) = pair else {
                if costs.insert(key.to_owned(), Cost::One(cost)).is_some() {
                    return Err(twice());
                }
                continue;
            };
            let row = costs.entry(truth.trim().to_owned());
            let earlier = match row.or_insert_with(|| Cost::ByPrediction(BTreeMap::new())) {
                Cost::ByPrediction(row) => row.insert(predicted.trim().to_owned(), cost),
                Cost::One(_) => {
                    refuse!("`{truth}` has one cost for all mistakes, and one for `{predicted}`")
                }
            };
            if earlier.is_some() {
                return Err(twice());
            }
        }
        Ok(Self(costs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_may_start_with_the_sign_that_joins_a_pair() {
        let classes = ["<=50K", ">50K"].map(str::to_owned);
        let costs: Costs = ">50K><=50K=5, <=50K>>50K=2".parse().unwrap();
        assert_eq!(costs.matrix(&classes, Some(1)).unwrap(), [[0.0, 2.0], [5.0, 0.0]]);
    }
}
