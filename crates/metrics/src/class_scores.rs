//! A classifier's score for each class, and the metrics that need more than labels.

use crate::histogram::tenth;
use crate::{Metric, mean};
use base::{Result, refuse};
use std::borrow::Cow;

/// True classes with their rows of scores, known to fit each other.
pub(crate) struct ClassScores<'a> {
    truth: &'a [usize],
    /// A score per class for each row in turn.
    scores: Cow<'a, [f64]>,
    classes: usize,
    positive: Option<usize>,
}

impl<'a> ClassScores<'a> {
    /// With two classes, `scores` may also hold those of `positive` alone.
    pub fn new(truth: &'a [usize], scores: &'a [f64], positive: Option<usize>) -> Result<Self> {
        let rows = truth.len();
        let needed = truth.iter().chain(&positive).max().map_or(0, |last| last + 1);
        let columns = scores.len().checked_div(rows).unwrap_or(needed);
        if scores.len() != rows * columns {
            refuse!("{} scores do not make equal rows for {rows} true labels", scores.len());
        }
        if let (1, ..=2, Some(positive)) = (columns, needed, positive) {
            let both = |&own: &f64| if positive == 0 { [own, 1.0 - own] } else { [1.0 - own, own] };
            let scores = scores.iter().flat_map(both).collect();
            return Ok(Self { truth, scores, classes: 2, positive: Some(positive) });
        }
        if columns < needed {
            refuse!(
                "each row needs a score for each of the {needed} classes, but has {columns}; \
                 one is enough only for two classes, of which one is named as positive"
            );
        }
        Ok(Self { truth, scores: scores.into(), classes: columns, positive })
    }

    fn rows(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.truth.iter().copied().zip(self.scores.chunks_exact(self.classes.max(1)))
    }

    /// The positive class, or else all.
    fn judged(&self) -> std::ops::Range<usize> {
        self.positive.map_or(0..self.classes, |positive| positive..positive + 1)
    }

    /// A ranking metric for each judged class against the rest, where there are rows of both.
    /// Empty for other metrics.
    pub fn by_class(&self, metric: Metric) -> Vec<Option<f64>> {
        let area = match metric {
            Metric::Auc => Ranking::auc,
            Metric::AveragePrecision => Ranking::average_precision,
            _ => return Vec::new(),
        };
        let of_class = |class: usize| {
            let row = |(truth, scores): (usize, &[f64])| Row {
                score: scores[class],
                is_positive: truth == class,
            };
            Ranking::new(self.rows().map(row).collect()).as_ref().map(area)
        };
        self.judged().map(of_class).collect()
    }

    /// `None` if these rows do not define the metric, or if it is one of labels.
    pub fn score(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Brier => self.brier(),
            Metric::LogLoss => self.log_loss(),
            Metric::CalibrationError => {
                calibration_error(&self.residuals(), self.truth.len() as u64)
            }
            _ => mean(self.by_class(metric).into_iter().flatten()),
        }
    }

    /// In each of ten bins of the judged score: its rows that are of that class, less their scores.
    pub fn residuals(&self) -> Vec<f64> {
        let mut residuals = vec![0.0; 10];
        for (truth, scores) in self.rows() {
            let class = self.positive.unwrap_or_else(|| base::math::argmax(scores));
            residuals[tenth(scores[class])] += f64::from(truth == class) - scores[class];
        }
        residuals
    }

    fn brier(&self) -> Option<f64> {
        mean(self.rows().map(|(truth, scores)| {
            let errors = self.judged().map(|class| scores[class] - f64::from(truth == class));
            errors.map(|error| error * error).sum()
        }))
    }

    fn log_loss(&self) -> Option<f64> {
        let loss = |chance: f64| -libm::log(chance.clamp(f64::EPSILON, 1.0 - f64::EPSILON));
        mean(self.rows().map(|(truth, scores)| loss(scores[truth])))
    }
}

pub(crate) fn calibration_error(residuals: &[f64], rows: u64) -> Option<f64> {
    (rows > 0).then(|| residuals.iter().map(|residual| residual.abs()).sum::<f64>() / rows as f64)
}

struct Row {
    score: f64,
    is_positive: bool,
}

#[derive(Clone, Copy)]
struct Counts {
    positives: f64,
    negatives: f64,
}

impl Counts {
    fn of(rows: &[Row]) -> Self {
        let positives = rows.iter().filter(|row| row.is_positive).count();
        Self { positives: positives as f64, negatives: (rows.len() - positives) as f64 }
    }
}

struct Ranking {
    /// The rows at each distinct score, highest first.
    thresholds: Vec<Counts>,
    total: Counts,
}

impl Ranking {
    /// `None` without both kinds of row.
    fn new(mut rows: Vec<Row>) -> Option<Self> {
        let total = Counts::of(&rows);
        if total.positives == 0.0 || total.negatives == 0.0 {
            return None;
        }
        rows.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        let thresholds = rows.chunk_by(|a, b| a.score == b.score).map(Counts::of).collect();
        Some(Self { thresholds, total })
    }

    fn auc(&self) -> f64 {
        let mut positives_ahead = 0.0;
        let mut ordered_pairs = 0.0;
        for Counts { positives, negatives } in &self.thresholds {
            ordered_pairs += negatives * (positives_ahead + positives / 2.0);
            positives_ahead += positives;
        }
        ordered_pairs / (self.total.positives * self.total.negatives)
    }

    fn average_precision(&self) -> f64 {
        let mut found = 0.0;
        let mut taken = 0.0;
        let mut sum = 0.0;
        for Counts { positives, negatives } in &self.thresholds {
            found += positives;
            taken += positives + negatives;
            sum += positives * found / taken;
        }
        sum / self.total.positives
    }
}

pub(crate) fn check_numbers(scores: &[f64]) -> Result<()> {
    if scores.iter().any(|score| score.is_nan()) {
        refuse!("a score is not a number");
    }
    Ok(())
}
