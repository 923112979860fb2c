"""What the fixture script and the benchmark share: the data, and a way to call R."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
Floats = NDArray[np.float64]
Labels = NDArray[np.int64]

SUITE = [
    "automobile", "balance", "car", "cleveland", "contraceptive", "dermatology", "ecoli", "flare",
    "glass", "hayes-roth", "led7digit", "lymphography", "newthyroid", "page-blocks", "thyroid",
    "vehicle", "wine", "winequality-red", "yeast", "zoo",
]  # fmt: skip


def load(name: str) -> tuple[Floats, Labels]:
    """A built-in set, one-hot encoded and min-max scaled, with classes in the order of their text."""
    path = next((ROOT / "datasets").rglob(f"{name}.csv*"))
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    columns = []
    for column in table.columns[:-1]:
        try:
            columns.append(np.array([[float(cell)] for cell in table[column]]))
        except ValueError:
            columns.append(pd.get_dummies(table[column]).to_numpy(float))
    x = np.hstack(columns)
    spans = np.ptp(x, axis=0)
    labels = np.unique(table.iloc[:, -1].to_numpy(str), return_inverse=True)[1]
    return (x - x.min(axis=0)) / np.where(spans > 0, spans, 1), labels.astype(np.int64)


def oversample(x: Floats, y: Labels) -> tuple[Floats, Labels]:
    """Balances by interpolating on a fixed pattern, which the Rust test repeats bit for bit."""
    xs, ys = [x], [y]
    for label in np.unique(y):
        own = x[y == label]
        j = np.arange(np.bincount(y).max() - len(own))
        seeds, partners = own[j % len(own)], own[(7 * j + 3) % len(own)]
        xs.append(seeds + ((37 * j + 11) % 101 / 101)[:, None] * (partners - seeds))
        ys.append(np.full(len(j), label))
    return np.vstack(xs), np.concatenate(ys)


class TreeJob(NamedTuple):
    x: Floats
    y: Labels
    classes: int
    test: Floats
    weights: Floats | None = None


class TreeAnswer(NamedTuple):
    labels: Labels
    scores: Floats
    fit_seconds: float


def r_c50(jobs: Sequence[TreeJob], *, scores: bool = True) -> list[TreeAnswer]:
    """Fits and predicts with R's C50, all in one R process. Doubles cross as bytes, exactly."""
    with tempfile.TemporaryDirectory() as scratch:
        source, result = Path(scratch, "in"), Path(scratch, "out")
        with source.open("wb") as file:
            for job in jobs:
                weights = np.empty(0) if job.weights is None else job.weights
                sizes = [*job.x.shape, job.classes, len(job.test), len(weights), scores]
                for part in [sizes, job.x.T, job.y, job.test.T, weights]:
                    np.asarray(part, dtype=float).tofile(file)
        script = Path(__file__).with_name("c50.R")
        subprocess.run([os.environ.get("RSCRIPT", "Rscript"), script, source, result], check=True)
        values = np.fromfile(result)
    answers = []
    for job in jobs:
        ends = np.cumsum([1, len(job.test), len(job.test) * job.classes * scores])
        seconds, labels, found, values = np.split(values, ends)
        answers.append(
            TreeAnswer(labels.astype(np.int64), found.reshape(job.classes, -1).T, seconds[0])
        )
    return answers
