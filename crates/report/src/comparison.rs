use base::{Error, Result, limits, refuse};
use itertools::Itertools;
use stats::{Estimate, Friedman, Posterior};

/// Several methods over several data sets.
pub struct Comparison {
    pub methods: Vec<String>,
    /// A row per data set, in the caller's units and direction.
    pub scores: Vec<Vec<f64>>,
    pub lower_is_better: bool,
    /// Differences within this are practically equivalent, for the Bayesian test.
    pub rope: f64,
    pub friedman: Friedman,
    pub pairs: Vec<Pair>,
}

pub struct Pair {
    /// Positions of methods, with `a` before `b`.
    pub a: usize,
    pub b: usize,
    pub p_rank: f64,
    pub p_shaffer: f64,
    pub p_wilcoxon: f64,
    pub p_holm: f64,
}

impl Comparison {
    /// One point, for scores from 0 to 1.
    pub const ROPE: f64 = 0.01;
    const POSTERIOR_SAMPLES: usize = 10_000;

    /// For a user's own table. Without a `rope`, scores above 2 are taken to be percentages.
    pub fn checked(
        methods: Vec<String>,
        scores: Vec<Vec<f64>>,
        lower_is_better: bool,
        rope: Option<f64>,
    ) -> Result<Self> {
        if methods.len() > limits::METHODS || scores.len() > limits::DATASETS {
            refuse!("the limit is {} methods and {} data sets", limits::METHODS, limits::DATASETS);
        }
        if !scores.iter().all(|row| {
            row.len() == methods.len() && row.iter().all(|score| score.abs() <= limits::MAGNITUDE)
        }) {
            refuse!("every data set needs a finite score for every method");
        }
        let rope = rope.unwrap_or(if scores.iter().flatten().any(|score| score.abs() > 2.0) {
            1.0
        } else {
            Self::ROPE
        });
        if !(0.0..=limits::MAGNITUDE).contains(&rope) {
            refuse!("`rope` must be a number, 0 or more");
        }
        Self::new(methods, scores, lower_is_better, rope).ok_or_else(|| {
            Error::Input("a comparison needs at least two methods and two data sets".to_owned())
        })
    }

    /// `None` without two methods and two data sets.
    pub fn new(
        methods: Vec<String>,
        scores: Vec<Vec<f64>>,
        lower_is_better: bool,
        rope: f64,
    ) -> Option<Self> {
        let merits: Vec<Vec<f64>> = scores
            .iter()
            .map(|row| {
                row.iter().map(|&score| if lower_is_better { -score } else { score }).collect()
            })
            .collect();
        let mut comparison = Self {
            friedman: Friedman::new(&merits)?,
            methods,
            scores,
            lower_is_better,
            rope,
            pairs: Vec::new(),
        };
        let pairs: Vec<(usize, usize)> =
            (0..comparison.methods.len()).tuple_combinations().collect();
        let rank: Vec<f64> = pairs.iter().map(|&(a, b)| comparison.friedman.pair(a, b)).collect();
        let wilcoxon: Vec<f64> =
            pairs.iter().map(|&(a, b)| stats::wilcoxon(&comparison.differences(a, b))).collect();
        let (shaffer, holm) =
            (stats::shaffer(&rank, comparison.methods.len()), stats::holm(&wilcoxon));
        let pair = |(i, (a, b)): (usize, (usize, usize))| Pair {
            a,
            b,
            p_rank: rank[i],
            p_shaffer: shaffer[i],
            p_wilcoxon: wilcoxon[i],
            p_holm: holm[i],
        };
        comparison.pairs = pairs.into_iter().enumerate().map(pair).collect();
        Some(comparison)
    }

    /// Per data set, the first method's score minus the second's. Rounding error counts as none.
    fn differences(&self, a: usize, b: usize) -> Vec<f64> {
        self.scores
            .iter()
            .map(|row| {
                if (row[a] - row[b]).abs() <= 1e-12 * row[a].abs() { 0.0 } else { row[a] - row[b] }
            })
            .collect()
    }

    pub fn mean_difference(&self, a: usize, b: usize) -> Estimate {
        Estimate::of(&self.differences(a, b)).expect("at least two data sets")
    }

    /// The same, with the sign that makes a gain positive.
    fn gains(&self, a: usize, b: usize) -> Vec<f64> {
        if self.lower_is_better { self.differences(b, a) } else { self.differences(a, b) }
    }

    pub fn wins_and_losses(&self, a: usize, b: usize) -> (usize, usize) {
        let wins = |a, b| self.gains(a, b).iter().filter(|&&gain| gain > 0.0).count();
        (wins(a, b), wins(b, a))
    }

    /// How probable it is that `a` is better than `b`, worse, or practically the same.
    pub fn posterior(&self, a: usize, b: usize) -> Posterior {
        stats::bayesian_signed_rank(&self.gains(a, b), self.rope, Self::POSTERIOR_SAMPLES)
    }

    /// The tests of two different methods, in either order.
    pub fn pair(&self, a: usize, b: usize) -> &Pair {
        &self.pairs[self.pairs.partition_point(|pair| (pair.a, pair.b) < (a.min(b), a.max(b)))]
    }

    /// The methods from best to worst mean rank.
    pub fn order(&self) -> Vec<usize> {
        let ranks = &self.friedman.mean_ranks;
        (0..ranks.len()).sorted_by(|&a, &b| ranks[a].total_cmp(&ranks[b])).collect()
    }
}
