//! One task: choose candidates on the inner folds, then fit and test the winners.

use super::split::{OuterFold, Split};
use super::{Plan, Task, jackknife};
use base::params::Settings;
use base::{Error, Result};
use classifiers::Prediction;
use itertools::Itertools;
use metrics::{Evidence, Metric};
use records::Outcome;
use samplers::{Fallback, Resampled, Train};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

pub struct Evaluator<'a> {
    plan: &'a Plan,
    task: Task,
    pub(super) fold: OuterFold<'a>,
}

/// One sampler candidate on one inner split, with each of one classifier's candidates.
struct Trial {
    evidence: Vec<Result<Evidence>>,
    fallbacks: Vec<Fallback>,
}

#[derive(Default)]
struct Choice {
    /// Positions among those that the classifier tries.
    chosen: (usize, usize),
    fallbacks: Vec<(Option<usize>, String)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(plan: &'a Plan, task: Task) -> Self {
        Self { plan, task, fold: OuterFold::new(plan, task) }
    }

    /// An outcome for each of `classifiers`, or `None` if `stop` was raised first.
    pub fn run(&self, classifiers: &[usize], stop: &AtomicBool) -> Option<Vec<Result<Outcome>>> {
        let started = Instant::now();
        let tuned: Vec<usize> = classifiers
            .iter()
            .copied()
            .filter(|&classifier| self.plan.is_tuned(self.task.sampler, classifier))
            .collect();
        let mut trials = self.try_candidates(&tuned, stop)?;
        let split = self.fold.outer();
        let train = Train::new(&split.train);
        let mut resampled: HashMap<usize, Result<Resampled>> = HashMap::new();
        let conclude = |&classifier: &usize| {
            let choice = trials
                .remove(&classifier)
                .map_or(Ok(Choice::default()), |trials| self.choose(&trials))?;
            let candidate = self.tried(classifier)[choice.chosen.0];
            let resampled = resampled
                .entry(candidate)
                .or_insert_with(|| self.resample(candidate, &train, &split))
                .as_ref()
                .map_err(Error::clone)?;
            let prediction = self.predict_one(classifier, choice.chosen.1, resampled, &split)?;
            let own = resampled
                .fallbacks
                .iter()
                .map(|fallback| (Some(fallback.class), fallback.what.to_owned()));
            let in_tuning_only = choice.fallbacks.into_iter().filter(|(class, what)| {
                !own.clone().any(|own| own.0 == *class && what.starts_with(&own.1))
            });
            Ok(Outcome {
                chosen: choice.chosen,
                evidence: self.evidence(&split, &prediction, Metric::ALL),
                without_block: jackknife::without_each_block(
                    self.plan,
                    self.task.dataset,
                    &self.fold.test_rows,
                    &prediction,
                ),
                before: train.counts(),
                after: resampled.data.class_counts(),
                fallbacks: own
                    .clone()
                    .chain(in_tuning_only)
                    .chain(prediction.fallback.map(|what| (None, what.to_owned())))
                    .collect(),
                seconds: 0.0,
            })
        };
        let mut outcomes: Vec<Result<Outcome>> = classifiers.iter().map(conclude).collect();
        outcomes.iter_mut().flatten().for_each(|outcome| {
            outcome.seconds = started.elapsed().as_secs_f64() / classifiers.len() as f64
        });
        Some(outcomes)
    }

    /// Fits the candidates that `outcome` chose once more, for their predictions.
    pub fn refit(&self, classifier: usize, outcome: &Outcome) -> Result<Prediction> {
        let split = self.fold.outer();
        let resampled = self.resample(
            self.tried(classifier)[outcome.chosen.0],
            &Train::new(&split.train),
            &split,
        )?;
        self.predict_one(classifier, outcome.chosen.1, &resampled, &split)
    }

    fn tried(&self, classifier: usize) -> &[usize] {
        &self.plan.samplers[self.task.sampler].tried[classifier]
    }

    /// Per classifier, per sampler candidate that it tries, a trial on each inner split.
    fn try_candidates(
        &self,
        classifiers: &[usize],
        stop: &AtomicBool,
    ) -> Option<HashMap<usize, Vec<Vec<Rc<Trial>>>>> {
        let mut trials: HashMap<_, _> = classifiers
            .iter()
            .map(|&classifier| (classifier, vec![Vec::new(); self.tried(classifier).len()]))
            .collect();
        let users = classifiers.iter().flat_map(|&classifier| {
            self.tried(classifier)
                .iter()
                .enumerate()
                .map(move |(place, &candidate)| (candidate, classifier, place))
        });
        let users: Vec<(usize, usize, usize)> = users.sorted_unstable().collect();
        let candidates: Vec<usize> = users.iter().map(|user| user.0).collect();
        for split in (!users.is_empty()).then(|| self.fold.inner()).into_iter().flatten() {
            let train = Train::new(&split.train);
            let twins = self.plan.samplers[self.task.sampler].twins(&candidates, &train.counts());
            // Last first: grids usually ascend, and a search for the largest k serves the smaller ones.
            for (candidate, users) in &twins
                .into_iter()
                .zip(&users)
                .sorted_by_key(|&(twin, user)| (Reverse(twin), user.1))
                .chunk_by(|&(twin, _)| twin)
            {
                let resampled = self.resample(candidate, &train, &split);
                for (classifier, users) in &users.chunk_by(|(_, user)| user.1) {
                    if stop.load(Ordering::Relaxed) {
                        return None;
                    }
                    let trial = Rc::new(self.trial(classifier, &resampled, &split));
                    users.for_each(|(_, user)| {
                        trials.get_mut(&classifier).expect("listed above")[user.2]
                            .push(Rc::clone(&trial))
                    });
                }
            }
        }
        Some(trials)
    }

    fn trial(&self, classifier: usize, resampled: &Result<Resampled>, split: &Split) -> Trial {
        let candidates = &self.plan.classifiers[classifier].candidates;
        let metric = [self.plan.experiment.tuning_metric()];
        match resampled {
            Err(error) => Trial {
                evidence: vec![Err(error.clone()); candidates.len()],
                fallbacks: Vec::new(),
            },
            Ok(resampled) => {
                let predictions =
                    self.predict(classifier, candidates, resampled, split).into_iter();
                let evidence = predictions
                    .map(|prediction| Ok(self.evidence(split, &prediction?, &metric)))
                    .collect();
                Trial { evidence, fallbacks: resampled.fallbacks.clone() }
            }
        }
    }

    /// The best pair of candidates; the earlier in a tie. One that failed on any split is out.
    fn choose(&self, trials: &[Vec<Rc<Trial>>]) -> Result<Choice> {
        let (experiment, positive) =
            (&self.plan.experiment, self.plan.datasets[self.task.dataset].positive);
        let (metric, mut failures) = (experiment.tuning_metric(), Vec::new());
        let mut best: Option<((usize, usize), Option<f64>)> = None;
        for (place, splits) in trials.iter().enumerate() {
            for setting in 0..splits.first().map_or(1, |trial| trial.evidence.len()) {
                match splits
                    .iter()
                    .map(|trial| trial.evidence[setting].as_ref())
                    .collect::<Result<Vec<_>, _>>()
                {
                    Err(error) => failures.push(error),
                    Ok(folds) => {
                        let score =
                            experiment.scoring(self.task.sampler).score(&folds, metric, positive);
                        let merit = score
                            .map(|score| if metric.lower_is_better() { -score } else { score });
                        best = best
                            .filter(|&(_, best)| best >= merit)
                            .or(Some(((place, setting), merit)));
                    }
                }
            }
        }
        let Some((chosen, merit)) = best else {
            return Err(Error::Failed(format!("every candidate failed: {}", failures[0])));
        };
        let in_tuning =
            trials[chosen.0].iter().flat_map(|trial| &trial.fallbacks).map(|fallback| {
                (Some(fallback.class), format!("{} (in an inner fold)", fallback.what))
            });
        let mut fallbacks: Vec<_> = in_tuning.unique().collect();
        fallbacks.extend(failures.first().map(|first| {
            (None, format!("{} candidates failed and were passed over: {first}", failures.len()))
        }));
        fallbacks.extend(merit.is_none().then(|| {
            (
                None,
                format!("no inner fold gives {}, so the first candidate was taken", metric.name()),
            )
        }));
        Ok(Choice { chosen, fallbacks })
    }

    pub(super) fn resample(
        &self,
        candidate: usize,
        train: &Train,
        split: &Split,
    ) -> Result<Resampled> {
        contain("the sampler", || {
            self.plan.samplers[self.task.sampler].resample(
                candidate,
                train,
                split.seed.child("sampler", 0),
            )
        })?
    }

    pub(super) fn predict(
        &self,
        classifier: usize,
        candidates: &[Settings],
        resampled: &Resampled,
        split: &Split,
    ) -> Vec<Result<Prediction>> {
        let entry = &self.plan.classifiers[classifier].entry;
        let overrides = &self.plan.experiment.samplers[self.task.sampler].with;
        let predictions = contain("the classifier", || {
            entry.predict_all(
                &overrides.apply(candidates),
                &resampled.data,
                &split.test,
                split.seed.child("classifier", 0),
            )
        });
        predictions.unwrap_or_else(|error| vec![Err(error); candidates.len()])
    }

    fn predict_one(
        &self,
        classifier: usize,
        setting: usize,
        resampled: &Resampled,
        split: &Split,
    ) -> Result<Prediction> {
        self.predict(
            classifier,
            &self.plan.classifiers[classifier].candidates[setting..=setting],
            resampled,
            split,
        )
        .remove(0)
    }

    fn evidence(&self, split: &Split, prediction: &Prediction, metrics: &[Metric]) -> Evidence {
        Evidence::new(
            &split.truth,
            &prediction.labels,
            prediction.scores.values(),
            self.plan.datasets[self.task.dataset].positive,
            metrics,
        )
    }
}

/// A method that panics fails its own cells, not the run.
fn contain<T>(who: &str, work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Error::Failed(format!("{who} panicked: {}", message.unwrap_or("no message")))
    })
}
