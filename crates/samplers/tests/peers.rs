//! Deterministic steps against recorded answers of imbalanced-learn and SciPy (see
//! scripts/peers/fixtures.py), against kodama, and against their definitions.

use base::{Labelled, Matrix, Scale, Seed};
use neighbors::Norm;
use samplers::methods::enn::Rule;
use samplers::steps::clean::Classes;
use samplers::steps::interpolate::borderline_members;
use samplers::steps::linkage::{MEMORY_BYTES, average_linkage, guarded_linkage};
use samplers::{Enn, Origin, Sampler, Tomek, Train};
use serde_json::Value as Json;

fn cases() -> impl Iterator<Item = (Json, Labelled)> {
    include_str!("fixtures/peers.jsonl").lines().map(|line| {
        let case: Json = serde_json::from_str(line).unwrap();
        let dataset = data::builtin::load(case["dataset"].as_str().unwrap()).unwrap();
        let (_, x) = data::Encoder::learn(
            &data::Training::new(&dataset, &dataset.values.all_rows(), Seed(0)),
            Scale::MinMax,
        );
        (case, Labelled { x, classes: dataset.classes.len(), y: dataset.labels })
    })
}

fn numbers(list: &Json) -> Vec<usize> {
    serde_json::from_value(list.clone()).unwrap()
}

fn removed(sampler: impl Sampler, data: &Labelled) -> Vec<usize> {
    let origins = sampler.resample(&Train::new(data), &[], Seed(0)).unwrap().origins;
    (0..data.y.len()).filter(|&row| !origins.contains(&Origin::Original(row as u32))).collect()
}

#[test]
fn cleaning_removes_the_rows_that_imbalanced_learn_does() {
    for (case, data) in cases() {
        assert_eq!(removed(Tomek { classes: Classes::All }, &data), numbers(&case["tomek-all"]));
        // imbalanced-learn lets a class vanish, and we do not.
        let sparing = |key: &str| {
            let rows = numbers(&case[key]);
            let left =
                |class| (0..data.y.len()).any(|row| data.y[row] == class && !rows.contains(&row));
            rows.iter().copied().filter(|&row| left(data.y[row])).collect::<Vec<_>>()
        };
        assert_eq!(
            removed(Enn { rule: Rule::AnyDissent, ..Enn::default() }, &data),
            sparing("enn-any")
        );
        assert_eq!(
            removed(Enn { rule: Rule::AnyDissent, classes: Classes::All, k: 3 }, &data),
            sparing("enn-any-all")
        );

        // Where all three neighbours differ, it takes the lowest label as their vote. We keep a row that ties.
        let nearest = Train::new(&data).neighbors(3);
        let has_majority = |row: &usize| {
            base::class_counts(
                &nearest
                    .of(*row, 3)
                    .iter()
                    .map(|&other| data.y[other as usize])
                    .collect::<Vec<_>>(),
                data.classes,
            )
            .iter()
            .any(|&votes| votes > 1)
        };
        let decided = |rows: Vec<usize>| rows.into_iter().filter(has_majority).collect::<Vec<_>>();
        assert_eq!(
            decided(removed(Enn { classes: Classes::All, ..Enn::default() }, &data)),
            decided(sparing("enn-mode-all"))
        );
    }
}

#[test]
fn borderline_seeds_are_imbalanced_learns() {
    for (case, data) in cases() {
        for (class, members) in case["borderline"].as_object().unwrap() {
            let (train, class) = (Train::new(&data), class.parse().unwrap());
            let ours: Vec<usize> = borderline_members(&train, class, 10)
                .into_iter()
                .map(|member| train.members[class][member])
                .collect();
            assert_eq!(ours, numbers(members));
        }
    }
}

fn partition(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut clusters = base::rows_by_class(labels, labels.iter().max().unwrap() + 1);
    clusters.retain(|rows| !rows.is_empty());
    clusters.sort();
    clusters
}

#[test]
fn average_linkage_is_scipys_with_any_amount_of_memory() {
    for (case, data) in cases() {
        for (height, labels) in case["linkage"].as_object().unwrap() {
            for memory in [MEMORY_BYTES, 20_000, 1] {
                let (rows, height) = (data.x.all_rows(), height.parse().unwrap());
                assert_eq!(
                    average_linkage(&data.x, &rows, height, memory),
                    partition(&numbers(labels))
                );
                assert_eq!(
                    guarded_linkage(&data.x, &rows, &[], height, memory),
                    partition(&numbers(labels))
                );
            }
        }
    }
}

fn cloud(seed: u64, rows: usize) -> Matrix {
    let mut rng = Seed(seed).rng();
    Matrix::new((0..rows * 2).map(|_| rng.unit()).collect(), 2)
}

#[test]
fn average_linkage_is_kodamas() {
    let x = cloud(1, 1500);
    let mut distances: Vec<f64> = (0..1500)
        .flat_map(|a| (a + 1..1500).map(move |b| (a, b)))
        .map(|(a, b)| Norm::Euclidean.distance(x.row(a), x.row(b)))
        .collect();
    let mut clusters: Vec<Vec<usize>> = (0..1500).map(|row| vec![row]).collect();
    for step in kodama::linkage(&mut distances, 1500, kodama::Method::Average)
        .steps()
        .iter()
        .take_while(|step| step.dissimilarity <= 0.2)
    {
        let mut merged = [step.cluster1, step.cluster2]
            .map(|cluster| std::mem::take(&mut clusters[cluster]))
            .concat();
        merged.sort();
        clusters.push(merged);
    }
    clusters.retain(|rows| !rows.is_empty());
    clusters.sort();
    assert_eq!(average_linkage(&x, &x.all_rows(), 0.2, 1 << 20), clusters);
}

#[test]
fn guarded_linkage_follows_its_definition() {
    for seed in 0..20 {
        let (x, own): (_, Vec<usize>) = (cloud(seed, 100), (0..40).collect());
        let guards = average_linkage(&x, &(40..100).collect::<Vec<_>>(), 0.12, MEMORY_BYTES);
        let gap = |a: &[usize], b: &[usize]| {
            a.iter()
                .flat_map(|&a| b.iter().map(move |&b| (a, b)))
                .map(|(a, b)| Norm::Euclidean.distance(x.row(a), x.row(b)))
                .sum::<f64>()
                / (a.len() * b.len()) as f64
        };
        let mut clusters: Vec<Vec<usize>> = own.iter().map(|&row| vec![row]).collect();
        loop {
            let pairs = (0..clusters.len())
                .flat_map(|b| (0..b).map(move |a| (a, b)))
                .map(|(a, b)| (gap(&clusters[a], &clusters[b]), a, b));
            let allowed = |&(apart, a, b): &(f64, usize, usize)| {
                apart <= 0.4
                    && !guards
                        .iter()
                        .any(|guard| gap(guard, &clusters[a]).max(gap(guard, &clusters[b])) < apart)
            };
            let Some((_, a, b)) = pairs.filter(allowed).min_by(|p, q| p.0.total_cmp(&q.0)) else {
                break;
            };
            let gone = clusters.remove(b);
            clusters[a].extend(gone);
            clusters[a].sort();
        }
        assert_ne!(clusters, average_linkage(&x, &own, 0.4, MEMORY_BYTES), "no merge was blocked");
        assert_eq!(guarded_linkage(&x, &own, &guards, 0.4, 1 + 5000 * seed as usize), clusters);
    }
}
