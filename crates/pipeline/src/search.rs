//! A pipeline's candidates: the settings that tuning chooses among.

use crate::Registry;
use crate::grid::{self, Axis, Point};
use base::params::{AUTO, About, Settings};
use base::{Result, Seed, limits, refuse};
use classifiers::ClassifierEntry;
use data::Encoding;
use itertools::Itertools;
use records::sheets::SEPARATOR;
use records::{Pipeline, Stage};
use samplers::SamplerEntry;
use std::collections::HashMap;
use std::sync::Arc;

/// A classifier's grid that takes more fits than this is large.
const MOST_UNBUDGETED_FITS: usize = 16;

/// A pipeline with its methods looked up and its candidates listed.
pub struct Search {
    pub pipeline: Pipeline,
    pub samplers: Vec<SamplerEntry>,
    pub classifier: ClassifierEntry,
    /// Those that the classifier runs itself, if it is an ensemble.
    pub member_samplers: Vec<SamplerEntry>,
    /// In the order in which ties are won.
    pub branches: Vec<Branch>,
    /// The points that the budget chose from, and how many it took.
    pub coverage: Coverage,
}

/// The candidates that are fitted to one resampled set.
#[derive(Debug)]
pub struct Branch {
    /// For each sampler in turn.
    pub samplers: Vec<Settings>,
    pub classifiers: Arc<[Settings]>,
}

/// Positions in [`Search::branches`] and in that branch's classifiers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub branch: usize,
    pub classifier: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Coverage {
    pub points: usize,
    pub tried: usize,
}

/// An error in the stage at this position of a pipeline.
pub struct StageError {
    pub stage: usize,
    pub error: base::Error,
}

impl From<StageError> for base::Error {
    fn from(located: StageError) -> Self {
        located.error
    }
}

impl Search {
    /// `seed` is the experiment's. It decides which points of a large grid are tried.
    pub fn new(pipeline: &Pipeline, registry: &Registry, seed: Seed) -> Result<Self, StageError> {
        let last = pipeline.samplers.len();
        let in_stage = |stage: usize| move |error| StageError { stage, error };
        let mut samplers = Vec::new();
        for (position, stage) in pipeline.samplers.iter().enumerate() {
            samplers.push(registry.sampler(&stage.name).map_err(in_stage(position))?);
        }
        let (classifier, member_samplers) =
            registry.classifier_of(&pipeline.classifier).map_err(in_stage(last))?;
        let abouts = samplers.iter().map(|entry| &entry.about).chain([&classifier.about]).collect();
        let space = Space { abouts };

        let mut axes = Vec::new();
        for (position, stage) in pipeline.stages().enumerate() {
            axes.extend(space.axes(position, stage).map_err(in_stage(position))?);
        }
        axes.sort_by_cached_key(Axis::key);
        let needs_fit = |axis: &Axis| axis.stage == last && !shares_fits(&classifier, axis.name);
        let budgets_classifier = pipeline.tuning.budgets_classifier
            && grid::size(axes.iter().filter(|axis| needs_fit(axis))) > MOST_UNBUDGETED_FITS;
        let (budgeted, whole): (Vec<Axis>, Vec<Axis>) = axes
            .into_iter()
            .partition(|axis| axis.stage < last || (budgets_classifier && needs_fit(axis)));

        let resolve = |point: &Point| space.resolve(&budgeted, point);
        let seed = seed.child("search", 0);
        let points = grid::within_budget(&budgeted, pipeline.tuning.budget, seed, resolve)
            .map_err(in_stage(0))?;
        let coverage = Coverage { points: grid::size(&budgeted), tried: points.len() };
        // An ensemble skips invalid combinations, as its sampler would on its own.
        let skips_invalid = !member_samplers.is_empty();
        let branches =
            branches(points, &whole, &classifier.about, skips_invalid).map_err(in_stage(last))?;
        let pipeline = pipeline.clone();
        let search = Self { pipeline, samplers, classifier, member_samplers, branches, coverage };
        search.check_rule().map_err(in_stage(last))?;
        Ok(search)
    }

    pub fn encoding(&self) -> Encoding {
        let gaps = self.pipeline.gaps.unwrap_or(self.classifier.gaps);
        Encoding { scale: self.pipeline.scale, gaps }
    }

    /// With one candidate, and no rule to learn, there is no inner loop.
    pub fn has_inner_folds(&self) -> bool {
        self.is_tuned() || self.pipeline.learns_rule()
    }

    pub fn is_tuned(&self) -> bool {
        self.candidates().nth(1).is_some()
    }

    pub fn candidates(&self) -> impl Iterator<Item = Candidate> {
        self.branches.iter().enumerate().flat_map(|(branch, settings)| {
            (0..settings.classifiers.len()).map(move |classifier| Candidate { branch, classifier })
        })
    }

    /// The most rows that its first sampler asks for, from classes of these sizes, or their own.
    pub fn most_resampled_rows(&self, counts: &[usize]) -> usize {
        let asked = self.branches.iter().filter_map(|branch| {
            let targets = self.samplers.first()?.targets(&branch.samplers[0], counts);
            Some(targets.into_iter().fold(0, usize::saturating_add))
        });
        asked.fold(counts.iter().sum(), usize::max)
    }

    /// The fits that the classifiers of one branch take.
    pub fn fits_per_branch(&self) -> usize {
        let grid = self.pipeline.classifier.grid.iter();
        let shared = grid.filter(|(name, _)| shares_fits(&self.classifier, name));
        self.branches[0].classifiers.len()
            / shared.map(|(_, values)| values.len()).product::<usize>()
    }

    pub fn classifier_settings(&self, candidate: Candidate) -> &Settings {
        &self.branches[candidate.branch].classifiers[candidate.classifier]
    }

    /// The tuned values of a candidate's samplers, as the sheets list them.
    pub fn sampler_parameters(&self, candidate: Candidate) -> String {
        let stages = self.pipeline.samplers.iter().zip(&self.branches[candidate.branch].samplers);
        stages
            .enumerate()
            .flat_map(|(position, (stage, settings))| {
                tuned_values(stage, settings, self.pipeline.parameter_prefix(position))
            })
            .join(SEPARATOR)
    }

    /// The same for its classifier.
    pub fn classifier_parameters(&self, candidate: Candidate) -> String {
        let settings = self.classifier_settings(candidate);
        tuned_values(&self.pipeline.classifier, settings, String::new()).join(SEPARATOR)
    }

    /// The candidate that the sheets list with these values.
    pub fn find(&self, sampler_parameters: &str, classifier_parameters: &str) -> Option<Candidate> {
        self.candidates().find(|&candidate| {
            self.classifier_parameters(candidate) == classifier_parameters
                && self.sampler_parameters(candidate) == sampler_parameters
        })
    }
}

/// Whether one fit serves all values of this parameter.
fn shares_fits(classifier: &ClassifierEntry, parameter: &str) -> bool {
    classifier.staged_by == Some(parameter) || parameter == "decision"
}

fn tuned_values(
    stage: &Stage,
    settings: &Settings,
    prefix: String,
) -> impl Iterator<Item = String> {
    let tuned = stage.grid.iter().filter(|(_, values)| values.len() > 1);
    tuned.map(move |(name, _)| format!("{prefix}{name}={}", settings[name]))
}

/// The parameters of each stage in turn.
struct Space<'a> {
    abouts: Vec<&'a About>,
}

impl Space<'_> {
    fn axes<'s>(&self, position: usize, stage: &'s Stage) -> Result<Vec<Axis<'s>>> {
        let mut axes = Vec::new();
        for (name, values) in &stage.grid {
            if values.is_empty() {
                refuse!("`{name}` needs at least one value");
            }
            let param = self.abouts[position].param(name)?;
            // A Python method that takes any keyword has no default for it.
            let default = if param.name == *name { param.default.clone() } else { AUTO.into() };
            axes.push(Axis { stage: position, name, values, default });
        }
        Ok(axes)
    }

    /// Valid settings for each sampler, and then those of the classifier's that the point gives.
    fn resolve(&self, axes: &[Axis], point: &Point) -> Result<Vec<Settings>> {
        let mut stages = vec![Settings::new(); self.abouts.len()];
        for (axis, &position) in axes.iter().zip(point) {
            stages[axis.stage].insert(axis.name.to_owned(), axis.values[position].clone());
        }
        let samplers = self.abouts.len() - 1;
        for (settings, about) in stages.iter_mut().zip(&self.abouts).take(samplers) {
            *settings = about.resolve(settings)?;
        }
        Ok(stages)
    }
}

/// Completes each point with every value of the classifier's axes that are searched `whole`.
/// An invalid combination is an error, unless it `skips_invalid` ones and some are valid.
fn branches(
    points: Vec<Vec<Settings>>,
    whole: &[Axis],
    about: &About,
    skips_invalid: bool,
) -> Result<Vec<Branch>> {
    if grid::size(whole) > limits::GRID_VALUES {
        refuse!("this classifier's grid is past the limit of {} candidates", limits::GRID_VALUES);
    }
    // Nearly always one list serves every branch.
    let mut lists: HashMap<String, Arc<[Settings]>> = HashMap::new();
    let mut branches = Vec::new();
    let mut first_error = None;
    for mut samplers in points {
        let given = samplers.pop().expect("the classifier comes last");
        let key = format!("{given:?}");
        if !lists.contains_key(&key) {
            let complete = |point: Point| {
                let mut settings = given.clone();
                for (axis, position) in whole.iter().zip(point) {
                    settings.insert(axis.name.to_owned(), axis.values[position].clone());
                }
                about.resolve(&settings)
            };
            let (valid, errors): (Vec<_>, Vec<_>) =
                grid::in_order(whole).map(complete).partition_result();
            first_error = first_error.or(errors.into_iter().next());
            lists.insert(key.clone(), valid.into());
        }
        if !lists[&key].is_empty() {
            branches.push(Branch { samplers, classifiers: Arc::clone(&lists[&key]) });
        }
    }
    match first_error {
        Some(error) if !skips_invalid || branches.is_empty() => Err(error),
        _ => Ok(branches),
    }
}
