"""How each side of the benchmark is run. Libraries are imported late, so that they weigh only on their own side."""

import json
import os
import pkgutil
import resource
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from common import Floats, Labels, TreeJob, load, r_c50

Times = dict[str, float]
Sets = Callable[[], Iterator[tuple[str, Floats, Labels]]]
CORES = os.cpu_count() or 1
# Of a whole experiment.
RUNS = 3
BY_CPU = os.environ.get("CLOCK") == "cpu"


class CpuClock:
    """Seconds of this process and of those that it has started, ended or not."""

    def __init__(self) -> None:
        # Finding the workers takes as long as some of the work does, so it is not counted.
        self.own_cost = 0.0

    def __call__(self) -> float:
        now = time.process_time()
        import psutil

        ended = resource.getrusage(resource.RUSAGE_CHILDREN)
        workers = (child.cpu_times() for child in psutil.Process().children(recursive=True))
        running = sum(times.user + times.system for times in workers)
        seconds = now - self.own_cost + ended.ru_utime + ended.ru_stime + running
        self.own_cost += time.process_time() - now
        return float(seconds)


clock: Callable[[], float] = CpuClock() if BY_CPU else time.perf_counter


def median_of(runs: int, work: Callable[[], object]) -> float:
    """With more than one run, one more comes first as a warm-up."""
    if runs > 1:
        work()
    return statistics.median(timeit.repeat(work, timer=clock, repeat=runs, number=1))


def binary(name: str, *arguments: object, cwd: str) -> tuple[str, float]:
    """A program's output and its own peak memory in MB."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # GNU time, because a child that Python forks starts out with Python's peak.
        command = [
            "time",
            "-f",
            "%M",
            "-o",
            peak.name,
            str(Path(os.environ["BINARIES"], name)),
            *map(str, arguments),
        ]
        output = subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout
        return output, float(peak.read()) / 1024


def with_imbens(*arguments: str) -> Times:
    """Runs a script that prints times, in imbalanced-ensemble's environment."""
    command = [os.environ["IMBENS_PYTHON"], *arguments]
    times: Times = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return times


def with_small_k(params: dict[str, Any], y: Labels) -> dict[str, Any]:
    """The value "k" stands for 5, or less where a class is so small that the peers would refuse."""
    return {
        key: min(5, int(np.bincount(y).min()) - 1) if value == "k" else value
        for key, value in params.items()
    }


def rust(method: str, sets: Sets, runs: int, test_rows: int = 0, **params: Any) -> Times:
    times = {"peak": 0.0}
    with tempfile.TemporaryDirectory() as scratch:
        for name, x, y in sets():
            np.column_stack([x, y]).tofile(Path(scratch, "rows"))
            settings = [f"{key}={value}" for key, value in with_small_k(params, y).items()]
            output, peak = binary(
                "kernels", method, runs, "rows", x.shape[1], test_rows, *settings, cwd=scratch
            )
            times |= {name: float(output), "peak": max(peak, times["peak"])}
    return times


def python(call: Callable[[Floats, Labels], object], sets: Sets, runs: int) -> Times:
    """Leaves out the sets on which `call` gives up."""
    times = {}
    for name, x, y in sets():
        try:
            times[name] = median_of(runs, partial(call, x, y))
        except (ValueError, RuntimeError, IndexError):
            continue
    return times


def resampler(path: str, sets: Sets, runs: int, **params: Any) -> Times:
    make = pkgutil.resolve_name(path)
    samplers: dict[int, Any] = {}

    def resample(x: Floats, y: Labels) -> object:
        if id(y) not in samplers:
            samplers.clear()
            samplers[id(y)] = make(**with_small_k(params, y)), y
        return samplers[id(y)][0].fit_resample(x, y)

    return python(resample, sets, runs)


def smote_variant(name: str, **params: Any) -> Any:
    import logging

    import smote_variants

    logging.getLogger("smote_variants").setLevel(logging.ERROR)
    return SimpleNamespace(fit_resample=smote_variants.MulticlassOversampling(name, params).sample)


def smote_then(kind: str, k_neighbors: int, n_jobs: int) -> Any:
    from imblearn.over_sampling import SMOTE

    return pkgutil.resolve_name(kind)(smote=SMOTE(k_neighbors=k_neighbors), n_jobs=n_jobs)


def r_fits(sets: Sets) -> Times:
    names, jobs = zip(
        *((name, TreeJob(x, y, int(y.max()) + 1, x[:1])) for name, x, y in sets()), strict=True
    )
    answers = r_c50(jobs * 3, scores=False)
    return {
        name: statistics.median(answer.fit_seconds for answer in answers[i :: len(jobs)])
        for i, name in enumerate(names)
    }


def experiment(text: str, *flags: object) -> Times:
    """The whole command with a cold cache, reading and reporting included."""
    peaks = []

    def run() -> None:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "e.toml").write_text(text)
            peaks.append(binary("skewbench", "e.toml", *flags, cwd=scratch)[1])

    return {"all": median_of(RUNS, run), "peak": max(peaks)}


def nested_cv(names: list[str], classifier: str, grid: dict[str, list[int]]) -> Times:
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import Pipeline
    from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
    from sklearn.preprocessing import MinMaxScaler

    steps = [
        ("scale", MinMaxScaler()),
        ("smote", SMOTE()),
        ("model", pkgutil.resolve_name(classifier)()),
    ]
    search = GridSearchCV(
        Pipeline(steps), grid, scoring="balanced_accuracy", cv=3, error_score="raise"
    )
    run = partial(cross_val_predict, search, cv=StratifiedKFold(10, shuffle=True), n_jobs=CORES)
    sets = [load(name) for name in names]
    return {"all": median_of(RUNS, lambda: [run(x, y) for x, y in sets])}


def _tune_ccr_and_c50(names: list[str], energies: list[float], share: int) -> float:
    """One core's share of the outer folds. R's start-up is not counted."""
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.model_selection import StratifiedKFold
    from sklearn.preprocessing import MinMaxScaler

    def job(x: Floats, y: Labels, test: Floats, energy: float) -> TreeJob:
        scaler = MinMaxScaler().fit(x)
        rows, labels = smote_variant("CCR", energy=energy).fit_resample(scaler.transform(x), y)
        return TreeJob(rows, labels.astype(np.int64), int(y.max()) + 1, scaler.transform(test))

    x, y = load("wine")
    start_up = median_of(2, lambda: r_c50([job(x, y, x, 1)], scores=False))
    started = clock()
    outer = []
    for x, y in map(load, names):
        folds = list(StratifiedKFold(10, shuffle=True, random_state=0).split(x, y))
        outer += [(x[train], y[train], x[test]) for train, test in folds[share::CORES]]
    inner = [
        (x[a], y[a], x[b], y[b]) for x, y, _ in outer for a, b in StratifiedKFold(3).split(x, y)
    ]
    answers = iter(
        r_c50([job(x, y, test, e) for x, y, test, _ in inner for e in energies], scores=False)
    )
    scores = [
        balanced_accuracy_score(truth, next(answers).labels)
        for *_, truth in inner
        for _ in energies
    ]
    best = np.reshape(scores, (len(outer), 3, -1)).mean(axis=1).argmax(axis=1)
    r_c50(
        [job(*fold, energies[choice]) for fold, choice in zip(outer, best, strict=True)],
        scores=False,
    )
    return clock() - started - 2 * start_up


def tuned_ccr_and_c50(names: list[str], energies: list[float]) -> Times:
    from joblib import Parallel, delayed

    shares = Parallel(CORES)(
        delayed(_tune_ccr_and_c50)(names, energies, share) for share in range(CORES)
    )
    return {"all": sum(shares) if BY_CPU else max(shares)}
