import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float64]
Labels = NDArray[np.int64]


class Jitter:
    """Copies random rows and shakes them."""

    def __init__(self, spread: float = 0.02, random_state: int | None = None) -> None:
        self.spread = spread
        self.random_state = random_state

    def fit_resample(self, X: Rows, y: Labels) -> tuple[Rows, Labels]:
        rng = np.random.default_rng(self.random_state)
        labels, counts = np.unique(y, return_counts=True)
        lacking = zip(labels, counts.max() - counts, strict=True)
        seeds = np.concatenate([rng.choice(np.flatnonzero(y == c), n) for c, n in lacking])
        shaken = X[seeds] + rng.normal(0, self.spread, X[seeds].shape)
        return np.vstack([X, shaken]), np.concatenate([y, y[seeds]])
