import pickle

import numpy as np
import polars as pl
import pytest
import skewbench
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks


def cannot_apply(classifier):
    checks = {
        "check_sample_weight_equivalence_on_dense_data": "weights are relative to their mean",
        "check_class_weight_classifiers": "no weight moves a model that fits its rows exactly",
    }
    if isinstance(classifier, skewbench.SVMClassifier):
        checks["check_classifiers_train"] = "labels come from pairwise votes, not summed margins"
    return checks


@parametrize_with_checks(
    [classifier() for classifier in skewbench.CLASSIFIERS.values()],
    expected_failed_checks=cannot_apply,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("classifier", skewbench.CLASSIFIERS.values())
def test_a_pickle_predicts_as_its_model(classifier, ecoli):
    X, y = ecoli
    model = classifier(class_weight="balanced")
    if hasattr(model, "predict_proba"):
        model.set_params(decision="prior")
    model.fit(X[::2], y[::2])
    twin = pickle.loads(pickle.dumps(model))
    scores = "predict_proba" if hasattr(model, "predict_proba") else "decision_function"
    assert np.array_equal(getattr(twin, scores)(X), getattr(model, scores)(X))
    assert np.array_equal(twin.predict(X), model.predict(X))


@pytest.mark.parametrize(
    ("ours", "theirs", "scores"),
    [
        (skewbench.NBClassifier(), GaussianNB(), "predict_proba"),
        (skewbench.LogisticClassifier(c=5), LogisticRegression(C=5, tol=1e-8), "predict_proba"),
        (skewbench.SVMClassifier(c=2), SVC(C=2), "decision_function"),
    ],
)
def test_scores_equal_scikit_learns(ours, theirs, scores, ecoli):
    X, y = ecoli
    found = getattr(ours.fit(X, y == "im"), scores)(X)
    assert found == pytest.approx(getattr(theirs.fit(X, y == "im"), scores)(X), abs=0.01)


def test_the_trees_parameters_and_their_defaults():
    assert skewbench.C50Classifier().get_params() == {
        "confidence": 0.25,
        "min_cases": 2,
        "global_pruning": True,
        "class_weight": None,
        "decision": "plain",
        "random_state": 0,
        "columns": None,
    }


def test_weights_are_relative_and_zero_leaves_a_row_out(ecoli):
    X, y = ecoli
    weights = np.arange(len(y)) % 3
    kept = weights > 0
    weighted = skewbench.C50Classifier().fit(X, y, sample_weight=4 * weights)
    without = skewbench.C50Classifier().fit(X[kept], y[kept], sample_weight=weights[kept])
    assert np.array_equal(weighted.predict(X), without.predict(X))
    assert not np.array_equal(weighted.predict(X), skewbench.C50Classifier().fit(X, y).predict(X))


def test_class_weights_by_label_equal_scikit_learns_row_weights(ecoli):
    X, y = ecoli
    ours = skewbench.NBClassifier(class_weight={"im": 5}).fit(X, y)
    theirs = GaussianNB().fit(X, y, sample_weight=np.where(y == "im", 5, 1))
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=0.01)


@pytest.mark.parametrize("classifier", skewbench.CLASSIFIERS.values())
def test_a_frame_is_read_as_scikit_learn_would_be_told_to(classifier, flights):
    X, y = flights.iloc[:, :-1], flights["status"]
    categories = make_pipeline(
        SimpleImputer(strategy="most_frequent"), OneHotEncoder(sparse_output=False)
    )
    encoder = make_column_transformer(
        (categories, ["carrier", "origin"]),
        (SimpleImputer(strategy="median"), ["wind", "seats"]),
        (OneHotEncoder(), ["full"]),
    )
    encoded = encoder.fit(X[:200]).transform(X).astype(float)
    by_hand = classifier().fit(encoded[:200], y[:200])
    scores = "predict_proba" if hasattr(by_hand, "predict_proba") else "decision_function"
    for frame in [X, pl.from_pandas(X)]:
        model = pickle.loads(pickle.dumps(classifier().fit(frame[:200], y[:200])))
        assert np.array_equal(getattr(model, scores)(frame), getattr(by_hand, scores)(encoded))
        assert "left out `day` (dates)" in model.summary_


def test_new_rows_may_have_gaps_that_the_training_frame_lacked(ecoli):
    X, y = ecoli
    model = skewbench.LogisticClassifier().fit(X, y)
    gaps = X.mask(np.random.default_rng(0).random(X.shape) < 0.2)
    assert np.array_equal(model.predict_proba(gaps), model.predict_proba(gaps.fillna(X.median())))
