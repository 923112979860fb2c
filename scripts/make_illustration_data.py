#!/usr/bin/env python3
"""Make the synthetic two-column sets under experiments/data that the illustrations draw."""

import csv
import math
import random
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "experiments" / "data"

Row = tuple[float, float, str]


def blob(label: str, rows: int, x: float, y: float, spread: float) -> list[Row]:
    return [(random.gauss(x, spread), random.gauss(y, spread), label) for _ in range(rows)]


def write(name: str, rows: list[Row], mislabelled: list[Row] | None = None) -> None:
    with (DATA / f"{name}.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["x1", "x2", *(["mislabelled"] if mislabelled else []), "class"])
        for row in rows + (mislabelled or []):
            flag = [int(row in mislabelled)] if mislabelled else []
            writer.writerow([f"{row[0]:.3f}", f"{row[1]:.3f}", *flag, row[2]])


def main() -> None:
    random.seed(1)
    radii = [0.45, 0.65, 0.85, 1.2, 1.25, 1.3, 1.4, 1.45, 1.5, 1.55]
    spiral = [
        (r * math.cos(2.4 * i), r * math.sin(2.4 * i), "majority") for i, r in enumerate(radii)
    ]
    write("one-sphere", [*spiral, (0, 0, "minority")])

    rare = [(-0.6, 0.5), (0.9, -0.7), (1.7, 1.1), (3.1, 2.6), (3.6, -0.4), (-1.4, -1.5)]
    write("two-classes", blob("majority", 60, 0, 0, 1.1) + [(x, y, "minority") for x, y in rare])

    larger = blob("A", 60, 0, 0, 0.9) + blob("B", 36, 3.2, 0.2, 0.8)
    write("four-classes", larger + blob("C", 10, 1.5, 1.3, 0.7) + blob("D", 6, 1.6, -1.9, 0.5))

    first = blob("B", 20, -3.6, 2.6, 0.5) + blob("B", 3, 3.2, 3.4, 0.3)
    second = blob("C", 16, 2.7, -1.7, 0.6) + blob("C", 1, -3.6, -3.2, 0.1)
    wrong = blob("B", 2, 0, -0.4, 0.8) + blob("C", 2, -0.2, 0.5, 0.8)
    write("noisy-classes", blob("A", 150, 0, 0, 1.2) + first + second, wrong)

    clusters = blob("minority", 22, -3.2, 1.8, 0.5) + blob("minority", 8, 3.0, 2.2, 0.45)
    strays = blob("minority", 4, 2.4, -3.0, 0.35) + blob("minority", 3, 0, 0, 0.7)
    write("minority-clusters", blob("majority", 170, 0, 0, 1.15) + clusters + strays)


if __name__ == "__main__":
    main()
