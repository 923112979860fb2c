//! An experiment ready to run: its tasks and cells, and what they cost.

use super::keys;
use base::{Error, Result, Seed, limits};
use data::Dataset;
use itertools::{Itertools, iproduct};
use pipeline::{PipelineSet, Registry, Search, StageError};
use records::{Condition, Experiment, Fingerprints, Key, SeriesId};
use std::cmp::Reverse;
use std::collections::HashMap;

pub struct Plan {
    pub experiment: Experiment,
    pub datasets: Vec<Dataset>,
    pub conditions: Vec<Condition>,
    pub methods: Fingerprints,
    sets: Vec<Set>,
    /// For each pipeline.
    members: Vec<Member>,
    /// Per data set, the root of its random streams.
    seeds: Vec<Seed>,
    series_keys: HashMap<SeriesId, Key>,
}

struct Set {
    set: PipelineSet,
    /// Its members' positions in the experiment.
    pipelines: Vec<usize>,
}

#[derive(Clone, Default)]
struct Member {
    set: usize,
    position: usize,
    /// Per data set, the most fits of one cell.
    fits: Vec<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Task {
    pub dataset: usize,
    pub condition: usize,
    pub set: usize,
    pub repeat: usize,
    pub fold: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    pub series: SeriesId,
    pub repeat: usize,
    pub fold: usize,
}

/// Why an experiment cannot be run.
pub enum Problem {
    InPipeline(usize, StageError),
    TooLarge(Error),
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::InPipeline(_, located) => located.error,
            Problem::TooLarge(error) => error,
        }
    }
}

fn check_size(count: u128, what: &str, limit: u128) -> Result<(), Problem> {
    if count > limit {
        return Err(Problem::TooLarge(Error::Input(format!(
            "this experiment has {count} {what}, past the limit of {limit}; split it or scale it down"
        ))));
    }
    Ok(())
}

impl Plan {
    pub fn new(
        experiment: Experiment,
        datasets: Vec<Dataset>,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        let conditions = experiment.noise.conditions();
        let folds: usize = experiment.datasets.iter().map(|dataset| dataset.folds).sum();
        let repeats: usize =
            (0..experiment.pipelines.len()).map(|own| experiment.repeats(own)).sum();
        let cells = folds as u128 * repeats as u128 * conditions.len() as u128;
        check_size(cells, "cells", limits::CELLS as u128)?;

        let mut searches = Vec::new();
        for (number, pipeline) in experiment.pipelines.iter().enumerate() {
            let search = Search::new(pipeline, registry, experiment.root_seed());
            let search = search.map_err(|error| Problem::InPipeline(number, error))?;
            for (info, dataset) in experiment.datasets.iter().zip(&datasets) {
                search.check_data(dataset).map_err(|error| {
                    let error = error.at(format!("on `{}`", info.name));
                    Problem::InPipeline(
                        number,
                        StageError { stage: pipeline.samplers.len(), error },
                    )
                })?;
            }
            searches.push(search);
        }
        let methods = keys::methods(&searches, registry);
        let key = |search| keys::pipeline(search, &methods).expect("its methods are among them");
        let pipeline_keys = searches.iter().map(key).collect_vec();
        let series_key =
            |id: SeriesId| (id, keys::series(&experiment, id, pipeline_keys[id.pipeline]));
        let sets = gather(searches);
        let plan = Self {
            members: members(&sets, &experiment),
            seeds: datasets
                .iter()
                .map(|own| experiment.root_seed().child(&own.identity(), 0))
                .collect(),
            series_keys: experiment.series().map(series_key).collect(),
            experiment,
            datasets,
            conditions,
            methods,
            sets,
        };

        let fits = |id: SeriesId| {
            let cells =
                plan.experiment.datasets[id.dataset].folds * plan.experiment.repeats(id.pipeline);
            u128::from(plan.most_fits(id)) * cells as u128
        };
        check_size(plan.experiment.series().map(fits).sum(), "fits", limits::FITS.into())?;
        Ok(plan)
    }

    pub fn set(&self, task: Task) -> &PipelineSet {
        &self.sets[task.set].set
    }

    pub fn set_of(&self, pipeline: usize) -> &PipelineSet {
        &self.sets[self.members[pipeline].set].set
    }

    /// A pipeline's position in its set.
    pub fn member(&self, pipeline: usize) -> usize {
        self.members[pipeline].position
    }

    pub fn search(&self, pipeline: usize) -> &Search {
        self.set_of(pipeline).search(self.member(pipeline))
    }

    pub fn seed(&self, dataset: usize) -> Seed {
        self.seeds[dataset]
    }

    /// That of one repeat's outer folds.
    pub fn fold_seed(&self, dataset: usize, repeat: usize) -> Seed {
        self.seeds[dataset].child("repeat", repeat).child("folds", 0)
    }

    pub fn series_key(&self, id: SeriesId) -> Key {
        self.series_keys[&id]
    }

    pub fn key(&self, cell: Cell) -> Key {
        keys::cell(self.series_key(cell.series), cell.repeat, cell.fold)
    }

    /// The fits of one of a series' cells, if tuning spares none.
    pub fn most_fits(&self, id: SeriesId) -> u64 {
        self.members[id.pipeline].fits[id.dataset]
    }

    /// A rough cost of one of a series' cells, which depends on the experiment alone.
    pub fn cost(&self, id: SeriesId) -> f64 {
        self.most_fits(id) as f64 * self.size(id.dataset) as f64
    }

    fn size(&self, dataset: usize) -> usize {
        self.datasets[dataset].values.values().len()
    }

    /// Repeat by repeat, so that an interrupted run has a whole table. Large data sets come first
    /// in each fold, which leaves small tasks to even out the threads at the end.
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        let Experiment { datasets: infos, pipelines, .. } = &self.experiment;
        let datasets = (0..infos.len()).sorted_by_key(|&dataset| Reverse(self.size(dataset)));
        let folds = infos.iter().map(|dataset| dataset.folds).max().unwrap_or(0);
        let repeats =
            (0..pipelines.len()).map(|own| self.experiment.repeats(own)).max().unwrap_or(0);
        iproduct!(0..repeats, 0..folds, datasets, 0..self.conditions.len(), 0..self.sets.len())
            .map(|(repeat, fold, dataset, condition, set)| Task {
                dataset,
                condition,
                set,
                repeat,
                fold,
            })
            .filter(|&task| {
                task.fold < infos[task.dataset].folds && self.cells_of(task).next().is_some()
            })
    }

    pub fn cells_of(&self, task: Task) -> impl Iterator<Item = Cell> {
        let Task { dataset, condition, set, repeat, fold } = task;
        let pipelines = self.sets[set].pipelines.iter().copied();
        pipelines.filter(move |&pipeline| repeat < self.experiment.repeats(pipeline)).map(
            move |pipeline| Cell {
                series: SeriesId { dataset, pipeline, condition },
                repeat,
                fold,
            },
        )
    }

    /// In the order of [`Plan::tasks`].
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.tasks().flat_map(|task| self.cells_of(task))
    }

    pub fn cells_of_repeat(
        &self,
        series: SeriesId,
        repeat: usize,
    ) -> impl Iterator<Item = Cell> + use<> {
        (0..self.experiment.datasets[series.dataset].folds).map(move |fold| Cell {
            series,
            repeat,
            fold,
        })
    }

    pub fn task_of(&self, Cell { series, repeat, fold }: Cell) -> Task {
        let SeriesId { dataset, pipeline, condition } = series;
        Task { dataset, condition, set: self.members[pipeline].set, repeat, fold }
    }
}

/// Puts pipelines that begin alike into one set.
fn gather(searches: Vec<Search>) -> Vec<Set> {
    let by_start =
        searches.into_iter().enumerate().into_group_map_by(|(_, own)| PipelineSet::key(own));
    let set = |members: Vec<(usize, Search)>| {
        let (pipelines, searches) = members.into_iter().unzip();
        Set { set: PipelineSet::new(searches), pipelines }
    };
    by_start.into_values().map(set).sorted_by_key(|set| set.pipelines[0]).collect()
}

fn members(sets: &[Set], experiment: &Experiment) -> Vec<Member> {
    let mut members = vec![Member::default(); experiment.pipelines.len()];
    for (number, Set { set, pipelines }) in sets.iter().enumerate() {
        for (position, &pipeline) in pipelines.iter().enumerate() {
            let fits =
                experiment.datasets.iter().map(|own| set.most_fits(position, &own.class_counts));
            members[pipeline] = Member { set: number, position, fits: fits.collect() };
        }
    }
    members
}
