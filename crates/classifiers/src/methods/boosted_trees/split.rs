//! Finds the cut of a node that lowers the loss most.
//!
//! A vectorised pass scores every cut with one division. The few that come within rounding of the
//! best are then compared by scikit-learn's arithmetic, so that ties fall as they do there.

use super::band::{Band, Cut, LANES};
use super::histogram::Line;
use super::sums::{Scale, Sum};
use std::ops::Range;

/// The least hessian of a leaf, which keeps its value in bounds.
const MIN_HESSIAN: f64 = 1e-3;
/// scikit-learn adds this to every penalty.
const LEAST_PENALTY: f64 = 1e-15;
/// Scores that differ by less than this share may be equal but for rounding.
const ROUNDING: f64 = 1e-14;
/// A group of fewer lines is scored whole, sooner than its allowed cuts are found.
const LEAST_TRIMMED: usize = 32;
/// Scores that are searched for the highest at once.
const BLOCK: usize = 32;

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

    #[inline(always)]
    fn is_too_small(&self, side: Sum) -> bool {
        (self.scale.rows(side) < self.min_leaf) | (self.scale.hessian(side) < MIN_HESSIAN)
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
    spans: Vec<Span>,
}

/// Cuts that were scored together.
struct Span {
    places: Range<usize>,
    highest: f64,
}

impl Search {
    pub fn new(band: &Band) -> Self {
        Self { scores: vec![0.0; band.lines() * LANES], spans: Vec::new() }
    }

    /// `lefts` holds the left side of every cut, and the node must be one that may be split.
    pub fn best(
        &mut self,
        band: &Band,
        lefts: &[Line],
        node: Node,
        criterion: &Criterion,
    ) -> Option<Split> {
        score_band(self, band, lefts, node.total, criterion);
        choose(self, band, lefts.as_flattened(), node, criterion)
    }
}

#[base::vectorise]
fn score_band(search: &mut Search, band: &Band, lefts: &[Line], total: Sum, criterion: &Criterion) {
    search.spans.clear();
    let long_groups = band.groups.partition_point(|group| group.len() >= LEAST_TRIMMED);
    for number in 0..band.groups.len().min(long_groups + 1) {
        let group = band.groups[number].clone();
        let lines = if number < long_groups {
            let lanes = LANES.min(band.members.len() - number * LANES);
            let allowed = allowed_lines(&lefts[group.clone()], lanes, total, criterion);
            group.start + allowed.start..group.start + allowed.end
        } else {
            group.start..band.lines()
        };
        let places = lines.start * LANES..lines.end * LANES;
        let scores = &mut search.scores[places.clone()];
        let highest = score_cuts(scores, lefts[lines].as_flattened(), total, criterion);
        search.spans.push(Span { places, highest });
    }
}

/// The lines of a group outside which no cut is allowed, give or take a step.
#[inline(always)]
fn allowed_lines(lefts: &[Line], lanes: usize, total: Sum, criterion: &Criterion) -> Range<usize> {
    const STEP: usize = 8;
    let mut start = 0;
    while start + STEP <= lefts.len()
        && lefts[start + STEP - 1].iter().all(|&left| criterion.is_too_small(left))
    {
        start += STEP;
    }
    let mut end = lefts.len();
    while end >= start + STEP
        && lefts[end - STEP][..lanes].iter().all(|&left| criterion.is_too_small(total - left))
    {
        end -= STEP;
    }
    start..end
}

/// Scores each cut with the fall in the loss that its two sides bring, or with zero if one of them
/// is too small. Returns the highest score.
#[inline(always)]
fn score_cuts(scores: &mut [f64], lefts: &[Sum], total: Sum, criterion: &Criterion) -> f64 {
    let Criterion { scale, min_leaf, l2 } = *criterion;
    let penalty = l2 + LEAST_PENALTY;
    let gradient = scale.gradient(total);
    let hessian = scale.hessian(total);
    let spare_rows = scale.rows(total) - 2 * min_leaf;
    // Scores are not negative, so their bits have their order, and integer maxima vectorise.
    let mut highest = 0;
    for (score, &left) in scores.iter_mut().zip(lefts) {
        let left_gradient = scale.gradient(left);
        let right_gradient = gradient - left_gradient;
        let left_hessian = scale.hessian(left);
        let right_hessian = hessian - left_hessian;
        let is_allowed = (scale.rows(left).wrapping_sub(min_leaf) <= spare_rows)
            & (left_hessian >= MIN_HESSIAN)
            & (right_hessian >= MIN_HESSIAN);
        let left_curvature = left_hessian + penalty;
        let right_curvature = right_hessian + penalty;
        let fall = (left_gradient * left_gradient * right_curvature
            + right_gradient * right_gradient * left_curvature)
            / (left_curvature * right_curvature);
        *score = if is_allowed { fall } else { 0.0 };
        highest = highest.max(score.to_bits() as i64);
    }
    f64::from_bits(highest as u64)
}

#[base::vectorise]
fn choose(
    search: &Search,
    band: &Band,
    lefts: &[Sum],
    node: Node,
    criterion: &Criterion,
) -> Option<Split> {
    let highest = search.spans.iter().map(|span| span.highest).fold(0.0, f64::max);
    let least = highest * (1.0 - ROUNDING);
    if least <= -criterion.loss(node) {
        return None;
    }
    let mut best = None;
    for span in search.spans.iter().filter(|span| span.highest >= least) {
        let blocks = search.scores[span.places.clone()].chunks(BLOCK);
        for (first, scores) in span.places.clone().step_by(BLOCK).zip(blocks) {
            if !scores.iter().fold(false, |any, &score| any | (score >= least)) {
                continue;
            }
            for (place, _) in (first..).zip(scores).filter(|&(_, &score)| score >= least) {
                let left = lefts[place];
                let gain = criterion.gain(node, left);
                best = Split::better(best, Some(Split { gain, cut: band.cut(place), left }));
            }
        }
    }
    best.filter(|best| best.gain > 0.0)
}
