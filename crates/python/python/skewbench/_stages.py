"""Samplers and classifiers, however a caller gives them, as an experiment file has them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._estimators import Estimator
from ._local import LocalHost

# What a sampler or a classifier does by itself, and a pipeline does for all its stages.
_NOT_FOR_STAGES: dict[str, Any] = {
    "sampling_strategy": "auto",
    "scale": "minmax",
    "raw": False,
    "columns": None,
    "categorical_features": "auto",
}
SAMPLER = "sampler"


def stage(method: Any, host: LocalHost) -> Any:
    if isinstance(method, str):
        return {"python" if ":" in method else "name": method}
    if isinstance(method, Estimator):
        for name, default in _NOT_FOR_STAGES.items():
            if not np.array_equal(getattr(method, name, default), default):
                raise ValueError(
                    f"`{name}` of {type(method).__name__} does not apply in a pipeline or an "
                    "ensemble. A pipeline has its own `scale`; both take `columns`, which names "
                    "categories; and a sampler's amount is `ratio` or `proportion`"
                )
        method = {"name": method._description["name"]} | method._settings()
    if isinstance(method, Mapping):
        has_member = SAMPLER in method and "python" not in method
        return {**method, SAMPLER: _member(method, host)} if has_member else method
    if isinstance(method, type) or not hasattr(method, "get_params"):
        raise ValueError(f"a method is a name, a dict or an estimator, and not {method!r}")
    return {"python": host.add(method)}


def _member(ensemble: Mapping[str, Any], host: LocalHost) -> Any:
    """Its sampler, or list of them. An ensemble's own `k` replaces an equal one, or a default."""
    samplers = ensemble[SAMPLER]
    if isinstance(samplers, list | tuple):
        return [stage(sampler, host) for sampler in samplers]
    keys = {key: value for key, value in stage(samplers, host).items() if value is not None}
    if "k" in keys and "k" in ensemble:
        default = type(samplers)().get_params()["k"] if isinstance(samplers, Estimator) else []
        if any(np.array_equal(keys["k"], other) for other in (ensemble["k"], default)):
            del keys["k"]
    return keys


def sampler_settings(ensemble: Mapping[str, Any], host: LocalHost) -> dict[str, Any]:
    """An ensemble's sampler as flat settings: its name, and then such as `sampler.k`."""
    keys = _member(ensemble, host)
    if isinstance(keys, list):
        raise ValueError(f"a list as `{SAMPLER}` is tuned, which takes a Pipeline")  # noqa: TRY004
    name = keys.pop("python", None) or keys.pop("name", None)
    if name is None:
        raise ValueError(f"`{SAMPLER}` needs a `name`")
    return {SAMPLER: name} | {f"{SAMPLER}.{key}": value for key, value in keys.items()}
