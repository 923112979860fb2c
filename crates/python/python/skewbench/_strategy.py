"""Translates between imbalanced-learn's `sampling_strategy` and a row count per class.

imbalanced-learn's own dict holds the rows to add for an oversampler and the rows to keep for an
undersampler. For a cleaner, only its keys matter.
"""

from numbers import Integral, Real
from typing import Any

import numpy as np
from imblearn.utils import check_sampling_strategy
from numpy.typing import NDArray

OVER = "over-sampling"
UNDER = "under-sampling"
CLEAN = "clean-sampling"
BYPASS = "bypass"

Counts = dict[Any, int]


def checked(strategy: Any, y: NDArray[Any], kind: str) -> Counts:
    """imbalanced-learn's dict for a strategy other than 'auto'."""
    if isinstance(strategy, Real) and 0 < float(strategy) < 1:
        # It rounds down, and in floats 0.29 * 100 is just below 29. Going through text drops the
        # digits that a float32 gains on the way to a float.
        ratio = float(str(strategy)) if isinstance(strategy, np.floating) else float(strategy)
        nudge = 1e-14 if kind == OVER else -1e-14
        strategy = min(ratio * (1 + nudge), 1.0)
    wanted: Counts | None = check_sampling_strategy(strategy, y, kind)
    if wanted is None:
        raise ValueError(
            "`sampling_strategy` must be text, a fraction, a dict, a list or a function, "
            f"not {strategy!r}"
        )
    # It checks nothing for a method that both adds and removes rows.
    if kind == BYPASS and not (isinstance(wanted, dict) and set(wanted) <= set(y.tolist())):
        raise ValueError("`sampling_strategy` must be 'auto' or a dict of row counts by class")
    for label, rows in wanted.items():
        if not isinstance(rows, Integral) or int(rows) < 0:
            raise ValueError(f"`sampling_strategy` needs a whole number of rows for class {label}")
    return wanted


def targets(wanted: Counts, counts: Counts, kind: str) -> list[int]:
    """The rows that each class should end with. A cleaner may edit those that are above theirs."""
    if kind == OVER:
        return [count + wanted.get(label, 0) for label, count in counts.items()]
    if kind == CLEAN:
        return [0 if label in wanted else count for label, count in counts.items()]
    return [wanted.get(label, count) for label, count in counts.items()]


def of_targets(own: list[int], counts: Counts, kind: str) -> Counts:
    """imbalanced-learn's dict for an oversampler's or undersampler's own targets."""
    by_label = dict(zip(counts, own, strict=True))
    if kind == OVER:
        largest = max(counts, key=counts.__getitem__)
        return {label: by_label[label] - counts[label] for label in counts if label != largest}
    smallest = min(counts, key=counts.__getitem__)
    return {label: by_label[label] for label in counts if label != smallest}


def of_cleaner(counts: Counts, *, cleans_all: bool) -> Counts:
    """imbalanced-learn's dict for a cleaner that chooses its classes itself."""
    smallest = min(counts, key=counts.__getitem__)
    return {label: counts[smallest] for label in counts if cleans_all or label != smallest}
