//! Classifiers by name.

use crate::fitted::{Header, check_stages};
use crate::options::label_by_lift;
use crate::saved::{self, Json, Shape};
use crate::{Classifier, Decision, Fit, Fitted, Model, Options, Prediction};
use base::params::{About, Kind, Parameters, Settings, Value};
use base::{Gaps, Matrix, Result, limits, refuse};
use std::sync::Arc;

type FitModel = dyn Fn(&Settings, Fit) -> Result<Box<dyn Model>> + Send + Sync;
type FitPredict = fn(&Settings, Fit, &Matrix) -> Result<Vec<Prediction>>;
type LoadModel = dyn Fn(&Json, Shape) -> Result<Box<dyn Model>> + Send + Sync;

const DECISION: &str = "decision";

/// Every `Settings` here must come from [`About::resolve`].
#[derive(Clone)]
pub struct ClassifierEntry {
    pub about: About,
    pub staged_by: Option<&'static str>,
    pub takes_weights: bool,
    pub is_probabilistic: bool,
    pub has_margins: bool,
    pub gaps: Gaps,
    fit_model: Arc<FitModel>,
    fit_predict: Option<FitPredict>,
    load_model: Option<Arc<LoadModel>>,
}

/// Candidates that one fit serves.
struct Group {
    /// Positions among all candidates.
    members: Vec<usize>,
    stages: Vec<usize>,
}

impl ClassifierEntry {
    /// `source` is the text of the classifier's file. Cached results last until it changes.
    pub fn of<C: Classifier>(source: &str) -> Self {
        let about =
            About::of::<C>(C::NAME, C::TITLE, source, |_| Ok(())).with_reference(C::REFERENCE);
        let fit_model = |settings: &Settings, fit: Fit| -> Result<Box<dyn Model>> {
            Ok(Box::new(C::from_settings(settings).fit(fit)?))
        };
        Self {
            staged_by: C::STAGED_BY,
            has_margins: C::HAS_MARGINS,
            gaps: C::GAPS,
            fit_predict: Some(|settings, fit, x| C::from_settings(settings).fit_predict(fit, x)),
            ..Self::new(about, C::TAKES_WEIGHTS, C::PROBABILISTIC, fit_model).with_loader(C::load)
        }
    }

    /// An entry for a classifier that is not a Rust type.
    pub fn new(
        mut about: About,
        takes_weights: bool,
        probabilistic: bool,
        fit_model: impl Fn(&Settings, Fit) -> Result<Box<dyn Model>> + Send + Sync + 'static,
    ) -> Self {
        for option in Options::describe() {
            let applies = if option.name == DECISION { probabilistic } else { takes_weights };
            // A Python classifier may have a parameter of its own by that name.
            if applies && about.params.iter().all(|own| own.name != option.name) {
                about.params.push(option);
            }
        }
        Self {
            about,
            staged_by: None,
            takes_weights,
            is_probabilistic: probabilistic,
            has_margins: false,
            gaps: Gaps::Fill,
            fit_model: Arc::new(fit_model),
            fit_predict: None,
            load_model: None,
        }
    }

    /// Lets such an entry load what its models save, as [`Classifier::load`] does.
    pub fn with_loader(
        self,
        load_model: impl Fn(&Json, Shape) -> Result<Box<dyn Model>> + Send + Sync + 'static,
    ) -> Self {
        Self { load_model: Some(Arc::new(load_model)), ..self }
    }

    /// The same entry, where `build` turns settings into the classifier. It suits one that needs more
    /// than plain values.
    pub fn built_by<C: Classifier>(
        self,
        build: impl Fn(&Settings) -> Result<C> + Send + Sync + 'static,
    ) -> Self {
        let fit_model = move |settings: &Settings, fit: Fit| -> Result<Box<dyn Model>> {
            Ok(Box::new(build(settings)?.fit(fit)?))
        };
        Self { fit_model: Arc::new(fit_model), fit_predict: None, ..self }
    }

    /// Fits one candidate, with its `class_weight` and `decision`. The class weights multiply any
    /// that `fit` has.
    pub fn fit(&self, settings: &Settings, fit: Fit) -> Result<Fitted> {
        self.check(fit)?;
        let options = self.options(settings);
        let weights = options.reweigh(fit);
        let fit = Fit { weights: weights.as_deref().or(fit.weights), stages: &[], ..fit };
        let header = Header {
            classifier: self.about.name.clone(),
            shape: fit.shape(),
            priors: (options.decision == Decision::Prior).then(|| fit.class_shares()),
        };
        Ok(Fitted { header, model: (self.fit_model)(settings, fit)?.into() })
    }

    /// Reads what [`Fitted::save`] wrote.
    pub fn load(&self, saved: &Json) -> Result<Fitted> {
        let Some(load_model) = &self.load_model else {
            refuse!("a model of {} cannot be loaded", self.about.name);
        };
        Fitted::load(&self.about.name, saved, load_model.as_ref())
    }

    /// What each candidate predicts for `x` once it is fitted. Candidates that differ only in their
    /// stage or their `decision` share one fit.
    pub fn predict_each(
        &self,
        candidates: &[Settings],
        fit: Fit,
        x: &Matrix,
    ) -> Vec<Result<Prediction>> {
        let mut outcomes = vec![None; candidates.len()];
        for group in self.groups(candidates) {
            match self.predict_group(candidates, &group, fit, x) {
                Ok(predictions) => {
                    for (&member, prediction) in group.members.iter().zip(predictions) {
                        outcomes[member] = Some(prediction);
                    }
                }
                Err(error) => {
                    for &member in &group.members {
                        outcomes[member] = Some(Err(error.clone()));
                    }
                }
            }
        }
        outcomes.into_iter().map(|outcome| outcome.expect("each is in a group")).collect()
    }

    fn groups(&self, candidates: &[Settings]) -> Vec<Group> {
        let decides = self.has_option(DECISION);
        let shapes_fit = |(name, _): &(&String, &Value)| {
            Some(name.as_str()) != self.staged_by && !(decides && *name == DECISION)
        };
        let mut groups: Vec<Group> = Vec::new();
        for (position, settings) in candidates.iter().enumerate() {
            let same_fit = |group: &Group| {
                let first = candidates[group.members[0]].iter().filter(shapes_fit);
                first.eq(settings.iter().filter(shapes_fit))
            };
            let number = groups.iter().position(same_fit).unwrap_or_else(|| {
                groups.push(Group { members: Vec::new(), stages: Vec::new() });
                groups.len() - 1
            });
            let group = &mut groups[number];
            group.members.push(position);
            let new_stage = self.stage(settings).filter(|stage| !group.stages.contains(stage));
            group.stages.extend(new_stage);
        }
        groups
    }

    /// A prediction per member, or the reason why their fit failed.
    fn predict_group(
        &self,
        candidates: &[Settings],
        group: &Group,
        fit: Fit,
        x: &Matrix,
    ) -> Result<Vec<Result<Prediction>>> {
        self.check(fit)?;
        saved::check_columns(x, fit.data.x.columns())?;
        let first = &candidates[group.members[0]];
        let weights = self.options(first).reweigh(fit);
        let fit = Fit { weights: weights.as_deref().or(fit.weights), stages: &group.stages, ..fit };
        let by_stage = match self.fit_predict {
            Some(fit_predict) => fit_predict(first, fit, x)?,
            None => (self.fit_model)(first, fit)?.predict(x)?,
        };
        check_stages(&self.about.name, &by_stage, group.stages.len().max(1))?;
        let decide = |&member: &usize| {
            let stage = self.stage(&candidates[member]);
            let place = group.stages.iter().position(|&other| Some(other) == stage);
            let mut prediction = by_stage[place.unwrap_or(0)].clone();
            prediction.check(&self.about.name, x.rows(), fit.shape())?;
            if self.options(&candidates[member]).decision == Decision::Prior {
                label_by_lift(&mut prediction, &fit.class_shares());
            }
            Ok(prediction)
        };
        Ok(group.members.iter().map(decide).collect())
    }

    fn check(&self, fit: Fit) -> Result<()> {
        let rows = fit.data.x.rows();
        if rows == 0 || fit.data.y.len() != rows {
            refuse!("cannot fit {rows} rows with {} labels", fit.data.y.len());
        }
        if fit.data.classes > limits::CLASSES || fit.data.y.iter().max() >= Some(&fit.data.classes)
        {
            refuse!("labels must be below the number of classes, at most {}", limits::CLASSES);
        }
        if fit.weights.is_some() && !self.takes_weights {
            refuse!("{} takes no row weights", self.about.name);
        }
        if let Some(weights) = fit.weights.filter(|weights| weights.len() != rows) {
            refuse!("there are {rows} rows but {} weights", weights.len());
        }
        if let Some(reuse) = fit.shared.filter(|reuse| reuse.sources.len() != rows) {
            refuse!("there are {rows} rows but {} sources", reuse.sources.len());
        }
        Ok(())
    }

    fn stage(&self, settings: &Settings) -> Option<usize> {
        Some(settings[self.staged_by?].number()? as usize)
    }

    /// A Python classifier may have a parameter of its own by the name of an option.
    fn has_option(&self, name: &str) -> bool {
        self.about.params.iter().any(|param| param.name == name && param.kind != Kind::Any)
    }

    fn options(&self, settings: &Settings) -> Options {
        let mut options = Options::default().settings();
        for (name, value) in &mut options {
            if self.has_option(name) {
                value.clone_from(&settings[name]);
            }
        }
        Options::from_settings(&options)
    }
}
