//! Classifiers by name, with the options that all of them share.

use crate::{Classifier, Fit, Model, Prediction};
use base::params::{About, Parameters, Settings};
use base::{Error, Labelled, Matrix, Result, Seed, math};
use std::sync::Arc;

base::choice! {
    pub enum ClassWeight {
        None = "none",
        Balanced = "balanced",
    }
}

base::choice! {
    pub enum Decision {
        Plain = "plain",
        Prior = "prior",
    }
}

base::parameters! {
    /// Ways to handle imbalance without resampling.
    pub struct Options {
        /// `balanced` weights rows so that every class weighs the same.
        class_weight: ClassWeight = ClassWeight::None,
        /// `prior` predicts the class with the highest probability divided by its training share.
        decision: Decision = Decision::Plain,
    }
}

impl Options {
    pub fn row_weights(&self, data: &Labelled) -> Option<Vec<f64>> {
        (self.class_weight == ClassWeight::Balanced).then(|| {
            let counts = data.class_counts();
            let share =
                data.y.len() as f64 / counts.iter().filter(|&&count| count > 0).count() as f64;
            data.y.iter().map(|&class| share / counts[class] as f64).collect()
        })
    }

    pub fn decide(&self, prediction: &mut Prediction, class_shares: &[f64]) {
        if self.decision == Decision::Prior {
            let lift =
                |(score, &share): (&f64, &f64)| if share > 0.0 { score / share } else { 0.0 };
            for (label, scores) in prediction.labels.iter_mut().zip(prediction.scores.iter()) {
                *label =
                    math::argmax(&scores.iter().zip(class_shares).map(lift).collect::<Vec<_>>());
            }
        }
    }
}

type FitAndPredict = dyn Fn(&Settings, Fit, &Matrix) -> Result<Vec<Prediction>> + Send + Sync;

#[derive(Clone)]
pub struct ClassifierEntry {
    pub about: About,
    pub staged_by: Option<&'static str>,
    run: Arc<FitAndPredict>,
}

impl ClassifierEntry {
    /// `source` is the text of the classifier's file. Cached results last until it changes.
    pub fn of<C: Classifier>(source: &str) -> Self {
        let about = About::of::<C>(C::NAME, C::TITLE, source, |_| Ok(()));
        let run = |settings: &Settings, fit: Fit, x: &Matrix| {
            Ok(C::from_settings(settings).fit(fit)?.predict(x))
        };
        Self { staged_by: C::STAGED_BY, ..Self::new(about, true, C::PROBABILISTIC, run) }
    }

    /// An entry for a classifier that is not a Rust type.
    pub fn new(
        mut about: About,
        takes_weights: bool,
        probabilistic: bool,
        run: impl Fn(&Settings, Fit, &Matrix) -> Result<Vec<Prediction>> + Send + Sync + 'static,
    ) -> Self {
        let shared = Options::describe().into_iter().zip([takes_weights, probabilistic]);
        about.params.extend(shared.filter_map(|(param, applies)| applies.then_some(param)));
        Self { about, staged_by: None, run: Arc::new(run) }
    }

    /// Fits `train` and predicts `x` under each of `candidates`, which come from
    /// [`About::resolve`]. Candidates that differ only in their stage share one fit.
    pub fn predict_all(
        &self,
        candidates: &[Settings],
        train: &Labelled,
        x: &Matrix,
        seed: Seed,
    ) -> Vec<Result<Prediction>> {
        let mut outcomes = vec![None; candidates.len()];
        for (first, settings) in candidates.iter().enumerate() {
            if outcomes[first].is_some() {
                continue;
            }
            let group: Vec<usize> = match self.staged_by {
                None => vec![first],
                Some(stage) => {
                    let same_fit = |other: &Settings| {
                        settings.iter().all(|(name, value)| name == stage || other[name] == *value)
                    };
                    (first..candidates.len())
                        .filter(|&other| same_fit(&candidates[other]))
                        .collect()
                }
            };
            let stage_of =
                |&member: &usize| Some(candidates[member][self.staged_by?].number()? as usize);
            let stages: Vec<usize> = group.iter().filter_map(stage_of).collect();
            match self.predict_stages(settings, Fit { stages: &stages, ..Fit::new(train, seed) }, x)
            {
                Ok(predictions) => group
                    .iter()
                    .zip(predictions)
                    .for_each(|(&member, prediction)| outcomes[member] = Some(Ok(prediction))),
                Err(error) => {
                    group.iter().for_each(|&member| outcomes[member] = Some(Err(error.clone())))
                }
            }
        }
        outcomes.into_iter().map(|outcome| outcome.expect("a prediction per stage")).collect()
    }

    fn predict_stages(&self, settings: &Settings, fit: Fit, x: &Matrix) -> Result<Vec<Prediction>> {
        let mut shared = Options::default().settings();
        for param in self.about.params.iter().filter(|param| param.kind != base::params::Kind::Any)
        {
            shared
                .entry(param.name.clone())
                .and_modify(|value| *value = settings[&param.name].clone());
        }
        let options = Options::from_settings(&shared);
        let weights = options.row_weights(fit.data);
        let fit = Fit { weights: weights.as_deref(), ..fit };
        let mut predictions = (self.run)(settings, fit, x)?;
        if !predictions.iter().all(|prediction| prediction.scores.is_finite()) {
            return Err(Error::Failed(format!(
                "{} gave class scores that are not finite",
                self.about.name
            )));
        }
        if options.decision == Decision::Prior {
            let shares = fit.class_shares();
            predictions.iter_mut().for_each(|prediction| options.decide(prediction, &shares));
        }
        Ok(predictions)
    }
}
