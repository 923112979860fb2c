"""The samplers as imbalanced-learn estimators, made from the Rust registry."""

import warnings
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from imblearn.base import BaseSampler
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.under_sampling.base import BaseCleaningSampler, BaseUnderSampler
from imblearn.utils import check_target_type
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _catalogue, _categories, _containers, _native, _strategy
from ._estimators import Estimator, make_class, numbered

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import _Param, _SamplerDescription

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


class FallbackWarning(UserWarning):
    """The data forced a sampler to depart from its definition, such as by a smaller k."""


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
        _, labels = self._checked(X, y)
        self._targets(labels, *numbered(labels))
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Returns resampled copies of X and y, in their own units and kinds of container."""
        values = self._fit_resample(*self._checked(X, y))
        labels = _containers.take(y, self.sources_)
        if isinstance(labels, np.ndarray) and labels.shape[1:] == (1,):
            labels = labels.ravel()
        if self._selects_rows:
            self.sample_indices_ = self.sources_
            rows = _containers.take(X, self.sources_)
        else:
            rows = self._restore(X, values)
        if _containers.is_pandas(labels):
            if _containers.is_pandas(rows):
                labels.index = rows.index
            elif not self._selects_rows:
                labels = labels.reset_index(drop=True)
        return rows, labels

    def _restore(self, X: Any, values: NDArray[np.float64]) -> Any:
        return _containers.restore(X, values, self.sources_)

    def _category_columns(self) -> list[int]:
        return []

    def _checked(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """The numbers that the method works on, and a label per row."""
        # On small arrays scikit-learn's checks take longer than the sampler, and Rust checks too.
        if _is_plain(X, dimensions=2, kinds="fiub") and _is_plain(y, dimensions=1, kinds="iubU"):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
            return np.zeros((len(X), 1)) if self._ignores_values else X, y
        try:
            check_classification_targets(y)
        except TypeError as error:
            raise ValueError(f"y has missing labels, or labels of mixed types: {error}") from None
        if self._ignores_values:
            labels = check_target_type(y)
            check_consistent_length(X, labels)
            validate_data(self, X, skip_check_array=True)
            return np.zeros((len(labels), 1)), labels
        _containers.require_numbers(X)
        values, labels, _ = self._check_X_y(X, y)
        return values.toarray() if sparse.issparse(values) else values, labels

    def _fit_resample(self, X: NDArray[Any], y: NDArray[Any]) -> NDArray[np.float64]:
        classes, codes = numbered(y)
        targets = self._targets(y, classes, codes)
        if not isinstance(self.raw, bool | np.bool_):
            raise ValueError(f"`raw` must be True or False, not {self.raw!r}")  # noqa: TRY004
        data = (np.ascontiguousarray(X, dtype=np.float64), codes, len(classes))
        name = self._description["name"]
        options = (self.scale, self._seed(), bool(self.raw), self._category_columns())
        values, self.sources_, self._origins, fallbacks = _native.resample(
            name, self._settings(), data, targets, *options
        )
        self.fallbacks_ = [f"class {classes[number]}: {what}" for number, what in fallbacks]
        if fallbacks:
            warnings.warn("; ".join(self.fallbacks_), FallbackWarning, stacklevel=3)
        return values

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

    def _checked(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        self.categorical_features_ = _categories.positions(X, self.categorical_features)
        return super()._checked(_categories.coded(X, self.categorical_features_), y)

    def _category_columns(self) -> list[int]:
        return self.categorical_features_

    def _restore(self, X: Any, values: NDArray[np.float64]) -> Any:
        return _categories.restore(X, self.categorical_features_, values, self.sources_)


def _is_plain(array: Any, *, dimensions: int, kinds: str) -> bool:
    return type(array) is np.ndarray and array.ndim == dimensions and array.dtype.kind in kinds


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
