//! Intervals and paired tests within one data set, as its design allows. See docs/validation.md.

use super::Slice;
use itertools::Itertools;
use metrics::{ConfusionMatrix, Metric};
use records::{Design, Pooled};
use stats::Estimate;

/// Smaller differences are rounding errors.
const TOLERANCE: f64 = 1e-12;

/// How a difference would vary, at the least, if predictions were unrelated to the truth.
struct Chance {
    variance: f64,
    /// What one row changes, averaged over the classes by their parts in the variance.
    step: f64,
}

/// One of several paired tests on a data set.
pub struct PairGap {
    pub pair: [usize; 2],
    pub gap: Estimate,
    /// The p-value of `gap`, adjusted over all of them.
    pub p_holm: f64,
}

impl Slice<'_> {
    /// What captions call the test of [`Self::paired_t`].
    pub fn test_name(&self) -> &'static str {
        let datasets = self.experiment().datasets.iter();
        match datasets.map(|dataset| dataset.design.is_hold_out()).all_equal_value() {
            Ok(false) => "corrected t-test",
            Ok(true) => "jackknife t-test",
            Err(_) => "corrected or jackknife t-test",
        }
    }

    /// One pipeline's score, with its interval.
    pub fn interval(&self, dataset: usize, place: usize) -> Option<Estimate> {
        self.estimate(dataset, self.pseudo_values(dataset, place)?)
    }

    /// The first pipeline's score minus the second's, with its interval and p-value.
    pub fn paired_t(&self, dataset: usize, pair: [usize; 2]) -> Option<Estimate> {
        let mut estimate = self.estimate(dataset, &self.differences(dataset, pair)?)?;
        if estimate.mean.abs() < TOLERANCE {
            estimate = Estimate { mean: 0.0, p: 1.0, ..estimate };
        }
        let chance = self.chance(dataset, pair);
        Some(estimate.with_least_variance(chance.variance, chance.step))
    }

    /// Of every pair among `places` that can be tested.
    pub(crate) fn paired_tests(&self, dataset: usize, places: &[usize]) -> Vec<PairGap> {
        let pairs = places.iter().copied().array_combinations();
        let gaps =
            pairs.filter_map(|pair| Some((pair, self.paired_t(dataset, pair)?))).collect_vec();
        let adjusted = stats::holm(&gaps.iter().map(|(_, gap)| gap.p).collect_vec());
        let test = |((pair, gap), p_holm)| PairGap { pair, gap, p_holm };
        gaps.into_iter().zip(adjusted).map(test).collect()
    }

    /// How much better the first pipeline is, if the difference is significant.
    pub fn significant_lead(&self, dataset: usize, pair: [usize; 2]) -> Option<f64> {
        let gap = self.paired_t(dataset, pair).filter(|gap| gap.p < stats::ALPHA)?;
        Some(self.merit(gap.mean))
    }

    /// Their difference on each fold that has it, for a test that takes every repeat as a new
    /// split. So it has only as many repeats as the design is worth, and a hold-out has none.
    pub fn fold_differences(&self, dataset: usize, pair: [usize; 2]) -> Option<Vec<Vec<f64>>> {
        let mut repeats = self.repeats(dataset, &self.differences(dataset, pair)?);
        match self.experiment().datasets[dataset].design {
            Design::HoldOut { .. } => return None,
            Design::RandomFolds | Design::FixedFolds | Design::TimeFolds => {}
            Design::GroupFolds { overlap } => {
                let count = repeats.len() as f64;
                repeats.truncate((count / (1.0 + (count - 1.0) * overlap)).round() as usize);
            }
        }
        Some(repeats)
    }

    pub(crate) fn pseudo_values(&self, dataset: usize, place: usize) -> Option<&[f64]> {
        self.scores(dataset, place)?;
        let series = self.series(dataset, place);
        let values = series.paired_scores.get(&self.metric)?;
        series.untrained_class.is_none().then_some(values)
    }

    /// Over the repeats that both have.
    fn differences(&self, dataset: usize, [a, b]: [usize; 2]) -> Option<Vec<f64>> {
        let pairs = self.pseudo_values(dataset, a)?.iter().zip(self.pseudo_values(dataset, b)?);
        let differences = pairs.map(|(a, b)| if (a - b).abs() < TOLERANCE { 0.0 } else { a - b });
        Some(differences.collect())
    }

    /// Each repeat's values without their gaps. Repeats on fixed folds are averaged into one.
    fn repeats(&self, dataset: usize, values: &[f64]) -> Vec<Vec<f64>> {
        let info = &self.experiment().datasets[dataset];
        let width = match info.design {
            Design::HoldOut { blocks } => blocks,
            _ => info.folds,
        };
        let mut repeats = values.chunks(width).map(<[f64]>::to_vec).collect_vec();
        if matches!(info.design, Design::FixedFolds | Design::TimeFolds) {
            repeats = vec![stats::mean_of_lists(&repeats)];
        }
        for values in &mut repeats {
            values.retain(|value| !value.is_nan());
        }
        repeats
    }

    /// For pseudo-values, or any sum of them.
    pub(crate) fn estimate(&self, dataset: usize, values: &[f64]) -> Option<Estimate> {
        let repeats = &self.repeats(dataset, values);
        let info = &self.experiment().datasets[dataset];
        match info.design {
            Design::HoldOut { .. } => Estimate::of_blocks(repeats),
            _ => Estimate::of_folds(repeats, info.folds, info.overlap()),
        }
    }

    /// When one method names a rare class a little more often than the other, those extra answers
    /// may by luck miss all its few rows. Every fold then shows the same small loss and none of the
    /// variance, and a t-test alone would be sure of it.
    fn chance(&self, dataset: usize, pair: [usize; 2]) -> Chance {
        /// Larger classes add next to nothing.
        const MOST_CLASSES: usize = 10;
        let [first, second] = pair.map(|place| &self.series(dataset, place).pooled);
        let mut total = 0.0;
        let mut weighted_worth = 0.0;
        for (a, b) in first.iter().zip(second) {
            let rows = a.confusion.rows() as f64;
            let by_size = (0..a.actual.len()).sorted_by_key(|&class| a.actual[class]);
            for class in by_size.take(MOST_CLASSES) {
                let worths = [a, b].map(|pooled| self.row_worth(dataset, pooled, class));
                let [Some(to_a), Some(to_b)] = worths else { continue };
                let worth = to_a.midpoint(to_b).abs();
                let share = a.predicted[class].abs_diff(b.predicted[class]) as f64 / rows;
                let variance = worth * worth * a.actual[class] as f64 * share * (1.0 - share);
                total += variance;
                weighted_worth += variance * worth;
            }
        }
        Chance {
            variance: total / first.len().min(second.len()) as f64,
            step: if total > 0.0 { weighted_worth / total } else { 0.0 },
        }
    }

    /// What it does to the score whether one more row of `class` is right or wrong. `None` where
    /// labels cannot tell.
    fn row_worth(&self, dataset: usize, pooled: &Pooled, class: usize) -> Option<f64> {
        const FEW_ROWS: u64 = 20;
        let info = &self.experiment().datasets[dataset];
        // Coarse scores rank as labels do, and the AUC of labels is AvAcc. For fine scores that
        // overstates the variance, so it serves only where a jackknife has too few rows to see it.
        let is_scarce = info.design.is_hold_out() && pooled.actual[class] < FEW_ROWS;
        let metric = match self.metric {
            Metric::Auc | Metric::AveragePrecision if is_scarce => Metric::AvAcc,
            metric => metric,
        };
        let others = (0..pooled.actual.len()).filter(|&other| other != class);
        let largest = others.max_by_key(|&other| pooled.actual[other])?;
        let score = |predicted: usize| {
            ConfusionMatrix::pool([
                &pooled.confusion,
                &ConfusionMatrix::new(&[class], &[predicted]),
            ])
            .score(metric, info.stakes())
        };
        Some(score(class)? - score(largest)?)
    }
}
