use crate::{Matrix, NumberKind, math};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Each column from 0 to 1.
    #[default]
    MinMax,
    /// Each column with mean 0 and variance 1.
    Standard,
    /// Each column with median 0 and interquartile range 1, whatever its outliers.
    Robust,
    None,
}

impl std::str::FromStr for Scale {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        match name {
            "minmax" => Ok(Self::MinMax),
            "standard" => Ok(Self::Standard),
            "robust" => Ok(Self::Robust),
            "none" => Ok(Self::None),
            _ => Err(crate::unknown("scale", name, ["minmax", "standard", "robust", "none"])),
        }
    }
}

/// A shift and a divisor per column, learnt from training rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scaler {
    shifts: Vec<f64>,
    divisors: Vec<f64>,
}

impl Scaler {
    pub fn fit(scale: Scale, x: &Matrix) -> Self {
        let (shifts, mut divisors): (Vec<f64>, Vec<f64>) = match scale {
            Scale::MinMax => {
                let (least, most) = x.extremes();
                let ranges = most.iter().zip(&least).map(|(most, least)| most - least).collect();
                (least, ranges)
            }
            Scale::Standard => {
                let means = x.mean(&x.all_rows());
                let deviations =
                    x.variance(&x.all_rows(), &means).into_iter().map(f64::sqrt).collect();
                (means, deviations)
            }
            Scale::Robust => (0..x.columns())
                .map(|column| median_and_spread(x.iter().map(|row| row[column]).collect()))
                .unzip(),
            Scale::None => (vec![0.0; x.columns()], vec![1.0; x.columns()]),
        };
        for divisor in divisors.iter_mut().filter(|divisor| **divisor == 0.0) {
            *divisor = 1.0;
        }
        Self { shifts, divisors }
    }

    /// Whether a stored scaler is whole, and for so many columns.
    pub fn suits(&self, columns: usize) -> bool {
        self.shifts.len() == columns
            && self.divisors.len() == columns
            && self.shifts.iter().all(|shift| shift.is_finite())
            && self.divisors.iter().all(|&divisor| divisor.is_finite() && divisor > 0.0)
    }

    pub fn apply(&self, x: &mut Matrix) {
        for row in x.iter_mut() {
            for ((value, shift), divisor) in row.iter_mut().zip(&self.shifts).zip(&self.divisors) {
                *value = (*value - shift) / divisor;
            }
        }
    }

    /// Takes a scaled row back to the original units. Values that it still shares with the
    /// unscaled `parent` come back exactly.
    #[inline]
    pub fn undo(&self, row: &mut [f64], parent: &[f64]) {
        for (((value, &parent), shift), divisor) in
            row.iter_mut().zip(parent).zip(&self.shifts).zip(&self.divisors)
        {
            *value = if *value == (parent - shift) / divisor {
                parent
            } else {
                *value * divisor + shift
            };
        }
    }
}

/// The spread is the interquartile range. Where that says nothing, as in a column of flags or one
/// that is mostly zero, it is the usual distance from the median of the values that differ from it.
fn median_and_spread(mut values: Vec<f64>) -> (f64, f64) {
    if values.is_empty() {
        return (0.0, 0.0);
    }
    values.sort_unstable_by(f64::total_cmp);
    let quantile = |share: f64| {
        let place = share * (values.len() - 1) as f64;
        let below = values[place.floor() as usize];
        below + place.fract() * (values[place.ceil() as usize] - below)
    };
    let median = quantile(0.5);
    if let NumberKind::TwoValued { low, high } = NumberKind::of(values.iter().copied()) {
        return (median, high - low);
    }
    let spread = quantile(0.75) - quantile(0.25);
    if spread > 0.0 {
        return (median, spread);
    }
    let mut distances: Vec<f64> =
        values.iter().map(|value| (value - median).abs()).filter(|&gap| gap > 0.0).collect();
    (median, if distances.is_empty() { 0.0 } else { math::median(&mut distances) })
}
