//! One pipeline's candidates, fold by fold, and which of them can still win.

use super::Choice;
use crate::set::Member;
use crate::{Candidate, Fallback};
use base::{Error, Result};
use itertools::Itertools;
use metrics::{ConfusionMatrix, FoldResult, Metric};
use std::cmp::Reverse;
use std::rc::Rc;

/// One candidate on one inner fold.
#[derive(Clone)]
pub struct Trial {
    pub result: Rc<FoldResult>,
    pub fallbacks: Rc<[samplers::Fallback]>,
}

pub struct Race<'a> {
    pub member: &'a Member,
    positive: Option<usize>,
    folds: usize,
    /// Each fold with every row right, if no other answer scores higher by the tuning metric.
    flawless: Option<Vec<FoldResult>>,
    /// For each branch and each of its classifiers.
    contenders: Vec<Vec<Contender>>,
    /// Among those that have finished.
    best: Option<Standing>,
}

#[derive(Default, Clone)]
struct Contender {
    trials: Vec<Trial>,
    failure: Option<Error>,
    /// Its merit if it makes no more mistakes, which after the last fold is its merit.
    reach: Option<f64>,
}

/// Greater is better: the higher merit, and in a tie the earlier candidate.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Standing {
    merit: Option<f64>,
    candidate: Reverse<Candidate>,
}

/// Whether turning a wrong label into the right one can never lower the metric.
fn rewards_every_correction(metric: Metric) -> bool {
    use Metric::{AvAcc, Cba, FMeasure, GMean, Mgm, Precision, Recall};
    matches!(metric, AvAcc | Cba | Mgm | GMean | FMeasure | Precision | Recall)
}

impl<'a> Race<'a> {
    /// `truths` holds the test labels of each inner fold.
    pub fn new(member: &'a Member, truths: &[Vec<usize>], positive: Option<usize>) -> Self {
        let flawless = |truth: &Vec<usize>| ConfusionMatrix::new(truth, truth).into();
        let has_bound = rewards_every_correction(member.search.pipeline.tuning.metric);
        let contenders =
            member.work.iter().map(|work| vec![Contender::default(); work.classifiers.len()]);
        Self {
            member,
            positive,
            folds: truths.len(),
            flawless: has_bound.then(|| truths.iter().map(flawless).collect()),
            contenders: contenders.collect(),
            best: None,
        }
    }

    pub fn metric(&self) -> Metric {
        self.member.search.pipeline.tuning.metric
    }

    fn contender(&self, candidate: Candidate) -> &Contender {
        &self.contenders[candidate.branch][candidate.classifier]
    }

    fn standing(&self, candidate: Candidate) -> Standing {
        Standing { merit: self.contender(candidate).reach, candidate: Reverse(candidate) }
    }

    fn is_running(&self, candidate: Candidate) -> bool {
        let Contender { trials, failure, .. } = self.contender(candidate);
        let is_bounded = self.flawless.is_some() && !trials.is_empty();
        let is_beaten = is_bounded && self.best.is_some_and(|best| self.standing(candidate) < best);
        failure.is_none() && trials.len() < self.folds && !is_beaten
    }

    /// The candidates of a branch whose next fold is this one, and that can still win.
    pub fn waiting(&self, branch: usize, fold: usize) -> impl Iterator<Item = Candidate> {
        let candidates = (0..self.contenders[branch].len())
            .map(move |classifier| Candidate { branch, classifier });
        candidates
            .filter(move |&own| self.contender(own).trials.len() == fold && self.is_running(own))
    }

    /// The branch of the unfinished candidate that is ahead.
    pub fn leader(&self) -> Option<usize> {
        self.flawless.as_ref()?;
        let running = self.member.search.candidates().filter(|&own| self.is_running(own));
        let ahead = running.map(|own| self.standing(own)).reduce(|a, b| if b > a { b } else { a });
        ahead.map(|standing| standing.candidate.0.branch)
    }

    /// A candidate that fails on any fold is out.
    pub fn record(&mut self, candidate: Candidate, trial: Result<Trial>) {
        let pipeline = &self.member.search.pipeline;
        let contender = &mut self.contenders[candidate.branch][candidate.classifier];
        match trial {
            Ok(trial) => contender.trials.push(trial),
            Err(error) => return contender.failure = Some(error),
        }
        let done = contender.trials.len();
        let to_come = match &self.flawless {
            Some(flawless) => &flawless[done..],
            None if done == self.folds => &[],
            None => return,
        };
        let folds = contender.trials.iter().map(|trial| &*trial.result).chain(to_come);
        let metric = pipeline.tuning.metric;
        let score = pipeline.scoring.score(&folds.collect_vec(), metric, self.positive);
        contender.reach = score.map(|score| if metric.lower_is_better() { -score } else { score });

        let standing = self.standing(candidate);
        if done == self.folds && self.best.is_none_or(|best| standing > best) {
            self.best = Some(standing);
        }
    }

    pub fn finish(self) -> Result<Choice> {
        let failures = self.contenders.iter().flatten().flat_map(|own| &own.failure).collect_vec();
        let best = match (self.best, failures.first()) {
            (Some(best), _) => best,
            (None, Some(first)) => {
                return Err(Error::Failed(format!("every candidate failed: {first}")));
            }
            // There was no inner fold.
            (None, None) => self.standing(Candidate::default()),
        };
        let Reverse(chosen) = best.candidate;
        let in_trials =
            self.contender(chosen).trials.iter().flat_map(|trial| trial.fallbacks.iter());
        let mut fallbacks = in_trials.cloned().map(Fallback::InnerFold).collect_vec();
        if let Some(first) = failures.first() {
            let first_cause = first.to_string();
            fallbacks.push(Fallback::FailedCandidates { count: failures.len(), first_cause });
        }
        if best.merit.is_none() {
            fallbacks.push(Fallback::NoScore(self.metric()));
        }
        Ok(Choice { chosen, fallbacks })
    }
}
