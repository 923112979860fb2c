"""What the benchmark times of the whole job: from a CSV file to a tuned, calibrated model on disk."""

import pickle
import pkgutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sides
from cases import Case
from sides import CORES, Times

NUMBERS = [f"x{number}" for number in range(12)]
LEVELS = {"carrier": 15, "origin": 40, "weekday": 7}
INNER_FOLDS = 3


class Classifier(NamedTuple):
    ours: str
    peer: str
    settings: dict[str, Any]
    grid: dict[str, list[Any]]


CLASSIFIERS = {
    "boosted trees": Classifier(
        "{ name = 'boosted-trees', trees = [30, 100] }",
        "sklearn.ensemble:HistGradientBoostingClassifier",
        {"early_stopping": False},
        {"model__max_iter": [30, 100]},
    ),
    "logistic": Classifier(
        "{ name = 'logistic', c = [0.01, 1.0, 100.0] }",
        "sklearn.linear_model:LogisticRegression",
        {"max_iter": 1000},
        {"model__C": [0.01, 1.0, 100.0]},
    ),
}


def write_table(path: Path, rows: int) -> None:
    """Numbers with gaps, and categories. Three rows in a hundred are late."""
    import pandas as pd

    rng = np.random.default_rng(1)
    numbers = rng.normal(size=(rows, len(NUMBERS)))
    log_odds = numbers @ rng.normal(0, 0.4, len(NUMBERS)) + numbers[:, 0] * numbers[:, 1]
    numbers[rng.random(numbers.shape) < 0.01] = np.nan
    table = pd.DataFrame(numbers.round(4), columns=NUMBERS)
    for name, levels in LEVELS.items():
        codes = rng.integers(levels, size=rows)
        log_odds += rng.normal(0, 0.4, levels)[codes]
        table[name] = [f"level {code}" for code in codes]
    log_odds += rng.logistic(size=rows)
    table["late"] = np.where(log_odds > np.quantile(log_odds, 0.97), "yes", "no")
    table.to_csv(path, index=False)


def ours(classifier: Classifier, rows: int, runs: int) -> Times:
    experiment = f"""
        datasets = [{{ path = "table.csv", target = "late", costs = {{ fn = 20, fp = 1 }} }}]
        metrics = ["cost"]
        [[pipelines]]
        gaps = "fill"  # as the peer must, for SMOTE
        sampler = "smote"
        classifier = {classifier.ours}
        calibration = "sigmoid"
        decision = "cost"
    """
    peaks = []
    with tempfile.TemporaryDirectory() as scratch:
        write_table(Path(scratch, "table.csv"), rows)
        Path(scratch, "e.toml").write_text(experiment)

        def fit() -> None:
            flags = ["-o", "model.json", "--overwrite"]
            peaks.append(sides.binary("skewbench", "fit", "e.toml", *flags, cwd=scratch)[1])

        return {"all": sides.median_of(runs, fit), "peak": max(peaks)}


def peer(classifier: Classifier, rows: int, runs: int) -> Times:
    import pandas as pd
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import Pipeline
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

    def fit(folder: str) -> None:
        table = pd.read_csv(Path(folder, "table.csv"))
        late = table.pop("late") == "yes"
        encoder = make_column_transformer(
            (make_pipeline(SimpleImputer(strategy="median"), MinMaxScaler()), NUMBERS),
            (OneHotEncoder(handle_unknown="ignore", sparse_output=False), list(LEVELS)),
        )
        model = pkgutil.resolve_name(classifier.peer)(**classifier.settings)
        steps = Pipeline([("encoder", encoder), ("smote", SMOTE()), ("model", model)])
        folds = {"cv": INNER_FOLDS, "n_jobs": CORES}
        search = GridSearchCV(steps, classifier.grid, scoring="roc_auc", refit=False, **folds)
        steps.set_params(**search.fit(table, late).best_params_)
        calibrated = CalibratedClassifierCV(steps, ensemble=False, **folds)
        decided = FixedThresholdClassifier(calibrated, threshold=1 / 21).fit(table, late)
        Path(folder, "model.pickle").write_bytes(pickle.dumps(decided))

    with tempfile.TemporaryDirectory() as scratch:
        write_table(Path(scratch, "table.csv"), rows)
        return {"all": sides.median_of(runs, partial(fit, scratch))}


CASES = [
    Case(
        f"From file to model, SMOTE and {name}, {rows:,} rows",
        goal,
        {"command": partial(ours, classifier, rows, runs)},
        {"scikit-learn, imbalanced-learn": partial(peer, classifier, rows, runs)},
    )
    for rows, goal, runs in [(5_000, "10x", 9), (500_000, "3x", 1)]
    for name, classifier in CLASSIFIERS.items()
]
