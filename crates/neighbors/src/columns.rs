use crate::Rows;

const LANES: usize = 32;

/// Stores each `ROWS` rows column by column, so that one vector holds a column of all of them.
pub fn in_blocks<T: Copy + Default, const ROWS: usize>(
    rows: impl ExactSizeIterator<Item = impl IntoIterator<Item = T>>,
    columns: usize,
) -> Vec<[T; ROWS]> {
    let mut blocks = vec![[T::default(); ROWS]; rows.len().div_ceil(ROWS) * columns];
    for (position, row) in rows.enumerate() {
        for (column, value) in blocks[position / ROWS * columns..].iter_mut().zip(row) {
            column[position % ROWS] = value;
        }
    }
    blocks
}

/// Rows laid out for measuring one point against all of them.
pub struct ColumnMajor {
    blocks: Vec<[f64; LANES]>,
    columns: usize,
}

impl ColumnMajor {
    pub fn new(rows: Rows) -> Self {
        let columns = rows.x.columns();
        let values = (0..rows.len()).map(|position| rows.get(position).iter().copied());
        Self { blocks: in_blocks(values, columns), columns }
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

#[base::vectorise]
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
