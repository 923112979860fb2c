"""The classifiers as scikit-learn estimators, made from the Rust registry."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _catalogue, _native
from ._estimators import Estimator, make_class, numbered

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import _Description, _Param

_RANDOM_STATE: "_Param" = {
    "name": "random_state",
    "default": 0,
    "help": "The seed, if the method draws random numbers.",
}


def _is_probabilistic(classifier: "Classifier") -> bool:
    # The registry offers `decision` only where scores are probabilities.
    return "decision" in classifier._settings()


class Classifier(ClassifierMixin, Estimator):
    """What all classifiers share.

    Attributes
    ----------
    classes_ : the sorted labels.
    class_count_ : the number of training rows of each.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Self":
        """Weights count relative to their mean. Rows that weigh nothing are left out."""
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(y)
        self.classes_, codes = numbered(y)
        self.class_count_ = np.bincount(codes)
        weights = None
        if sample_weight is not None:
            weights = _checked_weights(sample_weight, len(y))
            counts = weights > 0
            X = X[counts]
            codes = codes[counts]
            weights = weights[counts]
        settings = {name: value for name, value in self._settings().items() if value is not None}
        data = (X, codes, len(self.classes_))
        self.model_ = _native.Model.fit(
            self._description["name"], settings, data, weights, self._seed()
        )
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        codes, _ = self._predict(X)
        labels: NDArray[Any] = self.classes_[codes]
        return labels

    @available_if(_is_probabilistic)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        _, scores = self._predict(X)
        return scores

    @available_if(lambda self: not _is_probabilistic(self))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Margins whose softmax is the class scores. With two classes, that of the second."""
        _, scores = self._predict(X)
        margins: NDArray[np.float64] = np.log(np.maximum(scores, np.finfo(np.float64).tiny))
        return margins[:, 1] - margins[:, 0] if len(self.classes_) == 2 else margins

    def _predict(self, X: Any) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        check_is_fitted(self, "model_")
        return self.model_.predict(validate_data(self, X, dtype=np.float64, order="C", reset=False))


def _checked_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    weights = np.asarray(sample_weight, dtype=np.float64)
    is_valid = weights.shape == (rows,) and np.isfinite(weights).all() and weights.min() >= 0
    if not is_valid or not weights.any():
        raise ValueError(
            "sample_weight needs a finite weight per row, none negative and not all zero"
        )
    return weights


def _make_class(name: str, description: "_Description") -> type[Classifier]:
    # scikit-learn's word for no class weights is None.
    class_weight: list[_Param] = [
        {**param, "default": None}
        for param in description["params"]
        if param["name"] == "class_weight"
    ]
    return make_class(name, (Classifier,), description, [*class_weight, _RANDOM_STATE])


CLASSIFIERS = {
    description["name"]: _make_class(name, description)
    for name, description in _catalogue.CLASSIFIERS.items()
}
globals().update({classifier.__name__: classifier for classifier in CLASSIFIERS.values()})
