//! What boosting learns: trees with weighted votes.

use crate::fallback::Fallback;
use base::progress::Task;
use base::{Matrix, Result};
use classifiers::saved::{self, Json, Loadable, Shape, require};
use classifiers::tree::{GiniTree, Member};
use classifiers::{Model, Prediction};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Round {
    pub tree: GiniTree,
    pub vote: f64,
    pub fallback: Option<Fallback>,
}

#[derive(Serialize, Deserialize)]
pub struct Booster {
    rounds: Vec<Round>,
    /// Each stage is the first so many rounds, or all if the boosting stopped before that.
    sizes: Vec<usize>,
    /// Per class, whether it had training rows.
    present: Vec<bool>,
}

impl Booster {
    pub fn new(class_counts: &[usize], sizes: Vec<usize>) -> Self {
        let present = class_counts.iter().map(|&count| count > 0).collect();
        Self { rounds: Vec::new(), sizes, present }
    }

    pub fn push(&mut self, round: Round) {
        self.rounds.push(round);
    }

    /// How many wrong answers there are for a row, but at least one.
    pub fn rivals(&self) -> f64 {
        let classes = self.present.iter().filter(|&&is_present| is_present).count();
        (classes.max(2) - 1) as f64
    }

    /// scikit-learn's scores: a softmax of the classes' shares of the votes of `rounds`.
    fn decide(&self, mut votes: Matrix, rounds: &[Round]) -> Prediction {
        let total: f64 = rounds.iter().map(|round| round.vote.abs()).sum();
        let rivals = self.rivals();
        let scale = if total > 0.0 { (rivals + 1.0) / (rivals * rivals * total) } else { 0.0 };
        for votes in votes.iter_mut() {
            for (vote, &is_present) in votes.iter_mut().zip(&self.present) {
                *vote = if is_present { *vote * scale } else { f64::NEG_INFINITY };
            }
        }
        Prediction { fallback: first_fallback(rounds), ..Prediction::from_log_scores(votes) }
    }
}

fn first_fallback(rounds: &[Round]) -> Option<&'static str> {
    rounds.iter().find_map(|round| round.fallback).map(Fallback::describe)
}

impl Model for Booster {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let mut votes = Matrix::zeros(x.rows(), self.present.len());
        let mut predictions = vec![None; self.sizes.len()];
        let task = Task::start("asking boosted trees", self.rounds.len());
        for (done, round) in (1..).zip(&self.rounds) {
            for (votes, label) in votes.iter_mut().zip(round.tree.labels(x)?) {
                votes[label] += round.vote;
            }
            task.advance(1);
            for (prediction, &size) in predictions.iter_mut().zip(&self.sizes) {
                if size.min(self.rounds.len()) == done {
                    *prediction = Some(self.decide(votes.clone(), &self.rounds[..done]));
                }
            }
        }
        Ok(predictions.into_iter().flatten().collect())
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for Booster {
    fn check(&self, shape: Shape) -> Result<()> {
        require(self.present.len() == shape.classes, "the booster has another number of classes")?;
        require(self.present.contains(&true), "the booster knows no class")?;
        require(!self.rounds.is_empty() && !self.sizes.contains(&0), "a booster has no trees")?;
        let largest = self.sizes.iter().max();
        require(largest >= Some(&self.rounds.len()), "the booster has too many trees")?;
        self.rounds.iter().try_for_each(|round| round.tree.check(shape))
    }
}

impl Member for Booster {
    fn add_scores(&self, x: &Matrix, scores: &mut Matrix) -> Result<()> {
        let prediction = self.predict(x)?.remove(0);
        for (totals, own) in scores.iter_mut().zip(prediction.scores.iter()) {
            for (total, score) in totals.iter_mut().zip(own) {
                *total += score;
            }
        }
        Ok(())
    }

    fn check_member(&self, shape: Shape) -> Result<()> {
        require(self.sizes.len() == 1, "a member has stages")?;
        self.check(shape)
    }

    fn fallback(&self) -> Option<&'static str> {
        first_fallback(&self.rounds)
    }
}
