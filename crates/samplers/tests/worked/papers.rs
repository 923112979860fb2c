//! The two papers' samplers, and the simplest others.

use super::*;
use samplers::methods::mc_ccr::{Allocation, Cleaning, Method};
use samplers::methods::{mdo::Draw, static_smote::Seeds};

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
