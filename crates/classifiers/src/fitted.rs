use crate::options::label_by_lift;
use crate::saved::{self, Json, Shape, require};
use crate::{Model, Prediction};
use base::{Error, Matrix, Result, limits, refuse};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A model with its decision rule.
#[derive(Clone)]
pub struct Fitted {
    pub(crate) header: Header,
    pub(crate) model: Arc<dyn Model>,
}

/// What is saved beside every model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    pub classifier: String,
    pub shape: Shape,
    /// The classes' training shares, if the decision divides by them.
    pub priors: Option<Vec<f64>>,
}

const MODEL: &str = "model";

impl Fitted {
    pub fn shape(&self) -> Shape {
        self.header.shape
    }

    pub fn predict(&self, x: &Matrix) -> Result<Prediction> {
        let Header { classifier, shape, priors } = &self.header;
        saved::check_columns(x, shape.columns)?;
        let mut predictions = self.model.predict(x)?;
        check_stages(classifier, &predictions, 1)?;
        let mut prediction = predictions.remove(0);
        prediction.check(classifier, x.rows(), *shape)?;
        if let Some(priors) = priors {
            label_by_lift(&mut prediction, priors);
        }
        Ok(prediction)
    }

    /// What [`ClassifierEntry::load`](crate::ClassifierEntry::load) reads.
    pub fn save(&self) -> Result<Json> {
        let mut saved = saved::save(&self.header)?;
        saved[MODEL] = self.model.save().map_err(|error| error.at(&self.header.classifier))?;
        Ok(saved)
    }

    pub(crate) fn load(
        classifier: &str,
        saved: &Json,
        load_model: impl FnOnce(&Json, Shape) -> Result<Box<dyn Model>>,
    ) -> Result<Self> {
        let header = Header::deserialize(saved).map_err(saved::damaged)?;
        if header.classifier != classifier {
            refuse!("the saved model is one of {}, not of {classifier}", header.classifier);
        }
        let Shape { columns, classes } = header.shape;
        require((1..=limits::VALUES).contains(&columns), "its number of columns is impossible")?;
        require((1..=limits::CLASSES).contains(&classes), "its number of classes is impossible")?;
        let priors_fit = header.priors.as_ref().is_none_or(|priors| priors.len() == classes);
        require(priors_fit, "there is not one prior per class")?;
        let model = load_model(&saved[MODEL], header.shape)?.into();
        Ok(Self { header, model })
    }
}

impl std::fmt::Debug for Fitted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fitted").field("header", &self.header).finish_non_exhaustive()
    }
}

pub(crate) fn check_stages(classifier: &str, given: &[Prediction], wanted: usize) -> Result<()> {
    if given.len() != wanted {
        let given = given.len();
        return Err(Error::Failed(format!("{classifier} gave {given} predictions, not {wanted}")));
    }
    Ok(())
}
