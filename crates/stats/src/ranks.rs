use crate::{ALPHA, Test};
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};
use std::ops::Range;

/// Ranks from 1 for the highest value. Ties share the mean of their ranks.
///
/// Values within a relative 10⁻¹² tie, because equal means can differ by the order of their sums.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    let (mut ranks, mut taken) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] - values[b] <= 1e-12 * values[a].abs()) {
        tied.iter()
            .for_each(|&position| ranks[position] = taken as f64 + (tied.len() + 1) as f64 / 2.0);
        taken += tied.len();
    }
    ranks
}

/// Friedman's test of several methods over several data sets, without a correction for ties.
#[derive(Debug, Clone)]
pub struct Friedman {
    pub mean_ranks: Vec<f64>,
    pub chi_squared: Test,
    pub iman_davenport: Test,
    datasets: usize,
}

impl Friedman {
    /// Takes a row of scores per data set. `None` without two data sets and two methods.
    pub fn new(scores: &[Vec<f64>]) -> Option<Self> {
        let (datasets, methods) = (scores.len(), scores.first()?.len());
        let (n, k) = (datasets as f64, methods as f64);
        let mean_ranks = Self::mean_ranks(scores);
        let statistic =
            12.0 * n / (k * (k + 1.0)) * crate::summary::squares_about_mean(&mean_ranks);
        let chi_squared = Test { statistic, p: ChiSquared::new(k - 1.0).ok()?.sf(statistic) };
        let iman_davenport = Test::f(
            (n - 1.0) * statistic,
            n * (k - 1.0) - statistic,
            (methods - 1, (methods - 1) * (datasets - 1)),
        )?;
        Some(Self { mean_ranks, chi_squared, iman_davenport, datasets })
    }

    pub fn mean_ranks(scores: &[Vec<f64>]) -> Vec<f64> {
        let mut totals = vec![0.0; scores.first().map_or(0, Vec::len)];
        scores.iter().for_each(|row| {
            totals.iter_mut().zip(ranks(row)).for_each(|(total, rank)| *total += rank)
        });
        totals.into_iter().map(|total| total / scores.len() as f64).collect()
    }

    /// The two-sided, unadjusted p-value of the gap between two methods' mean ranks.
    pub fn pair(&self, a: usize, b: usize) -> f64 {
        let k = self.mean_ranks.len() as f64;
        let error = (k * (k + 1.0) / (6.0 * self.datasets as f64)).sqrt();
        2.0 * Normal::standard().sf((self.mean_ranks[a] - self.mean_ranks[b]).abs() / error)
    }
}

/// The longest runs of neighbouring methods in which no pair differs significantly: the bars of a
/// critical-difference diagram. `p` takes two positions in rank order.
pub fn cliques(methods: usize, p: impl Fn(usize, usize) -> f64) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for start in 0..methods {
        let end = (start + 1..methods)
            .find(|&next| (start..next).any(|member| p(member, next) < ALPHA))
            .unwrap_or(methods);
        if end - start > 1 && runs.last().is_none_or(|last| last.end < end) {
            runs.push(start..end);
        }
    }
    runs
}
