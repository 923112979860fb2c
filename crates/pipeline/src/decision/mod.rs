//! A pipeline's last two stages: calibrating the classifier's scores, and choosing a class from them.
//!
//! Both are learnt on out-of-fold scores of the training rows, which no sampler has touched.

mod calibration;
mod isotonic;
mod sigmoid;
mod threshold;

use crate::{Candidate, Fallback, Search, Training};
use base::params::Value;
use base::{Matrix, Result, math};
use calibration::Calibrator;
use classifiers::Prediction;
use classifiers::saved::require;
use itertools::Itertools;
use metrics::Stakes;
use records::Decision;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Decider {
    calibrator: Option<Calibrator>,
    rule: Option<Rule>,
}

/// How a class is chosen from a row's scores.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Of two classes, `positive` if its score is at least this.
    Threshold { positive: usize, threshold: f64 },
    /// The highest score, once each is multiplied by its class's factor.
    Factors(Vec<f64>),
    /// The least expected cost. It has a row per true class.
    LeastCost(Vec<Vec<f64>>),
}

/// The held-out rows of one inner fold.
#[derive(Clone, Copy)]
pub struct HeldOut<'a> {
    pub truth: &'a [usize],
    pub scores: &'a Matrix,
    /// For each class, whether the classifier saw it. If not, its score says nothing.
    pub is_trained: &'a [bool],
}

pub fn stakes<'a>(training: &Training<'a>) -> Stakes<'a> {
    Stakes { positive: training.dataset.positive, costs: training.dataset.costs.as_deref() }
}

/// Whether a classifier that saw these classes has anything to tell apart.
fn is_informed(is_trained: &[bool]) -> bool {
    is_trained.iter().filter(|&&own| own).count() > 1
}

/// Whether these rows have two classes to tell apart.
fn can_teach(folds: &[HeldOut]) -> bool {
    !folds.iter().flat_map(|fold| fold.truth).all_equal()
}

/// A decider, and what the folds could not teach it.
#[derive(Clone)]
pub struct Learnt {
    pub decider: Decider,
    pub fallback: Option<Fallback>,
}

impl Decider {
    /// What cannot be learnt from `folds` is left out.
    pub(crate) fn learn(
        search: &Search,
        candidate: Candidate,
        training: &Training,
        all_folds: &[HeldOut],
    ) -> Result<Learnt> {
        let pipeline = &search.pipeline;
        let stakes = stakes(training);
        let classes = &training.dataset.classes;
        let folds =
            &all_folds.iter().copied().filter(|own| is_informed(own.is_trained)).collect_vec();
        let calibration = pipeline.calibration.filter(|_| can_teach(folds));
        let calibrator =
            calibration.map(|own| Calibrator::fit(own, search.classifier.has_margins, folds));
        let divides_by_prior =
            search.classifier_settings(candidate).get("decision") == Some(&Value::from("prior"));
        let rule = match &pipeline.decision {
            // Calibrated scores are those of the training rows as they were before any resampling.
            None if divides_by_prior && calibrator.is_some() => {
                Some(Rule::dividing_by(training.class_counts().into_iter().map(|rows| rows as f64)))
            }
            None => None,
            Some(Decision::Cost) => stakes.costs.map(|costs| Rule::LeastCost(costs.to_vec())),
            &Some(Decision::Threshold(threshold)) => {
                stakes.positive.map(|positive| Rule::Threshold { positive, threshold })
            }
            Some(Decision::Thresholds(named)) => {
                let rest = (1.0 - named.values().sum::<f64>())
                    / classes.len().saturating_sub(named.len()) as f64;
                Some(Rule::dividing_by(data::by_class(classes, named, rest)?))
            }
            Some(Decision::Tuned) if !can_teach(folds) => None,
            Some(Decision::Tuned) => {
                let calibrate = |fold: &HeldOut| Some(calibrator.as_ref()?.apply(fold.scores));
                let calibrated = folds.iter().map(calibrate).collect_vec();
                let with_scores = folds.iter().zip(&calibrated).map(|(fold, scores)| HeldOut {
                    scores: scores.as_ref().unwrap_or(fold.scores),
                    ..*fold
                });
                Some(threshold::tune(&with_scores.collect_vec(), pipeline, stakes))
            }
        };
        let fallback = match pipeline.learns_rule() {
            true if !can_teach(folds) => Some(Fallback::NoRule),
            true if folds.len() < all_folds.len() => Some(Fallback::RuleFromFewerFolds),
            _ => None,
        };
        Ok(Learnt { decider: Self { calibrator, rule }, fallback })
    }

    pub fn calibrates(&self) -> bool {
        self.calibrator.is_some()
    }

    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    pub fn apply(&self, mut prediction: Prediction) -> Prediction {
        if let Some(calibrator) = &self.calibrator {
            let calibrated = Prediction::from_scores(calibrator.apply(&prediction.scores));
            prediction = Prediction { fallback: prediction.fallback, ..calibrated };
        }
        if let Some(rule) = &self.rule {
            prediction.labels = rule.labels(&prediction.scores);
        }
        prediction
    }

    /// Refuses a stored one that could not have been learnt for so many classes.
    pub(crate) fn check(&self, classes: usize) -> Result<()> {
        let fits = |values: &Vec<f64>| values.len() == classes;
        let is_sound = match &self.rule {
            None => true,
            Some(Rule::Threshold { positive, .. }) => classes == 2 && *positive < 2,
            Some(Rule::Factors(factors)) => fits(factors),
            Some(Rule::LeastCost(costs)) => costs.len() == classes && costs.iter().all(fits),
        };
        require(is_sound, "its decision does not suit its classes")?;
        let is_sound = self.calibrator.as_ref().is_none_or(|own| own.suits(classes));
        require(is_sound, "its calibration does not suit its classes")
    }
}

impl Rule {
    /// A class whose divisor is zero is never chosen.
    fn dividing_by(divisors: impl IntoIterator<Item = f64>) -> Self {
        let factor = |divisor: f64| if divisor > 0.0 { (1.0 / divisor).min(f64::MAX) } else { 0.0 };
        Self::Factors(divisors.into_iter().map(factor).collect())
    }

    fn labels(&self, scores: &Matrix) -> Vec<usize> {
        let mut merits = vec![0.0; scores.columns()];
        let label = |scores: &[f64]| match self {
            &Self::Threshold { positive, threshold } => {
                if scores[positive] >= threshold {
                    positive
                } else {
                    1 - positive
                }
            }
            Self::Factors(factors) => {
                for ((merit, score), factor) in merits.iter_mut().zip(scores).zip(factors) {
                    *merit = score * factor;
                }
                math::argmax(&merits)
            }
            Self::LeastCost(costs) => {
                merits.fill(0.0);
                for (chance, costs) in scores.iter().zip(costs) {
                    for (merit, cost) in merits.iter_mut().zip(costs) {
                        *merit -= chance * cost;
                    }
                }
                math::argmax(&merits)
            }
        };
        scores.iter().map(label).collect()
    }

    /// In words, for these classes.
    pub fn describe(&self, classes: &[String]) -> String {
        match self {
            Self::Threshold { positive, threshold } => {
                format!("{:?} from a score of {threshold:.4}", classes[*positive])
            }
            Self::Factors(factors) => {
                let each =
                    classes.iter().zip(factors).map(|(name, own)| format!("{name:?} × {own:.3}"));
                format!("the highest of the scores {}", each.format(", "))
            }
            Self::LeastCost(_) => "the class of least expected cost".to_owned(),
        }
    }
}
