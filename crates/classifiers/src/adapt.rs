//! Other libraries' classifiers as baselines. Each function here can be the whole body of
//! [`Classifier::fit`](crate::Classifier::fit).
//!
//! ```
//! use classifiers::{Bounds, Classifier, Fit, Model, Result, adapt};
//!
//! classifiers::parameters! {
//!     /// linfa's decision tree.
//!     pub struct LinfaTree {
//!         /// The most tests on a path.
//!         depth: usize = 8 => Bounds::between(1.0, 100.0),
//!     }
//! }
//!
//! impl Classifier for LinfaTree {
//!     const NAME: &'static str = "linfa-tree";
//!     const TITLE: &'static str = "linfa's tree";
//!
//!     fn fit(&self, fit: Fit) -> Result<impl Model> {
//!         adapt::linfa(fit, linfa_trees::DecisionTree::params().max_depth(Some(self.depth)))
//!     }
//! }
//! # use classifiers::{Labelled, Matrix, Seed};
//! # let x = Matrix::new(vec![0.0, 0.1, 0.2, 0.8, 0.9], 1);
//! # let train = Labelled { x, y: vec![0, 0, 0, 1, 1], classes: 2 };
//! let model = LinfaTree::default().fit(Fit::new(&train, Seed(1)))?;
//! assert_eq!(model.predict(&train.x)?[0].labels, train.y);
//! # Ok::<(), classifiers::Error>(())
//! ```
//!
//! Both libraries' common interfaces give labels only, so the predicted class scores 1 and the
//! others 0. For metrics of scores, such as AUC, use [`from_scores`]. These models cannot be saved,
//! and are as repeatable as their library: pass it [`Fit::seed`] where it takes one.

use crate::saved::{self, Shape};
use crate::{Fit, Model, Prediction};
use base::{Error, Matrix, Result, refuse};
use linfa::traits::PredictInplace;
use ndarray::{Array1, Array2};
use std::fmt::Display;

/// Fits any linfa classifier whose labels can be `usize`. It refuses row weights, which many of
/// them would ignore.
pub fn linfa<P, E>(fit: Fit, parameters: P) -> Result<Adapted>
where
    P: linfa::traits::Fit<Array2<f64>, Array1<usize>, E>,
    P::Object: PredictInplace<Array2<f64>, Array1<usize>> + Send + Sync + 'static,
    E: std::error::Error + From<linfa::Error>,
{
    refuse_weights(fit)?;
    linfa_weighted(fit, parameters)
}

/// The same for one that heeds a data set's weights, as linfa-trees does.
pub fn linfa_weighted<P, E>(fit: Fit, parameters: P) -> Result<Adapted>
where
    P: linfa::traits::Fit<Array2<f64>, Array1<usize>, E>,
    P::Object: PredictInplace<Array2<f64>, Array1<usize>> + Send + Sync + 'static,
    E: std::error::Error + From<linfa::Error>,
{
    let mut dataset = linfa::Dataset::new(fit.data.x.clone().into(), fit.data.y.clone().into());
    if let Some(weights) = fit.weights {
        dataset = dataset.with_weights(weights.iter().map(|&weight| weight as f32).collect());
    }
    let model = parameters.fit(&dataset).map_err(failed)?;
    Ok(from_labels(fit, move |x| {
        let x = Array2::from(x.clone());
        let mut labels = model.default_target(&x);
        model.predict_inplace(&x, &mut labels);
        Ok(labels.to_vec())
    }))
}

/// Fits a smartcore classifier. It is given as functions, so that any version of smartcore will do.
///
/// ```
/// # use classifiers::{Fit, Labelled, Matrix, Model, Seed, adapt};
/// use smartcore::linalg::basic::matrix::DenseMatrix;
/// use smartcore::tree::decision_tree_classifier::DecisionTreeClassifier as Tree;
///
/// # let x = Matrix::new(vec![0.0, 0.1, 0.2, 0.8, 0.9], 1);
/// # let train = Labelled { x, y: vec![0, 0, 0, 1, 1], classes: 2 };
/// # let fit = Fit::new(&train, Seed(1));
/// let parameters = Default::default();
/// let model =
///     adapt::smartcore(fit, DenseMatrix::from_2d_vec, Tree::fit, parameters, Tree::predict)?;
/// assert_eq!(model.predict(&train.x)?[0].labels, train.y);
/// # Ok::<(), classifiers::Error>(())
/// ```
pub fn smartcore<X, P, M, E>(
    fit: Fit,
    matrix: impl Fn(&Vec<Vec<f64>>) -> Result<X, E> + Send + Sync + 'static,
    train: impl FnOnce(&X, &Vec<usize>, P) -> Result<M, E>,
    parameters: P,
    predict: impl Fn(&M, &X) -> Result<Vec<usize>, E> + Send + Sync + 'static,
) -> Result<Adapted>
where
    M: Send + Sync + 'static,
    E: Display,
{
    refuse_weights(fit)?;
    let convert =
        move |x: &Matrix| matrix(&x.iter().map(<[f64]>::to_vec).collect()).map_err(failed);
    let model = train(&convert(&fit.data.x)?, &fit.data.y, parameters).map_err(failed)?;
    Ok(from_labels(fit, move |x| predict(&model, &convert(x)?).map_err(failed)))
}

/// A model of any other kind, from a function that gives each row's class.
pub fn from_labels(
    fit: Fit,
    labels: impl Fn(&Matrix) -> Result<Vec<usize>> + Send + Sync + 'static,
) -> Adapted {
    let classes = fit.data.classes;
    Adapted::new(fit, move |x| {
        let labels = labels(x)?;
        let mut scores = Matrix::zeros(x.rows(), classes);
        for (scores, &label) in scores.iter_mut().zip(&labels) {
            *scores.get_mut(label).ok_or_else(|| failed(format!("{label} is not a class")))? = 1.0;
        }
        Ok(Prediction::new(labels, scores))
    })
}

/// The same from a function that gives each row's class probabilities. As in those libraries, it
/// has a column for each class that has training rows, in ascending order.
pub fn from_scores(
    fit: Fit,
    probabilities: impl Fn(&Matrix) -> Result<Matrix> + Send + Sync + 'static,
) -> Adapted {
    let classes = fit.data.classes;
    let present = fit.present_classes();
    Adapted::new(fit, move |x| {
        let probabilities = probabilities(x)?;
        if probabilities.columns() != present.len() {
            let given = probabilities.columns();
            return Err(failed(format!("it scored {given} classes, not {}", present.len())));
        }
        let mut scores = Matrix::zeros(probabilities.rows(), classes);
        for (scores, probabilities) in scores.iter_mut().zip(probabilities.iter()) {
            for (&class, &probability) in present.iter().zip(probabilities) {
                scores[class] = probability;
            }
        }
        Ok(Prediction::from_scores(scores))
    })
}

/// Another library's error as one of ours.
pub fn failed(cause: impl Display) -> Error {
    Error::Failed(format!("the library's classifier failed: {cause}"))
}

fn refuse_weights(fit: Fit) -> Result<()> {
    if fit.weights.is_some() {
        refuse!("this classifier takes no row weights, so `class_weight` must be \"none\"");
    }
    Ok(())
}

type Predict = dyn Fn(&Matrix) -> Result<Prediction> + Send + Sync;

/// Another library's fitted model.
pub struct Adapted {
    shape: Shape,
    predict: Box<Predict>,
}

impl Adapted {
    fn new(
        fit: Fit,
        predict: impl Fn(&Matrix) -> Result<Prediction> + Send + Sync + 'static,
    ) -> Self {
        Self { shape: fit.shape(), predict: Box::new(predict) }
    }
}

impl Model for Adapted {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.shape.columns)?;
        // Some libraries refuse an empty matrix.
        if x.rows() == 0 {
            return Ok(vec![Prediction::from_scores(Matrix::zeros(0, self.shape.classes))]);
        }
        Ok(vec![(self.predict)(x)?])
    }
}
