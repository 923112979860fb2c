"""Comparing methods by a table of their scores."""

import math
import re
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from . import _native

# What pandas calls the row and the column that `margins=True` adds.
_MARGIN = "All"
# A results folder's tables put these beside each method's column.
_DETAILS = [" sd", " published", " difference", " fallback"]


@dataclass(frozen=True)
class Comparison:
    """The statistics of a table of scores.

    `pairs` has the columns of pairs.csv, the mean difference and the Bayesian test's
    probabilities. `left_out` names the rows that were summaries and not data sets.
    """

    ranks: dict[str, float]
    friedman_p: float
    iman_davenport_p: float
    pairs: list[dict[str, Any]]
    left_out: list[str] = field(default_factory=list)


def compare(scores: Any, *, lower_is_better: bool = False, rope: float | None = None) -> Comparison:
    """The statistics of ``skewbench compare``.

    `scores` is a DataFrame with a row per data set and a column per method, or a dict of such
    columns. The index or a first column of text names the data sets. Rows such as `Mean` are
    left out.
    """
    datasets, columns = _read(scores)
    is_summary = [_native.is_summary(dataset) for dataset in datasets]
    if datasets[-1:] == [_MARGIN]:
        is_summary[-1] = True
        columns.pop(_MARGIN, None)
    kept = [dataset for row, dataset in enumerate(datasets) if not is_summary[row]]
    _native.check_labels(kept, list(columns))
    rows = [
        [_number(column[row], dataset, method) for method, column in columns.items()]
        for row, dataset in enumerate(datasets)
        if not is_summary[row]
    ]
    ranks, friedman_p, iman_davenport_p, pairs = _native.compare(
        list(columns), rows, lower_is_better, rope
    )
    left_out = [dataset for row, dataset in enumerate(datasets) if is_summary[row]]
    return Comparison(
        dict(zip(columns, ranks, strict=True)), friedman_p, iman_davenport_p, pairs, left_out
    )


def _read(scores: Any) -> tuple[list[str], dict[str, list[Any]]]:
    """The names of the rows, and the cells of each method in that order."""
    if not hasattr(scores, "items") and not hasattr(scores, "to_dict"):
        raise TypeError("`scores` must be a DataFrame, or a dict with a column per method")
    table = scores if hasattr(scores, "items") else scores.to_dict(as_series=False)
    given = list(table.items())
    labels = next((list(column.keys()) for _, column in given if hasattr(column, "keys")), None)
    columns = {str(method): _cells(method, column, labels) for method, column in given}
    if len(columns) < len(given):
        raise ValueError("two methods have the same name")
    if len({len(cells) for cells in columns.values()}) > 1:
        raise ValueError("every method needs a score for each data set, but their numbers differ")
    heading, first = next(iter(columns.items()), ("", []))
    if _names_data_sets(heading, first):
        labels = columns.pop(heading)
    details = {method + suffix for method in columns for suffix in _DETAILS}
    methods = {method: cells for method, cells in columns.items() if method not in details}
    return [_name(label) for label in labels or range(len(first))], methods


def _names_data_sets(heading: str, cells: list[Any]) -> bool:
    """Whether a first column is text, or numbers the rows under a heading that says so."""
    is_headed_so = re.search(r"data|set|task|problem|id$|^index$|^unnamed", heading.lower())
    are_whole = all(isinstance(cell, Integral) for cell in cells)
    return any(isinstance(cell, str) for cell in cells[:1]) or bool(is_headed_so and are_whole)


def _cells(method: Any, column: Any, labels: list[Any] | None) -> list[Any]:
    """A Series or a dict goes by its labels, which need not be in the order of the others."""
    if not hasattr(column, "keys"):
        return list(column)
    if list(column.keys()) == labels:
        return [cell for _, cell in column.items()]
    by_label = dict(column.items())
    if labels is None or len(column) != len(labels) or by_label.keys() != set(labels):
        raise ValueError(f"{method!r} has scores for other data sets than the first method")
    return [by_label[label] for label in labels]


def _name(label: Any) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)


def _number(cell: Any, dataset: str, method: str) -> float:
    try:
        number = float(cell)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(
            f"row {dataset!r}, column {method!r}: the score is missing or not a number"
        )
    return number
