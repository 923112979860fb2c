from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def ecoli():
    table = pd.read_csv(Path(__file__).parents[3] / "datasets" / "ecoli.csv")
    return table.iloc[:, :-1], table["site"]
