use crate::saved::Shape;
use crate::{Prediction, Reuse};
use base::params::{Parameters, Reference};
use base::{Gaps, Labelled, Matrix, Result, Seed, math, refuse};
use serde_json::Value as Json;
use std::ops::Range;

/// A learning method, with its parameters as fields.
pub trait Classifier: Parameters {
    /// The name in experiment files.
    const NAME: &'static str;
    /// The name in tables.
    const TITLE: &'static str;
    /// The work that defines the method.
    const REFERENCE: Option<Reference> = None;
    /// A whole-number parameter whose values can all be read off one fit, such as k or an
    /// iteration count. The values wanted arrive in [`Fit::stages`].
    const STAGED_BY: Option<&'static str> = None;
    /// Whether scores estimate probabilities, so that dividing them by a prior means something.
    const PROBABILISTIC: bool = true;
    /// Whether its scores are a softmax of margins, as in logistic regression. Calibration then
    /// starts from the margins, as scikit-learn does with a `decision_function`.
    const HAS_MARGINS: bool = false;
    /// Whether `fit` heeds [`Fit::weights`]. If not, the classifier has no `class_weight`.
    const TAKES_WEIGHTS: bool = true;
    /// What it sees of missing values, unless a pipeline says otherwise.
    const GAPS: Gaps = Gaps::Fill;

    fn fit(&self, fit: Fit) -> Result<impl Model>;

    /// What the fitted model would predict for `x`. A search calls this, so a classifier may
    /// override it to save work, but not to give another answer.
    fn fit_predict(&self, fit: Fit, x: &Matrix) -> Result<Vec<Prediction>> {
        self.fit(fit)?.predict(x)
    }

    /// The model that [`Model::save`] wrote, after it was fitted to data of this shape.
    fn load(_saved: &Json, _shape: Shape) -> Result<Box<dyn Model>> {
        refuse!("a model of {} cannot be loaded", Self::NAME)
    }
}

/// What a classifier has learnt. It owns all that it needs.
pub trait Model: Send + Sync + 'static {
    /// One prediction per stage, or just one for a classifier without stages.
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>>;

    /// All that [`Classifier::load`] needs to give the same predictions again.
    fn save(&self) -> Result<Json> {
        refuse!("this classifier's models cannot be saved")
    }
}

/// What a classifier learns from.
#[derive(Clone, Copy)]
pub struct Fit<'a> {
    pub data: &'a Labelled,
    /// A positive weight per row, with a mean of one.
    pub weights: Option<&'a [f64]>,
    /// Values of [`Classifier::STAGED_BY`]. If empty, the classifier's own value holds.
    pub stages: &'a [usize],
    pub seed: Seed,
    /// The class of interest, if the data has one.
    pub positive: Option<usize>,
    /// The columns of each one-hot category.
    pub categories: &'a [Range<usize>],
    /// Work that other fits to mostly the same rows may have done. It changes no result.
    pub shared: Option<Reuse<'a>>,
}

impl<'a> Fit<'a> {
    pub fn new(data: &'a Labelled, seed: Seed) -> Self {
        Self {
            data,
            weights: None,
            stages: &[],
            seed,
            positive: None,
            categories: &[],
            shared: None,
        }
    }

    pub fn shape(&self) -> Shape {
        Shape { columns: self.data.x.columns(), classes: self.data.classes }
    }

    /// The stages asked for, or else the classifier's own value of that parameter.
    pub fn stages_or(&self, own: usize) -> Vec<usize> {
        if self.stages.is_empty() { vec![own] } else { self.stages.to_vec() }
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// The classes that have rows, in ascending order.
    pub fn present_classes(&self) -> Vec<usize> {
        let counts = self.data.class_counts();
        (0..counts.len()).filter(|&class| counts[class] > 0).collect()
    }

    /// Each class's share of the total weight.
    pub fn class_shares(&self) -> Vec<f64> {
        let mut shares = vec![0.0; self.data.classes];
        let mut start = 0;
        for run in self.data.y.chunk_by(|a, b| a == b) {
            shares[run[0]] += match self.weights {
                Some(weights) => weights[start..][..run.len()].iter().sum(),
                None => run.len() as f64,
            };
            start += run.len();
        }
        math::normalise(&mut shares);
        shares
    }
}
