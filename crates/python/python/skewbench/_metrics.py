"""The metrics of experiment files, as a function of labels or class scores."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.utils.multiclass import unique_labels

from . import _frames, _native
from ._experiments import plain

# With two classes, these are the same whichever is positive.
_SYMMETRIC = {"auc", "avacc", "brier", "cba", "cen", "g-mean", "log-loss", "mcc", "mgm"}
_OUTCOMES = {"fn", "fp", "tp", "tn"}


class Metric(NamedTuple):
    name: str
    needs_scores: bool
    is_ranking: bool
    lower_is_better: bool

    @staticmethod
    def named(name: str) -> "Metric":
        return Metric(*_native.metric(name))

    def needs_positive(self, costs: Any) -> bool:
        if self.name == "cost":
            return bool(_OUTCOMES & set(costs))
        return self.name not in _SYMMETRIC

    def check_costs(self, costs: Any) -> None:
        if self.name == "cost" and not isinstance(costs, Mapping):
            raise ValueError("cost needs `costs`, such as {'fn': 20, 'fp': 1} or a dict by class")
        if self.name != "cost" and costs is not None:
            raise ValueError(f"{self.name} takes no `costs`")


def score(
    metric: str,
    y_true: Any,
    y_pred: Any,
    *,
    labels: Any = None,
    positive: Any = None,
    costs: Any = None,
) -> float:
    """A metric by its name in experiment files, or NaN where the rows do not define it.

    For auc, average-precision, brier, log-loss and calibration-error, `y_pred` has a column of
    probabilities for each of `labels`, which are by default the sorted labels of `y_true`. With two
    classes, `positive` is by default the one with clearly fewer rows in `y_true`. `costs` is for
    cost, as in a data set: {'fn': 20, 'fp': 1}, or by true class a cost or a dict by predicted class.
    """
    kind = Metric.named(metric)
    kind.check_costs(costs)
    truth = _flat(y_true, "y_true")
    if kind.needs_scores:
        classes = _classes(np.unique(truth), labels)
        scores = _checked_scores(kind, y_pred, (len(truth), len(classes)))
        predicted = truth
    else:
        predicted = _flat(y_pred, f"for {metric}, y_pred")
        if len(predicted) != len(truth):
            raise ValueError(f"y_true has {len(truth)} rows but y_pred has {len(predicted)}")
        classes = _classes(_labels_of_both(kind, truth, predicted), labels)
        if len(classes) == 1 and positive is not None:
            classes = np.union1d(classes, [positive])
        scores = np.empty(0)
    codes = _positions(truth, classes)
    number = _positive_number(kind, classes, codes, positive, costs)
    matrix = None
    if costs is not None:
        names = [_frames.text_of(label) for label in classes.tolist()]
        matrix = _native.cost_matrix(json.dumps(plain(costs)), names, number)
    answers = _positions(predicted, classes)
    value = _native.score(metric, codes, answers, scores.ravel(), number, matrix)
    return float("nan") if value is None else value


def _flat(given: Any, name: str) -> NDArray[Any]:
    labels = np.asarray(given)
    if labels.ndim == 0 or labels.size == 0 or labels.size != len(labels):
        raise ValueError(f"{name} needs one label per row, and its shape is {labels.shape}")
    # Comparing missing values fails in a different way for each kind of them.
    cells = labels.ravel().tolist() if labels.dtype == object else []
    if len({isinstance(cell, str) for cell in cells}) > 1 or any(cell is None for cell in cells):
        raise ValueError(f"{name} has missing labels, or mixes text and numbers")
    if labels.dtype.kind == "f" and np.isnan(labels).any():
        raise ValueError(f"{name} has missing labels")
    return np.array(cells) if cells else labels.ravel()


def _labels_of_both(kind: Metric, truth: NDArray[Any], predicted: NDArray[Any]) -> NDArray[Any]:
    classes = np.unique(truth)
    if set(np.unique(predicted).tolist()) <= set(classes.tolist()):
        return classes
    try:
        return np.asarray(unique_labels(truth, predicted))
    except ValueError as error:
        raise ValueError(
            f"{kind.name} needs labels of one type in y_true and y_pred, not probabilities "
            f"or other scores: {error}"
        ) from None


def _classes(seen: NDArray[Any], labels: Any) -> NDArray[Any]:
    if labels is None:
        return seen
    classes = _flat(labels, "`labels`")
    known = set(classes.tolist())
    if len(known) < len(classes) or not set(seen.tolist()) <= known:
        raise ValueError(f"`labels` must name each class once, and the rows have {seen.tolist()}")
    return classes


def _positions(labels: NDArray[Any], classes: NDArray[Any]) -> NDArray[np.int64]:
    order = classes.argsort()
    return order[classes.searchsorted(labels, sorter=order)]


def _checked_scores(kind: Metric, given: Any, shape: tuple[int, int]) -> NDArray[np.float64]:
    if np.shape(given) != shape:
        raise ValueError(
            f"{kind.name} needs y_pred of shape {shape}, a column for each of `labels`, "
            f"and not {np.shape(given)}"
        )
    scores = np.ascontiguousarray(given, dtype=np.float64)
    if not np.isfinite(scores).all():
        raise ValueError("y_pred holds scores that are not finite")
    # The tolerance lets through probabilities that were rounded for a file.
    are_probabilities = scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=0.02)
    if not kind.is_ranking and not are_probabilities:
        raise ValueError(f"{kind.name} needs probabilities that sum to 1 in each row of y_pred")
    return scores


def _positive_number(
    kind: Metric, classes: NDArray[Any], codes: NDArray[np.int64], positive: Any, costs: Any
) -> int | None:
    names = classes.tolist()
    if positive is not None:
        if len(names) != 2 or positive not in names:
            raise ValueError(f"`positive` must be one of two classes, and there are {names}")
        return int(names.index(positive))
    if len(names) > 2:
        return None
    counts = np.bincount(codes, minlength=2)
    if kind.needs_positive(costs) and len(names) == 1:
        raise ValueError(f"the rows have one class only, so {kind.name} needs `positive`")
    if kind.needs_positive(costs) and clearly_smaller(counts) is None:
        raise ValueError(f"neither class is clearly the smaller, so {kind.name} needs `positive`")
    return int(counts[1] <= counts[0]) if len(names) == 2 else None


def clearly_smaller(counts: Any) -> int | None:
    """Which of two classes is the smaller. Near balance, that would change from fold to fold."""
    share = counts[1] / (counts[0] + counts[1])
    return None if 0.4 < share < 0.6 else int(share < 0.5)


def class_scores(estimator: Any, X: Any) -> Any:
    """Probabilities, or else a softmax of decision values, as the built-in SVM gives."""
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    margins = estimator.decision_function(X)
    return softmax(np.c_[0 * margins, margins] if margins.ndim == 1 else margins, axis=1)
