import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
import skewbench
from scipy import stats

TABLE = pd.DataFrame(
    {"a": [0.9, 0.8, 0.72, 0.95], "b": [0.85, 0.81, 0.6, 0.8], "c": [0.5, 0.6, 0.7, 0.4]},
    index=pd.Index(["glass", "wine", "zoo", "meander"], name="dataset"),
)


def with_row(name):
    return pd.concat([TABLE, TABLE.mean().to_frame(name).T]).rename_axis("dataset")


def test_compare_agrees_with_scipy():
    found = skewbench.compare(TABLE)
    assert found.ranks == {"a": 1.25, "b": 2.0, "c": 2.75}
    exact = stats.permutation_test(
        TABLE.to_numpy().T,
        lambda *columns: stats.friedmanchisquare(*columns).statistic,
        permutation_type="samples",
        alternative="greater",
    )
    assert found.friedman_p == pytest.approx(exact.pvalue)
    wilcoxon = stats.wilcoxon(TABLE["a"], TABLE["b"])
    assert found.pairs[0]["p_wilcoxon"] == pytest.approx(wilcoxon.pvalue)


@pytest.mark.parametrize("name", ["Mean", "Avg. rank", "total"])
@pytest.mark.parametrize(
    "form",
    [
        lambda table: table,
        lambda table: table.reset_index(),
        lambda table: table.to_dict(),
        lambda table: pl.DataFrame(table.reset_index().to_dict("list")),
    ],
)
def test_a_summary_row_is_no_data_set(name, form):
    expected = replace(skewbench.compare(TABLE), left_out=[name])
    assert skewbench.compare(form(with_row(name))) == expected


def test_the_margins_of_a_pivot_table_are_left_out():
    long = TABLE.reset_index().melt("dataset")
    found = skewbench.compare(long.pivot_table("value", "dataset", "variable", margins=True))
    assert found.ranks == skewbench.compare(TABLE).ranks and found.left_out == ["All"]


@pytest.mark.parametrize("table", [with_row("Mean"), TABLE.reset_index(drop=True)])
def test_the_command_gives_the_same_pairs(table, tmp_path):
    table.assign(**{"a sd": 0.01}).to_csv(tmp_path / "scores.csv")
    arguments = [sys.executable, "-m", "skewbench", "compare", "scores.csv", "--out", "out"]
    subprocess.run(arguments, cwd=tmp_path, check=True, capture_output=True)
    theirs = pd.read_csv(tmp_path / "out" / "pairs.csv")
    ours = pd.DataFrame(skewbench.compare(pd.read_csv(tmp_path / "scores.csv")).pairs)
    for column in ["p_rank", "p_shaffer", "p_wilcoxon", "p_holm"]:
        assert ours[column].tolist() == pytest.approx(theirs[column].tolist())


def test_labelled_columns_are_matched_by_data_set():
    shuffled = {"a": TABLE["a"], "b": TABLE["b"][::-1], "c": TABLE["c"].sort_index()}
    assert skewbench.compare(shuffled) == skewbench.compare(TABLE)
    with pytest.raises(ValueError, match="'b' has scores for other data sets"):
        skewbench.compare({"a": TABLE["a"][1:], "b": TABLE["b"][:-1]})


def test_a_missing_score_is_named():
    with pytest.raises(ValueError, match="row 'wine', column 'b': the score is missing"):
        skewbench.compare(TABLE.replace(0.81, np.nan))
