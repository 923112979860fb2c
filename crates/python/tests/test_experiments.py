import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skewbench

ROOT = Path(__file__).parents[3]

MOODY = """
import os, helper
class Moody:
    def __init__(self, crash=False):
        self.crash = crash
    def fit_resample(self, X, y):
        if X.shape[1] == helper.DISLIKED_COLUMNS:
            if self.crash:
                os._exit(3)
            raise KeyError("not this one")
        return X, y
"""

ONES = """
from imblearn.over_sampling import RandomOverSampler
class GrowsOnes(RandomOverSampler):
    def fit_resample(self, X, y):
        assert y.mean() < 0.2 and self.sampling_strategy[1] == 9 * y.sum()
        return super().fit_resample(X, y)
"""


pytestmark = pytest.mark.usefixtures("command")


def experiment(samplers, classifiers, **more):
    basics = {
        "datasets": ["wine", "glass"],
        "metrics": ["avacc", "auc"],
        "validation": {"folds": 3, "repeats": 1},
    }
    return basics | {"samplers": samplers, "classifiers": classifiers} | more


def test_a_classifier_can_be_given_a_lower_budget():
    tuned = experiment([{"name": "smote", "k": [1, 3, 5]}], [{"name": "cart"}])
    starved = skewbench.run(tuned, budget_for={"cart": 1})
    assert starved == skewbench.run(tuned, budget=1) != skewbench.run(tuned)


def test_timing_warms_a_python_method_up_and_reports_its_failures(command):
    counting = MOODY.replace(
        "        if X.shape", "        open('calls', 'a').write('.')\n        if X.shape"
    )
    Path("moody.py").write_text(counting)
    Path("helper.py").write_text("DISLIKED_COLUMNS = 9")
    pipelines = "pipelines = [{ sampler = { python = 'moody:Moody' }, classifier = 'knn' }]"
    Path("e.toml").write_text(f"datasets = ['wine', 'glass']\n{pipelines}")
    assert "not this one" in command("time", "e.toml", "--folds", 1, code=1).stderr
    # Two untimed fits, and one on each data set.
    assert Path("calls").read_text() == "...."


def test_python_methods_are_tuned_seeded_and_match_the_built_in_ones():
    samplers = [
        {"name": "none"},
        {"python": "imblearn.over_sampling:SMOTE", "k_neighbors": [1, 2], "ratio": [50, 100]},
    ]
    classifiers = [
        {"name": "naive-bayes", "decision": "prior"},
        {"python": "sklearn.naive_bayes:GaussianNB", "decision": "prior"},
        {"python": "sklearn.tree:ExtraTreeClassifier", "max_depth": range(2, 4)},
    ]
    runs = [
        skewbench.run(experiment(samplers, classifiers), jobs=jobs, cache=f"c{jobs}", out="r")
        for jobs in [1, 2]
    ]
    assert runs[0] == runs[1]
    scores = pd.DataFrame(runs[0]).query("metric == 'avacc'")
    table = scores.pivot_table("value", ["dataset", "sampler"], "classifier")
    assert table.shape == (4, 3) and table["naive-bayes"].equals(table["GaussianNB"])
    folds = pd.read_csv("r/folds.csv").query("sampler == 'SMOTE'")
    assert folds["sampler_parameters"].str.fullmatch(r"k_neighbors=[12]; ratio=(50|100)").all()
    assert (folds["counts_before"] != folds["counts_after"]).all()


@pytest.mark.parametrize(
    ("crash", "cause"), [("false", "KeyError: 'not this one'"), ("true", "Terminated")]
)
def test_a_failure_costs_its_own_cells_and_an_edit_is_noticed(crash, cause, command):
    Path("moody.py").write_text(MOODY)
    Path("helper.py").write_text("DISLIKED_COLUMNS = 13")
    Path("e.toml").write_text(
        'datasets = ["wine", "glass"]\nvalidation = { folds = 2, repeats = 1 }\nclassifiers = [{ name = "cart" }]\n'
        f'samplers = [{{ name = "none" }}, {{ python = "moody:Moody", crash = {crash} }}]'
    )
    assert re.search(rf"wine, Moody \+ cart: 2 cells: {cause}", command("e.toml", code=1).stderr)
    assert command("status", "e.toml").stdout.startswith("6 of 8 cells done")
    Path("helper.py").write_text("DISLIKED_COLUMNS = 1000")
    assert command("status", "e.toml").stdout.startswith("4 of 8 cells done")


def test_run_reports_bad_input_and_failed_cells():
    with pytest.raises(ValueError, match="did you mean `k_neighbors`"):
        skewbench.run(
            experiment(
                [{"python": "imblearn.over_sampling:SMOTE", "k_neighbours": 1}], [{"name": "cart"}]
            )
        )
    with pytest.raises(ValueError, match="cannot load `nowhere:Thing`"):
        skewbench.run(experiment([{"python": "nowhere:Thing"}], [{"name": "cart"}]))
    with pytest.raises(skewbench.CellsFailed, match="glass") as failure:
        skewbench.run(
            experiment(
                [{"python": "imblearn.over_sampling:SMOTE", "k_neighbors": 20}], [{"name": "cart"}]
            )
        )
    assert {row["dataset"] for row in failure.value.scores} == {"wine"}


def late_flights(late, ontime):
    """An experiment on a file of 60 late flights and 540 others, with these labels."""
    is_late = np.arange(600) % 10 == 0
    delay = np.random.default_rng(0).normal(size=600) + is_late
    table = pd.DataFrame({"delay": delay, "status": np.where(is_late, late, ontime)})
    table.to_csv(f"{late}.csv", index=False)
    return {"datasets": [{"path": f"{late}.csv"}], "metrics": ["recall", "auc"]}


def by_metric(scores):
    return {row["metric"]: row["value"] for row in scores}


@pytest.mark.parametrize("labels", [("late", "ontime"), ("yes", "no")])
def test_a_python_classifier_gets_the_positive_class_as_1(labels):
    booster = {
        "python": "lightgbm:LGBMClassifier",
        "scale_pos_weight": 20,
        "n_estimators": 30,
        "num_leaves": 3,
        "verbose": -1,
    }
    found = by_metric(
        skewbench.run(experiment([{"name": "none"}], [booster], **late_flights(*labels)))
    )
    assert found["recall"] > 0.6 and found["auc"] > 0.65


@pytest.mark.parametrize("labels", [("late", "ontime"), ("yes", "no")])
def test_a_python_sampler_gets_the_positive_class_as_1(labels):
    Path("ones.py").write_text(ONES)
    sampler = {"python": "ones:GrowsOnes", "ratio": 800}
    bayes = {"name": "naive-bayes"}
    found = by_metric(skewbench.run(experiment([sampler], [bayes], **late_flights(*labels))))
    assert found["recall"] > 0.6


def test_a_decision_by_priors_needs_probabilities():
    def run(classifier):
        return skewbench.run(experiment([{"name": "none"}], [classifier], datasets=["wine"]))

    for margins in ["sklearn.svm:SVC", "sklearn.linear_model:SGDClassifier"]:
        with pytest.raises(ValueError, match="needs probabilities"):
            run({"python": margins, "decision": ["plain", "prior"]})
    with pytest.raises(ValueError, match="decision"):
        run({"python": "sklearn.svm:LinearSVC", "decision": "prior"})
    assert by_metric(run({"python": "sklearn.svm:SVC"}))["avacc"] > 0.9
    logistic = {"python": "sklearn.linear_model:SGDClassifier", "loss": "log_loss"}
    assert by_metric(run(logistic | {"decision": "prior"}))["avacc"] > 0.9


def test_run_can_be_interrupted():
    endless = experiment(
        [{"name": "smote-ipf"}],
        [{"name": "c5.0"}],
        datasets=["yeast"],
        validation={"repeats": 9000},
    )
    # A shell starts background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        skewbench.run(endless, out="r")
    assert list(Path("results/.cache").rglob("*.log"))


def test_the_command_resamples_as_the_classes_do(command):
    source = ROOT / "datasets" / "glass.csv"
    command(
        "resample",
        source,
        "-o",
        "out.csv",
        "--sampler",
        "mc-ccr",
        "--set",
        "energy=2",
        "--seed",
        "7",
    )
    table = pd.read_csv(source, float_precision="round_trip")
    X, _ = skewbench.MCCCR(energy=2, random_state=7).fit_resample(table.iloc[:, :-1], table["type"])
    assert pd.read_csv("out.csv", float_precision="round_trip").iloc[:, :-1].equals(X)


@pytest.mark.parametrize("raw", [False, True])
def test_the_command_and_the_classes_agree_on_flags_and_counts(raw, command):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"flag": rng.integers(2, size=90), "count": rng.poisson(3, size=90)})
    X["size"] = rng.normal(size=90).round(3)
    y = np.repeat(["no", "yes"], [70, 20])
    X.assign(label=y).to_csv("in.csv", index=False)
    flags = ["--raw"] if raw else []
    command("resample", "in.csv", "-o", "out.csv", "--sampler", "mc-ccr", "--seed", "7", *flags)
    ours, _ = skewbench.MCCCR(random_state=7, raw=raw).fit_resample(X, y)
    assert pd.read_csv("out.csv", float_precision="round_trip").iloc[:, :-1].equals(ours)


def test_the_guide_shows_the_examples_and_the_python_one_joins_the_leaderboard(command):
    guide = (ROOT / "docs" / "extending.md").read_text()
    for name in [
        "python/jitter.py",
        "python/entry.toml",
        "rust/src/jitter.rs",
        "rust/src/main.rs",
        "rust/entry.toml",
    ]:
        assert (ROOT / "examples" / name).read_text().strip() in guide, name
    shutil.copy(ROOT / "examples/python/jitter.py", ".")
    text = command("init", "field").stdout
    Path("mine.toml").write_text(text + (ROOT / "examples/python/entry.toml").read_text())
    narrowed = ["--dataset", "wine", "--dataset", "zoo", "--out", "mine"]
    done = command("mine.toml", "--reuse", ROOT / "results/field", *narrowed)
    assert re.search(r"^Jitter \+ Boosted trees +\d+ ", done.stdout, flags=re.MULTILINE)
    assert "reusing 2520 cells" in done.stderr


def test_the_python_pages_examples_run():
    page = (ROOT / "docs" / "python.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(blocks)], capture_output=True, text=True, check=True
    )
    assert re.fullmatch(r"\{'none': [\d.]+, 'smote': [\d.]+\}\n", done.stdout)
