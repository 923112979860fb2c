//! C5.0's choice of a test. The constants and the points of rounding are those of R's C50.

use super::entropy::CutFinder;
use super::grow::{NodeView, Rule};
use super::{Test, weight_and_errors};

const LEAST_GAIN: f32 = 1e-4;
const NEARLY: f64 = 0.999;

pub(super) struct GainRatio {
    finder: CutFinder,
    min_cases: f64,
    /// How far the gain floor is the columns' mean gain rather than the cost of naming a column.
    /// It falls from 1 to 0 as the rows per class rise from 500 to 1,000.
    mean_gain_share: f64,
    viable: Vec<Candidate>,
}

#[derive(Clone, Copy)]
struct Candidate {
    test: Test,
    gain: f32,
    ratio: f32,
}

impl GainRatio {
    pub fn new(rows: usize, classes: usize, weighted: bool, min_cases: f64) -> Self {
        let mean_gain_share = ((1000.0 - (rows / classes) as f64) / 500.0).clamp(0.0, 1.0);
        Self {
            finder: CutFinder::new(rows, classes, weighted),
            min_cases,
            mean_gain_share,
            viable: Vec::new(),
        }
    }

    fn candidate(&mut self, node: &NodeView, position: usize, weight: f64) -> Option<Candidate> {
        let column = node.column(position);
        let cut = self.finder.best_cut(node, column)?;
        // A threshold costs the bits needed to name it.
        let gap = f64::from(cut.gap.high) - f64::from(cut.gap.low);
        // Most cuts are far from paying that, which can be seen without a logarithm.
        let rough_cost =
            (rough_log2(column.range()) - rough_log2(gap)).min(rough_log2(cut.admissible as f64));
        if cut.information < rough_cost - ROUGH_LOG2_ERROR {
            return None;
        }
        let by_gap = column.range() / gap;
        let cost = if by_gap < cut.admissible as f64 {
            libm::log2(by_gap)
        } else {
            self.finder.log2(cut.admissible)
        };
        let gain = ((cut.information - cost) / weight) as f32;
        (gain >= LEAST_GAIN).then(|| {
            let sides = self.finder.x_log_x(cut.side) + self.finder.x_log_x(weight - cut.side);
            let split_information = ((self.finder.x_log_x(weight) - sides) / weight) as f32;
            Candidate {
                test: Test::within(column.number, cut.gap),
                gain,
                ratio: gain / split_information,
            }
        })
    }
}

const ROUGH_LOG2_ERROR: f64 = 0.1;

/// The exponent plus the fraction of a positive number, which is at most 0.087 below its log₂.
#[inline]
fn rough_log2(number: f64) -> f64 {
    number.to_bits() as i64 as f64 / (1_u64 << 52) as f64 - 1023.0
}

impl Rule for GainRatio {
    fn may_split(&self, counts: &[f64]) -> bool {
        let (weight, errors) = weight_and_errors(counts);
        weight - errors < NEARLY * weight && weight >= 2.0 * self.min_cases
    }

    fn choose(&mut self, node: &NodeView) -> Option<Test> {
        let weight: f64 = node.counts.iter().sum();
        let least_side = (0.1 * weight / node.counts.len() as f64).min(25.0).max(self.min_cases);
        self.finder.prepare(node, least_side);
        self.viable.clear();
        for position in 0..node.columns() {
            let candidate = self.candidate(node, position, weight);
            self.viable.extend(candidate);
        }
        let viable = self.viable.len() as f64;
        let mean_gain =
            self.viable.iter().map(|candidate| f64::from(candidate.gain)).sum::<f64>() / viable;
        let floor = self.mean_gain_share * mean_gain
            + 0.9 * (1.0 - self.mean_gain_share) * libm::log2(viable) / weight;
        let competing =
            self.viable.iter().filter(|candidate| f64::from(candidate.gain) >= NEARLY * floor);
        let winner = competing.reduce(|leader, next| {
            let close = f64::from(next.ratio) > NEARLY * f64::from(leader.ratio);
            if next.ratio > leader.ratio || (close && next.gain > leader.gain) {
                next
            } else {
                leader
            }
        });
        winner.map(|winner| winner.test)
    }
}
