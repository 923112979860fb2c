import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def ecoli():
    table = pd.read_csv(Path(__file__).parents[3] / "datasets" / "ecoli.csv")
    return table.iloc[:, :-1], table["site"]


@pytest.fixture
def flights():
    """300 rows with categories, dates and gaps. About a fifth are late."""
    rng = np.random.default_rng(0)
    rows = 300
    carrier = rng.choice(["AA", "DL", "UA"], rows)
    wind = rng.gamma(3, 4, rows).round(2)
    risk = (wind - 12) / 4 + 1.5 * (carrier == "UA") + rng.normal(size=rows)

    def with_gaps(values, dtype=None):
        return pd.Series(values, dtype=dtype).mask(rng.random(rows) < 0.05)

    return pd.DataFrame(
        {
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(90, size=rows), "D"),
            "carrier": with_gaps(carrier, "category"),
            "origin": with_gaps(rng.choice(["EWR", "JFK", "LGA"], rows)),
            "wind": with_gaps(wind),
            "seats": with_gaps(rng.integers(50, 300, rows), "Int64"),
            "full": rng.random(rows) < 0.3,
            "status": np.where(risk > 2, "late", "ontime"),
        }
    )


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command line, in a scratch folder that the test is in too."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        program = [Path(sys.executable).with_name("skewbench"), *map(str, arguments)]
        done = subprocess.run(program, capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stderr
        return done

    return run
