//! x·log₂ x, of which entropies are made.

use std::cell::RefCell;
use std::rc::Rc;

/// Fixed-point values have so many binary places.
const FIXED_BITS: u32 = 34;
pub(super) const UNIT: f64 = (1_u64 << FIXED_BITS) as f64;
/// Coarse ones keep so many binary places.
pub(super) const COARSE_BITS: u32 = 14;

/// Rounded as in R: a correctly rounded `ln`, divided before it is multiplied.
pub(super) fn x_log_x(x: f64) -> f64 {
    if x > 0.0 { x * (pxfm::f_log(x) / std::f64::consts::LN_2) } else { 0.0 }
}

/// `x_log_x` of whole numbers.
#[derive(Clone, Default)]
pub(super) struct Table {
    pub real: Vec<f64>,
    /// In `UNIT`s. Only differences are used, so these may wrap around.
    pub fixed: Vec<i64>,
    /// From each of those to the next.
    pub rises: Vec<i64>,
    /// The same two in 32 bits.
    pub coarse: Vec<i32>,
    pub coarse_rises: Vec<i32>,
}

impl Table {
    pub fn up_to(rows: usize) -> Rc<Table> {
        thread_local!(static TABLE: RefCell<Rc<Table>> = RefCell::default());
        TABLE.with_borrow_mut(|shared| {
            for count in shared.real.len()..=rows {
                let table = Rc::make_mut(shared);
                let value = x_log_x(count as f64);
                table.real.push(value);
                let fixed = (value * UNIT).round() as i128 as i64;
                table.rises.extend(table.fixed.last().map(|last| fixed.wrapping_sub(*last)));
                table.fixed.push(fixed);
                let coarse = (fixed >> (FIXED_BITS - COARSE_BITS)) as i32;
                table
                    .coarse_rises
                    .extend(table.coarse.last().map(|last| coarse.wrapping_sub(*last)));
                table.coarse.push(coarse);
            }
            Rc::clone(shared)
        })
    }

    /// How the terms change when `part` of `whole` rows are split off, in `UNIT`s.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn split(&self, part: usize, whole: usize) -> i64 {
        self.fixed[part].wrapping_add(self.fixed[whole - part]).wrapping_sub(self.fixed[whole])
    }
}
