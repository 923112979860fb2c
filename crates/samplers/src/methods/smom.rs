use crate::steps::quota;
use crate::{Fallback, Resampled, Sampler, Train};
use base::params::Bounds;
use base::{Result, Seed, math};
use neighbors::{Collector, Hit, Neighbors, Norm, Rows, dot};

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

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let (mut output, mut rng) = (Resampled::start(train, targets), seed.rng());
        let positions = train.shared("positions", &[], 0, || {
            let mut positions = vec![0; train.data.y.len()];
            train
                .members
                .iter()
                .flat_map(|rows| rows.iter().enumerate())
                .for_each(|(position, &row)| positions[row] = position);
            positions
        });
        for (class, count) in train.shortfalls(targets) {
            let rows = &train.members[class];
            let mut smom = self.clone();
            if rows.len() <= self.k1 {
                output.report(
                    class,
                    if rows.len() == 1 { Fallback::COPIED } else { Fallback::FEWER_NEIGHBOURS },
                );
                smom.k1 = rows.len() - 1;
                (smom.k2, smom.n_th) = ((2 * smom.k1).div_ceil(3), (2 * smom.k1).div_ceil(3));
            }
            let partners = train.partners(class, smom.k1);
            let balls = train.shared("balls", &[class], partners.k(), || {
                Ball::around_members(train, class, &partners)
            });
            let outstanding = smom.outstanding(train, class, &positions);
            for (member, quota) in quota::spread(count, rows.len(), &mut rng)
                .into_iter()
                .enumerate()
                .filter(|&(_, quota)| quota > 0)
            {
                let (seed, own_partners) = (rows[member], partners.of(member, smom.k1));
                let weigh = |(&partner, ball): (&u32, &Ball)| {
                    let partner = positions[partner as usize];
                    let safe = outstanding[member]
                        || (outstanding[partner]
                            && partners.of(partner, smom.k1).contains(&(seed as u32)));
                    if safe { self.safe_weight() } else { self.weight(ball) }
                };
                let mut weights: Vec<f64> =
                    own_partners.iter().zip(&balls[member]).map(weigh).collect();
                // With no good direction, a trapped seed may also be copied.
                if weights.is_empty()
                    || (!outstanding[member] && weights.iter().all(|&weight| weight <= 1.0))
                {
                    weights.push(self.safe_weight());
                }
                let totals = math::running_totals(weights);
                for _ in 0..quota {
                    let partner = own_partners
                        .get(rng.weighted(&totals))
                        .map_or(seed, |&partner| partner as usize);
                    for (value, target) in output
                        .add(train, &[seed, partner])
                        .iter_mut()
                        .zip(train.data.x.row(partner))
                    {
                        *value += rng.unit() * (target - *value);
                    }
                }
            }
        }
        Ok(output)
    }
}

impl Smom {
    fn safe_weight(&self) -> f64 {
        1.0 + self.w1 / std::f64::consts::E
    }

    fn weight(&self, ball: &Ball) -> f64 {
        let [minority, majority] = [0, 1]
            .map(|group| self.r1 * ball.foreign_per_own[group] + self.r2 * ball.entropies[group]);
        libm::exp(-(minority + self.w2 * majority)) + self.w1 * ball.difficulty
    }

    /// NBDOS clustering. Per member of the class: is it in a cluster of at least `n_th` rows?
    fn outstanding(&self, train: &Train, class: usize, positions: &[usize]) -> Vec<bool> {
        let (members, around) = (train.members[class].len(), train.surroundings(class, self.k2));
        let fellows = |member: usize| {
            let rows = around.of(member, self.k2).iter().map(|&row| row as usize);
            rows.filter(|&row| train.data.y[row] == class).map(|row| positions[row])
        };
        let is_core: Vec<bool> = (0..members)
            .map(|member| {
                fellows(member).count() as f64 >= self.r_th * train.clamp(self.k2) as f64 - 1e-9
            })
            .collect();
        let cores = || (0..members).filter(|&member| is_core[member]);

        // Neighbouring cores reach each other both ways, so a cluster is a connected set of cores,
        // named by the first, with the other rows that no earlier cluster has reached.
        let mut leaders: Vec<usize> = (0..members).collect();
        for core in cores() {
            for fellow in fellows(core).filter(|&fellow| is_core[fellow]) {
                let (own, other) = (leader(&mut leaders, core), leader(&mut leaders, fellow));
                leaders[own.max(other)] = own.min(other);
            }
        }
        let mut cluster_of = vec![members; members];
        for core in cores() {
            let cluster = leader(&mut leaders, core);
            fellows(core)
                .chain([core])
                .for_each(|member| cluster_of[member] = cluster_of[member].min(cluster));
        }
        let sizes = base::class_counts(&cluster_of, members + 1);
        cluster_of.iter().map(|&cluster| cluster < members && sizes[cluster] >= self.n_th).collect()
    }
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}

/// What lies in the ball whose diameter joins a seed and a partner. Pairs are for the other
/// minority classes and then the majority classes.
struct Ball {
    foreign_per_own: [f64; 2],
    entropies: [f64; 2],
    difficulty: f64,
}

impl Ball {
    /// Per member of the class, a ball per partner.
    fn around_members(train: &Train, class: usize, partners: &Neighbors) -> Vec<Vec<Ball>> {
        let (x, rows) = (&train.data.x, &train.members[class]);
        let present = train.classes_by_size();
        let mean_size = (x.rows() as f64 / present.len() as f64).round() as usize;
        let others = present.iter().filter(|&&other| other != class);
        let groups: [Vec<usize>; 2] = <(Vec<usize>, Vec<usize>)>::into(
            others.partition(|&&other| train.members[other].len() < mean_size),
        );
        let mut balls: Vec<Vec<Ball>> = rows.iter().map(|_| Vec::new()).collect();
        neighbors::search(
            Rows::new(x, &x.all_rows()),
            Rows::new(x, rows),
            Norm::Euclidean,
            |member| Census::new(train, rows[member], partners.of(member, partners.k())),
            |_, census| {
                census
                    .counts
                    .chunks_exact(train.data.classes)
                    .map(|counts| Ball::new(counts, class, &groups))
                    .collect()
            },
            |member, own| balls[member] = own,
        );
        balls
    }

    fn new(counts: &[u32], class: usize, groups: &[Vec<usize>; 2]) -> Self {
        let own = f64::from(counts[class]);
        let foreign = groups
            .each_ref()
            .map(|group| group.iter().map(|&other| f64::from(counts[other])).sum::<f64>());
        let entropies = [0, 1].map(|group| {
            let shares = groups[group]
                .iter()
                .map(|&other| f64::from(counts[other]) / foreign[group])
                .filter(|&share| share > 0.0 && share < 1.0);
            shares
                .map(|share| -share * libm::log2(share) / libm::log2(groups[group].len() as f64))
                .sum()
        });
        Self {
            foreign_per_own: foreign.map(|rows| rows / own),
            entropies,
            difficulty: libm::exp(-own / (own + foreign[0] + foreign[1])),
        }
    }
}

/// Counts the rows of each class in each of one seed's balls. None is further from the seed than
/// the partner is.
struct Census<'a> {
    data: &'a base::Labelled,
    seed: &'a [f64],
    /// From the seed to each partner, nearest first.
    diameters: Vec<f64>,
    lengths: Vec<f64>,
    offset: Vec<f64>,
    counts: Vec<u32>,
}

impl<'a> Census<'a> {
    fn new(train: &Train<'a>, seed: usize, partners: &[u32]) -> Self {
        let (data, seed) = (train.data, train.data.x.row(seed));
        let ends = || partners.iter().map(|&partner| data.x.row(partner as usize));
        Self {
            data,
            seed,
            diameters: ends()
                .flat_map(|end| end.iter().zip(seed).map(|(end, seed)| end - seed))
                .collect(),
            lengths: ends().map(|end| Norm::Euclidean.distance(seed, end)).collect(),
            offset: seed.to_vec(),
            counts: vec![0; partners.len() * data.classes],
        }
    }
}

impl Collector for Census<'_> {
    fn reach(&self) -> f64 {
        self.lengths.last().copied().unwrap_or(0.0)
    }

    #[inline(always)]
    fn offer(&mut self, hit: Hit) -> bool {
        self.offset
            .iter_mut()
            .zip(self.data.x.row(hit.row))
            .zip(self.seed)
            .for_each(|((offset, value), seed)| *offset = value - seed);
        // Rows exactly on the sphere are common in gridded data, and rounding must not lose them.
        let square = hit.distance * hit.distance * (1.0 - 1e-12);
        for ball in
            (0..self.lengths.len()).rev().take_while(|&ball| self.lengths[ball] >= hit.distance)
        {
            let inside = square <= dot(&self.offset, &self.diameters[ball * self.seed.len()..]);
            self.counts[ball * self.data.classes + self.data.y[hit.row]] += u32::from(inside);
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_equal_worked_values() {
        let smom = Smom::default();
        assert!((smom.safe_weight() - 1.073576).abs() < 1e-6);
        // Three own rows, one of a minority class, and one each of two majority classes.
        let ball = Ball::new(&[3, 1, 1, 1], 0, &[vec![1], vec![2, 3]]);
        assert!((smom.weight(&ball) - 0.845843).abs() < 1e-6);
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
        let outstanding = |n_th| {
            Smom { k2: 2, r_th: 1.0, n_th, ..Default::default() }.outstanding(
                &Train::new(&data),
                0,
                &data.x.all_rows(),
            )
        };
        assert_eq!(outstanding(4), [true, true, true, true, false, false, false, false]);
        assert_eq!(outstanding(3), [true, true, true, true, true, true, true, false]);
    }
}
