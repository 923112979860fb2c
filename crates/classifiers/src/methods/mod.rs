//! A module per method.

pub mod boosted_trees;
pub mod c50;
pub mod cart;
pub mod knn;
pub mod logistic;
pub mod mlp;
pub mod naive_bayes;
pub mod random_forest;
pub mod svm;
