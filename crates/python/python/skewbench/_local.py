"""Runs a pipeline's Python methods in this process, which keeps the fitted estimator."""

import base64
import pickle
import random
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._host import Host
from ._methods import Answer, Method, Trained, failure

# Methods are seeded through the global generators, so they take turns.
_TURN = threading.RLock()


class LocalHost:
    """As `Host`, but it pickles, and its classifiers are fitted once."""

    def __init__(self, workers: Host | None = None) -> None:
        """With `workers`, a classifier is fitted there, as in an experiment, and then kept here."""
        self.workers = workers
        self._methods: dict[str, Method] = {}

    def add(self, estimator: Any) -> str:
        """The name under which a pipeline can use an estimator that is already built."""
        _refuse_labels(estimator)
        name = f"{type(estimator).__module__}:{type(estimator).__qualname__}"
        while name in self._methods:
            name += "'"
        self._methods[name] = Method.of_estimator(name, estimator)
        return name

    def describe(self, path: str, needs: str) -> Method:
        if path not in self._methods:
            self._methods[path] = Method.load(path, is_cached=False)
        self._methods[path].require(needs)
        return self._methods[path]

    def check_decision(self, path: str, params: dict[str, Any]) -> None:
        self._methods[path].check_decision(params)

    def resample(self, path: str, *arguments: Any) -> Any:
        return _in_turn(self._methods[path].resample, *arguments)

    def train(self, path: str, *arguments: Any) -> Any:
        if self.workers is not None:
            return self.workers.train(path, *arguments)
        return _in_turn(self._methods[path].train, *arguments)

    def predict(self, trained: Trained, x: Any) -> Answer:
        try:
            return trained.predict(x)
        except Exception as error:
            raise failure(error) from error

    def dump(self, trained: Trained) -> str:
        return base64.b64encode(pickle.dumps(trained)).decode()

    def undump(self, text: str) -> Any:
        return pickle.loads(base64.b64decode(text))


def _refuse_labels(estimator: Any) -> None:
    """It gets classes by our numbers, so labels would reach the wrong ones."""
    cures = {
        "class_weight": "the pipeline's `class_weight`",
        "sampling_strategy": "a number or a word",
    }
    for name, value in estimator.get_params().items():
        cure = cures.get(name.rpartition("__")[2])
        if cure is not None and (isinstance(value, Mapping | list | tuple) or callable(value)):
            raise ValueError(
                f"`{name}` of {type(estimator).__name__} names classes, which are numbered anew "
                f"for it; use {cure}"
            )


def _in_turn(function: Callable[..., Any], *arguments: Any) -> Any:
    """The caller's global generators are left as they were."""
    with _TURN:
        python_state = random.getstate()
        numpy_state = np.random.get_state()  # noqa: NPY002
        try:
            return function(*arguments)
        except Exception as error:
            raise failure(error) from error
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002
