mod ellipsoid;

use crate::{Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Result, Rng, Seed, math, refuse};
use ellipsoid::Ellipsoid;

base::choice! {
    pub enum Draw {
        Box = "box",
        Shell = "shell",
    }
}

base::parameters! {
    /// Mahalanobis distance oversampling: new rows are as far from their class's centre as their seeds.
    ///
    /// ```
    /// # use samplers::{Mdo, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Mdo { k1: 2, k2: 5, ..Default::default() }.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct Mdo {
        /// Same-class neighbours that a seed needs.
        k1: usize = 5 => Bounds::NEIGHBOURS,
        /// Neighbours that are looked at.
        k2: usize = 10 => Bounds::NEIGHBOURS,
        /// `box`, as in other libraries, often leaves the seed's ellipsoid; `shell` stays on it.
        draw: Draw = Draw::Box,
    }
}

impl Sampler for Mdo {
    const NAME: &'static str = "mdo";
    const TITLE: &'static str = "MDO";
    const REFERENCE: Option<Reference> = Some(
        Reference::article(
            "L. Abdi and S. Hashemi",
            "To combat multi-class imbalanced problems by means of over-sampling techniques",
            "IEEE Transactions on Knowledge and Data Engineering",
            2016,
        )
        .with_doi("10.1109/TKDE.2015.2458858"),
    );

    fn check(&self) -> Result<()> {
        if self.k1 > self.k2 {
            refuse!("`k1` ({}) cannot be more than `k2` ({})", self.k1, self.k2);
        }
        Ok(())
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let mut rng = seed.rng();
        train.grow_classes(targets, |class, count| {
            self.oversample(train, class, count, &mut rng, &mut output);
        });
        Ok(output)
    }
}

impl Mdo {
    fn oversample(
        &self,
        train: &Train,
        class: usize,
        count: usize,
        rng: &mut Rng,
        output: &mut Resampled,
    ) {
        let mut seeds = Vec::new();
        let mut weights = Vec::new();
        let others = train.other_class_neighbors(class, self.k2);
        for (&row, others) in train.members[class].iter().zip(others) {
            let same_class = train.clamp(self.k2) - others;
            if same_class >= self.k1 {
                seeds.push(row);
                weights.push(same_class as f64);
            }
        }
        if seeds.is_empty() {
            return output
                .report(class, "no row has k1 neighbours of its own class, so none was added");
        }
        let key: Vec<u64> = seeds.iter().map(|&row| row as u64).collect();
        let ellipsoid = train.shared_large("ellipsoid", &key, Ellipsoid::bytes, || {
            Ellipsoid::fit(&train.data.x, &seeds)
        });
        if ellipsoid.axes.is_empty() {
            output.report(class, "its seeds do not vary, so they were copied");
        }
        let totals = math::running_totals(weights);
        let mut direction = vec![0.0; ellipsoid.axes.len()];
        let task = Task::start("adding rows", count);
        for _ in 0..count {
            let chosen = rng.weighted(&totals);
            self.draw.fill(&mut direction, rng);
            let row = output.add_row(&ellipsoid.centre, class, &[seeds[chosen]]);
            add_along(row, &ellipsoid.axes, &direction, ellipsoid.radii[chosen]);
            task.advance(1);
        }
    }
}

#[base::vectorise]
fn add_along(row: &mut [f64], axes: &[Vec<f64>], direction: &[f64], radius: f64) {
    for (axis, share) in axes.iter().zip(direction) {
        for (value, component) in row.iter_mut().zip(axis) {
            *value += radius * share * component;
        }
    }
}

impl Draw {
    fn fill(self, direction: &mut [f64], rng: &mut Rng) {
        match (self, direction) {
            (_, []) => {}
            (Self::Box, [free @ .., last]) => {
                free.fill_with(|| rng.signed_unit());
                *last = rng.sign() * (1.0 - neighbors::dot(free, free)).max(0.0).sqrt();
            }
            (Self::Shell, direction) => {
                direction.fill_with(|| rng.normal());
                let length = neighbors::dot(direction, direction).sqrt();
                for share in direction {
                    *share /= length;
                }
            }
        }
    }
}
