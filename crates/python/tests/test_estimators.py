import pickle
import threading
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skewbench
from imblearn.pipeline import Pipeline
from imblearn.utils.estimator_checks import parametrize_with_checks
from sklearn import metrics
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks as sklearn_checks

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.FallbackWarning")
every_sampler = pytest.mark.parametrize("sampler", skewbench.SAMPLERS.values())
DATASETS = Path(__file__).parents[3] / "datasets"


@pytest.fixture
def ecoli():
    table = pd.read_csv(DATASETS / "ecoli.csv")
    return table.iloc[:, :-1], table["site"]


def cannot_apply(sampler):
    balances = "check_samplers_fit_resample"
    spares_other_classes = "check_samplers_sampling_strategy_fit_resample"
    cleans = dict.fromkeys([balances, spares_other_classes], "it also removes rows, from any class")
    return {
        "AGNESSMOTE": cleans,
        "SMOTEENN": cleans,
        "SMOTEIPF": cleans,
        "SMOTETomek": cleans,
    }.get(type(sampler).__name__, {})


@parametrize_with_checks(
    [sampler(random_state=0) for sampler in skewbench.SAMPLERS.values()],
    expected_failed_checks=cannot_apply,
)
def test_imbalanced_learns_checks(estimator, check):
    check(estimator)


@sklearn_checks.parametrize_with_checks(
    [skewbench.C50Classifier()],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "as in R, weights are relative to their mean",
        "check_class_weight_classifiers": "class_weight takes 'balanced' only",
    },
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@every_sampler
def test_frames_arrays_clones_and_pickles_agree(sampler, ecoli):
    X, y = ecoli
    before = X.copy(), y.copy()
    fitted = sampler(random_state=3)
    frame, series = fitted.fit_resample(X, y)
    assert X.equals(before[0]) and y.equals(before[1])
    assert list(frame.columns) == list(X.columns) and series.name == "site"
    untouched = fitted.origins_ == "original"
    assert np.array_equal(frame[untouched], X.iloc[fitted.sources_[untouched]])
    for twin in [clone(fitted), pickle.loads(pickle.dumps(fitted))]:
        array, labels = twin.fit_resample(np.asfortranarray(X), y.to_numpy(str))
        assert np.array_equal(array, frame) and list(labels) == list(series)


@every_sampler
def test_grid_search_over_a_pipeline(sampler):
    table = pd.read_csv(DATASETS / "newthyroid.csv")
    pipeline = Pipeline([("sampler", sampler(random_state=0)), ("tree", skewbench.C50Classifier())])
    grid = {"sampler__scale": ["minmax", "standard"], "tree__min_cases": np.array([2, 4])}
    search = GridSearchCV(
        pipeline, grid, scoring=skewbench.get_scorer("avacc"), cv=3, error_score="raise"
    )
    search.fit(table.iloc[:, :-1], table["Class"])
    assert pickle.loads(pickle.dumps(search)).score(table.iloc[:, :-1], table["Class"]) > 0.85


def test_sampling_strategies():
    X, y = np.random.default_rng(0).normal(size=(100, 2)), np.repeat(["a", "b", "c"], [60, 30, 10])

    def sizes(sampler):
        return [count for _, count in sorted(Counter(sampler.fit_resample(X, y)[1]).items())]

    assert sizes(skewbench.MCCCR(sampling_strategy="minority")) == [60, 30, 60]
    assert sizes(skewbench.SMOM(sampling_strategy={"b": 70})) == [60, 70, 10]
    assert sizes(skewbench.SMOTE(ratio=50)) == [60, 45, 15]
    assert sizes(skewbench.RandomUnder(sampling_strategy={"a": 20})) == [20, 30, 10]
    assert sizes(skewbench.SOUP(sampling_strategy={"a": 50, "c": 20})) == [50, 30, 20]
    cleaned = sizes(skewbench.ENN(sampling_strategy=["c"]))
    assert cleaned[:2] == [60, 30] and cleaned[2] <= 10


def test_small_integers_come_back_between_their_parents_at_full_precision():
    X, y = np.array([[10], [20], *[[200]] * 40], dtype=np.uint8), np.repeat([1, 0], [2, 40])
    for data in [X, pd.DataFrame(X)]:
        with pytest.warns(skewbench.FallbackWarning, match="class 1: k clamped"):
            new = np.asarray(skewbench.SMOTE(random_state=0).fit_resample(data, y)[0])[42:]
        assert new.min() >= 10 and new.max() <= 20 and (new % 1 != 0).all()
    assert skewbench.RandomOver().fit_resample(X, y)[0].dtype == np.uint8


def test_bad_input_is_a_clear_error():
    X, y = np.zeros((9, 2)), np.arange(9) % 2
    with pytest.raises(ValueError, match="`energy` must be"):
        skewbench.MCCCR(energy=-1).fit_resample(X, y)
    with pytest.raises(TypeError, match="no parameter 'k_neighbors'"):
        skewbench.SMOTE(k_neighbors=3)
    X[4, 1] = np.nan
    with pytest.raises(ValueError, match="row 4, column 1"):
        skewbench.SMOTE().fit_resample(X, y)


def test_the_gil_is_released():
    X, y = np.random.default_rng(0).normal(size=(30_000, 30)), np.arange(30_000) % 3
    worker = threading.Thread(target=skewbench.ENN().fit_resample, args=(X, y))
    ticks = [time.perf_counter()]
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        ticks.append(time.perf_counter())
    # With the GIL held, one gap would span nearly the whole call.
    assert len(ticks) > 20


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
