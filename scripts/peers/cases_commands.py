"""The baselines through the command line, against a script that is already running.

On KEEL sets the work is a cross-validation, and on a large table it is from a CSV file to a file.
imbalanced-ensemble's side runs this file with the Python in $IMBENS_PYTHON.
"""

import json
import pickle
import pkgutil
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cases_boosting
import cases_ensembles
import cases_samplers
import pandas as pd
import peer_ensembles
import sides
from cases import Case, Sides, blobs, with_either_threads
from common import Floats, Labels, load
from keel import CATEGORICAL, NUMERIC, load_coded
from sides import CORES, Sets, Times

FOLDS = 5


class Method(NamedTuple):
    name: str
    settings: dict[str, Any]
    library: str
    make_peer: Callable[[], Any]
    is_sampler: bool = False
    flags: tuple[str, ...] = ()

    def peer(self, threads: int) -> Any:
        peer = self.make_peer()
        return peer.set_params(n_jobs=threads) if "n_jobs" in peer.get_params() else peer

    def table(self) -> str:
        keys = {"name": self.name} | self.settings
        return f"{{ {', '.join(f'{key} = {value!r}' for key, value in keys.items())} }}"


def our_folds(method: Method, names: list[str] = NUMERIC) -> Times:
    """A sampler is followed by naive Bayes, which takes the least time on either side."""
    stages = f"classifier = {method.table()}"
    if method.is_sampler:
        stages = f"sampler = {method.table()}, classifier = 'naive-bayes'"
    return sides.experiment(
        f"datasets = {names}\nmetrics = ['avacc']\npipelines = [{{ {stages} }}]\n"
        f"validation = {{ folds = {FOLDS}, repeats = 1 }}"
    )


def peers_folds(method: Method, n_jobs: int) -> Times:
    from sklearn.naive_bayes import GaussianNB
    from sklearn.preprocessing import MinMaxScaler

    steps = [MinMaxScaler(), method.peer(threads=1), *[GaussianNB()] * method.is_sampler]
    library = "imblearn" if method.is_sampler else "sklearn"
    model = pkgutil.resolve_name(f"{library}.pipeline:make_pipeline")(*steps)
    return time_folds([(model, *load(name)) for name in NUMERIC], n_jobs)


def smote_nc_folds(n_jobs: int) -> Times:
    """The peer's rows come scaled, and its classifier takes the codes of categories as they are."""
    from imblearn.over_sampling import SMOTEN, SMOTENC
    from imblearn.pipeline import make_pipeline
    from sklearn.naive_bayes import GaussianNB

    work = []
    for x, y, categories in map(load_coded, CATEGORICAL):
        peer = SMOTEN() if len(categories) == x.shape[1] else SMOTENC(list(categories))
        work.append((make_pipeline(peer, GaussianNB()), x, y))
    return time_folds(work, n_jobs)


def time_folds(work: list[tuple[Any, Floats, Labels]], n_jobs: int) -> Times:
    from sklearn.model_selection import cross_val_score

    def score_first(count: int) -> None:
        for model, x, y in work[:count]:
            # RUSBoost gives up on some, which only saves it time.
            with suppress(ValueError):
                cross_val_score(model, x, y, scoring="balanced_accuracy", cv=FOLDS, n_jobs=n_jobs)

    score_first(3)
    seconds = sides.median_of(1, partial(score_first, len(work)))
    # Idle workers would keep the benchmark waiting for their output.
    pkgutil.resolve_name("joblib.externals.loky:get_reusable_executor")().shutdown(
        kill_workers=True
    )
    return {"all": seconds}


def with_file(sets: Sets, runs: int, work: Callable[[str], float]) -> Times:
    """`work` gets the folder of `table.csv`, and gives its peak memory if it knows that."""
    [(_, x, y)] = sets()
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        table = pd.DataFrame(x.round(6)).add_prefix("x").assign(label=y)
        table.to_csv(Path(folder, "table.csv"), index=False)
        del x, table
        times = {"all": sides.median_of(runs, lambda: peaks.append(work(folder)))}
    return times | ({"peak": max(peaks)} if any(peaks) else {})


def our_file(method: Method, folder: str) -> float:
    arguments = ["fit", "e.toml", "-o", "model.json"]
    if method.is_sampler:
        settings = [f"--set={key}={value}" for key, value in method.settings.items()]
        settings += method.flags
        arguments = ["resample", "table.csv", "--sampler", method.name, *settings, "-o", "out.csv"]
    experiment = f"datasets = ['table.csv']\npipelines = [{{ classifier = {method.table()} }}]"
    Path(folder, "e.toml").write_text(experiment)
    return sides.binary("skewbench", *arguments, "--overwrite", cwd=folder)[1]


def peers_file(method: Method, folder: str) -> float:
    table = pd.read_csv(Path(folder, "table.csv"))
    labels = table.pop("label").to_numpy()
    peer = method.peer(CORES)
    if method.is_sampler:
        x, y = peer.fit_resample(table.to_numpy(), labels)
        resampled = pd.DataFrame(x, columns=table.columns).assign(label=y)
        resampled.to_csv(Path(folder, "out.csv"), index=False)
    else:
        Path(folder, "model.pickle").write_bytes(pickle.dumps(peer.fit(table.to_numpy(), labels)))
    return 0


def sampler(pair: cases_samplers.Pair) -> Method:
    name, settings, path, _ = pair
    make = partial(_construct, f"imblearn.{path}", **settings)
    return Method(name, settings, "imbalanced-learn", make, is_sampler=True)


def variant(name: str) -> Method:
    def make() -> Any:
        from imblearn import FunctionSampler

        resample = partial(_resample_with_variant, cases_samplers.VARIANTS[name])
        return FunctionSampler(func=resample)

    return Method(name, {}, "smote-variants", make, is_sampler=True)


def _resample_with_variant(name: str, x: Any, y: Any) -> Any:
    return sides.smote_variant(name).fit_resample(x, y)


def _construct(path: str, **params: Any) -> Any:
    return pkgutil.resolve_name(path)(**params)


def ensemble(name: str, members: int | None = None) -> Method:
    path = peer_ensembles.PEERS[name]
    size = "boosters" if name == "easy-ensemble" else "trees"
    ours, theirs = ({size: members}, {"n_estimators": members}) if members else ({}, {})
    library = cases_ensembles.LIBRARIES[path.split(".")[0]]
    return Method(name, ours, library, partial(peer_ensembles.make, path, 0, **theirs))


def title(method: Method) -> str:
    version = method.settings.get("version")
    return f"Command, {method.name}" + (f" version {version}" if version else "")


def on_keel(methods: list[Method], goal: str) -> Case:
    """Each of `methods` is ours beside another peer."""
    peers: Sides = {}
    for method in methods:
        peers |= with_either_threads(method.library, partial(peers_folds, method))
    ours: Sides = {"command": partial(our_folds, methods[0])}
    return Case(f"{title(methods[0])}, KEEL", goal, ours, peers)


def on_file(methods: list[Method], goal: str, size: str, sets: Sets) -> Case:
    ours: Sides = {"command": partial(with_file, sets, 3, partial(our_file, methods[0]))}
    peers: Sides = {
        method.library: partial(with_file, sets, 1, partial(peers_file, method))
        for method in methods
    }
    return Case(f"{title(methods[0])}, {size}", goal, ours, peers)


def large_sampler(method: Method) -> Case:
    rows = cases_samplers.large_rows(method.name, method.settings)
    return on_file([method], "4x", f"{rows:,} x 20", blobs(rows, 20))


def smote_nc_cases() -> list[Case]:
    columns = cases_samplers.LARGE_CATEGORIES
    make = partial(_construct, "imblearn.over_sampling:SMOTENC", categorical_features=columns)
    flags = tuple(f"--categorical=x{column}" for column in columns)
    method = Method("smote-nc", {}, "imbalanced-learn", make, is_sampler=True, flags=flags)
    ours: Sides = {"command": partial(our_folds, method, CATEGORICAL)}
    peers = with_either_threads(method.library, smote_nc_folds)
    return [
        Case(f"{title(method)}, KEEL", "10x", ours, peers),
        on_file([method], "4x", "100,000 x 20", cases_samplers.large_with_categories),
    ]


def routed(case: Case) -> Case:
    elsewhere = [side for side in case.peers if side.startswith("imbalanced-ensemble")]
    moved = {side: partial(sides.with_imbens, __file__, case.name, side) for side in elsewhere}
    return case._replace(peers={**case.peers, **moved})


BOOSTERS = [Method("boosted-trees", {}, *peer) for peer in cases_boosting.PEERS.items()]
SAMPLERS = [*map(sampler, cases_samplers.PAIRS), *map(variant, cases_samplers.VARIANTS)]
LOCAL_CASES = [
    on_keel(BOOSTERS, "5x"),
    *(on_file(BOOSTERS, goal, size, sets) for size, goal, sets, _ in cases_boosting.WORK[1:4]),
    *(on_keel([method], "10x") for method in SAMPLERS),
    *(large_sampler(method) for method in SAMPLERS if method.name != "prowsyn"),
    *smote_nc_cases(),
    *(on_keel([ensemble(name)], "20x") for name in peer_ensembles.PEERS),
    *(
        on_file([ensemble(name, 10)], "5x", "100,000 x 20", cases_samplers.LARGE)
        for name in peer_ensembles.PEERS
    ),
]
CASES = [routed(case) for case in LOCAL_CASES]

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    [chosen] = [case for case in LOCAL_CASES if case.name == sys.argv[1]]
    print(json.dumps(chosen.peers[sys.argv[2]]()))
