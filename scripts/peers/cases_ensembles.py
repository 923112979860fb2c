"""What the benchmark times of the ensembles.

imbalanced-ensemble's side runs this file with the Python in $IMBENS_PYTHON.
"""

import json
import sys
import warnings
from functools import partial
from typing import Any, NamedTuple

import sides
from cases import Case, Sides, blobs, suite, with_either_threads
from common import Floats, Labels
from peer_ensembles import KEEL, PEERS, make, needs_imbens
from sides import CORES, Sets, Times

LIBRARIES = {
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "imbens": "imbalanced-ensemble",
}


class Work(NamedTuple):
    sets: Sets
    goal: str
    peer_runs: int
    # In place of the default number of members, with which a peer could take minutes.
    members: int | None = None


WORK = {
    "KEEL": Work(suite(KEEL), "20x", 2),
    "100,000 x 20, 10 members": Work(blobs(100_000, 20), "5x", 1, members=10),
}


def peer(method: str, title: str, n_jobs: int) -> Times:
    work = WORK[title]
    model = make(PEERS[method], 0)
    wanted = {"n_jobs": n_jobs, "n_estimators": work.members}
    known = model.get_params()
    model.set_params(**{key: value for key, value in wanted.items() if value and key in known})
    return sides.python(model.fit, work.sets, work.peer_runs)


def peer_in_its_environment(method: str, title: str, n_jobs: int) -> Times:
    return sides.with_imbens(__file__, method, title, str(n_jobs))


def through_python(method: str, sets: Sets, **params: Any) -> Times:
    import skewbench

    def fit(x: Floats, y: Labels) -> object:
        return skewbench.CLASSIFIERS[method](**params).fit(x, y)

    return sides.python(fit, sets, 3)


def case(method: str, title: str) -> Case:
    work = WORK[title]
    size = "boosters" if method == "easy-ensemble" else "trees"
    params: dict[str, Any] = {size: work.members} if work.members else {}
    ours: Sides = {
        "rust": partial(sides.rust, method, work.sets, 3, **params),
        "python": partial(through_python, method, work.sets, **params),
    }
    path = PEERS[method]
    side = peer_in_its_environment if needs_imbens(path) else peer
    library, run = LIBRARIES[path.split(".")[0]], partial(side, method, title)
    peers: Sides = {library: partial(run, n_jobs=CORES)}
    if work.peer_runs > 1:
        peers = with_either_threads(library, run)
    return Case(f"Ensemble {method}, {title}", work.goal, ours, peers)


CASES = [case(method, title) for title in WORK for method in PEERS]

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps(peer(sys.argv[1], sys.argv[2], int(sys.argv[3]))))
