"""Fitted pipelines: predicting, and the model file."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._estimators import array_headings, margins, new_columns, warn_of

if TYPE_CHECKING:
    from ._experiments import AnyPath


class Predictor(ClassifierMixin, BaseEstimator):
    """What a pipeline can do once it is fitted.

    Attributes
    ----------
    classes_ : the sorted labels, in the order of the columns of scores.
    features_ : the names of the columns that it needs.
    label_ : the pipeline's label.
    parameters_ : what tuning chose, as the sheets list it.
    threshold_ : the positive score from which it answers positive, if it decides so, or None.
    fallbacks_ : each departure from a method's definition, also raised as a warning.
    """

    def _adopt(
        self, fitted: _native.FittedPipeline, classes: NDArray[Any], order: NDArray[np.int64]
    ) -> None:
        """`order` is the position in `classes` of each of the model's own."""
        self._fitted = fitted
        self._order = order
        self.classes_ = classes
        self.features_ = fitted.features
        self.label_ = fitted.label
        self.parameters_ = fitted.parameters
        self.threshold_ = fitted.threshold

    def _is_probabilistic(self) -> bool:
        return self._fitted.is_probabilistic

    def _columns_of(self, X: Any) -> list["_native._Column"]:
        width = self._array_width()
        headings = self.features_ if width is None else array_headings(width)
        return new_columns(self, X, self.features_, headings)

    def _array_width(self) -> int | None:
        """That of the array that it was fitted to, if not all of its columns are features."""
        return self._fitted.array_width

    def _predict(self, X: Any) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        check_is_fitted(self)
        codes, scores, notes = self._fitted.predict(self._columns_of(X))
        warn_of(notes, stacklevel=4)
        return codes, scores

    def _scores(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        return scores.take(self._order.argsort(), axis=1)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class that the pipeline's decision chooses. A frame's columns may be in any order."""
        codes, _ = self._predict(X)
        labels: NDArray[Any] = self.classes_[self._order][codes]
        return labels

    @available_if(lambda self: self._is_probabilistic())  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The class scores, after any calibration."""
        return self._scores(self._predict(X)[1])

    @available_if(lambda self: not self._is_probabilistic())  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Margins whose softmax is the class scores. With two classes, that of the second."""
        return margins(self._scores(self._predict(X)[1]))

    def save(self, path: "AnyPath") -> None:
        """Writes the file that `skewbench predict` reads. A Python classifier needs pickle."""
        check_is_fitted(self)
        is_text = all(isinstance(label, str) for label in self.classes_)
        would_change = is_text and _labels(self._fitted.classes).dtype != object
        self._fitted.save(path, would_change, self._array_width())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Model(Predictor):
    """A pipeline that is already fitted, from :func:`fit` or :func:`load`."""

    fallbacks_: list[str]

    @staticmethod
    def _of(fitted: _native.FittedPipeline, fallbacks: list[str]) -> "Model":
        names = fitted.classes
        labels = np.array(names, dtype=object) if fitted.has_text_labels else _labels(names)
        classes, order = np.unique(labels, return_inverse=True)
        model = Model()
        model._adopt(fitted, classes, order)
        model.fallbacks_ = fallbacks
        return model

    def fit(self, X: Any, y: Any) -> "Model":
        """Refuses, because scores from cross-validating a fitted model would be of seen rows."""
        raise TypeError("a Model is already fitted; use skewbench.Pipeline to fit one again")

    def __repr__(self) -> str:
        return f"<Model {self._fitted.describe()}>" if hasattr(self, "_fitted") else "Model()"


def _labels(names: list[str]) -> NDArray[Any]:
    """A file's classes are text. Whole numbers and flags become so again, as pandas would read them."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
        return np.array([int(name) for name in names])
    if sorted(name.lower() for name in names) == ["false", "true"]:
        return np.array([name.lower() == "true" for name in names])
    return np.array(names, dtype=object)


def load(path: "AnyPath") -> Model:
    """Reads a file from `skewbench fit` or `save`. It holds only data, so no code is run."""
    text = Path(path).read_bytes().decode(errors="replace")
    try:
        return Model._of(_native.FittedPipeline(text, None), [])
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
