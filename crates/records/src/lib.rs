//! Everything that is stored: the results folder and the cache. docs/results.md has the formats.

mod cache;
mod design;
mod experiment;
mod folder;
mod manifest;
mod outcome;
mod results;
pub mod scene;
pub mod sheets;
mod views;

pub use cache::{Cache, Key, Pruned};
#[allow(unused_imports)]
pub use design::*;
pub use experiment::*;
pub use folder::{Folder, Staging};
pub use manifest::{Compared, Manifest, Run};
pub use outcome::*;
pub use results::*;
pub use views::*;
