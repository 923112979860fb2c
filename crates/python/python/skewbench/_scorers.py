"""The metrics as scikit-learn scorers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._metrics import Metric, class_scores, clearly_smaller, score

# Pairs of labels, in sorted order, that say which is positive: the second.
_CONVENTIONS = [
    ["0", "1"],
    ["0.0", "1.0"],
    ["-1", "1"],
    ["-1.0", "1.0"],
    ["false", "true"],
    ["n", "y"],
    ["negative", "positive"],
    ["no", "yes"],
]


def get_scorer(
    metric: str, *, positive: Any = None, costs: Any = None
) -> Callable[[Any, Any, Any], float]:
    """A value for scikit-learn's `scoring`. Metrics for which lower is better are negated.

    With two classes, `positive` is by default a :class:`Pipeline`'s own, or the clearly smaller
    class of the training rows if the estimator records their counts, or else the label 1, True,
    'yes' or 'positive'. `costs` is for cost, as in :func:`score`.
    """
    Metric.named(metric).check_costs(costs)
    return partial(_score_estimator, metric, positive, costs)


def _score_estimator(
    metric: str, positive: Any, costs: Any, estimator: Any, X: Any, y: Any
) -> float:
    kind = Metric.named(metric)
    labels = estimator.classes_
    if not kind.needs_scores:
        labels = np.union1d(labels, np.asarray(y))
    if positive is None and len(labels) == 2 and kind.needs_positive(costs):
        positive = _default_positive(estimator, labels, X, y)
        if positive is None:
            raise ValueError(
                f"cannot tell which of the classes {labels.tolist()} is positive; "
                f"use get_scorer({metric!r}, positive=...)"
            )
    answers = class_scores(estimator, X) if kind.needs_scores else estimator.predict(X)
    value = score(metric, y, answers, labels=labels, positive=positive, costs=costs)
    return -value if kind.lower_is_better else value


def _default_positive(estimator: Any, labels: NDArray[Any], X: Any, y: Any) -> Any:
    """The test rows never choose it, or each fold could measure another class."""
    named = getattr(getattr(estimator, "best_estimator_", estimator), "_named_positive", None)
    if named is not None:
        return named
    counts = _training_counts(estimator)
    if counts is not None and len(counts) == 1:
        # The other class had no training rows at all.
        return labels[labels != estimator.classes_[0]][0]
    if counts is not None and (smaller := clearly_smaller(counts)) is not None:
        return labels[smaller]
    if [str(label).lower() for label in labels] not in _CONVENTIONS:
        return None

    def is_common_in(rows: Any) -> bool:
        share = np.mean(np.asarray(rows) == labels[1])
        return clearly_smaller([1 - share, share]) == 0

    # If the model and the rows agree that it is the common class, the labels may be misleading.
    if counts is None and is_common_in(y) and is_common_in(estimator.predict(X)):
        return None
    return labels[1]


def _training_counts(estimator: Any) -> Any:
    """The sizes or shares of the classes before any resampling, if the estimator kept them."""
    if hasattr(estimator, "best_estimator_"):
        return _training_counts(estimator.best_estimator_)
    if hasattr(estimator, "steps"):
        steps = [step for _, step in estimator.steps]
        samplers = [step for step in steps if hasattr(step, "fit_resample")]
        return _training_counts(samplers[0] if samplers else steps[-1])
    return getattr(estimator, "class_count_", getattr(estimator, "class_prior_", None))
