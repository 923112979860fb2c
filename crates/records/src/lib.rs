//! Everything that is stored: the results folder and the cache. docs/results.md has the formats.

mod cache;
mod experiment;
mod manifest;
mod results;
pub mod scene;
pub mod sheets;
mod views;

pub use cache::{Cache, Key, Outcome};
pub use experiment::{
    Condition, DatasetInfo, Experiment, Method, Noise, NoiseKind, Overrides, Scoring, Tuning,
    Validation,
};
pub use manifest::{Manifest, Run};
pub use results::{Results, Series, SeriesId};
pub use views::{PairedTest, PlotKind, Published, TableKind, View};
