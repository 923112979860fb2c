//! The rest of imbalanced-learn's samplers, and smote-variants' best two.

use super::*;

fn rows_of(output: &Resampled, class: usize) -> Vec<f64> {
    let rows = output.data.x.iter().zip(&output.data.y).filter(|&(_, &own)| own == class);
    let mut values: Vec<f64> = rows.map(|(row, _)| row[0]).collect();
    values.sort_by(f64::total_cmp);
    values
}

#[test]
fn near_miss_ranks_by_the_nearest_the_farthest_or_the_surrounding_rows() {
    let data = line(&[&[-1.0, 4.0, 5.5, 12.0, 30.0], &[0.0, 10.0]]);
    let chosen = |version| rows_of(&run(&NearMiss { version, k: 1, m: 2 }, &data), 0);
    assert_eq!(chosen(1), [-1.0, 12.0]);
    assert_eq!(chosen(2), [4.0, 5.5]);
    // 30 is the farthest, but it is no neighbour of 0 or 10.
    assert_eq!(chosen(3), [4.0, 5.5]);
}

#[test]
fn cnn_keeps_one_row_of_a_group_where_oss_keeps_them_all() {
    // Each group is nearer to the small class than to the other group.
    let data = line(&[&[-10.0, -10.1, -10.2, 10.0, 10.1, 10.2], &[0.0, 0.1]]);
    for seed in 0..10 {
        let train = Train::new(&data);
        let cnn = rows_of(&Cnn::default().resample(&train, &[], Seed(seed)).unwrap(), 0);
        assert!(cnn.len() == 2 && cnn[0] < 0.0 && cnn[1] > 0.0, "{cnn:?}");
        let oss = Oss::default().resample(&train, &[], Seed(seed)).unwrap();
        assert_eq!(oss.data.class_counts(), [4, 2]);
    }
}

#[test]
fn oss_breaks_the_links_that_condensing_leaves() {
    let data = line(&[&[0.1, 10.0, 10.1], &[0.0, -5.0]]);
    let output = run(&Oss { k: 1, seeds: 3 }, &data);
    assert_eq!(rows_of(&output, 0), [10.0, 10.1]);
    assert_eq!(rows_of(&output, 1), [-5.0, 0.0]);
}

/// Over several batches, and against Hart's rule as it is written.
#[test]
fn cnn_judges_each_row_by_all_that_were_kept_before_it() {
    let mut rng = Seed(3).rng();
    let x = Matrix::new((0..2 * 1500).map(|_| rng.unit()).collect(), 2);
    let y: Vec<usize> = (0..1500).map(|row| usize::from(row % 10 == 0)).collect();
    let data = Labelled { x, y, classes: 2 };
    let members = data.rows_by_class();
    let mut store = [members[1].clone(), Seed(1).rng().sample(&members[0], 1)].concat();
    for &row in &members[0] {
        let square = |other: usize| neighbors::squared_distance(data.x.row(row), data.x.row(other));
        let nearest = store.iter().min_by(|&&a, &&b| square(a).total_cmp(&square(b))).unwrap();
        if data.y[*nearest] == 1 {
            store.push(row);
        }
    }
    store.sort_unstable();
    assert_eq!(run(&Cnn::default(), &data).data, data.select(&store));
}

#[test]
fn cluster_centroids_are_the_means_of_groups_or_their_middle_rows() {
    let data = line(&[&[0.0, 1.0, 5.0, 1000.0, 1004.0, 1005.0], &[400.0, 500.0]]);
    assert_eq!(rows_of(&run(&ClusterCentroids::default(), &data), 0), [2.0, 1003.0]);
    let hard = ClusterCentroids { voting: methods::cluster_centroids::Voting::Hard };
    assert_eq!(rows_of(&run(&hard, &data), 0), [1.0, 1004.0]);
}

#[test]
fn each_centroid_is_the_mean_of_the_rows_that_are_nearest_to_it() {
    let mut rng = Seed(4).rng();
    let many: Vec<f64> = (0..600).map(|_| (1000.0 * rng.unit()).powi(2)).collect();
    let data = plane(&[
        &many.iter().map(|&x| [x, 1e6 * rng.unit()]).collect::<Vec<_>>(),
        &[[0.0, 0.0]; 150],
    ]);
    let output = run(&ClusterCentroids::default(), &data);
    let centres: Vec<&[f64]> = new_rows(&output).into_iter().map(|(row, _)| row).collect();
    let owner = |row: usize| {
        let square = |centre: &&[f64]| -neighbors::squared_distance(centre, data.x.row(row));
        math::argmax(&centres.iter().map(square).collect::<Vec<_>>())
    };
    let owners: Vec<usize> = (0..600).map(owner).collect();
    for (centre, rows) in centres.iter().zip(base::rows_by_class(&owners, 150)) {
        assert_eq!(*centre, data.x.mean(&rows));
    }
}

#[test]
fn instance_hardness_drops_the_row_among_the_other_class_and_keeps_ties() {
    let common = [steps(0.0, 1.0, 30), vec![104.5]].concat();
    let data = line(&[&common, &steps(100.0, 1.0, 10)]);
    assert_eq!(rows_of(&run(&InstanceHardness::default(), &data), 0), common[..30]);
    let exact = rows_of(&run(&InstanceHardness { exact: true, ..Default::default() }, &data), 0);
    assert!(exact.len() == 10 && exact[9] < 30.0);
}

#[test]
fn svm_smote_steps_outwards_from_safe_support_vectors() {
    // Only the ends of a group that stands alone are support vectors.
    let data = line(&[&steps(0.0, 0.1, 60), &steps(20.0, 1.0, 6)]);
    let output = run(&SvmSmote { k: 1, m: 3, out_step: 0.5, c: 100.0 }, &data);
    assert!(seeded_by(&output, 60) > 0);
    assert_eq!(new_between(&output, 19.5, 20.0) + new_between(&output, 25.0, 25.5), 54);
}

#[test]
fn svm_smote_steps_inwards_from_rows_in_danger_and_not_at_all_from_noise() {
    // Each of the pair has the other among its three nearest. The row at 40.5 has none of its own.
    let data = line(&[&steps(0.0, 1.0, 60), &[10.4, 10.6, 40.5]]);
    let output = run(&SvmSmote { k: 1, m: 3, ..Default::default() }, &data);
    assert_eq!(new_between(&output, 10.4, 10.6), 57);
}

fn with_categories(data: &Labelled, categories: &[usize], k: usize) -> Resampled {
    let request = Request { categories: categories.to_vec(), ..Request::default() };
    let settings = [("k".to_owned(), params::Value::Integer(k as i64))].into();
    SamplerEntry::of::<SmoteNc>("").resample_in_units(&settings, data, &request).unwrap()
}

#[test]
fn smote_nc_interpolates_numbers_and_votes_on_levels() {
    let rare = [[0.5, 0.1], [1.5, 0.7], [2.5, 0.7], [3.5, 0.7]];
    let output = with_categories(&plane(&[&[[9.5, 0.3]; 24], &rare]), &[1], 3);
    assert_eq!(seeded_by(&output, 24), 5);
    assert!(new_rows(&output).iter().all(|(row, _)| row[1] == 0.7));
    assert_eq!(new_between(&output, 0.5, 3.5), 20);
}

#[test]
fn smote_nc_counts_another_level_as_the_median_deviation() {
    // From the first row, the second is 1 and a level away. The deviation is about 4.
    let partner = |third: f64| {
        let rare = [[0.0, 1.0], [1.0, 2.0], [third, 1.0], [10.5, 3.0]];
        let output = with_categories(&plane(&[&[[20.0, 1.0]; 8], &rare]), &[1], 1);
        output.origins[12].parents().collect::<Vec<_>>()
    };
    assert_eq!(partner(4.0), [8, 10]);
    assert_eq!(partner(4.5), [8, 9]);
}

#[test]
fn smote_nc_measures_a_table_of_categories_by_their_class_shares() {
    // Levels 1 and 3 are only rare, and so are alike. Level 2 is mostly common.
    let rare = [[1.0, 0.0], [2.0, 0.0], [2.0, 0.0], [3.0, 0.0], [3.0, 0.0]];
    let output = with_categories(&plane(&[&[[2.0, 0.0]; 10], &rare]), &[0, 1], 2);
    let levels: Vec<f64> = new_rows(&output).iter().map(|(row, _)| row[0]).collect();
    assert_eq!(levels, [3.0, 2.0, 2.0, 3.0, 3.0]);
}

#[test]
fn smote_nc_gives_the_same_rows_from_codes_as_from_one_hot_columns() {
    for name in ["abalone9-18", "car-good"] {
        let mut dataset = data::builtin::load(name).unwrap();
        let (encoder, one_hot) = data::Encoder::unscaled(&dataset);
        let data::Coded { dataset: coded, categories } = dataset.code_categories();
        let (_, codes) = data::Encoder::unscaled(&coded);
        let resample = |data: &Labelled, categories| {
            let mut train = Train::new(data);
            train.categories = categories;
            // Through another sampler, which must pass the categories on.
            let first = Resampled::start(&train, &[]);
            first.then_run(&SmoteNc::default(), Seed(1)).unwrap()
        };
        let narrow = resample(&codes, categories.iter().map(|&own| own..own + 1).collect());
        let wide = resample(&one_hot, encoder.categories());
        assert!(wide.fallbacks.is_empty() && wide.data.y.len() > codes.y.len());
        assert_eq!(encoder.encode(&narrow.data.x, &narrow.data.x.all_rows()), wide.data.x);
    }
}

#[test]
fn categories_are_refused_where_they_would_be_taken_for_numbers() {
    let (x, y) = example();
    let request = |column| Request { categories: vec![column], ..Request::default() };
    let error = Smote::default().fit_resample(x.view(), &y, &request(1)).unwrap_err();
    assert!(error.to_string().contains("use smote-nc"), "{error}");
    let error = SmoteNc::default().fit_resample(x.view(), &y, &request(2)).unwrap_err();
    assert!(error.to_string().contains("there are 2 columns"), "{error}");
}

#[test]
fn prowsyn_halves_each_levels_share_and_stays_within_levels() {
    let data = line(&[&[0.0; 76], &[1.0, 2.0, 11.0, 12.0, 21.0, 22.0]]);
    let halving = Prowsyn { k: 2, levels: 5, theta: std::f64::consts::LN_2 };
    let shares = |output| [1.0, 11.0, 21.0].map(|from| new_between(&output, from, from + 1.0));
    assert_eq!(shares(run(&halving, &data)), [40, 20, 10]);
    // The rows that remain weigh as much as the last level.
    assert_eq!(shares(run_to(&Prowsyn { levels: 2, ..halving }, &data, &[76, 46])), [20, 10, 10]);
}

#[test]
fn polynom_fit_divides_its_lines_evenly() {
    use methods::polynom_fit::Topology;
    let added = |topology, rare: &[f64], count: usize| {
        let sampler = PolynomFit { topology, degree: 2 };
        let output = run_to(&sampler, &line(&[&[99.0; 9], rare]), &[9, rare.len() + count]);
        new_rows(&output).iter().map(|(row, _)| row[0]).collect::<Vec<_>>()
    };
    assert_eq!(added(Topology::Star, &[0.0, 8.0], 6), [1.0, 2.0, 3.0, 7.0, 6.0, 5.0]);
    assert_eq!(added(Topology::Bus, &[0.0, 8.0, 4.0], 6), [2.0, 4.0, 6.0, 7.0, 6.0, 5.0]);
    assert_eq!(added(Topology::Mesh, &[0.0, 8.0], 3), [2.0, 4.0, 6.0]);
    // These rows are their ranks squared, and ranks are drawn evenly from 0 to 5.
    let ranks = added(Topology::Poly, &[9.0, 0.0, 16.0, 1.0, 4.0], 2000).into_iter().map(f64::sqrt);
    let counts = base::class_counts(&ranks.map(|rank| rank as usize).collect::<Vec<_>>(), 5);
    assert!(counts.iter().all(|count| (340..460).contains(count)), "{counts:?}");
}
