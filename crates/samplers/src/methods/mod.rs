//! A module per method.

pub mod adasyn;
pub mod agnes_smote;
pub mod borderline_smote;
pub mod cluster_smote;
pub mod enn;
pub mod global_cs;
pub mod kmeans_smote;
pub mod mc_ccr;
pub mod mc_rbo;
pub mod mdo;
pub mod none;
pub mod random_over;
pub mod random_under;
pub mod smom;
pub mod smote;
pub mod smote_enn;
pub mod smote_ipf;
pub mod smote_tomek;
pub mod soup;
pub mod static_smote;
pub mod tomek;
