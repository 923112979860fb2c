mod block;
mod curvature;
mod loss;

use crate::lbfgs::minimise;
use crate::saved::{self, Json, Loadable, Shape, require};
use crate::threads::Threads;
use crate::{Classifier, Fit, Model, Prediction};
use base::params::{Bounds, Reference};
use base::{Matrix, Result};
use curvature::Curvature;
use neighbors::dot;
use serde::{Deserialize, Serialize};

base::parameters! {
    /// Multinomial logistic regression with an L2 penalty, as scikit-learn's.
    pub struct Logistic {
        /// The inverse of the penalty's strength.
        c: f64 = 1.0 => Bounds::between(1e-9, 1e9),
    }
}

impl Classifier for Logistic {
    const NAME: &'static str = "logistic";
    const TITLE: &'static str = "Logistic";
    const HAS_MARGINS: bool = true;
    const REFERENCE: Option<Reference> = Some(Reference::book(
        "T. Hastie and R. Tibshirani and J. Friedman",
        "The Elements of Statistical Learning",
        "Springer",
        2009,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let x = &fit.data.x;
        let present = fit.present_classes();
        let strength = 1.0 / (self.c * x.rows() as f64);
        // Even curvature makes the descent quick. The penalty is rescaled to match, so the optimum stays.
        let means = x.mean(&x.all_rows());
        let variances = x.variance(&x.all_rows(), &means);
        let scales: Vec<f64> =
            variances.iter().map(|variance| 1.0 / (variance + 4.0 * strength).sqrt()).collect();
        let penalties = scales.iter().map(|scale| strength * scale * scale).chain([0.0]).collect();
        let standardiser = Standardiser { means, scales };
        let rank = |class: &usize| present.partition_point(|other| other < class);
        let problem = Problem {
            standardiser: &standardiser,
            threads: Threads::for_work(x.values().len()),
            truth: fit.data.y.iter().map(rank).collect(),
            penalties,
            fixed_classes: usize::from(present.len() == 2),
            fit,
        };
        let curvature = Curvature::of(&problem, &variances);
        let divide = |slopes: &mut [f64]| curvature.iter().for_each(|own| own.divide(slopes));
        let width = x.columns() + 1;
        let mut weights = vec![0.0; problem.fixed_classes * width];
        let free = present.len() * width - weights.len();
        weights.extend(minimise(free, |weights| loss::evaluate(&problem, weights), divide));
        Ok(LogisticModel { standardiser, weights, present, classes: fit.data.classes })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<LogisticModel>(saved, shape)
    }
}

#[derive(Serialize, Deserialize)]
struct Standardiser {
    means: Vec<f64>,
    scales: Vec<f64>,
}

impl Standardiser {
    /// Fills `input` with the rescaled row, and then a one for the intercept.
    #[inline(always)]
    fn apply(&self, row: &[f64], input: &mut [f64]) {
        let columns = row.iter().zip(&self.means).zip(&self.scales);
        for (input, ((value, mean), scale)) in input.iter_mut().zip(columns) {
            *input = (value - mean) * scale;
        }
        input[row.len()] = 1.0;
    }
}

struct Problem<'a> {
    fit: Fit<'a>,
    standardiser: &'a Standardiser,
    threads: Threads,
    /// Per row, its class's place among those that have rows.
    truth: Vec<usize>,
    /// Per input.
    penalties: Vec<f64>,
    /// How many of the first classes keep weights of zero: as in scikit-learn, one of two.
    fixed_classes: usize,
}

#[derive(Serialize, Deserialize)]
struct LogisticModel {
    standardiser: Standardiser,
    /// Per present class, a weight for each input.
    weights: Vec<f64>,
    present: Vec<usize>,
    classes: usize,
}

impl Model for LogisticModel {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.standardiser.means.len())?;
        let mut log_scores =
            Matrix::new(vec![f64::NEG_INFINITY; x.rows() * self.classes], self.classes);
        let mut input = vec![0.0; x.columns() + 1];
        for (row, log_scores) in x.iter().zip(log_scores.iter_mut()) {
            self.standardiser.apply(row, &mut input);
            for (&class, weights) in self.present.iter().zip(self.weights.chunks(input.len())) {
                log_scores[class] = dot(&input, weights);
            }
        }
        Ok(vec![Prediction::from_log_scores(log_scores)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for LogisticModel {
    fn check(&self, shape: Shape) -> Result<()> {
        let Standardiser { means, scales } = &self.standardiser;
        require(means.len() == shape.columns, "there is not one mean per column")?;
        require(scales.len() == shape.columns, "there is not one scale per column")?;
        saved::check_present(&self.present, self.classes, shape)?;
        let weights = self.present.len() * (shape.columns + 1);
        require(self.weights.len() == weights, "there is not one weight per class and column")
    }
}
