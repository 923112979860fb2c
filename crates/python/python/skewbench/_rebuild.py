"""Builds a resampled frame, in the input's own types, from the cells that Rust picked."""

from datetime import date, datetime, time, timedelta, timezone
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _containers, _frames

if TYPE_CHECKING:
    from ._native import _NewCells, _Picked

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def frame(X: Any, columns: list["_Picked"]) -> Any:
    if _frames.is_arrow(X):
        import pyarrow as pa

        rebuilt = frame(_frames.arrow_to_pandas(X), columns)
        arrays = [_arrow_column(rebuilt.iloc[:, at], own) for at, own in enumerate(X.schema.types)]
        fields = [field.with_type(own.type) for field, own in zip(X.schema, arrays, strict=True)]
        return type(X).from_arrays(arrays, schema=pa.schema(fields, X.schema.metadata))
    if _frames.is_polars(X):
        pairs = zip(X.get_columns(), columns, strict=True)
        return type(X)([_polars_column(column, *picked) for column, picked in pairs])
    built = [_pandas_column(X.iloc[:, at], *picked) for at, picked in enumerate(columns)]
    rebuilt = type(X)(dict(enumerate(built)), copy=False)
    rebuilt.columns = X.columns
    return rebuilt


def _arrow_column(column: Any, original: Any) -> Any:
    """Of its original type, unless that cannot hold the new cells."""
    import pyarrow as pa

    if pa.types.is_decimal(original):
        column = column.map(lambda number: round(number, original.scale), na_action="ignore")
    if pa.types.is_integer(original) and (column.dropna() % 1).any():
        return pa.array(column.astype(np.float64), from_pandas=True)
    return pa.array(column, type=original, from_pandas=True)


def _pandas_column(column: Any, picks: NDArray[np.int64], new: "_NewCells") -> Any:
    import pandas as pd

    if column.dtype == np.float64:
        # Most columns are, and pandas' own joining takes far longer on a small frame.
        return np.concatenate([column.to_numpy(), new, [np.nan]]).take(picks)
    if len(new) and isinstance(column.dtype, pd.CategoricalDtype):
        # It was named in `numeric`, so it gains levels.
        is_text = column.dtype.categories.dtype.kind not in "fiu"
        added = pd.Series(new if is_text else pd.to_numeric(new))
        column = pd.concat([column.astype(object), added]).astype("category")
    elif len(new):
        column = pd.concat([column, _pandas_cells(column, new)], ignore_index=True)
    has_gaps = picks.min() < 0
    if has_gaps and column.dtype.kind in "iub":
        column = column.convert_dtypes() if isinstance(column.dtype, np.dtype) else column
    cells = column.array.take(picks, allow_fill=has_gaps)
    return pd.Series(cells, dtype=column.dtype, copy=False)


def _pandas_cells(column: Any, new: "_NewCells") -> Any:
    import pandas as pd

    known = column.dropna()
    if column.dtype.kind == "M":
        moments = pd.Series(_microseconds(new).view("datetime64[us]"))
        zone = pd.DatetimeIndex(known.iloc[:1]).tz
        moments = moments if zone is None else moments.dt.tz_localize("UTC").dt.tz_convert(zone)
        return moments.astype(column.dtype)
    if column.dtype.kind == "m":
        return pd.Series(_microseconds(new).view("timedelta64[us]")).astype(column.dtype)
    if column.dtype.kind in "fiu":
        cells = known.to_numpy()
        numbers = _numbers(cells, new)
        return pd.Series(numbers, dtype=column.dtype if numbers.dtype == cells.dtype else None)
    scale = getattr(getattr(column.dtype, "pyarrow_dtype", None), "scale", None)
    return pd.Series(_objects(known.iloc[0], new, scale), dtype=column.dtype)


def _polars_column(column: Any, picks: NDArray[np.int64], new: "_NewCells") -> Any:
    import polars as pl

    if len(new):
        added = _polars_cells(column, new)
        column = pl.concat([column.cast(added.dtype), added])
    positions = pl.Series(picks)
    return column.gather(positions.replace(-1, None) if picks.min() < 0 else positions)


def _polars_cells(column: Any, new: "_NewCells") -> Any:
    import polars as pl

    dtype = column.dtype
    if dtype in (pl.Date, pl.Datetime):
        return pl.Series(_microseconds(new).view("datetime64[us]")).cast(dtype)
    if dtype == pl.Duration:
        return pl.Series(_microseconds(new).view("timedelta64[us]")).cast(dtype)
    known = column.drop_nulls()
    if dtype.is_float() or dtype.is_integer():
        numbers = _numbers(known.to_numpy(), new)
        return pl.Series(numbers.astype(np.float64) if numbers.dtype == object else numbers)
    cells = _objects(known[0], new, getattr(dtype, "scale", None))
    return pl.Series(cells, dtype=pl.String if dtype == pl.Enum else dtype)


def _microseconds(seconds: "_NewCells") -> NDArray[np.int64]:
    return np.array(np.rint(np.multiply(seconds, 1e6)), dtype=np.int64)


def _numbers(known: NDArray[Any], new: "_NewCells") -> NDArray[Any]:
    return _containers.restore_array(known, np.asarray(new), np.zeros(len(new), dtype=np.int64))


def _objects(example: Any, new: "_NewCells", scale: int | None) -> list[Any]:
    """New cells of the example's type. `scale` is the number of places that decimals have."""
    if isinstance(new, list):
        return [time.fromisoformat(text) for text in new] if isinstance(example, time) else new
    if not isinstance(example, date):
        numbers = _numbers(np.array([example], dtype=object), new).tolist()
        return numbers if scale is None else [round(number, scale) for number in numbers]
    moments = [_EPOCH + timedelta(seconds=seconds) for seconds in new.tolist()]
    if not isinstance(example, datetime):
        return [moment.date() for moment in moments]
    if example.tzinfo is None:
        return [moment.replace(tzinfo=None) for moment in moments]
    return [moment.astimezone(example.tzinfo) for moment in moments]
