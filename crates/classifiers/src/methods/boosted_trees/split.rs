//! Finds the cut of a node that lowers the loss most.
//!
//! A vectorised pass scores every cut with one division. The few that come within rounding of the
//! best are then compared by scikit-learn's arithmetic, so that ties fall as they do there.

use super::band::{Band, Cut, LANES};
use super::histogram::Line;
use super::sums::{Scale, Sum};

/// The least hessian of a leaf, which keeps its value in bounds.
const MIN_HESSIAN: f64 = 1e-3;
/// scikit-learn adds this to every penalty.
const LEAST_PENALTY: f64 = 1e-15;
/// Scores that differ by less than this share may be equal but for rounding.
const ROUNDING: f64 = 1e-14;
const BLOCK_LINES: usize = 16;
const BLOCK: usize = BLOCK_LINES * LANES;

#[derive(Clone, Copy)]
pub struct Split {
    pub gain: f64,
    pub cut: Cut,
    pub left: Sum,
}

impl Split {
    pub fn better(best: Option<Self>, other: Option<Self>) -> Option<Self> {
        let (Some(a), Some(b)) = (best, other) else { return best.or(other) };
        if b.gain > a.gain || (b.gain == a.gain && b.cut < a.cut) { other } else { best }
    }
}

/// What one tree's splits are judged by.
#[derive(Clone, Copy)]
pub struct Criterion {
    pub scale: Scale,
    pub min_leaf: usize,
    pub l2: f64,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub total: Sum,
    /// What it would add to its rows' scores as a leaf, before shrinking.
    pub value: f64,
}

impl Criterion {
    /// With the value of one Newton step.
    pub fn node(&self, total: Sum) -> Node {
        let curvature = self.scale.hessian(total) + self.l2 + LEAST_PENALTY;
        Node { total, value: -self.scale.gradient(total) / curvature }
    }

    pub fn may_split(&self, node: Node) -> bool {
        self.scale.rows(node.total) / 2 >= self.min_leaf
            && self.scale.hessian(node.total) >= 2.0 * MIN_HESSIAN
    }

    /// Twice the change in the loss that the node's value brings, to second order.
    fn loss(&self, node: Node) -> f64 {
        self.scale.gradient(node.total) * node.value
    }

    fn gain(&self, node: Node, left: Sum) -> f64 {
        self.loss(node) - self.loss(self.node(left)) - self.loss(self.node(node.total - left))
    }
}

/// Room for the scores of a band's cuts.
pub struct Search {
    scores: Vec<f64>,
    /// Per block of scores.
    highest: Vec<f64>,
}

impl Search {
    pub fn new(band: &Band) -> Self {
        Self {
            scores: vec![0.0; band.lines() * LANES],
            highest: vec![0.0; band.lines().div_ceil(BLOCK_LINES)],
        }
    }

    /// `lefts` holds the left side of every cut, and the node must be one that may be split.
    pub fn best(
        &mut self,
        band: &Band,
        lefts: &[Line],
        node: Node,
        criterion: &Criterion,
    ) -> Option<Split> {
        let highest = score_cuts(self, band, lefts, node.total, criterion);
        let least = highest * (1.0 - ROUNDING);
        if least <= -criterion.loss(node) {
            return None;
        }
        let lefts = lefts.as_flattened();
        let mut best = None;
        for (block, scores) in self.scores.chunks(BLOCK).enumerate() {
            if self.highest[block] < least {
                continue;
            }
            for (place, &score) in (block * BLOCK..).zip(scores) {
                if score >= least {
                    let left = lefts[place];
                    let gain = criterion.gain(node, left);
                    best = Split::better(best, Some(Split { gain, cut: band.cut(place), left }));
                }
            }
        }
        best.filter(|best| best.gain > 0.0)
    }
}

/// Scores each cut with the fall in the loss that its two sides bring, or with zero if one of them
/// is too small. Returns the highest score.
#[base::vectorise]
fn score_cuts(
    search: &mut Search,
    band: &Band,
    lefts: &[Line],
    total: Sum,
    criterion: &Criterion,
) -> f64 {
    let Criterion { scale, min_leaf, l2 } = *criterion;
    let penalty = l2 + LEAST_PENALTY;
    let gradient = scale.gradient(total);
    let hessian = scale.hessian(total);
    let most_left = scale.rows(total) - min_leaf;
    // Scores are not negative, so their bits have their order, and integer maxima vectorise.
    let mut overall = 0;
    let blocks = lefts.chunks(BLOCK_LINES).zip(band.group_of.chunks(BLOCK_LINES));
    let outputs = search.scores.chunks_mut(BLOCK).zip(&mut search.highest);
    for ((lines, groups), (scores, highest)) in blocks.zip(outputs) {
        // Within a group the left sides only grow, so a block's ends can rule all of it out.
        let too_few = lines[lines.len() - 1].iter().all(|&left| scale.rows(left) < min_leaf);
        let too_many = lines[0].iter().all(|&left| scale.rows(left) > most_left);
        if groups.first() == groups.last() && (too_few || too_many) {
            *highest = 0.0;
            continue;
        }
        let mut top = 0;
        for (score, &left) in scores.iter_mut().zip(lines.as_flattened()) {
            let left_gradient = scale.gradient(left);
            let right_gradient = gradient - left_gradient;
            let left_hessian = scale.hessian(left);
            let right_hessian = hessian - left_hessian;
            let is_allowed = (scale.rows(left).wrapping_sub(min_leaf) <= most_left - min_leaf)
                & (left_hessian >= MIN_HESSIAN)
                & (right_hessian >= MIN_HESSIAN);
            let left_curvature = left_hessian + penalty;
            let right_curvature = right_hessian + penalty;
            let fall = (left_gradient * left_gradient * right_curvature
                + right_gradient * right_gradient * left_curvature)
                / (left_curvature * right_curvature);
            *score = if is_allowed { fall } else { 0.0 };
            top = top.max(score.to_bits() as i64);
        }
        *highest = f64::from_bits(top as u64);
        overall = overall.max(top);
    }
    f64::from_bits(overall as u64)
}
