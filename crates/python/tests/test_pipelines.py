"""`Pipeline`, `fit` and `load`, against the command line and scikit-learn."""

import pickle
import random
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import skewbench
import tomli_w
from imblearn.over_sampling import RandomOverSampler
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.FallbackWarning")
COSTS = {"fn": 8, "fp": 1}


@pytest.fixture
def table(flights):
    return flights.iloc[:, :-1], flights["status"]


def cannot_apply(pipeline):
    undone = {"check_class_weight_classifiers": "calibration undoes the bias of class weights"}
    return undone if pipeline.calibration else {}


@parametrize_with_checks(
    [
        skewbench.Pipeline(),
        skewbench.Pipeline(
            sampler=skewbench.SMOTE(k=[1, 3]), classifier="svm", calibration="sigmoid"
        ),
        skewbench.Pipeline(sampler="random-under", classifier=LogisticRegression(C=100)),
    ],
    expected_failed_checks=cannot_apply,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def experiment(pipeline, dataset=None):
    return {"datasets": [{"path": "flights.csv"} | (dataset or {})], "pipelines": [pipeline]}


@pytest.mark.parametrize(
    ("pipeline", "dataset"),
    [
        ({"classifier": "boosted-trees"}, {}),
        (
            {
                "sampler": [{"name": "smote", "k": [1, 5]}, "enn"],
                "classifier": {"name": "logistic", "c": [0.1, 10]},
                "calibration": "sigmoid",
                "decision": "tuned",
                "tuning_metric": "cost",
            },
            {"costs": COSTS, "time": "day"},
        ),
        (
            {
                "classifier": "svm",
                "class_weight": {"late": 3},
                "calibration": "isotonic",
                "decision": "cost",
                "scale": "robust",
            },
            {"costs": {"late": {"ontime": 5}}, "group": "day"},
        ),
        ({"classifier": "naive-bayes", "decision": 0.9}, {"positive": "ontime"}),
    ],
    ids=["plain", "tuned by time", "costs by group", "fixed threshold"],
)
def test_python_and_the_command_make_and_read_the_same_file(pipeline, dataset, flights, command):
    flights.to_csv("flights.csv", index=False)
    Path("e.toml").write_text(tomli_w.dumps(experiment(pipeline, dataset)))
    command("fit", "e.toml", "-o", "theirs.json")
    command("predict", "theirs.json", "flights.csv", "-o", "scored.csv")
    scored = pd.read_csv("scored.csv", float_precision="round_trip")

    estimator = skewbench.Pipeline(**pipeline, **dataset)
    as_frame = experiment(pipeline) | {"datasets": [{"data": flights} | dataset]}
    models = [
        clone(estimator).fit(flights.iloc[:, :-1], flights["status"]),
        estimator.fit(pl.from_pandas(flights.iloc[:, :-1]), flights["status"].to_numpy(str)),
        skewbench.fit("e.toml"),
        skewbench.fit(as_frame),
        skewbench.load("theirs.json"),
    ]
    for model in models:
        twin = pickle.loads(pickle.dumps(model))
        assert list(twin.predict(flights)) == list(scored["predicted"])
        assert np.array_equal(twin.predict_proba(flights), scored[["score_late", "score_ontime"]])
        twin.save("ours.json")
        assert Path("ours.json").read_text() == Path("theirs.json").read_text()


@pytest.mark.parametrize("name", skewbench.CLASSIFIERS)
def test_every_classifier_is_saved_and_loaded_in_a_pipeline(name, table, tmp_path):
    X, y = table
    pipeline = skewbench.Pipeline(classifier=skewbench.CLASSIFIERS[name]())
    scores = "predict_proba" if hasattr(pipeline, "predict_proba") else "decision_function"
    pipeline.fit(X[:200], y[:200]).save(tmp_path / "model.json")
    loaded = skewbench.load(tmp_path / "model.json")
    assert np.array_equal(getattr(loaded, scores)(X), getattr(pipeline, scores)(X))
    assert skewbench.get_scorer("auc")(loaded, X[200:], y[200:]) > 0.55


@pytest.mark.parametrize("name", skewbench.SAMPLERS)
def test_every_sampler_is_a_stage_by_its_name_or_its_class(name, table):
    def scores(sampler):
        pipeline = skewbench.Pipeline(sampler=sampler, classifier="logistic")
        return pipeline.fit(*table).predict_proba(table[0])

    assert np.array_equal(scores(name), scores(skewbench.SAMPLERS[name]()))
    assert np.array_equal(scores(name), scores(None)) == (name == "none")


@pytest.mark.parametrize("labels", [(10, 2, -1), (True, False, False), (1.0, 0.0, 0.0), "cab"])
def test_labels_keep_their_type_and_scores_their_order(labels, tmp_path):
    y = np.repeat(list(labels), [30, 20, 10])
    X = (
        np.random.default_rng(0).normal(size=(60, 2))
        + np.unique(y, return_inverse=True)[1][:, None]
    )
    ours = skewbench.Pipeline(classifier="naive-bayes", scale="none").fit(X, y)
    theirs = GaussianNB().fit(X, y)
    ours.save(tmp_path / "model.json")
    for model in [ours, skewbench.load(tmp_path / "model.json")]:
        assert model.predict(X).tolist() == theirs.predict(X).tolist()
        assert model.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)
    assert ours.predict(X).dtype == y.dtype


def test_new_rows_may_have_gaps_new_levels_and_other_columns(table):
    X, y = table
    known = X.dropna()
    model = skewbench.Pipeline(classifier="logistic").fit(known, y[known.index])
    assert "day" not in model.features_ and "left out `day` (dates)" in model.summary_
    shuffled = X.iloc[:, :0:-1].assign(tags=[[]] * len(X))
    filled = X.fillna({"wind": known["wind"].median()})
    assert np.array_equal(model.predict_proba(shuffled), model.predict_proba(filled))
    with pytest.warns(skewbench.FallbackWarning, match="`origin` has levels .* such as `SFO`"):
        model.predict(X.assign(origin="SFO"))
    with pytest.raises(ValueError, match=r"the model needs a column.*`wind`"):
        model.predict(X.drop(columns="wind"))


def test_an_arrays_time_is_given_by_its_position(table):
    X, y = table
    numbers = X[["wind", "seats"]].astype(float).assign(day=X["day"].dt.dayofyear)
    tuned = skewbench.Pipeline(classifier="logistic", decision="tuned")
    by_name = clone(tuned).set_params(time="day").fit(numbers, y)
    by_position = clone(tuned).set_params(time=-1).fit(numbers.to_numpy(), y)
    at_random = tuned.fit(numbers[["wind", "seats"]], y)
    assert by_name.threshold_ == by_position.threshold_ != at_random.threshold_
    assert np.array_equal(by_position.predict(numbers.to_numpy()), by_name.predict(numbers))


def test_scikit_learn_searches_its_stages_and_costs_steer_it(table):
    pipeline = skewbench.Pipeline(classifier=skewbench.LogisticClassifier(), costs=COSTS)
    grid = {"classifier__c": [1e-6, 10], "decision": [None, "cost"]}
    search = GridSearchCV(pipeline, grid, scoring=skewbench.get_scorer("cost", costs=COSTS), cv=3)
    assert search.fit(*table).best_params_ == {"classifier__c": 10, "decision": "cost"}


def test_a_scorer_takes_the_pipelines_positive_class(table):
    pipeline = skewbench.Pipeline(classifier="cart", positive="ontime")
    named = skewbench.get_scorer("recall", positive="ontime")
    found = cross_val_score(pipeline, *table, scoring=skewbench.get_scorer("recall"))
    assert found.tolist() == cross_val_score(pipeline, *table, scoring=named).tolist()


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"classifier": "forrest"}, "^unknown classifier `forrest`[^|]*$"),
        ({"sampler": {"name": "smote", "kk": 1}}, "did you mean `k`"),
        ({"sampler": skewbench.SMOTE(sampling_strategy=0.5)}, "`sampling_strategy` of SMOTE"),
        ({"classifier": LogisticRegression}, "a name, a dict or an estimator"),
        ({"decision": "cost"}, "needs `costs`"),
        ({"class_weight": {"early": 2}}, "unknown class `early`"),
        ({"time": "origin"}, "column `origin`"),
        ({"group": 9}, "X has 6 columns"),
        ({"classifier": LinearSVC(), "decision": "cost", "costs": COSTS}, "add `calibration`"),
    ],
)
def test_mistakes_are_named(params, message, table):
    with pytest.raises(ValueError, match=message):
        skewbench.Pipeline(**params).fit(*table)


class Counted(LogisticRegression):
    fits = 0

    def fit(self, X, y, sample_weight=None):
        Counted.fits += 1
        return super().fit(X, y, sample_weight)


def test_a_python_classifier_is_fitted_once_and_saved_by_pickle(table, tmp_path):
    X, y = table
    Counted.fits = 0
    weighted = {"class_weight": {"late": 3}}
    pipeline = skewbench.Pipeline(classifier=Counted(tol=1e-9), **weighted).fit(X, y)
    scores = pickle.loads(pickle.dumps(pipeline)).predict_proba(X)
    assert np.array_equal(scores, pipeline.predict_proba(X)) and Counted.fits == 1
    built_in = skewbench.Pipeline(classifier="logistic", **weighted).fit(X, y)
    assert scores == pytest.approx(built_in.predict_proba(X), abs=0.02)
    with pytest.raises(ValueError, match="pickle the model instead"):
        pipeline.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_a_python_sampler_is_seeded_and_leaves_a_model_that_a_file_holds(table, tmp_path):
    X, y = table
    state = random.getstate()
    pipeline = skewbench.Pipeline(sampler=RandomOverSampler(), classifier="logistic")
    clone(pipeline).fit(X, y).save(tmp_path / "model.json")
    scores = skewbench.load(tmp_path / "model.json").predict_proba(X)
    assert np.array_equal(scores, pipeline.fit(X, y).predict_proba(X))
    assert not np.array_equal(
        scores, pipeline.set_params(random_state=2).fit(X, y).predict_proba(X)
    )
    assert random.getstate() == state


def test_fit_keeps_a_python_classifier_that_the_command_cannot(flights, command, capfd):
    booster = {"python": "lightgbm:LGBMClassifier", "n_estimators": 20, "num_leaves": [2, 4]}
    pipeline = {"classifier": booster, "calibration": "sigmoid"}
    flights.to_csv("flights.csv", index=False)
    Path("e.toml").write_text(tomli_w.dumps(experiment(pipeline)))
    assert "`skewbench.fit`" in command("fit", "e.toml", "-o", "model.json", code=2).stderr

    model = pickle.loads(pickle.dumps(skewbench.fit("e.toml")))
    written = capfd.readouterr()
    assert "LightGBM" not in written.out + written.err and "Output of the Python" in written.err
    assert model.parameters_ in ["num_leaves=2", "num_leaves=4"]
    X, y = flights.iloc[:, :-1], flights["status"]
    same = skewbench.Pipeline(**pipeline).fit(X, y)
    assert model.predict_proba(X) == pytest.approx(same.predict_proba(X), abs=1e-9)
    leaves = int(model.parameters_[-1])
    same.set_params(classifier=LGBMClassifier(n_estimators=20, num_leaves=leaves)).fit(X, y)
    assert model.predict_proba(X) == pytest.approx(same.predict_proba(X), abs=1e-9)


@pytest.mark.usefixtures("command")
def test_fit_takes_the_winner_or_a_label(flights):
    contest = {
        "datasets": [flights],
        "validation": {"folds": 3, "repeats": 1},
        "pipelines": [
            {"label": "blind", "classifier": {"name": "logistic", "c": 1e-9}},
            {"label": "sighted", "classifier": "logistic", "class_weight": "balanced"},
        ],
    }
    winner = skewbench.fit(contest)
    assert winner.label_ == "sighted" and skewbench.fit(contest, "blind").label_ == "blind"
    with pytest.raises(TypeError, match="already fitted"):
        winner.fit(flights, flights["status"])


def test_loading_refuses_damage_and_imports_nothing(table, tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    skewbench.Pipeline(classifier="cart").fit(*table).save(path)
    path.write_text(path.read_text()[:-20])
    with pytest.raises(ValueError, match=r"model\.json: the saved model is damaged"):
        skewbench.load(path)

    (tmp_path / "own_bayes.py").write_text("from sklearn.naive_bayes import GaussianNB")
    monkeypatch.syspath_prepend(tmp_path)
    fitted = skewbench.Pipeline(classifier="own_bayes:GaussianNB").fit(*table)
    del sys.modules["own_bayes"]
    # The text of a model file, with a pickle inside.
    path.write_text(fitted._fitted.__getnewargs__()[0])
    with pytest.raises(ValueError, match="Python classifier `own_bayes:GaussianNB` cannot be"):
        skewbench.load(path)
    assert "own_bayes" not in sys.modules
    path.write_bytes(pickle.dumps(fitted))
    with pytest.raises(ValueError, match="not a saved model"):
        skewbench.load(path)
