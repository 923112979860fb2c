"""Record what R's C50, scikit-learn, imbalanced-learn, SciPy and others answer, for the Rust tests.

Run it with scripts/make-fixtures. Each test rebuilds the same input from datasets/.
"""

import json
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import baycomp
import numpy as np
import pycm
from common import ROOT, SUITE, Floats, Labels, TreeJob, load, oversample, r_c50
from imblearn.over_sampling import BorderlineSMOTE
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks
from mlxtend.evaluate import combined_ftest_5x2cv
from scipy import stats
from scipy.cluster import hierarchy
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import TargetEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

Case = dict[str, Any]
WITHOUT_TIES = ["glass", "newthyroid", "vehicle", "wine"]


def digits(labels: Iterable[Any]) -> str:
    return "".join(str(label) for label in labels)


def split(name: str, fold: int, folds: int) -> tuple[Floats, Labels, Floats, Labels]:
    x, y = load(name)
    held = np.arange(len(y)) % folds == fold
    return x[~held], y[~held], x[held], y[held]


def c50() -> Iterator[Case]:
    for name in SUITE:
        for kind in ["raw", "oversampled", "weighted"]:
            jobs = []
            for fold in range(10):
                x, y, test, truth = split(name, fold, 10)
                classes = int(max(y.max(), truth.max())) + 1
                x, y = oversample(x, y) if kind == "oversampled" else (x, y)
                weights = compute_sample_weight("balanced", y) if kind == "weighted" else None
                jobs.append(TreeJob(x, y, classes, test, weights))
            answers = r_c50(jobs)
            labels = [digits(answer.labels) for answer in answers]
            confidence = [round(answer.scores.max(axis=1).mean(), 6) for answer in answers]
            yield {"dataset": name, "kind": kind, "labels": labels, "confidence": confidence}


def scikit_learn() -> Iterator[Case]:
    for name in SUITE:
        x, y, test, truth = split(name, 0, 3)
        knn = KNeighborsClassifier(5, algorithm="kd_tree").fit(x, y)
        distances = knn.kneighbors(test, 6)[0]
        is_tied = distances[:, 5] - distances[:, 4] < 1e-9
        trees = [DecisionTreeClassifier(random_state=seed).fit(x, y) for seed in range(10)]
        logistic = LogisticRegression(tol=1e-10, max_iter=10_000).fit(x, y)
        yield {
            "dataset": name,
            "knn": digits(np.where(is_tied, "?", knn.predict(test).astype(str))),
            "naive-bayes": digits(GaussianNB().fit(x, y).predict(test)),
            "svm": digits(SVC(C=10).fit(x, y).predict(test)),
            "svm-balanced": digits(SVC(C=10, class_weight="balanced").fit(x, y).predict(test)),
            "logistic": digits(logistic.predict(test)),
            "logistic-confidence": logistic.predict_proba(test).max(axis=1).mean(),
            "cart-train": trees[0].score(x, y),
            "cart-test": np.mean([tree.score(test, truth) for tree in trees]),
            "forest-test": RandomForestClassifier(random_state=0).fit(x, y).score(test, truth),
        }


def resampling_steps() -> Iterator[Case]:
    for name in WITHOUT_TIES:
        x, y = load(name)

        def removed(sampler: Any, x: Floats = x, y: Labels = y) -> list[int]:
            sampler.fit_resample(x, y)
            return sorted(set(range(len(y))) - set(sampler.sample_indices_.tolist()))

        borderline = BorderlineSMOTE(k_neighbors=3, m_neighbors=10)
        borderline.fit_resample(x, y)
        tree = hierarchy.linkage(x, "average")
        yield {
            "dataset": name,
            "enn-any": removed(EditedNearestNeighbours()),
            "enn-any-all": removed(EditedNearestNeighbours(sampling_strategy="all")),
            "enn-mode-all": removed(
                EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")
            ),
            "tomek-all": removed(TomekLinks(sampling_strategy="all")),
            "borderline": {
                int(c): rows.tolist() for c, rows in borderline.in_danger_indices.items()
            },
            "linkage": {
                str(height): hierarchy.fcluster(tree, height, "distance").tolist()
                for height in [0.3, 0.7]
            },
        }


def scores() -> Iterator[Case]:
    rng = np.random.default_rng(1)
    for classes in [2, 2, 2, 3, 3, 4, 7, 10]:
        truth = np.concatenate([np.arange(classes), rng.integers(classes, size=40) ** 2 // classes])
        votes = rng.integers(4, size=(len(truth), classes)) + 2 * np.eye(classes)[
            truth
        ] * rng.integers(2, size=(len(truth), 1))
        votes[:, 0] += 1
        chances, predicted = votes / votes.sum(axis=1, keepdims=True), votes.argmax(axis=1)
        matrix = pycm.ConfusionMatrix(truth, predicted)
        average = "binary" if classes == 2 else "macro"
        ranked = chances[:, 1] if classes == 2 else chances
        geometric = stats.gmean(list(matrix.TPR.values()))
        expected = {
            "avacc": matrix.TPR_Macro,
            "cba": matrix.CBA,
            "mgm": geometric,
            "cen": matrix.Overall_CEN,
            "g-mean": matrix.GM[1] if classes == 2 else geometric,
            "f-measure": metrics.f1_score(truth, predicted, average=average),
            "precision": metrics.precision_score(truth, predicted, average=average),
            "recall": metrics.recall_score(truth, predicted, average=average),
            "mcc": metrics.matthews_corrcoef(truth, predicted),
            "auc": metrics.roc_auc_score(truth, ranked, multi_class="ovr"),
            "average-precision": metrics.average_precision_score(truth, ranked),
            "brier": metrics.brier_score_loss(truth, ranked),
            "log-loss": metrics.log_loss(truth, chances),
        }
        yield {"truth": truth.tolist(), "votes": votes.astype(int).tolist(), "expected": expected}


def significance() -> Iterator[Case]:
    rng = np.random.default_rng(1)
    for count, digits_kept in [(6, 6), (12, 2), (20, 6), (20, 2), (50, 6), (70, 6)]:
        differences = rng.normal(0.01, 0.03, count).round(digits_kept)
        zero = np.zeros(count)
        bayes = baycomp.SignedRankTest.probs(
            differences, zero, 0.0101, nsamples=50_000, random_state=1
        )
        t = baycomp.CorrelatedTTest(zero, differences, runs=count // 2)
        yield {
            "test": "differences",
            "values": differences.tolist(),
            "wilcoxon": stats.wilcoxon(differences).pvalue,
            "better-same-worse": list(bayes),
            "corrected-t-two-folds": 2 * stats.t.sf(abs(t.mean) / np.sqrt(t.var), t.df),
            "interval": list(stats.ttest_1samp(differences, 0).confidence_interval()),
        }
    for methods in [3, 6]:
        table = (rng.random((15, methods)) + np.linspace(0, 0.5, methods)).round(6)
        found = stats.friedmanchisquare(*table.T)
        yield {
            "test": "friedman",
            "values": table.tolist(),
            "statistic": found.statistic,
            "p": found.pvalue,
        }
    for _ in range(3):
        # mlxtend runs its own folds, so a scorer hands it these scores in turn.
        pairs = rng.normal([0.82, 0.8], 0.02, (10, 2)).round(4)
        given = iter(pairs.ravel())
        dummy, x, y = DummyClassifier(), np.zeros((20, 1)), np.arange(20) % 2
        statistic, p = combined_ftest_5x2cv(
            dummy, dummy, x, y, lambda *_, given=given: next(given), 1
        )
        values = (pairs[:, 0] - pairs[:, 1]).reshape(5, 2).tolist()
        yield {"test": "combined-f", "values": values, "statistic": statistic, "p": p}


def target_encoding() -> Iterator[Case]:
    rng = np.random.default_rng(1)
    trained = 60
    for classes in [2, 3]:
        # "?" is a missing value, and only a tested row has level "z".
        x = rng.choice(list("abcdef?"), (75, 2), p=[0.4, 0.2, 0.15, 0.1, 0.03, 0.02, 0.1])
        x[-1, 0] = "z"
        y = rng.integers(classes, size=len(x))
        encoder = TargetEncoder(smooth=20, cv=PredefinedSplit(np.arange(trained) % 5))
        cross_fitted = encoder.fit_transform(x[:trained], y[:trained])
        lines = (f"{a},{b},k{label}\n" for (a, b), label in zip(x, y, strict=True))
        yield {
            "csv": "first,second,y\n" + "".join(lines),
            "trained": trained,
            "cross_fitted": cross_fitted.round(10).ravel().tolist(),
            "tested": encoder.transform(x[trained:]).round(10).ravel().tolist(),
        }


def main() -> None:
    warnings.simplefilter("ignore")
    for crate, name, cases in [
        ("data", "target-encoding", target_encoding),
        ("metrics", "peers", scores),
        ("stats", "peers", significance),
        ("samplers", "peers", resampling_steps),
        ("classifiers", "scikit-learn", scikit_learn),
        ("classifiers", "r-c50", c50),
    ]:
        lines = (json.dumps(case, separators=(",", ":")) + "\n" for case in cases())
        (ROOT / "crates" / crate / "tests" / "fixtures" / f"{name}.jsonl").write_text(
            "".join(lines)
        )


if __name__ == "__main__":
    main()
