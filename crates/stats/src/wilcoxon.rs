use crate::ranks;
use statrs::distribution::{ContinuousCDF, Normal};

/// The two-sided p-value of the signed-rank test. Zero differences are dropped.
///
/// As in SciPy, it is exact for up to 50 differences with no ties or zeros and for any 13, and
/// otherwise normal, with the variance corrected for ties.
pub fn wilcoxon(differences: &[f64]) -> f64 {
    let nonzero: Vec<f64> =
        differences.iter().copied().filter(|&difference| difference != 0.0).collect();
    if nonzero.is_empty() {
        return 1.0;
    }
    let ranks = ranks(&nonzero.iter().map(|difference| -difference.abs()).collect::<Vec<_>>());
    let total: f64 = ranks.iter().sum();
    let positive: f64 = ranks
        .iter()
        .zip(&nonzero)
        .filter(|&(_, &difference)| difference > 0.0)
        .map(|(rank, _)| rank)
        .sum();
    let smaller = positive.min(total - positive);
    let squares: f64 = ranks.iter().map(|rank| rank * rank).sum();
    let n = differences.len();
    // Ties and zeros both lower the sum of squared ranks.
    let is_plain = n <= 50 && squares == (n * (n + 1) * (2 * n + 1) / 6) as f64;
    if n > 13 && !is_plain {
        return 2.0 * Normal::standard().sf((total / 2.0 - smaller) / (squares / 4.0).sqrt());
    }
    // The chance of each sum, in half ranks, when every sign is a coin toss.
    let mut chances = vec![0.0; (2.0 * smaller) as usize + 1];
    chances[0] = 1.0;
    for rank in ranks {
        for sum in (0..chances.len()).rev() {
            chances[sum] = (chances[sum]
                + sum.checked_sub((2.0 * rank) as usize).map_or(0.0, |without| chances[without]))
                / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}
