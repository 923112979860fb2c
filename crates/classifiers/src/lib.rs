//! Classifiers, as a plain library and as a registry.
//!
//! Each is a struct of parameters, and [`Classifier::fit`] returns a [`Model`].
//!
//! ```
//! use classifiers::{Classifier, Fit, Knn, Labelled, Matrix, Model, Seed};
//!
//! let x = Matrix::new(vec![0.0, 0.1, 0.2, 0.8, 0.9], 1);
//! let train = Labelled { x, y: vec![0, 0, 0, 1, 1], classes: 2 };
//! let model = Knn { k: 3 }.fit(Fit::new(&train, Seed(1)))?;
//! let predictions = model.predict(&Matrix::new(vec![0.7], 1))?;
//! assert_eq!(predictions[0].labels, [1]);
//! assert_eq!(predictions[0].scores.row(0), [1.0 / 3.0, 2.0 / 3.0]);
//! # Ok::<(), classifiers::Error>(())
//! ```
//!
//! A classifier of your own needs no other crate, and [`adapt`] makes one of linfa's or smartcore's:
//!
//! ```
//! use classifiers::{Classifier, ClassifierEntry, Fit, Labelled, Matrix, Model, Prediction};
//! use classifiers::{Result, Seed};
//!
//! classifiers::parameters! {
//!     /// Scores every row with the classes' shares.
//!     pub struct Prior {}
//! }
//!
//! struct Shares(Vec<f64>);
//!
//! impl Classifier for Prior {
//!     const NAME: &'static str = "prior";
//!     const TITLE: &'static str = "Prior";
//!
//!     fn fit(&self, fit: Fit) -> Result<impl Model> {
//!         Ok(Shares(fit.class_shares()))
//!     }
//! }
//!
//! impl Model for Shares {
//!     fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
//!         let scores = Matrix::new(self.0.repeat(x.rows()), self.0.len());
//!         Ok(vec![Prediction::from_scores(scores)])
//!     }
//! }
//!
//! let train = Labelled { x: Matrix::zeros(4, 1), y: vec![0, 1, 1, 1], classes: 2 };
//! let entry = ClassifierEntry::of::<Prior>("");
//! let fitted = entry.fit(&entry.about.defaults(), Fit::new(&train, Seed(1)))?;
//! assert_eq!(fitted.predict(&train.x)?.scores.row(0), [0.25, 0.75]);
//! # Ok::<(), classifiers::Error>(())
//! ```
//!
//! A built-in classifier has one file under `methods/`, a line in `methods/mod.rs` and a line in
//! the list below.

pub mod adapt;
mod classifier;
mod entry;
mod fitted;
mod lbfgs;
pub mod methods;
mod options;
mod prediction;
pub mod saved;
mod shared;
mod threads;
pub mod tree;

pub use base::params::{self, Bounds, Reference};
pub use base::{Error, Gaps, Labelled, Matrix, Result, Rng, Seed};
pub use base::{choice, math, parameters, progress, refuse};
pub use classifier::{Classifier, Fit, Model};
pub use entry::ClassifierEntry;
pub use fitted::Fitted;
pub use options::{ClassWeight, Decision, Options};
pub use prediction::Prediction;
pub use shared::{Reuse, Shared};
pub use {linfa, ndarray, neighbors, serde, serde_json};

base::registry! {
    ClassifierEntry:
    boosted_trees::BoostedTrees,
    c50::C50,
    cart::Cart,
    knn::Knn,
    logistic::Logistic,
    mlp::Mlp,
    naive_bayes::NaiveBayes,
    random_forest::RandomForest,
    svm::Svm,
}
