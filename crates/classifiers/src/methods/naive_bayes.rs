use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Classifier, Fit, Model, Prediction};
use base::params::{Bounds, Reference};
use base::{Matrix, Result};
use serde::{Deserialize, Serialize};

base::parameters! {
    /// Gaussian naive Bayes. Class weights act through the priors.
    pub struct NaiveBayes {
        /// The share of the largest column variance that is added to every variance.
        smoothing: f64 = 1e-9 => Bounds::POSITIVE,
    }
}

impl Classifier for NaiveBayes {
    const NAME: &'static str = "naive-bayes";
    const TITLE: &'static str = "NB";
    const REFERENCE: Option<Reference> = Some(Reference::book(
        "K. P. Murphy",
        "Machine Learning: A Probabilistic Perspective",
        "MIT Press",
        2012,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let x = &fit.data.x;
        let moments: Vec<Moments> =
            fit.data.rows_by_class().iter().map(|rows| Moments::of(x, rows)).collect();
        let variances = (0..x.columns()).map(|column| total_variance(x, &moments, column));
        let widest = variances.fold(0.0, f64::max);
        // With every column constant any variance will do: the priors decide.
        let smoothing = if widest > 0.0 { self.smoothing * widest } else { 1.0 };
        let gaussians = moments
            .into_iter()
            .zip(fit.class_shares())
            .map(|(moments, prior)| Gaussian::new(moments, prior, smoothing))
            .collect();
        Ok(NaiveBayesModel { gaussians })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<NaiveBayesModel>(saved, shape)
    }
}

/// One class's size, and its mean and variance in each column.
struct Moments {
    rows: usize,
    means: Vec<f64>,
    variances: Vec<f64>,
}

impl Moments {
    fn of(x: &Matrix, rows: &[usize]) -> Self {
        let means = x.mean(rows);
        Self { rows: rows.len(), variances: x.variance(rows, &means), means }
    }
}

/// A column's variance is that within the classes plus that between them.
fn total_variance(x: &Matrix, classes: &[Moments], column: usize) -> f64 {
    let average = |term: &dyn Fn(&Moments) -> f64| {
        let total: f64 = classes.iter().map(|class| class.rows as f64 * term(class)).sum();
        total / x.rows() as f64
    };
    let offset = |class: &Moments| class.means[column] - x.at(0, column);
    let centre = average(&offset);
    average(&|class| {
        let deviation = offset(class) - centre;
        class.variances[column] + deviation * deviation
    })
}

/// One class's density, and its prior.
#[derive(Serialize, Deserialize)]
struct Gaussian {
    prior: f64,
    means: Vec<f64>,
    /// Per column, 1 / √(2 × variance).
    scales: Vec<f64>,
    /// Of the diagonal covariance matrix.
    log_determinant: f64,
}

impl Gaussian {
    fn new(moments: Moments, prior: f64, smoothing: f64) -> Self {
        let variances = moments.variances.iter().map(|variance| variance + smoothing);
        Self {
            prior,
            scales: variances.clone().map(|variance| (0.5 / variance).sqrt()).collect(),
            log_determinant: variances.map(libm::log).sum(),
            means: moments.means,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct NaiveBayesModel {
    /// Per class.
    gaussians: Vec<Gaussian>,
}

impl Model for NaiveBayesModel {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.gaussians[0].means.len())?;
        let mut log_scores = Matrix::zeros(x.rows(), self.gaussians.len());
        let mut offsets = vec![0.0; x.columns()];
        for (class, gaussian) in self.gaussians.iter().enumerate() {
            let log_peak = libm::log(gaussian.prior) - 0.5 * gaussian.log_determinant;
            for (row, log_scores) in x.iter().zip(log_scores.iter_mut()) {
                let columns = row.iter().zip(&gaussian.means).zip(&gaussian.scales);
                for (offset, ((value, mean), scale)) in offsets.iter_mut().zip(columns) {
                    *offset = (value - mean) * scale;
                }
                log_scores[class] = log_peak - neighbors::dot(&offsets, &offsets);
            }
        }
        Ok(vec![Prediction::from_log_scores(log_scores)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for NaiveBayesModel {
    fn check(&self, shape: Shape) -> Result<()> {
        require(self.gaussians.len() == shape.classes, "there is not one Gaussian per class")?;
        for gaussian in &self.gaussians {
            require(gaussian.means.len() == shape.columns, "there is not one mean per column")?;
            require(gaussian.scales.len() == shape.columns, "there is not one scale per column")?;
        }
        Ok(())
    }
}
