//! One pipeline's candidates, fold by fold, and which of them can still win.

use super::Choice;
use crate::decision::{self, Decider, HeldOut, Learnt};
use crate::set::Member;
use crate::{Candidate, Fallback, Training};
use base::{Error, Result};
use classifiers::Prediction;
use itertools::Itertools;
use metrics::{ConfusionMatrix, FoldResult, Metric};
use std::cmp::Reverse;
use std::rc::Rc;

/// One candidate on one inner fold.
#[derive(Clone)]
pub struct Trial {
    pub answer: Rc<Answer>,
    pub fallbacks: Rc<[samplers::Fallback]>,
}

/// What a classifier made of a fold's held-out rows.
pub struct Answer {
    pub result: FoldResult,
    /// Kept only for pipelines that go on to calibrate or decide.
    pub prediction: Option<Prediction>,
}

/// The classes of one inner fold.
pub struct FoldLabels {
    /// Of its test rows.
    pub truth: Vec<usize>,
    /// For each class, whether its training rows have it.
    pub is_trained: Vec<bool>,
}

pub struct Race<'a> {
    pub member: &'a Member,
    training: &'a Training<'a>,
    folds: &'a [FoldLabels],
    /// The only candidate that runs, if the choice is made already.
    given: Option<Candidate>,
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
    learnt: Option<Learnt>,
}

/// Greater is better: the higher merit, and in a tie the earlier candidate.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Standing {
    merit: Option<f64>,
    candidate: Reverse<Candidate>,
}

/// Whether turning a wrong label into the right one can never worsen the metric.
fn rewards_every_correction(metric: Metric) -> bool {
    use Metric::{AvAcc, Cba, Cost, F2, FMeasure, GMean, Mgm, Precision, Recall, Specificity};
    matches!(
        metric,
        AvAcc | Cba | Mgm | GMean | FMeasure | F2 | Precision | Recall | Specificity | Cost
    )
}

impl<'a> Race<'a> {
    pub fn new(
        member: &'a Member,
        training: &'a Training<'a>,
        folds: &'a [FoldLabels],
        given: Option<Candidate>,
    ) -> Self {
        let pipeline = &member.search.pipeline;
        let flawless = |fold: &FoldLabels| ConfusionMatrix::new(&fold.truth, &fold.truth).into();
        let has_bound = rewards_every_correction(pipeline.tuning.metric) && !pipeline.has_rule();
        let contenders =
            member.work.iter().map(|work| vec![Contender::default(); work.classifiers.len()]);
        Self {
            member,
            training,
            folds,
            given,
            flawless: has_bound.then(|| folds.iter().map(flawless).collect()),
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
        let is_entered = self.given.is_none_or(|given| given == candidate);
        is_entered && failure.is_none() && trials.len() < self.folds.len() && !is_beaten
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
        let slot = &mut self.contenders[candidate.branch][candidate.classifier];
        let mut contender = std::mem::take(slot);
        let judged = trial.and_then(|trial| {
            contender.trials.push(trial);
            self.judge(candidate, &mut contender)
        });
        contender.failure = judged.err();
        let has_finished =
            contender.failure.is_none() && contender.trials.len() == self.folds.len();
        self.contenders[candidate.branch][candidate.classifier] = contender;

        let standing = self.standing(candidate);
        if has_finished && self.best.is_none_or(|best| standing > best) {
            self.best = Some(standing);
        }
    }

    /// Works out its reach, if its trials so far give one.
    fn judge(&self, candidate: Candidate, contender: &mut Contender) -> Result<()> {
        let pipeline = &self.member.search.pipeline;
        let done = contender.trials.len();
        let to_come = match &self.flawless {
            Some(flawless) => &flawless[done..],
            None if done < self.folds.len() => return Ok(()),
            None if pipeline.has_rule() => return self.judge_with_rule(candidate, contender),
            None => &[],
        };
        let folds = contender.trials.iter().map(|trial| &trial.answer.result).chain(to_come);
        contender.reach = pipeline.merit(&folds.collect_vec(), decision::stakes(self.training));
        Ok(())
    }

    /// Candidates are compared as they would decide, each with its own calibration and threshold.
    fn judge_with_rule(&self, candidate: Candidate, contender: &mut Contender) -> Result<()> {
        let search = &self.member.search;
        let predictions = contender.trials.iter().flat_map(|trial| &trial.answer.prediction);
        let folds = || self.folds.iter().zip(predictions.clone());
        let held_out = folds().map(|(FoldLabels { truth, is_trained }, own)| HeldOut {
            truth,
            scores: &own.scores,
            is_trained,
        });
        let learnt = Decider::learn(search, candidate, self.training, &held_out.collect_vec())?;
        if search.is_tuned() {
            let stakes = decision::stakes(self.training);
            let result = |(fold, prediction): (&FoldLabels, &Prediction)| {
                let Prediction { labels, scores, .. } = learnt.decider.apply(prediction.clone());
                FoldResult::try_new(
                    &fold.truth,
                    &labels,
                    scores.values(),
                    stakes.positive,
                    &[self.metric()],
                )
            };
            let results: Vec<FoldResult> = folds().map(result).try_collect()?;
            contender.reach = search.pipeline.merit(&results.iter().collect_vec(), stakes);
        }
        contender.learnt = Some(learnt);
        Ok(())
    }

    pub fn finish(self) -> Result<Choice> {
        let failures = self.contenders.iter().flatten().flat_map(|own| &own.failure).collect_vec();
        let best = match (self.best, failures.first()) {
            (Some(best), _) => best,
            (None, Some(first)) => {
                return Err(Error::Failed(format!("every candidate failed: {first}")));
            }
            // There was no inner fold.
            (None, None) => self.standing(self.given.unwrap_or_default()),
        };
        let Reverse(chosen) = best.candidate;
        let in_trials =
            self.contender(chosen).trials.iter().flat_map(|trial| trial.fallbacks.iter());
        let mut fallbacks = in_trials.cloned().map(Fallback::InnerFold).collect_vec();
        if let Some(first) = failures.first() {
            let first_cause = first.to_string();
            fallbacks.push(Fallback::FailedCandidates { count: failures.len(), first_cause });
        }
        let search = &self.member.search;
        if best.merit.is_none() && search.is_tuned() {
            fallbacks.push(Fallback::NoScore(self.metric()));
        }
        let Learnt { decider, fallback } = match self.contender(chosen).learnt.clone() {
            Some(learnt) => learnt,
            None => Decider::learn(search, chosen, self.training, &[])?,
        };
        fallbacks.extend(fallback);
        Ok(Choice { chosen, decider, fallbacks })
    }
}
