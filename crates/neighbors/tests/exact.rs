use base::{Matrix, Seed};
use linfa_nn::{NearestNeighbour, distance::L2Dist};
use neighbors::{Collector, Hit, Neighbors, Norm, Rows, search};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Few `levels` make many ties; a large `offset` defeats single precision.
fn cloud(seed: u64, rows: usize, columns: usize, levels: usize, offset: f64) -> Matrix {
    let mut rng = Seed(seed).rng();
    let value = |i: usize| {
        rng.below(levels) as f64 * 0.1 + if (i / columns).is_multiple_of(2) { offset } else { 0.0 }
    };
    Matrix::new((0..rows * columns).map(value).collect(), columns)
}

fn scan(x: &Matrix, query: usize, norm: Norm) -> Vec<Hit> {
    let hit = |row| Hit { distance: norm.distance(x.row(query), x.row(row)), row };
    let mut hits: Vec<Hit> = (0..x.rows()).map(hit).collect();
    hits.sort_by(|a, b| a.partial_cmp(b).unwrap());
    hits
}

struct Within {
    radius: f64,
    hits: Vec<Hit>,
}

impl Collector for Within {
    fn reach(&self) -> f64 {
        self.radius
    }

    fn offer(&mut self, hit: Hit) -> bool {
        self.hits.push(hit);
        false
    }
}

fn assert_equals_scan(x: &Matrix, k: usize, norm: Norm) {
    let found = Neighbors::within(x, &x.all_rows(), &x.all_rows(), k, norm);
    for query in (0..x.rows()).step_by(x.rows().div_ceil(60)) {
        let others = scan(x, query, norm).into_iter().filter(|hit| hit.row != query);
        assert_eq!(
            found.of(query, k),
            others.take(k).map(|hit| hit.row as u32).collect::<Vec<_>>()
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn search_equals_a_plain_scan(
        seed: u64,
        rows in 1..300_usize,
        columns in 1..12_usize,
        k in 1..12_usize,
        levels in prop::sample::select(vec![1, 2, 5, 100_000]),
        offset in prop::sample::select(vec![0.0, 1e4, 1e12]),
        p in prop::sample::select(vec![1.0, 1.5, 2.0, 7.0]),
    ) {
        let (x, norm) = (cloud(seed, rows, columns, levels, offset), Norm::new(p));
        assert_equals_scan(&x, k, norm);

        let all = x.all_rows();
        let radius = scan(&x, 0, norm)[rows / 3].distance;
        let start = |_| Within { radius, hits: Vec::new() };
        search(Rows::new(&x, &all), Rows::new(&x, &all), norm, start, |_, within| within.hits.len(), |query, found| {
            if query < 20 {
                assert_eq!(found, scan(&x, query, norm).iter().filter(|hit| hit.distance <= radius).count());
            }
        });
    }
}

#[test]
fn thousands_of_copies_keep_the_lowest_rows() {
    assert_equals_scan(&cloud(1, 6000, 3, 2, 0.0), 5, Norm::Euclidean);
}

#[test]
fn linfa_finds_the_same_neighbours_where_there_are_no_ties() {
    let x = cloud(2, 3000, 6, 1 << 40, 0.0);
    let ours = Neighbors::within(&x, &x.all_rows(), &x.all_rows(), 5, Norm::Euclidean);
    let array = ndarray::Array2::from(x);
    let tree = linfa_nn::KdTree.from_batch(&array, L2Dist).unwrap();
    for (query, point) in array.rows().into_iter().enumerate() {
        let theirs: Vec<u32> =
            tree.k_nearest(point, 6).unwrap()[1..].iter().map(|&(_, row)| row as u32).collect();
        assert_eq!(ours.of(query, 5), theirs);
    }
}
