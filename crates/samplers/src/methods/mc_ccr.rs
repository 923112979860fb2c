mod cleaning;
mod expansion;

use crate::steps::quota;
use crate::{Resampled, Sampler, Sphere, Step, Train};
use base::params::{Bounds, Reference};
use base::progress::{self, Task};
use base::{Result, Rng, Seed, refuse};
use cleaning::{Nudges, Spheres};
use neighbors::Norm;
use std::cmp::Reverse;
use std::sync::Arc;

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
        Bootstrap = "bootstrap",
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
        /// `bootstrap` draws that sample with replacement and keeps its distinct rows.
        method: Method = Method::Sampling,
        /// `exact` meets the target; `round` (the authors' code) and `floor` (their paper) miss it.
        allocation: Allocation = Allocation::Exact,
    }
}

impl Sampler for McCcr {
    const NAME: &'static str = "mc-ccr";
    const TITLE: &'static str = "MC-CCR";
    const REFERENCE: Option<Reference> = Some(Reference::other(
        "Koziarski and Woźniak and Krawczyk",
        "Combined cleaning and resampling algorithm for multi-class imbalanced data \
         with label noise",
        "",
        2020,
    ));

    fn meets_targets(&self) -> bool {
        self.cleaning != Cleaning::Remove
            && (self.allocation == Allocation::Exact || self.selection == Selection::Random)
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let size = |class: usize| train.members[class].len();
        let mut order = train.classes_by_size();
        // Among equal classes the authors' code takes the higher label first.
        order.sort_by_key(|&class| Reverse((size(class), class)));
        if let Some(&largest) = order.first()
            && targets[largest] > size(largest)
        {
            refuse!(
                "mc-ccr cannot take class number {largest} from {} rows to {}: it grows a class \
                 only against larger ones, and none is larger",
                size(largest),
                targets[largest]
            );
        }
        let directions = Directions { norm: Norm::new(self.p), varying: train.varying_columns() };
        let mut output = Resampled::start(train, targets);
        let task =
            Task::start("oversampling", order.iter().skip(1).map(|&class| size(class)).sum());
        for (place, &class) in order.iter().enumerate().skip(1) {
            let turn = Turn {
                ccr: self,
                train,
                targets,
                seed,
                directions: &directions,
                class,
                ahead: &order[..place],
                members: output.data.rows_by_class(),
            };
            task.step(size(class), || turn.run(&mut output));
        }
        Ok(output)
    }
}

/// Binary CCR for one class.
struct Turn<'a> {
    ccr: &'a McCcr,
    train: &'a Train<'a>,
    targets: &'a [usize],
    seed: Seed,
    directions: &'a Directions,
    class: usize,
    /// The classes before it, largest first.
    ahead: &'a [usize],
    /// The output's rows by class, when the turn starts.
    members: Vec<Vec<usize>>,
}

impl Turn<'_> {
    fn run(&self, output: &mut Resampled) {
        let before = self.train.traced.then(|| output.data.clone());
        let spheres = self.spheres(output);
        if self.ccr.cleaning == Cleaning::Translate {
            spheres.translate(output);
        }
        self.oversample(&spheres, output);

        let mut keep = vec![true; output.data.y.len()];
        if self.ccr.cleaning == Cleaning::Remove {
            for &row in &spheres.inside {
                keep[row] = false;
            }
            output.spare_last_rows(0..keep.len(), &mut keep);
        }
        if let Some(before) = before {
            let centres = self.members[self.class].iter().zip(&spheres.radii);
            self.train.record(Step {
                class: self.class,
                ahead: self.ahead.to_vec(),
                opposing: self.opposing(&mut self.rng()),
                spheres: centres.map(|(&row, &radius)| Sphere { row, radius }).collect(),
                norm: self.directions.norm,
                before,
                after: output.data.clone(),
                kept: keep.clone(),
            });
        }
        if self.ccr.cleaning == Cleaning::Remove {
            output.retain(keep);
        }
    }

    fn rng(&self) -> Rng {
        self.seed.child("class", self.class).rng()
    }

    fn largest_size(&self) -> usize {
        self.train.members[self.ahead[0]].len()
    }

    /// In order.
    fn opposing(&self, rng: &mut Rng) -> Vec<usize> {
        let each = (self.largest_size() / self.ahead.len()).max(1);
        let larger = self.ahead.iter().map(|&class| &self.members[class]);
        let mut rows: Vec<usize> = match self.ccr.method {
            Method::Sampling => larger.flat_map(|rows| rng.sample(rows, each)).collect(),
            Method::Bootstrap => {
                let draws = larger.flat_map(|rows| std::iter::repeat_n(rows, each));
                draws.map(|rows| rng.pick(rows)).collect()
            }
            Method::Complete => {
                let others = (0..self.members.len()).filter(|&class| class != self.class);
                others.flat_map(|class| self.members[class].iter().copied()).collect()
            }
        };
        rows.sort();
        rows.dedup();
        rows
    }

    fn spheres(&self, output: &Resampled) -> Arc<Spheres> {
        let expand = || {
            let mut rng = self.rng();
            let opposing = self.opposing(&mut rng);
            let centres = &self.members[self.class];
            let nudges =
                Nudges { directions: self.directions, seed: self.seed.child("nudges", self.class) };
            Spheres::expand(self.ccr, &output.data.x, centres, &opposing, &nudges, rng)
        };
        // They depend on the earlier turns' targets. Two ratios agree on those only at balance.
        let is_balanced = |&class: &usize| self.targets[class] == self.largest_size();
        if !self.ahead[1..].iter().all(is_balanced) {
            return Arc::new(expand());
        }
        let McCcr { energy, p, cleaning, selection, method, allocation } = *self.ccr;
        let key = [
            energy.to_bits(),
            p.to_bits(),
            cleaning as u64,
            selection as u64,
            method as u64,
            allocation as u64,
            self.seed.0,
            self.class as u64,
        ];
        self.train.shared_large("spheres", &key, Spheres::bytes, expand)
    }

    /// Adds rows inside the spheres, up to about the class's target.
    fn oversample(&self, spheres: &Spheres, output: &mut Resampled) {
        let centres = &self.members[self.class];
        let count = self.targets[self.class].saturating_sub(centres.len());
        let mut rng = spheres.rng.clone();
        let quotas = self.quotas(&spheres.radii, count, &mut rng);
        let mut row = vec![0.0; output.data.x.columns()];
        for ((&centre, radius), quota) in centres.iter().zip(&spheres.radii).zip(quotas) {
            progress::checkpoint();
            let parent = output.origins[centre].parents().next();
            for _ in 0..quota {
                let length = self.directions.draw(&mut row, || rng.signed_unit());
                let step = radius / length * rng.unit();
                for (value, centre) in row.iter_mut().zip(output.data.x.row(centre)) {
                    *value = centre + step * *value;
                }
                output.add_row(&row, self.class, parent.as_slice());
            }
        }
    }

    /// Each sphere's part of `count` new rows.
    fn quotas(&self, radii: &[f64], count: usize, rng: &mut Rng) -> Vec<usize> {
        if self.ccr.selection == Selection::Random {
            let drawn: Vec<usize> = (0..count).map(|_| rng.below(radii.len())).collect();
            return base::class_counts(&drawn, radii.len());
        }
        let weights: Vec<f64> = radii.iter().map(|radius| 1.0 / radius).collect();
        let round = match self.ccr.allocation {
            Allocation::Exact => return quota::apportion(count, &weights, rng),
            Allocation::Round => f64::round_ties_even,
            Allocation::Floor => f64::floor,
        };
        quota::shares(count, &weights).into_iter().map(|share| round(share) as usize).collect()
    }
}

/// Random directions that leave constant columns alone.
pub struct Directions {
    norm: Norm,
    varying: Arc<Vec<bool>>,
}

impl Directions {
    /// Draws each varying coordinate, and returns the length of the result.
    #[inline]
    fn draw(&self, direction: &mut [f64], mut coordinate: impl FnMut() -> f64) -> f64 {
        static ORIGIN: [f64; base::limits::COLUMNS] = [0.0; base::limits::COLUMNS];
        for (share, &varies) in direction.iter_mut().zip(self.varying.iter()) {
            *share = if varies { coordinate() } else { 0.0 };
        }
        let length = self.norm.distance(direction, &ORIGIN);
        if length > 0.0 { length } else { 1.0 }
    }
}
