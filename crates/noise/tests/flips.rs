use base::{Matrix, Seed};
use noise::{Flips, flip_labels, shake_features};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The rows that changed, with their new labels.
fn flipped(
    labels: &[usize],
    level: f64,
    limit: Option<usize>,
    flips: Flips,
    seed: u64,
) -> Vec<(usize, usize)> {
    let mut noisy = labels.to_vec();
    flip_labels(&mut noisy, 4, level, limit, flips, &mut Seed(seed).rng());
    noisy.into_iter().enumerate().filter(|&(row, label)| label != labels[row]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn exactly_the_stated_number_changes(labels in prop::collection::vec(0..4_usize, 1..200), level in 0.0..=1.0, seed: u64) {
        let (x, matrix) = (Matrix::new((0..labels.len()).map(|row| (row % 7) as f64).collect(), 1), vec![vec![9.0, 1.0, 2.0, 3.0]; 4]);
        for flips in [Flips::Uniform, Flips::ByClass(&matrix), Flips::NearBorder(&x)] {
            let changed = flipped(&labels, level, None, flips, seed);
            prop_assert_eq!(changed.len(), (level * labels.len() as f64).round() as usize);
            prop_assert!(flipped(&labels, level / 2.0, None, flips, seed).iter().all(|flip| changed.contains(flip)));
        }
    }
}

#[test]
fn a_limit_confines_the_noise_to_so_many_classes() {
    let labels: Vec<usize> = (0..400).map(|row| row % 4).collect();
    let touched = |seed| {
        let changed = flipped(&labels, 0.25, Some(2), Flips::Uniform, seed);
        assert_eq!(changed.len(), 50);
        changed.iter().map(|&(row, _)| labels[row]).collect::<std::collections::BTreeSet<_>>()
    };
    assert!(
        (0..10).all(|seed| touched(seed).len() == 2)
            && (1..10).any(|seed| touched(seed) != touched(0))
    );
}

#[test]
fn new_labels_follow_the_matrix_or_else_are_even() {
    let labels: Vec<usize> = (0..8000).map(|row| row % 2).collect();
    let tally = |flips| {
        base::class_counts(
            &flipped(&labels, 0.5, None, flips, 1)
                .iter()
                .filter(|flip| labels[flip.0] == 0)
                .map(|flip| flip.1)
                .collect::<Vec<_>>(),
            4,
        )
    };
    assert!(tally(Flips::Uniform)[1..].iter().all(|count| (590..750).contains(count)));
    let matrix = [vec![5.0, 0.0, 3.0, 1.0], vec![0.0; 4], vec![0.0; 4], vec![0.0; 4]];
    let counts = tally(Flips::ByClass(&matrix));
    assert!(
        counts[1] == 0 && counts[2] + counts[3] == 2000 && (1430..1570).contains(&counts[2]),
        "{counts:?}"
    );
}

#[test]
fn rows_near_another_class_flip_more_often_and_to_it() {
    let (x, labels) = (
        Matrix::new((0..900).map(f64::from).collect(), 1),
        (0..900).map(|row| row / 300).collect::<Vec<_>>(),
    );
    let changed = flipped(&labels, 0.1, None, Flips::NearBorder(&x), 1);
    let near =
        changed.iter().filter(|flip| flip.0.abs_diff(300).min(flip.0.abs_diff(600)) <= 45).count();
    assert!(near > 45, "a fifth of the rows are that near, and got {near} of 90 flips");
    assert!(changed.iter().all(|&(row, label)| label == [1, 1, 0, 2, 1, 1][row / 150]));
}

#[test]
fn feature_noise_has_the_stated_size_and_spares_other_cells() {
    let clean = Matrix::new((0..8002).map(|i| f64::from(i / 2 % 2) * 20.0).collect(), 2);
    let mut noisy = clean.clone();
    shake_features(&mut noisy, &(0..4000).collect::<Vec<_>>(), &[0], 0.3, &mut Seed(1).rng());
    let deviation =
        ((0..4000).map(|row| (noisy.at(row, 0) - clean.at(row, 0)).powi(2)).sum::<f64>() / 4000.0)
            .sqrt();
    assert!(
        (deviation - 3.0).abs() < 0.1
            && noisy.row(4000) == clean.row(4000)
            && (0..4000).all(|row| noisy.at(row, 1) == clean.at(row, 1))
    );
}
