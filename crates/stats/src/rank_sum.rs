//! The null distribution of a sum of independent whole numbers, each as likely negative as positive.

use statrs::distribution::{ContinuousCDF, Normal};

/// Multiplications that an exact distribution may cost. A sum past this has so many terms that the
/// normal distribution fits it.
const MOST_WORK: usize = 100_000_000;

#[derive(Debug, Clone, Copy)]
struct Outcome {
    size: usize,
    chance: f64,
}

/// One term of the sum: its possible sizes, rising. Its sign is a coin toss.
#[derive(Debug, Clone)]
pub(crate) struct Term(Vec<Outcome>);

impl Term {
    /// From how often each size occurs, starting at 0.
    pub fn from_counts(counts: &[usize]) -> Self {
        let total: usize = counts.iter().sum();
        let possible = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        let outcome = |(size, &count)| Outcome { size, chance: count as f64 / total as f64 };
        Self(possible.map(outcome).collect())
    }

    fn largest(&self) -> usize {
        self.0.last().map_or(0, |outcome| outcome.size)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct RankSum {
    /// Every possible sum is a multiple of this.
    step: usize,
    tails: Tails,
}

#[derive(Debug, Clone)]
enum Tails {
    /// The chance of at least so many steps, from 0.
    Exact(Vec<f64>),
    Normal {
        deviation: f64,
        spacing: usize,
    },
}

impl RankSum {
    pub fn new(terms: Vec<Term>) -> Self {
        let outcomes = || terms.iter().flat_map(|term| &term.0);
        let step = common_divisor(outcomes().map(|outcome| outcome.size)).max(1);
        let reach = terms.iter().map(Term::largest).sum::<usize>() / step;
        if outcomes().count().saturating_mul(2 * reach) <= MOST_WORK {
            return Self { step, tails: Tails::Exact(upper_tails(&terms, step)) };
        }
        let variance: f64 =
            outcomes().map(|outcome| outcome.chance * outcome.size.pow(2) as f64).sum();
        // A term can move the sum by changing its sign or its size.
        let moves = terms
            .iter()
            .flat_map(|term| term.0.iter().map(|outcome| term.largest() + outcome.size));
        let spacing = common_divisor(moves);
        Self { step, tails: Tails::Normal { deviation: variance.sqrt(), spacing } }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.tails, Tails::Exact(_))
    }

    /// The chance of a sum at least this far from zero.
    pub fn p(&self, distance: usize) -> f64 {
        match self.tails {
            Tails::Exact(_) if distance == 0 => 1.0,
            Tails::Exact(ref tails) => (2.0 * tails[distance / self.step]).min(1.0),
            Tails::Normal { deviation, spacing } => normal_p(distance, deviation, spacing),
        }
    }
}

/// The two-sided normal p-value, corrected for continuity where possible sums lie `spacing` apart.
pub(crate) fn normal_p(distance: usize, deviation: f64, spacing: usize) -> f64 {
    let corrected = (distance as f64 - spacing as f64 / 2.0).max(0.0);
    2.0 * Normal::standard().sf(corrected / deviation)
}

/// The greatest one; 0 if there are only zeros.
pub(crate) fn common_divisor(numbers: impl Iterator<Item = usize>) -> usize {
    fn euclid(a: usize, b: usize) -> usize {
        if b == 0 { a } else { euclid(b, a % b) }
    }
    numbers.fold(0, euclid)
}

fn upper_tails(terms: &[Term], step: usize) -> Vec<f64> {
    // The chance of each sum so far, with zero in the middle.
    let mut chances = vec![1.0];
    for term in terms {
        let middle = term.largest() / step;
        let mut next = vec![0.0; chances.len() + 2 * middle];
        for outcome in &term.0 {
            for shift in [middle - outcome.size / step, middle + outcome.size / step] {
                for (sum, chance) in next[shift..].iter_mut().zip(&chances) {
                    *sum += chance * (outcome.chance / 2.0);
                }
            }
        }
        chances = next;
    }
    let mut tails = chances.split_off(chances.len() / 2);
    for steps in (1..tails.len()).rev() {
        tails[steps - 1] += tails[steps];
    }
    tails
}
