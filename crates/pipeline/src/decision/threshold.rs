//! `decision = "tuned"`: the threshold that serves the tuning metric best.
//!
//! With two classes it is the best of all. With more, each class's factor is set in turn to its best
//! value, given the others.

use super::{HeldOut, Rule};
use base::progress;
use itertools::Itertools;
use metrics::{ConfusionMatrix, FoldResult, Stakes};
use records::{Pipeline, Scoring};

const MOST_ROUNDS: usize = 5;
/// The cells of confusion matrices that one sweep may score. Past that it skips thresholds evenly.
const MOST_CELLS: usize = 1 << 24;

struct Tuner<'a> {
    folds: &'a [HeldOut<'a>],
    pipeline: &'a Pipeline,
    stakes: Stakes<'a>,
    classes: usize,
}

/// A row, in the sweep of one class's threshold.
#[derive(Clone, Copy)]
struct Row {
    /// The highest threshold at which the class wins it.
    share: f64,
    part: usize,
    truth: usize,
    /// The class that has it until then.
    rival: usize,
}

#[derive(Clone, Copy)]
struct Cut {
    threshold: f64,
    merit: Option<f64>,
}

pub fn tune(folds: &[HeldOut], pipeline: &Pipeline, stakes: Stakes) -> Rule {
    let tuner = Tuner { folds, pipeline, stakes, classes: folds[0].scores.columns() };
    match stakes.positive {
        Some(positive) => {
            Rule::Threshold { positive, threshold: tuner.sweep(positive, &[1.0; 2]).threshold }
        }
        None => Rule::Factors(tuner.factors()),
    }
}

impl Tuner<'_> {
    fn factors(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.classes];
        for scores in self.folds.iter().flat_map(|fold| fold.scores.iter()) {
            for (total, score) in totals.iter_mut().zip(scores) {
                *total += score;
            }
        }
        // From equal factors, no single class can lift a metric that two missed classes hold at zero.
        let largest = totals.iter().copied().fold(0.0, f64::max);
        let evened = totals.iter().map(|total| (largest / total).min(1e12)).collect_vec();
        let starts = [vec![1.0; self.classes], evened];
        let merits = starts.each_ref().map(|factors| self.merit_of(factors));
        let start = base::math::argmax(&merits);
        let mut factors = starts[start].clone();
        let mut merit = merits[start];
        for _ in 0..MOST_ROUNDS {
            let before = merit;
            for class in 0..self.classes {
                let cut = self.sweep(class, &factors);
                if cut.merit > merit {
                    factors[class] = (1.0 - cut.threshold) / cut.threshold;
                    merit = cut.merit;
                }
            }
            if merit == before {
                break;
            }
        }
        factors
    }

    fn merit_of(&self, factors: &[f64]) -> Option<f64> {
        let rule = Rule::Factors(factors.to_vec());
        let confusion =
            |fold: &HeldOut| ConfusionMatrix::new(fold.truth, &rule.labels(fold.scores));
        self.merit(self.folds.iter().map(confusion))
    }

    fn merit(&self, parts: impl Iterator<Item = ConfusionMatrix>) -> Option<f64> {
        let results = parts.map(FoldResult::from).collect_vec();
        self.pipeline.merit(&results.iter().collect_vec(), self.stakes)
    }

    /// The rows, in the order in which a falling threshold gives them to `class`.
    fn rows(&self, class: usize, factors: &[f64]) -> Vec<Row> {
        let mut rows = Vec::new();
        for (number, fold) in self.folds.iter().enumerate() {
            let part = if self.pipeline.scoring == Scoring::Pooled { 0 } else { number };
            for (&truth, scores) in fold.truth.iter().zip(fold.scores.iter()) {
                let weighted = |other: usize| factors[other] * scores[other];
                let others = (0..self.classes).filter(|&other| other != class);
                let stronger =
                    |best, next| if weighted(next) > weighted(best) { next } else { best };
                let rival = others.reduce(stronger).expect("two classes or more");
                let share = match self.classes {
                    2 => scores[class],
                    _ => scores[class] / (scores[class] + weighted(rival)).max(f64::MIN_POSITIVE),
                };
                rows.push(Row { share, part, truth, rival });
            }
        }
        rows.sort_unstable_by(|a, b| b.share.total_cmp(&a.share));
        rows
    }

    /// The best threshold for one class. Of equally good ones it is the lowest, as in scikit-learn.
    fn sweep(&self, class: usize, factors: &[f64]) -> Cut {
        progress::checkpoint();
        let rows = self.rows(class, factors);
        let parts = if self.pipeline.scoring == Scoring::Pooled { 1 } else { self.folds.len() };
        let mut counts = vec![vec![0; self.classes * self.classes]; parts];
        for row in &rows {
            counts[row.part][row.truth * self.classes + row.rival] += 1;
        }
        let stops = stops(&rows);
        let stride = (stops.len() * parts * self.classes.pow(2)).div_ceil(MOST_CELLS);

        let mut best = Cut { threshold: 0.5, merit: None };
        let mut moved = 0;
        for &stop in stops.iter().step_by(stride) {
            for row in &rows[moved..stop] {
                counts[row.part][row.truth * self.classes + row.rival] -= 1;
                counts[row.part][row.truth * self.classes + class] += 1;
            }
            moved = stop;
            let threshold = threshold_at(&rows, stop);
            // No factor stands for a threshold at either end.
            if self.classes > 2 && !(1e-12..1.0).contains(&threshold) {
                continue;
            }
            let matrices = counts.iter().map(|own| ConfusionMatrix::from_counts(own, self.classes));
            let merit = self.merit(matrices);
            if merit >= best.merit {
                best = Cut { threshold, merit };
            }
        }
        best
    }
}

/// The numbers of rows after which a threshold is worth scoring. Within a run of rows that are all
/// alike the metric only rises or only falls, so its ends are enough.
fn stops(rows: &[Row]) -> Vec<usize> {
    let mut stops = vec![0];
    let mut end = 0;
    for (tied, next) in rows.chunk_by(|a, b| a.share == b.share).tuple_windows() {
        end += tied.len();
        if !tied.iter().chain(next).map(|row| (row.truth, row.rival)).all_equal() {
            stops.push(end);
        }
    }
    stops.push(rows.len());
    stops
}

/// Halfway between the last of so many rows and the next.
fn threshold_at(rows: &[Row], stop: usize) -> f64 {
    let Some(next) = rows.get(stop) else { return rows[stop - 1].share / 2.0 };
    let last = if stop == 0 { 1.0 } else { rows[stop - 1].share };
    last.midpoint(next.share).max(next.share.next_up())
}
