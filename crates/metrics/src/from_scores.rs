//! Metrics of class scores.

use crate::{Metric, mean};

/// `scores` holds a score per class for each row in turn.
pub fn score(
    metric: Metric,
    truth: &[usize],
    scores: &[f64],
    positive: Option<usize>,
) -> Option<f64> {
    let classes = scores.len().checked_div(truth.len())?;
    let rows = || truth.iter().zip(scores.chunks_exact(classes));
    let judged = || (0..classes).filter(|&class| positive.is_none_or(|positive| positive == class));
    let ranking = |class: usize| {
        Ranking::new(rows().map(|(&truth, scores)| (scores[class], truth == class)).collect())
    };
    match metric {
        Metric::Auc => mean(judged().filter_map(ranking).map(|ranking| ranking.auc())),
        Metric::AveragePrecision => {
            mean(judged().filter_map(ranking).map(|ranking| ranking.average_precision()))
        }
        Metric::Brier => mean(rows().map(|(&truth, scores)| {
            judged()
                .map(|class| scores[class] - f64::from(u8::from(truth == class)))
                .map(|error| error * error)
                .sum()
        })),
        Metric::LogLoss => mean(rows().map(|(&truth, scores)| {
            -libm::log(scores[truth].clamp(f64::EPSILON, 1.0 - f64::EPSILON))
        })),
        _ => None,
    }
}

/// The positives and negatives at each distinct score, highest first.
struct Ranking {
    steps: Vec<(f64, f64)>,
    positives: f64,
    negatives: f64,
}

impl Ranking {
    /// `None` without both kinds of row.
    fn new(mut rows: Vec<(f64, bool)>) -> Option<Self> {
        let tally = |rows: &[(f64, bool)]| {
            let positives = rows.iter().filter(|row| row.1).count();
            (positives as f64, (rows.len() - positives) as f64)
        };
        let (positives, negatives) = tally(&rows);
        (positives > 0.0 && negatives > 0.0).then(|| {
            rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            Self {
                steps: rows.chunk_by(|a, b| a.0 == b.0).map(tally).collect(),
                positives,
                negatives,
            }
        })
    }

    fn auc(&self) -> f64 {
        let (mut ahead, mut pairs) = (0.0, 0.0);
        for (positives, negatives) in &self.steps {
            pairs += negatives * (ahead + positives / 2.0);
            ahead += positives;
        }
        pairs / (self.positives * self.negatives)
    }

    fn average_precision(&self) -> f64 {
        let (mut found, mut taken, mut sum) = (0.0, 0.0, 0.0);
        for (positives, negatives) in &self.steps {
            (found, taken) = (found + positives, taken + positives + negatives);
            sum += positives * found / taken;
        }
        sum / self.positives
    }
}
