mod ball;
mod nbdos;

use crate::steps::quota;
use crate::{Fallback, Resampled, Sampler, Train};
use ball::Ball;
use base::params::Bounds;
use base::{Result, Rng, Seed, math, progress};
use nbdos::Nbdos;
use std::sync::Arc;

base::parameters! {
    /// SMOTE for many classes that steers new rows away from directions with other classes in them.
    ///
    /// ```
    /// # use samplers::{Smom, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Smom { k1: 5, ..Default::default() }.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct Smom {
        /// Same-class neighbours to choose a partner from.
        k1: usize = 12 => Bounds::NEIGHBOURS,
        /// Neighbours that decide whether a row is the core of a cluster.
        k2: usize = 8 => Bounds::NEIGHBOURS,
        /// The share of those neighbours that must be of the row's class (rTh).
        r_th: f64 = 0.625 => Bounds::between(0.0, 1.0),
        /// The fewest rows in a cluster (nTh).
        n_th: usize = 10 => Bounds::between(1.0, 1e9),
        /// The bonus for a difficult direction.
        w1: f64 = 0.2 => Bounds::ANY,
        /// How much majority classes count in the penalty, against minority ones.
        w2: f64 = 0.5 => Bounds::ANY,
        /// The penalty per foreign row in a direction.
        r1: f64 = 1.0 / 3.0 => Bounds::ANY,
        /// The penalty for a mix of foreign classes.
        r2: f64 = 0.2 => Bounds::ANY,
    }
}

impl Sampler for Smom {
    const NAME: &'static str = "smom";
    const TITLE: &'static str = "SMOM";
    const REFERENCE: Option<crate::Reference> = Some(crate::Reference::article(
        "T. Zhu and Y. Lin and Y. Liu",
        "Synthetic minority oversampling technique for multiclass imbalance problems",
        "Pattern Recognition",
        2017,
    ));

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let mut rng = seed.rng();
        train.grow_classes(targets, |class, count| {
            self.oversample(train, class, count, &mut rng, &mut output);
        });
        Ok(output)
    }
}

impl Smom {
    fn oversample(
        &self,
        train: &Train,
        class: usize,
        count: usize,
        rng: &mut Rng,
        output: &mut Resampled,
    ) {
        let rows = &train.members[class];
        let mut k1 = self.k1;
        let mut nbdos = Nbdos { k: self.k2, core_share: self.r_th, least_size: self.n_th };
        if rows.len() <= k1 {
            output.report(class, Fallback::too_few_rows(rows.len()));
            k1 = rows.len() - 1;
            nbdos.k = (2 * k1).div_ceil(3);
            nbdos.least_size = nbdos.k;
        }
        let positions = positions_in_class(train);
        let partners = train.partners(class, k1);
        let balls = train.shared("balls", &[class], partners.k(), || {
            Ball::around_members(train, class, &partners)
        });
        let outstanding = nbdos.outstanding(train, class, &positions);
        let safe_weight = self.safe_weight();

        for (member, quota) in quota::spread(count, rows.len(), rng).into_iter().enumerate() {
            if quota == 0 {
                continue;
            }
            progress::checkpoint();
            let seed = rows[member];
            let own_partners = partners.of(member, k1);
            let weigh = |(&partner, ball): (&u32, &Ball)| {
                let partner = positions[partner as usize];
                let is_mutual = || partners.of(partner, k1).contains(&(seed as u32));
                let is_safe = outstanding[member] || (outstanding[partner] && is_mutual());
                if is_safe { safe_weight } else { self.selection_weight(ball) }
            };
            let mut weights: Vec<f64> =
                own_partners.iter().zip(&balls[member]).map(weigh).collect();
            // With no good direction, a trapped seed may also be copied.
            let is_stuck = !outstanding[member] && weights.iter().all(|&weight| weight <= 1.0);
            if weights.is_empty() || is_stuck {
                weights.push(safe_weight);
            }
            let totals = math::running_totals(weights);
            for _ in 0..quota {
                let partner = own_partners.get(rng.weighted(&totals));
                let partner = partner.map_or(seed, |&partner| partner as usize);
                let row = output.add(train, &[seed, partner]);
                for (value, target) in row.iter_mut().zip(train.data.x.row(partner)) {
                    *value += rng.unit() * (target - *value);
                }
            }
        }
    }

    fn safe_weight(&self) -> f64 {
        1.0 + self.w1 / std::f64::consts::E
    }

    fn selection_weight(&self, ball: &Ball) -> f64 {
        let [minority, majority] = [&ball.minority, &ball.majority]
            .map(|group| self.r1 * group.rows_per_own + self.r2 * group.entropy);
        libm::exp(-(minority + self.w2 * majority)) + self.w1 * ball.difficulty
    }
}

/// Each row's position among the members of its class.
fn positions_in_class(train: &Train) -> Arc<Vec<usize>> {
    train.shared("positions", &[], 0, || {
        let mut positions = vec![0; train.data.y.len()];
        for (position, &row) in train.members.iter().flat_map(|rows| rows.iter().enumerate()) {
            positions[row] = position;
        }
        positions
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_equal_worked_values() {
        let smom = Smom::default();
        assert!((smom.safe_weight() - 1.073576).abs() < 1e-6);
        // Three own rows, one of a minority class, and one each of two majority classes.
        let classes = ball::Classes { own: 0, minority: vec![1], majority: vec![2, 3] };
        let ball = Ball::new(&[3, 1, 1, 1], &classes);
        assert!((smom.selection_weight(&ball) - 0.845843).abs() < 1e-6);
    }

    #[test]
    fn a_tie_in_distance_goes_to_the_rows_own_class() {
        // All five rows coincide, and the other class has the lower row numbers.
        let data = base::Labelled {
            x: base::Matrix::new(vec![0.0; 5], 1),
            y: vec![0, 0, 1, 1, 1],
            classes: 2,
        };
        let train = Train::new(&data);
        let outstanding = |k| {
            Nbdos { k, core_share: 1.0, least_size: 1 }.outstanding(&train, 1, &[0, 1, 0, 1, 2])
        };
        assert_eq!(outstanding(2), [true; 3]);
        assert_eq!(outstanding(3), [false; 3]);
    }

    /// As a search of all pairs in NumPy gives. With ties to the lower row it is 404.
    #[test]
    fn flare_has_582_outstanding_rows_outside_its_largest_class() {
        let data = data::Encoder::unscaled(&data::builtin::load("flare").unwrap()).1;
        let mut scaled = data.clone();
        base::Scaler::fit(base::Scale::MinMax, &data.x).apply(&mut scaled.x);
        let train = Train::new(&scaled);
        let nbdos = Nbdos { k: 8, core_share: 0.625, least_size: 1 };
        let positions = positions_in_class(&train);
        let smaller = train.classes_by_size().into_iter().skip(1);
        let rows = smaller.flat_map(|class| nbdos.outstanding(&train, class, &positions));
        assert_eq!(rows.filter(|&is_outstanding| is_outstanding).count(), 582);
    }

    #[test]
    fn only_large_pure_clusters_are_outstanding() {
        // A run of four, a run of three, and one row among the other class.
        let values = vec![0.0, 0.1, 0.2, 0.3, 5.0, 5.1, 5.2, 9.0, 8.9, 9.1, 9.2];
        let data = base::Labelled {
            x: base::Matrix::new(values, 1),
            y: [&[0; 8][..], &[1; 3]].concat(),
            classes: 2,
        };
        let train = Train::new(&data);
        let outstanding = |least_size| {
            Nbdos { k: 2, core_share: 1.0, least_size }.outstanding(&train, 0, &data.x.all_rows())
        };
        assert_eq!(outstanding(4), [true, true, true, true, false, false, false, false]);
        assert_eq!(outstanding(3), [true, true, true, true, true, true, true, false]);
    }
}
