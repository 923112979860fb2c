"""Samplers and classifiers, however a caller gives them, as an experiment file has them."""

from collections.abc import Mapping
from typing import Any

from ._estimators import Estimator
from ._local import LocalHost

# What a sampler or a classifier does by itself, and a pipeline does for all its stages.
_NOT_FOR_STAGES = {"sampling_strategy": "auto", "scale": "minmax", "raw": False, "columns": None}
SAMPLER = "sampler"


def stage(method: Any, host: LocalHost) -> Any:
    if isinstance(method, str):
        return {"python" if ":" in method else "name": method}
    if isinstance(method, Mapping):
        return method
    if isinstance(method, Estimator):
        for name, default in _NOT_FOR_STAGES.items():
            if getattr(method, name, default) != default:
                raise ValueError(
                    f"`{name}` of {type(method).__name__} does not apply in a pipeline, which has "
                    "its own `scale` and `columns`; a sampler's amount is `ratio` or `proportion`"
                )
        settings = method._settings()
        if SAMPLER in settings and not isinstance(settings[SAMPLER], list | tuple):
            settings[SAMPLER] = _member(settings[SAMPLER], host)
        return {"name": method._description["name"]} | settings
    if isinstance(method, type) or not hasattr(method, "get_params"):
        raise ValueError(f"a method is a name, a dict or an estimator, and not {method!r}")
    return {"python": host.add(method)}


def _member(sampler: Any, host: LocalHost) -> dict[str, Any]:
    """An ensemble's sampler, without the defaults of one of ours: its `k` may be the ensemble's."""
    params = sampler._description["params"] if isinstance(sampler, Estimator) else []
    defaults = {param["name"]: param["default"] for param in params}
    keys = stage(sampler, host).items()
    return {key: value for key, value in keys if value is not None and value != defaults.get(key)}


def sampler_settings(sampler: Any, host: LocalHost) -> dict[str, Any]:
    """An ensemble's sampler as flat settings: its name, and then such as `sampler.k`."""
    keys = _member(sampler, host)
    name = keys.pop("python", None) or keys.pop("name", None)
    if name is None:
        raise ValueError(f"`{SAMPLER}` needs a `name`")
    return {SAMPLER: name} | {f"{SAMPLER}.{key}": value for key, value in keys.items()}
