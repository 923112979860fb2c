"""The samplers as imbalanced-learn estimators, made from the Rust registry."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from imblearn.base import BaseSampler
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.under_sampling.base import BaseCleaningSampler, BaseUnderSampler
from imblearn.utils import check_target_type
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.validation import validate_data

from . import _catalogue, _categories, _containers, _frames, _native, _rebuild, _strategy
from ._estimators import (
    COLUMNS,
    Estimator,
    check_labels,
    checked_labels,
    make_class,
    numbered,
    warn_of,
)

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import _Param, _Request, _SamplerDescription

_SHARED: list["_Param"] = [
    {
        "name": "sampling_strategy",
        "default": "auto",
        "help": "As in imbalanced-learn; 'auto' is the method's own amount.",
    },
    {
        "name": "random_state",
        "default": None,
        "help": "An integer gives the rows of `skewbench resample --seed`.",
    },
    {
        "name": "scale",
        "default": "minmax",
        "help": "The units of distances and energies, such as 'minmax', 'standard' or 'none'.",
    },
    {
        "name": "raw",
        "default": False,
        "help": "Whether new and moved values stay as the method made them. Otherwise two-valued "
        "and whole-number columns stay so, within their range.",
    },
    COLUMNS,
]
_CATEGORICAL_FEATURES: "_Param" = {
    "name": "categorical_features",
    "default": "auto",
    "help": "The columns that are categories, as names, positions or a mask; 'auto' is those that "
    "hold a categorical type or text.",
}
_BASES = {"Adds": BaseOverSampler, "Removes": BaseUnderSampler, "Cleans": BaseCleaningSampler}
# These choose rows by their class alone, so X may hold anything.
_IGNORE_VALUES = {"global-cs", "none", "random-over", "random-under"}
_SELECT_ROWS = {"instance-hardness", "near-miss"}
_TAKE_CATEGORIES = {"smote-nc"}
_ORIGINS = np.array(["original", "moved", "synthetic"], dtype=object)


class Sampler(Estimator, BaseSampler):
    """What all samplers share.

    Attributes
    ----------
    sources_ : for each output row, the input row that it is or was seeded by.
    sample_indices_ : the same, for a method that only keeps and copies rows.
    origins_ : for each output row, 'original', 'moved' or 'synthetic'.
    fallbacks_ : what each :class:`FallbackWarning` said.
    sampling_strategy_ : as in imbalanced-learn.
    class_count_ : the number of input rows of each class, in the sorted order of the labels.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {}
    _sampling_type = _strategy.BYPASS
    _ignores_values = False
    _selects_rows = False
    sampling_strategy: Any
    scale: str
    raw: bool

    @property
    def origins_(self) -> NDArray[np.object_]:
        return _ORIGINS[np.frombuffer(self._origins, dtype=np.uint8)]

    def fit(self, X: Any, y: Any) -> "Self":
        """Checks the input and the strategy, and resamples nothing."""
        labels = self._checked_labels(X, y) if self._needs_table(X) else self._checked(X, y)[1]
        self._targets(labels, *numbered(labels))
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Returns resampled copies of X and y, in their own units and kinds of container."""
        if self._needs_table(X):
            rows = self._resample_table(X, y)
        else:
            values = self._fit_resample(*self._checked(X, y))
            rows = None if self._selects_rows else self._restore(X, values)
        labels = _containers.take(y, self.sources_)
        if isinstance(labels, np.ndarray) and labels.shape[1:] == (1,):
            labels = labels.ravel()
        if self._selects_rows:
            self.sample_indices_ = self.sources_
            rows = _containers.take(X, self.sources_)
        if _frames.is_pandas(labels):
            if _frames.is_pandas(rows):
                labels.index = rows.index
            elif not self._selects_rows:
                labels = labels.reset_index(drop=True)
        return rows, labels

    def _column_keys(self, X: Any) -> dict[str, Any]:
        return _frames.column_keys(self.columns)

    def _note_categories(self, positions: list[int]) -> None:
        pass

    def _needs_table(self, X: Any) -> bool:
        return not self._ignores_values and _frames.needs_reading(X, self._column_keys(X))

    def _resample_table(self, X: Any, y: Any) -> Any:
        """The new frame, unless the method only selects rows."""
        given = self._checked_labels(X, y)
        classes, codes = numbered(given)
        targets = self._targets(given, classes, codes)
        labels = _frames.Labels(classes)
        target = labels.column(codes, y, _frames.names(X))
        if targets is not None:
            targets = [targets[number] for number in labels.order]
        with _frames.naming_columns():
            table, keys = _frames.read_features(X, target, self._column_keys(X))
            output, categories = _native.resample_table(self._request(targets), table, keys)
        columns, self.sources_, self._origins, fallbacks = output
        self._note_categories(categories)
        self._report(fallbacks, classes[labels.order])
        return None if self._selects_rows else _rebuild.frame(X, columns[:-1])

    def _checked_labels(self, X: Any, y: Any) -> NDArray[Any]:
        """A label per row, whatever X holds."""
        labels = np.asarray(y)
        validate_data(self, X, skip_check_array=True)
        # imbalanced-learn also takes a column per class.
        return checked_labels(X, labels if labels.ndim == 1 else check_target_type(y))

    def _restore(self, X: Any, values: NDArray[np.float64]) -> Any:
        return _containers.restore(X, values, self.sources_)

    def _category_columns(self) -> list[int]:
        return []

    def _checked(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """The numbers that the method works on, and a label per row."""
        if self._takes_unchecked(X, y):
            return np.zeros((len(X), 1)) if self._ignores_values else X, y
        if self._ignores_values:
            labels = self._checked_labels(X, y)
            return np.zeros((len(labels), 1)), labels
        check_labels(y)
        _containers.require_numbers(X)
        values, labels, _ = self._check_X_y(X, y)
        return values.toarray() if sparse.issparse(values) else values, labels

    def _fit_resample(self, X: NDArray[Any], y: NDArray[Any]) -> NDArray[np.float64]:
        classes, codes = numbered(y)
        targets = self._targets(y, classes, codes)
        # The command numbers classes as text, and the random draws follow that order.
        if classes.dtype.kind in "fiu" and (classes[0] < 0 or classes[-1] >= 10):
            order = _frames.Labels(classes).order
            classes = classes[order]
            codes = order.argsort()[codes]
            targets = None if targets is None else [targets[number] for number in order]
        data = (np.ascontiguousarray(X, dtype=np.float64), codes, len(classes))
        values, self.sources_, self._origins, fallbacks = _native.resample(
            self._request(targets), data, self._category_columns()
        )
        self._report(fallbacks, classes)
        return values

    def _request(self, targets: list[int] | None) -> "_Request":
        if not isinstance(self.raw, bool | np.bool_):
            raise ValueError(f"`raw` must be True or False, not {self.raw!r}")  # noqa: TRY004
        name = self._description["name"]
        return name, self._settings(), targets, self.scale, self._seed(), bool(self.raw)

    def _report(self, fallbacks: list[tuple[int, str]], classes: NDArray[Any]) -> None:
        self.fallbacks_ = [f"class {classes[number]}: {what}" for number, what in fallbacks]
        warn_of(self.fallbacks_, stacklevel=5)

    def _targets(
        self, y: NDArray[Any], classes: NDArray[Any], codes: NDArray[np.int64]
    ) -> list[int] | None:
        """The rows that each class should end with, unless the method decides."""
        if len(classes) < 2:
            raise ValueError(
                f"resampling needs at least two classes, and y has {len(classes)} class"
            )
        self.class_count_ = np.bincount(codes)
        counts = dict(zip(classes.tolist(), self.class_count_.tolist(), strict=True))
        if isinstance(self.sampling_strategy, str) and self.sampling_strategy == "auto":
            self.sampling_strategy_ = self._own_strategy(counts)
            return None
        for amount in ["ratio", "proportion"]:
            if getattr(self, amount, "auto") != "auto":
                raise ValueError(f"give either `{amount}` or `sampling_strategy`, not both")
        self.sampling_strategy_ = _strategy.checked(self.sampling_strategy, y, self._sampling_type)
        smallest = min(counts, key=counts.__getitem__)
        if getattr(self, "classes", "") == "larger" and smallest in self.sampling_strategy_:
            raise ValueError(
                f"`sampling_strategy` names class {smallest}, which classes='larger' spares"
            )
        return _strategy.targets(self.sampling_strategy_, counts, self._sampling_type)

    def _own_strategy(self, counts: _strategy.Counts) -> Any:
        if self._sampling_type == _strategy.BYPASS:
            return "auto"
        if self._sampling_type == _strategy.CLEAN:
            return _strategy.of_cleaner(counts, cleans_all=getattr(self, "classes", "") == "all")
        own = _native.own_targets(self._description["name"], self._settings(), [*counts.values()])
        return _strategy.of_targets(own, counts, self._sampling_type)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._ignores_values
        tags.input_tags.string = self._ignores_values
        tags.sampler_tags.sample_indices = self._selects_rows
        return tags


class CategorySampler(Sampler):
    """A sampler that takes categories as they are.

    Attributes
    ----------
    categorical_features_ : the positions of the columns that were taken as categories.
    """

    categorical_features: Any

    def _column_keys(self, X: Any) -> dict[str, Any]:
        keys = super()._column_keys(X)
        named = _categories.positions(X, self.categorical_features) if _frames.is_frame(X) else []
        if named:
            headings = _frames.names(X)
            keys["categorical"] = [*keys.get("categorical", []), *(headings[at] for at in named)]
        return keys

    def _note_categories(self, positions: list[int]) -> None:
        self.categorical_features_ = positions

    def _checked(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        self.categorical_features_ = _categories.positions(X, self.categorical_features)
        return super()._checked(_categories.coded(X, self.categorical_features_), y)

    def _category_columns(self) -> list[int]:
        return self.categorical_features_

    def _restore(self, X: Any, values: NDArray[np.float64]) -> Any:
        return _categories.restore(X, self.categorical_features_, values, self.sources_)


def _make_class(name: str, description: "_SamplerDescription") -> type[Sampler]:
    base = _BASES.get(description["effect"])
    ignores_values = description["name"] in _IGNORE_VALUES
    takes_categories = description["name"] in _TAKE_CATEGORIES
    selects_rows = base is BaseCleaningSampler or description["name"] in _SELECT_ROWS
    own = CategorySampler if takes_categories else Sampler
    return make_class(
        name,
        (own, base) if base else (own,),
        description,
        [_CATEGORICAL_FEATURES, *_SHARED] if takes_categories else _SHARED,
        _sampling_type=base._sampling_type if base else _strategy.BYPASS,
        _ignores_values=ignores_values,
        _selects_rows=ignores_values or selects_rows,
    )


SAMPLERS = {
    description["name"]: _make_class(name, description)
    for name, description in _catalogue.SAMPLERS.items()
}
globals().update({sampler.__name__: sampler for sampler in SAMPLERS.values()})
