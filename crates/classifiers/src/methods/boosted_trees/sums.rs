//! Sums of gradients in fixed point, which are exact in any order.

use base::math::ROUNDER;
use std::ops::{Add, AddAssign, Sub};

const MOST_BITS: u32 = 51;

#[inline(always)]
fn round(value: f64) -> u64 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits())
}

#[inline(always)]
fn to_float(units: u64) -> f64 {
    f64::from_bits(units.wrapping_add(ROUNDER.to_bits())) - ROUNDER
}

/// The loss's first two derivatives at one row, in single precision as scikit-learn's are.
#[derive(Clone, Copy, Default)]
pub struct Derivatives {
    pub gradient: f32,
    pub hessian: f32,
}

/// The totals of some rows, in 16 bytes so that one instruction adds them.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Sum {
    /// In two's complement.
    gradient: u64,
    /// The number of rows in the high bits, and their hessian in the rest.
    packed: u64,
}

impl Add for Sum {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            gradient: self.gradient.wrapping_add(other.gradient),
            packed: self.packed.wrapping_add(other.packed),
        }
    }
}

impl AddAssign for Sum {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Sum {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            gradient: self.gradient.wrapping_sub(other.gradient),
            packed: self.packed.wrapping_sub(other.packed),
        }
    }
}

/// How one tree's derivatives are written as integers. The factors are powers of two, so scaling
/// rounds nothing.
#[derive(Clone, Copy)]
pub struct Scale {
    gradient_factor: f64,
    hessian_factor: f64,
    hessian_bits: u32,
}

impl Scale {
    /// A scale that holds any derivatives of these rows, since none is larger than its row's weight.
    pub fn coarse(rows: usize, total_weight: f64) -> Self {
        let hessian_bits = (rows as u64).leading_zeros().min(MOST_BITS);
        Self::holding(total_weight, total_weight, hessian_bits)
    }

    /// The finest scale that holds derivatives whose [`magnitude`] on this one is given.
    pub fn refine(self, magnitude: Sum) -> Self {
        // Each row may have been rounded down by half a unit.
        let slack = self.rows(magnitude) as f64;
        let gradient = self.gradient(magnitude) + slack / self.gradient_factor;
        let hessian = self.hessian(magnitude) + slack / self.hessian_factor;
        Self::holding(gradient, hessian, self.hessian_bits)
    }

    fn holding(gradient: f64, hessian: f64, hessian_bits: u32) -> Self {
        // The top bit is left for rows that are rounded up.
        let factor =
            |total: f64, bits: u32| libm::ldexp(1.0, bits as i32 - 1 - libm::frexp(total).1);
        Self {
            gradient_factor: factor(gradient, MOST_BITS),
            hessian_factor: factor(hessian, hessian_bits),
            hessian_bits,
        }
    }

    #[inline(always)]
    pub fn of_row(self, row: Derivatives) -> Sum {
        let hessian = round(f64::from(row.hessian) * self.hessian_factor);
        Sum {
            gradient: round(f64::from(row.gradient) * self.gradient_factor),
            packed: hessian.wrapping_add(1 << self.hessian_bits),
        }
    }

    #[inline(always)]
    pub fn rows(self, sum: Sum) -> usize {
        (sum.packed >> self.hessian_bits) as usize
    }

    #[inline(always)]
    pub fn gradient(self, sum: Sum) -> f64 {
        to_float(sum.gradient) * self.gradient_factor.recip()
    }

    #[inline(always)]
    pub fn hessian(self, sum: Sum) -> f64 {
        to_float(sum.packed & !(u64::MAX << self.hessian_bits)) * self.hessian_factor.recip()
    }
}

#[base::vectorise]
pub fn total(rows: &[Derivatives], scale: Scale) -> Sum {
    let mut total = Sum::default();
    for &row in rows {
        total += scale.of_row(row);
    }
    total
}

/// The total if no gradient were negative.
#[base::vectorise]
pub fn magnitude(rows: &[Derivatives], scale: Scale) -> Sum {
    let mut total = Sum::default();
    for &row in rows {
        total += scale.of_row(Derivatives { gradient: row.gradient.abs(), ..row });
    }
    total
}
