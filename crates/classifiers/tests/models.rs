//! Fitted models: saving, loading, and sharing one fit among candidates.

mod common;
#[path = "suites/models.rs"]
mod suite;

use base::{Matrix, Result, Seed};
use classifiers::{Classifier, ClassifierEntry, Fit, Model, Prediction, registry};
use common::random_data;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use suite::small;

base::parameters! {
    /// Scores every row with the classes' shares.
    pub struct Prior {}
}

struct Shares(Vec<f64>);

impl Classifier for Prior {
    const NAME: &'static str = "prior";
    const TITLE: &'static str = "Prior";

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        Ok(Shares(fit.class_shares()))
    }
}

impl Model for Shares {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        Ok(vec![Prediction::from_scores(Matrix::new(self.0.repeat(x.rows()), self.0.len()))])
    }
}

#[test]
fn an_outside_classifier_need_not_save_its_models() {
    let entry = ClassifierEntry::of::<Prior>("");
    let train = random_data(1, 40, 3, 3, 1000);
    let fitted = entry.fit(&entry.about.defaults(), Fit::new(&train, Seed(1))).unwrap();
    let largest = base::math::argmax(&train.class_counts());
    assert_eq!(fitted.predict(&train.x).unwrap().labels, [largest; 40]);
    let error = fitted.save().unwrap_err().to_string();
    assert_eq!(error, "prior: this classifier's models cannot be saved");
}

#[test]
fn candidates_that_differ_in_their_decision_share_a_fit() {
    let fits = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&fits);
    let mut about = ClassifierEntry::of::<Prior>("").about;
    about.params.clear();
    let entry = ClassifierEntry::new(about, true, true, move |_, fit| {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(Box::new(Shares(fit.class_shares())))
    });
    let candidates = [("none", "plain"), ("balanced", "plain"), ("none", "prior")]
        .map(|(class_weight, decision)| small(&entry, class_weight, decision));
    let train = random_data(1, 40, 3, 3, 1000);
    let predictions = entry.predict_each(&candidates, Fit::new(&train, Seed(1)), &train.x);
    assert!(predictions.iter().all(Result::is_ok));
    assert_eq!(fits.load(Ordering::Relaxed), 2);
}
