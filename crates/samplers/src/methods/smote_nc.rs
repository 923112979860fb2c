mod distance;
mod levels;

use crate::steps::interpolate::{Interpolator, towards};
use crate::steps::{quota, scan};
use crate::{Fallback, Resampled, Sampler, Smote, Train};
use base::params::{Bounds, Reference};
use base::{Result, Rng, Seed, progress};
use distance::Distance;
use levels::Category;

base::parameters! {
    /// SMOTE for tables with categories: a new row takes the level that most of its seed's neighbours have.
    ///
    /// ```
    /// # use samplers::{SmoteNc, Request, Sampler};
    /// let x = ndarray::array![[0.1, 7.0], [0.2, 8.0], [0.3, 8.0], [0.7, 9.0], [0.9, 7.0]];
    /// let request = Request { categories: vec![1], ..Request::default() };
    /// let resampled = SmoteNc { k: 1 }.fit_resample(x.view(), &[0, 0, 0, 1, 1], &request).unwrap();
    /// assert!([7.0, 9.0].contains(&resampled.x[[5, 1]]));
    /// ```
    pub struct SmoteNc {
        /// Same-class neighbours that vote on levels, and to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for SmoteNc {
    const NAME: &'static str = "smote-nc";
    const TITLE: &'static str = "SMOTE-NC";
    const REFERENCE: Option<Reference> = Smote::REFERENCE;
    const TAKES_CATEGORIES: bool = true;

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut rng = seed.child("smote-nc", 0).rng();
        if train.categories.is_empty() {
            let mut smote = Interpolator::new(train, targets, self.k, rng);
            train.grow_classes(targets, |class, count| {
                smote.output.report(class, "no column is a category, so plain SMOTE was used");
                smote.evenly(class, count);
            });
            return Ok(smote.output);
        }
        let mut output = Resampled::start(train, targets);
        train.grow_classes(targets, |class, count| {
            self.grow(train, class, count, &mut rng, &mut output);
        });
        Ok(output)
    }
}

impl SmoteNc {
    fn grow(
        &self,
        train: &Train,
        class: usize,
        count: usize,
        rng: &mut Rng,
        output: &mut Resampled,
    ) {
        let x = &train.data.x;
        let members = &train.members[class];
        if members.len() <= self.k {
            output.report(class, Fallback::too_few_rows(members.len()));
        }
        let categories: Vec<Category> =
            train.categories.iter().map(|columns| Category::new(x, members, columns)).collect();
        let distance = Distance::new(train, members, &categories);
        let nearest = scan::least_costs(members.len(), members.len(), self.k, |member, costs| {
            distance.write_squares(member, costs);
            costs[member] = f64::INFINITY;
        });
        let quotas = quota::spread(count, members.len(), rng);
        for (member, quota) in quotas.into_iter().enumerate().filter(|&(_, quota)| quota > 0) {
            progress::checkpoint();
            let mut voters: Vec<usize> = nearest[member].iter().map(|hit| hit.row).collect();
            // Without numbers, the seed would otherwise have no part in the new row.
            if voters.is_empty() || !distance.has_numbers() {
                voters.push(member);
            }
            let winners: Vec<Vec<usize>> =
                categories.iter().map(|category| category.most_frequent(&voters)).collect();
            for _ in 0..quota {
                let partner = members[rng.pick(&voters)];
                let row = output.add(train, &[members[member], partner]);
                towards(row, x.row(partner), rng.unit());
                for (columns, winners) in train.categories.iter().zip(&winners) {
                    let donor = x.row(members[rng.pick(winners)]);
                    row[columns.clone()].copy_from_slice(&donor[columns.clone()]);
                }
            }
        }
    }
}
