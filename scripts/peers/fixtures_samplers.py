"""Records what imbalanced-learn and smote-variants do, for crates/samplers/tests/baseline_peers.rs.

Run it with scripts/make-fixtures.
"""

import json
import logging
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import smote_variants
from common import ROOT, Floats, Labels, load
from imblearn import over_sampling as over
from imblearn import under_sampling as under
from keel import CATEGORICAL, NUMERIC, Coded, load_coded
from scipy.spatial.distance import cdist

FIXTURES = ROOT / "crates/samplers/tests/fixtures"
Record = dict[str, Any]
Resample = Callable[[Coded, int], tuple[Floats, Labels]]

EXACT: list[tuple[str, Record, Any]] = [
    ("near-miss", {}, under.NearMiss()),
    ("near-miss", {"version": 2}, under.NearMiss(version=2)),
    ("near-miss", {"version": 3}, under.NearMiss(version=3)),
    (
        "near-miss",
        {"version": 3, "k": 2, "m": 5},
        under.NearMiss(version=3, n_neighbors=2, n_neighbors_ver3=5),
    ),
    ("ncr", {}, under.NeighbourhoodCleaningRule()),
    (
        "ncr",
        {"k": 4, "threshold": 3},
        under.NeighbourhoodCleaningRule(n_neighbors=4, threshold_cleaning=3),
    ),
    ("renn", {}, under.RepeatedEditedNearestNeighbours()),
    (
        "renn",
        {"k": 5, "rule": "majority"},
        under.RepeatedEditedNearestNeighbours(n_neighbors=5, kind_sel="mode"),
    ),
    ("all-knn", {}, under.AllKNN()),
    ("all-knn", {"past_smallest": True}, under.AllKNN(allow_minority=True)),
    ("all-knn", {"k": 6, "rule": "majority"}, under.AllKNN(n_neighbors=6, kind_sel="mode")),
]


def without_ties(x: Floats) -> Floats:
    """Shifts each value a little, on a pattern that the Rust test repeats."""
    place = np.arange(x.size).reshape(x.shape)
    return np.asarray(x + (7919 * place * place + place) % 1_000_003 / 1e9)


def kept_rows() -> Iterator[Record]:
    for name in ["contraceptive", "glass", "haberman", "newthyroid", "vehicle", "yeast", "yeast1"]:
        x, y = load(name)
        for method, settings, peer in EXACT:
            peer.fit_resample(without_ties(x), y)
            flags = np.isin(np.arange(len(y)), peer.sample_indices_)
            kept = np.packbits(flags).tobytes().hex()
            yield {"dataset": name, "method": method, "settings": settings, "kept": kept}


def imblearn(kind: Any) -> Resample:
    return lambda data, seed: kind(random_state=seed).fit_resample(data.x, data.y)


def variant(kind: Any) -> Resample:
    return lambda data, seed: kind(random_state=seed).sample(data.x, data.y)


def smote_nc(data: Coded, seed: int) -> tuple[Floats, Labels]:
    if len(data.categories) == data.x.shape[1]:
        return imblearn(over.SMOTEN)(data, seed)
    x, y = over.SMOTENC(list(data.categories), random_state=seed).fit_resample(data.x, data.y)
    return x, y


RANDOM: list[tuple[str, Record, Resample]] = [
    ("oss", {}, imblearn(under.OneSidedSelection)),
    ("cnn", {}, imblearn(under.CondensedNearestNeighbour)),
    ("cluster-centroids", {}, imblearn(under.ClusterCentroids)),
    ("instance-hardness", {}, imblearn(under.InstanceHardnessThreshold)),
    ("svm-smote", {}, imblearn(over.SVMSMOTE)),
    ("smote-nc", {}, smote_nc),
    ("prowsyn", {}, variant(smote_variants.ProWSyn)),
    *(
        (
            "polynom-fit",
            {"topology": name},
            variant(getattr(smote_variants, f"polynom_fit_SMOTE_{name}")),
        )
        for name in ["star", "bus", "mesh", "poly"]
    ),
]
SEEDS = {"cnn": 3, "instance-hardness": 3}


def one_hot(x: Floats, categories: dict[int, int]) -> Floats:
    return np.column_stack(
        [
            np.eye(categories[at])[column.astype(int)] if at in categories else column
            for at, column in enumerate(x.T)
        ]
    )


def balanced_accuracy(x: Floats, y: Labels, test: Floats, truth: Labels) -> float:
    """Of a vote of the three nearest rows and all that tie with them, so row order has no say."""
    squares = cdist(test, x, "sqeuclidean")
    votes = squares <= np.partition(squares, 2)[:, [2]] + 1e-9
    labels = 2 * (votes @ y) > votes.sum(axis=1)
    return float(np.mean([np.mean(labels[truth == label] == label) for label in [0, 1]]))


def outcome(resample: Resample, data: Coded, seed: int) -> list[float]:
    """Resamples every other row of each class, and tests on the rest."""
    is_training = np.zeros(len(data.y), dtype=bool)
    for label in [0, 1]:
        is_training[np.flatnonzero(data.y == label)[::2]] = True
    x, y = resample(data._replace(x=data.x[is_training], y=data.y[is_training]), seed)
    x = one_hot(x, data.categories)
    test = one_hot(data.x[~is_training], data.categories)
    spreads = [np.sqrt(x[y == label].var(axis=0).sum()) for label in [0, 1]]
    return [balanced_accuracy(x, y, test, data.y[~is_training]), len(y), sum(spreads)]


def scores() -> Iterator[Record]:
    for method, settings, resample in RANDOM:
        means = {}
        for name in CATEGORICAL if method == "smote-nc" else NUMERIC:
            data = load_coded(name)
            outcomes = [outcome(resample, data, seed) for seed in range(SEEDS.get(method, 8))]
            means[name] = np.mean(outcomes, axis=0).round(4).tolist()
        yield {"method": method, "settings": settings, "score, rows, spread": means}


def main() -> None:
    logging.getLogger("smote_variants").setLevel(logging.ERROR)
    for name, records in [("kept-rows", kept_rows()), ("keel-scores", scores())]:
        lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in records)
        (FIXTURES / f"{name}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
