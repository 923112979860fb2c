use crate::{Resampled, Sampler, Train};
use base::math::exp_f32;
use base::params::Bounds;
use base::{Matrix, Result, Rng, Seed};
use neighbors::{Neighbors, Norm};
use rayon::prelude::*;

base::parameters! {
    /// Radial-based oversampling: each new row walks from its seed to where its class and the larger
    /// ones weigh the same.
    ///
    /// ```
    /// # use samplers::{McRbo, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = McRbo { gamma: 0.1, ..Default::default() }.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct McRbo {
        /// How far each row's weight spreads, in Manhattan distance.
        gamma: f64 = 0.05 => Bounds::between(1e-9, 1e9),
        /// The length of a move along one axis.
        step: f64 = 0.001 => Bounds::POSITIVE,
        /// Moves that are tried per new row.
        trials: usize = 500 => Bounds::between(1.0, 1e6),
        /// Rows near the seed that are weighed.
        k: usize = 25 => Bounds::NEIGHBOURS,
    }
}

const LANES: usize = 32;

impl Sampler for McRbo {
    const NAME: &'static str = "mc-rbo";
    const TITLE: &'static str = "MC-RBO";

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let (mut output, order, varying) =
            (Resampled::start(train, targets), train.classes_by_size(), train.varying_columns());
        let axes: Vec<usize> = (0..varying.len()).filter(|&column| varying[column]).collect();
        for (turn, &class) in order
            .iter()
            .enumerate()
            .filter(|&(_, &class)| targets[class] > train.members[class].len())
        {
            let (seed, own, members) =
                (seed.child("class", class), &train.members[class], output.data.rows_by_class());
            let (mut rng, mut rows) = (seed.rng(), own.clone());
            for &ahead in &order[..turn] {
                rows.extend(
                    (0..(train.members[order[0]].len() / turn).max(1))
                        .map(|_| rng.pick(&members[ahead])),
                );
            }
            // The class itself comes first in this matrix.
            let x = output.data.x.select(&rows);
            let nearest = Neighbors::within(
                &x,
                &x.all_rows(),
                &(0..own.len()).collect::<Vec<_>>(),
                self.k,
                Norm::Manhattan,
            );
            let new_row = |number: usize| {
                let mut rng = seed.child("row", number).rng();
                let member = rng.below(own.len());
                let local: Vec<usize> = [member]
                    .into_iter()
                    .chain(nearest.of(member, self.k).iter().map(|&row| row as usize))
                    .collect();
                let moves =
                    walk(Field::new(self, &x, &local, own.len()), &axes, self.trials, &mut rng);
                (own[member], moves)
            };
            let walks: Vec<(usize, Vec<i32>)> =
                (0..targets[class] - own.len()).into_par_iter().map(new_row).collect();
            for (seed, moves) in walks {
                output
                    .add(train, &[seed])
                    .iter_mut()
                    .zip(moves)
                    .for_each(|(value, moves)| *value += self.step * f64::from(moves));
            }
        }
        Ok(output)
    }
}

/// The rows near one seed, a lane each, in units of gamma and relative to the seed.
struct Field {
    step: f32,
    /// Per column, the blocks of lanes.
    offsets: Vec<[f32; LANES]>,
    /// 1 for an opposing row, -1 for one of the seed's class, 0 for an unused lane.
    signs: Vec<[f32; LANES]>,
    distances: Vec<[f32; LANES]>,
}

impl Field {
    /// `local` starts with the seed. Rows below `own` are of its class.
    fn new(rbo: &McRbo, x: &Matrix, local: &[usize], own: usize) -> Self {
        let blocks = local.len().div_ceil(LANES);
        let zeros = |count| vec![[0.0; LANES]; count];
        let mut field = Self {
            step: (rbo.step / rbo.gamma) as f32,
            offsets: zeros(blocks * x.columns()),
            signs: zeros(blocks),
            distances: zeros(blocks),
        };
        for (place, &row) in local.iter().enumerate() {
            let (block, lane) = (place / LANES, place % LANES);
            field.signs[block][lane] = if row < own { -1.0 } else { 1.0 };
            for (column, (value, origin)) in x.row(row).iter().zip(x.row(local[0])).enumerate() {
                let offset = ((value - origin) / rbo.gamma).clamp(-1e9, 1e9) as f32;
                field.offsets[column * blocks + block][lane] = offset;
                field.distances[block][lane] += offset.abs();
            }
        }
        field
    }

    /// The size of the potential after a move from `from` to `to` steps along one column, which
    /// changes one term of each distance. Leaves the new distances in `moved`.
    #[inline(always)]
    fn potential(&self, column: usize, [from, to]: [i32; 2], moved: &mut [[f32; LANES]]) -> f32 {
        let (from, to, mut sums) = (from as f32 * self.step, to as f32 * self.step, [0.0; LANES]);
        for (block, moved) in moved.iter_mut().enumerate() {
            let (offsets, signs, mut distances) = (
                self.offsets[column * self.signs.len() + block],
                self.signs[block],
                self.distances[block],
            );
            for lane in 0..LANES {
                distances[lane] += (offsets[lane] - to).abs() - (offsets[lane] - from).abs();
                let square = distances[lane] * distances[lane];
                sums[lane] += signs[lane] * exp_f32(if square < 80.0 { -square } else { -80.0 });
            }
            *moved = distances;
        }
        let quarters: [f32; 8] = std::array::from_fn(|lane| {
            (sums[lane] + sums[lane + 16]) + (sums[lane + 8] + sums[lane + 24])
        });
        quarters.iter().sum::<f32>().abs()
    }
}

/// Descends the potential by single steps in random order. Returns the net steps per column.
#[base::vectorise]
fn walk(mut field: Field, axes: &[usize], trials: usize, rng: &mut Rng) -> Vec<i32> {
    let (mut steps, mut moved) =
        (vec![0; field.offsets.len() / field.signs.len()], field.distances.clone());
    let mut lowest = field.potential(0, [0, 0], &mut moved);
    // The first `open` moves have not been tried from here.
    let mut moves: Vec<(usize, i32)> =
        axes.iter().flat_map(|&axis| [(axis, -1), (axis, 1)]).collect();
    let mut open = moves.len();
    for _ in 0..trials {
        if open == 0 {
            break;
        }
        moves.swap(rng.below(open), open - 1);
        open -= 1;
        let (axis, direction) = moves[open];
        let potential = field.potential(axis, [steps[axis], steps[axis] + direction], &mut moved);
        if potential < lowest {
            (lowest, open) = (potential, moves.len() - 1);
            steps[axis] += direction;
            std::mem::swap(&mut field.distances, &mut moved);
            let reverse = moves
                .iter()
                .position(|&other| other == (axis, -direction))
                .expect("moves come in pairs");
            moves.swap(reverse, open);
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Request, Scale};

    #[test]
    fn a_new_row_stops_where_the_classes_weigh_the_same() {
        // Three opposing rows at 1 balance the seed at 0 where 3·exp(−(1 − x)²/γ²) = exp(−x²/γ²).
        let x = ndarray::array![[1.0], [1.0], [1.0], [0.0]];
        let request = Request { scale: Scale::None, ..Request::default() };
        let output = McRbo { gamma: 0.8, trials: 2000, ..McRbo::default() }
            .fit_resample(x.view(), &[0, 0, 0, 1], &request)
            .unwrap();
        let balance = (1.0 - 0.64 * 3.0_f64.ln()) / 2.0;
        assert!(
            output.x.nrows() == 6
                && (4..6).all(|row| (output.x[[row, 0]] - balance).abs() <= 0.001),
            "{}",
            output.x
        );
    }
}
