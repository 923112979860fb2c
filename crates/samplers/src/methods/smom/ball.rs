//! What lies between a seed and each of its partners.

use crate::Train;
use base::Labelled;
use neighbors::{Collector, Hit, Neighbors, Norm, Rows, dot};

/// The ball whose diameter joins a seed and a partner.
pub struct Ball {
    pub minority: Intruders,
    pub majority: Intruders,
    pub difficulty: f64,
}

/// A ball's rows from some classes other than the seed's.
pub struct Intruders {
    rows: f64,
    pub rows_per_own: f64,
    /// Of their classes, from 0 to 1.
    pub entropy: f64,
}

/// The seed's class, and the others that have rows, by whether they are below the mean size.
pub struct Classes {
    pub own: usize,
    pub minority: Vec<usize>,
    pub majority: Vec<usize>,
}

impl Ball {
    /// Per member of the class, a ball per partner.
    pub fn around_members(train: &Train, class: usize, partners: &Neighbors) -> Vec<Vec<Ball>> {
        let x = &train.data.x;
        let rows = &train.members[class];
        let present = train.classes_by_size();
        let mean_size = (x.rows() as f64 / present.len() as f64).round() as usize;
        let others = present.iter().filter(|&&other| other != class);
        let (minority, majority) =
            others.partition(|&&other| train.members[other].len() < mean_size);
        let classes = Classes { own: class, minority, majority };

        let mut balls: Vec<Vec<Ball>> = rows.iter().map(|_| Vec::new()).collect();
        neighbors::search(
            Rows::new(x, &x.all_rows()),
            Rows::new(x, rows),
            Norm::Euclidean,
            |member| ClassCounter::new(train.data, rows[member], partners.of(member, partners.k())),
            |_, counter| {
                let per_ball = counter.counts.chunks_exact(train.data.classes);
                per_ball.map(|counts| Ball::new(counts, &classes)).collect()
            },
            |member, own| balls[member] = own,
        );
        balls
    }

    /// `counts` has the ball's rows per class.
    pub fn new(counts: &[u32], classes: &Classes) -> Self {
        let own = f64::from(counts[classes.own]);
        let minority = Intruders::new(counts, &classes.minority, own);
        let majority = Intruders::new(counts, &classes.majority, own);
        let difficulty = libm::exp(-own / (own + minority.rows + majority.rows));
        Self { minority, majority, difficulty }
    }
}

impl Intruders {
    fn new(counts: &[u32], classes: &[usize], own: f64) -> Self {
        let counts = classes.iter().map(|&class| f64::from(counts[class]));
        let rows: f64 = counts.clone().sum();
        let shares = counts.map(|count| count / rows).filter(|&share| share > 0.0 && share < 1.0);
        let term = |share: f64| -share * libm::log2(share) / libm::log2(classes.len() as f64);
        Self { rows, rows_per_own: rows / own, entropy: shares.map(term).sum() }
    }
}

/// Counts the rows of each class in each of one seed's balls. None is further from the seed than
/// the partner is.
struct ClassCounter<'a> {
    data: &'a Labelled,
    seed: &'a [f64],
    /// From the seed to each partner, nearest first.
    diameters: Vec<f64>,
    lengths: Vec<f64>,
    /// From the seed to the row that is being counted.
    offset: Vec<f64>,
    counts: Vec<u32>,
}

impl<'a> ClassCounter<'a> {
    fn new(data: &'a Labelled, seed: usize, partners: &[u32]) -> Self {
        let seed = data.x.row(seed);
        let mut diameters = Vec::with_capacity(partners.len() * seed.len());
        let mut lengths = Vec::with_capacity(partners.len());
        for &partner in partners {
            let end = data.x.row(partner as usize);
            diameters.extend(end.iter().zip(seed).map(|(end, seed)| end - seed));
            lengths.push(Norm::Euclidean.distance(seed, end));
        }
        let counts = vec![0; partners.len() * data.classes];
        Self { data, seed, diameters, lengths, offset: seed.to_vec(), counts }
    }
}

impl Collector for ClassCounter<'_> {
    fn reach(&self) -> f64 {
        self.lengths.last().copied().unwrap_or(0.0)
    }

    #[inline(always)]
    fn offer(&mut self, hit: Hit) -> bool {
        let coordinates = self.data.x.row(hit.row).iter().zip(self.seed);
        for (offset, (value, seed)) in self.offset.iter_mut().zip(coordinates) {
            *offset = value - seed;
        }
        // Rows exactly on the sphere are common in gridded data, and rounding must not lose them.
        let square = hit.distance * hit.distance * (1.0 - 1e-12);
        let largest_first = (0..self.lengths.len()).rev();
        for ball in largest_first.take_while(|&ball| self.lengths[ball] >= hit.distance) {
            let inside = square <= dot(&self.offset, &self.diameters[ball * self.seed.len()..]);
            self.counts[ball * self.data.classes + self.data.y[hit.row]] += u32::from(inside);
        }
        false
    }
}
