"""Time the paper's search in two builds of skewbench, and check that their scores are the same.

Usage: python scripts/peers/versions.py OLD NEW [RUNS]

It prints median CPU time, which other work on the machine disturbs far less than wall time.
"""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

C50 = "{ name = 'c5.0' }"
KNN = "{ name = 'knn', k = [1, 3, 5, 7, 9, 11] }"
NAIVE_BAYES = "{ name = 'naive-bayes' }"
MLP = "{ name = 'mlp', iterations = { from = 100, to = 1000, step = 100 } }"
SMALL_SETS = ("cleveland", "dermatology", "ecoli", "glass", "led7digit", "vehicle")
SCORE_COLUMNS = ["dataset", "sampler", "classifier", "noise", "fold", "avacc", "confusion"]


class Work(NamedTuple):
    name: str
    classifiers: list[str]
    noise: float = 0
    budget: int = 160
    datasets: tuple[str, ...] = ("@mc-ccr",)


class Outcome(NamedTuple):
    cpu_seconds: float
    scores: list[list[str]]


WORKS = [
    Work("One repeat of Table 4", [C50]),
    Work("Its grids at 15% noise, with C5.0, k-NN and naive Bayes", [C50, KNN, NAIVE_BAYES], 0.15),
    Work("Its grids with the MLP, at a budget of 16, on six sets", [MLP], 0, 16, SMALL_SETS),
]


def experiment(program: str, work: Work) -> str:
    """Table 4's samplers, as `program` writes them out, with the work's classifiers and noise."""
    table4 = subprocess.check_output([program, "init", "table4"], text=True)
    samplers = [part for part in table4.split("\n\n") if "[[samplers]]" in part]
    keys = [
        f"datasets = {list(work.datasets)}",
        "validation.repeats = 1",
        f"tuning.budget = {work.budget}",
        f"noise.levels = [{work.noise}]",
        f"classifiers = [{', '.join(work.classifiers)}]",
    ]
    return "\n".join(keys + samplers)


def run(program: str, text: str) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "e.toml").write_text(text)
        command = [program, "e.toml", "--jobs", "1"]
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(command, cwd=scratch, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            raise RuntimeError(f"{program} failed")
        with Path(scratch, "results/e/folds.csv").open(newline="") as file:
            scores = [[row[name] for name in SCORE_COLUMNS] for row in csv.DictReader(file)]
    return Outcome(usage.ru_utime + usage.ru_stime, sorted(scores))


def main() -> None:
    programs = [str(Path(path).resolve()) for path in sys.argv[1:3]]
    runs = int(sys.argv[3]) if len(sys.argv) > 3 else 3
    print("| Work | Old | New | Ratio |\n|:--|--:|--:|--:|")
    for work in WORKS:
        texts = [experiment(programs[0], work)] * 2
        with ThreadPoolExecutor(2) as side_by_side:
            pairs = [list(side_by_side.map(run, programs, texts)) for _ in range(runs)]
        if any(old.scores != new.scores for old, new in pairs):
            raise RuntimeError(f"{work.name}: the scores differ")
        old, new = (statistics.median(pair[side].cpu_seconds for pair in pairs) for side in (0, 1))
        print(f"| {work.name} | {old:.0f} s | {new:.0f} s | {old / new:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
