use crate::{Confusion, Metric, from_scores, mean};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What one fold's predictions leave behind: enough for any metric, without the rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub confusion: Confusion,
    /// The metrics of class scores that were asked for and that this fold defines.
    pub from_scores: BTreeMap<Metric, f64>,
}

impl Evidence {
    /// `scores` holds a score per class for each row in turn.
    pub fn new(
        truth: &[usize],
        predicted: &[usize],
        scores: &[f64],
        positive: Option<usize>,
        metrics: &[Metric],
    ) -> Self {
        let scored = metrics.iter().filter_map(|&metric| {
            Some((metric, from_scores::score(metric, truth, scores, positive)?))
        });
        Self { confusion: Confusion::new(truth, predicted), from_scores: scored.collect() }
    }

    /// This fold's own score, over the classes that it has.
    pub fn score(&self, metric: Metric, positive: Option<usize>) -> Option<f64> {
        if metric.needs_scores() {
            self.from_scores.get(&metric).copied()
        } else {
            self.confusion.score(metric, positive)
        }
    }

    /// The score of several folds as one test set, which gives tiny classes their due. Ranking
    /// metrics are averaged all the same, because different models' scores are not comparable.
    pub fn pooled(folds: &[&Evidence], metric: Metric, positive: Option<usize>) -> Option<f64> {
        match metric {
            Metric::Auc | Metric::AveragePrecision => Self::averaged(folds, metric, positive),
            Metric::Brier | Metric::LogLoss => {
                let rows = |fold: &&Evidence| fold.confusion.rows() as f64;
                let total: Option<f64> =
                    folds.iter().map(|fold| Some(rows(fold) * fold.score(metric, positive)?)).sum();
                Some(total? / folds.iter().map(rows).sum::<f64>()).filter(|_| !folds.is_empty())
            }
            _ => Confusion::pool(folds.iter().map(|fold| &fold.confusion)).score(metric, positive),
        }
    }

    /// The mean of the folds' own scores.
    pub fn averaged(folds: &[&Evidence], metric: Metric, positive: Option<usize>) -> Option<f64> {
        mean(folds.iter().filter_map(|fold| fold.score(metric, positive)))
    }
}
