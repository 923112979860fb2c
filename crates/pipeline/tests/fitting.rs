use base::{Matrix, Result};
use classifiers::{Classifier, Fit, Prediction};
use pipeline::{Fallback, Model, Pipeline, PipelineSet, Registry, Search, Seed, Stage, Training};
use std::cell::Cell;

thread_local! {
    static FITS: Cell<usize> = const { Cell::new(0) };
}

base::parameters! {
    /// The nearest neighbour, which counts its fits and can be told to do badly.
    pub struct Counted {
        /// 0 is right, 1 always answers the first class, and 2 panics.
        fault: usize = 0,
        /// Changes nothing.
        idle: usize = 0,
    }
}

struct Answers(Box<dyn classifiers::Model>, bool);

impl classifiers::Model for Answers {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let mut predictions = self.0.predict(x)?;
        if self.1 {
            predictions[0].labels.fill(0);
        }
        Ok(predictions)
    }
}

impl Classifier for Counted {
    const NAME: &'static str = "counted";
    const TITLE: &'static str = "Counted";

    fn fit(&self, fit: Fit) -> Result<impl classifiers::Model> {
        FITS.set(FITS.get() + 1);
        assert!(self.fault < 2, "out of order");
        Ok(Answers(Box::new(classifiers::Knn { k: 1 }.fit(fit)?), self.fault == 1))
    }
}

fn registry() -> Registry {
    Registry::builtin().with_classifier::<Counted>("")
}

fn search(pipeline: &Pipeline) -> Search {
    Search::new(pipeline, &registry(), Seed(1)).map_err(base::Error::from).unwrap()
}

/// Fits the pipelines together on wine, and counts the classifier's fits.
fn fit_all(pipelines: &[Pipeline]) -> (Vec<Result<pipeline::Tuned>>, usize) {
    let wine = data::builtin::load("wine").unwrap();
    let rows = wine.values.all_rows();
    let set = PipelineSet::new(pipelines.iter().map(search).collect());
    FITS.set(0);
    let members: Vec<usize> = (0..pipelines.len()).collect();
    (set.fit(&Training::new(&wine, &rows, Seed(1)), &members), FITS.get())
}

#[test]
fn pipelines_that_differ_in_tuning_metric_or_decision_share_their_inner_fits() {
    let mut plain = Pipeline::new(vec![], Stage::new("counted").with("idle", [1, 2]));
    plain.tuning.metric = metrics::Metric::Auc;
    let mut by_brier = plain.clone();
    by_brier.tuning.metric = metrics::Metric::Brier;
    let mut by_prior = plain.clone();
    by_prior.classifier = by_prior.classifier.with("decision", ["prior"]);
    // Two candidates on three folds, and then one model for each candidate that wins.
    assert_eq!(fit_all(&[plain, by_brier, by_prior]).1, 6 + 2);
}

#[test]
fn candidates_that_make_the_same_rows_are_fitted_once() {
    // No class of wine is short of rows by a thousandth, so every k adds nothing.
    let smote = Stage::new("smote").with("k", [1, 2, 3, 4]).with("ratio", [1.001]);
    let mut pipeline = Pipeline::new(vec![smote], Stage::new("counted"));
    pipeline.tuning.metric = metrics::Metric::Auc;
    assert_eq!(fit_all(&[pipeline]).1, 3 + 1);
}

#[test]
fn a_candidate_that_cannot_win_is_dropped() {
    let pipeline =
        Pipeline::new(vec![], Stage::new("counted").with("fault", [1, 0]).with("idle", 0..9));
    let (tuned, fits) = fit_all(std::slice::from_ref(&pipeline));
    let chosen = tuned[0].as_ref().unwrap().chosen;
    assert_eq!(search(&pipeline).classifier_parameters(chosen), "fault=0; idle=0");
    // The nine bad ones stop after the first fold.
    assert_eq!(fits, 9 + 9 * 3 + 1);
}

#[test]
fn a_candidate_that_panics_is_passed_over() {
    let with = |faults: &[i64]| {
        Pipeline::new(vec![], Stage::new("counted").with("fault", faults.to_vec()))
    };
    let (tuned, _) = fit_all(&[with(&[0, 2]), with(&[2, 3])]);
    let first_cause = "the classifier panicked: out of order".to_owned();
    assert_eq!(
        tuned[0].as_ref().unwrap().fallbacks,
        [Fallback::FailedCandidates { count: 1, first_cause }]
    );
    assert!(tuned[1].as_ref().unwrap_err().to_string().starts_with("every candidate failed"));
}

#[test]
fn the_budget_covers_a_large_classifier_grid_only() {
    let smote = || vec![Stage::new("smote").with("k", 1..=10)];
    let candidates = |classifier: Stage, budgets_classifier| {
        let mut pipeline = Pipeline::new(smote(), classifier);
        pipeline.tuning.budget = 5;
        pipeline.tuning.budgets_classifier = budgets_classifier;
        search(&pipeline).candidates().count()
    };
    assert_eq!(candidates(Stage::new("counted").with("idle", 0..16), true), 5 * 16);
    assert_eq!(candidates(Stage::new("counted").with("idle", 0..17), true), 5);
    assert_eq!(candidates(Stage::new("counted").with("idle", 0..17), false), 5 * 17);
    // One fit serves every k.
    assert_eq!(candidates(Stage::new("knn").with("k", 1..=40), true), 5 * 40);
}

#[test]
fn a_saved_model_of_every_classifier_predicts_the_same() {
    let registry = Registry::builtin();
    let dataset = data::builtin::load("automobile").unwrap();
    let rows = dataset.values.all_rows();
    for entry in &registry.classifiers {
        let pipeline = Pipeline::new(vec![Stage::new("smote")], Stage::new(&entry.about.name));
        let training = Training::new(&dataset, &rows[..120], Seed(1));
        let model = pipeline::fit(&pipeline, &training, &registry).unwrap().model;
        let loaded = Model::from_json(&model.to_json().unwrap(), &registry).unwrap();
        let predict = |model: &Model| model.predict(&dataset.values, &rows).unwrap();
        assert_eq!(predict(&model), predict(&loaded), "{}", entry.about.name);
    }
}
