use crate::Rows;

const LANES: usize = 32;

/// Rows laid out for measuring one point against all of them.
pub struct ColumnMajor {
    /// Blocks of `LANES` rows, each stored column by column.
    blocks: Vec<[f64; LANES]>,
    columns: usize,
}

impl ColumnMajor {
    pub fn new(rows: Rows) -> Self {
        let columns = rows.x.columns();
        let mut blocks = vec![[0.0; LANES]; rows.len().div_ceil(LANES) * columns];
        for position in 0..rows.len() {
            for (column, &value) in rows.get(position).iter().enumerate() {
                blocks[position / LANES * columns + column][position % LANES] = value;
            }
        }
        Self { blocks, columns }
    }

    /// Adds to `sums` the Euclidean distance from each point to each of the first `sums.len()` rows.
    pub fn add_distances(&self, points: &[&[f64]], sums: &mut [f64]) {
        accumulate::<true>(self, points, sums);
    }

    pub fn squared_distances(&self, point: &[f64], squares: &mut [f64]) {
        squares.fill(0.0);
        accumulate::<false>(self, &[point], squares);
    }
}

base::vectorised! {
    fn accumulate<const ROOT: bool>(rows: &ColumnMajor, points: &[&[f64]], sums: &mut [f64]) {
        for (block, sums) in rows.blocks.chunks_exact(rows.columns).zip(sums.chunks_mut(LANES)) {
            for point in points {
                let mut squares = [0.0; LANES];
                for (column, coordinate) in block.iter().zip(*point) {
                    for lane in 0..LANES {
                        let gap = column[lane] - coordinate;
                        squares[lane] += gap * gap;
                    }
                }
                for (sum, square) in sums.iter_mut().zip(squares) {
                    *sum += if ROOT { square.sqrt() } else { square };
                }
            }
        }
    }
}
