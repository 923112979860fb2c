//! The options that all classifiers share.

use crate::{Fit, Prediction};
use base::math;

base::choice! {
    pub enum ClassWeight {
        None = "none",
        Balanced = "balanced",
    }
}

base::choice! {
    pub enum Decision {
        Plain = "plain",
        Prior = "prior",
    }
}

base::parameters! {
    /// Ways to handle imbalance without resampling.
    pub struct Options {
        /// `balanced` weights rows so that every class weighs the same.
        class_weight: ClassWeight = ClassWeight::None,
        /// `prior` predicts the class with the highest probability divided by its training share.
        decision: Decision = Decision::Plain,
    }
}

impl Options {
    /// The weights that replace those of `fit`, if `class_weight` asks for any.
    pub(crate) fn reweigh(&self, fit: Fit) -> Option<Vec<f64>> {
        if self.class_weight == ClassWeight::None {
            return None;
        }
        let y = &fit.data.y;
        let counts = fit.data.class_counts();
        let present = counts.iter().filter(|&&count| count > 0).count();
        let per_class = y.len() as f64 / present as f64;
        let mut weights: Vec<f64> =
            y.iter().map(|&class| per_class / counts[class] as f64).collect();
        if let Some(given) = fit.weights {
            for (weight, given) in weights.iter_mut().zip(given) {
                *weight *= given;
            }
            math::normalise(&mut weights);
            for weight in &mut weights {
                *weight *= given.len() as f64;
            }
        }
        Some(weights)
    }
}

/// Labels each row with the class whose score is the largest multiple of its prior.
pub(crate) fn label_by_lift(prediction: &mut Prediction, priors: &[f64]) {
    let mut lifts = vec![0.0; priors.len()];
    for (label, scores) in prediction.labels.iter_mut().zip(prediction.scores.iter()) {
        for ((lift, score), &prior) in lifts.iter_mut().zip(scores).zip(priors) {
            *lift = if prior > 0.0 { score / prior } else { 0.0 };
        }
        *label = math::argmax(&lifts);
    }
}
