//! Every test of several methods over several data sets.

use crate::{Estimate, Friedman, Posterior, bayesian, holm, ranks, shaffer, wilcoxon};
use base::{Error, Result, limits, refuse};
use itertools::Itertools;
use std::sync::OnceLock;

/// Several methods over several data sets.
#[derive(Debug, Clone)]
pub struct Comparison {
    pub methods: Vec<String>,
    /// A row per data set, in the caller's units and direction.
    pub scores: Vec<Vec<f64>>,
    pub lower_is_better: bool,
    /// Differences within this are practically equivalent, for the Bayesian test.
    pub rope: f64,
    pub friedman: Friedman,
    pub pairs: Vec<Pair>,
    /// One per pair. They cost more than all the rest, and most callers need none.
    posteriors: OnceLock<Vec<Posterior>>,
}

/// The two-sided p-values of one pair of methods.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    /// Positions of methods, with `a` before `b`.
    pub a: usize,
    pub b: usize,
    /// Of the gap between their mean ranks.
    pub p_rank: f64,
    /// `p_rank`, adjusted over all pairs.
    pub p_shaffer: f64,
    pub p_wilcoxon: f64,
    /// `p_wilcoxon`, adjusted over all pairs.
    pub p_holm: f64,
}

/// Whether a row of scores with this label sums up the other rows, and so is no data set.
///
/// ```
/// assert!(stats::is_summary("Mean") && stats::is_summary("Avg. rank"));
/// assert!(!stats::is_summary("meander"));
/// ```
pub fn is_summary(label: &str) -> bool {
    const WORDS: [&str; 14] = [
        "overall", "max", "min", "mean", "average", "avg", "median", "total", "sum", "rank",
        "ranks", "wins", "sd", "std",
    ];
    let first_word = label.trim().split([' ', '.', ':', '(']).next().unwrap_or_default();
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(first_word))
}

/// Refuses the labels of a table whose rows are not one per data set, or whose columns are not all
/// methods. `datasets` may be empty, if the rows have no names.
pub fn check_labels(datasets: &[String], methods: &[String]) -> Result<()> {
    if datasets.iter().any(|name| name.trim().is_empty()) {
        refuse!(
            "a row has scores but no data set's name; name it, or remove it if it is a summary"
        );
    }
    if let Some(name) = datasets.iter().duplicates().next() {
        refuse!(
            "{name:?} has several rows, and the tests need one per data set, because folds and repeats are not independent. Average them first"
        );
    }
    let sums_up = |name: &&String| is_summary(name) && !name.trim().contains(' ');
    if let Some(name) = methods.iter().find(sums_up) {
        refuse!(
            "the column {name:?} looks like a summary; leave it out, or rename it if it is a method"
        );
    }
    Ok(())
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
        let is_whole = |row: &Vec<f64>| {
            row.len() == methods.len() && row.iter().all(|score| score.abs() <= limits::MAGNITUDE)
        };
        if !scores.iter().all(is_whole) {
            refuse!("every data set needs a finite score for every method");
        }
        let in_percent = scores.iter().flatten().any(|score| score.abs() > 2.0);
        let rope = rope.unwrap_or(if in_percent { 1.0 } else { Self::ROPE });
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
        let sign = if lower_is_better { -1.0 } else { 1.0 };
        let merits = scores.iter().map(|row| row.iter().map(|score| sign * score).collect());
        let mut comparison = Self {
            friedman: Friedman::new(&merits.collect_vec())?,
            methods,
            scores,
            lower_is_better,
            rope,
            pairs: Vec::new(),
            posteriors: OnceLock::new(),
        };
        comparison.pairs = comparison.test_pairs();
        Some(comparison)
    }

    fn test_pairs(&self) -> Vec<Pair> {
        let pairs = || (0..self.methods.len()).tuple_combinations();
        let without_copies = self.rank_test_without_copies();
        let p_of_ranks = |(a, b)| self.friedman.pair(a, b).max(without_copies(a, b));
        let p_rank = pairs().map(p_of_ranks).collect_vec();
        let p_shaffer = shaffer(&p_rank, self.methods.len());
        let p_wilcoxon = pairs().map(|(a, b)| wilcoxon(&self.differences(a, b))).collect_vec();
        let p_holm = holm(&p_wilcoxon);
        itertools::izip!(pairs(), p_rank, p_shaffer, p_wilcoxon, p_holm)
            .map(|((a, b), p_rank, p_shaffer, p_wilcoxon, p_holm)| Pair {
                a,
                b,
                p_rank,
                p_shaffer,
                p_wilcoxon,
                p_holm,
            })
            .collect()
    }

    /// Copies of a method, as from a sweep that levels off, stretch the gaps between ranks and are
    /// no evidence. So a pair must differ with each method counted once, too. Without copies, p is 0.
    fn rank_test_without_copies(&self) -> impl Fn(usize, usize) -> f64 + use<> {
        let is_copy = |a: usize, b: usize| self.scores.iter().all(|row| row[a] == row[b]);
        let mut distinct = Vec::new();
        let mut places = Vec::new();
        for method in 0..self.methods.len() {
            let place = distinct.iter().position(|&earlier| is_copy(earlier, method));
            places.push(place.unwrap_or(distinct.len()));
            distinct.extend(place.is_none().then_some(method));
        }
        // The test is two-sided, so the direction of the scores does not matter.
        let row = |row: &Vec<f64>| distinct.iter().map(|&method| row[method]).collect();
        let has_copies = distinct.len() < places.len();
        let friedman =
            has_copies.then(|| Friedman::new(&self.scores.iter().map(row).collect_vec()));
        let friedman = friedman.flatten();
        move |a, b| friedman.as_ref().map_or(0.0, |own| own.pair(places[a], places[b]))
    }

    /// Per data set, the first method's score minus the second's. Rounding error counts as none.
    fn differences(&self, a: usize, b: usize) -> Vec<f64> {
        let difference =
            |row: &Vec<f64>| if ranks::is_tie(row[a], row[b]) { 0.0 } else { row[a] - row[b] };
        self.scores.iter().map(difference).collect()
    }

    /// The differences, with the sign that makes a gain positive.
    fn gains(&self, a: usize, b: usize) -> Vec<f64> {
        if self.lower_is_better { self.differences(b, a) } else { self.differences(a, b) }
    }

    /// The first method's score minus the second's, over the data sets.
    pub fn mean_difference(&self, a: usize, b: usize) -> Estimate {
        Estimate::of(&self.differences(a, b)).expect("at least two data sets")
    }

    /// On how many data sets `a` is ahead of `b`, and behind.
    pub fn wins_and_losses(&self, a: usize, b: usize) -> (usize, usize) {
        let wins = |a, b| self.gains(a, b).iter().filter(|&&gain| gain > 0.0).count();
        (wins(a, b), wins(b, a))
    }

    /// How probable it is that `a` is better than `b`, worse, or practically the same.
    pub fn posterior(&self, a: usize, b: usize) -> Posterior {
        let posteriors = self.posteriors.get_or_init(|| {
            let gains = self.pairs.iter().map(|pair| self.gains(pair.a, pair.b));
            bayesian::posteriors(gains, self.scores.len(), self.rope, Self::POSTERIOR_SAMPLES)
        });
        let forward = posteriors[self.position(a, b)];
        if a < b {
            forward
        } else {
            Posterior { better: forward.worse, worse: forward.better, ..forward }
        }
    }

    /// The tests of two different methods, in either order.
    pub fn pair(&self, a: usize, b: usize) -> &Pair {
        &self.pairs[self.position(a, b)]
    }

    fn position(&self, a: usize, b: usize) -> usize {
        assert_ne!(a, b, "a pair is two different methods");
        self.pairs.partition_point(|pair| (pair.a, pair.b) < (a.min(b), a.max(b)))
    }

    /// The methods from best to worst mean rank.
    pub fn order(&self) -> Vec<usize> {
        let ranks = &self.friedman.mean_ranks;
        (0..ranks.len()).sorted_by(|&a, &b| ranks[a].total_cmp(&ranks[b])).collect()
    }
}
