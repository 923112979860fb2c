from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._host import Host
from ._local import LocalHost

_Floats: TypeAlias = NDArray[np.float64]
_Integers: TypeAlias = NDArray[np.int64]
_Data: TypeAlias = tuple[_Floats, _Integers, int]
_Column: TypeAlias = (
    tuple[str, NDArray[np.floating[Any]]]
    | tuple[str, str, list[str], _Integers]
    | tuple[str, _Integers, int | None, _Integers]
)
_NewCells: TypeAlias = _Floats | list[str]
_Picked: TypeAlias = tuple[_Integers, _NewCells]
_Request: TypeAlias = tuple[str, dict[str, Any], list[int] | None, str, int, bool]
_Text: TypeAlias = tuple[str | PathLike[str], str | None, dict[str, list[_Column]]]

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
        classifier: str,
        params: dict[str, Any],
        data: _Data,
        weights: _Floats | None,
        encoding: Encoding | None,
        seed: int,
        host: LocalHost | None,
    ) -> Model: ...
    def predict(self, x: _Floats) -> tuple[_Integers, _Floats]: ...

class Encoding:
    features: list[str]
    @staticmethod
    def learn(
        columns: list[_Column], keys: str, seed: int, classifier: str
    ) -> tuple[Encoding, _Floats, str]: ...
    def encode(self, columns: list[_Column]) -> tuple[_Floats, list[str]]: ...

class FittedPipeline:
    classes: list[str]
    features: list[str]
    array_width: int | None
    has_text_labels: bool
    is_probabilistic: bool
    label: str
    parameters: str
    threshold: float | None
    def __init__(self, text: str, host: LocalHost | None) -> None: ...
    @staticmethod
    def fit(text: _Text, host: LocalHost) -> tuple[FittedPipeline, list[str], str]: ...
    @staticmethod
    def of_experiment(
        text: _Text, options: dict[str, Any], label: str | None, workers: Host, host: LocalHost
    ) -> tuple[FittedPipeline, list[str]]: ...
    def predict(self, columns: list[_Column]) -> tuple[_Integers, _Floats, list[str]]: ...
    def save(
        self, path: str | PathLike[str], has_text_labels: bool, array_width: int | None
    ) -> None: ...
    def describe(self) -> str: ...

def medians(rows: _Floats) -> list[float]: ...
def sampler_descriptions() -> list[_SamplerDescription]: ...
def classifier_descriptions() -> list[_Description]: ...
def resample(
    job: _Request, data: _Data, categories: list[int]
) -> tuple[_Floats, _Integers, bytes, list[tuple[int, str]]]: ...
def resample_table(
    job: _Request, columns: list[_Column], keys: str
) -> tuple[tuple[list[_Picked], _Integers, bytes, list[tuple[int, str]]], list[int]]: ...
def own_targets(name: str, params: dict[str, Any], counts: list[int]) -> list[int]: ...
def metric(name: str) -> tuple[str, bool, bool, bool]: ...
def is_summary(name: str) -> bool: ...
def check_labels(datasets: list[str], methods: list[str]) -> None: ...
def score(
    name: str,
    truth: _Integers,
    predicted: _Integers,
    scores: _Floats,
    positive: int | None,
    costs: list[list[float]] | None,
) -> float | None: ...
def cost_matrix(costs: str, classes: list[str], positive: int | None) -> list[list[float]]: ...
def compare(
    methods: list[str], scores: list[list[float]], lower_is_better: bool, rope: float | None
) -> tuple[list[float], float, float, list[dict[str, Any]]]: ...
def run(text: _Text, options: dict[str, Any], host: Host) -> tuple[Path, list[str]]: ...
def main(arguments: list[str], host: Host) -> int: ...
