//! Ensembles whose members have equal votes.

use crate::fallback::Fallback;
use crate::resampling::{Resampling, with_replacement};
use crate::sample::Source;
use base::progress::Task;
use base::{Matrix, Result, Rng};
use classifiers::Fit;
use classifiers::saved::Shape;
use classifiers::tree::{Forest, GiniTree, Member, Presorted};
use serde::{Deserialize, Serialize};

pub type Bag<M> = Forest<Resampled<M>>;

/// Members that each `learn` from a sample of their own. A member does not depend on how many there
/// are, so one fit serves all sizes.
pub fn bag<M: Member>(
    fit: Fit,
    size: usize,
    resampling: &Resampling,
    learn: impl Fn(Fit) -> Result<M> + Sync,
) -> Result<Bag<M>> {
    let source = Source::new(fit);
    Forest::grow(fit.stages_or(size), fit.data.classes, |number| {
        let sample = resampling.draw(&source, fit.weights, fit.seed.child("sample", number))?;
        let member = learn(source.fit_to(&sample, fit.seed.child("member", number)))?;
        Ok(Resampled { member, fallback: sample.fallback })
    })
}

/// A tree that tries all columns at each node.
pub fn tree(fit: Fit, max_depth: Option<usize>) -> GiniTree {
    GiniTree::fit_to_depth(fit, Presorted::of(fit), fit.data.x.columns(), max_depth)
}

/// One class, as an ensemble that undersamples by its own scores sees it before a tree is grown.
pub struct Pool<'a> {
    /// The number of trees so far.
    pub round: usize,
    /// The size of the class.
    pub size: usize,
    /// The rows that can still be drawn, of which there are more than `target`.
    pub rows: &'a mut Vec<usize>,
    /// By row number: the total score that those trees give to the row's own class.
    pub scores: &'a [f64],
    /// How many rows to draw.
    pub target: usize,
    pub rng: &'a mut Rng,
}

/// Trees that are grown in turn. Each learns from a bootstrap of the smallest class, and as many
/// rows of every larger one, which `draw` chooses.
pub fn bag_in_turn(
    fit: Fit,
    trees: usize,
    max_depth: Option<usize>,
    draw: impl Fn(Pool) -> Vec<usize>,
) -> Forest<GiniTree> {
    let source = Source::new(fit);
    let sizes = source.train.counts();
    let target = sizes[source.train.smallest_class()];
    let mut pools = source.train.members.clone();
    let mut scores = vec![0.0; fit.data.y.len()];
    let mut grown: Vec<GiniTree> = Vec::with_capacity(trees);
    let task = Task::start("growing a forest", trees);
    for round in 0..trees {
        let rng = &mut fit.seed.child("sample", round).rng();
        let mut drawn = Vec::new();
        for (class, rows) in pools.iter_mut().enumerate() {
            let Some(latest) = grown.last().filter(|_| rows.len() > target) else {
                drawn.extend(with_replacement(rows, target, rng));
                continue;
            };
            for &row in rows.iter() {
                scores[row] += latest.score(fit.data.x.row(row), class);
            }
            let size = sizes[class];
            drawn.extend(draw(Pool { round, size, rows, scores: &scores, target, rng }));
        }
        let sample = source.select(&drawn, fit.weights);
        let member = source.fit_to(&sample, fit.seed.child("member", round));
        grown.push(task.step(1, || tree(member, max_depth)));
    }
    Forest::new(grown, fit.data.classes)
}

/// A member, with what its sampler reported.
#[derive(Serialize, Deserialize)]
pub struct Resampled<M> {
    member: M,
    fallback: Option<Fallback>,
}

impl<M: Member> Member for Resampled<M> {
    fn add_scores(&self, x: &Matrix, scores: &mut Matrix) -> Result<()> {
        self.member.add_scores(x, scores)
    }

    fn check_member(&self, shape: Shape) -> Result<()> {
        self.member.check_member(shape)
    }

    fn fallback(&self) -> Option<&'static str> {
        self.fallback.map(Fallback::describe).or(self.member.fallback())
    }
}
