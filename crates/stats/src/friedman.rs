//! Friedman's test of several methods over several data sets, and its pairwise rank tests.

use crate::rank_sum::{RankSum, Term};
use crate::ranks::{doubled_ranks, is_tie, ranks};
use crate::{Test, permutation};
use itertools::Itertools;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

/// Where the p-value of Friedman's test comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NullDistribution {
    /// Every order of each data set's ranks.
    Exact,
    /// A seeded sample of those orders.
    Permutation,
    /// χ², with the correction for ties.
    TieCorrected,
    /// χ² for Friedman's statistic, F for Iman and Davenport's, and the normal for pairs.
    Asymptotic,
}

/// Friedman's test. The statistics have no correction for ties; the p-values allow for them.
#[derive(Debug, Clone)]
pub struct Friedman {
    pub mean_ranks: Vec<f64>,
    pub chi_squared: Test,
    /// A rising function of χ², so its p-value differs only if the distribution is asymptotic.
    pub iman_davenport: Test,
    pub distribution: NullDistribution,
    datasets: usize,
    /// Of the gap between two methods' sums of doubled ranks; `None` where the normal will do.
    gap: Option<RankSum>,
}

impl Friedman {
    /// Takes a row of scores per data set. `None` without two data sets and two methods, or if the
    /// rows differ in length.
    pub fn new(scores: &[Vec<f64>]) -> Option<Self> {
        let datasets = scores.len();
        let methods = scores.iter().map(Vec::len).all_equal_value().ok()?;
        if datasets < 2 || methods < 2 {
            return None;
        }
        let n = datasets as f64;
        let k = methods as f64;
        let mean_ranks = Self::mean_ranks(scores);
        let spread = crate::summary::squares_about_mean(&mean_ranks);
        let statistic = 12.0 * n / (k * (k + 1.0)) * spread;
        let chi_squared = ChiSquared::new(k - 1.0).ok()?;
        let freedom = (methods - 1, (methods - 1) * (datasets - 1));
        // In a table of one order, rounding must not leave a trace of disagreement.
        let most = n * (k - 1.0);
        let disagreement = if is_tie(most, statistic) { 0.0 } else { most - statistic };
        let mut friedman = Self {
            mean_ranks,
            chi_squared: Test { statistic, p: chi_squared.sf(statistic) },
            iman_davenport: Test::f((n - 1.0) * statistic, disagreement, freedom)?,
            distribution: NullDistribution::Asymptotic,
            datasets,
            gap: None,
        };

        // A data set on which all methods tie says nothing about their order.
        let rows = scores.iter().map(|row| doubled_ranks(row));
        let rows = rows.filter(|row| !row.iter().all_equal()).collect_vec();
        let tie_factor = rows.iter().map(|row| tie_factor(row)).sum::<f64>() / n;
        // Demšar's rule of thumb for when the approximations hold.
        let is_large = rows.len() > 10 && methods > 5;
        if is_large && tie_factor > 0.95 {
            return Some(friedman);
        }
        let gap = RankSum::new(rows.iter().map(|row| gap_between_two(row)).collect());
        let corrected = || (NullDistribution::TieCorrected, chi_squared.sf(statistic / tie_factor));
        let (distribution, p) = if is_large && tie_factor > 0.5 {
            corrected()
        } else if methods == 2 && gap.is_exact() {
            (NullDistribution::Exact, gap.p(friedman.doubled_gap(0, 1)))
        } else if let Some(p) = permutation::enumerated(&rows, methods) {
            (NullDistribution::Exact, p)
        } else if let Some(p) = permutation::sampled(&rows, methods) {
            (NullDistribution::Permutation, p)
        } else {
            corrected()
        };
        friedman.chi_squared.p = p;
        friedman.iman_davenport.p = p;
        Some(Self { distribution, gap: Some(gap), ..friedman })
    }

    /// Each method's rank, averaged over the rows of scores.
    pub fn mean_ranks(scores: &[Vec<f64>]) -> Vec<f64> {
        let mut totals = vec![0.0; scores.first().map_or(0, Vec::len)];
        for row in scores {
            for (total, rank) in totals.iter_mut().zip(ranks(row)) {
                *total += rank;
            }
        }
        totals.into_iter().map(|total| total / scores.len() as f64).collect()
    }

    /// The two-sided, unadjusted p-value of the gap between two methods' mean ranks.
    pub fn pair(&self, a: usize, b: usize) -> f64 {
        if let Some(gap) = &self.gap {
            return gap.p(self.doubled_gap(a, b));
        }
        let k = self.mean_ranks.len() as f64;
        let error = (k * (k + 1.0) / (6.0 * self.datasets as f64)).sqrt();
        2.0 * Normal::standard().sf((self.mean_ranks[a] - self.mean_ranks[b]).abs() / error)
    }

    fn doubled_gap(&self, a: usize, b: usize) -> usize {
        let gap = (self.mean_ranks[a] - self.mean_ranks[b]).abs();
        (2.0 * gap * self.datasets as f64).round() as usize
    }
}

/// The share of their variance that ties leave to one data set's doubled ranks.
fn tie_factor(row: &[usize]) -> f64 {
    let k = row.len();
    let squares: usize = row.iter().map(|rank| rank.abs_diff(k + 1).pow(2)).sum();
    3.0 * squares as f64 / (k * (k * k - 1)) as f64
}

/// The gap between two of one data set's ranks, drawn at random.
fn gap_between_two(row: &[usize]) -> Term {
    let mut counts = vec![0; 2 * row.len()];
    for (a, b) in row.iter().tuple_combinations() {
        counts[a.abs_diff(*b)] += 1;
    }
    Term::from_counts(&counts)
}
