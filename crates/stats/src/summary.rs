use crate::ALPHA;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// # Panics
/// If there are no values.
pub fn median(values: &[f64]) -> f64 {
    base::math::median(&mut values.to_vec())
}

pub(crate) fn squares_about_mean(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean) * (value - mean)).sum()
}

/// The sample standard deviation; `None` for fewer than two values.
pub fn standard_deviation(values: &[f64]) -> Option<f64> {
    (values.len() > 1).then(|| (squares_about_mean(values) / (values.len() - 1) as f64).sqrt())
}

/// A mean with its 95% t interval, and the two-sided p-value against a mean of zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub margin: f64,
    pub p: f64,
}

impl Estimate {
    /// For independent values. `None` for fewer than two.
    pub fn of(values: &[f64]) -> Option<Self> {
        Self::inflated(values, 0.0)
    }

    /// With a variance of the mean of (1/n + `extra`) times the sample variance.
    pub(crate) fn inflated(values: &[f64], extra: f64) -> Option<Self> {
        let count = values.len() as f64;
        let error = standard_deviation(values)? * (1.0 / count + extra).sqrt();
        Self::from_error(mean(values), error, count - 1.0)
    }

    /// For a mean with this standard error and these degrees of freedom.
    pub(crate) fn from_error(mean: f64, error: f64, freedom: f64) -> Option<Self> {
        let t = StudentsT::new(0.0, 1.0, freedom).ok()?;
        let p = if error > 0.0 {
            2.0 * t.sf(mean.abs() / error)
        } else {
            f64::from(u8::from(mean == 0.0))
        };
        Some(Self { mean, margin: error * t.inverse_cdf(1.0 - ALPHA / 2.0), p })
    }

    /// No surer than a normal test with this known variance. `step` is the distance between the
    /// values that the mean can take, half of which is the continuity correction.
    pub fn with_least_variance(self, variance: f64, step: f64) -> Self {
        let Ok(normal) = Normal::new(step / 2.0, variance.sqrt()) else { return self };
        Self {
            mean: self.mean,
            margin: self.margin.max(normal.inverse_cdf(1.0 - ALPHA / 2.0)),
            p: self.p.max(2.0 * normal.sf(self.mean.abs())).min(1.0),
        }
    }
}
