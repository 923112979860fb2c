use crate::{Resampled, Sampler, Train};
use base::math::exp_f32;
use base::params::Bounds;
use base::progress::Task;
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
    const REFERENCE: Option<crate::Reference> = Some(crate::Reference::article(
        "B. Krawczyk and M. Koziarski and M. Woźniak",
        "Radial-based oversampling for multiclass imbalanced data classification",
        "IEEE Transactions on Neural Networks and Learning Systems",
        2020,
    ));

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let order = train.classes_by_size();
        let lacking = |class: usize| targets[class].saturating_sub(train.members[class].len());
        let task = Task::start("oversampling", order.iter().map(|&class| lacking(class)).sum());
        for (turn, &class) in order.iter().enumerate().filter(|&(_, &class)| lacking(class) > 0) {
            let seed = seed.child("class", class);
            let mut rng = seed.rng();
            let members = output.data.rows_by_class();
            let own = &train.members[class];
            let mut rows = own.clone();
            for &ahead in &order[..turn] {
                let each = (train.members[order[0]].len() / turn).max(1);
                rows.extend((0..each).map(|_| rng.pick(&members[ahead])));
            }
            let x = output.data.x.select(&rows);
            let count = lacking(class);
            for walk in task.step(count, || self.walks(train, &x, own.len(), count, seed)) {
                let row = output.add(train, &[own[walk.start]]);
                for (value, steps) in row.iter_mut().zip(walk.steps) {
                    *value += self.step * f64::from(steps);
                }
            }
        }
        Ok(output)
    }
}

struct Walk {
    /// The seed's position in its class.
    start: usize,
    /// The net steps along each column.
    steps: Vec<i32>,
}

impl McRbo {
    /// `count` walks from the first `own` rows of `x`, which the other rows oppose.
    fn walks(&self, train: &Train, x: &Matrix, own: usize, count: usize, seed: Seed) -> Vec<Walk> {
        let varying = train.varying_columns();
        let axes: Vec<usize> = (0..varying.len()).filter(|&column| varying[column]).collect();
        let rows = x.all_rows();
        let nearest = Neighbors::within(x, &rows, &rows[..own], self.k, Norm::Manhattan);
        let task = Task::start("adding rows", count);
        let walk = |number: usize| {
            let mut rng = seed.child("row", number).rng();
            let start = rng.below(own);
            let mut local = vec![start];
            local.extend(nearest.of(start, self.k).iter().map(|&row| row as usize));
            let potential = Potential::new(self, x, &local, own);
            let steps = descend(potential, &axes, self.trials, &mut rng);
            task.advance(1);
            Walk { start, steps }
        };
        (0..count).into_par_iter().map(walk).collect()
    }
}

/// The mutual class potential of the rows near one seed. They take a lane each, in units of gamma
/// and relative to the seed.
struct Potential {
    step: f32,
    /// Per column, the blocks of lanes.
    offsets: Vec<[f32; LANES]>,
    /// 1 for an opposing row, -1 for one of the seed's class, 0 for an unused lane.
    signs: Vec<[f32; LANES]>,
    distances: Vec<[f32; LANES]>,
}

impl Potential {
    /// `local` starts with the seed. Rows below `own` are of its class.
    fn new(rbo: &McRbo, x: &Matrix, local: &[usize], own: usize) -> Self {
        let blocks = local.len().div_ceil(LANES);
        let zeros = |count| vec![[0.0; LANES]; count];
        let mut potential = Self {
            step: (rbo.step / rbo.gamma) as f32,
            offsets: zeros(blocks * x.columns()),
            signs: zeros(blocks),
            distances: zeros(blocks),
        };
        for (place, &row) in local.iter().enumerate() {
            let block = place / LANES;
            let lane = place % LANES;
            potential.signs[block][lane] = if row < own { -1.0 } else { 1.0 };
            for (column, (value, origin)) in x.row(row).iter().zip(x.row(local[0])).enumerate() {
                let offset = ((value - origin) / rbo.gamma).clamp(-1e9, 1e9) as f32;
                potential.offsets[column * blocks + block][lane] = offset;
                potential.distances[block][lane] += offset.abs();
            }
        }
        potential
    }

    /// The size of the potential after a move from `from` to `to` steps along one column, which
    /// changes one term of each distance. Leaves the new distances in `moved`.
    #[inline(always)]
    fn after_move(&self, column: usize, [from, to]: [i32; 2], moved: &mut [[f32; LANES]]) -> f32 {
        let from = from as f32 * self.step;
        let to = to as f32 * self.step;
        let mut sums = [0.0; LANES];
        for (block, moved) in moved.iter_mut().enumerate() {
            let offsets = self.offsets[column * self.signs.len() + block];
            let signs = self.signs[block];
            let mut distances = self.distances[block];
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
fn descend(mut potential: Potential, axes: &[usize], trials: usize, rng: &mut Rng) -> Vec<i32> {
    let mut steps = vec![0; potential.offsets.len() / potential.signs.len()];
    let mut moved = potential.distances.clone();
    let mut lowest = potential.after_move(0, [0, 0], &mut moved);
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
        let size = potential.after_move(axis, [steps[axis], steps[axis] + direction], &mut moved);
        if size < lowest {
            lowest = size;
            open = moves.len() - 1;
            steps[axis] += direction;
            std::mem::swap(&mut potential.distances, &mut moved);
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
        let request = Request { scale: Scale::None, raw: true, ..Request::default() };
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
