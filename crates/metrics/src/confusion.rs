use crate::{Metric, mean};
use serde::{Deserialize, Serialize};
use std::fmt;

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

    /// Reads what `Display` writes.
    pub fn parse(text: &str, classes: usize) -> Option<Self> {
        let class = |number: &str| number.parse().ok().filter(|&class: &usize| class < classes);
        let cell = |cell: &str| {
            let ((truth, predicted), count) = cell
                .split_once(':')
                .and_then(|(classes, count)| Some((classes.split_once('>')?, count)))?;
            Some((class(truth)?, class(predicted)?, count.parse::<u32>().ok()?.into()))
        };
        text.split_whitespace().map(cell).collect::<Option<_>>().map(Self)
    }

    /// A value per fold for paired tests. Their mean is the pooled score, and they spread as the
    /// jackknife says that it does. A fold's own score would not do: where the fold lacks a class,
    /// it measures something else. For a metric that is a mean over folds, the two are the same.
    pub fn pseudo_values(
        folds: &[Confusion],
        metric: Metric,
        positive: Option<usize>,
    ) -> Option<Vec<f64>> {
        let all = Self::pool(folds);
        let pooled = all.score(metric, positive)?;
        let without = |fold: &Confusion| {
            let own = |cell: &(usize, usize, u64)| {
                fold.0.iter().find(|own| (own.0, own.1) == (cell.0, cell.1)).map_or(0, |own| own.2)
            };
            let rest = all
                .0
                .iter()
                .map(|cell| (cell.0, cell.1, cell.2 - own(cell)))
                .filter(|cell| cell.2 > 0);
            Self(rest.collect()).score(metric, positive).unwrap_or(pooled)
        };
        let others: Vec<f64> = folds.iter().map(without).collect();
        let centre = mean(others.iter().copied())?;
        Some(
            others
                .iter()
                .map(|other| pooled + (folds.len() - 1) as f64 * (centre - other))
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

/// `truth>predicted:count` for each cell that is not zero, with spaces between.
impl fmt::Display for Confusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells: Vec<String> = self
            .0
            .iter()
            .map(|(truth, predicted, count)| format!("{truth}>{predicted}:{count}"))
            .collect();
        f.write_str(&cells.join(" "))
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
