//! Classifiers. Each has one file under `methods/` and one line in the registry below.

mod classifier;
mod entry;
pub mod tree;

pub use classifier::{Classifier, Fit, Model, Prediction};
pub use entry::{ClassWeight, ClassifierEntry, Decision, Options};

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
