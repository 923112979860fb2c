use crate::{Metric, mean};
use serde::{Deserialize, Serialize};

/// How often each class was predicted as each, as sorted (truth, predicted, count) triples.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Confusion(Vec<(usize, usize, u64)>);

/// One class's margins.
#[derive(Clone, Copy, Default)]
struct Tally {
    right: f64,
    actual: f64,
    predicted: f64,
}

impl Tally {
    fn recall(self) -> f64 {
        self.right / self.actual
    }
}

impl Confusion {
    pub fn new(truth: &[usize], predicted: &[usize]) -> Self {
        let classes = truth.iter().chain(predicted).max().map_or(0, |last| last + 1);
        let mut counts = vec![0; classes * classes];
        truth
            .iter()
            .zip(predicted)
            .for_each(|(truth, predicted)| counts[truth * classes + predicted] += 1);
        Self(
            counts
                .into_iter()
                .enumerate()
                .filter(|&(_, count)| count > 0)
                .map(|(cell, count)| (cell / classes, cell % classes, count))
                .collect(),
        )
    }

    pub fn pool<'a>(parts: impl IntoIterator<Item = &'a Confusion>) -> Self {
        let mut cells: Vec<_> = parts.into_iter().flat_map(|part| part.0.iter().copied()).collect();
        cells.sort_unstable();
        let same_cell = cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        Self(
            same_cell
                .map(|run| (run[0].0, run[0].1, run.iter().map(|cell| cell.2).sum()))
                .collect(),
        )
    }

    pub fn rows(&self) -> u64 {
        self.0.iter().map(|cell| cell.2).sum()
    }

    /// `None` for a class without rows.
    pub fn recall(&self, class: usize) -> Option<f64> {
        self.tallies().get(class).filter(|tally| tally.actual > 0.0).map(|tally| tally.recall())
    }

    fn tallies(&self) -> Vec<Tally> {
        let mut tallies = vec![
            Tally::default();
            self.0.iter().map(|cell| cell.0.max(cell.1) + 1).max().unwrap_or(0)
        ];
        for &(truth, predicted, count) in &self.0 {
            tallies[truth].actual += count as f64;
            tallies[predicted].predicted += count as f64;
            tallies[truth].right += if truth == predicted { count as f64 } else { 0.0 };
        }
        tallies
    }

    /// Classes without rows are left out. `None` if that leaves none, or if `metric` needs scores.
    pub fn score(&self, metric: Metric, positive: Option<usize>) -> Option<f64> {
        let tallies = self.tallies();
        let present = || tallies.iter().copied().filter(|tally| tally.actual > 0.0);
        let judged = || {
            tallies.iter().enumerate().filter(|&(class, tally)| {
                tally.actual > 0.0 && positive.is_none_or(|positive| positive == class)
            })
        };
        match metric {
            Metric::AvAcc => mean(present().map(Tally::recall)),
            Metric::Cba => {
                mean(present().map(|tally| tally.right / tally.actual.max(tally.predicted)))
            }
            Metric::Mgm | Metric::GMean => {
                mean(present().map(|tally| libm::log(tally.recall()))).map(libm::exp)
            }
            Metric::Cen => Some(self.entropy(&tallies)),
            Metric::FMeasure => mean(
                judged().map(|(_, tally)| 2.0 * tally.right / (tally.actual + tally.predicted)),
            ),
            Metric::Precision => {
                mean(judged().map(|(_, tally)| tally.right / tally.predicted.max(1.0)))
            }
            Metric::Recall => mean(judged().map(|(_, tally)| tally.recall())),
            Metric::Mcc => Some(correlation(&tallies)),
            Metric::Auc | Metric::AveragePrecision | Metric::Brier | Metric::LogLoss => None,
        }
    }

    /// Wei et al.'s confusion entropy. Each mistake counts once for each of its two classes.
    fn entropy(&self, tallies: &[Tally]) -> f64 {
        let involved = |class: usize| tallies[class].actual + tallies[class].predicted;
        let classes = (0..tallies.len()).filter(|&class| involved(class) > 0.0).count();
        let mistakes = self.0.iter().filter(|cell| cell.0 != cell.1);
        let surprise = |&(truth, predicted, count): &(usize, usize, u64)| {
            count as f64
                * (libm::log(involved(truth) / count as f64)
                    + libm::log(involved(predicted) / count as f64))
        };
        let total: f64 = mistakes.map(surprise).sum();
        if total > 0.0 {
            total / (2.0 * self.rows() as f64 * libm::log(2.0 * (classes - 1) as f64))
        } else {
            0.0
        }
    }
}

fn correlation(tallies: &[Tally]) -> f64 {
    let sum = |term: fn(&Tally) -> f64| tallies.iter().map(term).sum::<f64>();
    let rows = sum(|tally| tally.actual);
    let covariance = sum(|tally| tally.right) * rows - sum(|tally| tally.actual * tally.predicted);
    let variances = (rows * rows - sum(|tally| tally.actual * tally.actual))
        * (rows * rows - sum(|tally| tally.predicted * tally.predicted));
    if variances > 0.0 { covariance / variances.sqrt() } else { 0.0 }
}
