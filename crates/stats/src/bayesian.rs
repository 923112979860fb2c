//! Benavoli et al.'s Bayesian signed-rank test, by sampling.
//!
//! A sample gives each difference a Dirichlet weight, and weighs the pairs of differences whose mean
//! is below, within and above the region of practical equivalence. The weights are exchangeable, so
//! they can go to the differences in sorted order. Then all pairs of methods share one sample's
//! running totals, and each needs only a product of two totals per corner of a [`Staircase`].

use base::{Rng, Seed, math};
use itertools::Itertools;

/// Samples that are weighed side by side, in vector registers.
const LANES: usize = 32;
type Lanes = [f32; LANES];
/// Pairs of methods that share their draws. More would only take memory.
const BATCH: usize = 2048;

/// How probable it is that each outcome is the most common one on new data sets.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Posterior {
    pub worse: f64,
    pub equivalent: f64,
    pub better: f64,
}

/// Differences within `rope` of zero count as practically equivalent. The prior is half an
/// observation at zero.
///
/// Sampling stops once every standard error is as small as `samples` draws guarantee, which is
/// sooner for a clear outcome.
pub fn bayesian_signed_rank(differences: &[f64], rope: f64, samples: usize) -> Posterior {
    posteriors([differences.to_vec()].into_iter(), differences.len(), rope, samples)[0]
}

/// [`bayesian_signed_rank`] for many pairs of methods, each with a difference per data set.
pub(crate) fn posteriors(
    pairs: impl Iterator<Item = Vec<f64>>,
    datasets: usize,
    rope: f64,
    samples: usize,
) -> Vec<Posterior> {
    let mut posteriors = Vec::new();
    for batch in &pairs.chunks(BATCH) {
        let mut tallies = batch.map(|differences| Tally::new(differences, rope)).collect_vec();
        let mut unsettled = tallies.iter_mut().collect_vec();
        let mut rng = Seed(0).rng();
        while !unsettled.is_empty() {
            let weights = Weights::draw(datasets, &mut rng);
            for tally in &mut unsettled {
                tally.add(&weights);
            }
            unsettled.retain(|tally| !tally.is_settled(samples));
        }
        posteriors.extend(tallies.iter().map(Tally::posterior));
    }
    posteriors
}

/// Gamma draws, which are Dirichlet weights but for a common divisor that would cancel.
struct Weights {
    prior: Lanes,
    /// The weight of the smallest so many differences, from none to all.
    totals: Vec<Lanes>,
}

impl Weights {
    fn draw(datasets: usize, rng: &mut Rng) -> Self {
        let prior = std::array::from_fn(|_| (rng.normal().powi(2) / 2.0) as f32);
        let mut totals = vec![[0.0; LANES]];
        for last in 0..datasets {
            totals.push(totals[last].map(|total| total - libm::logf((1.0 - rng.unit()) as f32)));
        }
        Self { prior, totals }
    }
}

/// The pairs of sorted differences whose sum is low, by some bound. The larger a difference, the
/// fewer partners it has, so they form a staircase that is symmetric about its diagonal.
#[derive(PartialEq)]
struct Staircase {
    /// So many of the smallest differences all pair with each other.
    square: usize,
    /// The rest of one side.
    steps: Vec<Step>,
    /// The partners of the prior's observation, and whether it pairs with itself.
    prior_partners: usize,
    has_prior: bool,
}

/// The differences from the last step up to `end` pair with the smallest `partners`.
#[derive(PartialEq)]
struct Step {
    end: usize,
    partners: usize,
}

impl Staircase {
    fn new(sorted: &[f64], is_low: impl Fn(f64) -> bool) -> Self {
        let partners_of = |own: f64| sorted.partition_point(|other| is_low(own + other));
        let square = sorted.partition_point(|own| is_low(own + own));
        let steps = (square..sorted.len())
            .map(|own| Step { end: own + 1, partners: partners_of(sorted[own]) })
            .take_while(|step| step.partners > 0)
            .coalesce(
                |step, next| {
                    if step.partners == next.partners { Ok(next) } else { Err((step, next)) }
                },
            )
            .collect();
        Self { square, steps, prior_partners: partners_of(0.0), has_prior: is_low(0.0) }
    }

    fn weigh(&self, Weights { prior, totals }: &Weights) -> Lanes {
        let square = &totals[self.square];
        let mut side: Lanes =
            std::array::from_fn(|lane| prior[lane] * totals[self.prior_partners][lane]);
        let mut start = square;
        for step in &self.steps {
            let end = &totals[step.end];
            let partners = &totals[step.partners];
            for lane in 0..LANES {
                side[lane] += (end[lane] - start[lane]) * partners[lane];
            }
            start = end;
        }
        let prior = if self.has_prior { prior } else { &[0.0; LANES] };
        std::array::from_fn(|lane| {
            square[lane] * square[lane] + prior[lane] * prior[lane] + 2.0 * side[lane]
        })
    }
}

/// The pairs of differences whose mean is below a bound. Those on it count half.
struct Below {
    strictly: Staircase,
    /// Only if some pair is on the bound.
    or_on: Option<Staircase>,
}

impl Below {
    fn new(sorted: &[f64], bound: f64) -> Self {
        let strictly = Staircase::new(sorted, |sum| sum < 2.0 * bound);
        let or_on = Staircase::new(sorted, |sum| sum <= 2.0 * bound);
        Self { or_on: (or_on != strictly).then_some(or_on), strictly }
    }

    fn weigh(&self, weights: &Weights) -> Lanes {
        let strictly = self.strictly.weigh(weights);
        let Some(or_on) = &self.or_on else { return strictly };
        let or_on = or_on.weigh(weights);
        std::array::from_fn(|lane| (strictly[lane] + or_on[lane]) / 2.0)
    }
}

/// One pair of methods, and how many samples each outcome has won.
struct Tally {
    worse: Below,
    not_better: Below,
    /// Equivalent, worse and better.
    wins: [usize; 3],
}

impl Tally {
    fn new(mut differences: Vec<f64>, rope: f64) -> Self {
        differences.sort_unstable_by(f64::total_cmp);
        // Methods with the same scores are equivalent, even if nothing else would be.
        let is_same = differences.iter().all(|&difference| difference == 0.0);
        let rope = if is_same { f64::INFINITY } else { rope };
        Self {
            worse: Below::new(&differences, -rope),
            not_better: Below::new(&differences, rope),
            wins: [0; 3],
        }
    }

    fn add(&mut self, weights: &Weights) {
        let worse = self.worse.weigh(weights);
        let not_better = self.not_better.weigh(weights);
        let observed = &weights.totals[weights.totals.len() - 1];
        for lane in 0..LANES {
            let total = weights.prior[lane] + observed[lane];
            let equivalent = not_better[lane] - worse[lane];
            let better = total * total - not_better[lane];
            self.wins[math::argmax(&[equivalent, worse[lane], better])] += 1;
        }
    }

    /// Whether no share varies more than one half would over `samples` draws. Agresti and Coull's
    /// two extra wins and losses keep an outcome that has not won yet from looking impossible.
    fn is_settled(&self, samples: usize) -> bool {
        let drawn = self.wins.iter().sum::<usize>() as f64;
        self.wins.iter().all(|&wins| {
            let share = (wins as f64 + 2.0) / (drawn + 4.0);
            share * (1.0 - share) / drawn <= 0.25 / samples as f64
        })
    }

    fn posterior(&self) -> Posterior {
        let drawn: usize = self.wins.iter().sum();
        let [equivalent, worse, better] = self.wins.map(|wins| wins as f64 / drawn as f64);
        Posterior { worse, equivalent, better }
    }
}
