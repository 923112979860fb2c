import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skewbench
from imblearn import over_sampling, under_sampling
from imblearn.pipeline import Pipeline
from imblearn.utils.estimator_checks import parametrize_with_checks
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.FallbackWarning")
every_sampler = pytest.mark.parametrize("sampler", skewbench.SAMPLERS.values())
DATASETS = Path(__file__).parents[3] / "datasets"


def cannot_apply(sampler):
    balances = "check_samplers_fit_resample"
    spares_other_classes = "check_samplers_sampling_strategy_fit_resample"
    cleans = dict.fromkeys([balances, spares_other_classes], "it also removes rows, from any class")
    return {
        "AGNESSMOTE": cleans,
        "InstanceHardness": {balances: "it keeps the rows that tie with the last one"},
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
    assert pickle.loads(pickle.dumps(search)).score(table.iloc[:, :-1], table["Class"]) > 0.7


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


def test_bad_input_is_a_clear_error():
    X, y = np.zeros((9, 2)), np.arange(9) % 2
    with pytest.raises(ValueError, match="`energy` must be"):
        skewbench.MCCCR(energy=-1).fit_resample(X, y)
    with pytest.raises(TypeError, match="no parameter 'k_neighbors'"):
        skewbench.SMOTE(k_neighbors=3)
    with pytest.raises(ValueError, match="`sampling_strategy` must be"):
        skewbench.ENN(sampling_strategy=(0, 1)).fit_resample(X, y)
    with pytest.raises(ValueError, match="class 1, which classes='larger' spares"):
        skewbench.ENN(sampling_strategy="all", classes="larger").fit_resample(X, y)
    with pytest.raises(ValueError, match="missing labels"):
        skewbench.RandomOver().fit_resample(X, pd.Series(["a", "b", None] * 3))
    X[4, 1] = np.nan
    with pytest.raises(ValueError, match="row 4, column 1"):
        skewbench.SMOTE().fit_resample(X, y)


def sizes_after(sampler, *sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    return np.bincount(sampler.fit_resample(X, y)[1]).tolist()


@pytest.mark.parametrize("number", [float, np.float32])
def test_a_fraction_is_rounded_down_as_a_decimal(number):
    for percent in range(11, 101):
        fraction = number(percent / 100)
        over = skewbench.RandomOver(sampling_strategy=fraction)
        assert sizes_after(over, 100, 10) == [100, percent]
        assert over.sampling_strategy_ == {1: percent - 10}
        assert sizes_after(over, 157, 10) == [157, 157 * percent // 100]
        under = skewbench.RandomUnder(sampling_strategy=fraction)
        assert sizes_after(under, 1000, percent) == [100, percent]
    assert sizes_after(skewbench.SMOTE(sampling_strategy=1 / 3), 99, 10) == [99, 33]


def overlapping(seed):
    y = np.repeat(["common", "rare", "usual"], [150, 40, 90])
    X = np.random.default_rng(seed).normal(size=(len(y), 2))
    return X + 2 * np.c_[y == "rare", y == "usual"], y


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "strategy", ["all", "majority", "not majority", "not minority", ["rare"], ["rare", "usual"], []]
)
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (skewbench.ENN(rule="any"), under_sampling.EditedNearestNeighbours()),
        (skewbench.Tomek(), under_sampling.TomekLinks()),
    ],
)
def test_cleaners_keep_imbalanced_learns_rows(ours, theirs, strategy, seed):
    ours = clone(ours).set_params(sampling_strategy=strategy, scale="none")
    theirs = clone(theirs).set_params(sampling_strategy=strategy)
    ours.fit_resample(*overlapping(seed))
    theirs.fit_resample(*overlapping(seed))
    assert ours.sample_indices_.tolist() == sorted(theirs.sample_indices_)
    assert ours.sampling_strategy_ == theirs.sampling_strategy_


@pytest.mark.parametrize("method", ["fit", "fit_resample"])
@pytest.mark.parametrize("strategy", ["auto", "all", "not majority"])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (skewbench.SMOTE, over_sampling.SMOTE),
        (skewbench.RandomUnder, under_sampling.RandomUnderSampler),
        (skewbench.ENN, under_sampling.EditedNearestNeighbours),
    ],
)
def test_the_fitted_strategy_is_imbalanced_learns(ours, theirs, strategy, method):
    sampler = ours(sampling_strategy=strategy)
    getattr(sampler, method)(*overlapping(0))
    expected = theirs(sampling_strategy=strategy).fit(*overlapping(0)).sampling_strategy_
    assert sampler.sampling_strategy_ == expected


def test_the_fitted_strategy_shows_the_methods_own_amount():
    sampler = skewbench.SMOTE(ratio=50).fit(*overlapping(0))
    assert sampler.sampling_strategy_ == {"rare": 20, "usual": 45}


@pytest.mark.parametrize(
    "sampler",
    [each for each in skewbench.SAMPLERS.values() if each._sampling_type == "over-sampling"],
)
def test_the_largest_class_grows_on_request_or_is_refused(sampler):
    X, y = overlapping(0)
    fitted = sampler(sampling_strategy={"common": 200}, random_state=0)
    try:
        _, labels = fitted.fit_resample(X, y)
    except ValueError as error:
        assert "class" in str(error)  # noqa: PT017 - a refusal is one of two right outcomes
    else:
        assert "common" in labels[fitted.origins_ == "synthetic"]
        assert cannot_apply(fitted) or Counter(labels) == {"common": 200, "rare": 40, "usual": 90}


def test_a_count_that_the_data_rules_out_is_refused():
    with pytest.raises(
        ValueError, match=r"from 8 rows to 50: it would end with 8; .*none was added"
    ):
        sizes_after(skewbench.MDO(sampling_strategy={1: 50}), 400, 8)
    with pytest.raises(ValueError, match="whole number of rows for class 1"):
        sizes_after(skewbench.SOUP(sampling_strategy={1: 20.5}), 40, 8)


def test_help_shows_the_reference():
    assert "References\n----------\n" in skewbench.SMOTE.__doc__
    assert "Chawla" in skewbench.SMOTE.__doc__
    assert "References" not in skewbench.NoResampling.__doc__
