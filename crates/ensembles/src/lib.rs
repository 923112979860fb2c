//! AdaBoost and the ensembles for imbalanced data. Each is a [`classifiers::Classifier`], and those
//! that resample take any sampler.
//!
//! ```
//! use classifiers::{Classifier, Fit, Labelled, Matrix, Model, Seed};
//! use ensembles::{MemberSampler, UnderBagging};
//!
//! let x = Matrix::new(vec![0.0, 0.1, 0.2, 0.3, 0.4, 0.8, 0.9, 1.0], 1);
//! let train = Labelled { x, y: vec![0, 0, 0, 0, 0, 1, 1, 1], classes: 2 };
//! let sampler = MemberSampler::of(&samplers::Enn { k: 1, ..Default::default() })?;
//! let bagging = UnderBagging { sampler, ..Default::default() };
//! let model = bagging.fit(Fit::new(&train, Seed(1)))?;
//! assert_eq!(model.predict(&Matrix::new(vec![0.1, 0.9], 1))?[0].labels, [0, 1]);
//! # Ok::<(), classifiers::Error>(())
//! ```
//!
//! An ensemble has one file under `methods/`, a line in `methods/mod.rs` and a line in the list
//! below. Its file sets up one of the loops: `bagging` or `boosting`.

mod around;
mod bagging;
mod booster;
mod boosting;
mod costs;
mod fallback;
mod member_sampler;
pub mod methods;
mod resampling;
mod sample;

pub use boosting::Resample;
pub use member_sampler::MemberSampler;

use base::params::{About, Bounds};
use base::{Result, refuse};
use classifiers::ClassifierEntry;
use samplers::SamplerEntry;
use std::any::TypeId;

const TREES: Bounds = Bounds::between(1.0, 1e5);
const DEPTH: Bounds = Bounds::between(1.0, 1e4);
/// Past this, the weights could overflow in one round.
const LEARNING_RATE: Bounds = Bounds::positive_up_to(10.0);

base::registry! {
    ClassifierEntry:
    adaboost::AdaBoost,
    adacost::AdaCost,
    adauboost::AdaUBoost,
    asymboost::AsymBoost,
    balance_cascade::BalanceCascade,
    balanced_forest::BalancedForest,
    easy_ensemble::EasyEnsemble,
    over_bagging::OverBagging,
    overboost::OverBoost,
    rusboost::RusBoost,
    self_paced::SelfPaced,
    smote_bagging::SmoteBagging,
    smoteboost::SmoteBoost,
    under_bagging::UnderBagging,
}

macro_rules! take_samplers {
    ($($ensemble:ident),*) => {
        $(impl around::TakesSampler for $ensemble {
            fn sampler_mut(&mut self) -> &mut MemberSampler {
                &mut self.sampler
            }
        })*

        /// Whether a method is an ensemble with a `sampler`.
        pub fn takes_sampler(about: &About) -> bool {
            [$(Some(TypeId::of::<$ensemble>())),*].contains(&about.type_id)
        }

        /// The entry of such an ensemble, where `sampler` names one of `samplers`. Those of `keys`
        /// that are written as `sampler.k` become its parameters too.
        pub fn around(
            ensemble: &About,
            samplers: &[SamplerEntry],
            keys: &[&String],
        ) -> Result<ClassifierEntry> {
            $(if ensemble.type_id == Some(TypeId::of::<$ensemble>()) {
                return around::entry::<$ensemble>(ensemble, samplers, keys);
            })*
            refuse!("{} takes no sampler", ensemble.name)
        }
    };
}

take_samplers!(
    BalancedForest,
    EasyEnsemble,
    OverBagging,
    OverBoost,
    RusBoost,
    SmoteBagging,
    SmoteBoost,
    UnderBagging
);
