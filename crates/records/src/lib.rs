//! Everything that is stored: the results folder and the cache. docs/results.md has the formats.
//!
//! ```
//! use metrics::Metric;
//! use records::{Folder, SeriesId};
//!
//! # std::env::set_current_dir("../..").unwrap();
//! let results = Folder::open("results/table4".as_ref())?.results()?;
//! assert_eq!(results.experiment().pipelines[0].label, "MC-CCR + C5.0");
//! let first = SeriesId { dataset: 0, pipeline: 0, condition: 0 };
//! assert_eq!(results.scores(first, Metric::AvAcc).map(<[f64]>::len), Some(10));
//! # Ok::<(), base::Error>(())
//! ```

mod cache;
mod claim;
mod design;
mod experiment;
mod folder;
mod format1;
mod lineup;
mod manifest;
mod outcome;
mod pipeline;
mod results;
mod run;
pub mod scene;
pub mod sheets;
mod views;

pub use cache::{Cache, Key, Pruned};
pub use claim::{Claim, ClaimKind, Measure};
pub use design::Design;
pub use experiment::{
    Condition, DatasetInfo, Experiment, Noise, NoiseKind, Scoring, SeriesId, Validation,
};
pub use folder::{Folder, Staging};
pub use lineup::Lineup;
pub use manifest::{Compared, Manifest};
pub use outcome::Outcome;
pub use pipeline::{Calibration, Decision, Grid, Pipeline, Stage, Sweep, TunedParameter, Tuning};
pub use results::{Pooled, Results, Series, Tally};
pub use run::{Fingerprints, Run};
pub use views::{PairedTest, PlotKind, Published, PublishedScope, TableKind, View};
