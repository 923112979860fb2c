"""Running experiments, and fitting their pipelines."""

import csv
import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tomli_w

from . import _native
from ._host import Host

if TYPE_CHECKING:
    from ._model import Model
    from ._native import _Column, _Text

Records = list[dict[str, Any]]
AnyPath = str | os.PathLike[str]
Experiment = AnyPath | Mapping[str, Any]


class CellsFailed(RuntimeError):
    """Some cells failed. `scores` holds the results of the others."""

    scores: Records


def plain(value: Any) -> Any:
    """Paths, ranges, NumPy values and keys that are labels, as TOML can hold them."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _text(experiment: Experiment) -> "_Text":
    """A dict stands for a file, and each of its frames for a path in that file."""
    if not isinstance(experiment, Mapping):
        return experiment, None, {}
    frames: dict[str, list[_Column]] = {}
    if "datasets" in experiment:
        given = experiment["datasets"]
        entries = given if isinstance(given, list | tuple) else [given]
        experiment = {**experiment, "datasets": [_with_paths(entry, frames) for entry in entries]}
    text = tomli_w.dumps(plain(experiment))
    digest = hashlib.sha256(text.encode())
    for part in (part for frame in frames.values() for column in frame for part in column):
        as_bytes = getattr(part, "tobytes", None)
        digest.update(repr(part).encode() if as_bytes is None else as_bytes())
    return f"experiment-{digest.hexdigest()[:8]}.toml", text, frames


def _with_paths(entry: Any, frames: dict[str, list["_Column"]]) -> Any:
    """A data set whose frames have moved to `frames`."""
    if isinstance(entry, str):
        return entry
    from . import _frames

    if _frames.is_frame(entry):
        entry = {"data": entry}
    if not isinstance(entry, Mapping):
        return entry
    keys = dict(entry)
    roles = [keys.get(role) for role in ["target", "time", "group", "fold"]]
    ignored = [name for name in plain(keys.get("ignore")) or [] if name not in roles]

    def path_of(frame: Any) -> str:
        path = f"frame {len(frames) + 1}"
        frames[path] = _frames.read(frame, lambda name: name not in ignored)
        return path

    if "data" in keys:
        if "path" in keys:
            raise ValueError("a data set has either `data` or `path`")
        if not _frames.is_frame(keys["data"]):
            given = type(keys["data"]).__name__
            raise ValueError(f"`data` takes a pandas, Polars or Arrow table, and not a {given}")
        keys["path"] = path_of(keys.pop("data"))
    if _frames.is_frame(keys.get("test")):
        keys["test"] = path_of(keys["test"])
    return keys


def _options(
    *,
    budget_for: Mapping[str, int] | None,
    repeats_for: Mapping[str, int] | None,
    datasets: str | Sequence[str],
    reuse: AnyPath | Sequence[AnyPath] = (),
    **others: Any,
) -> dict[str, Any]:
    unset = {"out": None, "reuse_edited": False, "predictions": False}
    collections = {
        "budget_for": dict(budget_for or {}),
        "repeats_for": dict(repeats_for or {}),
        "datasets": [datasets] if isinstance(datasets, str) else list(datasets),
        "reuse": [reuse] if isinstance(reuse, str | os.PathLike) else list(reuse),
    }
    return unset | collections | others


def run(
    experiment: Experiment,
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

    In a dict, a data set may have a frame as `data` in place of `path`, and as `test`.

    Returns the rows of scores.csv, ready for ``pandas.DataFrame``. After an interrupt, running it
    again resumes. A dict's results go to ``results/experiment-HASH`` unless `out` is given.
    """
    options = _options(
        out=out,
        cache=cache,
        jobs=jobs,
        quick=quick,
        repeats=repeats,
        budget=budget,
        budget_for=budget_for,
        repeats_for=repeats_for,
        seed=seed,
        datasets=datasets,
        reuse=reuse,
        reuse_edited=reuse_edited,
        predictions=predictions,
    )
    text = _text(experiment)
    with Host([Path(text[0]).parent]) as host:
        folder, failures = _native.run(text, options, host)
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


def fit(
    experiment: Experiment,
    pipeline: str | None = None,
    *,
    cache: AnyPath | None = None,
    jobs: int | None = None,
    quick: bool = False,
    repeats: int | None = None,
    budget: int | None = None,
    budget_for: Mapping[str, int] | None = None,
    repeats_for: Mapping[str, int] | None = None,
    seed: int | None = None,
    datasets: str | Sequence[str] = (),
) -> "Model":
    """Tunes and fits a pipeline to all rows of an experiment's data set, as `skewbench fit` does.

    `experiment` is as for :func:`run`. `pipeline` is a label. By default it is the winner, which
    takes a run unless the cache has one.
    """
    from ._estimators import warn_of
    from ._local import LocalHost
    from ._model import Model

    options = _options(
        cache=cache,
        jobs=jobs,
        quick=quick,
        repeats=repeats,
        budget=budget,
        budget_for=budget_for,
        repeats_for=repeats_for,
        seed=seed,
        datasets=datasets,
    )
    text = _text(experiment)
    with Host([Path(text[0]).parent]) as workers:
        host = LocalHost(workers)
        fitted, fallbacks = _native.FittedPipeline.of_experiment(
            text, options, pipeline, workers, host
        )
        host.workers = None
    warn_of(fallbacks, stacklevel=3)
    return Model._of(fitted, fallbacks)
