//! Chooses each pipeline's best candidate on the inner folds.
//!
//! The choice is always that of trying every candidate on every fold. Work is spared where that
//! cannot change it: [`race`] drops candidates that can no longer win, and [`trials`] fits each
//! distinct training set once.

mod race;
#[cfg(test)]
mod tests;
mod trials;

use crate::decision::Decider;
use crate::inner::InnerFold;
use crate::set::Member;
use crate::{Candidate, Fallback, Training};
use base::Result;
use base::progress::Task;
use itertools::Itertools;
use race::{FoldLabels, Race};
use trials::Trials;

/// Inner folds are held side by side while their encoded values are within this, which is 128 MiB.
const MOST_HELD_VALUES: usize = 1 << 24;

pub struct Choice {
    pub chosen: Candidate,
    /// Its calibration and its decision, with what the inner folds taught of them.
    pub decider: Decider,
    pub fallbacks: Vec<Fallback>,
}

impl Choice {
    /// All that there is to report, each thing once, given the fallbacks of the final fit.
    pub fn fallbacks_after(&self, in_final_fit: &[samplers::Fallback]) -> Vec<Fallback> {
        let mut all = in_final_fit.iter().cloned().map(Fallback::Sampler).collect_vec();
        for fallback in &self.fallbacks {
            let recurred =
                matches!(fallback, Fallback::InnerFold(own) if in_final_fit.contains(own));
            if !recurred && !all.contains(fallback) {
                all.push(fallback.clone());
            }
        }
        all
    }
}

/// With a `given` candidate, only its calibration and its decision are left to learn.
pub fn choose(
    members: &[&Member],
    training: &Training,
    given: Option<Candidate>,
) -> Vec<Result<Choice>> {
    let runs = |member: &&Member| match given {
        Some(_) => member.search.pipeline.learns_rule(),
        None => member.search.has_inner_folds(),
    };
    let racing = members.iter().copied().filter(runs).collect_vec();
    let mut winners = run_races(&racing, training, given).into_iter();
    let choice = |member: &&Member| -> Result<Choice> {
        if runs(member) {
            return winners.next().expect("a race for each");
        }
        let chosen = given.unwrap_or_default();
        let decider = Decider::learn(&member.search, chosen, training, &[])?.decider;
        Ok(Choice { chosen, decider, fallbacks: Vec::new() })
    };
    members.iter().map(choice).collect()
}

fn run_races(
    members: &[&Member],
    training: &Training,
    given: Option<Candidate>,
) -> Vec<Result<Choice>> {
    let Some(first) = members.first() else { return Vec::new() };
    let folds = InnerFold::all(training, first.search.pipeline.tuning.folds);
    let labels_of = |fold: &InnerFold| {
        let counts = fold.training(training).class_counts();
        let is_trained = counts.into_iter().map(|rows| rows > 0).collect();
        FoldLabels { truth: training.labels_of(&fold.test), is_trained }
    };
    let labels = folds.iter().map(labels_of).collect_vec();
    let mut races =
        members.iter().map(|member| Race::new(member, training, &labels, given)).collect_vec();

    let branches: usize = members.iter().map(|member| member.work.len()).sum();
    let task = Task::start("tuning", branches * folds.len());
    let width = training.dataset.encoded_width();
    let holds_all = folds.len() * training.rows.len() * width <= MOST_HELD_VALUES;
    let held = if holds_all { folds.len().max(1) } else { 1 };
    for (window, folds) in folds.chunks(held).enumerate() {
        let splits =
            folds.iter().map(|fold| fold.split(training, first.search.encoding())).collect_vec();
        let mut trials = (window * held..)
            .zip(&splits)
            .map(|(fold, split)| Trials::new(fold, split, training.dataset, branches > 1))
            .collect_vec();
        for current in 0..trials.len() {
            let everyone =
                races.iter().map(|race| (0..race.member.work.len()).collect()).collect_vec();
            trials[current].run(&mut races, &everyone, &task);
            // Nobody can be dropped until somebody has finished, so the leaders run ahead.
            let leaders = races.iter().map(|race| Vec::from_iter(race.leader())).collect_vec();
            for later in &mut trials[current + 1..] {
                later.run(&mut races, &leaders, &Task::start("tuning", 0));
            }
        }
    }
    races.into_iter().map(Race::finish).collect()
}
