use crate::steps::scan;
use crate::{Effect, Fallback, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Matrix, Result, Seed};
use neighbors::{Hit, Neighbors, Norm, Rows, squared_distance};

base::parameters! {
    /// Shrinks classes to the size of the smallest, and chooses rows by their distance from it.
    ///
    /// ```
    /// # use samplers::{NearMiss, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = NearMiss::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 20);
    /// ```
    pub struct NearMiss {
        /// 1 keeps the rows closest to their k nearest of the smallest class, and 2 to their k farthest. 3 keeps the least close of those that surround it.
        version: usize = 1 => Bounds::between(1.0, 3.0),
        /// Rows of the smallest class that a row's distance is summed over.
        k: usize = 3 => Bounds::NEIGHBOURS,
        /// In version 3, the neighbours of each row of the smallest class that surround it.
        m: usize = 3 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for NearMiss {
    const NAME: &'static str = "near-miss";
    const TITLE: &'static str = "NearMiss";
    const EFFECT: Effect = Effect::Removes;
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "I. Mani and I. Zhang",
        "kNN approach to unbalanced data distributions: a case study involving information \
         extraction",
        "Workshop on Learning from Imbalanced Datasets",
        2003,
    ));

    fn meets_targets(&self) -> bool {
        self.version != 3
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let x = &train.data.x;
        let smallest = train.smallest_class();
        let minority = Rows::new(x, &train.members[smallest]);
        let mut output = Resampled::start(train, targets);
        let mut keep = vec![true; x.rows()];
        let surpluses = train.surpluses(targets);
        let task = Task::start("undersampling", surpluses.len());
        for (class, target) in surpluses {
            let members = &train.members[class];
            let mut ranked = task.step(1, || self.ranked(Rows::new(x, members), minority));
            if minority.rows.len() < self.k {
                output.report(smallest, Fallback::FEWER_NEIGHBOURS);
            }
            if ranked.len() < target {
                output.report(class, "too few rows surround the smallest class to meet the target");
            } else if ranked.len() > target {
                let order = |a: &Hit, b: &Hit| a.partial_cmp(b).expect("distances are numbers");
                ranked.select_nth_unstable_by(target, order);
                ranked.truncate(target);
            }
            for &row in members {
                keep[row] = false;
            }
            for hit in ranked {
                keep[hit.row] = true;
            }
        }
        output.retain(keep);
        Ok(output)
    }
}

impl NearMiss {
    /// The rows that may stay, each with a number that is least for the first choice.
    fn ranked(&self, members: Rows, minority: Rows) -> Vec<Hit> {
        let x = members.x;
        let candidates = match self.version {
            3 => scan::nearest_to_any(members, minority, self.m),
            _ => members.rows.to_vec(),
        };
        let queries = Rows::new(x, &candidates);
        let found = match self.version {
            2 => farthest(minority, queries, self.k),
            _ => Neighbors::between(minority, queries, self.k, Norm::Euclidean),
        };
        let rank = |(query, &row): (usize, &usize)| {
            let distance = |&other: &u32| {
                let other = other as usize;
                let other = if self.version == 2 { minority.rows[other] } else { other };
                Norm::Euclidean.distance(x.row(row), x.row(other))
            };
            let sum: f64 = found.of(query, self.k).iter().map(distance).sum();
            Hit { distance: if self.version == 3 { -sum } else { sum }, row }
        };
        candidates.iter().enumerate().map(rank).collect()
    }
}

/// The positions among `points` of each query's `k` farthest, by a search for the nearest.
///
/// About any centre, |q - p|² = 2|q|² + 2|p|² - |-q - p|². So the queries are mirrored, and each
/// point gets one more coordinate, whose square is a constant less 2|p|².
fn farthest(points: Rows, queries: Rows, k: usize) -> Neighbors {
    let x = points.x;
    let centre = x.mean(points.rows);
    let square = |row: usize| squared_distance(x.row(row), &centre);
    let largest = points.rows.iter().map(|&row| square(row)).fold(0.0, f64::max);
    let place = |rows: &[usize], sign: f64, last: &dyn Fn(usize) -> f64| {
        let mut values = Vec::with_capacity(rows.len() * (x.columns() + 1));
        for &row in rows {
            values.extend(
                x.row(row).iter().zip(&centre).map(|(value, centre)| sign * (value - centre)),
            );
            values.push(last(row));
        }
        Matrix::new(values, x.columns() + 1)
    };
    let lifted = place(points.rows, 1.0, &|row| (2.0 * (largest - square(row))).sqrt());
    let mirrored = place(queries.rows, -1.0, &|_| 0.0);
    Neighbors::between(
        Rows::new(&lifted, &lifted.all_rows()),
        Rows::new(&mirrored, &mirrored.all_rows()),
        k,
        Norm::Euclidean,
    )
}
