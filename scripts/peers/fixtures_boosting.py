"""Record what scikit-learn's histogram booster answers, for crates/classifiers/tests/boosting.rs.

Run it with scripts/make-fixtures. The test rebuilds the same input from datasets/.
"""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from common import ROOT, SUITE, load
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


def cases() -> Iterator[dict[str, Any]]:
    for name in SUITE:
        x, classes = load(name)
        held = np.arange(len(x)) % 3 == 0
        for kind, params in KINDS.items():
            is_largest = classes == np.bincount(classes).argmax()
            y = is_largest.astype(np.int64) if kind.startswith("two-class") else classes
            model = HistGradientBoostingClassifier(early_stopping=False, **params)
            model.fit(x[~held], y[~held])
            yield {
                "dataset": name,
                "kind": kind,
                "labels": "".join(map(str, model.predict(x[held]))),
                "confidence": round(model.predict_proba(x[held]).max(axis=1).mean(), 9),
            }


if __name__ == "__main__":
    lines = (json.dumps(case, separators=(",", ":")) + "\n" for case in cases())
    (ROOT / "crates/classifiers/tests/fixtures/boosting.jsonl").write_text("".join(lines))
