"""Running experiments."""

import csv
import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from . import _native
from ._host import Host

Records = list[dict[str, Any]]
AnyPath = str | os.PathLike[str]


class CellsFailed(RuntimeError):
    """Some cells failed. `scores` holds the results of the others."""

    scores: Records


def _plain(value: Any) -> Any:
    """Paths, ranges and NumPy values as TOML can hold them."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def run(
    experiment: AnyPath | Mapping[str, Any],
    *,
    out: AnyPath | None = None,
    cache: AnyPath | None = None,
    jobs: int | None = None,
    quick: bool = False,
    repeats: int | None = None,
    budget: int | None = None,
    budget_for: Mapping[str, int] | None = None,
    repeats_for: Mapping[str, int] | None = None,
    seed: int | None = None,
    datasets: str | Sequence[str] = (),
    reuse: AnyPath | Sequence[AnyPath] = (),
    reuse_edited: bool = False,
    predictions: bool = False,
) -> Records:
    """Runs an experiment file, or a dict with the same keys, as the command does.

    Returns the rows of scores.csv, ready for ``pandas.DataFrame``. After an interrupt, running it
    again resumes. A dict's results go to ``results/experiment-HASH`` unless `out` is given.
    """
    text = None
    if isinstance(experiment, Mapping):
        text = tomli_w.dumps(_plain(experiment))
        experiment = f"experiment-{hashlib.sha256(text.encode()).hexdigest()[:8]}.toml"
    options = {
        "out": out,
        "cache": cache,
        "jobs": jobs,
        "reuse": [reuse] if isinstance(reuse, str | os.PathLike) else list(reuse),
        "reuse_edited": reuse_edited,
        "predictions": predictions,
    }
    scaling = {
        "quick": quick,
        "repeats": repeats,
        "budget": budget,
        "budget_for": dict(budget_for or {}),
        "repeats_for": dict(repeats_for or {}),
        "seed": seed,
        "datasets": [datasets] if isinstance(datasets, str) else list(datasets),
    }
    with Host([Path(experiment).parent]) as host:
        folder, failures = _native.run(experiment, text, options | scaling, host)
    with (folder / "scores.csv").open(newline="", encoding="utf-8") as file:
        scores: Records = [
            row
            | {
                "noise": float(row["noise"]),
                "repeat": int(row["repeat"]),
                "value": float(row["value"]),
            }
            for row in csv.DictReader(file)
        ]
    if failures:
        error = CellsFailed("these cells failed:\n" + "\n".join(failures))
        error.scores = scores
        raise error
    return scores
