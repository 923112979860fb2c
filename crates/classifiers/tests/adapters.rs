//! linfa's and smartcore's classifiers as baselines, written as a user would write them.

mod common;

use classifiers::{Bounds, Classifier, ClassifierEntry, Fit, Labelled, Matrix, Model, Prediction};
use classifiers::{Cart, Knn, NaiveBayes, Result, Seed, adapt};
use common::{load, settings};
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};

classifiers::parameters! {
    /// linfa's decision tree.
    pub struct LinfaTree {
        /// The most tests on a path.
        depth: usize = 8 => Bounds::between(1.0, 100.0),
    }
}

impl Classifier for LinfaTree {
    const NAME: &'static str = "linfa-tree";
    const TITLE: &'static str = "linfa's tree";

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        adapt::linfa_weighted(fit, linfa_trees::DecisionTree::params().max_depth(Some(self.depth)))
    }
}

classifiers::parameters! {
    /// linfa's Gaussian naive Bayes.
    pub struct LinfaBayes {}
}

impl Classifier for LinfaBayes {
    const NAME: &'static str = "linfa-bayes";
    const TITLE: &'static str = "linfa's NB";

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        adapt::linfa(fit, linfa_bayes::GaussianNb::params())
    }
}

classifiers::parameters! {
    /// smartcore's nearest neighbours.
    pub struct SmartKnn {
        /// Rows that vote.
        k: usize = 5 => Bounds::NEIGHBOURS,
    }
}

impl Classifier for SmartKnn {
    const NAME: &'static str = "smart-knn";
    const TITLE: &'static str = "smartcore's k-NN";
    const TAKES_WEIGHTS: bool = false;

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let parameters = KNNClassifierParameters::default().with_k(self.k);
        adapt::smartcore(
            fit,
            DenseMatrix::from_2d_vec,
            KNNClassifier::fit,
            parameters,
            KNNClassifier::predict,
        )
    }
}

fn predict<C: Classifier>(
    changes: &[(&str, classifiers::params::Value)],
    train: &Labelled,
    x: &Matrix,
) -> Result<Prediction> {
    let entry = ClassifierEntry::of::<C>("");
    entry.fit(&settings(&entry, changes), Fit::new(train, Seed(1)))?.predict(x)
}

/// Wine, with an empty class among its three.
fn wine() -> (Labelled, Labelled) {
    let (mut train, mut test) = load("wine");
    for data in [&mut train, &mut test] {
        data.y = data.y.iter().map(|&class| [0, 2, 3][class]).collect();
        data.classes = 4;
    }
    (train, test)
}

#[test]
fn linfas_naive_bayes_gives_our_labels() {
    let (train, test) = wine();
    let theirs = predict::<LinfaBayes>(&[], &train, &test.x).unwrap();
    assert_eq!(theirs.labels, predict::<NaiveBayes>(&[], &train, &test.x).unwrap().labels);
    assert!(theirs.scores.iter().zip(&theirs.labels).all(|(scores, &label)| scores[label] == 1.0));
}

#[test]
fn smartcores_knn_gives_our_labels() {
    let (train, test) = wine();
    let theirs = predict::<SmartKnn>(&[], &train, &test.x).unwrap();
    let ours = predict::<Knn>(&[], &train, &test.x).unwrap();
    let clear: Vec<usize> =
        (0..test.y.len()).filter(|&row| ours.scores.at(row, ours.labels[row]) > 0.5).collect();
    assert!(clear.len() > 50 && clear.iter().all(|&row| theirs.labels[row] == ours.labels[row]));
}

#[test]
fn linfas_tree_learns_its_rows_and_heeds_its_parameters_and_weights() {
    let (train, _) = wine();
    let ours = predict::<Cart>(&[], &train, &train.x).unwrap();
    assert_eq!(predict::<LinfaTree>(&[], &train, &train.x).unwrap(), ours);
    let stump = [("depth", classifiers::params::Value::Integer(1))];
    assert_ne!(predict::<LinfaTree>(&stump, &train, &train.x).unwrap(), ours);

    // The rare class has two of the five rows at 1.
    let x = Matrix::new([[0.0; 5], [0.0; 5], [1.0; 5]].concat(), 1);
    let train = Labelled { x, y: [vec![0; 13], vec![1; 2]].concat(), classes: 2 };
    for (class_weight, label) in [("none", 0), ("balanced", 1)] {
        let changes = [("class_weight", class_weight.into())];
        assert_eq!(predict::<LinfaTree>(&changes, &train, &train.x).unwrap().labels[14], label);
    }
}

#[test]
fn weights_that_would_be_ignored_and_a_librarys_failure_are_errors() {
    let (train, test) = wine();
    let error = predict::<LinfaBayes>(&[("class_weight", "balanced".into())], &train, &test.x);
    assert!(error.unwrap_err().to_string().contains("takes no row weights"));
    assert!(ClassifierEntry::of::<SmartKnn>("").about.param("class_weight").is_err());
    let error = predict::<SmartKnn>(&[], &train.select(&[0, 100]), &test.x).unwrap_err();
    assert!(error.to_string().starts_with("the library's classifier failed"), "{error}");
}

#[test]
fn probabilities_go_to_the_classes_that_have_rows() {
    use linfa::prelude::Fit as _;
    use linfa_bayes::NaiveBayes as _;
    let (train, test) = wine();
    let dataset =
        linfa::Dataset::new(train.x.clone().into(), ndarray::Array1::from(train.y.clone()));
    let bayes = linfa_bayes::GaussianNb::params().fit(&dataset).unwrap();
    let model = adapt::from_scores(Fit::new(&train, Seed(1)), move |x| {
        let (probabilities, _) = bayes.predict_proba(ndarray::Array2::from(x.clone()).view());
        probabilities.view().try_into()
    });
    let theirs = model.predict(&test.x).unwrap().remove(0).scores;
    let ours = predict::<NaiveBayes>(&[], &train, &test.x).unwrap().scores;
    assert_eq!(theirs.columns(), 4);
    assert!(ours.values().iter().zip(theirs.values()).all(|(a, b)| (a - b).abs() < 1e-6));
}
