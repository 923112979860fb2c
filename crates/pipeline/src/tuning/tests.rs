//! The search with its savings, against fitting every candidate on every fold.

use crate::inner::InnerFold;
use crate::{Candidate, Pipeline, PipelineSet, Registry, Search, Seed, Stage, Training};
use itertools::Itertools;
use metrics::{FoldResult, Metric};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use records::Scoring;

fn exhaustive_choice(set: &PipelineSet, member: usize, training: &Training) -> Candidate {
    let pipeline = &set.search(member).pipeline;
    let (metric, positive) = (pipeline.tuning.metric, training.dataset.positive);
    let merit = |candidate| {
        let mut folds = Vec::new();
        for fold in InnerFold::all(training, pipeline.tuning.folds) {
            let inner = fold.training(training);
            let model = set.refit(&inner, member, candidate).unwrap().model;
            let prediction = model.predict(training.values, &fold.test).unwrap();
            let truth = training.labels_of(&fold.test);
            let scores = prediction.scores.values();
            folds.push(FoldResult::new(&truth, &prediction.labels, scores, positive, &[metric]));
        }
        let score = pipeline.scoring.score(&folds.iter().collect_vec(), metric, positive).unwrap();
        if metric.lower_is_better() { -score } else { score }
    };
    let candidates = set.search(member).candidates().collect_vec();
    candidates[base::math::argmax(&candidates.iter().copied().map(merit).collect_vec())]
}

fn samplers() -> Vec<Vec<Stage>> {
    let smote = || Stage::new("smote").with("k", [1, 5]).with("ratio", [20.0, 400.0, 900.0]);
    vec![
        vec![],
        vec![smote()],
        vec![smote(), Stage::new("enn").with("k", [1, 3])],
        vec![Stage::new("mc-ccr").with("energy", [0.001, 0.002, 1.0, 50.0])],
        vec![Stage::new("mdo").with("k1", [1, 2, 3]).with("k2", [4, 6])],
        vec![Stage::new("random-under")],
    ]
}

fn classifiers() -> Vec<Stage> {
    vec![
        Stage::new("knn").with("k", [1, 3, 25]),
        Stage::new("knn").with("k", [3, 7]).with("decision", ["plain", "prior"]),
        Stage::new("c5.0").with("min_cases", [2, 20]),
        Stage::new("naive-bayes"),
    ]
}

fn pipelines() -> impl Strategy<Value = Pipeline> {
    let scorings = select(vec![Scoring::Pooled, Scoring::PerFold]);
    let parts = (select(samplers()), select(classifiers()), select(Metric::ALL), scorings);
    parts.prop_map(|(samplers, classifier, metric, scoring)| {
        let mut pipeline = Pipeline { scoring, ..Pipeline::new(samplers, classifier) };
        pipeline.tuning.metric = metric;
        pipeline
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn pipelines_tuned_together_choose_what_an_exhaustive_search_does(
        name in select(vec!["wine", "zoo", "newthyroid", "haberman", "glass"]),
        pipelines in prop::collection::vec(pipelines(), 1..5),
        seed in any::<u64>().prop_map(Seed),
    ) {
        let dataset = data::builtin::load(name).unwrap();
        let rows = dataset.values.all_rows();
        let training = Training::new(&dataset, &rows, seed);
        let registry = Registry::builtin();
        let search = |own| Search::new(own, &registry, seed).map_err(base::Error::from).unwrap();
        let set = PipelineSet::new(pipelines.iter().map(search).collect());
        let members = (0..pipelines.len()).collect_vec();
        for (member, tuned) in set.fit(&training, &members).into_iter().enumerate() {
            prop_assert_eq!(tuned.unwrap().chosen, exhaustive_choice(&set, member, &training));
        }
    }
}
