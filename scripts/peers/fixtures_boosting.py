"""Record what scikit-learn's histogram booster answers, for crates/classifiers/tests/boosting.rs.

Run it with scripts/make-fixtures. The test rebuilds the same input from datasets/.
"""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from common import ROOT, SUITE, Floats, Labels, load
from sklearn.ensemble import HistGradientBoostingClassifier

# Our parameters, under scikit-learn's names.
TUNED = {
    "max_iter": 40,
    "learning_rate": 0.3,
    "max_leaf_nodes": 8,
    "min_samples_leaf": 5,
    "l2_regularization": 1.5,
}
KINDS: dict[str, dict[str, Any]] = {
    "plain": {},
    "weighted": {"class_weight": "balanced"},
    "tuned": TUNED,
    "two-class": {},
    "two-class-weighted": {"class_weight": "balanced"},
}


def long_table() -> tuple[Floats, Labels]:
    """Even, skewed, mostly zero and one-hot columns, by arithmetic that the test repeats exactly."""
    rows = np.arange(30_000)
    a, b, c, d, noise = (
        rows * rows % prime / prime for prime in [30011, 30013, 30029, 30047, 30059]
    )
    level = rows % 13
    x = np.column_stack([a, 1 / (b + 1e-6), np.maximum(c - 0.9, 0), -d * d, np.eye(13)[level]])
    return x, (a + b * d + c / 2 + level / 20 + noise > 2.3).astype(np.int64)


def case(name: str, kind: str, x: Floats, y: Labels) -> dict[str, Any]:
    held = np.arange(len(x)) % 3 == 0
    model = HistGradientBoostingClassifier(early_stopping=False, **KINDS[kind])
    model.fit(x[~held], y[~held])
    return {
        "dataset": name,
        "kind": kind,
        "labels": "".join(map(str, model.predict(x[held]))),
        "confidence": round(model.predict_proba(x[held]).max(axis=1).mean(), 9),
    }


def cases() -> Iterator[dict[str, Any]]:
    for name in SUITE:
        x, y = load(name)
        is_largest = (y == np.bincount(y).argmax()).astype(np.int64)
        for kind in KINDS:
            yield case(name, kind, x, is_largest if kind.startswith("two-class") else y)
    for kind in ["plain", "weighted"]:
        yield case("long", kind, *long_table())


if __name__ == "__main__":
    lines = (json.dumps(case, separators=(",", ":")) + "\n" for case in cases())
    (ROOT / "crates/classifiers/tests/fixtures/boosting.jsonl").write_text("".join(lines))
