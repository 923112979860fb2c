//! A module per method.

pub mod adaboost;
pub mod adacost;
pub mod adauboost;
pub mod asymboost;
pub mod balance_cascade;
pub mod balanced_forest;
pub mod easy_ensemble;
pub mod over_bagging;
pub mod overboost;
pub mod rusboost;
pub mod self_paced;
pub mod smote_bagging;
pub mod smoteboost;
pub mod under_bagging;
