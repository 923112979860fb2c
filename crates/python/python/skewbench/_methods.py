"""A user's sampler or classifier, named as ``module:Class``."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import inspect
import pkgutil
import random
import signal
import sys
import sysconfig
import uuid
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from ._log import send_output_to
from ._metrics import class_scores

Answer = tuple[NDArray[np.float64], NDArray[np.int64]]
_AMOUNTS = ["ratio", "proportion", "past_balance"]
_SEEDS = ["random_state", "seed"]


def prepare_worker(output: Path) -> None:
    # The parent decides what an interrupt means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    send_output_to(output)


def failure(error: BaseException) -> RuntimeError:
    """What a method raised, on one line."""
    return RuntimeError(f"{type(error).__name__}: {' '.join(str(error).split())}")


@dataclass(frozen=True)
class Trained:
    """A fitted classifier, which knows only the classes that were `present` in its rows."""

    estimator: Any
    present: NDArray[np.int64]
    classes: int

    def predict(self, x: NDArray[np.float64]) -> Answer:
        predicted = np.asarray(self.estimator.predict(x), dtype=np.int64).reshape(len(x))
        labels = self.present[predicted]
        scores = np.zeros((len(x), self.classes))
        if hasattr(self.estimator, "predict_proba") or hasattr(self.estimator, "decision_function"):
            scores[:, self.present] = class_scores(self.estimator, x)
        else:
            scores[np.arange(len(x)), labels] = 1
        return scores, labels


@dataclass(frozen=True)
class Method:
    """Rust reads the fields after `factory`."""

    path: str
    factory: Any
    params: list[str]
    fingerprint: str
    takes_ratio: bool
    takes_weights: bool
    probabilistic: bool
    probabilities_depend_on_params: bool

    @staticmethod
    def load(path: str, *, is_cached: bool = True) -> "Method":
        try:
            factory = pkgutil.resolve_name(path)
            signature = inspect.signature(factory).parameters.values()
        except Exception as error:
            raise ValueError(f"cannot load `{path}`: {type(error).__name__}: {error}") from error
        # To Rust, a parameter named * stands for any name.
        params = ["*" if param.kind is param.VAR_KEYWORD else param.name for param in signature]
        method = Method._of(path, factory, params)
        return replace(method, fingerprint=_fingerprint(factory)) if is_cached else method

    @staticmethod
    def of_estimator(path: str, estimator: Any) -> "Method":
        """Its parameters stay as they are set. A seed that is not set is ours to give."""
        settings = estimator.get_params(deep=False)
        open_params = [name for name, value in settings.items() if value is None]
        seeds = [name for name in _SEEDS if name in open_params]
        amounts = [name for name in ["sampling_strategy"] if name in settings]
        factory = partial(_configured, clone(estimator))
        return replace(Method._of(path, estimator, [*seeds, *amounts]), factory=factory)

    @staticmethod
    def _of(path: str, factory: Any, params: list[str]) -> "Method":
        fit = getattr(factory, "fit", None)
        weighs_rows = fit is not None and "sample_weight" in inspect.signature(fit).parameters
        oversamples = getattr(factory, "_sampling_type", None) == "over-sampling"
        probabilistic = hasattr(factory, "predict_proba") and "decision" not in params
        # scikit-learn's classes hide it behind a descriptor, on instances that lack it.
        is_plain = inspect.isfunction(inspect.getattr_static(factory, "predict_proba", None))
        return Method(
            path,
            factory,
            params,
            fingerprint="",
            takes_ratio=oversamples and "sampling_strategy" in params and "ratio" not in params,
            takes_weights=weighs_rows,
            probabilistic=probabilistic,
            probabilities_depend_on_params=probabilistic and not is_plain,
        )

    def require(self, attribute: str) -> None:
        if inspect.isclass(self.factory) and not hasattr(self.factory, attribute):
            raise ValueError(f"`{self.path}` has no `{attribute}` method")

    def _build(self, params: dict[str, Any], seed: int) -> Any:
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002 - for methods that draw from the global generator
        seeded = {name: seed for name in _SEEDS if name in self.params}
        return self.factory(**(seeded | params))

    def resample(
        self,
        params: dict[str, Any],
        seed: int,
        x: NDArray[np.float64],
        y: NDArray[np.int64],
        targets: NDArray[np.int64],
    ) -> Answer:
        ours = [name for name in _AMOUNTS if self.takes_ratio and name not in self.params]
        # Rust has already turned these into targets.
        if {params.pop(name) for name in ours} - {"auto", False}:
            params["sampling_strategy"] = {
                label: int(target) for label, target in enumerate(targets) if target
            }
        x, y = self._build(params, seed).fit_resample(x, y)[:2]
        return np.ascontiguousarray(x, dtype=np.float64), np.ascontiguousarray(y, dtype=np.int64)

    def classify(
        self,
        params: dict[str, Any],
        seed: int,
        x: NDArray[np.float64],
        y: NDArray[np.int64],
        question: tuple[NDArray[np.float64], int, list[float] | None],
    ) -> Answer:
        test, classes, weights = question
        return self.train(params, seed, x, y, (classes, weights)).predict(test)

    def train(
        self,
        params: dict[str, Any],
        seed: int,
        x: NDArray[np.float64],
        y: NDArray[np.int64],
        more: tuple[int, list[float] | None],
    ) -> Trained:
        classes, weights = more
        # Rust has already turned these two into row weights, and will decide by the priors.
        weighs_classes = self.takes_weights and "class_weight" not in self.params
        ours = {"class_weight": weighs_classes, "decision": self.probabilistic}
        model = self._build(
            {name: value for name, value in params.items() if not ours.get(name)}, seed
        )
        if self.probabilistic:
            _require_probabilities(self.path, model, params["decision"])
        present, codes = np.unique(y, return_inverse=True)
        model.fit(x, codes, **({} if weights is None else {"sample_weight": np.array(weights)}))
        return Trained(model, present, classes)

    def check_decision(self, params: dict[str, Any]) -> None:
        """Refuses settings whose `decision` needs probabilities that they do not give."""
        decision = params.pop("decision")
        params.pop("class_weight", None)
        if decision != "plain":
            _require_probabilities(self.path, self.factory(**params), decision)


def _configured(estimator: Any, **params: Any) -> Any:
    return clone(estimator).set_params(**params)


def _require_probabilities(path: str, model: Any, decision: str) -> None:
    if decision != "plain" and not hasattr(model, "predict_proba"):
        raise ValueError(
            f'`decision = "{decision}"` needs probabilities, '
            f"and `{path}` has no `predict_proba` with these parameters"
        )


def _fingerprint(factory: Any) -> str:
    """Changes with the source of the user's modules behind `factory`, and the versions of the installed ones."""
    libraries = [sysconfig.get_path(name) for name in ["stdlib", "purelib", "platlib"]]
    distributions = importlib.metadata.packages_distributions()
    packages, sources = {"numpy", "scipy", "sklearn", "skewbench"}, set()
    pending: list[ModuleType | None] = [inspect.getmodule(factory)]
    seen = set()
    while pending:
        module = pending.pop()
        if module is None or module.__name__ in seen:
            continue
        seen.add(module.__name__)
        file = getattr(module, "__file__", None)
        if file is None and module.__name__ == "__main__":
            # A notebook has no file to tell by, so its methods are never served from the cache.
            sources.add(uuid.uuid4().hex)
        elif file is not None:
            packages.add(module.__name__.partition(".")[0])
            if not any(Path(file).is_relative_to(library) for library in libraries):
                sources.add(hashlib.sha256(Path(file).read_bytes()).hexdigest())
                pending.extend(_modules_used_by(module))
    names = sorted({name for package in packages for name in distributions.get(package, [])})
    return " ".join(
        [*(f"{name}={importlib.metadata.version(name)}" for name in names), *sorted(sources)]
    )


def _modules_used_by(module: ModuleType) -> list[ModuleType | None]:
    """Those that its code imports anywhere, if they are loaded or lie beside it."""
    file = Path(module.__file__ or "")
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else []:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name(
                "." * node.level + (node.module or ""), module.__package__
            )
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    for name in names:
        if name not in sys.modules and (file.parent / f"{name}.py").exists():
            importlib.import_module(name)
    return [sys.modules.get(name) for name in names]
