//! Turns class scores into probabilities, as scikit-learn's `CalibratedClassifierCV(ensemble=False)`.

use super::HeldOut;
use super::isotonic::Isotonic;
use super::sigmoid::Sigmoid;
use base::Matrix;
use records::Calibration;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibrator {
    /// Whether the curves take the margins that the scores are a softmax of, and not the scores.
    takes_margins: bool,
    /// One for the second of two classes, and otherwise one for each class against the rest.
    curves: Vec<Curve>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Curve {
    Sigmoid(Sigmoid),
    Isotonic(Isotonic),
}

/// What a curve takes for one row, and whether the row is of its class.
#[derive(Clone, Copy)]
pub struct Example {
    pub input: f64,
    pub is_member: bool,
}

/// The classes that have a curve.
fn judged(classes: usize) -> std::ops::Range<usize> {
    usize::from(classes == 2)..classes
}

fn inputs(scores: &Matrix, takes_margins: bool) -> Matrix {
    let mut inputs = scores.clone();
    for row in inputs.iter_mut().filter(|_| takes_margins) {
        // A class without training rows scores zero, and must not shift the others.
        let present = row.iter().filter(|&&score| score > 0.0).count();
        let floor = libm::log(f64::MIN_POSITIVE);
        for value in row.iter_mut() {
            *value = libm::log(*value).max(floor);
        }
        let origin = match row.len() {
            2 => row[0],
            _ => row.iter().filter(|&&own| own > floor).sum::<f64>() / present.max(1) as f64,
        };
        for value in row {
            *value -= origin;
        }
    }
    inputs
}

impl Calibrator {
    pub fn fit(method: Calibration, takes_margins: bool, folds: &[HeldOut]) -> Self {
        let inputs: Vec<Matrix> =
            folds.iter().map(|own| inputs(own.scores, takes_margins)).collect();
        let curve = |class: usize| {
            // Without a fold that saw the class, all that can be learnt is its share.
            let is_ever_trained = folds.iter().any(|fold| fold.is_trained[class]);
            let folds = folds.iter().zip(&inputs);
            let telling = folds.filter(|(fold, _)| fold.is_trained[class] || !is_ever_trained);
            let rows = telling.flat_map(|(fold, own)| fold.truth.iter().zip(own.iter()));
            let examples = rows.map(|(&truth, row)| Example {
                input: if is_ever_trained { row[class] } else { 0.0 },
                is_member: truth == class,
            });
            match method {
                Calibration::Sigmoid => Curve::Sigmoid(Sigmoid::fit(&examples.collect::<Vec<_>>())),
                Calibration::Isotonic => Curve::Isotonic(Isotonic::fit(examples.collect())),
            }
        };
        Self { takes_margins, curves: judged(inputs[0].columns()).map(curve).collect() }
    }

    pub fn apply(&self, scores: &Matrix) -> Matrix {
        let classes = scores.columns();
        let mut chances = inputs(scores, self.takes_margins);
        for row in chances.iter_mut() {
            for (value, curve) in row[judged(classes)].iter_mut().zip(&self.curves) {
                *value = match curve {
                    Curve::Sigmoid(sigmoid) => sigmoid.at(*value),
                    Curve::Isotonic(isotonic) => isotonic.at(*value),
                };
            }
            if classes == 2 {
                row[0] = 1.0 - row[1];
            } else if row.iter().any(|&chance| chance > 0.0) {
                base::math::normalise(row);
            } else {
                row.fill(1.0 / classes as f64);
            }
        }
        chances
    }

    pub fn suits(&self, classes: usize) -> bool {
        let is_sound = |curve: &Curve| match curve {
            Curve::Sigmoid(_) => true,
            Curve::Isotonic(isotonic) => isotonic.is_sound(),
        };
        self.curves.len() == judged(classes).len() && self.curves.iter().all(is_sound)
    }
}
