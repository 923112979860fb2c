//! What a traced run records for an illustration.

use base::Labelled;
use neighbors::Norm;

#[derive(Debug, Clone, PartialEq)]
pub struct Sphere {
    pub row: usize,
    pub radius: f64,
}

/// One class's turn in a sampler that works class by class.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub class: usize,
    /// The classes that come before it.
    pub ahead: Vec<usize>,
    /// Rows of `before`.
    pub opposing: Vec<usize>,
    pub spheres: Vec<Sphere>,
    pub norm: Norm,
    pub before: Labelled,
    /// The rows of `before`, moved, and then the new ones.
    pub after: Labelled,
    pub kept: Vec<bool>,
}
