"""Turns an array's or a list's categories into codes, and resampled codes back into its cells.

A level's code is the number of the first row that has it, so a code also says where to find its
cell.
"""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _containers, _frames
from ._containers import Floats, Rows


def positions(X: Any, wanted: Any) -> list[int]:
    """The columns that `categorical_features` stands for. A frame's own are the reader's to find."""
    names, columns = _columns(X)
    if isinstance(wanted, str) and wanted == "auto":
        return [at for at, column in enumerate(columns) if _has_text(column)]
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
    """The names and the columns. A frame gives only names, and what is not a table neither."""
    if _frames.is_frame(X):
        return _frames.names(X), []
    cells = X if _is_numbers(X) else np.asarray(X, dtype=object)
    width = cells.shape[1] if cells.ndim == 2 else 0
    return [None] * width, [] if _is_numbers(X) or not width else list(cells.T)


def _position(key: Any, names: list[Any]) -> int:
    if isinstance(key, Integral) and -len(names) <= int(key) < len(names):
        return int(key) % len(names)
    if isinstance(key, str) and key in names:
        return names.index(key)
    raise ValueError(f"`categorical_features` has {key!r}, which is not a column of X")


def _has_text(column: NDArray[np.object_]) -> bool:
    return any(isinstance(cell, str) for cell in column)


def _codes(column: NDArray[np.object_]) -> NDArray[np.int64]:
    """Missing cells are a level too."""
    first: dict[Any, int] = {}
    # NaN does not equal itself.
    cells = (cell if cell == cell else None for cell in column.tolist())  # noqa: PLR0124
    return np.array([first.setdefault(cell, row) for row, cell in enumerate(cells)])


def _replaced(X: Any, columns: dict[int, Any]) -> NDArray[np.object_]:
    """A copy of `X` with other columns at these positions."""
    cells = np.array(X, dtype=object)
    for at, column in columns.items():
        cells[:, at] = column
    return cells
