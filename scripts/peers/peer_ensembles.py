"""The ensembles' peers, and the KEEL sets on which they are compared."""

import pkgutil
from typing import Any

# Of many origins, sizes and ratios, and small enough for quick tests.
KEEL = [
    "abalone9-18", "car-good", "cleveland-0_vs_4", "ecoli1", "ecoli3", "flare-F", "glass0", "glass1",
    "glass2", "haberman", "led7digit-0-2-4-5-6-7-8-9_vs_1", "new-thyroid1", "pima", "vehicle1",
    "vehicle2", "vowel0", "winequality-red-4", "wisconsin", "yeast-2_vs_4", "yeast3",
]  # fmt: skip

# imbalanced-ensemble pins an older scikit-learn, so `imbens` has an environment of its own.
PEERS = {
    "adaboost": "sklearn.ensemble:AdaBoostClassifier",
    "balanced-forest": "imblearn.ensemble:BalancedRandomForestClassifier",
    "easy-ensemble": "imblearn.ensemble:EasyEnsembleClassifier",
    "rusboost": "imblearn.ensemble:RUSBoostClassifier",
    "adacost": "imbens.ensemble:AdaCostClassifier",
    "adauboost": "imbens.ensemble:AdaUBoostClassifier",
    "asymboost": "imbens.ensemble:AsymBoostClassifier",
    "balance-cascade": "imbens.ensemble:BalanceCascadeClassifier",
    "over-bagging": "imbens.ensemble:OverBaggingClassifier",
    "overboost": "imbens.ensemble:OverBoostClassifier",
    "self-paced": "imbens.ensemble:SelfPacedEnsembleClassifier",
    "smote-bagging": "imbens.ensemble:SMOTEBaggingClassifier",
    "smoteboost": "imbens.ensemble:SMOTEBoostClassifier",
    "under-bagging": "imbens.ensemble:UnderBaggingClassifier",
}


def needs_imbens(path: str) -> bool:
    return path.startswith("imbens.")


def make(path: str, seed: int, **params: Any) -> Any:
    return pkgutil.resolve_name(path)(random_state=seed, **params)
