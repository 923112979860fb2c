from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native


class C50Classifier(ClassifierMixin, BaseEstimator):
    """A pruned gain-ratio decision tree that gives the labels of R's C50 package.

    Parameters
    ----------
    confidence : pruning confidence, R's ``CF``. Lower prunes more.
    min_cases : fewest rows on each side of a test, R's ``minCases``.
    global_pruning : whether a final pass prunes by training errors.
    class_weight : 'balanced' weights rows so that every class weighs the same.
    decision : 'prior' predicts the class with the highest probability divided by its training share.
    """

    def __init__(
        self,
        *,
        confidence: float = 0.25,
        min_cases: int = 2,
        global_pruning: bool = True,
        class_weight: str | None = None,
        decision: str = "plain",
    ) -> None:
        self.confidence = confidence
        self.min_cases = min_cases
        self.global_pruning = global_pruning
        self.class_weight = class_weight
        self.decision = decision

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "C50Classifier":
        """As in R, weights count relative to their mean. Rows that weigh nothing are left out."""
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        weights = None
        if sample_weight is not None:
            given = np.asarray(sample_weight, dtype=np.float64)
            if (
                given.shape != y.shape
                or not np.isfinite(given).all()
                or given.min() < 0
                or not given.any()
            ):
                raise ValueError(
                    "sample_weight needs a finite weight per row, none negative and not all zero"
                )
            X, codes, weights = X[given > 0], codes[given > 0], given[given > 0].tolist()
        params = {name: value for name, value in self.get_params().items() if value is not None}
        self.tree_ = _native.Tree.fit(params, (X, codes, len(self.classes_)), weights)
        return self

    def _answer(self, X: Any) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        check_is_fitted(self)
        return self.tree_.predict(validate_data(self, X, dtype=np.float64, order="C", reset=False))

    def predict(self, X: Any) -> NDArray[Any]:
        codes, _ = self._answer(X)
        labels: NDArray[Any] = self.classes_[codes]
        return labels

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self._answer(X)[1]
