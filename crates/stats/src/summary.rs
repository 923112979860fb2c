use crate::ALPHA;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal, StudentsT};

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The mean at each position that all the lists have.
pub fn mean_of_lists(lists: &[impl AsRef<[f64]>]) -> Vec<f64> {
    let length = lists.iter().map(|list| list.as_ref().len()).min().unwrap_or(0);
    let total = |position: usize| lists.iter().map(|list| list.as_ref()[position]).sum::<f64>();
    (0..length).map(|position| total(position) / lists.len() as f64).collect()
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

/// The chance of at least so many successes in so many trials.
///
/// ```
/// assert!((stats::binomial_tail(2, 3, 0.5) - 0.5).abs() < 1e-12);
/// ```
///
/// # Panics
/// If `chance` is not from 0 to 1.
pub fn binomial_tail(successes: usize, trials: usize, chance: f64) -> f64 {
    let binomial = Binomial::new(chance, trials as u64).expect("a probability");
    successes.checked_sub(1).map_or(1.0, |fewer| binomial.sf(fewer as u64))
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

    /// For ranks and counts, which can all be equal by chance. It is no surer than a test that
    /// flips their signs.
    pub fn of_discrete(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        let squares: f64 = values.iter().map(|value| value * value).sum();
        let sizes = values.iter().map(|value| value.abs()).filter(|&size| size > 0.0);
        let step = 2.0 * sizes.reduce(f64::min).unwrap_or(0.0) / count;
        Some(Self::of(values)?.with_least_variance(squares / (count * count), step))
    }

    /// The two-sided p-value of a mean this far from the one tested. It agrees with the interval
    /// at its ends, and is a normal approximation elsewhere.
    pub fn p_at_distance(self, distance: f64) -> f64 {
        let normal = Normal::standard();
        match distance > 0.0 {
            true => 2.0 * normal.sf(distance / self.margin * normal.inverse_cdf(1.0 - ALPHA / 2.0)),
            false => 1.0,
        }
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
