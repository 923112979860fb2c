//! Tunes and fits pipelines. Those that begin alike do it together, and share the work.

use crate::model::Parts;
use crate::stages::{self, Input, contain};
use crate::tuning::{self, Choice};
use crate::{Candidate, Fallback, Model, Search, Training, inner};
use base::params::Settings;
use base::progress::Task;
use base::{Error, Result};
use classifiers::Fit;
use itertools::Itertools;
use samplers::Resampled;
use std::collections::HashMap;

/// Pipelines with the same encoding and inner folds.
pub struct PipelineSet {
    members: Vec<Member>,
}

pub(crate) struct Member {
    pub search: Search,
    /// For each of the search's branches.
    pub work: Vec<BranchWork>,
}

/// Numbers that are equal, across a set, where the work is the same.
pub(crate) struct BranchWork {
    /// Apart from its amount.
    first_sampler: usize,
    pub later_samplers: usize,
    pub classifiers: Vec<usize>,
}

/// What a first sampler is asked to do. Ratios past balance all ask the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct FirstStage {
    settings: usize,
    targets: Vec<usize>,
}

/// A fitted pipeline, and how it came about.
#[derive(Debug)]
pub struct Tuned {
    pub model: Model,
    pub chosen: Candidate,
    /// Training rows per class, around resampling.
    pub counts_before: Vec<usize>,
    pub counts_after: Vec<usize>,
    pub fallbacks: Vec<Fallback>,
}

impl PipelineSet {
    /// Equal for pipelines that gain from being in one set: those with the same first stage.
    pub fn key(search: &Search) -> String {
        let pipeline = &search.pipeline;
        let first = match pipeline.samplers.first() {
            Some(sampler) => format!("{sampler:?}"),
            None => pipeline.classifier.name.clone(),
        };
        format!("{:?} {} {first}", search.encoding(), pipeline.tuning.folds)
    }

    /// # Panics
    /// If there are no searches, or they differ in encoding or in their number of inner folds.
    pub fn new(searches: Vec<Search>) -> Self {
        let protocol = |search: &Search| (search.encoding(), search.pipeline.tuning.folds);
        assert!(searches.iter().all(|search| protocol(search) == protocol(&searches[0])));
        let mut numbers = HashMap::new();
        let mut number = |description: String| {
            let next = numbers.len();
            *numbers.entry(description).or_insert(next)
        };
        let members = searches.into_iter().map(|search| Member::new(search, &mut number));
        Self { members: members.collect() }
    }

    pub fn search(&self, member: usize) -> &Search {
        &self.members[member].search
    }

    pub(crate) fn member(&self, member: usize) -> &Member {
        &self.members[member]
    }

    /// Tunes each of these members on the training rows' inner folds, and fits its winner to all of
    /// those rows. Each gets what it would get alone.
    pub fn fit(&self, training: &Training, members: &[usize]) -> Vec<Result<Tuned>> {
        let counts = training.class_counts();
        let fits: u64 = members.iter().map(|&member| self.most_fits(member, &counts)).sum();
        let task = Task::start("fitting", fits as usize);
        let members = members.iter().map(|&member| &self.members[member]).collect_vec();
        let choices =
            task.step(fits as usize - members.len(), || tuning::choose(&members, training, None));
        task.step(members.len(), || self.fit_choices(training, &members, choices))
    }

    /// Fits a candidate that is already chosen.
    pub fn refit(&self, training: &Training, member: usize, chosen: Candidate) -> Result<Tuned> {
        let members = [&self.members[member]];
        self.fit_choices(training, &members, tuning::choose(&members, training, Some(chosen)))
            .remove(0)
    }

    fn fit_choices(
        &self,
        training: &Training,
        members: &[&Member],
        choices: Vec<Result<Choice>>,
    ) -> Vec<Result<Tuned>> {
        let (encoder, data) = inner::encode(training, self.search(0).encoding());
        let input =
            Input::new(&data, encoder.categories(), training.dataset.positive, training.seed);
        let counts_before = input.train.counts();
        let mut outputs: HashMap<_, Result<Option<Resampled>>> = HashMap::new();
        let mut fitted = HashMap::new();
        let mut fit = |member: &Member, choice: Choice| {
            let Member { search, work } = member;
            let branch = choice.chosen.branch;
            let samplers =
                (member.first_stage(branch, &counts_before), work[branch].later_samplers);
            let output =
                outputs.entry(samplers.clone()).or_insert_with(|| input.resample(search, branch));
            let resampled = output.as_ref().map_err(Error::clone)?.as_ref();
            let settings = search.classifier_settings(choice.chosen);
            let fit = input.fit(resampled);
            let fit_classifier = || {
                let weights = stages::row_weights(search, &training.dataset.classes, fit.data)?;
                let fit = Fit { weights: weights.as_deref(), ..fit };
                contain("the classifier", || search.classifier.fit(settings, fit))
            };
            let stages = (samplers, work[branch].classifiers[choice.chosen.classifier]);
            let classifier = fitted.entry(stages).or_insert_with(fit_classifier).clone()?;
            let fallbacks = choice.fallbacks_after(stages::fallbacks(resampled));
            let parts = Parts { encoder: encoder.clone(), classifier, decider: choice.decider };
            Ok(Tuned {
                model: Model::new(search, choice.chosen, training.dataset, parts),
                chosen: choice.chosen,
                counts_before: counts_before.clone(),
                counts_after: fit.data.class_counts(),
                fallbacks,
            })
        };
        let task = Task::start("fitting", members.len());
        let pairs = members.iter().zip(choices);
        pairs.map(|(member, choice)| task.step(1, || fit(member, choice?))).collect()
    }

    /// The classifier fits that a member needs on classes of these sizes, if none is spared.
    pub fn most_fits(&self, member: usize, counts: &[usize]) -> u64 {
        let member = &self.members[member];
        1 + member.inner_sets(counts) as u64 * member.search.fits_per_branch() as u64
    }
}

impl Member {
    fn new(search: Search, number: &mut impl FnMut(String) -> usize) -> Self {
        let mut work: Vec<BranchWork> = Vec::new();
        for (position, branch) in search.branches.iter().enumerate() {
            let mut stages = search.samplers.iter().zip(&branch.samplers);
            let first = stages.next().map(|(sampler, settings)| {
                let mut settings: Settings = settings.clone();
                settings.retain(|name, _| !sampler.amount_params().contains(&name.as_str()));
                (&sampler.about.name, settings)
            });
            let later = stages.map(|(sampler, own)| (&sampler.about.name, own)).collect_vec();
            let classifiers = match work.last() {
                Some(last) if search.branches[position - 1].classifiers == branch.classifiers => {
                    last.classifiers.clone()
                }
                _ => {
                    let name = &search.classifier.about.name;
                    let weights = &search.pipeline.class_weights;
                    branch
                        .classifiers
                        .iter()
                        .map(|own| number(format!("{name} {own:?} {weights:?}")))
                        .collect()
                }
            };
            work.push(BranchWork {
                first_sampler: number(format!("{first:?}")),
                later_samplers: number(format!("{later:?}")),
                classifiers,
            });
        }
        Self { search, work }
    }

    pub fn first_stage(&self, branch: usize, counts: &[usize]) -> FirstStage {
        let first = self.search.samplers.first().zip(self.search.branches[branch].samplers.first());
        let targets = first.map(|(sampler, settings)| sampler.targets(settings, counts));
        FirstStage {
            settings: self.work[branch].first_sampler,
            targets: targets.unwrap_or_default(),
        }
    }

    /// The training sets that tuning makes from classes of these sizes, over all inner folds.
    pub fn inner_sets(&self, counts: &[usize]) -> usize {
        if !self.search.has_inner_folds() {
            return 0;
        }
        let work = |&branch: &usize| {
            let BranchWork { later_samplers, classifiers, .. } = &self.work[branch];
            (self.first_stage(branch, counts), later_samplers, classifiers[0])
        };
        (0..self.work.len()).unique_by(work).count() * self.search.pipeline.tuning.folds
    }
}
