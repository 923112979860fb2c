"""Gives resampled rows back in the caller's containers and types.

Samplers compute in 64-bit floats, which cannot hold every integer or decimal. So a value that a
sampler left alone is taken from the input, never from the sampler's output.
"""

from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import _safe_indexing

from ._frames import EXACT_INTEGERS, is_arrow, is_frame, is_pandas, is_polars

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]


def take(data: Any, rows: Rows) -> Any:
    """These rows of any container, untouched. Those of pandas keep their index."""
    if isinstance(data, np.ndarray):
        return data.take(rows, axis=0)
    if sparse.issparse(data):
        return data.tocsr()[rows].asformat(data.format)
    if isinstance(data, list | tuple):
        # Changing one output row must change neither the input nor another copy.
        return [list(data[row]) if isinstance(data[row], list) else data[row] for row in rows]
    if is_pandas(data) or hasattr(data, "schema") or hasattr(data, "gather"):
        return _safe_indexing(data, rows)
    return np.asarray(data).take(rows, axis=0)


def require_numbers(X: Any) -> None:
    """Refuses text and dates in an array or a list, which NumPy would make numbers if it could."""
    if is_frame(X) or sparse.issparse(X):
        return
    cells = np.asarray(X)
    if cells.ndim != 2 or cells.dtype.kind in "fiubc":
        return
    for position, column in enumerate(
        (np.array(X, dtype=object) if isinstance(X, list) else cells).T
    ):
        for cell in column:
            # NumPy counts a duration as an integer. A missing value has its own message.
            is_number = isinstance(cell, Real | Decimal | np.bool_) and cells.dtype.kind != "m"
            if not is_number and cell is not None:
                raise ValueError(
                    f"column {position} holds {str(cell)!r}, a {type(cell).__name__} and not a "
                    "number; pass a data frame, whose columns have types of their own"
                )


def restore(X: Any, values: Floats, sources: Rows) -> Any:
    """`values` in the container and types of `X`. Each row is, or was seeded by, its source."""
    if is_pandas(X):
        return _restore_pandas(X, values, sources)
    if is_polars(X):
        pairs = zip(X.columns, _restore_columns(X.get_columns(), values, sources), strict=True)
        return type(X)(dict(pairs))
    if is_arrow(X):
        return type(X).from_arrays(_restore_columns(X.columns, values, sources), X.column_names)
    if sparse.issparse(X):
        return type(X)(restore_array(X.toarray(), values, sources))
    if isinstance(X, list):
        return restore_array(np.array(X, dtype=object), values, sources).tolist()
    return restore_array(np.asarray(X), values, sources)


def _restore_pandas(X: Any, values: Floats, sources: Rows) -> Any:
    frame = type(X)(values, columns=X.columns, copy=False)
    for position, dtype in enumerate(X.dtypes):
        if dtype == np.float64:
            continue
        column = X.iloc[:, position]
        cells = column.to_numpy()
        restored = restore_array(cells, values[:, position], sources)
        keeps_type = restored.dtype == cells.dtype and restored.dtype != object
        frame.isetitem(position, type(column)(restored, dtype=dtype if keeps_type else None))
    return frame


def _restore_columns(columns: list[Any], values: Floats, sources: Rows) -> list[Any]:
    """For Polars and Arrow, whose columns hold one type each."""
    restored: list[Any] = []
    for position, column in enumerate(columns):
        cells = restore_array(np.asarray(column), values[:, position], sources)
        # Only a column of decimals holds both fractions and integers that a float cannot.
        restored.append([Decimal(str(cell)) for cell in cells] if cells.dtype == object else cells)
    return restored


def restore_array(original: NDArray[Any], values: Floats, sources: Rows) -> NDArray[Any]:
    """Keeps the type of an array or column, unless it cannot hold the new values."""
    if original.dtype.kind == "f" and original.itemsize <= values.itemsize:
        return _restore_floats(original.dtype, values)
    if original.dtype.kind in "iub":
        return _restore_integers(original, values, sources)
    cells = original[sources]
    changed = cells.astype(np.float64) != values
    pairs = zip(cells[changed], values[changed].tolist(), strict=True)
    cells[changed] = [_typed_like(parent, value) for parent, value in pairs]
    return cells


def _restore_floats(dtype: np.dtype[Any], values: Floats) -> NDArray[Any]:
    if dtype == values.dtype:
        return values
    with np.errstate(over="ignore"):
        narrow = values.astype(dtype)
    return narrow if np.isfinite(narrow).all() else values


def _restore_integers(original: NDArray[Any], values: Floats, sources: Rows) -> NDArray[Any]:
    with np.errstate(invalid="ignore"):
        cells = values.astype(original.dtype)
    if np.abs(values).max() < EXACT_INTEGERS:
        return cells if np.array_equal(cells, values) else values
    # The ends of a column's range stand for themselves too, so that no new value lies outside it.
    known = [original[sources], original.min(axis=0), original.max(axis=0)]
    cells = np.select([values == exact for exact in known], known, cells)
    is_whole = cells == values
    return cells if is_whole.all() else np.where(is_whole, cells.astype(object), values)


def _typed_like(parent: Any, value: float) -> Any:
    if isinstance(parent, Decimal):
        return Decimal(repr(value))
    if isinstance(parent, bool | np.bool_) and value in (0, 1):
        return bool(value)
    if isinstance(parent, Integral) and value.is_integer():
        return int(value)
    return value
