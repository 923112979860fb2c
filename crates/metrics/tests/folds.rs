//! Scores over folds that lack a class, stored results, and input that does not fit.

use metrics::{FoldResult, Metric};

const RANKING: [Metric; 2] = [Metric::Auc, Metric::AveragePrecision];

/// Classes 0 and 1 are ranked perfectly, and the one row of class 2 comes last.
fn folds() -> [FoldResult; 3] {
    let scores = [0.8, 0.0, 0.2, 0.0, 0.8, 0.2, 0.45, 0.45, 0.1];
    [3, 2, 2].map(|rows| {
        let truth = &[0, 1, 2][..rows];
        FoldResult::try_new(truth, truth, &scores[..3 * rows], None, &RANKING).unwrap()
    })
}

#[test]
fn a_tiny_class_weighs_as_much_as_any_in_ranking_metrics() {
    let folds = folds();
    for (metric, of_tiny_class) in RANKING.into_iter().zip([0.0, 1.0 / 3.0]) {
        let expected = (1.0 + 1.0 + of_tiny_class) / 3.0;
        assert_eq!(FoldResult::pooled(&folds.each_ref(), metric, None), Some(expected));
        let own = folds.each_ref().map(|fold| fold.score(metric, None).unwrap());
        assert_eq!(own, [expected, 1.0, 1.0]);
    }
}

#[test]
fn a_stored_result_reads_back_whole() {
    for fold in folds() {
        let text = serde_json::to_string(&fold).unwrap();
        assert_eq!(serde_json::from_str::<FoldResult>(&text).unwrap(), fold);
    }
}

#[test]
fn a_format_1_record_reads_and_never_gives_a_wrong_score() {
    let [whole, partial] = [
        r#"{"confusion":[[0,0,2],[1,0,1],[2,2,1]],"from_scores":{"auc":0.75}}"#,
        r#"{"confusion":[[0,0,2],[1,0,1]],"from_scores":{"auc":0.5}}"#,
    ]
    .map(|text| {
        let fold: FoldResult = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_string(&fold).unwrap(), text);
        fold
    });
    assert_eq!(FoldResult::pooled(&[&whole, &whole], Metric::Auc, None), Some(0.75));
    assert_eq!(FoldResult::pooled(&[&whole, &partial], Metric::Auc, None), None);
}

#[test]
fn the_positive_class_s_scores_are_enough_for_two_classes() {
    let truth = [0, 1, 0, 1];
    let both = [0.75, 0.25, 0.5, 0.5, 0.375, 0.625, 0.125, 0.875];
    for positive in [0, 1] {
        let one: Vec<f64> = both.chunks(2).map(|row| row[positive]).collect();
        let [one, both] = [&one[..], &both].map(|scores| {
            FoldResult::try_new(&truth, &truth, scores, Some(positive), Metric::ALL).unwrap()
        });
        assert_eq!(one.score(Metric::Auc, Some(positive)), Some(0.75));
        assert_eq!(one, both);
    }
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: metrics::Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_fold_refuses_what_does_not_fit() {
    let fold = |truth: &[usize], scores: &[f64], positive| {
        FoldResult::try_new(truth, &[0, 1, 1], scores, positive, Metric::ALL)
    };
    assert_refused(fold(&[0, 1], &[0.5; 4], None), "2 true labels but 3 predictions");
    assert_refused(fold(&[0, 1, 1], &[0.5; 7], None), "7 scores");
    assert_refused(fold(&[0, 1, 1], &[], Some(1)), "but has 0");
    assert_refused(fold(&[0, 1, 1], &[0.5; 3], None), "each of the 2 classes");
    assert_refused(fold(&[0, 1, 2], &[0.5; 3], Some(1)), "each of the 3 classes");
    assert_refused(fold(&[0, 1, 1], &[0.5; 6], Some(2)), "each of the 3 classes");
    assert_refused(fold(&[0, 1, 1], &[f64::NAN; 6], None), "not a number");
    assert_refused(fold(&[0, 1, usize::MAX], &[0.5; 6], None), "limit");
}

#[test]
fn the_plain_functions_refuse_what_does_not_fit() {
    assert_refused(metrics::cba(&[true, false], &[true]), "2 true labels but 1 predictions");
    assert_refused(metrics::mcc::<u8>(&[], &[]), "no rows");
    assert_refused(metrics::recall(&["a", "b"], &["a", "c"], &"c"), "positive class");
    assert_refused(metrics::auc(&[0, 1], &[0.5; 4], &1), "2 true labels but 4 scores");
    assert_refused(metrics::auc(&[1, 1], &[0.1, 0.2], &1), "outside it");
    assert_refused(metrics::brier(&[0, 1], &[-1.5, 2.0], &1), "probabilities");
    assert_refused(metrics::macro_auc(&[0, 7], &[[0.5; 2]; 2], &[0, 1]), "index 1");
    assert_refused(metrics::macro_auc(&[0, 1], &[[0.5; 3]; 2], &[0, 1]), "3 scores for 2");
    assert_refused(metrics::macro_auc(&[0, 0], &[[0.5; 2]; 2], &[0, 0]), "twice");
}
