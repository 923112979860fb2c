use crate::{Classifier, Fit, Model, Prediction};
use base::params::Bounds;
use base::{Matrix, Result};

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

    fn fit<'a>(&self, fit: Fit<'a>) -> Result<impl Model + 'a> {
        let (x, members) = (&fit.data.x, fit.data.rows_by_class());
        let means: Vec<Vec<f64>> = members.iter().map(|rows| x.mean(rows)).collect();
        let variances: Vec<Vec<f64>> =
            members.iter().zip(&means).map(|(rows, mean)| x.variance(rows, mean)).collect();
        // A column's variance is that within the classes plus that between them.
        let overall_variance = |column: usize| {
            let average = |of: &dyn Fn(usize) -> f64| {
                members
                    .iter()
                    .enumerate()
                    .map(|(class, rows)| rows.len() as f64 * of(class))
                    .sum::<f64>()
                    / x.rows() as f64
            };
            let offset = |class: usize| means[class][column] - x.at(0, column);
            let centre = average(&offset);
            average(&|class| {
                variances[class][column] + (offset(class) - centre) * (offset(class) - centre)
            })
        };
        let widest = (0..x.columns()).map(overall_variance).fold(0.0, f64::max);
        // With every column constant any variance will do: the priors decide.
        let floor = if widest > 0.0 { self.smoothing * widest } else { 1.0 };
        let bell = |((mean, variances), share): ((Vec<f64>, Vec<f64>), f64)| {
            let log_volume: f64 =
                variances.iter().map(|variance| libm::log(variance + floor)).sum();
            let steepness =
                variances.iter().map(|variance| (0.5 / (variance + floor)).sqrt()).collect();
            Bell { mean, steepness, log_peak: libm::log(share) - 0.5 * log_volume }
        };
        Ok(Bells(means.into_iter().zip(variances).zip(fit.class_shares()).map(bell).collect()))
    }
}

/// One class's density times its prior.
struct Bell {
    mean: Vec<f64>,
    steepness: Vec<f64>,
    log_peak: f64,
}

struct Bells(Vec<Bell>);

impl Model for Bells {
    fn predict(&self, x: &Matrix) -> Vec<Prediction> {
        let mut log_scores = Matrix::zeros(x.rows(), self.0.len());
        let mut offsets = vec![0.0; x.columns()];
        for (row, log_scores) in x.iter().zip(log_scores.iter_mut()) {
            for (log_score, bell) in log_scores.iter_mut().zip(&self.0) {
                for (((offset, value), mean), steepness) in
                    offsets.iter_mut().zip(row).zip(&bell.mean).zip(&bell.steepness)
                {
                    *offset = (value - mean) * steepness;
                }
                *log_score = bell.log_peak - neighbors::dot(&offsets, &offsets);
            }
        }
        vec![Prediction::from_log_scores(log_scores)]
    }
}
