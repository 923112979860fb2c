//! A few standardised rows at a time, so that the table is never copied.

use super::Problem;

pub const ROWS: usize = 16;
const LANES: usize = 8;

/// Some inputs of one row, or their weights or sums. The last ones of a row are padded with zeros.
pub type Lanes = [f64; LANES];

/// How many [`Lanes`] so many inputs fill.
pub fn lanes_for(inputs: usize) -> usize {
    inputs.div_ceil(LANES)
}

pub struct Block {
    /// Row after row.
    inputs: Vec<Lanes>,
    lanes: usize,
    /// Each row's share of the loss, which is zero past the last row.
    pub shares: [f64; ROWS],
}

impl Block {
    pub fn new(problem: &Problem) -> Self {
        let lanes = lanes_for(problem.penalties.len());
        Self { inputs: vec![[0.0; LANES]; ROWS * lanes], lanes, shares: [0.0; ROWS] }
    }

    /// Takes up to [`ROWS`] rows.
    #[inline(always)]
    pub fn fill(&mut self, problem: &Problem, rows: impl Iterator<Item = usize>) {
        let per_row = 1.0 / problem.truth.len() as f64;
        self.shares = [0.0; ROWS];
        let places = self.inputs.chunks_exact_mut(self.lanes).zip(&mut self.shares);
        for ((input, share), row) in places.zip(rows) {
            problem.standardiser.apply(problem.fit.data.x.row(row), input.as_flattened_mut());
            *share = problem.fit.weight(row) * per_row;
        }
    }

    #[inline(always)]
    pub fn input(&self, row: usize, input: usize) -> f64 {
        self.inputs[row * self.lanes + input / LANES][input % LANES]
    }

    /// Each row's inputs times the weights.
    #[inline(always)]
    pub fn margins(&self, weights: &[Lanes]) -> [f64; ROWS] {
        let mut sums = [[0.0; LANES]; ROWS];
        for (sums, inputs) in sums.iter_mut().zip(self.inputs.chunks_exact(self.lanes)) {
            let mut own = [0.0; LANES];
            for (inputs, weights) in inputs.iter().zip(weights) {
                for lane in 0..LANES {
                    own[lane] = inputs[lane].mul_add(weights[lane], own[lane]);
                }
            }
            *sums = own;
        }
        // Hidden from the optimiser, which would otherwise split the loop above by this order.
        let sums = std::hint::black_box(&sums);
        let mut margins = [0.0; ROWS];
        for (margin, [a, b, c, d, e, f, g, h]) in margins.iter_mut().zip(sums) {
            *margin = ((a + e) + (c + g)) + ((b + f) + (d + h));
        }
        margins
    }

    /// Adds each row, times its factor, to as many of the first inputs as `sums` has.
    #[inline(always)]
    pub fn add_to(&self, sums: &mut [Lanes], factors: &[f64; ROWS]) {
        // Eight rows' factors and addresses fit in the registers.
        const AT_ONCE: usize = 8;
        let groups = self.inputs.chunks_exact(AT_ONCE * self.lanes);
        for (rows, factors) in groups.zip(factors.as_chunks::<AT_ONCE>().0) {
            let sums = sums.as_flattened_mut();
            let width = sums.len();
            let row = |row: usize| &rows[row * self.lanes..].as_flattened()[..width];
            let rows = [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)];
            for (place, sum) in sums.iter_mut().enumerate() {
                let mut own = *sum;
                for row in 0..AT_ONCE {
                    own = rows[row][place].mul_add(factors[row], own);
                }
                *sum = own;
            }
        }
    }
}
