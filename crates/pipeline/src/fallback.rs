//! Where the data forced a pipeline off its definition.

use metrics::Metric;
use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Fallback {
    /// A sampler's, on all the training rows.
    Sampler(samplers::Fallback),
    /// The winning sampler's, in an inner fold only.
    InnerFold(samplers::Fallback),
    FailedCandidates {
        count: usize,
        first_cause: String,
    },
    /// No inner fold defines the tuning metric.
    NoScore(Metric),
    /// The inner folds that train on two classes hold out fewer than two.
    NoRule,
    /// Some inner fold trains on one class.
    RuleFromFewerFolds,
}

impl Fallback {
    /// The class that it concerns, if any.
    pub fn class(&self) -> Option<usize> {
        match self {
            Self::Sampler(own) | Self::InnerFold(own) => Some(own.class),
            Self::FailedCandidates { .. }
            | Self::NoScore(_)
            | Self::NoRule
            | Self::RuleFromFewerFolds => None,
        }
    }
}

impl fmt::Display for Fallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sampler(own) => f.write_str(own.what),
            Self::InnerFold(own) => write!(f, "{} (in an inner fold)", own.what),
            Self::FailedCandidates { count, first_cause } => {
                write!(f, "{count} candidates failed and were passed over: {first_cause}")
            }
            Self::NoRule => f.write_str(
                "the inner folds train on or test one class only, so no calibration or threshold was learnt",
            ),
            Self::RuleFromFewerFolds => f.write_str(
                "an inner fold trains on one class only, so calibration and thresholds were learnt without it",
            ),
            Self::NoScore(metric) => {
                write!(f, "no inner fold gives {}, so the first candidate was taken", metric.name())
            }
        }
    }
}
