//! What an illustration shows, so that it can be drawn again without running a sampler.

use serde::{Deserialize, Serialize};

pub type Point = [f64; 2];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    pub axes: [String; 2],
    pub classes: Vec<String>,
    /// What the ringed rows are.
    pub highlight: Option<String>,
    pub panels_per_row: usize,
    pub panels: Vec<Panel>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub title: String,
    pub dots: Vec<(Point, usize, Role)>,
    pub highlighted: Vec<Point>,
    pub moves: Vec<[Point; 2]>,
    /// Centre, radius, and the class at the centre.
    pub spheres: Vec<(Point, f64, usize)>,
    /// The same for each radius at which a sphere met a row and its growth became dearer.
    pub orbits: Vec<(Point, f64, usize)>,
    /// The p of the spheres' norm.
    pub norm: f64,
}

/// In drawing order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Left out of this turn.
    Idle,
    Removed,
    New,
    /// One of the merged opposing classes.
    Opposing,
    Plain,
}
