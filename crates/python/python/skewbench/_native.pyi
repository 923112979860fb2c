from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._host import Host

_Floats: TypeAlias = NDArray[np.float64]
_Integers: TypeAlias = NDArray[np.int64]
_Data: TypeAlias = tuple[_Floats, _Integers, int]

class _Param(TypedDict):
    name: str
    default: bool | int | float | str | None
    help: str

class _Description(TypedDict):
    name: str
    title: str
    summary: str
    reference: str | None
    params: list[_Param]

class _SamplerDescription(_Description):
    effect: str

class Model:
    @staticmethod
    def fit(
        classifier: str, params: dict[str, Any], data: _Data, weights: _Floats | None, seed: int
    ) -> Model: ...
    def predict(self, x: _Floats) -> tuple[_Integers, _Floats]: ...

def sampler_descriptions() -> list[_SamplerDescription]: ...
def classifier_descriptions() -> list[_Description]: ...
def resample(
    name: str,
    params: dict[str, Any],
    data: _Data,
    targets: list[int] | None,
    scale: str,
    seed: int,
    raw: bool,
    categories: list[int],
) -> tuple[_Floats, _Integers, bytes, list[tuple[int, str]]]: ...
def own_targets(name: str, params: dict[str, Any], counts: list[int]) -> list[int]: ...
def metric(name: str) -> tuple[str, bool, bool, bool]: ...
def is_summary(name: str) -> bool: ...
def check_labels(datasets: list[str], methods: list[str]) -> None: ...
def score(
    name: str, truth: _Integers, predicted: _Integers, scores: _Floats, positive: int | None
) -> float | None: ...
def compare(
    methods: list[str], scores: list[list[float]], lower_is_better: bool, rope: float | None
) -> tuple[list[float], float, float, list[dict[str, Any]]]: ...
def run(
    path: str | PathLike[str], text: str | None, options: dict[str, Any], host: Host
) -> tuple[Path, list[str]]: ...
def main(arguments: list[str], host: Host) -> int: ...
