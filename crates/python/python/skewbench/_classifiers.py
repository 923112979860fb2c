"""The classifiers as scikit-learn estimators, made from the Rust registry."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _catalogue, _containers, _frames, _native
from ._estimators import (
    COLUMNS,
    Estimator,
    check_labels,
    checked_labels,
    make_class,
    margins,
    new_columns,
    numbered,
    unmasked,
    warn_of,
)
from ._local import LocalHost
from ._stages import SAMPLER, sampler_settings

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
    summary_ : what X was read as and what was left out, unless it was all numbers. Else None.
    """

    _encoding: _native.Encoding | None
    _medians: list[float] | None
    summary_: str | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Self":
        """Weights count relative to their mean. Rows that weigh nothing are left out."""
        self.__dict__.pop("model_", None)
        is_frame = _frames.is_frame(X)
        needs_encoding = _frames.needs_reading(X, self.columns)
        if needs_encoding:
            validate_data(self, X, y, skip_check_array=True)
            labels = checked_labels(X, y)
        elif self._takes_unchecked(X, y):
            labels = y
        else:
            X, labels = validate_data(self, X, unmasked(y), dtype=np.float64)
            check_labels(labels)
        self.classes_, codes = numbered(labels)
        self.class_count_ = np.bincount(codes)
        settings = {name: value for name, value in self._settings().items() if value is not None}
        weights = None if sample_weight is None else _checked_weights(sample_weight, len(codes))
        if isinstance(settings.get("class_weight"), Mapping):
            by_class = compute_sample_weight(dict(settings.pop("class_weight")), labels)
            weights = by_class if weights is None else weights * by_class
            weights = _checked_weights(weights, len(codes))
        if weights is not None:
            kept = np.flatnonzero(weights)
            X = _containers.take(X, kept)
            codes = codes[kept]
            weights = weights[kept]

        seed = self._seed()
        self._encoding = self._medians = self.summary_ = None
        if needs_encoding:
            X = self._learn_encoding(X, y, codes, seed)
        elif is_frame:
            self._medians = _native.medians(np.ascontiguousarray(X.T))
        data = (np.ascontiguousarray(X, dtype=np.float64), codes, len(self.classes_))
        host = None
        if not isinstance(settings.get(SAMPLER, ""), str) or ":" in settings.get(SAMPLER, ""):
            host = LocalHost()
            settings |= sampler_settings(settings, host)
        name = self._description["name"]
        self.model_ = _native.Model.fit(name, settings, data, weights, self._encoding, seed, host)
        return self

    def _learn_encoding(self, X: Any, y: Any, codes: NDArray[np.int64], seed: int) -> Any:
        self._headings = _frames.names(X)
        target = _frames.Labels(self.classes_).column(codes, y, self._headings)
        with _frames.naming_columns():
            table, keys = _frames.read_features(X, target, _frames.column_keys(self.columns))
            self._encoding, encoded, self.summary_ = _native.Encoding.learn(
                table, keys, seed, self._description["name"]
            )
        return encoded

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
        return margins(scores)

    def _predict(self, X: Any) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        check_is_fitted(self, "model_")
        if self._encoding is not None:
            columns = new_columns(self, X, self._encoding.features, self._headings)
            X, notes = self._encoding.encode(columns)
            warn_of(notes, stacklevel=4)
            return self.model_.predict(X)
        fills_gaps = self._medians is not None and _frames.is_frame(X)
        finite = "allow-nan" if fills_gaps else True
        X = validate_data(
            self, X, dtype=np.float64, order="C", ensure_all_finite=finite, reset=False
        )
        if fills_gaps and np.isnan(X.sum()):
            X = np.where(np.isnan(X), np.asarray(self._medians), X)
        return self.model_.predict(X)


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
        {**param, "default": None, "help": f"{param['help']} A dict gives a weight by class."}
        for param in description["params"]
        if param["name"] == "class_weight"
    ]
    return make_class(name, (Classifier,), description, [*class_weight, _RANDOM_STATE, COLUMNS])


CLASSIFIERS = {
    description["name"]: _make_class(name, description)
    for name, description in _catalogue.CLASSIFIERS.items()
}
globals().update({classifier.__name__: classifier for classifier in CLASSIFIERS.values()})
