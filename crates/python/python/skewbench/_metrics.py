"""The metrics of experiment files, as functions and as scikit-learn scorers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

from . import _native

_KINDS = {
    name: (needs_scores, lower_is_better)
    for name, needs_scores, lower_is_better in _native.metric_kinds()
}


_OF_POSITIVE_CLASS = {"f-measure", "precision", "recall", "average-precision"}


def _kind(metric: str) -> tuple[bool, bool]:
    if metric not in _KINDS:
        raise ValueError(f"unknown metric {metric!r}; there are {', '.join(_KINDS)}")
    return _KINDS[metric]


def score(
    metric: str, y_true: Any, y_pred: Any, *, labels: Any = None, positive: Any = None
) -> float:
    """A metric by its name in experiment files, or NaN where the rows do not define it.

    For auc, average-precision, brier and log-loss, `y_pred` has a column of probabilities for each
    of `labels`, which are by default the sorted labels of `y_true`. With two classes, `positive`
    is by default the one with clearly fewer rows in `y_true`.
    """
    needs_scores, _ = _kind(metric)
    truth, answers = np.asarray(y_true).ravel(), np.asarray(y_pred)
    seen = truth if needs_scores else np.concatenate([truth, answers.ravel()])
    classes = np.unique(seen) if labels is None else np.asarray(labels)
    expected = (len(truth), len(classes)) if needs_scores else truth.shape
    if answers.shape != expected or not np.isin(seen, classes).all():
        raise ValueError(
            f"{metric} needs y_pred of shape {expected}, and no class outside `labels`"
        )
    if needs_scores and not np.isfinite(answers).all():
        raise ValueError("y_pred holds scores that are not finite")
    order = classes.argsort()
    codes = order[classes.searchsorted(truth, sorter=order)]
    predicted = codes if needs_scores else order[classes.searchsorted(answers, sorter=order)]
    scores = np.ascontiguousarray(answers if needs_scores else [], dtype=np.float64).ravel()
    number = None
    if positive is not None:
        if len(classes) != 2 or positive not in classes.tolist():
            raise ValueError(
                f"`positive` must be one of two classes, and there are {classes.tolist()}"
            )
        number = classes.tolist().index(positive)
    elif len(classes) == 2:
        number = int(2 * codes.sum() <= len(codes))
        # Near balance, the smaller class would change from fold to fold.
        if metric in _OF_POSITIVE_CLASS and 0.4 < codes.mean() < 0.6:
            raise ValueError(f"neither class is clearly the smaller, so {metric} needs `positive`")
    value = _native.score(metric, codes, predicted, scores, number)
    return float("nan") if value is None else value


def class_scores(estimator: Any, X: Any) -> Any:
    """Probabilities, or else a softmax of decision values, as the built-in SVM gives."""
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    margins = estimator.decision_function(X)
    return softmax(np.c_[0 * margins, margins] if margins.ndim == 1 else margins, axis=1)


def _score_estimator(metric: str, positive: Any, estimator: Any, X: Any, y: Any) -> float:
    needs_scores, lower_is_better = _kind(metric)
    labels = estimator.classes_ if needs_scores else np.union1d(estimator.classes_, np.asarray(y))
    answers = class_scores(estimator, X) if needs_scores else estimator.predict(X)
    value = score(metric, y, answers, labels=labels, positive=positive)
    return -value if lower_is_better else value


def get_scorer(metric: str, *, positive: Any = None) -> Callable[[Any, Any, Any], float]:
    """A value for scikit-learn's `scoring`. Metrics for which lower is better are negated."""
    _kind(metric)
    return partial(_score_estimator, metric, positive)
