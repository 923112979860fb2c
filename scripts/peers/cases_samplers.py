"""The benchmark's cases for the standard baselines among the samplers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import sides
from cases import Case, Sides, blobs, imblearn, our_sampler
from common import Floats, Labels
from keel import CATEGORICAL, NUMERIC, load_coded
from sides import CORES, Sets, Times

__all__ = ["CASES"]

PARALLEL = {"n_jobs": CORES}
# Our name and settings; then imbalanced-learn's class and what else it needs.
Pair = tuple[str, dict[str, Any], str, dict[str, Any]]
PAIRS: list[Pair] = [
    *(("near-miss", {"version": v}, "under_sampling:NearMiss", PARALLEL) for v in [1, 2, 3]),
    ("ncr", {}, "under_sampling:NeighbourhoodCleaningRule", PARALLEL),
    ("renn", {}, "under_sampling:RepeatedEditedNearestNeighbours", PARALLEL),
    ("all-knn", {}, "under_sampling:AllKNN", PARALLEL),
    ("oss", {}, "under_sampling:OneSidedSelection", PARALLEL),
    ("cnn", {}, "under_sampling:CondensedNearestNeighbour", {}),
    ("cluster-centroids", {}, "under_sampling:ClusterCentroids", {}),
    ("instance-hardness", {}, "under_sampling:InstanceHardnessThreshold", PARALLEL),
    ("svm-smote", {}, "over_sampling:SVMSMOTE", {}),
]
VARIANTS = {"prowsyn": "ProWSyn", "polynom-fit": "polynom_fit_SMOTE_star"}
LARGE = blobs(100_000, 20)
LARGE_CATEGORIES = [0, 1, 2, 3, 4]


def keel_sets() -> Iterator[tuple[str, Floats, Labels]]:
    for name in NUMERIC:
        x, y, _ = load_coded(name)
        yield name, x, y


def against_imblearn(pair: Pair, size: str, goal: str, sets: Sets, runs: int) -> Case:
    name, settings, path, options = pair
    title = " ".join([name, *(f"{key} {value}" for key, value in settings.items())])
    ours = our_sampler(name, sets, runs, **settings)
    peers = imblearn(path, sets, runs, **settings, **options)
    return Case(f"Sampler {title}, {size}", goal, ours, peers)


def large_rows(name: str, settings: dict[str, Any]) -> int:
    """At 100,000 rows the peer's NearMiss-2 holds over 4 GB, and its CNN refits thousands of times."""
    return 10_000 if name == "cnn" or settings == {"version": 2} else 100_000


def large_against_imblearn(pair: Pair) -> Case:
    name, settings, *_ = pair
    rows = large_rows(name, settings)
    runs = 3 if name == "near-miss" else 1
    return against_imblearn(pair, f"{rows:,} x 20", "4x", blobs(rows, 20), runs)


def against_smote_variants(name: str, size: str, goal: str, sets: Sets, runs: int) -> Case:
    peer = partial(sides.resampler, "sides:smote_variant", sets, runs, name=VARIANTS[name])
    ours = our_sampler(name, sets, runs)
    return Case(f"Sampler {name}, {size}", goal, ours, {"smote-variants": peer})


def smote_nc_on_keel(path: str) -> Times:
    times: Times = {}
    for name in CATEGORICAL:
        x, y, categories = load_coded(name)
        one_set = partial(iter, [(name, x, y)])
        if path.startswith("imblearn") and len(categories) == x.shape[1]:
            times |= sides.resampler("imblearn.over_sampling:SMOTEN", one_set, 3)
        else:
            times |= sides.resampler(path, one_set, 3, categorical_features=list(categories))
    return times


def large_with_categories() -> Iterator[tuple[str, Floats, Labels]]:
    for name, x, y in LARGE():
        x[:, LARGE_CATEGORIES] = np.floor(10 * x[:, LARGE_CATEGORIES])
        yield name, x, y


def smote_nc(size: str, goal: str, side: Any) -> Case:
    """Only through Python, as the Rust side has no way to name categories."""
    ours: Sides = {"python": partial(side, "skewbench:SMOTENC")}
    peers: Sides = {"imbalanced-learn": partial(side, "imblearn.over_sampling:SMOTENC")}
    return Case(f"Sampler smote-nc, {size}", goal, ours, peers)


CASES = [
    *(against_imblearn(pair, "KEEL", "10x", keel_sets, 3) for pair in PAIRS),
    *(against_smote_variants(name, "KEEL", "10x", keel_sets, 3) for name in VARIANTS),
    smote_nc("KEEL", "10x", smote_nc_on_keel),
    *map(large_against_imblearn, PAIRS),
    # At this size the peer's ProWSyn asks for over a terabyte.
    against_smote_variants("polynom-fit", "100,000 x 20", "4x", LARGE, 1),
    smote_nc(
        "100,000 x 20",
        "4x",
        partial(
            sides.resampler,
            sets=large_with_categories,
            runs=1,
            categorical_features=LARGE_CATEGORIES,
        ),
    ),
]
