"""The sets of `@keel-binary`, as the samplers' fixtures and benchmark use them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from common import ROOT, Floats, Labels

# Sets without categories.
NUMERIC = [
    "dermatology-6", "ecoli-0-1-4-7_vs_2-3-5-6", "ecoli1", "ecoli3", "glass-0-1-6_vs_2", "glass0",
    "glass1", "haberman", "led7digit-0-2-4-5-6-7-8-9_vs_1", "new-thyroid1", "page-blocks-1-3_vs_4",
    "pima", "vehicle0", "vehicle1", "vowel0", "winequality-red-8_vs_6", "wisconsin",
    "yeast-0-3-5-9_vs_7-8", "yeast-0-5-6-7-9_vs_4", "yeast-2_vs_4",
]  # fmt: skip
# Those with categories and enough rare rows for imbalanced-learn. The car sets have no numbers.
CATEGORICAL = [
    "abalone-17_vs_7-8-9-10", "abalone-19_vs_10-11-12-13", "abalone-20_vs_8-9-10",
    "abalone-21_vs_8", "abalone-3_vs_11", "abalone19", "abalone9-18", "car-good", "car-vgood",
    "flare-F", "kddcup-buffer_overflow_vs_back", "kddcup-guess_passwd_vs_satan",
    "kddcup-land_vs_portsweep", "kddcup-land_vs_satan", "kddcup-rootkit-imap_vs_back",
    "kr-vs-k-one_vs_fifteen", "kr-vs-k-three_vs_eleven", "kr-vs-k-zero-one_vs_draw",
    "kr-vs-k-zero_vs_eight", "kr-vs-k-zero_vs_fifteen",
]  # fmt: skip


class Coded(NamedTuple):
    """Min-max scaled numbers, and codes for categories."""

    x: Floats
    y: Labels
    # The number of levels, by column.
    categories: dict[int, int]


def load_coded(name: str) -> Coded:
    [path] = (ROOT / "datasets").rglob(f"{name}.csv*")
    table = pd.read_csv(path, float_precision="round_trip")
    columns, categories = [], {}
    for at, (_, column) in enumerate(table.iloc[:, :-1].items()):
        if column.dtype.kind in "if":
            columns.append((column - column.min()) / (np.ptp(column) or 1))
        else:
            codes, levels = column.factorize(sort=True)
            columns.append(codes)
            categories[at] = len(levels)
    labels = (table.iloc[:, -1] == "positive").to_numpy(np.int64)
    return Coded(np.column_stack(columns).astype(float), labels, categories)
