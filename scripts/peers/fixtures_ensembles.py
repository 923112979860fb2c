"""Record what the ensembles' peers answer, for crates/ensembles/tests/ensemble_peers.rs.

scripts/make-fixtures runs it once in each of the two environments.
"""

import json
import warnings
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import islice
from typing import Any

import numpy as np
from common import ROOT, SUITE, Floats, Labels, load
from peer_ensembles import KEEL, PEERS, make, needs_imbens
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

Case = dict[str, Any]
# These draw nothing but the order in which tied columns are tried.
REWEIGHTING = ["adaboost", "adauboost", "asymboost"]


def halves(name: str) -> tuple[Floats, Labels, Floats, Labels]:
    x, y = load(name)
    return x[1::2], y[1::2], x[::2], y[::2]


def labels(method: str) -> Iterator[Case]:
    for name in SUITE + KEEL:
        x, y, test, _ = halves(name)
        model = make(PEERS[method], 0)
        if needs_imbens(PEERS[method]):
            # Version 0.2.3 never calls its own step, and takes scikit-learn's plain one instead.
            model._boost = model._boost_discrete
        # Its classes start with equal weights, and rounding alone would decide the tied leaves.
        weighted = method == "adauboost"
        uneven = 0.95 + 37 * np.arange(len(y)) % 101 / 1000
        model.fit(x, y, sample_weight=uneven if weighted else None)
        yield {
            "method": method,
            "dataset": name,
            "weighted": weighted,
            "labels": "".join(map(str, model.predict(test))),
            "confidence": round(model.predict_proba(test).max(axis=1).mean(), 6),
        }


def fits(path: str, x: Floats, y: Labels) -> Iterator[Any]:
    """Skips the seeds at which a peer refuses its own sample, or its own first tree."""
    for seed in range(100):
        try:
            yield make(path, seed).fit(x, y)
        except ValueError:
            continue


def scores(method: str, path: str, **settings: Any) -> Case:
    """Per set, a score for each seed. `settings` make our method equal to the peer's defaults."""
    case: Case = {"method": method, "settings": settings, "auc": {}, "balanced_accuracy": {}}
    # It stops after a few trees, so it is quick and varies most.
    seeds = 24 if path == PEERS["rusboost"] else 4
    for name in KEEL:
        x, y, test, truth = halves(name)
        models = list(islice(fits(path, x, y), seeds))
        aucs = [roc_auc_score(truth, model.predict_proba(test)[:, 1]) for model in models]
        accuracies = [balanced_accuracy_score(truth, model.predict(test)) for model in models]
        case["auc"][name] = np.round(aucs, 4).tolist()
        case["balanced_accuracy"][name] = np.round(accuracies, 4).tolist()
    return case


def write(name: str, cases: Iterable[Case]) -> None:
    lines = (json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
    (ROOT / "crates/ensembles/tests/fixtures" / f"{name}.jsonl").write_text("".join(lines))


def main() -> None:
    warnings.simplefilter("ignore")
    has_imbens = find_spec("imbens") is not None
    library = "imbalanced-ensemble" if has_imbens else "imbalanced-learn"
    methods = [method for method, path in PEERS.items() if needs_imbens(path) == has_imbens]
    # That step of its AdaCost ends up predicting the small class for nearly every row.
    methods = [method for method in methods if method != "adacost"]
    reweighting = [method for method in methods if method in REWEIGHTING]
    write(f"{library}-labels", (case for method in reweighting for case in labels(method)))
    cases = [scores(method, PEERS[method]) for method in methods if method not in REWEIGHTING]
    if has_imbens:
        path = "imbens.ensemble:RUSBoostClassifier"
        cases.append(scores("rusboost", path, replacement=True, early_stop=False))
    write(f"{library}-scores", cases)


if __name__ == "__main__":
    main()
