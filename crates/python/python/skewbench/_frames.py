"""Hands a data frame's columns to the Rust reader, which decides what they mean."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime, timezone
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ._native import _Column

# The keys of a data set that say how to read its columns.
COLUMN_KEYS = [
    "ignore",
    "categorical",
    "numeric",
    "missing",
    "category_encoding",
    "date_order",
    "decimal",
]
_LIST_KEYS = COLUMN_KEYS[:4]
# Floats hold every whole number below this.
EXACT_INTEGERS = 2.0**53
_TICKS_PER_SECOND = {"D": None, "s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_PADDING = re.compile(r"^[\s\0\u200b\ufeff]+|[\s\0\u200b\ufeff]+$")
_NUMBER_OBJECTS = ["boolean", "decimal", "floating", "integer", "mixed-integer-float"]


def is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc")


def is_polars(data: Any) -> bool:
    return hasattr(data, "get_columns")


def is_arrow(data: Any) -> bool:
    return hasattr(data, "from_arrays") and hasattr(data, "column_names")


def is_frame(data: Any) -> bool:
    if type(data).__name__ == "LazyFrame":
        raise ValueError("a LazyFrame has no rows yet; call its `collect` first")
    return (is_pandas(data) and data.ndim == 2) or is_polars(data) or is_arrow(data)


def names(frame: Any) -> list[str]:
    return [str(name) for name in (frame.column_names if is_arrow(frame) else frame.columns)]


def arrow_to_pandas(table: Any) -> Any:
    return table.to_pandas(integer_object_nulls=True, ignore_metadata=True)


def needs_reading(X: Any, columns: Any) -> bool:
    """Whether a sampler or a classifier must read and encode X as it would a file."""
    if columns and not is_frame(X):
        raise ValueError("`columns` needs X to be a data frame")
    return is_frame(X) and (bool(columns) or not _is_all_numbers(X))


def _is_all_numbers(frame: Any) -> bool:
    """Whether it is as good as an array: numbers and flags, none missing."""
    if is_polars(frame):
        return all(_is_polars_numbers(column) for column in frame.get_columns())
    if is_arrow(frame):
        if any(hasattr(column.type, "index_type") for column in frame.columns):
            return False
        cells = (np.asarray(column) for column in frame.columns)
        return all(own.dtype.kind in "fiub" and not np.isnan(own).any() for own in cells)
    from pandas.api.types import infer_dtype

    others = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind not in "fiubc"]
    has_only_numbers = all(infer_dtype(frame.iloc[:, at]) in _NUMBER_OBJECTS for at in others)
    return has_only_numbers and not frame.isna().to_numpy().any()


def _is_polars_numbers(column: Any) -> bool:
    is_numeric = column.dtype.is_numeric() or column.dtype.to_python() is bool
    has_nan = column.dtype.is_float() and column.is_nan().any()
    return is_numeric and not has_nan and not column.null_count()


def read(data: Any, is_wanted: Callable[[str], bool]) -> list["_Column"]:
    """The columns of a frame. Those that are not wanted keep their place, with empty cells."""
    frame = arrow_to_pandas(data) if is_arrow(data) else data
    series = frame.get_columns() if is_polars(frame) else [own for _, own in frame.items()]
    read_one = _read_polars if is_polars(frame) else _read_pandas
    unread = np.full(len(frame), -1)
    return [
        read_one(name, own) if is_wanted(name) else (name, "unread", [], unread)
        for name, own in zip(names(frame), series, strict=True)
    ]


def read_named(frame: Any, wanted: list[str]) -> list["_Column"]:
    """The reader finds a column under another letter case too."""

    def folded(name: str) -> str:
        return unicodedata.normalize("NFKC", _tidy(name)).casefold()

    exact = set(wanted)
    loose = set() if exact <= set(names(frame)) else set(map(folded, wanted))
    return read(frame, lambda name: name in exact or (bool(loose) and folded(name) in loose))


def read_array(cells: NDArray[np.float64], headings: list[str]) -> list["_Column"]:
    return list(zip(headings, cells.T, strict=True))


def _read_pandas(name: str, series: Any) -> "_Column":
    import pandas as pd

    kind = series.dtype.kind
    if isinstance(series.dtype, pd.CategoricalDtype):
        levels = [text_of(level) for level in series.dtype.categories]
        return name, "category", levels, series.array.codes.astype(np.int64)
    if kind == "M":
        moments = pd.DatetimeIndex(series)
        return _dates(
            name, (moments if moments.tz is None else moments.tz_convert(None)).to_numpy()
        )
    if kind == "m":
        series = series.dt.total_seconds()
    if kind in "fmiu":
        is_single = kind == "f" and getattr(series.dtype, "itemsize", 8) < 8
        numbers = series.to_numpy(np.float32 if is_single else np.float64, na_value=np.nan)
        if kind not in "iu" or _are_exact(numbers):
            return name, numbers
    try:
        codes, values = pd.factorize(series)
    except (TypeError, NotImplementedError):
        raise _nested(name) from None
    return _coded(name, values.tolist(), codes.astype(np.int64, copy=False))


def _read_polars(name: str, series: Any) -> "_Column":
    import polars as pl

    dtype = series.dtype
    if dtype.is_nested() or dtype == pl.Object:
        raise _nested(name)
    if dtype in (pl.Date, pl.Datetime):
        return _dates(name, series.to_numpy())
    if dtype == pl.Duration:
        return name, series.to_numpy() / np.timedelta64(1, "s")
    if dtype.is_float():
        return name, series.cast(dtype if dtype == pl.Float64 else pl.Float32).to_numpy()
    if dtype.is_integer() or dtype == pl.Null:
        numbers = series.cast(pl.Float64).to_numpy()
        if _are_exact(numbers):
            return name, numbers
    values = series.drop_nulls().unique(maintain_order=True)
    positions = np.arange(len(values))
    codes = series.replace_strict(values, positions, default=-1, return_dtype=pl.Int64).to_numpy()
    if dtype in (pl.Categorical, pl.Enum):
        return name, "category", values.to_list(), codes
    return _coded(name, values.to_list(), codes)


def _are_exact(integers: NDArray[np.float64]) -> bool:
    return not (np.abs(integers) >= EXACT_INTEGERS).any()


def _nested(name: str) -> ValueError:
    return ValueError(
        f"column `{name}` is nested: it holds lists, maps or other objects. "
        "Flatten it, or add it to `ignore`"
    )


def _dates(name: str, moments: NDArray[np.datetime64]) -> "_Column":
    distinct, codes = np.unique(moments.view(np.int64), return_inverse=True)
    # NaT is the least integer.
    gaps = int(np.isnat(distinct[:1].view(moments.dtype)).sum())
    ticks = _TICKS_PER_SECOND[np.datetime_data(moments.dtype)[0]]
    return name, distinct[gaps:], ticks, codes - gaps


def _coded(name: str, values: list[Any], codes: NDArray[np.int64]) -> "_Column":
    """A column of Python objects, given the distinct ones. The code of a gap is -1."""
    types = set(map(type, values))

    def are(kinds: Any) -> bool:
        return all(issubclass(own, kinds) for own in types)

    if are(str):
        return name, "text", values, codes
    if are(date):
        moments = np.array([*map(_in_utc, values), None], dtype="datetime64[us]")
        return _dates(name, moments[codes])
    if are(bool | np.bool_):
        return name, "category", [text_of(value) for value in values], codes
    kind = "number" if are(Real | Decimal) else "untyped"
    return name, kind, [text_of(value) for value in values], codes


def _in_utc(moment: date) -> date:
    if isinstance(moment, datetime) and moment.tzinfo is not None:
        return moment.astimezone(timezone.utc).replace(tzinfo=None)
    return moment


def text_of(value: Any) -> str:
    """As a file would have it. A column of whole numbers turns to floats when it has a gap."""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def _tidy(text: str) -> str:
    """As the reader keeps a cell: without padding, and with accents stored in one way."""
    return unicodedata.normalize("NFC", _PADDING.sub("", text))


class Labels:
    """The classes of y, as the Rust side names and numbers them: as text, in sorted order."""

    def __init__(self, classes: NDArray[Any]) -> None:
        if len(classes) == 1:
            raise ValueError(f"y has only one class, {classes[0]}")
        self.names = [_tidy(text_of(label)) for label in classes.tolist()]
        if len(set(self.names)) < len(self.names):
            raise ValueError(f"two of the classes {classes.tolist()} are spelt alike")
        # The position in `classes` of each of Rust's.
        self.order = np.array(sorted(range(len(classes)), key=self.names.__getitem__))

    def column(self, codes: NDArray[np.int64], y: Any, taken: list[str]) -> "_Column":
        """Under the name of y, unless X has a column of that name."""
        name = str(getattr(y, "name", None) or "class")
        while name in taken:
            name += "_"
        return name, "class", self.names, codes


def column_keys(columns: Any) -> dict[str, Any]:
    """An estimator's `columns`, checked."""
    if columns is None:
        return {}
    if not isinstance(columns, Mapping) or not set(columns) <= set(COLUMN_KEYS):
        raise ValueError(
            f"`columns` must be a dict whose keys are among {', '.join(COLUMN_KEYS)}; "
            f"it is {columns!r}"
        )
    keys = {key: value for key, value in columns.items() if value is not None}
    return keys | {key: _texts(keys[key]) for key in _LIST_KEYS if key in keys}


def _texts(given: Any) -> list[str]:
    return [str(item) for item in ([given] if np.isscalar(given) else given)]


def read_features(X: Any, target: "_Column", keys: dict[str, Any]) -> tuple[list["_Column"], str]:
    """A table of X and its labels, and its keys as JSON, for a single sampler or classifier.

    As in an array, each column of numbers is a feature, even if it looks like an identifier.
    """
    ignored = keys.get("ignore", [])
    table = read(X, lambda name: name not in ignored)
    numbers = [own[0] for own in table if len(own) == 2 or _is_spelt_numbers(own)]
    numeric = [*keys.get("numeric", []), *numbers]
    fixed = {"path": "", "target": target[0], "numeric": numeric, "group_copies": False}
    return [*table, target], json.dumps(keys | fixed)


def _is_spelt_numbers(column: "_Column") -> bool:
    return isinstance(column[1], str) and column[1] == "number"


@contextmanager
def naming_columns() -> Iterator[None]:
    """Says where an estimator takes the keys that a message asks for."""
    try:
        yield
    except ValueError as error:
        if any(f"`{key}" in str(error) for key in COLUMN_KEYS):
            hint = 'Such keys go in the parameter `columns`, as in columns={"ignore": ["id"]}'
            raise ValueError(f"{error}. {hint}") from None
        raise
