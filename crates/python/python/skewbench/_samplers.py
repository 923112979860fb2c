"""The samplers as imbalanced-learn estimators, made from the Rust registry."""

import inspect
import warnings
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from imblearn.base import BaseSampler
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.under_sampling.base import BaseCleaningSampler, BaseUnderSampler
from imblearn.utils import check_sampling_strategy
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets

from . import _native
from ._catalogue import DESCRIPTIONS

if TYPE_CHECKING:
    from ._native import _Description

_COMMON = {
    "sampling_strategy": ("auto", "As in imbalanced-learn; 'auto' is the method's own amount."),
    "random_state": (None, "An integer gives the rows of `skewbench resample --seed`."),
    "scale": ("minmax", "The units of distances and energies: 'minmax', 'standard' or 'none'."),
}
_ORIGINS = np.array(["original", "moved", "synthetic"], dtype=object)


class FallbackWarning(UserWarning):
    """The data forced a sampler to depart from its definition, such as by a smaller k."""


class Sampler(BaseSampler):
    """What all samplers share.

    Attributes
    ----------
    sources_ : for each output row, the input row that it is or was seeded by.
    origins_ : for each output row, 'original', 'moved' or 'synthetic'.
    fallbacks_ : what each :class:`FallbackWarning` said.
    """

    _description: ClassVar["_Description"]
    _parameter_constraints: ClassVar[dict[str, Any]] = {}
    _sampling_type = "bypass"
    sampling_strategy: Any
    random_state: Any
    scale: str

    def __init__(self, **params: Any) -> None:
        self.__dict__.update(params)

    @property
    def origins_(self) -> NDArray[np.object_]:
        return _ORIGINS[np.frombuffer(self._origins, dtype=np.uint8)]

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Returns resampled copies of X and y, in their own units and kinds of container."""
        values, labels = self._checked(X, y)
        resampled, _ = self._fit_resample(values, labels)
        return _shaped_like(X, resampled), _rows_of(y, self.sources_)

    def _checked(self, X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        # On small arrays scikit-learn's checks take longer than the sampler, and Rust checks too.
        are_arrays = type(X) is np.ndarray and type(y) is np.ndarray
        if (
            are_arrays
            and X.ndim == 2
            and y.ndim == 1
            and X.dtype.kind in "fiub"
            and y.dtype.kind in "iubU"
        ):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
            return X, y
        for name, dtype in getattr(X, "dtypes", {}).items():
            if dtype.name == "category":
                raise ValueError(
                    f"column {name!r} is categorical; encode it first, such as with OneHotEncoder"
                )
        check_classification_targets(y)
        values, labels, _ = self._check_X_y(X, y)
        return values.toarray() if sparse.issparse(values) else values, labels

    def _fit_resample(self, X: NDArray[Any], y: NDArray[Any]) -> tuple[NDArray[np.float64], None]:
        classes, codes = _numbered(y)
        if len(classes) < 2:
            raise ValueError(
                f"resampling needs at least two classes, and y has {len(classes)} class"
            )
        data = np.ascontiguousarray(X, dtype=np.float64), codes, len(classes)
        params = {
            param["name"]: getattr(self, param["name"]) for param in self._description["params"]
        }
        seed = self.random_state
        if not isinstance(seed, Integral) or int(seed) < 0:
            seed = check_random_state(seed).randint(2**31)
        targets = self._targets(y, classes, codes)
        resampled, self.sources_, self._origins, fallbacks = _native.resample(
            self._description["name"], params, data, targets, self.scale, int(seed)
        )
        self.fallbacks_ = [f"class {classes[number]}: {what}" for number, what in fallbacks]
        if fallbacks:
            warnings.warn("; ".join(self.fallbacks_), FallbackWarning, stacklevel=3)
        return resampled, None

    def _targets(
        self, y: NDArray[Any], classes: NDArray[Any], codes: NDArray[np.int64]
    ) -> list[int] | None:
        """The rows that each class should end with, unless the method decides."""
        self.sampling_strategy_ = self.sampling_strategy
        if isinstance(self.sampling_strategy, str) and self.sampling_strategy == "auto":
            return None
        if getattr(self, "ratio", "auto") != "auto":
            raise ValueError("give either `ratio` or `sampling_strategy`, not both")
        wanted = check_sampling_strategy(self.sampling_strategy, y, self._sampling_type)
        self.sampling_strategy_ = wanted
        if not isinstance(wanted, dict) or not set(wanted) <= set(classes):
            raise ValueError("`sampling_strategy` must be 'auto' or a dict of row counts by class")
        counts = zip(classes, np.bincount(codes).tolist(), strict=True)
        if self._sampling_type == "over-sampling":
            return [count + wanted.get(label, 0) for label, count in counts]
        if self._sampling_type == "clean-sampling":
            return [0 if label in wanted else count for label, count in counts]
        return [wanted.get(label, count) for label, count in counts]


def _numbered(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The sorted classes, and each row's position among them."""
    classes = np.unique(y)
    if y.dtype == np.int64 and len(y) > 0 and classes[0] == 0 and classes[-1] == len(classes) - 1:
        return classes, np.ascontiguousarray(y)
    return classes, classes.searchsorted(y)


def _shaped_like(original: Any, values: NDArray[np.float64]) -> Any:
    """Keeps each dtype that can hold the new values. Whole-number ones may not."""

    def holds(dtype: Any, column: NDArray[np.float64]) -> bool:
        if getattr(dtype, "subtype", dtype).kind == "f":
            return True
        plain = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))
        with np.errstate(invalid="ignore"):
            return plain.kind in "iub" and np.array_equal(column.astype(plain), column)

    if hasattr(original, "iloc"):
        frame = type(original)(values, columns=original.columns, copy=False)
        dtypes = zip(original.dtypes.items(), values.T, strict=True)
        return frame.astype(
            {name: dtype for (name, dtype), column in dtypes if holds(dtype, column)}
        )
    if isinstance(original, list):
        return values.tolist()
    dtype = getattr(original, "dtype", values.dtype)
    typed = values.astype(dtype, copy=False) if holds(dtype, values) else values
    return type(original)(typed) if sparse.issparse(original) else typed


def _rows_of(labels: Any, rows: NDArray[np.int64]) -> Any:
    if hasattr(labels, "iloc"):
        return labels.iloc[rows].reset_index(drop=True)
    if isinstance(labels, list):
        return [labels[row] for row in rows]
    taken = np.asarray(labels).take(rows, axis=0)
    return taken.ravel() if taken.shape[1:] == (1,) else taken


def _make_class(name: str, description: "_Description") -> type[Sampler]:
    params = {
        param["name"]: (param["default"], param["help"]) for param in description["params"]
    } | _COMMON
    defaults = {param: default for param, (default, _) in params.items()}

    def __init__(self: Sampler, **given: Any) -> None:
        if unknown := given.keys() - defaults.keys():
            raise TypeError(
                f"{name} has no parameter {min(unknown)!r}; it has {', '.join(defaults)}"
            )
        Sampler.__init__(self, **(defaults | given))

    # scikit-learn finds parameters in the signature.
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    keywords = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=value)
        for key, value in defaults.items()
    ]
    __init__.__dict__["__signature__"] = inspect.Signature([receiver, *keywords])
    listed = "".join(
        f"{param} : default={default!r}\n    {text}\n" for param, (default, text) in params.items()
    )
    kinds = {"Adds": BaseOverSampler, "Removes": BaseUnderSampler, "Cleans": BaseCleaningSampler}
    kind = kinds.get(description["effect"])
    namespace = {
        "__init__": __init__,
        "__doc__": f"{description['summary']}\n\nParameters\n----------\n{listed}",
        "__module__": "skewbench",
        "_description": description,
        "_sampling_type": kind._sampling_type if kind else "bypass",
    }
    return type(name, (Sampler, kind) if kind else (Sampler,), namespace)


SAMPLERS = {
    description["name"]: _make_class(name, description)
    for name, description in DESCRIPTIONS.items()
}
globals().update({sampler.__name__: sampler for sampler in SAMPLERS.values()})
