//! `--reuse`: takes whole repeats from a results folder, once some of their cells are confirmed.

use super::collect::{differences, fold_row};
use super::{Cell, Plan, Store, keys};
use crate::note;
use base::{Result, Seed};
use itertools::Itertools;
use pipeline::{Registry, Search};
use records::sheets::{FoldRow, Reader, Repeat, SeriesName};
use records::{Experiment, Folder, Key, Pipeline, Run, Scoring, SeriesId};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Per pipeline: the fewest cells that are recomputed, and the share of the saved work that more may cost.
const LEAST_CHECKS: usize = 3;
const CHECKED_SHARE: f64 = 0.02;

/// The repeats of a folder that this plan would compute again.
pub struct Offer {
    folder: PathBuf,
    repeats: BTreeMap<(SeriesId, usize), Repeat>,
    /// The cells to recompute first.
    checks: HashSet<Cell>,
}

impl Offer {
    pub fn read(path: &Path, plan: &Plan, store: &Store, registry: &Registry) -> Result<Self> {
        let folder = Folder::open(path)?;
        let run = folder.run()?;
        let own_series = plan.experiment.series().into_group_map_by(|&id| plan.series_key(id));
        let pipeline_keys = pipeline_keys(&run.experiment, &plan.experiment, registry);
        let mut repeats = BTreeMap::new();
        let mut unscored = 0;
        Reader::for_each(path, &run.experiment, |theirs, stored| {
            let key = pipeline_keys[theirs.pipeline]
                .map(|key| keys::series(&run.experiment, theirs, key));
            for &ours in key.and_then(|key| own_series.get(&key)).into_iter().flatten() {
                let wanted = stored.iter().take(plan.experiment.repeats(ours.pipeline));
                for (number, repeat) in wanted.enumerate().filter(|(_, own)| !own.has_failed()) {
                    if !plan.cells_of_repeat(ours, number).any(|cell| store.lacks(plan, cell)) {
                        continue;
                    }
                    if has_class_scores(run, theirs, repeat, &plan.experiment, ours) {
                        let mut repeat = repeat.clone();
                        repeat.score_labels(&plan.experiment, ours);
                        repeats.insert((ours, number), repeat);
                    } else {
                        unscored += repeat.folds.len();
                    }
                }
            }
            Ok(())
        })?;
        if unscored > 0 {
            let folder = path.display();
            note!(
                "{folder} has {unscored} cells that lack this experiment's metrics of class scores, so they are recomputed"
            );
        }
        Ok(Self { folder: path.to_owned(), checks: checks(plan, &repeats), repeats })
    }

    pub fn is_checked_by(&self, cell: Cell) -> bool {
        self.checks.contains(&cell)
    }

    /// Hands over the repeats of each pipeline, unless one of its cells has been computed with
    /// another result.
    pub fn accept(mut self, plan: &Plan, store: &mut Store) -> Result<()> {
        let folder = self.folder.display();
        let mut refused = HashSet::new();
        let mut confirmed = 0;
        for (&(series, number), repeat) in &self.repeats {
            for (cell, stored) in plan.cells_of_repeat(series, number).zip(&repeat.folds) {
                if store.lacks(plan, cell) && store.failure(plan, cell).is_none() {
                    continue;
                }
                if agree(plan, stored, &fold_row(plan, series, &store.outcome(plan, cell)?)) {
                    confirmed += 1;
                } else if refused.insert(series.pipeline) {
                    let name = SeriesName::of(&plan.experiment, series);
                    note!(
                        "{folder} differs from what this program computes for {name}, so that pipeline is recomputed"
                    );
                }
            }
        }
        self.repeats.retain(|(series, _), _| !refused.contains(&series.pipeline));
        let cells: usize = self.repeats.values().map(|repeat| repeat.folds.len()).sum();
        match cells {
            0 => note!("{folder} has no cell that this run lacks"),
            _ => note!("{folder}: reusing {cells} cells; {confirmed} were recomputed and agree"),
        }
        store.reused.extend(self.repeats);
        Ok(())
    }
}

/// The key that each of their pipelines would have here, if ours use all its methods.
fn pipeline_keys(theirs: &Experiment, ours: &Experiment, registry: &Registry) -> Vec<Option<Key>> {
    // Looking up a Python method runs its module, so a folder must not choose which.
    let known: HashSet<&String> =
        ours.pipelines.iter().flat_map(Pipeline::stages).map(|stage| &stage.name).collect();
    let key = |pipeline: &Pipeline| {
        pipeline.stages().all(|stage| known.contains(&stage.name)).then_some(())?;
        let search = Search::new(pipeline, registry, theirs.root_seed()).ok()?;
        Some(keys::pipeline(&search, registry))
    };
    theirs.pipelines.iter().map(key).collect()
}

/// Whether a stored repeat has our metrics of class scores, which its rows cannot give.
fn has_class_scores(
    run: &Run,
    theirs: SeriesId,
    repeat: &Repeat,
    experiment: &Experiment,
    ours: SeriesId,
) -> bool {
    let scoring = experiment.pipelines[ours.pipeline].scoring;
    let classes = experiment.datasets[ours.dataset].classes.len();
    let lacks_a_class =
        |fold: &FoldRow| (0..classes).any(|class| fold.confusion.recall(class).is_none());
    // Version 1 gave such a class less weight in AUC and average precision.
    let weighs_unevenly = run.version == 1
        && scoring == Scoring::Pooled
        && classes > 2
        && repeat.folds.iter().any(lacks_a_class);
    experiment.metrics.iter().filter(|metric| metric.needs_scores()).all(|metric| {
        run.experiment.metrics.contains(metric)
            && run.experiment.pipelines[theirs.pipeline].scoring == scoring
            && !(metric.is_ranking() && weighs_unevenly)
    })
}

/// For each pipeline, cells of as many data sets as the allowance covers, the cheapest first. The
/// choice is fixed, so shards and later runs find them in the cache.
fn checks(plan: &Plan, repeats: &BTreeMap<(SeriesId, usize), Repeat>) -> HashSet<Cell> {
    let mut offered: HashMap<usize, BTreeMap<usize, Vec<Cell>>> = HashMap::new();
    for &(series, number) in repeats.keys() {
        let on_dataset =
            offered.entry(series.pipeline).or_default().entry(series.dataset).or_default();
        on_dataset.extend(plan.cells_of_repeat(series, number));
    }
    let mut checks = HashSet::new();
    for by_dataset in offered.into_values() {
        let cost = |cell: &Cell| plan.cost(cell.series);
        let mut allowance = CHECKED_SHARE * by_dataset.values().flatten().map(cost).sum::<f64>();
        let rounds = LEAST_CHECKS.div_ceil(by_dataset.len());
        let draw = |(&dataset, cells): (&usize, &Vec<Cell>)| {
            Seed(0).child("checks", dataset).rng().sample(cells, rounds)
        };
        let drawn = by_dataset.iter().flat_map(draw).sorted_by(|a, b| cost(a).total_cmp(&cost(b)));
        for (taken, cell) in drawn.enumerate() {
            allowance -= cost(&cell);
            if taken < LEAST_CHECKS || allowance >= 0.0 {
                checks.insert(cell);
            }
        }
    }
    checks
}

fn agree(plan: &Plan, stored: &FoldRow, computed: &FoldRow) -> bool {
    differences(&plan.experiment.metrics, &stored.scores, &computed.scores).is_empty()
        && stored.confusion == computed.confusion
        && stored.counts_after == computed.counts_after
        && stored.sampler_parameters == computed.sampler_parameters
        && stored.classifier_parameters == computed.classifier_parameters
}
