"""Fast, reproducible resampling and experiments for imbalanced data.

Every sampler of ``skewbench list`` is a class here, named by the letters and digits of its title:
``MCCCR``, ``AGNESSMOTE``, ``SMOM`` and so on. So is every classifier, such as ``C50Classifier``.
``SAMPLERS`` and ``CLASSIFIERS`` map the names in files to them. ``Pipeline`` joins them.
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import _catalogue
from ._comparison import Comparison, compare
from ._experiments import CellsFailed, fit, run

if TYPE_CHECKING:
    from ._classifiers import CLASSIFIERS, Classifier
    from ._estimators import FallbackWarning
    from ._metrics import score
    from ._model import Model, load
    from ._pipeline import Pipeline
    from ._samplers import SAMPLERS, Sampler
    from ._scorers import get_scorer

    C50Classifier: type[Classifier]

__all__ = [
    "CLASSIFIERS",
    "SAMPLERS",
    "C50Classifier",
    "CellsFailed",
    "Classifier",
    "Comparison",
    "FallbackWarning",
    "Model",
    "Pipeline",
    "Sampler",
    "compare",
    "fit",
    "get_scorer",
    "load",
    "run",
    "score",
]

# Loaded on first use, so that the command does not wait for scikit-learn.
_MODULES = {
    "FallbackWarning": "._estimators",
    "Model": "._model",
    "Pipeline": "._pipeline",
    "load": "._model",
    "get_scorer": "._scorers",
    "score": "._metrics",
    **dict.fromkeys(["CLASSIFIERS", "Classifier", *_catalogue.CLASSIFIERS], "._classifiers"),
    **dict.fromkeys(["SAMPLERS", "Sampler", *_catalogue.SAMPLERS], "._samplers"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'skewbench' has no attribute {name!r}")
    found = getattr(importlib.import_module(_MODULES[name], __name__), name)
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return list({*__all__, *_MODULES})
