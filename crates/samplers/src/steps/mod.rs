//! Steps that samplers are built from.

pub mod clean;
pub mod interpolate;
pub mod kmeans;
pub mod linkage;
pub mod quota;
