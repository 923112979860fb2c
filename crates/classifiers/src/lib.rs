//! Classifiers. Each has one file under `methods/` and one line in the registry below.

mod classifier;
mod entry;
mod fitted;
mod options;
mod prediction;
pub mod saved;
mod shared;
pub mod tree;

pub use classifier::{Classifier, Fit, Model};
pub use entry::ClassifierEntry;
pub use fitted::Fitted;
pub use options::{ClassWeight, Decision, Options};
pub use prediction::Prediction;
pub use shared::{Reuse, Shared};

base::register! {
    ClassifierEntry:
    c50::C50,
    cart::Cart,
    knn::Knn,
    logistic::Logistic,
    mlp::Mlp,
    naive_bayes::NaiveBayes,
    random_forest::RandomForest,
    svm::Svm,
}
