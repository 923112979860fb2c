//! Small examples with answers worked out by hand, which plain SMOTE would fail.

use samplers::methods::mc_ccr::{Allocation, Cleaning, Method};
use samplers::methods::{mdo::Draw, static_smote::Seeds};
use samplers::*;

fn plane(classes: &[&[[f64; 2]]]) -> Labelled {
    let y = classes.iter().enumerate().flat_map(|(class, rows)| vec![class; rows.len()]).collect();
    Labelled { x: Matrix::from(&classes.concat()[..]), y, classes: classes.len() }
}

/// Points along y = 0.
fn line(classes: &[&[f64]]) -> Labelled {
    let points: Vec<Vec<[f64; 2]>> =
        classes.iter().map(|xs| xs.iter().map(|&x| [x, 0.0]).collect()).collect();
    plane(&points.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn steps(from: f64, step: f64, count: u32) -> Vec<f64> {
    (0..count).map(|i| from + step * f64::from(i)).collect()
}

fn ratio(percent: f64, past_balance: bool) -> Growth {
    Growth::Ratio { percent, past_balance }
}

fn run_to(sampler: &impl Sampler, data: &Labelled, targets: &[usize]) -> Resampled {
    sampler.resample(&Train::new(data), targets, Seed(1)).unwrap()
}

fn traced(ccr: &McCcr, data: &Labelled) -> Vec<Step> {
    let mut train = Train::new(data);
    let targets = ccr.targets(&train.counts(), Growth::Own);
    let untraced = ccr.resample(&train, &targets, Seed(1));
    assert_eq!(train.take_steps(), []);
    train.traced = true;
    assert_eq!(ccr.resample(&train, &targets, Seed(1)), untraced);
    train.take_steps()
}

fn run(sampler: &impl Sampler, data: &Labelled) -> Resampled {
    run_to(sampler, data, &sampler.targets(&data.class_counts(), Growth::Own))
}

/// Each new row with its seed.
fn new_rows(output: &Resampled) -> Vec<(&[f64], usize)> {
    let new = output
        .data
        .x
        .iter()
        .zip(&output.origins)
        .filter(|(_, origin)| matches!(origin, Origin::Synthetic(_)));
    new.map(|(row, origin)| (row, origin.parents().next().unwrap())).collect()
}

fn seeded_by(output: &Resampled, seed: usize) -> usize {
    new_rows(output).iter().filter(|new| new.1 == seed).count()
}

fn new_between(output: &Resampled, from: f64, to: f64) -> usize {
    new_rows(output).iter().filter(|(row, _)| (from..=to).contains(&row[0])).count()
}

fn kept(output: &Resampled, row: u32) -> bool {
    output.origins.contains(&Origin::Original(row))
}

#[test]
fn smote_stays_on_segments_to_the_nearest_rows() {
    let data = plane(&[&[[9.0, 9.0]; 43], &[[0.0, 0.0], [1.0, 2.0], [5.0, 2.0]]]);
    let output = run(&Smote { k: 1 }, &data);
    for (row, seed) in new_rows(&output) {
        assert!(if seed == 45 {
            row[1] == 2.0 && (1.0..=5.0).contains(&row[0])
        } else {
            (row[1] - 2.0 * row[0]).abs() < 1e-12 && (0.0..=1.0).contains(&row[0])
        });
    }
    assert!((43..46).all(|seed| (13..=14).contains(&seeded_by(&output, seed))));
    assert_eq!(Smote::default().targets(&[100, 35, 10], ratio(250.0, false)), [100, 100, 35]);
}

#[test]
fn static_smote_adds_original_sizes_for_as_many_rounds_as_classes() {
    assert_eq!(StaticSmote::default().targets(&[100, 35, 10], Growth::Own), [100, 35, 40]);
    assert_eq!(StaticSmote::default().targets(&[100, 35, 10], ratio(300.0, false)), [100, 100, 70]);
    assert_eq!(StaticSmote::default().targets(&[100, 35, 10], ratio(300.0, true)), [100, 140, 70]);
}

#[test]
fn ccr_spheres_pushes_and_quotas() {
    // From 0: one unit of energy reaches 1, and the other two, at two a unit, reach 2.
    // From 100: nothing is met, so the radius is the energy, 3.
    let data = line(&[&[&[1.0, -2.5][..], &steps(50.0, 1.0, 10)].concat(), &[0.0, 100.0]]);
    let ccr = McCcr { energy: 3.0, ..McCcr::default() };
    let output = run(&ccr, &data);
    assert_eq!(
        traced(&ccr, &data)[0].spheres,
        [Sphere { row: 12, radius: 2.0 }, Sphere { row: 13, radius: 3.0 }]
    );
    assert_eq!(
        (output.data.x.row(0), output.origins[0], output.origins[1]),
        (&[2.0, 0.0][..], Origin::Moved(0), Origin::Original(1))
    );
    assert_eq!((new_between(&output, -2.0, 2.0), new_between(&output, 97.0, 103.0)), (6, 4));

    assert!(!kept(&run(&McCcr { cleaning: Cleaning::Remove, ..ccr.clone() }, &data), 0));
    assert!(kept(&run(&McCcr { cleaning: Cleaning::Ignore, ..ccr.clone() }, &data), 0));
    // Shares of four rows are 2.4 and 1.6.
    let added =
        |allocation| new_rows(&run_to(&McCcr { allocation, ..ccr.clone() }, &data, &[12, 6])).len();
    assert_eq!([Allocation::Exact, Allocation::Round, Allocation::Floor].map(added), [4, 4, 3]);
}

#[test]
fn ccr_radii_equal_the_papers_step_by_step_growth() {
    let mut rng = Seed(3).rng();
    let data = Labelled {
        x: Matrix::new((0..400 * 3).map(|_| rng.unit()).collect(), 3),
        y: (0..400).map(|row| usize::from(row >= 350)).collect(),
        classes: 2,
    };
    for (energy, p) in [(0.01, 1.0), (0.5, 2.0), (20.0, 1.0), (20.0, 3.0), (5000.0, 2.0)] {
        for Sphere { row, radius } in
            &traced(&McCcr { energy, p, ..McCcr::default() }, &data)[0].spheres
        {
            let distance = |other: &[f64]| {
                other
                    .iter()
                    .zip(data.x.row(*row))
                    .map(|(a, b)| (a - b).abs().powf(p))
                    .sum::<f64>()
                    .powf(1.0 / p)
            };
            let mut distances: Vec<f64> = data.x.iter().take(350).map(distance).collect();
            distances.sort_by(f64::total_cmp);
            let mut left = energy;
            let mut reached = 0.0;
            let mut price = 1.0;
            for (met, distance) in (1..).zip(distances) {
                price = f64::from(met);
                if (distance - reached) * price >= left {
                    break;
                }
                left -= (distance - reached) * price;
                reached = distance;
            }
            assert!((radius - (reached + left / price)).abs() < 1e-9);
        }
    }
}

#[test]
fn ccr_opposes_an_even_sample_of_the_larger_classes() {
    let data = line(&[&steps(0.0, 1.0, 12), &steps(20.0, 1.0, 6), &steps(40.0, 1.0, 4), &[60.0]]);
    let opposing = |method| {
        let step = &traced(&McCcr { method, ..McCcr::default() }, &data)[1];
        base::class_counts(
            &step.opposing.iter().map(|&row| step.before.y[row]).collect::<Vec<_>>(),
            4,
        )
    };
    assert_eq!(
        [opposing(Method::Sampling), opposing(Method::Complete)],
        [[6, 6, 0, 0], [12, 12, 0, 1]]
    );
}

#[test]
fn ccr_with_replacement_opposes_the_expected_share_of_distinct_rows() {
    let data = line(&[&steps(0.0, 1.0, 2000), &[-9.0]]);
    let step = &traced(&McCcr { method: Method::Bootstrap, ..McCcr::default() }, &data)[0];
    // 1 - 1/e of 2,000 is 1,264, with a standard deviation of 14.
    assert!(step.opposing.len().abs_diff(1264) < 50, "{}", step.opposing.len());
    assert!(step.opposing.is_sorted_by(|a, b| a < b));
}

#[test]
fn ccr_takes_the_higher_of_equal_classes_first() {
    let data = line(&[&[0.0, 1.0], &[2.0, 3.0], &[4.0], &[5.0]]);
    let turns: Vec<usize> =
        traced(&McCcr::default(), &data).iter().map(|step| step.class).collect();
    assert_eq!(turns, [0, 3, 2]);
}

#[test]
fn ccr_centres_on_one_row_push_it_each_their_own_way() {
    // 400 pushes of 0.5 in one direction would go 200; a random walk goes about 8.
    let data =
        plane(&[&[[[0.0, 0.0]].as_slice(), &[[9.0, 9.0]; 400]].concat(), &[[0.0, 0.0]; 400]]);
    let output = run(&McCcr { energy: 1.0, ..McCcr::default() }, &data);
    let distance: f64 = output.data.x.row(0).iter().map(|value| value.abs()).sum();
    assert!(distance > 0.0 && distance < 30.0, "{distance}");
}

#[test]
fn ccr_pushes_a_coinciding_row_to_the_sphere() {
    let data = plane(&[&[[0.0, 0.0], [9.0, 9.0]], &[[0.0, 0.0]]]);
    let output = run(&McCcr { energy: 1.0, ..McCcr::default() }, &data);
    assert_eq!(
        output.data.x.row(0).iter().map(|value| value.abs()).collect::<Vec<_>>(),
        [0.25, 0.25]
    );
}

#[test]
fn mdo_keeps_the_mahalanobis_radius() {
    // The four seeds lie on the ellipse (x/4)² + y² = 1. Segments between them lie inside it.
    let data = plane(&[
        &[[99.0, 99.0]; 60],
        &[[4.0, 0.0], [-4.0, 0.0], [0.0, 1.0], [0.0, -1.0], [99.0, 98.0]],
    ]);
    for draw in [Draw::Box, Draw::Shell] {
        let output = run(&Mdo { k1: 3, k2: 3, draw }, &data);
        assert!(
            new_rows(&output).len() == 55
                && new_rows(&output).iter().all(|(row, _)| ((row[0] / 4.0).powi(2)
                    + row[1].powi(2)
                    - 1.0)
                    .abs()
                    < 1e-9)
        );
    }
}

#[test]
fn smom_avoids_directions_through_other_classes() {
    // The seed at 0 has a clear partner at -1, and one at 1 behind 30 other rows.
    let data = line(&[&steps(0.3, 0.01, 30), &[0.0, -1.0, 1.0]]);
    let output = run_to(&Smom { k1: 2, r1: 1.0, w1: 0.01, ..Smom::default() }, &data, &[30, 603]);
    let from_origin = |side: f64| {
        new_rows(&output).iter().filter(|(row, seed)| *seed == 30 && row[0] * side > 0.0).count()
    };
    assert!(from_origin(-1.0) > 190 && from_origin(1.0) < 10);
    // Both of the last seed's directions are blocked, so it is mostly copied.
    assert!(new_between(&output, 1.0, 1.0) > 180);

    let diagonal = run(&Smom::default(), &plane(&[&[[9.0, 9.0]; 20], &[[0.0, 0.0], [1.0, 1.0]]]));
    assert!(
        new_rows(&diagonal).iter().any(|(row, _)| (row[0] - row[1]).abs() > 0.2),
        "each coordinate has its own draw"
    );
}

#[test]
fn ipf_removes_a_mislabelled_row_and_keeps_the_rest() {
    let data = line(&[&[&steps(0.0, 1.0, 40)[..], &[110.5]].concat(), &steps(100.0, 1.0, 20)]);
    let output = run(&SmoteIpf::default(), &data);
    assert!(
        !kept(&output, 40)
            && output.data.class_counts()[0] == 40
            && (41..61).all(|row| kept(&output, row))
    );
}

#[test]
fn borderline_and_adasyn_seed_by_their_neighbours() {
    // Of 4 neighbours, row 20 has four of the other class, row 21 three, and the rest none.
    let data = line(&[&steps(0.0, 1.0, 20), &[9.5, 20.4, 23.9, 24.6, 24.7, 24.8, 24.9]]);
    assert_eq!(seeded_by(&run(&BorderlineSmote { k: 2, m: 4 }, &data), 21), 13);
    let output = run_to(&Adasyn { k: 4 }, &data, &[20, 21]);
    assert_eq!((seeded_by(&output, 20), seeded_by(&output, 21)), (8, 6));

    let data = line(&[&steps(0.0, 1.0, 40), &[&[39.5, 39.6][..], &steps(90.0, 1.0, 11)].concat()]);
    let output = run(&StaticSmote { seeds: Seeds::Borderline, k: 5 }, &data);
    assert_eq!((seeded_by(&output, 40), seeded_by(&output, 41)), (13, 13));
}

#[test]
fn cluster_methods_do_not_bridge_clusters() {
    let data = line(&[&steps(500.0, 0.1, 46), &[0.0, 1.0, 2.0, 3.0, 1000.0, 1001.0]]);
    let by_size = run_to(&ClusterSmote { clusters: 2, k: 5 }, &data, &[46, 36]);
    assert_eq!((new_between(&by_size, 0.0, 3.0), new_between(&by_size, 1000.0, 1001.0)), (20, 10));
    // Mean distances are 5/3 and 1, so the weights are (5/3)² / 4 and 1 / 2: 25 to 18.
    let by_sparsity =
        run_to(&KmeansSmote { clusters: 3, ..KmeansSmote::default() }, &data, &[46, 49]);
    assert_eq!(
        (new_between(&by_sparsity, 0.0, 3.0), new_between(&by_sparsity, 1000.0, 1001.0)),
        (25, 18)
    );
}

#[test]
fn agnes_filters_noise_and_favours_small_clusters() {
    // Clusters of 6 and 3, kept apart by the rows between them however high the threshold. One stray.
    let data = line(&[
        &steps(40.0, 0.5, 39),
        &[&steps(0.0, 1.0, 6)[..], &steps(100.0, 1.0, 3), &[50.1]].concat(),
    ]);
    let output = run(&AgnesSmote { f: 100.0, ..AgnesSmote::default() }, &data);
    assert!(!kept(&output, 48));
    assert_eq!(
        (
            new_between(&output, 0.0, 5.0),
            new_between(&output, 100.0, 102.0),
            output.data.class_counts()
        ),
        (10, 20, vec![39, 39])
    );
}

#[test]
fn agnes_rows_lie_between_a_corner_and_the_centroid() {
    let data = plane(&[&[[50.0, 50.0]; 30], &[[0.0, 0.0], [3.0, 0.0], [0.0, 3.0]]]);
    let output = run(&AgnesSmote { f: 3.0, ..AgnesSmote::default() }, &data);
    for (row, corner) in new_rows(&output) {
        let shares = [0, 1]
            .map(|axis| (row[axis] - data.x.at(corner, axis)) / (1.0 - data.x.at(corner, axis)));
        assert!((shares[0] - shares[1]).abs() < 1e-12 && (0.0..1.0).contains(&shares[0]));
    }
    assert_eq!(new_rows(&output).len(), 27);
}

#[test]
fn cleaning_spares_the_smallest_class_unless_it_follows_a_sampler() {
    // Rows 8 and 9 are strays, each beside a row of the other class.
    let data =
        line(&[&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 21.1], &[3.1, 20.0, 21.0, 22.2, 23.0]]);
    let removed =
        |output: Resampled| (0..14).filter(|&row| !kept(&output, row)).collect::<Vec<_>>();
    assert_eq!(removed(run(&Enn::default(), &data)), [8]);
    assert_eq!(removed(run(&Tomek::default(), &data)), [3, 8]);
    assert_eq!(removed(run_to(&SmoteEnn::default(), &data, &[9, 5])), [8, 9]);
    assert_eq!(removed(run_to(&SmoteTomek::default(), &data, &[9, 5])), [3, 8, 9, 11]);
}

#[test]
fn random_samplers_only_copy_or_drop() {
    let data = line(&[&steps(0.0, 1.0, 10), &[20.0, 30.0]]);
    let over = run(&RandomOver {}, &data);
    assert_eq!(new_between(&over, 20.0, 20.0) + new_between(&over, 30.0, 30.0), 8);
    assert_eq!(run(&RandomUnder {}, &data).data.class_counts(), [2, 2]);
    assert_eq!(run(&NoResampling {}, &data).data, data);
}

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
