"""Fast, reproducible resampling and experiments for imbalanced data.

Every sampler of ``skewbench list`` is a class here, named by the letters and digits of its title:
``MCCCR``, ``AGNESSMOTE``, ``SMOM`` and so on. ``SAMPLERS`` maps the names in files to them.
"""

import importlib
from typing import TYPE_CHECKING

from ._experiments import CellsFailed, Comparison, compare, run

if TYPE_CHECKING:
    from ._classifier import C50Classifier
    from ._metrics import get_scorer, score
    from ._samplers import SAMPLERS, FallbackWarning, Sampler

__all__ = [
    "SAMPLERS",
    "C50Classifier",
    "CellsFailed",
    "Comparison",
    "FallbackWarning",
    "Sampler",
    "compare",
    "get_scorer",
    "run",
    "score",
]

_MODULES = {"C50Classifier": "_classifier", "get_scorer": "_metrics", "score": "_metrics"}


def __getattr__(name: str) -> "type[Sampler]":
    # Loaded on first use, so that the command does not wait for scikit-learn.
    found: type[Sampler] | None = None
    if name in __dir__():
        found = getattr(
            importlib.import_module(f".{_MODULES.get(name, '_samplers')}", __name__), name
        )
    if found is None:
        raise AttributeError(f"module 'skewbench' has no attribute {name!r}")
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    from ._catalogue import DESCRIPTIONS

    return [*__all__, *DESCRIPTIONS]
