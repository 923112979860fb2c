import math

import numpy as np
import pandas as pd
import pytest
import skewbench
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

OF_POSITIVE_CLASS = {
    "recall": metrics.recall_score,
    "precision": metrics.precision_score,
    "f-measure": metrics.f1_score,
}


def test_scorers_equal_scikit_learns(ecoli):
    X, y = ecoli
    for labels in [y, y == "im"]:
        tree = skewbench.C50Classifier(class_weight="balanced").fit(X, labels)
        pairs = {
            "avacc": "balanced_accuracy",
            "mcc": "matthews_corrcoef",
            "auc": "roc_auc_ovr",
            "log-loss": "neg_log_loss",
        }
        pairs["f-measure"] = "f1" if labels.nunique() == 2 else "f1_macro"
        for ours, theirs in pairs.items():
            expected = metrics.get_scorer(theirs)(tree, X, labels)
            assert skewbench.get_scorer(ours)(tree, X, labels) == pytest.approx(expected, abs=1e-12)


def rows(common, rare, rare_rows, gap=1.5):
    """100 rows, of which `rare_rows` have the label `rare`."""
    is_rare = np.arange(100) < rare_rows
    X = np.random.default_rng(rare_rows).normal(size=(100, 1)) + gap * is_rare[:, None]
    return X, np.where(is_rare, rare, common)


@pytest.mark.parametrize("labels", [(0, 1), (1, 0), ("ontime", "late"), ("a", "b")])
@pytest.mark.parametrize("rare_rows", [20, 50, 80])
def test_the_training_rows_choose_the_positive_class(labels, rare_rows):
    X, y = rows(*labels, rare_rows)
    never = DummyClassifier().fit(*rows(*labels, 15))
    assert skewbench.get_scorer("recall")(never, X, y) == 0

    pipeline = make_pipeline(skewbench.SMOTE(random_state=0), LogisticRegression())
    search = GridSearchCV(pipeline, {"smote__k": [3]}, cv=2).fit(*rows(*labels, 15))
    for name, peer in OF_POSITIVE_CLASS.items():
        expected = peer(y, search.predict(X), pos_label=labels[1])
        assert skewbench.get_scorer(name)(search, X, y) == pytest.approx(expected)
    scores = search.predict_proba(X)[:, sorted(labels).index(labels[1])]
    expected = metrics.average_precision_score(y == labels[1], scores)
    assert skewbench.get_scorer("average-precision")(search, X, y) == pytest.approx(expected)


@pytest.mark.parametrize("labels", [(0, 1), (-1.0, 1.0), (False, True), ("No", "Yes")])
@pytest.mark.parametrize("rare_rows", [20, 50, 80])
def test_otherwise_the_labels_choose_it(labels, rare_rows):
    never = LogisticRegression().fit(*rows(*labels, 10, gap=0))
    assert skewbench.get_scorer("recall")(never, *rows(*labels, rare_rows, gap=0)) == 0


@pytest.mark.parametrize("labels", [("ontime", "late"), (1, 0)])
def test_a_scorer_does_not_guess(labels):
    X, y = rows(*labels, 15)
    model = LogisticRegression().fit(X, y)
    with pytest.raises(ValueError, match=r"get_scorer\('recall', positive="):
        skewbench.get_scorer("recall")(model, X, y)
    expected = metrics.recall_score(y, model.predict(X), pos_label=labels[1])
    assert skewbench.get_scorer("recall", positive=labels[1])(model, X, y) == expected


def test_rows_without_the_positive_class_have_no_recall():
    model = DummyClassifier().fit(*rows(0, 1, 15))
    assert math.isnan(skewbench.get_scorer("recall")(model, *rows(0, 1, 0)))
    assert math.isnan(skewbench.score("recall", [0, 0], [0, 0], positive=1))
    with pytest.raises(ValueError, match="one class only"):
        skewbench.score("recall", [0, 0], [0, 0])


@pytest.mark.parametrize(
    ("metric", "y_true", "y_pred", "message"),
    [
        ("avacc", [0, 0, 1], [0.1, 0.2, 0.9], "not probabilities"),
        ("avacc", [0.1, 0.2, 0.9], [0, 0, 1], "not probabilities"),
        ("avacc", [0, 0, 1], [[0.9, 0.1], [0.8, 0.2], [0.1, 0.9]], "one label per row"),
        ("avacc", ["a", "a", "b"], [0, 0, 1], "labels of one type"),
        ("avacc", ["0", "0", "1"], [0, 0, 1], "labels of one type"),
        ("avacc", [0, 0, 1], [0, 1], "3 rows but y_pred has 2"),
        ("avacc", [0, 0, 1], [0, np.nan, 1], "missing labels"),
        ("avacc", pd.Series(["a", None, "b"]), ["a", "a", "b"], "missing labels"),
        ("avacc", range(5000), range(5000), "limit is 1000 classes"),
        ("cen", [], [], "one label per row"),
        ("auc", [0, 0, 1], [0.1, 0.2, 0.9], r"shape \(3, 2\)"),
        ("auc", [0, 0, 1], [[0.1], [0.2], [0.9]], r"shape \(3, 2\)"),
        ("brier", [0, 1], [[2, -1], [-1, 2]], "sum to 1"),
        ("log-loss", [0, 1], [[1, 1], [1, 1]], "sum to 1"),
        ("avac", [0, 1], [0, 1], "did you mean `avacc`"),
    ],
)
def test_score_refuses_what_it_would_misread(metric, y_true, y_pred, message):
    with pytest.raises(ValueError, match=message):
        skewbench.score(metric, y_true, y_pred)


@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")
@pytest.mark.parametrize(
    ("y_true", "y_pred"),
    [
        ([0, 0, 0, 1], [0.0, 1.0, 0.0, 1.0]),
        ([0, 0, 0, 1], [False, True, False, True]),
        (pd.Series(["a", "a", "a", "b"]), ["a", "c", "a", "b"]),
    ],
)
def test_score_takes_the_same_labels_in_another_type(y_true, y_pred):
    expected = metrics.balanced_accuracy_score(y_true, y_pred)
    assert skewbench.score("avacc", y_true, y_pred) == pytest.approx(expected)


def test_the_metrics_of_decisions_equal_scikit_learns():
    X, y = rows("ontime", "late", 20)
    model = skewbench.LogisticClassifier().fit(X, y)
    predicted = model.predict(X)
    scores = model.predict_proba(X)
    (_, misses), (alarms, _) = metrics.confusion_matrix(y, predicted)
    bins = pd.DataFrame({"gap": (y == "late") - scores[:, 0]}).groupby(scores[:, 0] // 0.1)
    expected = {
        "f2": metrics.fbeta_score(y, predicted, beta=2, pos_label="late"),
        "specificity": metrics.recall_score(y, predicted, pos_label="ontime"),
        "calibration-error": bins["gap"].sum().abs().sum() / 100,
        "cost": (20 * misses + 2 * alarms) / 100,
    }
    assert misses != alarms and min(misses, alarms) > 0
    for name, value in expected.items():
        costs = {"costs": {"fn": 20, "fp": 2}} if name == "cost" else {}
        answers = scores if name == "calibration-error" else predicted
        sign = -1 if name in ["cost", "calibration-error"] else 1
        assert skewbench.score(name, y, answers, **costs) == pytest.approx(value)
        assert skewbench.get_scorer(name, **costs)(model, X, y) == pytest.approx(sign * value)


def test_costs_by_class_and_their_mistakes():
    truth = [10, 10, 2, 2, 3, 3]
    predicted = [2, 3, 10, 2, 2, 3]
    costs = {10: {2: 7}, 2: np.int64(3)}
    assert skewbench.score("cost", truth, predicted, costs=costs) == (7 + 1 + 3 + 1) / 6
    # Costs by class need no positive class, even of two that are balanced.
    assert skewbench.score("cost", [0, 1], [1, 0], costs={1: 5}) == 3
    with pytest.raises(ValueError, match="needs `positive`"):
        skewbench.score("cost", [0, 1], [1, 0], costs={"fn": 5})
    with pytest.raises(ValueError, match="`fn` needs two classes"):
        skewbench.score("cost", truth, predicted, costs={"fn": 5})
    with pytest.raises(ValueError, match="`costs` must be a dict"):
        skewbench.score("cost", truth, predicted, costs={2: "dear"})
    with pytest.raises(ValueError, match="cost needs `costs`"):
        skewbench.get_scorer("cost")
    with pytest.raises(ValueError, match="f2 takes no `costs`"):
        skewbench.get_scorer("f2", costs=costs)
