//! What a hold-out keeps for its intervals and tests, in place of each row's prediction.

use super::Plan;
use classifiers::Prediction;
use data::folds::{self, TestSet};
use itertools::Itertools;
use metrics::{FoldResult, Metric};
use records::Design;

/// The results of the test rows with each block left out in turn; none in other designs. All
/// methods and repeats have the same blocks.
pub fn without_each_block(
    plan: &Plan,
    dataset: usize,
    test_rows: &[usize],
    prediction: &Prediction,
) -> Vec<FoldResult> {
    let Design::HoldOut { blocks } = plan.experiment.datasets[dataset].design else {
        return Vec::new();
    };
    if blocks < 2 {
        return Vec::new();
    }
    let seed = plan.seed(dataset).child("blocks", 0);
    let dataset = &plan.datasets[dataset];
    let block_of = TestSet::new(dataset, test_rows).blocks(blocks, seed);
    let without = |block: usize| {
        let (kept, _) = folds::split(&block_of, block);
        let truth = kept.iter().map(|&row| dataset.labels[test_rows[row]]).collect_vec();
        let predicted = kept.iter().map(|&row| prediction.labels[row]).collect_vec();
        let scores = kept.iter().flat_map(|&row| prediction.scores.row(row)).copied().collect_vec();
        FoldResult::new(&truth, &predicted, &scores, dataset.positive, Metric::ALL)
    };
    (0..blocks).map(without).collect()
}
