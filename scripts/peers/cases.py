"""What the benchmark times."""

import pkgutil
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sides
from common import ROOT, SUITE, Floats, Labels, load, oversample
from sides import CORES, Sets, Times

__all__ = ["CASES", "Case", "Times"]
Sides = dict[str, Callable[[], Times]]


class Case(NamedTuple):
    name: str
    goal: str
    ours: Sides
    peers: Sides


def suite(names: list[str] = SUITE, *, balanced: bool = False) -> Sets:
    return lambda: (
        (name, *(oversample(*load(name)) if balanced else load(name))) for name in names
    )


def blobs(rows: int, columns: int, shares: tuple[float, ...] = (0.9, 0.07, 0.03)) -> Sets:
    """Overlapping Gaussian classes with no low-dimensional structure, min-max scaled."""

    def make() -> Iterator[tuple[str, Floats, Labels]]:
        rng = np.random.default_rng(1)
        y = rng.choice(len(shares), rows, p=shares)
        x = rng.normal(size=(rows, columns))
        x += rng.normal(0, 0.5, (len(shares), columns))[y]
        x -= x.min(axis=0)
        x /= x.max(axis=0)
        yield "all", x, y

    return make


def experiment(names: list[str], sampler: str, classifier: str) -> Sides:
    text = f"datasets = {names}\nmetrics = ['avacc']\nsamplers = [{sampler}]\nclassifiers = [{classifier}]"
    return {"command": partial(sides.experiment, text, "--repeats", 1)}


def nested(title: str, goal: str, names: list[str], ours: str, theirs: str) -> Case:
    if ours == "knn":
        ks = [1, 3, 5, 7, 9, 11]
        methods, grid = (
            ("{ name = 'smote' }", f"{{ name = 'knn', k = {ks} }}"),
            {"model__n_neighbors": ks},
        )
    else:
        ks = [1, 2, 3, 4, 5, 6]
        methods, grid = (
            (f"{{ name = 'smote', k = {ks} }}", f"{{ name = '{ours}' }}"),
            {"smote__k_neighbors": ks},
        )
    peers: Sides = {"imbalanced-learn, GridSearchCV": partial(sides.nested_cv, names, theirs, grid)}
    return Case(f"Nested CV, SMOTE and {title}", goal, experiment(names, *methods), peers)


def scikit_learn(
    path: str, sets: Sets, runs: int, *, predict: bool = False, **params: Any
) -> Times:
    make = pkgutil.resolve_name(f"sklearn.{path}")

    def work(x: Floats, y: Labels) -> object:
        model = make(**params).fit(x, y)
        return model.predict(x) if predict else model

    return sides.python(work, sets, runs)


def our_sampler(name: str, sets: Sets, runs: int, **params: Any) -> Sides:
    def through_python() -> Times:
        import skewbench

        return sides.resampler(
            f"skewbench:{skewbench.SAMPLERS[name].__name__}", sets, runs, **params
        )

    return {"rust": partial(sides.rust, name, sets, runs, **params), "python": through_python}


def with_either_threads(name: str, side: Callable[..., Times]) -> Sides:
    """On small sets a peer's threads can cost more than they save."""
    return {name: partial(side, n_jobs=CORES), f"{name} on one thread": partial(side, n_jobs=1)}


def imblearn(path: str, sets: Sets, runs: int = 3, **params: Any) -> Sides:
    path = f"imblearn.{path}"
    if "combine" in path:
        path, params = "sides:smote_then", {"k_neighbors": "k", "kind": path, "n_jobs": CORES}
    side = partial(sides.resampler, path, sets, runs, **params)
    # Only small sets run several times.
    if "n_jobs" in params and runs > 1:
        return with_either_threads("imbalanced-learn", side)
    return {"imbalanced-learn": side}


def variant(kind: str, sets: Sets, runs: int = 2) -> Sides:
    return {
        "smote-variants": partial(sides.resampler, "sides:smote_variant", sets, runs, name=kind)
    }


def sampler(name: str, peers: Sides, **params: Any) -> Case:
    return Case(f"Sampler {name}", "10x", our_sampler(name, suite(), 9, **params), peers)


def faiss_flat(x: Floats, _: Labels) -> object:
    import faiss

    index, rows = faiss.IndexFlatL2(x.shape[1]), x.astype(np.float32)
    index.add(rows)
    return index.search(rows, 6)


def scikit_learn_neighbours(algorithm: str, x: Floats, _: Labels) -> object:
    from sklearn.neighbors import NearestNeighbors

    return NearestNeighbors(n_neighbors=5, algorithm=algorithm, n_jobs=CORES).fit(x).kneighbors()


def neighbours(columns: int) -> Case:
    sets = blobs(100_000, columns)
    search = partial(scikit_learn_neighbours, "kd_tree" if columns <= 8 else "brute")
    peers: Sides = {
        "faiss": partial(sides.python, faiss_flat, sets, 1),
        "scikit-learn": partial(sides.python, search, sets, 1),
    }
    return Case(
        f"Exact neighbours, 100,000 x {columns}",
        "2x",
        {"rust": partial(sides.rust, "neighbors", sets, 1)},
        peers,
    )


def tree_fits(kind: str, sets: Sets) -> list[Case]:
    c50 = partial(
        sides.python,
        lambda x, y: pkgutil.resolve_name("skewbench:C50Classifier")().fit(x, y),
        sets,
        9,
    )
    carts: Sides = {
        name: partial(sides.rust, name, sets, 3) for name in ["linfa-trees", "smartcore"]
    }
    carts["scikit-learn"] = partial(scikit_learn, "tree:DecisionTreeClassifier", sets, 3)
    return [
        Case(
            f"One C5.0 fit, {kind}",
            "50x",
            {"rust": partial(sides.rust, "c5.0", sets, 9), "python": c50},
            {"R": partial(sides.r_fits, sets)},
        ),
        Case(f"One CART fit, {kind}", "3x", {"rust": partial(sides.rust, "cart", sets, 9)}, carts),
    ]


def mlp_iterations() -> Times:
    from sklearn.neural_network import MLPClassifier

    def fit(x: Floats, y: Labels) -> object:
        hidden = (x.shape[1] + int(y.max()) + 1) // 2
        return MLPClassifier(
            [hidden], "logistic", batch_size=len(y), max_iter=100, n_iter_no_change=100
        ).fit(x.astype(np.float32), y)

    return sides.python(fit, suite(), 2)


def classifier(
    title: str, goal: str, sets: Sets, rows: int, ours: dict[str, Any], path: str, **params: Any
) -> Case:
    own: Sides = {"rust": partial(sides.rust, sets=sets, runs=3, test_rows=rows, **ours)}
    side = partial(scikit_learn, path, sets, 3, predict=rows > 0, **params)
    if "n_jobs" in params:
        return Case(title, goal, own, with_either_threads("scikit-learn", side))
    return Case(title, goal, own, {"scikit-learn": side})


# smote-variants fails where two classes are equally large, which rules out many sets.
SLICE, ENERGIES = (
    ["contraceptive", "glass", "newthyroid", "wine", "winequality-red"],
    [0.01, 0.1, 1.0, 10.0],
)
# The sets whose smallest class is large enough for imbalanced-learn in every inner fold.
MEDIUM = [
    "balance",
    "car",
    "cleveland",
    "contraceptive",
    "dermatology",
    "flare",
    "hayes-roth",
    "led7digit",
    "newthyroid",
    "vehicle",
    "wine",
]
LARGE = ["page-blocks", "thyroid"]
# Of origins that no kernel was tuned on.
UNSEEN = ["abalone9-18", "pima", "segment0", "shuttle-c0-vs-c4", "vowel0", "wisconsin"]
SIZES = {"11 sets under 2,000 rows": MEDIUM, "2 sets over 5,000": LARGE, "6 unseen sets": UNSEEN}
NESTED = [
    ("k-NN", "100x", "knn", "sklearn.neighbors:KNeighborsClassifier"),
    ("naive Bayes", "30x", "naive-bayes", "sklearn.naive_bayes:GaussianNB"),
    ("CART", "15x", "cart", "sklearn.tree:DecisionTreeClassifier"),
]
ALL, MILLION, TEN_THOUSAND = suite(), blobs(1_000_000, 20), blobs(10_000, 21, (0.7, 0.3))
TABLE4 = partial(
    sides.experiment, (ROOT / "experiments/table4.toml").read_text(), "--quick", "--jobs"
)

CASES = [
    Case(
        "A slice of Table 4: tuned CCR and C5.0",
        "50x",
        experiment(SLICE, f"{{ name = 'mc-ccr', energy = {ENERGIES} }}", "{ name = 'c5.0' }"),
        {"smote-variants, R": partial(sides.tuned_ccr_and_c50, SLICE, ENERGIES)},
    ),
    *(
        nested(f"{title}, {size}", goal, names, *methods)
        for title, goal, *methods in NESTED
        for size, names in SIZES.items()
    ),
    *tree_fits("raw", ALL),
    *tree_fits("oversampled", suite(balanced=True)),
    Case(
        "MLP, 100 full-batch iterations",
        "4x",
        {"rust": partial(sides.rust, "mlp", ALL, 3)},
        {"scikit-learn": mlp_iterations},
    ),
    classifier(
        "SVM fit and predict, 10,000 x 21",
        "2x",
        TEN_THOUSAND,
        10_000,
        {"method": "svm", "c": 10},
        "svm:SVC",
        C=10,
    ),
    classifier(
        "Random forest fit",
        "2x",
        ALL,
        0,
        {"method": "random-forest"},
        "ensemble:RandomForestClassifier",
        n_jobs=CORES,
    ),
    classifier(
        "Logistic fit",
        "2x",
        ALL,
        0,
        {"method": "logistic"},
        "linear_model:LogisticRegression",
        max_iter=1000,
        tol=1e-6,
    ),
    sampler(
        "smote",
        imblearn("over_sampling:SMOTE", ALL, k_neighbors="k") | variant("SMOTE", ALL),
        k="k",
    ),
    sampler(
        "borderline-smote",
        imblearn("over_sampling:BorderlineSMOTE", ALL, k_neighbors="k")
        | variant("Borderline_SMOTE1", ALL),
        k="k",
    ),
    sampler(
        "adasyn",
        imblearn("over_sampling:ADASYN", ALL, n_neighbors="k") | variant("ADASYN", ALL),
        k="k",
    ),
    sampler(
        "kmeans-smote", imblearn("over_sampling:KMeansSMOTE", ALL) | variant("kmeans_SMOTE", ALL)
    ),
    sampler("cluster-smote", variant("cluster_SMOTE", ALL)),
    sampler("mdo", variant("MDO", ALL), k1=2, k2=5),
    sampler("smote-ipf", variant("SMOTE_IPF", ALL, 1)),
    sampler("mc-ccr", variant("CCR", ALL)),
    sampler("enn", imblearn("under_sampling:EditedNearestNeighbours", ALL, n_jobs=CORES)),
    sampler("tomek", imblearn("under_sampling:TomekLinks", ALL, n_jobs=CORES)),
    sampler("smote-enn", imblearn("combine:SMOTEENN", ALL), k="k"),
    sampler("smote-tomek", imblearn("combine:SMOTETomek", ALL), k="k"),
    sampler("random-over", imblearn("over_sampling:RandomOverSampler", ALL)),
    sampler("random-under", imblearn("under_sampling:RandomUnderSampler", ALL)),
    Case(
        "MC-CCR on thyroid",
        "30x",
        our_sampler("mc-ccr", suite(["thyroid"]), 9),
        variant("CCR", suite(["thyroid"])),
    ),
    Case(
        "Large: SMOTE, 1,000,000 x 20",
        "4x",
        our_sampler("smote", MILLION, 1),
        imblearn("over_sampling:SMOTE", MILLION, 1),
    ),
    Case(
        "Large: SMOTE-ENN, 100,000 x 20",
        "4x",
        our_sampler("smote-enn", blobs(100_000, 20), 1),
        imblearn("combine:SMOTEENN", blobs(100_000, 20), 1),
    ),
    *map(neighbours, [8, 16, 32, 64]),
    Case(
        "Two threads against one, Table 4 --quick",
        "1.85x",
        {"two": partial(TABLE4, 2)},
        {"one thread": partial(TABLE4, 1)},
    ),
    *(
        Case(
            f"Scale: {name}, 1,000,000 x 20",
            "1,694 MB",
            {"rust": partial(sides.rust, name, MILLION, 1)},
            {},
        )
        for name in ["mc-ccr", "mdo", "smom"]
    ),
    Case(
        "Scale: agnes-smote, 50,000 x 20",
        "2,048 MB",
        {"rust": partial(sides.rust, "agnes-smote", blobs(50_000, 20, (0.9, 0.1)), 1)},
        {},
    ),
]
