"""Turns a method of the Rust registry into a class that scikit-learn can clone and tune."""

import inspect
import textwrap
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

if TYPE_CHECKING:
    from ._native import _Description, _Param


class Estimator(BaseEstimator):
    """What samplers and classifiers share."""

    _description: ClassVar["_Description"]
    random_state: Any

    def __init__(self, **params: Any) -> None:
        self.__dict__.update(params)

    def _settings(self) -> dict[str, Any]:
        """The values of the method's own parameters."""
        names = [param["name"] for param in self._description["params"]]
        return {name: getattr(self, name) for name in names}

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral) and 0 <= int(self.random_state) < 2**64:
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))


def numbered(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The sorted classes, and each row's position among them."""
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
