//! `--reuse`: takes whole repeats from a results folder, once some of their cells are confirmed.

use super::collect::{differences, fold_row};
use super::{Cell, Plan, Store, keys};
use crate::note;
use base::{Result, Seed};
use itertools::Itertools;
use pipeline::{Registry, Search};
use records::sheets::{FoldRow, Reader, Repeat, SeriesName};
use records::{Experiment, Folder, Key, Pipeline, Run, SeriesId};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Per pipeline: the fewest cells that are recomputed, and the share of the saved work that more may cost.
const LEAST_CHECKS: usize = 3;
const CHECKED_SHARE: f64 = 0.02;

/// The repeats of a folder that this plan would compute again.
pub struct Offer {
    folder: PathBuf,
    /// Whether any of its series is one of ours.
    has_match: bool,
    repeats: BTreeMap<(SeriesId, usize), Repeat>,
    /// The cells to recompute first.
    checks: HashSet<Cell>,
}

/// How the code of a pipeline's methods relates to that which made a folder.
#[derive(Clone, Copy, PartialEq)]
enum Code {
    Same,
    Edited,
    /// The folder is of an earlier release.
    Unknown,
}

impl Code {
    fn of(pipeline: &Pipeline, run: &Run, plan: &Plan) -> Self {
        match run.methods.of(pipeline) {
            theirs @ Some(_) if theirs != plan.methods.of(pipeline) => Self::Edited,
            Some(_) if run.version == keys::VERSION => Self::Same,
            _ => Self::Unknown,
        }
    }
}

impl Offer {
    /// With `takes_edited`, a pipeline whose code has changed is checked instead of passed over.
    pub fn read(
        path: &Path,
        takes_edited: bool,
        plan: &Plan,
        store: &Store,
        registry: &Registry,
    ) -> Result<Self> {
        let folder = Folder::open(path)?;
        let run = folder.run()?;
        let experiment = &plan.experiment;
        let code = experiment.pipelines.iter().map(|own| Code::of(own, run, plan)).collect_vec();
        let matches = Matches::new(&run.experiment, plan, registry);
        let mut has_match = false;
        let mut repeats = BTreeMap::new();
        let mut edited = BTreeSet::new();
        let mut unscored = 0;
        Reader::for_each(path, &run.experiment, |theirs, stored| {
            for ours in matches.of(theirs) {
                has_match = true;
                let wanted = stored.iter().take(experiment.repeats(ours.pipeline));
                for (number, repeat) in wanted.enumerate().filter(|(_, own)| !own.has_failed()) {
                    if !plan.cells_of_repeat(ours, number).any(|cell| store.lacks(plan, cell)) {
                        continue;
                    }
                    if code[ours.pipeline] == Code::Edited && !takes_edited {
                        edited.insert(&experiment.pipelines[ours.pipeline].label);
                    } else if has_class_scores(run, theirs, repeat, experiment, ours) {
                        let mut repeat = repeat.clone();
                        repeat.score_labels(experiment, ours);
                        repeats.insert((ours, number), repeat);
                    } else {
                        unscored += repeat.folds.len();
                    }
                }
            }
            Ok(())
        })?;
        let folder = path.display();
        if !edited.is_empty() {
            let labels = edited.iter().format(", ");
            note!("{folder} was made with other code for these, so they are recomputed: {labels}");
        }
        if unscored > 0 {
            note!(
                "{folder} has {unscored} cells that lack this experiment's metrics of class scores, so they are recomputed"
            );
        }
        let checks = checks(plan, &repeats, &code);
        Ok(Self { folder: path.to_owned(), has_match, repeats, checks })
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
                if store.is_pending(plan, cell) {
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
            0 if self.has_match => note!("{folder} has no cell to add"),
            0 => note!(
                "{folder} has nothing to reuse: its data, folds, seed, noise or candidates are not this run's"
            ),
            _ if confirmed == 0 => {
                note!("{folder}: {cells} cells can be reused, if a sample agrees")
            }
            _ => note!("{folder}: reusing {cells} cells; {confirmed} were recomputed and agree"),
        }
        store.reused.extend(self.repeats);
        Ok(())
    }
}

/// Which of our series are the same as one of a folder's, whatever their labels.
struct Matches<'a> {
    theirs: &'a Experiment,
    ours: &'a Experiment,
    pipeline_keys: Vec<Option<Key>>,
    series: HashMap<Key, Vec<SeriesId>>,
}

impl<'a> Matches<'a> {
    fn new(theirs: &'a Experiment, plan: &'a Plan, registry: &Registry) -> Self {
        let ours = &plan.experiment;
        let series = ours.series().into_group_map_by(|&id| plan.series_key(id));
        Self { theirs, ours, pipeline_keys: pipeline_keys(theirs, plan, registry), series }
    }

    fn of(&self, id: SeriesId) -> impl Iterator<Item = SeriesId> {
        let key = self.pipeline_keys[id.pipeline].map(|key| keys::series(self.theirs, id, key));
        let same = key.and_then(|key| self.series.get(&key)).into_iter().flatten().copied();
        // Stored fallbacks name the classes, which a key does not.
        let classes = &self.theirs.datasets[id.dataset].classes;
        same.filter(move |own| self.ours.datasets[own.dataset].classes == *classes)
    }
}

/// The key that each of their pipelines would have here, if ours use all its methods.
fn pipeline_keys(theirs: &Experiment, plan: &Plan, registry: &Registry) -> Vec<Option<Key>> {
    let key = |pipeline: &Pipeline| {
        // Looking up a Python method runs its module, so a folder must not choose which.
        plan.methods.of(pipeline)?;
        keys::pipeline(&Search::new(pipeline, registry, theirs.root_seed()).ok()?, &plan.methods)
    };
    theirs.pipelines.iter().map(key).collect()
}

/// Whether a stored repeat has our curves and metrics of class scores, which its rows cannot give.
fn has_class_scores(
    run: &Run,
    theirs: SeriesId,
    repeat: &Repeat,
    experiment: &Experiment,
    ours: SeriesId,
) -> bool {
    let scoring = experiment.pipelines[ours.pipeline].scoring;
    let has_curves = run.experiment.has_curves() || !experiment.has_curves();
    has_curves
        && experiment.metrics.iter().filter(|metric| metric.needs_scores()).all(|metric| {
            run.experiment.metrics.contains(metric)
                && run.experiment.pipelines[theirs.pipeline].scoring == scoring
                && !run.is_outdated(*metric, theirs, repeat)
        })
}

/// For each pipeline, a cell of each data set. If its code is known to be the same, only as many as
/// the allowance covers, the cheapest first. The choice is fixed, so shards and later runs find them
/// in the cache.
fn checks(
    plan: &Plan,
    repeats: &BTreeMap<(SeriesId, usize), Repeat>,
    code: &[Code],
) -> HashSet<Cell> {
    let mut offered: HashMap<usize, BTreeMap<usize, Vec<Cell>>> = HashMap::new();
    for &(series, number) in repeats.keys() {
        let on_dataset =
            offered.entry(series.pipeline).or_default().entry(series.dataset).or_default();
        on_dataset.extend(plan.cells_of_repeat(series, number));
    }
    let mut checks = HashSet::new();
    for (pipeline, by_dataset) in offered {
        let cost = |cell: &Cell| plan.cost(cell.series);
        let mut allowance = CHECKED_SHARE * by_dataset.values().flatten().map(cost).sum::<f64>();
        let rounds = LEAST_CHECKS.div_ceil(by_dataset.len());
        let draw = |(&dataset, cells): (&usize, &Vec<Cell>)| {
            Seed(0).child("checks", dataset).rng().sample(cells, rounds)
        };
        let drawn = by_dataset.iter().flat_map(draw).sorted_by(|a, b| cost(a).total_cmp(&cost(b)));
        for (taken, cell) in drawn.enumerate() {
            allowance -= cost(&cell);
            if code[pipeline] != Code::Same || taken < LEAST_CHECKS || allowance >= 0.0 {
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
