mod curve;

use crate::steps::interpolate::{other_than, towards};
use crate::steps::quota;
use crate::{Fallback, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Rng, Seed};
use curve::Curve;

base::choice! {
    pub enum Topology {
        Star = "star",
        Bus = "bus",
        Mesh = "mesh",
        Poly = "poly",
    }
}

base::parameters! {
    /// Adds evenly spaced rows on lines through a class, by default from each row to the class's mean.
    ///
    /// ```
    /// # use samplers::{PolynomFit, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = PolynomFit::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct PolynomFit {
        /// Lines go to the mean (`star`), to the next row (`bus`) or to a random row (`mesh`). `poly` draws from a curve fitted to each column.
        topology: Topology = Topology::Star,
        /// The degree of the curves of `poly`.
        degree: usize = 2 => Bounds::between(1.0, 10.0),
    }
}

impl Sampler for PolynomFit {
    const NAME: &'static str = "polynom-fit";
    const TITLE: &'static str = "Polynom-Fit";
    const REFERENCE: Option<Reference> = Some(
        Reference::in_proceedings(
            "S. Gazzah and N. E. B. Amara",
            "New oversampling approaches based on polynomial fitting for imbalanced data sets",
            "IAPR International Workshop on Document Analysis Systems",
            2008,
        )
        .with_doi("10.1109/DAS.2008.74"),
    );

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut drawer =
            Drawer { train, rng: seed.rng(), output: Resampled::start(train, targets) };
        train.grow_classes(targets, |class, count| {
            let rows = &train.members[class];
            match self.topology {
                _ if rows.len() == 1 => {
                    drawer.output.report(class, Fallback::COPIED);
                    drawer.star(rows, count);
                }
                Topology::Star => drawer.star(rows, count),
                Topology::Bus => drawer.bus(rows, count),
                Topology::Mesh => drawer.mesh(rows, count),
                Topology::Poly => drawer.poly(rows, count, self.degree),
            }
        });
        Ok(drawer.output)
    }
}

/// Each method adds `count` rows to the class of `rows`.
struct Drawer<'a> {
    train: &'a Train<'a>,
    rng: Rng,
    output: Resampled,
}

impl Drawer<'_> {
    fn star(&mut self, rows: &[usize], count: usize) {
        let mean = self.train.data.x.mean(rows);
        for (&row, quota) in rows.iter().zip(quota::spread(count, rows.len(), &mut self.rng)) {
            self.divide(&[row], &mean, quota);
        }
    }

    fn bus(&mut self, rows: &[usize], count: usize) {
        let quotas = quota::spread(count, rows.len() - 1, &mut self.rng);
        for (pair, quota) in rows.windows(2).zip(quotas) {
            self.divide(pair, self.train.data.x.row(pair[1]), quota);
        }
    }

    fn mesh(&mut self, rows: &[usize], count: usize) {
        let draw = |_| {
            let first = self.rng.below(rows.len());
            let second = other_than(first, rows.len(), &mut self.rng);
            [rows[first.min(second)], rows[first.max(second)]]
        };
        let mut pairs: Vec<[usize; 2]> = (0..count).map(draw).collect();
        pairs.sort_unstable();
        for same in pairs.chunk_by(|a, b| a == b) {
            self.divide(&same[0], self.train.data.x.row(same[0][1]), same.len());
        }
    }

    /// Rows are ranked by the sum of their values. Each column is read off at a rank of its own.
    fn poly(&mut self, rows: &[usize], count: usize, degree: usize) {
        let x = &self.train.data.x;
        let sum = |row: usize| x.row(row).iter().sum::<f64>();
        let mut ranked = rows.to_vec();
        ranked.sort_by(|&a, &b| sum(a).total_cmp(&sum(b)));
        let curve = Curve::fit(x, &ranked, degree);
        for _ in 0..count {
            let row = self.output.add(self.train, &[self.rng.pick(rows)]);
            for (column, value) in row.iter_mut().enumerate() {
                *value = curve.at(column, self.rng.unit() * rows.len() as f64);
            }
        }
    }

    /// Adds `count` rows that cut the line from the first parent to `end` into equal parts.
    fn divide(&mut self, parents: &[usize], end: &[f64], count: usize) {
        for step in 1..=count {
            towards(self.output.add(self.train, parents), end, step as f64 / (count + 1) as f64);
        }
    }
}
