//! The mean scores of many members.

use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Model, Prediction};
use base::progress::Task;
use base::{Matrix, Result, math};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// What a [`Forest`] consists of: a tree, or something made of trees.
pub trait Member: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Adds each row's class scores, which sum to one, to that row of `scores`.
    fn add_scores(&self, x: &Matrix, scores: &mut Matrix) -> Result<()>;

    /// As [`Loadable::check`].
    fn check_member(&self, shape: Shape) -> Result<()>;

    /// As [`Prediction::fallback`].
    fn fallback(&self) -> Option<&'static str> {
        None
    }
}

#[derive(Serialize, Deserialize)]
pub struct Forest<M> {
    trees: Vec<M>,
    /// Each stage is the forest of the first so many trees.
    sizes: Vec<usize>,
    classes: usize,
}

impl<M: Member> Forest<M> {
    /// A forest with one stage.
    pub fn new(trees: Vec<M>, classes: usize) -> Self {
        Self { sizes: vec![trees.len()], trees, classes }
    }

    /// Grows members by number, in parallel, for a stage of each size.
    pub fn grow(
        sizes: Vec<usize>,
        classes: usize,
        member: impl Fn(usize) -> Result<M> + Sync,
    ) -> Result<Self> {
        let largest = sizes[math::argmax(&sizes)];
        let task = Task::start("growing a forest", largest);
        let grow = |number| task.step(1, || member(number));
        // All outcomes are gathered, so that the error is the first one's on any number of threads.
        let outcomes: Vec<Result<M>> = (0..largest).into_par_iter().map(grow).collect();
        Ok(Self { trees: outcomes.into_iter().collect::<Result<_>>()?, sizes, classes })
    }
}

impl<M: Member> Model for Forest<M> {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let mut totals = Matrix::zeros(x.rows(), self.classes);
        let mut fallback = None;
        let mut predictions = vec![None; self.sizes.len()];
        let task = Task::start("asking a forest", self.trees.len());
        for (size, tree) in (1..).zip(&self.trees) {
            tree.add_scores(x, &mut totals)?;
            fallback = fallback.or(tree.fallback());
            task.advance(1);
            for stage in (0..self.sizes.len()).filter(|&stage| self.sizes[stage] == size) {
                let prediction = Prediction::from_votes(totals.clone());
                predictions[stage] = Some(Prediction { fallback, ..prediction });
            }
        }
        Ok(predictions.into_iter().flatten().collect())
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl<M: Member> Loadable for Forest<M> {
    fn check(&self, shape: Shape) -> Result<()> {
        require(self.classes == shape.classes, "the forest has another number of classes")?;
        require(!self.sizes.contains(&0), "a forest has no trees")?;
        let largest = self.sizes.iter().max();
        require(largest == Some(&self.trees.len()), "the forest has another number of trees")?;
        self.trees.iter().try_for_each(|tree| tree.check_member(shape))
    }
}
