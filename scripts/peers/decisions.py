"""Record scikit-learn's thresholds, calibrated probabilities and curves. Run it with scripts/make-fixtures."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from common import ROOT, Floats, Labels, load
from imblearn.metrics import specificity_score
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV, calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    PredefinedSplit,
    TimeSeriesSplit,
    TunedThresholdClassifierCV,
    cross_val_predict,
)
from sklearn.naive_bayes import GaussianNB

Case = dict[str, Any]
CLASSIFIERS = {
    "naive-bayes": GaussianNB(),
    "logistic": LogisticRegression(tol=1e-10, max_iter=10_000),
}


def cost(truth: Labels, predicted: Labels) -> float:
    """A miss of class 1 costs 3 false alarms."""
    return float(np.mean(np.where(truth == predicted, 0, np.where(truth == 1, 3, 1))))


SCORERS = {
    "avacc": "balanced_accuracy",
    "f-measure": "f1",
    "mcc": "matthews_corrcoef",
    "cost": metrics.make_scorer(cost, greater_is_better=False),
}


def folds(y: Labels) -> Any:
    """The Rust test gets these as three groups."""
    return PredefinedSplit(np.arange(len(y)) % 3)


def calibrations() -> Iterator[Case]:
    for name in ["liver", "vehicle"]:
        x, y = load(name)
        for classifier, model in CLASSIFIERS.items():
            for method in ["sigmoid", "isotonic"]:
                fitted = CalibratedClassifierCV(model, method=method, cv=folds(y), ensemble=False)
                chances = fitted.fit(x, y).predict_proba(x[:20]).round(9).ravel().tolist()
                yield {"data": name, "classifier": classifier, "method": method, "chances": chances}


def thresholds() -> Iterator[Case]:
    for name in ["liver", "haberman"]:
        x, y = load(name)
        scores = cross_val_predict(GaussianNB(), x, y, cv=folds(y), method="predict_proba")[:, 1]
        candidates = np.unique(scores)
        for metric, scorer in SCORERS.items():
            tuned = TunedThresholdClassifierCV(
                GaussianNB(), scoring=scorer, thresholds=candidates, cv=folds(y)
            )
            best = tuned.fit(x, y).best_threshold_
            below = candidates[candidates < best].max(initial=0)
            yield {"data": name, "metric": metric, "above": below, "up_to": best}


def time_folds() -> Iterator[Case]:
    for rows, count in [(23, 3), (100, 5), (12, 11)]:
        starts = [int(test[0]) for _, test in TimeSeriesSplit(count).split(np.zeros(rows))]
        yield {"rows": rows, "starts": starts}


def calibration_error(hits: Any, scores: Floats) -> float:
    shares, means = calibration_curve(hits, scores, n_bins=10)
    rows = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], scores))
    return float(np.average(np.abs(shares - means), weights=rows[rows > 0]))


def curves() -> Iterator[Case]:
    rng = np.random.default_rng(1)
    for classes in [2, 2, 4]:
        truth = rng.choice(classes, 80, p=rng.dirichlet([4] * classes))
        votes = rng.integers(1, 30, (80, classes)) + 9 * np.eye(classes, dtype=int)[truth]
        scores, predicted = votes / votes.sum(axis=1, keepdims=True), votes.argmax(axis=1)
        average = "binary" if classes == 2 else "macro"
        hits, judged = truth == predicted, scores.max(axis=1)
        if classes == 2:
            hits, judged = truth == 1, scores[:, 1]
        expected = {
            "f2": metrics.fbeta_score(truth, predicted, beta=2, average=average),
            "specificity": specificity_score(truth, predicted, average=average),
            "cost": metrics.zero_one_loss(truth, predicted),
            "calibration-error": calibration_error(hits, judged),
        }
        one = (truth == 1, scores[:, 1])
        yield {
            "truth": truth.tolist(),
            "votes": votes.tolist(),
            "expected": expected,
            "roc": np.column_stack(metrics.roc_curve(*one, drop_intermediate=False)[:2]).tolist(),
            "precision-recall": np.column_stack(metrics.precision_recall_curve(*one)[:2]).tolist(),
            "reliability": np.column_stack(calibration_curve(*one, n_bins=10)).tolist(),
        }


def main() -> None:
    files = {
        "pipeline/tests/fixtures/calibrations.jsonl": calibrations,
        "pipeline/tests/fixtures/thresholds.jsonl": thresholds,
        "pipeline/tests/fixtures/time-folds.jsonl": time_folds,
        "metrics/tests/fixtures/curves.jsonl": curves,
    }
    for name, cases in files.items():
        lines = (json.dumps(case, separators=(",", ":")) + "\n" for case in cases())
        (ROOT / "crates" / name).write_text("".join(lines))


if __name__ == "__main__":
    main()
