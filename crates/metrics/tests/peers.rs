//! Against recorded answers of pycm and scikit-learn (see scripts/peers/fixtures.py), and invariants.

use metrics::{ConfusionMatrix, FoldResult, Histogram, Metric};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CURVES: &str = include_str!("fixtures/curves.jsonl");

struct Case {
    recorded: serde_json::Value,
    truth: Vec<usize>,
    predicted: Vec<usize>,
    scores: Vec<f64>,
    classes: usize,
}

fn case(line: &str) -> Case {
    let recorded: serde_json::Value = serde_json::from_str(line).unwrap();
    let votes: Vec<Vec<f64>> = serde_json::from_value(recorded["votes"].clone()).unwrap();
    Case {
        truth: serde_json::from_value(recorded["truth"].clone()).unwrap(),
        predicted: votes.iter().map(|row| base::math::argmax(row)).collect(),
        scores: votes
            .iter()
            .flat_map(|row| row.iter().map(|own| own / row.iter().sum::<f64>()))
            .collect(),
        classes: votes[0].len(),
        recorded,
    }
}

#[test]
fn every_metric_equals_its_peer() {
    let mut checked = std::collections::BTreeSet::new();
    for line in include_str!("fixtures/peers.jsonl").lines().chain(CURVES.lines()) {
        let Case { recorded, truth, predicted, scores, classes } = case(line);
        let positive = (classes == 2).then_some(1);
        let fold = FoldResult::try_new(&truth, &predicted, &scores, positive, Metric::ALL).unwrap();
        for &metric in Metric::ALL {
            let Some(theirs) = recorded["expected"][metric.name()].as_f64() else { continue };
            let plain = plain(metric, &truth, &predicted, &scores).map(Result::unwrap);
            for ours in plain.into_iter().chain([fold.score(metric, positive).unwrap()]) {
                assert!((ours - theirs).abs() < 1e-12, "{metric:?}: {ours} against {theirs}");
            }
            checked.insert(metric);
        }
    }
    assert_eq!(checked.len(), Metric::ALL.len());
}

#[test]
fn pooled_folds_give_the_curves_of_scikit_learn_on_all_their_rows() {
    for Case { recorded, truth, predicted, scores, classes } in CURVES.lines().map(case) {
        let theirs =
            |curve: &str| serde_json::from_value::<Vec<[f64; 2]>>(recorded[curve].clone()).unwrap();
        let is_near = |a: [f64; 2], b: &[f64; 2]| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() < 1e-12;
        let halves = [0..30, 30..truth.len()];
        let of_half = |rows: std::ops::Range<usize>| {
            Histogram::new(1, rows.map(|row| (truth[row], scores[row * classes + 1])))
        };
        let pooled = Histogram::pool(&halves.clone().map(of_half)).remove(0);

        let (roc, precision_recall) = (theirs("roc"), theirs("precision-recall"));
        for point in pooled.operating_points() {
            let recall = point.recall().unwrap();
            assert!(
                roc.iter().any(|own| is_near([point.false_positive_rate().unwrap(), recall], own))
            );
            assert!(
                precision_recall
                    .iter()
                    .any(|own| is_near([point.precision().unwrap_or(1.0), recall], own))
            );
        }
        assert!(pooled.bins.len() > 20);
        let tenths = pooled
            .tenths()
            .map(|bin| [bin.members as f64, bin.score_sum].map(|sum| sum / bin.rows() as f64));
        let reliability = theirs("reliability");
        assert_eq!(
            tenths.zip(&reliability).filter(|(ours, theirs)| is_near(*ours, theirs)).count(),
            reliability.len()
        );

        let metric = Metric::CalibrationError;
        let positive = (classes == 2).then_some(1);
        let folds = halves.map(|rows| {
            let scores = &scores[rows.start * classes..rows.end * classes];
            FoldResult::new(&truth[rows.clone()], &predicted[rows], scores, positive, &[metric])
        });
        let error = FoldResult::pooled(&folds.each_ref(), metric, positive).unwrap();
        assert!((error - recorded["expected"][metric.name()].as_f64().unwrap()).abs() < 1e-12);
    }
}

/// By the plain functions, on labels that sort in another order than their numbers. Some have
/// no form for several classes.
fn plain(
    metric: Metric,
    truth: &[usize],
    predicted: &[usize],
    scores: &[f64],
) -> Option<metrics::Result<f64>> {
    let named = |classes: &[usize]| -> Vec<String> {
        classes.iter().map(|class| format!("class {}", 99 - class)).collect()
    };
    let rows: Vec<&[f64]> = scores.chunks(scores.len() / truth.len()).collect();
    let second: Vec<f64> = rows.iter().map(|row| row[1]).collect();
    let classes = named(&Vec::from_iter(0..rows[0].len()));
    let positive = &classes[1];
    let truth = &named(truth);
    let predicted = &named(predicted);
    Some(match (metric, classes.len()) {
        (Metric::AvAcc, _) => metrics::avacc(truth, predicted),
        (Metric::Cba, _) => metrics::cba(truth, predicted),
        (Metric::Mgm, _) => metrics::mgm(truth, predicted),
        (Metric::GMean, _) => metrics::g_mean(truth, predicted),
        (Metric::Cen, _) => metrics::cen(truth, predicted),
        (Metric::Mcc, _) => metrics::mcc(truth, predicted),
        (Metric::Precision, 2) => metrics::precision(truth, predicted, positive),
        (Metric::Precision, _) => metrics::macro_precision(truth, predicted),
        (Metric::Recall, 2) => metrics::recall(truth, predicted, positive),
        (Metric::Recall, _) => metrics::macro_recall(truth, predicted),
        (Metric::FMeasure, 2) => metrics::f_measure(truth, predicted, positive),
        (Metric::FMeasure, _) => metrics::macro_f_measure(truth, predicted),
        (Metric::Auc, 2) => metrics::auc(truth, &second, positive),
        (Metric::Auc, _) => metrics::macro_auc(truth, &rows, &classes),
        (Metric::AveragePrecision, 2) => metrics::average_precision(truth, &second, positive),
        (Metric::AveragePrecision, _) => metrics::macro_average_precision(truth, &rows, &classes),
        (Metric::Brier, 2) => metrics::brier(truth, &second, positive),
        (Metric::Brier, _) => metrics::multiclass_brier(truth, &rows, &classes),
        (Metric::LogLoss, 2) => metrics::log_loss(truth, &second, positive),
        (Metric::LogLoss, _) => metrics::multiclass_log_loss(truth, &rows, &classes),
        (Metric::Cost, _) => metrics::cost(truth, predicted, |a, b| f64::from(a != b)),
        (Metric::F2, 2) => metrics::f2(truth, predicted, positive),
        (Metric::Specificity, 2) => metrics::specificity(truth, predicted, positive),
        (Metric::CalibrationError, 2) => metrics::calibration_error(truth, &second, positive),
        (Metric::F2 | Metric::Specificity | Metric::CalibrationError, _) => return None,
    })
}

#[test]
fn a_class_absent_from_a_fold_does_not_count_against_it() {
    let perfect = ConfusionMatrix::new(&[0, 2, 2], &[0, 2, 2]);
    assert!(
        [Metric::AvAcc, Metric::Cba, Metric::Mgm, Metric::GMean, Metric::FMeasure]
            .iter()
            .all(|&metric| perfect.score(metric, None) == Some(1.0))
    );
    assert_eq!(ConfusionMatrix::new(&[0, 0], &[0, 0]).score(Metric::Recall, Some(1)), None);
}

#[test]
fn pooling_gives_a_tiny_class_its_full_weight() {
    let fold =
        |truth: &[usize], predicted: &[usize]| FoldResult::new(truth, predicted, &[], None, &[]);
    let folds = [&fold(&[0, 1], &[0, 0]), &fold(&[0, 0], &[0, 0])];
    assert_eq!(
        (
            FoldResult::pooled(&folds, Metric::AvAcc, None),
            FoldResult::averaged(&folds, Metric::AvAcc, None)
        ),
        (Some(0.5), Some(0.75))
    );
}

#[test]
fn pseudo_values_are_fold_scores_unless_a_fold_lacks_a_class() {
    let values = |folds: &[ConfusionMatrix]| {
        ConfusionMatrix::pseudo_values(folds, Metric::AvAcc, None).unwrap()
    };
    let alike = [[0, 0, 1], [0, 1, 1], [0, 0, 0]]
        .map(|predicted| ConfusionMatrix::new(&[0, 0, 1], &predicted));
    assert!(
        values(&alike).iter().zip([1.0, 0.75, 0.5]).all(|(value, own)| (value - own).abs() < 1e-12)
    );
    // Always answering 0 is perfect in the folds without a 1, and still worth only a half.
    let unlike =
        [[0, 1], [0, 1], [0, 0], [0, 0]].map(|truth| ConfusionMatrix::new(&truth, &[0, 0]));
    assert_eq!(values(&unlike), [0.5; 4]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn invariants_hold_for_any_predictions(pairs in prop::collection::vec((0..5_usize, 0..5_usize), 2..80)) {
        let (truth, predicted): (Vec<usize>, Vec<usize>) = pairs.into_iter().unzip();
        let whole = ConfusionMatrix::new(&truth, &predicted);
        let score = |metric| whole.score(metric, None).unwrap();
        prop_assert!(score(Metric::Cba) <= score(Metric::AvAcc) && score(Metric::Mgm) <= score(Metric::AvAcc) + 1e-15);
        prop_assert!(score(Metric::Cen) >= 0.0 && score(Metric::Mcc).abs() <= 1.0 + 1e-15);
        prop_assert_eq!(ConfusionMatrix::pool([&ConfusionMatrix::new(&truth[..1], &predicted[..1]), &ConfusionMatrix::new(&truth[1..], &predicted[1..])]), whole);
    }
}
