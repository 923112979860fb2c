"""What the benchmark times of boosted trees: 100 rounds of 31 leaves, with 255 bins.

Run alone, it prints each side's held-out log-loss, to show that the times buy the same model.
"""

import pkgutil
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import sides
from cases import Case, Sides, blobs
from common import Floats, Labels
from sides import CORES, Sets


def ours() -> Any:
    return pkgutil.resolve_name("skewbench:BoostedTreesClassifier")()


def lightgbm() -> Any:
    return pkgutil.resolve_name("lightgbm:LGBMClassifier")(n_jobs=CORES, verbose=-1)


def xgboost() -> Any:
    return pkgutil.resolve_name("xgboost:XGBClassifier")(
        n_estimators=100,
        learning_rate=0.1,
        grow_policy="lossguide",
        max_leaves=31,
        max_depth=0,
        max_bin=255,
        n_jobs=CORES,
    )


def scikit_learn() -> Any:
    make = pkgutil.resolve_name("sklearn.ensemble:HistGradientBoostingClassifier")
    return make(early_stopping=False)


PEERS = {"LightGBM": lightgbm, "XGBoost": xgboost, "scikit-learn": scikit_learn}


def one_hot(rows: int, columns: int, levels: int) -> Sets:
    """Five numbers and so many columns of categories, each of which shifts the odds of class 1."""

    def make() -> Iterator[tuple[str, Floats, Labels]]:
        rng = np.random.default_rng(1)
        numbers = rng.random((rows, 5))
        codes = rng.integers(levels, size=(rows, columns))
        x = np.hstack([numbers, np.eye(levels)[codes].reshape(rows, -1)])
        log_odds = x @ rng.normal(0, 0.5, x.shape[1]) + rng.logistic(size=rows)
        yield "all", x, (log_odds > np.quantile(log_odds, 0.9)).astype(np.int64)

    return make


def case(title: str, goal: str, sets: Sets, runs: int) -> Case:
    def fit(make: Callable[[], Any]) -> sides.Times:
        return sides.python(lambda x, y: make().fit(x, y), sets, runs)

    own: Sides = {
        "rust": partial(sides.rust, "boosted-trees", sets, runs),
        "python": partial(fit, ours),
    }
    peers: Sides = {name: partial(fit, make) for name, make in PEERS.items()}
    peers["hessboost"] = partial(sides.rust, "hessboost", sets, runs)
    return Case(f"Boosted trees, {title}", goal, own, peers)


TWO, TEN = (0.9, 0.1), (0.3, 0.2, 0.15, 0.1, 0.08, 0.06, 0.05, 0.03, 0.02, 0.01)
WORK = [
    ("900 x 10", "5x", blobs(900, 10, TWO), 9),
    ("200,000 x 35", "2x", blobs(200_000, 35, TWO), 3),
    ("1,000,000 x 35", "2x", blobs(1_000_000, 35, TWO), 3),
    ("200,000 x 35, ten classes", "2x", blobs(200_000, 35, TEN), 1),
    ("50,000 x 505, one-hot", "2x", one_hot(50_000, 20, 25), 3),
]
CASES = [case(*work) for work in WORK]


def print_log_losses() -> None:
    from sklearn.metrics import log_loss

    for title, _, sets, _ in WORK:
        for _, x, y in sets():
            held = np.arange(len(y)) % 5 == 0
            for name, make in ({"skewbench": ours} | PEERS).items():
                scores = make().fit(x[~held], y[~held]).predict_proba(x[held])
                print(f"{title}: {name} {log_loss(y[held], scores):.4f}", flush=True)


if __name__ == "__main__":
    print_log_losses()
