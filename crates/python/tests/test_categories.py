import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import skewbench

# With k=2, every rare row's neighbours are red, but for the two red ones at the far end.
FRAME = pd.DataFrame(
    {
        "colour": ["blue"] * 8 + ["green", "red", "red", "red"],
        "size": [*np.arange(8.0), 100.5, 110.5, 111.5, 112.5],
        "ward": pd.Categorical([3] * 8 + [7] * 4, categories=[3, 5, 7]),
    },
    index=range(100, 112),
)
LABELS = np.repeat(["common", "rare"], [8, 4])


@pytest.mark.parametrize(
    "wanted", ["auto", ["colour", "ward"], [0, -1], np.array([True, False, True])]
)
def test_a_frames_categories_keep_their_levels_and_types(wanted):
    sampler = skewbench.SMOTENC(categorical_features=wanted, k=2, random_state=0)
    rows, labels = sampler.fit_resample(FRAME, LABELS)
    assert sampler.categorical_features_ == [0, 2]
    assert rows.dtypes.equals(FRAME.dtypes)
    assert rows[:12].equals(FRAME.reset_index(drop=True))
    assert rows["colour"][12:].tolist() == ["red"] * 4
    assert rows["ward"][12:].tolist() == [7] * 4
    assert rows["size"][12:].between(100.5, 112.5).all()
    assert labels[12:].tolist() == ["rare"] * 4


@pytest.mark.parametrize(
    ("convert", "as_lists"),
    [
        (lambda table: pl.DataFrame(table.to_dict("list")), lambda rows: rows.rows()),
        (
            lambda table: pa.table(table.to_dict("list")),
            lambda rows: [row.values() for row in rows.to_pylist()],
        ),
        (lambda table: table.to_numpy(object), list),
        (lambda table: table.to_numpy(object).tolist(), list),
    ],
)
def test_every_container_gives_the_frames_rows(convert, as_lists):
    sampler = skewbench.SMOTENC(categorical_features=[0, 2], k=2, random_state=0)
    expected = sampler.fit_resample(FRAME, LABELS)[0].to_numpy(object).tolist()
    X = convert(FRAME)
    rows = sampler.fit_resample(X, LABELS)[0]
    assert type(rows) is type(X)
    assert [list(row) for row in as_lists(rows)] == expected


def test_categorical_types_of_polars_and_arrow_are_found_and_kept():
    colours = FRAME["colour"].tolist()
    sizes = FRAME["size"].tolist()
    for X in [
        pl.DataFrame({"colour": pl.Series(colours, dtype=pl.Categorical), "size": sizes}),
        pa.table({"colour": pa.array(colours).dictionary_encode(), "size": sizes}),
    ]:
        assert skewbench.SMOTENC(k=2).fit_resample(X, LABELS)[0].schema == X.schema


def test_a_table_may_be_all_categories_and_have_gaps():
    frame = FRAME[["colour", "ward"]].assign(gap=["x"] * 8 + [None] * 4)
    rows, _ = skewbench.SMOTENC(k=2).fit_resample(frame, LABELS)
    assert rows["colour"][12:].tolist() == ["red"] * 4
    assert rows["gap"][8:12].isna().all() and set(rows["gap"].dropna()) == {"x"}


def test_codes_in_an_array_come_back_exactly():
    X = np.column_stack([FRAME["size"], [0.1] * 8 + [0.3, 0.7, 0.7, 0.7]])
    rows, _ = skewbench.SMOTENC(categorical_features=[1], k=2).fit_resample(X, LABELS)
    assert rows[12:, 1].tolist() == [0.7] * 4


@pytest.mark.parametrize("wanted", [["shape"], [3], [True], "colour", 1])
def test_an_unknown_column_is_refused(wanted):
    with pytest.raises(ValueError, match="`categorical_features`"):
        skewbench.SMOTENC(categorical_features=wanted).fit_resample(FRAME, LABELS)
