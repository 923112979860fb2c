//! The quick ways of growing a tree against the plain ones.

use super::*;
use crate::Fit;
use base::{Labelled, Seed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::cell::Cell;

thread_local! {
    /// Turns off the vector loops and the counts of blocks.
    pub(super) static PLAIN: Cell<bool> = const { Cell::new(false) };
}

/// Classes follow the first columns, with noise. Columns have both signs, zeros and ties.
fn table(seed: u64, rows: usize, classes: usize, levels: usize, noise: f64) -> Labelled {
    let mut rng = Seed(seed).rng();
    let mut data = Labelled { x: Matrix::zeros(rows, 4), y: Vec::new(), classes };
    for row in data.x.iter_mut() {
        let [a, b, c] = [(); 3].map(|()| rng.below(levels) as f64 / levels as f64);
        row.copy_from_slice(&[a, b - 0.5, (c - 0.7).max(0.0), -1.0 - rng.unit()]);
        let usual = (a * b * classes as f64) as usize;
        data.y.push(if rng.unit() < noise { rng.below(classes) } else { usual });
    }
    data
}

fn assert_quick_equals_plain(data: &Labelled, min_cases: usize) {
    let trees = |plain| {
        PLAIN.set(plain);
        let fit = Fit::new(data, Seed(1));
        let sorted = Presorted::of(fit);
        let settings = C50Settings { confidence: 0.25, min_cases, global_pruning: false };
        let c50 = C50Tree::fit(fit, &sorted, settings);
        serde_json::to_string(&(c50, GiniTree::fit(fit, sorted, 4))).unwrap()
    };
    assert!(trees(false) == trees(true));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn quick_and_plain_trees_are_the_same(
        seed: u64,
        rows in prop_oneof![1..70_usize, 70..2500_usize],
        classes in prop::sample::select(vec![2, 3, 10, 11, 16, 17]),
        levels in prop::sample::select(vec![2, 4, 30, 1 << 20]),
        noise in prop::sample::select(vec![0.0, 0.15, 1.0]),
        min_cases in prop::sample::select(vec![1, 2, 20]),
    ) {
        assert_quick_equals_plain(&table(seed, rows, classes, levels, noise), min_cases);
    }
}

#[test]
fn nodes_at_and_past_the_vector_loops_limits_are_the_same() {
    for rows in [1 << 15, 1 << 16, (1 << 17) + 100] {
        // Two equal classes that one cut parts give the largest gain there can be.
        let mut data = table(1, rows, 2, 1 << 20, 0.0);
        for (row, class) in data.x.iter().zip(&mut data.y) {
            *class = usize::from((row[0] > 0.5) != (row[2] > 0.299));
        }
        assert_quick_equals_plain(&data, 2);
    }
}
