//! The tests of repeated folds and of a hold-out, against worked examples and their limits.

use stats::{Estimate, corrected_t};

fn assert_near(found: Estimate, wanted: Estimate) {
    let gaps = [found.mean - wanted.mean, found.margin - wanted.margin, found.p - wanted.p];
    assert!(gaps.iter().all(|gap| gap.abs() < 1e-6), "{found:?} against {wanted:?}");
}

#[test]
fn one_split_gives_the_corrected_t_test_however_often_it_is_repeated() {
    let mut folds = vec![0.3, -0.1, 0.4, 0.25, 0.0];
    let once = corrected_t(&folds, 5).unwrap();
    let mut repeats = Vec::new();
    for _ in 0..7 {
        repeats.push(folds.clone());
        assert_near(Estimate::of_folds(&repeats, 5, 1.0).unwrap(), once);
        folds.rotate_left(2);
    }
}

#[test]
fn repeats_take_away_only_the_variance_seen_between_them() {
    // One repeat's variance is 2 × (1/2 + 1) = 3. The means 2 and 3 take away 1/4 of that.
    let estimate = Estimate::of_folds(&[vec![1.0, 3.0], vec![2.0, 4.0]], 2, 0.0).unwrap();
    assert!((estimate.margin - 4.302653 * 2.75_f64.sqrt()).abs() < 1e-5);
    // Repeats far apart have Nadeau and Bengio's variance, 101/3 × (1/4 + 1), on 2 degrees of freedom.
    let estimate = Estimate::of_folds(&[vec![0.0, 1.0], vec![10.0, 11.0]], 2, 0.0).unwrap();
    assert!((estimate.margin - 4.302653 * (101.0 / 3.0 * 1.25_f64).sqrt()).abs() < 1e-5);
}

#[test]
fn a_hold_out_has_the_plain_t_interval_and_the_luck_of_its_fits() {
    let blocks = vec![1.0, 2.0, 6.0];
    assert_near(
        Estimate::of_blocks(&vec![blocks.clone(); 4]).unwrap(),
        Estimate::of(&blocks).unwrap(),
    );
    // The blocks give 7/3, and two fits that are 2 apart give 2/2.
    let estimate = Estimate::of_blocks(&[blocks, vec![3.0, 4.0, 8.0]]).unwrap();
    assert!((estimate.margin - 4.302653 * (7.0 / 3.0 + 1.0_f64).sqrt()).abs() < 1e-5);
}

#[test]
fn a_known_variance_only_ever_widens() {
    let sure = Estimate { mean: 1.959964, margin: 0.0, p: 0.0 };
    let borderline = Estimate { margin: sure.mean, p: 0.05, ..sure };
    assert_near(sure.with_least_variance(1.0, 0.0), borderline);
    assert_near(sure.with_least_variance(0.25, sure.mean), borderline);
    assert_near(sure.with_least_variance(0.0, 1.0), sure);
}
