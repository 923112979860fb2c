//! Steps that samplers are built from.

pub mod clean;
pub mod condense;
pub mod edit;
pub mod interpolate;
pub mod kmeans;
pub mod linkage;
pub mod quota;
pub mod scan;
