//! Tries candidates on one inner fold, doing each piece of work once for all who need it.

use super::race::{Answer, Race, Trial};
use crate::inner::Split;
use crate::set::FirstStage;
use crate::stages::{self, Input, contain};
use crate::{Candidate, Search};
use base::progress::Task;
use base::{Labelled, Result};
use classifiers::{Fit, Reuse, Shared};
use data::Dataset;
use itertools::Itertools;
use metrics::FoldResult;
use samplers::{Fallback, Resampled};
use std::collections::HashMap;
use std::rc::Rc;
use xxhash_rust::xxh3::Xxh3;

pub struct Trials<'a> {
    fold: usize,
    split: &'a Split,
    classes: &'a [String],
    input: Input<'a>,
    /// Absent if there is only one training set, and so nothing to share.
    shared: Option<Shared<'a>>,
    known: HashMap<FitKey, Result<Rc<Answer>>>,
}

/// Different settings often make the same rows, which need not be fitted again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FitKey {
    rows: u128,
    classifier: usize,
}

/// A branch of one of the races.
#[derive(Clone, Copy)]
struct Entrant {
    race: usize,
    branch: usize,
}

impl<'a> Trials<'a> {
    pub fn new(fold: usize, split: &'a Split, dataset: &'a Dataset, shares: bool) -> Self {
        Self {
            fold,
            split,
            classes: &dataset.classes,
            input: split.input(dataset.positive),
            shared: shares.then(|| Shared::new(&split.train)),
            known: HashMap::new(),
        }
    }

    /// Tries whoever is waiting in these branches of each race. `task` counts the branches.
    pub fn run(&mut self, races: &mut [Race], branches: &[Vec<usize>], task: &Task) {
        let counts = self.input.train.counts();
        let mut groups: Vec<Vec<Entrant>> = Vec::new();
        let mut positions: HashMap<FirstStage, usize> = HashMap::new();
        for (race, branches) in branches.iter().enumerate() {
            for &branch in branches {
                let first_stage = races[race].member.first_stage(branch, &counts);
                let position = *positions.entry(first_stage).or_insert(groups.len());
                groups.resize(groups.len().max(position + 1), Vec::new());
                groups[position].push(Entrant { race, branch });
            }
        }
        // Last first: grids usually ascend, and a search for the largest k serves the smaller ones.
        for group in groups.into_iter().rev() {
            task.step(group.len(), || self.run_group(races, group));
        }
    }

    /// For entrants with the same first stage.
    fn run_group(&mut self, races: &mut [Race], mut group: Vec<Entrant>) {
        group.retain(|own| races[own.race].waiting(own.branch, self.fold).next().is_some());
        let members = races.iter().map(|race| race.member).collect_vec();
        let later = |own: &Entrant| members[own.race].work[own.branch].later_samplers;
        group.sort_by_key(later);
        let Some(leading) = group.first() else { return };
        let first = self.input.first_sampler(&members[leading.race].search, leading.branch);

        let alike = group.chunk_by(|a, b| later(a) == later(b)).collect_vec();
        let copies = std::iter::repeat_n(first, alike.len());
        for (entrants, first) in alike.into_iter().zip(copies) {
            let Entrant { race, branch } = entrants[0];
            let search = &members[race].search;
            match first.and_then(|first| self.input.later_samplers(search, branch, first)) {
                Ok(resampled) => self.classify(races, entrants, resampled.as_ref()),
                Err(error) => {
                    for (race, candidate) in self.waiting(races, entrants) {
                        races[race].record(candidate, Err(error.clone()));
                    }
                }
            }
        }
    }

    fn waiting(&self, races: &[Race], entrants: &[Entrant]) -> Vec<(usize, Candidate)> {
        let of_entrant = |&Entrant { race, branch }: &Entrant| {
            races[race].waiting(branch, self.fold).map(move |candidate| (race, candidate))
        };
        entrants.iter().flat_map(of_entrant).collect()
    }

    /// For entrants whose samplers all give `resampled`.
    fn classify(
        &mut self,
        races: &mut [Race],
        entrants: &[Entrant],
        resampled: Option<&Resampled>,
    ) {
        let mut fit = self.input.fit(resampled);
        let sources = self.shared.as_ref().map(|_| sources(&self.split.train, resampled));
        let rows = sources.as_ref().map_or(0, |sources| fingerprint(fit.data, sources));
        fit.shared = self
            .shared
            .as_ref()
            .zip(sources.as_deref())
            .map(|(shared, sources)| Reuse { shared, sources });

        let waiting = self.waiting(races, entrants);
        let members = races.iter().map(|race| race.member).collect_vec();
        let key = |&(race, candidate): &(usize, Candidate)| FitKey {
            rows,
            classifier: members[race].work[candidate.branch].classifiers[candidate.classifier],
        };
        let classifier = |&(race, _): &(usize, Candidate)| {
            let Search { pipeline, member_samplers, .. } = &members[race].search;
            // An ensemble's entry knows only its own pipeline's samplers.
            let samplers = member_samplers.iter().map(|own| &own.about.name).collect_vec();
            (&pipeline.classifier.name, samplers, &pipeline.class_weights)
        };
        let unknown = waiting.iter().copied().filter(|own| !self.known.contains_key(&key(own)));
        let unknown = unknown.unique_by(key).sorted_by_key(|own| classifier(own).0).collect_vec();
        for batch in unknown.chunk_by(|a, b| classifier(a) == classifier(b)) {
            let outcomes = self.predict(races, batch, fit);
            self.known.extend(batch.iter().map(key).zip(outcomes));
        }

        let fallbacks: Rc<[Fallback]> = stages::fallbacks(resampled).into();
        for own @ (race, candidate) in waiting {
            let trial = |answer| Trial { answer, fallbacks: Rc::clone(&fallbacks) };
            races[race].record(candidate, self.known[&key(&own)].clone().map(trial));
        }
    }

    /// For candidates of one classifier, with the same weights by name.
    fn predict(
        &self,
        races: &[Race],
        batch: &[(usize, Candidate)],
        fit: Fit,
    ) -> Vec<Result<Rc<Answer>>> {
        let search = |race: usize| &races[race].member.search;
        let settings = batch
            .iter()
            .map(|&(race, candidate)| search(race).classifier_settings(candidate).clone())
            .collect_vec();
        let classifier = &search(batch[0].0).classifier;
        let predictions = contain("the classifier", || {
            let weights = stages::row_weights(search(batch[0].0), self.classes, fit.data)?;
            let fit = Fit { weights: weights.as_deref(), ..fit };
            Ok(classifier.predict_each(&settings, fit, &self.split.test))
        });
        // What is known serves every race, so it holds all their metrics.
        let metrics = races.iter().map(Race::metric).unique().collect_vec();
        let keeps_scores = races.iter().any(|race| race.member.search.pipeline.has_rule());
        let judge = |prediction: classifiers::Prediction| {
            let scores = prediction.scores.values();
            let result = FoldResult::new(
                &self.split.truth,
                &prediction.labels,
                scores,
                fit.positive,
                &metrics,
            );
            Rc::new(Answer { result, prediction: keeps_scores.then_some(prediction) })
        };
        match predictions {
            Ok(predictions) => predictions.into_iter().map(|own| own.map(judge)).collect(),
            Err(panic) if batch.len() == 1 => vec![Err(panic)],
            // Alone, so that only those who panic fail.
            Err(_) => batch.chunks(1).flat_map(|one| self.predict(races, one, fit)).collect(),
        }
    }
}

/// For each resampled row, the original row that it still is. A sampler's word is not taken for it.
fn sources(original: &Labelled, resampled: Option<&Resampled>) -> Vec<u32> {
    let Some(Resampled { data, origins, .. }) = resampled else {
        return (0..original.y.len() as u32).collect();
    };
    let source = |row: usize| {
        let (samplers::Origin::Original(source) | samplers::Origin::Moved(source)) =
            *origins.get(row)?
        else {
            return None;
        };
        let is_unchanged = original.y.get(source as usize) == Some(&data.y[row])
            && bytes(original.x.row(source as usize)) == bytes(data.x.row(row));
        is_unchanged.then_some(source)
    };
    (0..data.y.len()).map(|row| source(row).unwrap_or(Reuse::NEW)).collect()
}

/// A hash of a training set. The original rows' values are implied by `sources`.
fn fingerprint(data: &Labelled, sources: &[u32]) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(bytemuck::cast_slice(sources));
    hasher.update(bytemuck::cast_slice(&data.y));
    let columns = data.x.columns();
    let mut start = 0;
    for run in sources.chunk_by(|&a, &b| (a == Reuse::NEW) == (b == Reuse::NEW)) {
        if run[0] == Reuse::NEW {
            hasher.update(bytes(&data.x.values()[start * columns..][..run.len() * columns]));
        }
        start += run.len();
    }
    hasher.digest128()
}

fn bytes(values: &[f64]) -> &[u8] {
    bytemuck::cast_slice(values)
}
