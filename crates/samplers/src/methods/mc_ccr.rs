use crate::steps::quota;
use crate::{Resampled, Sampler, Sphere, Step, Train};
use base::params::Bounds;
use base::{Matrix, Result, Rng, Seed, refuse};
use neighbors::{Collector, Hit, Norm, Rows};

base::choice! {
    pub enum Cleaning {
        Translate = "translate",
        Remove = "remove",
        Ignore = "ignore",
    }
}

base::choice! {
    pub enum Selection {
        Proportional = "proportional",
        Random = "random",
    }
}

base::choice! {
    pub enum Method {
        Sampling = "sampling",
        Complete = "complete",
    }
}

base::choice! {
    pub enum Allocation {
        Exact = "exact",
        Round = "round",
        Floor = "floor",
    }
}

base::parameters! {
    /// Combined cleaning and resampling: clears a sphere around each minority row, then fills the
    /// smallest spheres most.
    ///
    /// ```
    /// # use samplers::{McCcr, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = McCcr { energy: 0.5, ..Default::default() }.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct McCcr {
        /// What a sphere may spend on growing. Each opposing row inside it raises the price.
        energy: f64 = 0.25 => Bounds::between(1e-12, 1e9),
        /// The norm: 1 is Manhattan, 2 Euclidean.
        p: f64 = 1.0 => Bounds::between(1.0, 100.0),
        /// What happens to opposing rows inside a sphere.
        cleaning: Cleaning = Cleaning::Translate,
        /// Whether small spheres get more new rows, or seeds are drawn evenly.
        selection: Selection = Selection::Proportional,
        /// Who opposes a class: an even sample of the larger classes, or every other row.
        method: Method = Method::Sampling,
        /// `exact` meets the target; `round` (the authors' code) and `floor` (their paper) miss it.
        allocation: Allocation = Allocation::Exact,
    }
}

impl Sampler for McCcr {
    const NAME: &'static str = "mc-ccr";
    const TITLE: &'static str = "MC-CCR";

    fn meets_targets(&self) -> bool {
        self.cleaning != Cleaning::Remove
            && (self.allocation == Allocation::Exact || self.selection == Selection::Random)
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let order = train.classes_by_size();
        if let Some(&largest) = order.first()
            && targets[largest] > train.members[largest].len()
        {
            refuse!(
                "mc-ccr cannot take class number {largest} from {} rows to {}: it grows a class \
                 only against larger ones, and none is larger",
                train.members[largest].len(),
                targets[largest]
            );
        }
        let varying = train.varying_columns();
        for (turn, &class) in order.iter().enumerate().skip(1) {
            let mut rng = seed.child("class", class).rng();
            let members = output.data.rows_by_class();
            let mut opposing: Vec<usize> = match self.method {
                Method::Sampling => {
                    let each = (train.members[order[0]].len() / turn).max(1);
                    order[..turn]
                        .iter()
                        .flat_map(|&ahead| rng.sample(&members[ahead], each))
                        .collect()
                }
                Method::Complete => {
                    (0..output.data.y.len()).filter(|&row| output.data.y[row] != class).collect()
                }
            };
            opposing.sort();
            let before = train.traced.then(|| output.data.clone());

            let mut ccr = Turn {
                ccr: self,
                norm: Norm::new(self.p),
                varying: &varying,
                rng,
                output: &mut output,
            };
            let (radii, mut keep) = ccr.clean(&members[class], &opposing);
            ccr.fill(&members[class], &radii, targets[class].saturating_sub(members[class].len()));
            keep.resize(output.data.y.len(), true);
            if self.cleaning == Cleaning::Remove {
                output.spare_last_rows(0..keep.len(), &mut keep);
            }

            if let Some(before) = before {
                let spheres = members[class]
                    .iter()
                    .zip(radii)
                    .map(|(&row, radius)| Sphere { row, radius })
                    .collect();
                let (ahead, after, kept) =
                    (order[..turn].to_vec(), output.data.clone(), keep.clone());
                output.steps.push(Step {
                    class,
                    ahead,
                    opposing,
                    spheres,
                    norm: Norm::new(self.p),
                    before,
                    after,
                    kept,
                });
            }
            if self.cleaning == Cleaning::Remove {
                output.retain(keep);
            }
        }
        Ok(output)
    }
}

/// Binary CCR for one class.
struct Turn<'a> {
    ccr: &'a McCcr,
    norm: Norm,
    varying: &'a [bool],
    rng: Rng,
    output: &'a mut Resampled,
}

/// Everything that the spheres do to one opposing row.
#[derive(Clone, Default)]
struct Push {
    /// Empty until the row is found inside a sphere.
    offset: Vec<f64>,
    /// From spheres centred exactly on the row, which give it no direction.
    undirected: f64,
}

impl Turn<'_> {
    /// Grows the spheres and clears them. Returns their radii, and which rows remain.
    fn clean(&mut self, centres: &[usize], opposing: &[usize]) -> (Vec<f64>, Vec<bool>) {
        let x = &self.output.data.x;
        let (mut radii, mut pushes) = (vec![0.0; centres.len()], vec![Push::default(); x.rows()]);
        neighbors::search(
            Rows::new(x, opposing),
            Rows::new(x, centres),
            self.norm,
            |_| Growth::new(self.ccr.energy),
            |_, growth| growth.finish(opposing.len()),
            |centre, (radius, inside)| {
                radii[centre] = radius;
                if self.ccr.cleaning != Cleaning::Ignore {
                    push_out(x, centres[centre], radius, &inside, &mut pushes);
                }
            },
        );
        let keep = pushes
            .iter()
            .map(|push| self.ccr.cleaning != Cleaning::Remove || push.offset.is_empty())
            .collect();
        if self.ccr.cleaning == Cleaning::Translate {
            for (row, mut push) in
                pushes.into_iter().enumerate().filter(|(_, push)| !push.offset.is_empty())
            {
                if push.undirected > 0.0 {
                    let mut direction = vec![0.0; push.offset.len()];
                    let length = self.draw_direction(&mut direction, Rng::sign);
                    push.offset
                        .iter_mut()
                        .zip(direction)
                        .for_each(|(offset, share)| *offset += push.undirected * share / length);
                }
                self.output
                    .move_row(row)
                    .iter_mut()
                    .zip(push.offset)
                    .for_each(|(value, offset)| *value += offset);
            }
        }
        (radii, keep)
    }

    /// Adds about `count` rows inside the spheres.
    fn fill(&mut self, centres: &[usize], radii: &[f64], count: usize) {
        let weights: Vec<f64> = radii.iter().map(|radius| 1.0 / radius).collect();
        let rounded = |round: fn(f64) -> f64| {
            quota::shares(count, &weights).into_iter().map(|share| round(share) as usize).collect()
        };
        let quotas: Vec<usize> = match (self.ccr.selection, self.ccr.allocation) {
            (Selection::Random, _) => base::class_counts(
                &(0..count).map(|_| self.rng.below(centres.len())).collect::<Vec<_>>(),
                centres.len(),
            ),
            (_, Allocation::Exact) => quota::apportion(count, &weights, &mut self.rng),
            (_, Allocation::Round) => rounded(f64::round_ties_even),
            (_, Allocation::Floor) => rounded(f64::floor),
        };
        let mut row = vec![0.0; self.varying.len()];
        for ((&centre, radius), quota) in centres.iter().zip(radii).zip(quotas) {
            let (class, parent) =
                (self.output.data.y[centre], self.output.origins[centre].parents().next());
            for _ in 0..quota {
                let step =
                    radius / self.draw_direction(&mut row, Rng::signed_unit) * self.rng.unit();
                row.iter_mut()
                    .zip(self.output.data.x.row(centre))
                    .for_each(|(value, centre)| *value = centre + step * *value);
                self.output.add_row(&row, class, parent.as_slice());
            }
        }
    }

    /// Draws each varying coordinate, and returns the length of the result.
    #[inline]
    fn draw_direction(&mut self, direction: &mut [f64], draw: impl Fn(&mut Rng) -> f64) -> f64 {
        static ORIGIN: [f64; base::limits::COLUMNS] = [0.0; base::limits::COLUMNS];
        direction
            .iter_mut()
            .zip(self.varying)
            .for_each(|(share, &varies)| *share = if varies { draw(&mut self.rng) } else { 0.0 });
        let length = self.norm.distance(direction, &ORIGIN);
        if length > 0.0 { length } else { 1.0 }
    }
}

/// Pushes are worked out from the positions before the turn, and summed.
#[base::vectorise]
fn push_out(x: &Matrix, centre: usize, radius: f64, inside: &[Hit], pushes: &mut [Push]) {
    for hit in inside {
        let push = &mut pushes[hit.row];
        push.offset.resize(x.columns(), 0.0);
        let stretch = (radius - hit.distance) / hit.distance;
        if stretch.is_finite() {
            for ((offset, value), centre) in
                push.offset.iter_mut().zip(x.row(hit.row)).zip(x.row(centre))
            {
                *offset += stretch * (value - centre);
            }
        } else {
            push.undirected += radius;
        }
    }
}

/// Finds the radius r at which r + Σ max(0, r − distance) equals the energy.
///
/// For any set of rows, (energy + their distances) / (1 + their number) is at least r, and for
/// the rows inside the sphere it is r. So the search narrows as it goes, and nothing is sorted.
struct Growth {
    energy: f64,
    radius: f64,
    inside: Vec<Hit>,
    shed_at: usize,
}

impl Growth {
    const FIRST_SHED: usize = 8;

    fn new(energy: f64) -> Self {
        Self {
            energy,
            radius: energy,
            inside: Vec::with_capacity(4 * Self::FIRST_SHED),
            shed_at: Self::FIRST_SHED,
        }
    }

    /// Narrows the radius and drops the rows that it no longer holds. Says whether there were any.
    #[inline(always)]
    fn shed(&mut self) -> bool {
        let (before, mut kept) = (self.inside.len(), 0);
        let total: f64 = self.inside.iter().map(|hit| hit.distance).sum();
        self.radius = self.radius.min((self.energy + total) / (1 + before) as f64);
        let inside = &mut self.inside[..];
        for position in 0..before {
            let hit = inside[position];
            inside[kept] = hit;
            kept += usize::from(hit.distance < self.radius);
        }
        self.inside.truncate(kept);
        self.shed_at = kept + Self::FIRST_SHED.max(kept / 2);
        kept < before
    }

    fn finish(mut self, opposing: usize) -> (f64, Vec<Hit>) {
        while self.shed() {}
        if self.inside.len() == opposing {
            // Past the last row, the authors' code charges one less per unit than the formula.
            let furthest = self.inside.iter().map(|hit| hit.distance).fold(0.0, f64::max);
            self.radius =
                furthest + (self.radius - furthest) * (opposing + 1) as f64 / opposing as f64;
        }
        (self.radius, self.inside)
    }
}

impl Collector for Growth {
    #[inline(always)]
    fn reach(&self) -> f64 {
        self.radius
    }

    #[inline(always)]
    fn offer(&mut self, hit: Hit) -> bool {
        self.inside.push(hit);
        let is_due = self.inside.len() >= self.shed_at;
        if is_due {
            self.shed();
        }
        is_due
    }
}
