//! Models as JSON. A saved model may come back damaged, so loading checks all that predicting
//! relies on.

use crate::Model;
use base::{Error, Matrix, Result, refuse};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use serde_json::Value as Json;

/// The size of the data that a model was fitted to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub columns: usize,
    pub classes: usize,
}

/// A model that [`load`] can read.
pub trait Loadable: Model + DeserializeOwned {
    /// Refuses a model that could not have been fitted to data of this shape.
    fn check(&self, shape: Shape) -> Result<()>;
}

/// The usual body of [`Model::save`].
pub fn save(model: &impl Serialize) -> Result<Json> {
    serde_json::to_value(model)
        .map_err(|cause| Error::Failed(format!("cannot save the model: {cause}")))
}

/// The usual body of [`Classifier::load`](crate::Classifier::load).
pub fn load<M: Loadable>(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
    let model = M::deserialize(saved).map_err(damaged)?;
    model.check(shape)?;
    Ok(Box::new(model))
}

/// One step of [`Loadable::check`]. `fault` says what is wrong if the condition does not hold.
pub fn require(condition: bool, fault: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(damaged(fault)) }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the saved model is damaged: {cause}"))
}

pub(crate) fn check_columns(x: &Matrix, fitted: usize) -> Result<()> {
    if x.columns() != fitted {
        refuse!("the model was fitted to {fitted} columns, but these rows have {}", x.columns());
    }
    Ok(())
}

/// Checks a model's list of the classes that had training rows.
pub(crate) fn check_present(present: &[usize], classes: usize, shape: Shape) -> Result<()> {
    require(classes == shape.classes, "it has another number of classes")?;
    let ascending = present.is_sorted_by(|a, b| a < b);
    let known = present.last().is_some_and(|&last| last < classes);
    require(ascending && known, "its list of classes is wrong")
}
