//! The options that all classifiers share.

use crate::{Fit, Prediction};
use base::{Labelled, math};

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
    pub fn row_weights(&self, data: &Labelled) -> Option<Vec<f64>> {
        (self.class_weight == ClassWeight::Balanced).then(|| {
            let counts = data.class_counts();
            let present = counts.iter().filter(|&&count| count > 0).count();
            let per_class = data.y.len() as f64 / present as f64;
            data.y.iter().map(|&class| per_class / counts[class] as f64).collect()
        })
    }

    /// The weights that replace those of `fit`, if `class_weight` asks for any.
    pub(crate) fn reweigh(&self, fit: Fit) -> Option<Vec<f64>> {
        let mut weights = self.row_weights(fit.data)?;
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

    pub fn decide(&self, prediction: &mut Prediction, class_shares: &[f64]) {
        if self.decision == Decision::Prior {
            label_by_lift(prediction, class_shares);
        }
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
