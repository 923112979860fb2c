//! The boosting loop: SAMME, which is AdaBoost for any number of classes.

use crate::booster::{Booster, Round};
use crate::costs::{Answers, ByOutcome, ClassCost};
use crate::fallback::Fallback;
use crate::resampling::Resampling;
use crate::sample::Source;
use base::progress::Task;
use base::{Result, math};
use classifiers::Fit;
use classifiers::tree::{GiniTree, Presorted};

base::choice! {
    /// When a booster runs its sampler.
    pub enum Resample {
        /// Before the first round. Its output is boosted in place of the training rows.
        Once = "once",
        /// For each tree. Errors and weights are those of the training rows.
        EachRound = "each-round",
    }
}

pub struct Boosting<'a> {
    pub trees: usize,
    pub learning_rate: f64,
    pub max_depth: usize,
    pub resampling: Option<(Resample, &'a Resampling)>,
    /// Whether a tree that is no better than chance ends the boosting. If not, its vote counts
    /// against the class that it predicts.
    pub early_stop: bool,
    /// By class.
    pub costs: Option<&'a [ClassCost]>,
}

impl Boosting<'_> {
    /// As scikit-learn's AdaBoost.
    pub fn plain(trees: usize, learning_rate: f64, max_depth: usize) -> Self {
        Self { trees, learning_rate, max_depth, resampling: None, early_stop: true, costs: None }
    }

    pub fn fit(&self, fit: Fit) -> Result<Booster> {
        let grow = |fit: Fit, sorted: Presorted| GiniTree::fit_boosted(fit, sorted, self.max_depth);
        let Some((when, resampling)) = self.resampling else {
            let sorted = Presorted::of(fit);
            return self.boost(fit, |round| Ok((grow(round, sorted.clone()), None)));
        };
        let source = Source::new(fit);
        match when {
            Resample::Once => {
                let sample = resampling.draw(&source, fit.weights, fit.seed.child("sample", 0))?;
                let fit = Fit { stages: fit.stages, ..source.fit_to(&sample, fit.seed) };
                let sorted = Presorted::of(fit);
                self.boost(fit, |round| Ok((grow(round, sorted.clone()), sample.fallback)))
            }
            Resample::EachRound => self.boost(fit, |round| {
                let seed = round.seed.child("sample", 0);
                let sample = resampling.draw(&source, round.weights, seed)?;
                let fit = source.fit_to(&sample, round.seed);
                Ok((grow(fit, Presorted::of(fit)), sample.fallback))
            }),
        }
    }

    /// `grow` gets the rows of `fit` with one round's weights and seed.
    fn boost(
        &self,
        fit: Fit,
        grow: impl Fn(Fit) -> Result<(GiniTree, Option<Fallback>)>,
    ) -> Result<Booster> {
        let no_costs = vec![ClassCost::NONE; fit.data.classes];
        let costs = self.costs.unwrap_or(&no_costs);
        let truth = &fit.data.y;
        let sizes = fit.stages_or(self.trees);
        let largest = sizes[math::argmax(&sizes)];
        let mut booster = Booster::new(&fit.data.class_counts(), sizes);
        let rivals = booster.rivals();
        let mut weights: Vec<f64> = (0..truth.len()).map(|row| fit.weight(row)).collect();
        let task = Task::start("boosting", largest);
        for number in 0..largest {
            rescale(&mut weights);
            let seed = fit.seed.child("round", number);
            let round = Fit { weights: Some(&weights), seed, ..fit };
            let (tree, fallback) = task.step(1, || grow(round))?;
            let answers = Answers { truth, predicted: &tree.labels(&fit.data.x)?, costs };
            let ByOutcome { right, wrong } = answers.weigh(&weights);
            if wrong == 0.0 {
                booster.push(Round { tree, vote: 1.0, fallback });
                break;
            }
            let odds = rivals * right / wrong;
            if right == 0.0 || (self.early_stop && odds <= 1.0) {
                if number == 0 {
                    booster.push(Round { tree, vote: 1.0, fallback: Some(Fallback::Chance) });
                }
                break;
            }
            let vote = self.learning_rate * libm::log(odds);
            booster.push(Round { tree, vote, fallback });
            answers.reweigh(&mut weights, vote);
        }
        Ok(booster)
    }
}

/// To a mean of one. As in scikit-learn, no row's share is lost in rounding, which also bounds the
/// votes.
fn rescale(weights: &mut [f64]) {
    let rows = weights.len() as f64;
    let scale = rows / weights.iter().sum::<f64>();
    for weight in weights {
        *weight = (*weight * scale).max(rows * f64::EPSILON);
    }
}
