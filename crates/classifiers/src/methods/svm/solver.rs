//! Sequential minimal optimisation with second-order working-set selection (Fan, Chen and Lin,
//! 2005), on dense single-precision kernel rows.

use super::{BinaryMachine, LANES, Lanes, Points, Space, kernel_row};
use base::{Error, Matrix, Result, progress};
use std::collections::VecDeque;

const TOLERANCE: f64 = 1e-3;
const CACHE_BYTES: usize = 256 << 20;

/// The dual problem in signed multipliers, each between 0 and its row's signed limit.
pub(super) struct Solver {
    points: Points,
    limits: Vec<f64>,
    multipliers: Vec<f64>,
    /// Each row's label minus its output without the bias.
    residuals: Vec<Lanes<f64>>,
    /// 0 where a multiplier can still rise, or fall, and infinite where it cannot.
    cannot_rise: Vec<Lanes<f32>>,
    cannot_fall: Vec<Lanes<f32>>,
    kernel_rows: Vec<Vec<Lanes<f32>>>,
    /// The rows whose kernel values are held, oldest first.
    held: VecDeque<usize>,
    bias: f64,
}

impl Solver {
    pub(super) fn new(points: Points, limits: Vec<f64>) -> Self {
        let rows = limits.len();
        let blocks = rows.div_ceil(LANES);
        let mut solver = Self {
            points,
            limits,
            multipliers: vec![0.0; rows],
            residuals: vec![[0.0; LANES]; blocks],
            cannot_rise: vec![[f32::INFINITY; LANES]; blocks],
            cannot_fall: vec![[f32::INFINITY; LANES]; blocks],
            kernel_rows: vec![Vec::new(); rows],
            held: VecDeque::new(),
            bias: 0.0,
        };
        for row in 0..rows {
            solver.residuals.as_flattened_mut()[row] = solver.limits[row].signum();
            solver.set(row, 0.0);
        }
        solver
    }

    fn floor(&self, row: usize) -> f64 {
        self.limits[row].min(0.0)
    }

    fn ceiling(&self, row: usize) -> f64 {
        self.limits[row].max(0.0)
    }

    fn set(&mut self, row: usize, multiplier: f64) {
        self.multipliers[row] = multiplier;
        self.cannot_rise.as_flattened_mut()[row] =
            if multiplier < self.ceiling(row) { 0.0 } else { f32::INFINITY };
        self.cannot_fall.as_flattened_mut()[row] =
            if multiplier > self.floor(row) { 0.0 } else { f32::INFINITY };
    }

    /// Computes a kernel row unless it is held, without giving up the one `in_use`.
    fn hold(&mut self, row: usize, in_use: usize) {
        if !self.kernel_rows[row].is_empty() {
            return;
        }
        let mut values = Vec::new();
        if self.held.len() >= (CACHE_BYTES / size_of::<f32>() / self.limits.len()).max(2) {
            let oldest =
                self.held.remove(usize::from(self.held[0] == in_use)).expect("two rows are held");
            values = std::mem::take(&mut self.kernel_rows[oldest]);
        }
        values.reserve_exact(self.residuals.len().saturating_sub(values.len()));
        kernel_row(&self.points, &self.points.point(row), &mut values);
        self.kernel_rows[row] = values;
        self.held.push_back(row);
    }

    /// Moves as much as helps from one multiplier to the other.
    fn exchange(&mut self, rising: usize, falling: usize) -> f64 {
        let residuals = self.residuals.as_flattened();
        let curvature = curvature(self.kernel_rows[rising].as_flattened()[falling]);
        let ceiling = self.ceiling(rising);
        let floor = self.floor(falling);
        let above = ceiling - self.multipliers[rising];
        let below = self.multipliers[falling] - floor;
        let amount =
            ((residuals[rising] - residuals[falling]) / f64::from(curvature)).min(above).min(below);
        self.set(rising, if amount == above { ceiling } else { self.multipliers[rising] + amount });
        self.set(falling, if amount == below { floor } else { self.multipliers[falling] - amount });
        amount
    }

    pub(super) fn into_machine(
        self,
        classes: [usize; 2],
        space: &Space,
        x: &Matrix,
        rows: &[usize],
    ) -> BinaryMachine {
        let is_free = |&row: &usize| {
            self.multipliers[row] != 0.0 && self.multipliers[row] != self.limits[row]
        };
        let free: Vec<f64> =
            (0..rows.len()).filter(is_free).map(|row| self.residuals.as_flattened()[row]).collect();
        let bias =
            if free.is_empty() { self.bias } else { free.iter().sum::<f64>() / free.len() as f64 };
        let supports =
            rows.iter().zip(&self.multipliers).filter(|&(_, &multiplier)| multiplier != 0.0);
        let (supports, mut multipliers): (Vec<usize>, Vec<f64>) = supports.unzip();
        multipliers.resize(supports.len().next_multiple_of(LANES), 0.0);
        BinaryMachine { classes, supports: Points::new(space, x, &supports), multipliers, bias }
    }
}

#[inline(always)]
fn curvature(kernel: f32) -> f32 {
    let curvature = 2.0 - 2.0 * kernel;
    if curvature > 1e-7 { curvature } else { 1e-7 }
}

/// Of values that are not NaN. Halving needs no branches.
#[inline(always)]
fn largest(mut values: Lanes<f32>) -> f32 {
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            let other = values[lane + half];
            values[lane] = if other > values[lane] { other } else { values[lane] };
        }
    }
    values[0]
}

/// The largest value seen in each lane, and its block.
struct Leaders {
    values: Lanes<f32>,
    blocks: Lanes<u32>,
}

impl Leaders {
    const NONE: Self = Self { values: [f32::NEG_INFINITY; LANES], blocks: [0; LANES] };

    #[inline(always)]
    fn offer(&mut self, block: usize, values: Lanes<f32>) {
        for (lane, value) in values.into_iter().enumerate() {
            let leads = value > self.values[lane];
            self.blocks[lane] = if leads { block as u32 } else { self.blocks[lane] };
            self.values[lane] = if leads { value } else { self.values[lane] };
        }
    }

    #[inline(always)]
    fn winner(&self) -> usize {
        let most = largest(self.values);
        let leading = (0..LANES).map(|lane| u32::from(self.values[lane] == most) << lane);
        let lane = leading.fold(0, |all, bit| all | bit).trailing_zeros() as usize;
        self.blocks[lane] as usize * LANES + lane
    }
}

#[base::vectorise]
pub(super) fn solve(solver: &mut Solver) -> Result<()> {
    // All residuals of the first class start equal, and it comes first.
    let mut rising = 0;
    for _ in 0..(100 * solver.limits.len()).max(10_000_000) {
        progress::checkpoint();
        solver.hold(rising, rising);
        let highest = solver.residuals.as_flattened()[rising];
        let mut gains = Leaders::NONE;
        let mut widest = [f32::NEG_INFINITY; LANES];
        let blocks =
            solver.residuals.iter().zip(&solver.cannot_fall).zip(&solver.kernel_rows[rising]);
        for (block, ((residuals, barred), kernel)) in blocks.enumerate() {
            let mut gain = [0.0; LANES];
            for lane in 0..LANES {
                let gap = (highest - residuals[lane]) as f32 - barred[lane];
                widest[lane] = if gap > widest[lane] { gap } else { widest[lane] };
                gain[lane] = gap * gap.abs() / curvature(kernel[lane]);
            }
            gains.offer(block, gain);
        }
        let violation = f64::from(largest(widest));
        if violation < TOLERANCE {
            solver.bias = highest - violation / 2.0;
            return Ok(());
        }
        let falling = gains.winner();
        solver.hold(falling, rising);
        let amount = solver.exchange(rising, falling);

        let mut leaders = Leaders::NONE;
        let kernels = solver.kernel_rows[rising].iter().zip(&solver.kernel_rows[falling]);
        let blocks = solver.residuals.iter_mut().zip(&solver.cannot_rise).zip(kernels);
        for (block, ((residuals, barred), (up, down))) in blocks.enumerate() {
            let mut updated = *residuals;
            let mut open = [0.0; LANES];
            for lane in 0..LANES {
                updated[lane] -= amount * f64::from(up[lane] - down[lane]);
                open[lane] = updated[lane] as f32 - barred[lane];
            }
            *residuals = updated;
            leaders.offer(block, open);
        }
        rising = leaders.winner();
    }
    Err(Error::Failed("the SVM did not converge; try a smaller `c` or scaled data".to_owned()))
}
