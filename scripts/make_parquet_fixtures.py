"""Writes the Parquet files that crates/data/tests/parquet.rs reads. Needs pandas, polars and pyarrow."""

import datetime as dt
import shutil
import uuid
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

FOLDER = Path(__file__).parent.parent / "crates/data/tests/fixtures/parquet"


def loans() -> Any:
    """Three rows with a null in every type."""
    return pa.table(
        {
            "size": pa.array([1200.5, None, -7.0]),
            "ratio": pa.array([0.1, 2.5, None], pa.float32()),
            "count": pa.array([1700000000000000001, None, -3]),
            "price": pa.array([Decimal("12.50"), Decimal("-0.05"), None], pa.decimal128(20, 2)),
            "flag": pa.array([True, None, False]),
            "day": pa.array([dt.date(2020, 2, 29), dt.date(1969, 12, 31), None]),
            "moment": pa.array(
                [dt.datetime(2020, 1, 2, 8, 30, 0, 250000), None, dt.datetime(1969, 12, 31, 23)]
            ),
            "zip": pa.array(["01234", "90210", None]),
            "y": pa.array(["sí", "no", "no"]),
        }
    )


def rare_types() -> Any:
    """One row of the types that take a path of their own."""
    return pa.table(
        {
            "u32": pa.array([2**32 - 1], pa.uint32()),
            "u64": pa.array([2**64 - 1], pa.uint64()),
            "half": pa.array([1.5], pa.float32()).cast(pa.float16()),
            "nan": pa.array([float("nan")]),
            "null": pa.nulls(1),
            "cents": pa.array([Decimal("-1.05")], pa.decimal128(5, 2)),
            "time": pa.array([dt.time(8, 30)], pa.time32("ms")),
            "nanos": pa.array([1_000_000_001], pa.timestamp("ns", "Europe/Paris")),
            "uuid": pa.array([uuid.UUID(int=255).bytes], pa.uuid()),
            "binary": pa.array([b"\xff\x00"]),
        }
    )


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "parts").mkdir(parents=True)
    table = loans()
    table.to_pandas(types_mapper=pd.ArrowDtype).to_parquet(FOLDER / "pandas-snappy.parquet")
    pl.DataFrame(table).write_parquet(FOLDER / "polars-zstd.parquet")
    pq.write_table(
        table,
        FOLDER / "v2-gzip.parquet",
        compression="gzip",
        data_page_version="2.0",
        use_dictionary=False,
    )
    pq.write_table(table.select(["size", "y"]), FOLDER / "brotli.parquet", compression="brotli")
    # As Spark writes: a folder of parts, with timestamps as INT96.
    for number, part in enumerate([table[:2], table[2:]]):
        pq.write_table(
            part, FOLDER / f"parts/part-{number}.snappy.parquet", flavor="spark", store_schema=False
        )
    (FOLDER / "parts/_SUCCESS").touch()
    pq.write_table(rare_types(), FOLDER / "rare-types.parquet", store_decimal_as_integer=True)

    frame = pd.DataFrame(
        {"x": [0.5, 1.5, 2.5], "region": pd.Categorical([7, 1, 7]), "y": ["p", "q", "p"]}
    )
    frame.set_axis([9, 4, 4]).to_parquet(FOLDER / "index.parquet")
    frame.set_axis(pd.Index(["a", "b", "b"], name="site")).to_parquet(
        FOLDER / "named-index.parquet"
    )
    pl.DataFrame({"x": ["0.5", "1.5"], "y": ["p", "q"]}).write_parquet(FOLDER / "strings.parquet")
    nested = {"tags": [[1], [2, 3]], "at": [{"a": 1, "b": 2}] * 2, "x": [0.5, 1.5], "y": ["p", "q"]}
    pl.DataFrame(nested).write_parquet(FOLDER / "nested.parquet")

    rows = range(5000)
    schema = pa.schema([pa.field("x", pa.int32()), pa.field("y", pa.int32(), nullable=False)])
    long = pa.table(
        [[None if row % 7 == 0 else row % 10 for row in rows], [row % 3 for row in rows]],
        schema=schema,
    )
    pq.write_table(
        long, FOLDER / "long.parquet", row_group_size=3000, data_page_size=256, compression="zstd"
    )
    zeros = pa.repeat(False, 10_000_001)
    huge = pa.table({"x": zeros, "y": zeros})
    pq.write_table(huge, FOLDER / "too-long.parquet", compression="zstd", max_rows_per_page=1 << 20)


if __name__ == "__main__":
    main()
