"""A whole pipeline as a scikit-learn estimator. Its parameters become an experiment's text."""

import re
from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import tomli_w
from sklearn.utils.validation import validate_data

from . import _catalogue, _frames, _native
from ._estimators import (
    array_headings,
    checked_labels,
    new_columns,
    numbered,
    seed_of,
    unmasked,
    warn_of,
)
from ._experiments import plain
from ._local import LocalHost
from ._model import Predictor
from ._stages import stage

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._native import _Column

_FILE = "pipeline"
_TABLE = "X"
# The registry offers `decision` only where scores are probabilities.
_GIVE_MARGINS = [
    method["name"]
    for method in _catalogue.CLASSIFIERS.values()
    if all(param["name"] != "decision" for param in method["params"])
]


class Pipeline(Predictor):
    """Encoding, samplers, a classifier, calibration and a decision, tuned on inner folds.

    It gives the model that `skewbench fit` gives for the same table and keys.

    Parameters
    ----------
    sampler : default=None
        A method, or a list of them that run in turn. A method is a name, a dict as in an
        experiment file, or an estimator, ours or another library's. In a dict or in one of our
        estimators, a list of values is tuned.
    classifier : default='boosted-trees'
        A method.
    calibration : default=None
        'sigmoid' or 'isotonic'.
    decision : default=None
        'tuned', 'prior', 'cost', a threshold, or a dict of them by class. None takes the highest
        score.
    class_weight : default=None
        'balanced', or a dict by class.
    costs : default=None
        {'fn': 20, 'fp': 1}, or a dict by true class of a cost or of a dict by predicted class.
    positive : default=None
        Of two classes, the positive one. None takes the smaller.
    time, group : default=None
        The name or position of a column of X, which is then no feature. Inner folds learn only
        from earlier times, and keep groups whole.
    group_copies : default=None
        Whether copies of a row share an inner fold. By default they do, unless there is a `time`.
    columns : default=None
        How to read X, by the keys of a data set: a dict such as {'ignore': ['id']}. An array's
        columns are named x0, x1 and so on.
    scale : default='minmax'
        'minmax', 'standard', 'robust' or 'none'.
    gaps : default=None
        'fill' or 'flag'. None is 'flag' for boosted trees, and otherwise 'fill'.
    tuning_metric : default=None
        What grids and a tuned decision serve. None is 'cost' if there are costs, or else 'avacc'.
    tuning_folds, budget, scoring : default=3, 160, 'pooled'
        The inner folds, the most candidates to try, and how the folds' scores are combined.
    random_state : default=1
        The seed of every stage. An integer is an experiment's `seed`.

    Attributes
    ----------
    summary_ : what X was read as, and what was left out.
    class_count_ : the number of training rows of each class.

    It also has those of :class:`Model`.
    """

    def __init__(
        self,
        *,
        sampler: Any = None,
        classifier: Any = "boosted-trees",
        calibration: str | None = None,
        decision: Any = None,
        class_weight: Any = None,
        costs: Mapping[Any, Any] | None = None,
        positive: Any = None,
        time: str | int | None = None,
        group: str | int | None = None,
        group_copies: bool | None = None,
        columns: Mapping[str, Any] | None = None,
        scale: str = "minmax",
        gaps: str | None = None,
        tuning_metric: str | None = None,
        tuning_folds: int = 3,
        budget: int = 160,
        scoring: str = "pooled",
        random_state: Any = 1,
    ) -> None:
        self.sampler = sampler
        self.classifier = classifier
        self.calibration = calibration
        self.decision = decision
        self.class_weight = class_weight
        self.costs = costs
        self.positive = positive
        self.time = time
        self.group = group
        self.group_copies = group_copies
        self.columns = columns
        self.scale = scale
        self.gaps = gaps
        self.tuning_metric = tuning_metric
        self.tuning_folds = tuning_folds
        self.budget = budget
        self.scoring = scoring
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> "Self":
        """X is a data frame, or an array of numbers in which NaN is a gap."""
        keys = _frames.column_keys(self.columns)
        self.__dict__.pop("_fitted", None)
        self._reads_names = _frames.is_frame(X)
        if self._reads_names:
            validate_data(self, X, y, skip_check_array=True)
            given = checked_labels(X, y)
            self._headings = _frames.names(X)
            unread = set(keys.get("ignore", [])) - set(self._roles())
            _refuse_labels_among_features(X, y, given, unread)
            table = _frames.read(X, lambda name: name not in unread)
        else:
            X, given = validate_data(
                self, X, unmasked(y), dtype=np.float64, ensure_all_finite="allow-nan"
            )
            given = checked_labels(X, given)
            self._headings = array_headings(X.shape[1])
            table = _frames.read_array(X, self._headings)
            # Nothing in an array is an identifier.
            others = [name for name in self._headings if name not in self._roles()]
            keys["numeric"] = [*keys.get("numeric", []), *others]
        classes, codes = numbered(given)
        labels = _frames.Labels(classes)
        target = labels.column(codes, y, self._headings)

        host = LocalHost()
        text = tomli_w.dumps(plain(self._experiment(keys | {"target": target[0]}, host)))
        with _frames.naming_columns():
            try:
                fitted, self.fallbacks_, self.summary_ = _native.FittedPipeline.fit(
                    (_FILE, text, {_TABLE: [*table, target]}), host
                )
            except ValueError as error:
                raise ValueError(_without_place(str(error))) from None
        self._adopt(fitted, classes, labels.order)
        self.class_count_ = np.bincount(codes)
        self._named_positive = self.positive
        warn_of(self.fallbacks_, stacklevel=3)
        return self

    def _experiment(self, keys: dict[str, Any], host: LocalHost) -> dict[str, Any]:
        dataset = {
            "path": _TABLE,
            "positive": None if self.positive is None else _frames.text_of(self.positive),
            "costs": self.costs,
            "time": self._heading("time"),
            "group": self._heading("group"),
            "group_copies": self.group_copies,
        }
        samplers = self.sampler if isinstance(self.sampler, list | tuple) else [self.sampler]
        pipeline = {
            "sampler": [stage(sampler, host) for sampler in samplers if sampler is not None],
            "classifier": stage(self.classifier, host),
            "calibration": self.calibration,
            "decision": self.decision,
            "class_weight": self.class_weight,
            "scale": self.scale,
            "gaps": self.gaps,
            "scoring": self.scoring,
            "tuning_metric": self.tuning_metric or ("cost" if self.costs else None),
        }
        return {
            # TOML's integers are signed.
            "seed": np.uint64(seed_of(self.random_state)).astype(np.int64),
            "datasets": [dataset | keys],
            "tuning": {"folds": self.tuning_folds, "budget": self.budget},
            "pipelines": [pipeline],
        }

    def _roles(self) -> list[Any]:
        return [self._heading("time"), self._heading("group")]

    def _heading(self, parameter: str) -> Any:
        column = getattr(self, parameter)
        if not isinstance(column, Integral):
            return column
        if not -len(self._headings) <= int(column) < len(self._headings):
            raise ValueError(f"`{parameter}` is {column}, and X has {len(self._headings)} columns")
        heading = self._headings[int(column)]
        if str(column) != heading and str(column) in self._headings:
            raise ValueError(
                f"`{parameter}` is {column}, which is the name of one column and the position of "
                f"another; write '{column}' or '{heading}'"
            )
        return heading

    def _array_width(self) -> int | None:
        is_whole = self._reads_names or self._headings == self.features_
        return None if is_whole else len(self._headings)

    def _columns_of(self, X: Any) -> list["_Column"]:
        return new_columns(self, X, self.features_, self._headings, by_name=self._reads_names)

    def _is_probabilistic(self) -> bool:
        if hasattr(self, "_fitted"):
            return super()._is_probabilistic()
        method = self.classifier
        if self.calibration not in (None, "none"):
            return True
        if isinstance(method, str | Mapping):
            return (method if isinstance(method, str) else method.get("name")) not in _GIVE_MARGINS
        return hasattr(method, "predict_proba")


def _refuse_labels_among_features(X: Any, y: Any, labels: Any, unread: set[str]) -> None:
    name = getattr(y, "name", None)
    is_there = isinstance(name, str) and _frames.names(X).count(name) == 1 and name not in unread
    if is_there and np.array_equal(np.asarray(X[name]).astype(str), labels.astype(str)):
        raise ValueError(
            f"column `{name}` of X is y itself, so a model would only copy it; drop it"
        )


def _without_place(message: str) -> str:
    """The caller never saw the text whose line a message names."""
    located = re.fullmatch(rf"{_FILE}, line \d+: (.*)\n +\d+ \|.*", message, flags=re.DOTALL)
    return located[1] if located else message
