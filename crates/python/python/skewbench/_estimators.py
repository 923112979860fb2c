"""Turns a method of the Rust registry into a class that scikit-learn can clone and tune."""

import inspect
import textwrap
import warnings
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _frames

if TYPE_CHECKING:
    from ._native import _Column, _Description, _Param

COLUMNS: "_Param" = {
    "name": "columns",
    "default": None,
    "help": "How to read a data frame, by the keys of a data set: a dict such as "
    "{'ignore': ['id'], 'categorical': ['zip']}.",
}


class FallbackWarning(UserWarning):
    """The data forced a method to depart from its definition, such as by a smaller k."""


def warn_of(fallbacks: list[str], stacklevel: int) -> None:
    if fallbacks:
        warnings.warn("; ".join(fallbacks), FallbackWarning, stacklevel=stacklevel)


class Estimator(BaseEstimator):
    """What samplers and classifiers share."""

    _description: ClassVar["_Description"]
    random_state: Any
    columns: Any

    def __init__(self, **params: Any) -> None:
        self.__dict__.update(params)

    def _settings(self) -> dict[str, Any]:
        """The values of the method's own parameters."""
        names = [param["name"] for param in self._description["params"]]
        return {name: getattr(self, name) for name in names}

    def _takes_unchecked(self, X: Any, y: Any) -> bool:
        """On small arrays scikit-learn's checks take longer than the method, and Rust checks too."""
        are_plain = _is_plain(X, 2, kinds="fiub") and _is_plain(y, 1, kinds="iubU")
        if not are_plain or not X.size or len(X) != len(y):
            return False
        self.n_features_in_ = X.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        return True

    def _seed(self) -> int:
        return seed_of(self.random_state)


def _is_plain(array: Any, dimensions: int, *, kinds: str) -> bool:
    return type(array) is np.ndarray and array.ndim == dimensions and array.dtype.kind in kinds


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, Integral) and 0 <= int(random_state) < 2**64:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def _is_objects(y: Any) -> bool:
    return isinstance(y, np.ndarray) and y.ndim == 1 and y.dtype == object


def _distinct(labels: NDArray[np.object_]) -> NDArray[np.object_]:
    """NumPy would sort every row, which for text takes longer than most fits."""
    return np.array(sorted(set(labels.tolist())), dtype=object)


def check_labels(y: Any) -> None:
    try:
        if _is_objects(y):
            # Each is repeated, or scikit-learn would take them for a measurement.
            y = _distinct(y).repeat(3)
        check_classification_targets(y)
    except TypeError as error:
        raise ValueError(f"y has missing labels, or labels of mixed types: {error}") from None


def unmasked(y: Any) -> Any:
    """scikit-learn would turn pandas' nullable integers and flags into floats."""
    if _frames.is_pandas(y) and y.shape[1:] == (1,):
        return unmasked(y.iloc[:, 0]).to_frame()
    plain = getattr(getattr(y, "dtype", None), "numpy_dtype", None)
    if _frames.is_pandas(y) and plain is not None and plain.kind in "iub" and not y.hasnans:
        return y.astype(plain)
    return y


def checked_labels(X: Any, y: Any) -> NDArray[Any]:
    """A class for each row of X."""
    labels: NDArray[Any] = column_or_1d(unmasked(y), warn=True)
    if labels.dtype.kind == "f" and np.isnan(labels).any():
        raise ValueError("y has missing labels: it contains NaN")
    check_labels(labels)
    check_consistent_length(X, labels)
    return labels


def array_headings(width: int) -> list[str]:
    return [f"x{position}" for position in range(width)]


def new_columns(
    estimator: Any, X: Any, features: list[str], headings: list[str], *, by_name: bool = True
) -> list["_Column"]:
    """Rows to predict. A frame has `features` by name, and an array all `headings` in order."""
    if by_name and _frames.is_frame(X):
        return _frames.read_named(X, features)
    cells = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", estimator=estimator)
    if cells.shape[1] != len(headings):
        raise ValueError(
            f"X has {cells.shape[1]} features, but {type(estimator).__name__} is expecting "
            f"{len(headings)} features as input"
        )
    return _frames.read_array(cells, headings)


def margins(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Those whose softmax is the scores. With two classes, that of the second."""
    logs: NDArray[np.float64] = np.log(np.maximum(scores, np.finfo(np.float64).tiny))
    return logs[:, 1] - logs[:, 0] if logs.shape[1] == 2 else logs


def numbered(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The sorted classes, and each row's position among them."""
    if _is_objects(y):
        classes = _distinct(y)
        positions = {label: position for position, label in enumerate(classes)}
        return classes, np.fromiter(map(positions.__getitem__, y.tolist()), np.int64, len(y))
    classes = np.unique(y)
    if y.dtype == np.int64 and len(y) > 0 and classes[0] == 0 and classes[-1] == len(classes) - 1:
        return classes, np.ascontiguousarray(y)
    return classes, classes.searchsorted(y)


def make_class(
    name: str,
    bases: tuple[type, ...],
    description: "_Description",
    shared: list["_Param"],
    **attributes: Any,
) -> type[Any]:
    """A class with the method's parameters and the `shared` ones as keywords."""
    params = {param["name"]: param for param in [*description["params"], *shared]}
    defaults = {key: param["default"] for key, param in params.items()}

    def __init__(self: Estimator, **given: Any) -> None:
        if unknown := given.keys() - defaults.keys():
            raise TypeError(
                f"{name} has no parameter {min(unknown)!r}; it has {', '.join(defaults)}"
            )
        Estimator.__init__(self, **(defaults | given))

    # scikit-learn finds parameters in the signature.
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    keywords = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=value)
        for key, value in defaults.items()
    ]
    __init__.__dict__["__signature__"] = inspect.Signature([receiver, *keywords])
    namespace = {
        "__init__": __init__,
        "__doc__": _docstring(description, list(params.values())),
        "__module__": "skewbench",
        "_description": description,
    }
    return type(name, bases, namespace | attributes)


def _docstring(description: "_Description", params: list["_Param"]) -> str:
    lines = [description["summary"], "", "Parameters", "----------"]
    for param in params:
        lines.append(f"{param['name']} : default={param['default']!r}")
        lines.append(textwrap.indent(textwrap.fill(param["help"], 84), "    "))
    if description["reference"]:
        lines += ["", "References", "----------", description["reference"]]
    return "\n".join(lines) + "\n"
