"""A frame with categories, dates and gaps gives what the same table gives in a file."""

from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import skewbench
from pandas.testing import assert_frame_equal

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.FallbackWarning")


def like(frame, path):
    """A file that the command wrote, in the types of a frame."""
    return pd.read_csv(path, float_precision="round_trip").astype(frame.dtypes.to_dict())


@pytest.mark.parametrize("name", skewbench.SAMPLERS)
def test_samplers_give_the_commands_rows_in_the_frames_types(name, flights, command):
    flights.to_csv("in.csv", index=False)
    command("resample", "in.csv", "-o", "out.csv", "--sampler", name, "--seed", 7)
    expected = like(flights, "out.csv")
    sampler = skewbench.SAMPLERS[name](random_state=7)

    X, y = sampler.fit_resample(flights.iloc[:, :-1], flights["status"])
    assert_frame_equal(X.assign(status=y).reset_index(drop=True), expected)

    polars = pl.from_pandas(flights)
    X, y = sampler.fit_resample(polars.drop("status"), polars["status"])
    assert X.with_columns(y).schema == polars.schema
    assert X.with_columns(y).rows() == pl.from_pandas(expected).rows()


def test_a_sampler_takes_the_keys_that_the_command_takes(flights, command):
    flights.insert(0, "ticket", [f"T{row}" for row in range(len(flights))])
    flights.insert(1, "gate", np.arange(len(flights)) % 4 * 10)
    flights["wind"] = flights["wind"].fillna(-999)
    X, y = flights.iloc[:, :-1], flights["status"]
    with pytest.raises(ValueError, match=r"column `ticket` .* identifier.* `columns`"):
        skewbench.SMOTE().fit_resample(X, y)
    with pytest.raises(ValueError, match="`columns` must be a dict whose keys are among ignore"):
        skewbench.SMOTE(columns={"drop": "ticket"}).fit_resample(X, y)

    flights.to_csv("in.csv", index=False)
    flags = ["--ignore", "ticket", "--categorical", "gate", "--missing=-999"]
    command("resample", "in.csv", "-o", "out.csv", "--sampler", "smote", *flags)
    keys = {"ignore": "ticket", "categorical": ["gate"], "missing": [-999]}
    ours, _ = skewbench.SMOTE(random_state=1, columns=keys).fit_resample(X, y)
    assert_frame_equal(ours, like(flights, "out.csv").iloc[:, :-1])
    assert set(ours["gate"]) == {0, 10, 20, 30} and ours["ticket"][len(X) :].isna().all()


def test_counts_go_to_the_right_classes_whose_text_sorts_otherwise(flights):
    y = np.repeat([2, 10, -1], [200, 70, 30])
    sampler = skewbench.SMOTE(sampling_strategy={10: 90, -1: 40}, random_state=0)
    _, labels = sampler.fit_resample(flights.iloc[:, :-1], y)
    assert pd.Series(labels).value_counts().to_dict() == {2: 200, 10: 90, -1: 40}


ROWS = 60
STEPS = np.random.default_rng(1).permutation(ROWS * 20)[:ROWS].tolist()
NOON = datetime(2024, 1, 1, 12, tzinfo=timezone.utc)
MOMENTS = [NOON + timedelta(seconds=4321 * step) for step in STEPS]
VALUES = {
    "single": [np.float32(step / 7) for step in STEPS],
    "small": [step % 100 for step in STEPS],
    "large": [1700000000000000001 + 4096 * step for step in STEPS],
    "money": [Decimal(step) / 100 + Decimal("0.00") for step in STEPS],
    "flag": [step % 2 == 0 for step in STEPS],
    "day": [date(2020, 1, 1) + timedelta(days=step) for step in STEPS],
    "moment": MOMENTS,
    "naive": [moment.replace(tzinfo=None) for moment in MOMENTS],
    "clock": [time(step // 60, step % 60) for step in STEPS],
    "wait": [timedelta(minutes=step) for step in STEPS],
    "shop": ["abc"[step % 3] for step in STEPS],
    "spelt": [f"{moment:%d %B %Y}" for moment in MOMENTS],
}
COLUMNS = {
    "pandas": {
        "single": ["float32", "Float32", "float[pyarrow]"],
        "small": ["Int8", "UInt16", "int32[pyarrow]", "category", object],
        "large": ["Int64", object],
        "money": [object, pd.ArrowDtype(pa.decimal128(8, 2))],
        "flag": ["boolean", "bool[pyarrow]", object],
        "day": [object, "datetime64[s]", "date32[pyarrow]", "period[D]"],
        "moment": ["datetime64[ns, Asia/Tokyo]", "timestamp[us, tz=UTC][pyarrow]", object],
        "naive": ["datetime64[ms]", object],
        "clock": [object],
        "wait": ["timedelta64[ns]", "timedelta64[s]"],
        "shop": [object, "string", pd.CategoricalDtype(list("cbza"), ordered=True)],
        "spelt": ["string"],
    },
    "polars": {
        "single": [pl.Float32],
        "small": [pl.UInt8],
        "large": [pl.Int64],
        "money": [pl.Decimal(8, 2)],
        "flag": [pl.Boolean],
        "day": [pl.Date],
        "moment": [pl.Datetime("ns", "Asia/Tokyo")],
        "naive": [pl.Datetime("ms")],
        "clock": [pl.Time],
        "wait": [pl.Duration("ms")],
        "shop": [pl.String, pl.Categorical, pl.Enum(list("cbza"))],
        "spelt": [pl.String],
    },
}


@pytest.mark.parametrize(
    ("library", "name", "dtype"),
    [
        (library, name, dtype)
        for library, columns in COLUMNS.items()
        for name, dtypes in columns.items()
        for dtype in dtypes
    ],
    ids=str,
)
def test_new_cells_have_their_columns_type_and_range(library, name, dtype):
    values = [None, *VALUES[name][1:]]
    other = [np.nan, *np.sqrt(STEPS[1:])]
    if library == "pandas":
        X = pd.DataFrame({name: pd.Series(values, dtype=dtype), "other": other})
    else:
        X = pl.DataFrame({name: pl.Series(values, dtype=dtype), "other": other})
    resampled, _ = skewbench.SMOTE(random_state=0).fit_resample(X, np.arange(ROWS) >= 45)

    assert list(resampled.dtypes) == list(X.dtypes) and len(resampled) == 90
    old = X[name].to_list()[1:]
    cells = resampled[name].to_list()
    assert pd.isna(cells[0]) and cells[1:ROWS] == old
    new = cells[ROWS:]
    assert {type(cell) for cell in new} == {type(old[0])}
    if name in ["flag", "shop"] or str(dtype) == "category":
        assert set(new) <= set(old)
    else:
        key = pd.Timestamp if name == "spelt" else lambda cell: cell
        parents = sorted(map(key, old[44:]))
        assert all(parents[0] <= key(cell) <= parents[-1] for cell in new)
        assert not set(new) <= set(old)


def test_an_arrow_table_comes_back_as_one(flights):
    table = pa.Table.from_pandas(flights.iloc[:, :-1])
    sampler = skewbench.SMOTE(random_state=0)
    resampled, _ = sampler.fit_resample(table, flights["status"])
    expected, _ = sampler.fit_resample(flights.iloc[:, :-1], flights["status"])
    assert resampled.schema == table.schema
    assert resampled.to_pylist() == pa.Table.from_pandas(expected).to_pylist()


@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame])
def test_a_nested_column_must_be_ignored(container):
    X = container({"tags": [[step] for step in STEPS], "serial": STEPS, "size": np.sqrt(STEPS)})
    y = np.arange(ROWS) >= 45
    with pytest.raises(ValueError, match="column `tags` is nested"):
        skewbench.SMOTE().fit_resample(X, y)
    ignored = skewbench.SMOTE(columns={"ignore": ["tags", "serial"]})
    serials = ignored.fit_resample(X, y)[0]["serial"].to_list()
    assert serials[:ROWS] == STEPS and all(pd.isna(serial) for serial in serials[ROWS:])


def test_a_bad_cell_is_named_by_its_position(flights):
    flights.loc[17, "wind"] = np.inf
    with pytest.raises(ValueError, match="row 17, column `wind`: `inf` is past the limit"):
        skewbench.SMOTE().fit_resample(flights.iloc[:, :-1], flights["status"])


def scores_of(dataset):
    experiment = {
        "datasets": [{"name": "flights", "target": "status"} | dataset],
        "metrics": ["avacc", "auc", *(["cost"] if "costs" in dataset else [])],
        "validation": {"folds": 3, "repeats": 1},
        "pipelines": [{"sampler": {"name": "smote", "k": [1, 5]}, "classifier": "logistic"}],
    }
    # Each has a cache of its own, so that each is computed.
    return skewbench.run(experiment, cache=f"cache-{type(dataset.get('data')).__module__}")


@pytest.mark.usefixtures("command")
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"ignore": ["origin"], "numeric": ["day"], "positive": "ontime"},
        {"categorical": ["seats"], "category_encoding": "target", "missing": ["JFK"]},
        {"group": "day"},
        {"time": "day", "costs": {"fn": 20, "fp": 1}},
        {"fold": "full", "group_copies": False},
        {"target": "origin", "drop_unlabelled": True},
    ],
    ids=str,
)
def test_run_gives_a_frame_the_scores_of_its_file(keys, flights):
    if "fold" in keys:
        flights["full"] = np.where(flights["full"], "test", "train")
    flights.to_csv("flights.csv", index=False)
    expected = scores_of({"path": "flights.csv"} | keys)
    assert scores_of({"data": flights} | keys) == expected
    assert scores_of({"data": pl.from_pandas(flights)} | keys) == expected


@pytest.mark.usefixtures("command")
def test_the_test_rows_may_be_a_frame(flights):
    flights[:200].to_csv("flights.csv", index=False)
    flights[200:].to_csv("next.csv", index=False)
    expected = scores_of({"path": "flights.csv", "test": "next.csv"})
    assert scores_of({"data": flights[:200], "test": flights[200:].iloc[:, ::-1]}) == expected
    assert scores_of({"data": pl.from_pandas(flights[:200]), "test": "next.csv"}) == expected


@pytest.mark.usefixtures("command")
def test_bare_frames_are_numbered_and_mistakes_are_named(flights):
    experiment = {"pipelines": [{"classifier": "cart"}], "validation": {"repeats": 1}}
    scores = skewbench.run(experiment | {"datasets": ["wine", flights, flights[:200]]})
    assert {row["dataset"] for row in scores} == {"wine", "frame 1", "frame 2"}
    with pytest.raises(ValueError, match="did you mean `status`"):
        skewbench.run(experiment | {"datasets": [{"data": flights, "target": "statsu"}]})
    with pytest.raises(ValueError, match="either `data` or `path`"):
        skewbench.run(experiment | {"datasets": [{"data": flights, "path": "a.csv"}]})
    with pytest.raises(ValueError, match="`data` takes a pandas, Polars or Arrow table"):
        skewbench.run(experiment | {"datasets": [{"data": np.zeros((3, 3))}]})
