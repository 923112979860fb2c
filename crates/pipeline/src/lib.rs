//! Tunes and fits a pipeline: encoding, samplers, a classifier, calibration and a decision.
//!
//! ```
//! use pipeline::{Model, Pipeline, Registry, Seed, Stage, Training};
//!
//! let wine = data::builtin::load("wine")?;
//! let (train, test): (Vec<usize>, Vec<usize>) = (0..178).partition(|row| row % 4 > 0);
//! let smote = Stage::new("smote").with("k", [3, 5]);
//! let knn = Stage::new("knn").with("k", [1, 5, 9]);
//!
//! let registry = Registry::builtin();
//! let training = Training::new(&wine, &train, Seed(1));
//! let tuned = pipeline::fit(&Pipeline::new(vec![smote], knn), &training, &registry)?;
//! assert_eq!(tuned.counts_after, [53, 53, 53]);
//!
//! let model = Model::from_json(&tuned.model.to_json()?, &registry)?;
//! let predicted = model.predict(&wine.values, &test)?.labels;
//! assert!(metrics::avacc(&training.labels_of(&test), &predicted)? > 0.9);
//! # Ok::<(), base::Error>(())
//! ```
//!
//! A [`Pipeline`] is plain data. A [`Search`] lists its candidates, and a [`PipelineSet`] tunes and
//! fits several searches at once.

mod decision;
mod fallback;
mod grid;
mod inner;
mod model;
mod model_file;
mod registry;
mod search;
mod set;
mod stages;
mod suit;
mod timing;
mod tuning;

pub use base::Seed;
pub use data::Training;
pub use decision::Rule;
pub use fallback::Fallback;
pub use model::{InputHints, Model};
pub use records::{Calibration, Decision, Pipeline, Stage, Tuning};
pub use registry::{Foreign, Registry, Source};
pub use search::{Branch, Candidate, Coverage, Search, StageError};
pub use set::{PipelineSet, Tuned};
pub use stages::run_after;
pub use timing::Stopwatch;

/// Tunes one pipeline on the inner folds of the training rows, and fits its winner to all of them.
pub fn fit(pipeline: &Pipeline, training: &Training, registry: &Registry) -> base::Result<Tuned> {
    let search = Search::new(pipeline, registry, training.seed)?;
    search.check_data(training.dataset)?;
    PipelineSet::new(vec![search]).fit(training, &[0]).remove(0)
}
