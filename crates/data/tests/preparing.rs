use base::{Matrix, Scale, Seed};
use data::{Dataset, Encoder, Source, Table, builtin, folds};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn the_built_in_sets_have_the_papers_class_sizes() {
    let sizes = |name| {
        let mut sizes = builtin::load(name).unwrap().class_counts();
        sizes.sort();
        sizes
    };
    assert_eq!(sizes("thyroid"), [166, 368, 6666]);
    assert_eq!(sizes("page-blocks"), [28, 87, 115, 329, 4913]);
    assert_eq!(sizes("yeast"), [5, 20, 30, 35, 44, 51, 163, 244, 429, 463]);
    assert_eq!(
        builtin::expand("@mc-ccr")
            .unwrap()
            .into_iter()
            .map(|name| sizes(name).iter().sum::<usize>())
            .sum::<usize>(),
        24_159
    );
    assert_eq!(
        builtin::expand("@agnes-smote")
            .unwrap()
            .into_iter()
            .map(|name| sizes(name)[0])
            .collect::<Vec<_>>(),
        [35, 24, 429, 554, 626, 391, 81, 145, 280]
    );
}

#[test]
fn encoding_learns_from_training_rows_only() {
    let text = "a,colour,y\n10,red,p\n20,red,q\n50,blue,p\n,,q\n1000,green,p\n";
    let dataset = Dataset::from_table(
        &Table::parse(text.as_bytes(), &Source::default()).unwrap(),
        &Source::default(),
    )
    .unwrap();
    let (encoder, train) =
        Encoder::learn(&data::Training::new(&dataset, &[0, 1, 2], Seed(0)), Scale::MinMax);
    assert_eq!(train.values(), [0.0, 0.0, 1.0, 0.25, 0.0, 1.0, 1.0, 1.0, 0.0]);
    // The median and the usual level fill the gaps; a level never seen is all zeros.
    assert_eq!(
        encoder.encode(&dataset.values, &[3, 4]).values(),
        [0.25, 0.0, 1.0, 24.75, 0.0, 0.0]
    );
}

fn read(text: &str) -> Dataset {
    let source = Source::default();
    Dataset::from_table(&Table::parse(text.as_bytes(), &source).unwrap(), &source).unwrap()
}

#[test]
fn an_encoder_fitted_on_whole_rows_fills_the_gaps_of_new_ones() {
    let dataset = read("a,y\n10,p\n20,q\n50,p\n");
    let (encoder, _) =
        Encoder::learn(&data::Training::new(&dataset, &[0, 1, 2], Seed(0)), Scale::None);
    assert_eq!(encoder.encode(&Matrix::new(vec![f64::NAN], 1), &[0]).values(), [20.0]);
}

#[test]
fn the_robust_scale_resists_outliers_in_full_and_sparse_columns() {
    let dataset = read("a,rare,flag,y\n1,0,0,p\n2,0,0,q\n3,0,0,p\n4,0,0,q\n5,0,0,p\n1003,8,1,q\n");
    let (_, x) = Encoder::learn(
        &data::Training::new(&dataset, &dataset.values.all_rows(), Seed(0)),
        Scale::Robust,
    );
    // The quartiles of `a` are 2.25, 3.5 and 4.75.
    assert_eq!(x.row(0), [-1.0, 0.0, 0.0]);
    assert_eq!(x.row(5), [399.8, 1.0, 1.0]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn folds_share_out_every_class_evenly(labels in prop::collection::vec(0..4_usize, 10..200), count in 2..10_usize, seed: u64) {
        let fold_of = folds::assign(&labels, 4, None, count, &mut Seed(seed).rng());
        for rows in base::rows_by_class(&labels, 4).into_iter().chain([(0..labels.len()).collect()]) {
            let sizes = base::class_counts(&rows.iter().map(|&row| fold_of[row]).collect::<Vec<_>>(), count);
            prop_assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1);
        }
    }

    #[test]
    fn groups_stay_whole_and_a_rare_class_reaches_every_fold(sizes in prop::collection::vec(1..9_usize, 25..60), seed: u64) {
        let groups: Vec<usize> = sizes.iter().enumerate().flat_map(|(group, &size)| vec![group; size]).collect();
        let labels: Vec<usize> = groups.iter().map(|group| usize::from(group % 5 == 0)).collect();
        let fold_of = folds::assign(&labels, 2, Some(&groups), 5, &mut Seed(seed).rng());
        prop_assert!((1..groups.len()).all(|row| groups[row] != groups[row - 1] || fold_of[row] == fold_of[row - 1]));
        prop_assert!((0..5).all(|fold| (0..groups.len()).any(|row| fold_of[row] == fold && labels[row] == 1)));
        prop_assert_ne!(folds::assign(&labels, 2, Some(&groups), 5, &mut Seed(seed).child("again", 0).rng()), fold_of);
    }
}
