use crate::{Resampled, Sampler, Train};
use base::params::Bounds;
use base::{Matrix, Result, Rng, Seed, math, refuse};
use nalgebra::DMatrix;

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

    fn check(&self) -> Result<()> {
        if self.k1 > self.k2 {
            refuse!("`k1` ({}) cannot be more than `k2` ({})", self.k1, self.k2);
        }
        Ok(())
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let (mut output, mut rng) = (Resampled::start(train, targets), seed.rng());
        for (class, count) in train.shortfalls(targets) {
            let fellows = train
                .strangers(class, self.k2)
                .into_iter()
                .map(|strangers| train.clamp(self.k2) - strangers);
            let (seeds, weights): (Vec<usize>, Vec<usize>) = train.members[class]
                .iter()
                .zip(fellows)
                .filter(|&(_, fellows)| fellows >= self.k1)
                .unzip();
            if seeds.is_empty() {
                output
                    .report(class, "no row has k1 neighbours of its own class, so none was added");
                continue;
            }
            let ellipsoid =
                train.shared("ellipsoid", &seeds, 0, || Ellipsoid::fit(&train.data.x, &seeds));
            if ellipsoid.axes.is_empty() {
                output.report(class, "its seeds do not vary, so they were copied");
            }
            let totals = math::running_totals(weights.into_iter().map(|weight| weight as f64));
            let mut direction = vec![0.0; ellipsoid.axes.len()];
            for _ in 0..count {
                let chosen = rng.weighted(&totals);
                self.draw.fill(&mut direction, &mut rng);
                add_along(
                    output.add_row(&ellipsoid.centre, class, &[seeds[chosen]]),
                    &ellipsoid.axes,
                    &direction,
                    ellipsoid.radii[chosen],
                );
            }
        }
        Ok(output)
    }
}

#[base::vectorise]
fn add_along(row: &mut [f64], axes: &[Vec<f64>], direction: &[f64], radius: f64) {
    for (axis, share) in axes.iter().zip(direction) {
        row.iter_mut()
            .zip(axis)
            .for_each(|(value, component)| *value += radius * share * component);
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
                direction.iter_mut().for_each(|share| *share /= length);
            }
        }
    }
}

struct Ellipsoid {
    centre: Vec<f64>,
    /// Principal axes, longest first, each as long as the standard deviation along it.
    axes: Vec<Vec<f64>>,
    /// Each seed's Mahalanobis distance from the centre.
    radii: Vec<f64>,
}

impl Ellipsoid {
    /// Axes with less than this share of the largest variance are rounding error.
    const FLAT: f64 = 1e-10;

    fn fit(x: &Matrix, seeds: &[usize]) -> Self {
        let centre = x.mean(seeds);
        let variances = x.variance(seeds, &centre);
        let columns: Vec<usize> =
            (0..x.columns()).filter(|&column| variances[column] > 0.0).collect();
        if columns.is_empty() {
            return Self { centre, axes: Vec::new(), radii: vec![0.0; seeds.len()] };
        }
        let offsets: Vec<Vec<f64>> = columns
            .iter()
            .map(|&column| seeds.iter().map(|&row| x.at(row, column) - centre[column]).collect())
            .collect();
        // The decomposition reads the lower triangle only.
        let covariance = |i: usize, j: usize| {
            if i >= j { neighbors::dot(&offsets[i], &offsets[j]) / seeds.len() as f64 } else { 0.0 }
        };
        let eigen = DMatrix::from_fn(columns.len(), columns.len(), covariance).symmetric_eigen();
        let mut order: Vec<usize> = (0..columns.len())
            .filter(|&axis| eigen.eigenvalues[axis] > Self::FLAT * eigen.eigenvalues.max())
            .collect();
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));

        let (mut axes, mut squared_radii) = (Vec::new(), vec![0.0; seeds.len()]);
        for axis in order {
            let (unit, deviation) =
                (eigen.eigenvectors.column(axis), eigen.eigenvalues[axis].sqrt());
            let mut along = vec![0.0; seeds.len()];
            add_along(&mut along, &offsets, unit.as_slice(), 1.0 / deviation);
            squared_radii
                .iter_mut()
                .zip(along)
                .for_each(|(square, along)| *square += along * along);
            let mut full = vec![0.0; x.columns()];
            columns
                .iter()
                .zip(unit)
                .for_each(|(&column, component)| full[column] = component * deviation);
            axes.push(full);
        }
        Self { centre, axes, radii: squared_radii.into_iter().map(f64::sqrt).collect() }
    }
}
