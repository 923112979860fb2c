use crate::Matrix;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Each column from 0 to 1.
    #[default]
    MinMax,
    /// Each column with mean 0 and variance 1.
    Standard,
    None,
}

impl std::str::FromStr for Scale {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        match name {
            "minmax" => Ok(Self::MinMax),
            "standard" => Ok(Self::Standard),
            "none" => Ok(Self::None),
            _ => Err(crate::unknown("scale", name, ["minmax", "standard", "none"])),
        }
    }
}

/// A shift and a divisor per column, learnt from training rows.
#[derive(Debug, Clone)]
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
            Scale::None => (vec![0.0; x.columns()], vec![1.0; x.columns()]),
        };
        divisors.iter_mut().filter(|divisor| **divisor == 0.0).for_each(|divisor| *divisor = 1.0);
        Self { shifts, divisors }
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
