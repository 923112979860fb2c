"""Labels, columns and methods in the less usual forms that callers have them in."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import skewbench
from imblearn.over_sampling import RandomOverSampler
from imblearn.under_sampling import TomekLinks
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.FallbackWarning")
RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(120, 2)).round(3), columns=["a", "b"])
Y = pd.Series((X["a"] + RNG.normal(0, 0.5, 120) > 0.8).astype(int), name="y")


def logistic(**keys):
    return skewbench.Pipeline(classifier="logistic", **keys)


def cycle(values):
    return np.resize(values, len(X))


def test_save_replaces_only_a_model(tmp_path):
    model = logistic().fit(X, Y)
    model.save(tmp_path / "model.json")
    model.save(tmp_path / "model.json")
    (tmp_path / "data.csv").write_text("a,b")
    with pytest.raises(ValueError, match="is not a model"):
        model.save(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == "a,b"


def test_text_labels_and_unused_columns_survive_a_model_file(tmp_path):
    cells = np.column_stack([X, np.full(len(X), np.nan)])
    model = logistic().fit(cells, cycle(["1", "2", "10"]))
    model.save(tmp_path / "model.json")
    loaded = skewbench.load(tmp_path / "model.json")
    assert loaded.classes_.tolist() == ["1", "10", "2"]
    assert np.array_equal(loaded.predict_proba(cells), model.predict_proba(cells))


@pytest.mark.parametrize("dtype", ["boolean", "Int64", "int8[pyarrow]"])
def test_nullable_labels_keep_their_kind(dtype):
    labels = Y.astype(dtype)
    for model in [logistic(positive=labels.max()), skewbench.LogisticClassifier()]:
        assert model.fit(X, labels).predict(X).dtype == labels.dtype.numpy_dtype


def test_another_librarys_dict_by_label_is_refused_and_ours_works():
    for keys in [
        {"classifier": LogisticRegression(class_weight={0: 20})},
        {"sampler": RandomOverSampler(sampling_strategy={0: 60})},
        {"sampler": TomekLinks(sampling_strategy=[1])},
    ]:
        with pytest.raises(ValueError, match="numbered anew"):
            skewbench.Pipeline(**keys).fit(X, 1 - Y)
    named = {"classifier": "sklearn.linear_model:LogisticRegression"}
    plain = skewbench.Pipeline(**named).fit(X, 1 - Y).predict(X)
    weighted = skewbench.Pipeline(**named, class_weight={0: 20}).fit(X, 1 - Y).predict(X)
    assert (weighted == 0).sum() > (plain == 0).sum()


def test_categories_stay_categories_whatever_their_levels_look_like():
    hours = pd.Categorical(cycle(["08:00", "12:00", "18:00"]), ordered=True)
    months = pd.Categorical(cycle(["2021-01", "2021-02"]))
    frame = X.assign(hour=hours, month=months)
    assert logistic().fit(frame, Y).features_ == ["a", "b", "hour", "month"]
    assert skewbench.SMOTE().fit_resample(frame, Y)[0].dtypes.equals(frame.dtypes)

    coded = pa.table(X.assign(code=pd.Categorical(cycle([10, 20, 40]))))
    rows, _ = skewbench.SMOTE().fit_resample(coded, Y)
    assert rows.schema == coded.schema
    assert set(rows["code"].to_pylist()) == {10, 20, 40}


def test_arrow_decimals_keep_their_places_and_raw_integers_become_floats():
    prices = pa.array([Decimal(row) / 4 for row in range(len(X))], pa.decimal128(10, 2))
    table = pa.table({"price": prices, "count": cycle([1, 5, 9, 2]), "text": cycle(["u", "v"])})
    assert skewbench.SMOTE().fit_resample(table, Y)[0].schema == table.schema
    assert skewbench.SMOTE(raw=True).fit_resample(table, Y)[0]["count"].type == pa.float64()


def test_a_sampler_gives_the_commands_rows_for_labels_past_nine(command):
    labels = cycle([1, 1, 1, 2, 2, 10])
    X.assign(y=labels).to_csv("in.csv", index=False)
    command("resample", "in.csv", "--sampler", "random-over", "--seed", 1, "-o", "out.csv")
    rows, _ = skewbench.RandomOver(random_state=1).fit_resample(X, labels)
    assert np.array_equal(rows, pd.read_csv("out.csv")[["a", "b"]])


def test_a_failed_fit_leaves_no_model():
    model = skewbench.LogisticClassifier().fit(X, Y).set_params(class_weight="bad")
    with pytest.raises(ValueError, match="class_weight"):
        model.fit(X, Y.map({0: "z", 1: "a"}))
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize("dtype", ["datetime64[us, UTC]", "category"])
def test_a_time_may_be_ignored_as_well(dtype):
    days = pd.Series(pd.date_range("2024-01-01", periods=len(X), tz="UTC")).astype(dtype)
    model = logistic(time="day", columns={"ignore": ["day"]}).fit(X.assign(day=days), Y)
    assert model.features_ == ["a", "b"]


def test_numbers_in_text_keep_their_decimal_comma():
    frame = X.assign(price=cycle(["1,5", "2,25", "3,125"]))
    model = logistic(columns={"numeric": ["price"], "decimal": ","}).fit(frame, Y)
    assert np.array_equal(model.predict_proba(frame[2:3]), model.predict_proba(frame)[2:3])


def test_mistakes_are_named():
    for model, frame, cause in [
        (logistic(), X.assign(y=Y), "is y itself"),
        (logistic(group=1), X.set_axis([1, 2], axis=1), "position of another"),
        (logistic(), pl.from_pandas(X).lazy(), "collect"),
        (logistic(sampler=skewbench.SMOTENC(categorical_features=[0])), X, "categorical_features"),
        (skewbench.SMOTEBaggingClassifier(sampler=skewbench.SMOTE(k=2)), X, "write `k` beside"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.fit(frame, Y)


def test_frames_of_one_shape_get_folders_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for frame in [X, -X]:
        experiment = {"datasets": frame.assign(y=Y), "classifiers": [{"name": "cart"}]}
        skewbench.run(experiment, repeats=1)
    assert len(list(tmp_path.glob("results/experiment-*"))) == 2


def test_an_ensemble_takes_a_sampler_in_any_form(tmp_path, monkeypatch):
    def scores(ensemble):
        return ensemble.fit(X, Y).predict_proba(X)

    expected = scores(skewbench.SMOTEBaggingClassifier(trees=5, k=3))
    for sampler in [skewbench.SMOTE(k=3), {"name": "smote", "k": 3}]:
        ensemble = skewbench.OverBaggingClassifier(trees=5, sampler=sampler)
        assert np.array_equal(scores(ensemble), expected)
        assert skewbench.Pipeline(classifier=ensemble).fit(X, Y).score(X, Y) > 0.9

    at_default = skewbench.SMOTEBaggingClassifier(trees=5, k=3, sampler=skewbench.SMOTE())
    assert np.array_equal(scores(at_default), expected)

    ours = skewbench.EasyEnsembleClassifier(boosters=2, sampler="tomek")
    for sampler in [TomekLinks(), "imblearn.under_sampling:TomekLinks"]:
        theirs = skewbench.EasyEnsembleClassifier(boosters=2, sampler=sampler)
        assert np.array_equal(scores(theirs), scores(ours))

    monkeypatch.chdir(tmp_path)
    sampler = {"python": "imblearn.over_sampling:SMOTE", "k_neighbors": [1, 3]}
    ensemble = {"name": "over-bagging", "trees": 2, "sampler": sampler}
    model = skewbench.fit({"datasets": [X.assign(y=Y)], "classifiers": [ensemble]})
    assert model.parameters_.startswith("sampler.k_neighbors=")
