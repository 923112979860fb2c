//! One class's scores, counted in fine bins: enough for its curves, without the rows.

use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// The bins' upper edges, from 0 to 1. They are finer near the ends, where a rare class's scores lie.
static EDGES: LazyLock<Vec<f64>> = LazyLock::new(|| {
    const WHOLE: u32 = 10_000;
    let steps = [(0, 10, 1), (10, 100, 5), (100, 1000, 20), (1000, 5001, 100)];
    let lower = steps.into_iter().flat_map(|(from, to, step)| (from..to).step_by(step));
    let mut edges: Vec<u32> = lower.flat_map(|edge| [edge, WHOLE - edge]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.into_iter().map(|edge| f64::from(edge) / f64::from(WHOLE)).collect()
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    pub class: usize,
    /// Those that hold a row, in order.
    pub bins: Vec<Bin>,
}

/// The rows whose scores are above the previous edge, and at most this one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredBin", into = "StoredBin")]
pub struct Bin {
    pub up_to: f64,
    /// Rows of the class.
    pub members: u64,
    pub others: u64,
    pub score_sum: f64,
}

type StoredBin = (f64, u64, u64, f64);

impl From<StoredBin> for Bin {
    fn from((up_to, members, others, score_sum): StoredBin) -> Self {
        Self { up_to, members, others, score_sum }
    }
}

impl From<Bin> for StoredBin {
    fn from(bin: Bin) -> Self {
        (bin.up_to, bin.members, bin.others, bin.score_sum)
    }
}

/// What comes of naming the class for every score above `threshold`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OperatingPoint {
    pub threshold: f64,
    pub true_positives: u64,
    pub false_positives: u64,
    pub false_negatives: u64,
    pub true_negatives: u64,
}

/// Which of ten equal bins a score is in. An edge belongs to the bin below it, as in scikit-learn.
pub(crate) fn tenth(score: f64) -> usize {
    (1..10).take_while(|&edge| score > f64::from(edge) / 10.0).count()
}

impl Bin {
    pub fn rows(self) -> u64 {
        self.members + self.others
    }

    /// With the edge of the last.
    fn sum(bins: &[Self]) -> Self {
        bins.iter().fold(Self::default(), |sum, bin| Self {
            up_to: bin.up_to,
            members: sum.members + bin.members,
            others: sum.others + bin.others,
            score_sum: sum.score_sum + bin.score_sum,
        })
    }
}

impl Histogram {
    /// From each row's true class and its score for `class`.
    pub fn new(class: usize, rows: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut bins: Vec<Bin> =
            EDGES.iter().map(|&up_to| Bin { up_to, ..Bin::default() }).collect();
        for (truth, score) in rows {
            let bin = &mut bins[EDGES.partition_point(|&edge| edge < score).min(EDGES.len() - 1)];
            *(if truth == class { &mut bin.members } else { &mut bin.others }) += 1;
            bin.score_sum += score;
        }
        bins.retain(|bin| bin.rows() > 0);
        Self { class, bins }
    }

    /// The sum of those of each class.
    pub fn pool<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut parts: Vec<&Self> = parts.into_iter().collect();
        parts.sort_by_key(|part| part.class);
        let sum = |same: &[&Self]| {
            let mut bins: Vec<Bin> = same.iter().flat_map(|part| &part.bins).copied().collect();
            bins.sort_by(|a, b| a.up_to.total_cmp(&b.up_to));
            let bins = bins.chunk_by(|a, b| a.up_to == b.up_to).map(Bin::sum).collect();
            Self { class: same[0].class, bins }
        };
        parts.chunk_by(|a, b| a.class == b.class).map(sum).collect()
    }

    /// First a threshold below every score, and then each edge.
    pub fn operating_points(&self) -> impl Iterator<Item = OperatingPoint> {
        let all = Bin::sum(&self.bins);
        [f64::NEG_INFINITY].into_iter().chain(EDGES.iter().copied()).map(move |threshold| {
            let below =
                Bin::sum(&self.bins[..self.bins.partition_point(|bin| bin.up_to <= threshold)]);
            OperatingPoint {
                threshold,
                true_positives: all.members - below.members,
                false_positives: all.others - below.others,
                false_negatives: below.members,
                true_negatives: below.others,
            }
        })
    }

    /// The same rows in ten equal bins, for a reliability diagram.
    pub fn tenths(&self) -> impl Iterator<Item = Bin> {
        self.bins.chunk_by(|a, b| tenth(a.up_to) == tenth(b.up_to)).map(Bin::sum)
    }
}

impl OperatingPoint {
    /// `None` if the class is never named.
    pub fn precision(self) -> Option<f64> {
        share(self.true_positives, self.false_positives)
    }

    pub fn recall(self) -> Option<f64> {
        share(self.true_positives, self.false_negatives)
    }

    pub fn false_positive_rate(self) -> Option<f64> {
        share(self.false_positives, self.true_negatives)
    }

    /// The mean per row, for two classes of which this one is `positive`.
    pub fn cost(self, costs: &[Vec<f64>], positive: usize) -> f64 {
        let negative = 1 - positive;
        let cells = [
            (self.true_positives, costs[positive][positive]),
            (self.false_negatives, costs[positive][negative]),
            (self.false_positives, costs[negative][positive]),
            (self.true_negatives, costs[negative][negative]),
        ];
        let total: f64 = cells.iter().map(|&(rows, cost)| rows as f64 * cost).sum();
        total / cells.iter().map(|&(rows, _)| rows as f64).sum::<f64>()
    }
}

fn share(part: u64, rest: u64) -> Option<f64> {
    (part + rest > 0).then(|| part as f64 / (part + rest) as f64)
}
