"""Samplers give rows back as they got them: in any container, of any type."""

from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import skewbench
from imblearn.under_sampling import RandomUnderSampler
from scipy import sparse

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.FallbackWarning")
every_sampler = pytest.mark.parametrize("sampler", skewbench.SAMPLERS.values())
copiers = pytest.mark.parametrize(
    "sampler",
    [skewbench.RandomOver, skewbench.RandomUnder, skewbench.GlobalCS, skewbench.NoResampling],
)

ROWS = 80
Y = np.repeat([0, 1], [60, 20])
RNG = np.random.default_rng(0)
# No float holds any of these.
LARGE = 1700000000000000001 + 2048 * RNG.permutation(ROWS)
COUNTS = RNG.poisson(4, ROWS)
SIZES = RNG.normal(size=ROWS) + Y
DECIMALS = [Decimal(f"{size:.3f}") + Decimal("1e-25") for size in SIZES]
INTEGERS = np.c_[LARGE, COUNTS]

CONTAINERS = {
    "int64": INTEGERS,
    "uint64": INTEGERS.astype(np.uint64) * np.array([10, 1], dtype=np.uint64),
    "longdouble": np.c_[SIZES, COUNTS].astype(np.longdouble) / 3,
    "objects": np.array([*zip(LARGE.tolist(), DECIMALS, strict=True)], dtype=object),
    "list": [[int(large), float(size)] for large, size in zip(LARGE, SIZES, strict=True)],
    "pandas": pd.DataFrame(
        {
            "large": LARGE,
            "nullable": pd.array(LARGE, dtype="Int64"),
            "flag": COUNTS > 4,
            "single": SIZES.astype(np.float32),
            "decimal": DECIMALS,
        }
    ),
    "polars": pl.DataFrame({"large": LARGE, "flag": COUNTS > 4, "size": SIZES, "money": DECIMALS}),
    "arrow": pa.table({"large": LARGE, "flag": COUNTS > 4, "size": SIZES}),
    "sparse": sparse.csr_array(INTEGERS),
}


def cells(container):
    """Rows of Python values, which compare exactly."""
    if isinstance(container, pd.DataFrame):
        return container.astype(object).to_numpy().tolist()
    if isinstance(container, pl.DataFrame):
        return container.rows()
    if isinstance(container, pa.Table):
        return container.to_pylist()
    if sparse.issparse(container):
        return container.toarray().tolist()
    return container if isinstance(container, list) else container.tolist()


@every_sampler
@pytest.mark.parametrize("name", CONTAINERS)
@pytest.mark.parametrize("raw", [False, True])
def test_original_rows_are_unchanged(sampler, name, raw):
    X = CONTAINERS[name]
    fitted = sampler(random_state=0, raw=raw and name != "sparse")
    resampled, _ = fitted.fit_resample(X, Y)
    assert type(resampled) is type(X)
    before = cells(X)
    after = cells(resampled)
    rows = np.flatnonzero(fitted.origins_ == "original")
    assert len(rows) > 0 and all(after[row] == before[fitted.sources_[row]] for row in rows)
    if not raw and isinstance(X, pd.DataFrame):
        assert resampled.dtypes.equals(X.dtypes)
    elif not raw and isinstance(X, np.ndarray):
        assert resampled.dtype == X.dtype


def test_a_copy_that_a_method_falls_back_on_is_exact():
    y = np.arange(ROWS) == 5
    resampled, labels = skewbench.SMOTE().fit_resample(INTEGERS, y)
    assert resampled[labels].tolist() == [INTEGERS[5].tolist()] * (ROWS - 1)


def test_new_large_integers_stay_within_their_column():
    largest = np.iinfo(np.int64).max
    X = np.c_[np.where(COUNTS > 3, largest, 1 - largest), LARGE]
    resampled, _ = skewbench.MCCCR(energy=20, random_state=0).fit_resample(X, Y)
    assert set(resampled[:, 0].tolist()) == {largest, 1 - largest}
    assert LARGE.min() <= resampled[:, 1].min() and resampled[:, 1].max() <= LARGE.max()


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, pl.DataFrame])
def test_flags_and_counts_stay_so_unless_raw(container):
    X = np.c_[COUNTS > 4, COUNTS].astype(np.uint8)
    snapped = np.asarray(skewbench.MCCCR(random_state=0).fit_resample(container(X), Y)[0])
    raw = np.asarray(skewbench.MCCCR(random_state=0, raw=True).fit_resample(container(X), Y)[0])
    assert snapped.dtype == np.uint8 and raw.dtype == np.float64 and raw.min() < 0
    assert np.array_equal(snapped, raw.round().clip(X.min(axis=0), X.max(axis=0)))


def test_narrow_floats_widen_rather_than_overflow():
    X = (SIZES[:, None] * 15_000).astype(np.float16)
    resampled, _ = skewbench.MCCCR(energy=500, raw=True, random_state=0).fit_resample(X, Y)
    assert np.finfo(np.float16).max < np.abs(resampled).max() < np.inf


def test_small_integers_come_back_between_their_parents_at_full_precision():
    X = np.array([[10], [20], *[[200]] * 40], dtype=np.uint8)
    y = np.repeat([1, 0], [2, 40])
    for data in [X, pd.DataFrame(X)]:
        with pytest.warns(skewbench.FallbackWarning, match="class 1: k clamped"):
            resampled, _ = skewbench.SMOTE(random_state=0, raw=True).fit_resample(data, y)
        new = np.asarray(resampled)[42:]
        assert new.min() >= 10 and new.max() <= 20 and (new % 1 != 0).all()


@pytest.fixture
def orders():
    return pd.DataFrame(
        {
            "code": [f"{row:03}" for row in range(ROWS)],
            "when": pd.date_range("2020-01-01", periods=ROWS, tz="UTC"),
            "wait": pd.to_timedelta(COUNTS, unit="h"),
            "shop": pd.Categorical(np.where(COUNTS > 3, "north", "south")),
            "price": np.where(COUNTS > 5, np.nan, SIZES),
            "serial": LARGE,
        },
        index=pd.Index([f"order {row}" for row in range(ROWS)], name="order"),
    )


@copiers
def test_copiers_keep_text_dates_gaps_and_the_index(sampler, orders):
    y = pd.Series(
        np.where(Y, "late", "ontime"), index=orders.index, name="status", dtype="category"
    )
    fitted = sampler(random_state=0)
    X, labels = fitted.fit_resample(orders, y)
    pd.testing.assert_frame_equal(X, orders.iloc[fitted.sample_indices_])
    pd.testing.assert_series_equal(labels, y.iloc[fitted.sample_indices_])
    assert list(fitted.feature_names_in_) == list(orders.columns)


def test_undersampling_gives_imbalanced_learns_frame(orders):
    y = pd.Series(Y, index=orders.index)
    # With every row kept, the two generators do not matter.
    strategy = {0: 60, 1: 20}
    ours = skewbench.RandomUnder(sampling_strategy=strategy).fit_resample(orders, y)
    theirs = RandomUnderSampler(sampling_strategy=strategy).fit_resample(orders, y)
    pd.testing.assert_frame_equal(ours[0].sort_index(), theirs[0].sort_index())
    pd.testing.assert_series_equal(ours[1].sort_index(), theirs[1].sort_index())


@copiers
def test_copiers_take_any_container(sampler):
    codes = [f"{row:03}" for row in range(ROWS)]
    frame = pl.DataFrame({"code": codes, "day": [date(2020, 1, 1)] * ROWS, "gap": [None] * ROWS})
    days = np.arange(ROWS).astype("datetime64[D]")[:, None]
    rows = [[code, None, 1] for code in codes]
    for X in [frame, np.array(codes)[:, None], days, rows, sparse.coo_matrix(INTEGERS)]:
        fitted = sampler(random_state=0)
        resampled, labels = fitted.fit_resample(X, pl.Series("late", Y))
        assert type(resampled) is type(X) and labels.to_list() == Y[fitted.sample_indices_].tolist()
        assert cells(resampled) == [cells(X)[row] for row in fitted.sample_indices_]


def test_cleaners_keep_the_index(orders):
    cleaner = skewbench.ENN()
    X, y = cleaner.fit_resample(orders[["serial"]], pd.Series(Y))
    assert len(X) < ROWS and X.index.equals(orders.index[cleaner.sample_indices_])
    assert y.index.equals(X.index)


def test_text_in_an_array_is_never_read_as_numbers():
    rows = [[1.5, f"{row:03}"] for row in range(ROWS)]
    for X in [rows, np.array(rows, dtype=object)]:
        with pytest.raises(ValueError, match="column 1 holds '000'"):
            skewbench.SMOTE().fit_resample(X, Y)
