"""Turns columns of categories into codes, and resampled codes back into the caller's cells.

A level's code is the number of the first row that has it, so a code also says where to find its
cell.
"""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _containers
from ._containers import Floats, Rows


def positions(X: Any, wanted: Any) -> list[int]:
    """The columns that `categorical_features` stands for."""
    names, columns = _columns(X)
    if isinstance(wanted, str) and wanted == "auto":
        return [at for at, column in enumerate(columns) if _is_category(column)]
    if isinstance(wanted, str) or not np.iterable(wanted):
        raise ValueError(f"`categorical_features` must be 'auto' or a list, not {wanted!r}")
    keys = list(wanted)
    if keys and all(isinstance(key, bool | np.bool_) for key in keys):
        if len(keys) != len(names):
            raise ValueError(f"`categorical_features` masks {len(keys)} of {len(names)} columns")
        return [at for at, is_category in enumerate(keys) if is_category]
    return sorted({_position(key, names) for key in keys})


def coded(X: Any, categories: list[int]) -> Any:
    """`X` with codes in those columns. Numbers in an array are their own codes."""
    if not categories or _is_numbers(X):
        return X
    columns = _columns(X)[1]
    return _replaced(X, {at: _codes(columns[at]) for at in categories})


def restore(X: Any, categories: list[int], values: Floats, sources: Rows) -> Any:
    """The resampled `values` of `coded(X, categories)`, in the container and types of `X`."""
    rows = _containers.restore(coded(X, categories), values, sources)
    if not categories or _is_numbers(X):
        return rows
    columns = _columns(X)[1]
    cells = {at: _take(columns[at], values[:, at].astype(np.int64)) for at in categories}
    restored = _replaced(rows, cells)
    return restored.tolist() if isinstance(X, list) else restored


def _take(column: Any, rows: Rows) -> Any:
    return column.take(rows) if _is_arrow(column) else _containers.take(column, rows)


def _is_arrow(column: Any) -> bool:
    return hasattr(column, "chunks")


def _is_numbers(X: Any) -> bool:
    return sparse.issparse(X) or (isinstance(X, np.ndarray) and X.dtype.kind in "fiub")


def _columns(X: Any) -> tuple[list[Any], list[Any]]:
    """The names and the columns. What is not a table has none, and is refused later."""
    if _containers.is_pandas(X) and X.ndim == 2:
        return list(X.columns), [column for _, column in X.items()]
    if hasattr(X, "get_columns"):
        return list(X.columns), X.get_columns()
    if hasattr(X, "column_names"):
        return list(X.column_names), X.columns
    cells = X if _is_numbers(X) else np.asarray(X, dtype=object)
    width = cells.shape[1] if cells.ndim == 2 else 0
    return [None] * width, [] if _is_numbers(X) or not width else list(cells.T)


def _position(key: Any, names: list[Any]) -> int:
    if isinstance(key, Integral) and -len(names) <= int(key) < len(names):
        return int(key) % len(names)
    if isinstance(key, str) and key in names:
        return names.index(key)
    raise ValueError(f"`categorical_features` has {key!r}, which is not a column of X")


def _is_category(column: Any) -> bool:
    kind = str(column.type if _is_arrow(column) else column.dtype)
    if kind.lower().startswith(("categor", "dictionary", "enum")):
        return True
    cells = np.asarray(column)
    return cells.dtype.kind in "OU" and any(isinstance(cell, str) for cell in cells)


def _codes(column: Any) -> NDArray[np.int64]:
    """Missing cells are a level too."""
    if _containers.is_pandas(column):
        levels = column.factorize(use_na_sentinel=False)[0]
        return np.unique(levels, return_index=True)[1].take(np.asarray(levels))
    first: dict[Any, int] = {}
    # NaN does not equal itself.
    cells = (cell if cell == cell else None for cell in np.asarray(column).tolist())  # noqa: PLR0124
    return np.array([first.setdefault(cell, row) for row, cell in enumerate(cells)])


def _replaced(X: Any, columns: dict[int, Any]) -> Any:
    """A copy of `X` with other columns at these positions."""
    if _containers.is_pandas(X):
        frame = X.copy(deep=False)
        for at, column in columns.items():
            frame.isetitem(
                at, column.set_axis(X.index) if _containers.is_pandas(column) else column
            )
        return frame
    names, own = _columns(X)
    merged = [columns.get(at, column) for at, column in enumerate(own)]
    if hasattr(X, "get_columns"):
        return type(X)(dict(zip(names, merged, strict=True)))
    if hasattr(X, "column_names"):
        return type(X).from_arrays(merged, names)
    return np.column_stack([np.asarray(column, dtype=object) for column in merged])
