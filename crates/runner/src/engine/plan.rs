//! An experiment ready to run: its tasks, their cache keys and their costs.

use super::search::{ClassifierSearch, SamplerSearch};
use crate::Registry;
use base::{Error, Result, Seed, limits};
use data::Dataset;
use itertools::{Itertools, iproduct};
use records::{Cache, Condition, Experiment, Key, SeriesId};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub struct Plan {
    pub experiment: Experiment,
    pub datasets: Vec<Dataset>,
    pub conditions: Vec<Condition>,
    pub samplers: Vec<SamplerSearch>,
    pub classifiers: Vec<ClassifierSearch>,
    /// Per data set, the root of its random streams.
    pub seeds: Vec<Seed>,
    /// Per sampler and classifier, a hash of their code, their candidates and the protocol.
    method_keys: Vec<Vec<Key>>,
    noise_keys: Vec<Key>,
    /// Per data set, sampler and classifier, the fits of one cell.
    cell_fits: Vec<Vec<Vec<u64>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Task {
    pub dataset: usize,
    pub condition: usize,
    pub sampler: usize,
    pub repeat: usize,
    pub fold: usize,
}

impl Task {
    pub fn of(id: SeriesId, repeat: usize, fold: usize) -> Self {
        Self { dataset: id.dataset, condition: id.condition, sampler: id.sampler, repeat, fold }
    }
}

/// `--shard I/N`.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    pub number: usize,
    pub of: usize,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('/').and_then(|(number, of)| {
            Some(Self { number: number.parse().ok()?, of: of.parse().ok()? })
        });
        let valid = parsed
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= limits::SHARDS);
        valid.ok_or_else(|| {
            format!("expected I/N, with I from 1 to N and N at most {}", limits::SHARDS)
        })
    }
}

impl Plan {
    /// `locate` adds the place in the experiment file to an error.
    pub fn new(
        experiment: Experiment,
        datasets: Vec<Dataset>,
        registry: &Registry,
        locate: impl Fn(&str, Error) -> Error,
    ) -> Result<Self> {
        let past_limit = |count: u128, what: &str, limit: u128| match count > limit {
            true => Err(locate(
                "validation",
                Error::Input(format!(
                    "this experiment has {count} {what}, past the limit of {limit}; split it or scale it down"
                )),
            )),
            false => Ok(()),
        };
        let conditions = experiment.noise.conditions();
        let folds: usize = experiment.datasets.iter().map(|dataset| dataset.folds).sum();
        let repeats: usize = (0..experiment.classifiers.len())
            .map(|classifier| experiment.repeats(classifier))
            .sum();
        past_limit(
            [folds, repeats, conditions.len(), experiment.samplers.len()]
                .map(|count| count as u128)
                .iter()
                .product(),
            "cells",
            limits::CELLS as u128,
        )?;

        let root = Seed(experiment.seed as u64);
        let budgets: Vec<usize> = (0..experiment.classifiers.len())
            .map(|classifier| experiment.budget(classifier))
            .collect();
        let sampler = |(number, method)| {
            SamplerSearch::new(method, registry, &budgets, root.child("search", 0))
                .map_err(|error| locate(&format!("samplers.{number}"), error))
        };
        let samplers: Vec<SamplerSearch> =
            experiment.samplers.iter().enumerate().map(sampler).try_collect()?;
        let classifier = |(number, method)| {
            ClassifierSearch::new(method, registry)
                .map_err(|error| locate(&format!("classifiers.{number}"), error))
        };
        let classifiers: Vec<ClassifierSearch> =
            experiment.classifiers.iter().enumerate().map(classifier).try_collect()?;

        let seeds = datasets.iter().map(|dataset| root.child(&dataset.identity(), 0)).collect();
        let noise = &experiment.noise;
        let noise_key = |condition: &Condition| {
            Key::of(if condition.level == 0.0 {
                String::new()
            } else {
                format!("{condition:?} {:?} {:?}", noise.kind, noise.matrix)
            })
        };
        let noise_keys = conditions.iter().map(noise_key).collect();
        let mut plan = Self {
            experiment,
            datasets,
            conditions,
            samplers,
            classifiers,
            seeds,
            method_keys: Vec::new(),
            noise_keys,
            cell_fits: Vec::new(),
        };
        plan.method_keys =
            plan.per_pair(|sampler, classifier| plan.method_key(sampler, classifier));
        plan.cell_fits = (0..plan.datasets.len())
            .map(|dataset| {
                plan.per_pair(|sampler, classifier| plan.count_fits(dataset, sampler, classifier))
            })
            .collect();
        let fits_of = |id: SeriesId| {
            u128::from(plan.fits(Task::of(id, 0, 0), &[id.classifier]))
                * (plan.experiment.datasets[id.dataset].folds
                    * plan.experiment.repeats(id.classifier)) as u128
        };
        past_limit(plan.experiment.series().map(fits_of).sum(), "fits", limits::FITS.into())?;
        Ok(plan)
    }

    fn per_pair<T>(&self, value: impl Fn(usize, usize) -> T) -> Vec<Vec<T>> {
        (0..self.samplers.len())
            .map(|sampler| {
                (0..self.classifiers.len()).map(|classifier| value(sampler, classifier)).collect()
            })
            .collect()
    }

    /// Each row's outer fold in one repeat.
    pub fn outer_folds(&self, dataset: usize, repeat: usize) -> Vec<usize> {
        let seed = self.seeds[dataset].child("repeat", repeat).child("folds", 0);
        data::folds::outer(&self.datasets[dataset], self.experiment.datasets[dataset].folds, seed)
    }

    /// With one candidate there is no inner loop.
    pub fn is_tuned(&self, sampler: usize, classifier: usize) -> bool {
        self.samplers[sampler].tried[classifier].len()
            * self.classifiers[classifier].candidates.len()
            > 1
    }

    fn method_key(&self, sampler: usize, classifier: usize) -> Key {
        let experiment = &self.experiment;
        let tuning = self.is_tuned(sampler, classifier).then_some((
            experiment.tuning.folds,
            experiment.tuning_metric(),
            experiment.scoring(sampler),
        ));
        // Feature-dependent noise is drawn in the experiment's scale, whatever the sampler's is.
        let scales = (experiment.scale, experiment.scale(sampler));
        let fittings =
            experiment.samplers[sampler].with.apply(&self.classifiers[classifier].candidates);
        let (sampler, tried, classifier) = (
            &self.samplers[sampler],
            &self.samplers[sampler].tried[classifier],
            &self.classifiers[classifier],
        );
        let resamplings: Vec<_> = tried
            .iter()
            .map(|&number| (&sampler.candidates[number].first, &sampler.candidates[number].then))
            .collect();
        let code = (env!("SHARED_CODE_HASH"), &sampler.fingerprint, &classifier.fingerprint);
        Key::of(format!(
            "{code:?} {} {scales:?} {tuning:?} {resamplings:?} {fittings:?}",
            experiment.seed
        ))
    }

    pub fn key(&self, task: Task, classifier: usize) -> Key {
        let (dataset, methods, noise) = (
            &self.experiment.datasets[task.dataset],
            self.method_keys[task.sampler][classifier],
            self.noise_keys[task.condition],
        );
        Key::of(format!(
            "{methods} {noise} {} {} {} {}",
            dataset.checksum, dataset.folds, task.repeat, task.fold
        ))
    }

    pub fn open_cache(&self, folder: &std::path::Path) -> Result<Cache> {
        Cache::open(
            folder,
            self.experiment.datasets.iter().map(|dataset| dataset.checksum.as_str()).unique(),
        )
    }

    /// The sampler candidates that really run in one inner fold, reckoned on the whole data set.
    pub fn distinct_candidates(&self, dataset: usize, sampler: usize, classifier: usize) -> usize {
        let search = &self.samplers[sampler];
        search
            .twins(&search.tried[classifier], &self.experiment.datasets[dataset].class_counts)
            .into_iter()
            .unique()
            .count()
    }

    fn count_fits(&self, dataset: usize, sampler: usize, classifier: usize) -> u64 {
        let inner = self.distinct_candidates(dataset, sampler, classifier) as u64
            * (self.classifiers[classifier].fits * self.experiment.tuning.folds) as u64;
        1 + if self.is_tuned(sampler, classifier) { inner } else { 0 }
    }

    pub fn fits(&self, task: Task, classifiers: &[usize]) -> u64 {
        classifiers
            .iter()
            .map(|&classifier| self.cell_fits[task.dataset][task.sampler][classifier])
            .sum()
    }

    /// A rough cost that depends on the experiment alone.
    pub fn cost(&self, task: Task, classifiers: &[usize]) -> f64 {
        self.fits(task, classifiers) as f64
            * self.datasets[task.dataset].values.values().len() as f64
    }

    pub fn classifiers_in(&self, repeat: usize) -> Vec<usize> {
        (0..self.classifiers.len())
            .filter(|&classifier| repeat < self.experiment.repeats(classifier))
            .collect()
    }

    /// Repeat by repeat, so that an interrupted run has a whole table. Large data sets come first
    /// in each fold, which leaves small tasks to even out the threads at the end.
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        let infos = &self.experiment.datasets;
        let datasets = (0..infos.len())
            .sorted_by_key(|&dataset| Reverse(self.datasets[dataset].values.values().len()));
        let folds = infos.iter().map(|dataset| dataset.folds).max().unwrap_or(0);
        let repeats = (0..self.classifiers.len())
            .map(|classifier| self.experiment.repeats(classifier))
            .max()
            .unwrap_or(0);
        iproduct!(0..repeats, 0..folds, datasets, 0..self.conditions.len(), 0..self.samplers.len())
            .map(|(repeat, fold, dataset, condition, sampler)| Task {
                dataset,
                condition,
                sampler,
                repeat,
                fold,
            })
            .filter(|task| task.fold < infos[task.dataset].folds)
    }

    /// The classifiers whose cells of `task` are not in the cache.
    pub fn missing(&self, task: Task, cache: &Cache) -> Vec<usize> {
        self.classifiers_in(task.repeat)
            .into_iter()
            .filter(|&classifier| !cache.contains(self.key(task, classifier)))
            .collect()
    }

    /// The shard, from 1, of each of [`Plan::tasks`]. The dearest go first, each to the shard with
    /// least so far. Like tasks are dealt in a row, so an error in their cost falls on all alike.
    pub fn shards(&self, count: usize) -> Vec<usize> {
        let priced = |(number, task): (usize, Task)| {
            (
                Reverse(self.cost(task, &self.classifiers_in(task.repeat)) as u64),
                task.dataset,
                task.sampler,
                number,
            )
        };
        let priced: Vec<_> = self.tasks().enumerate().map(priced).sorted_unstable().collect();
        let mut loads: BinaryHeap<Reverse<(u128, usize)>> =
            (1..=count).map(|shard| Reverse((0, shard))).collect();
        let mut shards = vec![0; priced.len()];
        for (Reverse(cost), _, _, number) in priced {
            let mut lightest = loads.peek_mut().expect("at least one shard");
            lightest.0.0 += u128::from(cost);
            shards[number] = lightest.0.1;
        }
        shards
    }
}
