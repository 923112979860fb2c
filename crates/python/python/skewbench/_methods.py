"""A user's sampler or classifier, named as ``module:Class``."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import inspect
import os
import pkgutil
import random
import signal
import sys
import sysconfig
import uuid
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._metrics import class_scores

Answer = tuple[NDArray[np.float64], NDArray[np.int64]]
_AMOUNTS = ["ratio", "proportion", "past_balance"]


def prepare_worker() -> None:
    # The parent decides what an interrupt means, and stdout is for its results.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)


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
    def load(path: str) -> "Method":
        try:
            factory = pkgutil.resolve_name(path)
            signature = inspect.signature(factory).parameters.values()
        except Exception as error:
            raise ValueError(f"cannot load `{path}`: {type(error).__name__}: {error}") from error
        # To Rust, a parameter named * stands for any name.
        params = ["*" if param.kind is param.VAR_KEYWORD else param.name for param in signature]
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
            _fingerprint(factory),
            takes_ratio=oversamples and "sampling_strategy" in params and "ratio" not in params,
            takes_weights=weighs_rows and "class_weight" not in params,
            probabilistic=probabilistic,
            probabilities_depend_on_params=probabilistic and not is_plain,
        )

    def require(self, attribute: str) -> None:
        if inspect.isclass(self.factory) and not hasattr(self.factory, attribute):
            raise ValueError(f"`{self.path}` has no `{attribute}` method")

    def _build(self, params: dict[str, Any], seed: int) -> Any:
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002 - for methods that draw from the global generator
        seeded = {name: seed for name in ["random_state", "seed"] if name in self.params}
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
        # Rust has already turned these two into row weights, and will decide by the priors.
        ours = {"class_weight": self.takes_weights, "decision": self.probabilistic}
        model = self._build(
            {name: value for name, value in params.items() if not ours.get(name)}, seed
        )
        if self.probabilistic:
            _require_probabilities(self.path, model, params["decision"])
        present, codes = np.unique(y, return_inverse=True)
        model.fit(x, codes, **({} if weights is None else {"sample_weight": np.array(weights)}))
        predicted = np.asarray(model.predict(test), dtype=np.int64).reshape(len(test))
        scores = np.zeros((len(test), classes))
        if hasattr(model, "predict_proba") or hasattr(model, "decision_function"):
            scores[:, present] = class_scores(model, test)
        else:
            scores[np.arange(len(test)), present[predicted]] = 1
        return scores, present[predicted]


def check_decision(path: str, params: dict[str, Any]) -> None:
    """Refuses settings whose `decision` needs probabilities that they do not give."""
    decision = params.pop("decision")
    params.pop("class_weight", None)
    if decision != "plain":
        _require_probabilities(path, pkgutil.resolve_name(path)(**params), decision)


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
