//! The fixtures come from scripts/make_parquet_fixtures.py.

mod cells;

use base::Result;
use cells::{assert_refused, feature_names, lines, parse};
use data::{Dataset, Source, Table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::path::Path;

fn source(name: &str) -> Source {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/parquet");
    Source { path: folder.join(name), ..Source::default() }
}

fn table(name: &str) -> Result<Table> {
    Table::read(&source(name))
}

fn dataset(name: &str) -> Dataset {
    Dataset::from_table(&table(name).unwrap(), &Source::default()).unwrap()
}

const ONE_TABLE: [&str; 4] =
    ["pandas-snappy.parquet", "polars-zstd.parquet", "v2-gzip.parquet", "parts"];

#[test]
fn every_writer_gives_the_same_cells() {
    for name in ONE_TABLE {
        assert_eq!(
            lines(&table(name).unwrap()),
            [
                "size|ratio|count|price|flag|day|moment|zip|y",
                "1200.5|0.1|1700000000000000001|12.50|TRUE|2020-02-29|2020-01-02 08:30:00.250|01234|sí",
                "|2.5||-0.05||1969-12-31||90210|no",
                "-7||-3||FALSE||1969-12-31 23:00:00||no",
            ],
            "{name}"
        );
    }
}

#[test]
fn rare_types_are_exact() {
    assert_eq!(
        lines(&table("rare-types.parquet").unwrap())[1],
        "4294967295|18446744073709551615|1.5|||-1.05|08:30:00|1970-01-01 00:00:01.000000001|000000000000000000000000000000ff|ff00"
    );
}

#[test]
fn rows_stay_together_across_pages_and_row_groups() {
    let expected = (0..5000).map(|row| match row % 7 {
        0 => format!("|{}", row % 3),
        _ => format!("{}|{}", row % 10, row % 3),
    });
    assert_eq!(lines(&table("long.parquet").unwrap())[1..], expected.collect::<Vec<_>>());
}

#[test]
fn strings_are_not_numbers_unless_the_file_has_no_other_type() {
    let typed = dataset("polars-zstd.parquet");
    let zip = typed.features.iter().find(|feature| feature.name == "zip").unwrap();
    assert_eq!(zip.levels, ["01234", "90210"]);
    assert_eq!(dataset("strings.parquet").values.values(), [0.5, 1.5]);
}

#[test]
fn a_pandas_index_is_not_the_class_and_its_categories_stay_so() {
    let unnamed = dataset("index.parquet");
    assert_eq!(unnamed.target, "y");
    assert_eq!(feature_names(&unnamed), ["x", "region"]);
    assert_eq!(unnamed.features[1].levels, ["1", "7"]);
    assert_eq!(table("named-index.parquet").unwrap().names, ["site", "x", "region", "y"]);
}

#[test]
fn nested_columns_are_refused_by_name_until_they_are_ignored() {
    let ignoring = |names: &[&str]| {
        let ignore = names.iter().map(|name| name.to_string()).collect();
        Dataset::read(&Source { ignore, ..source("nested.parquet") })
    };
    assert_refused(ignoring(&[]), &["nested.parquet", "`tags` is nested", "`ignore`"]);
    assert_refused(ignoring(&["tags"]), &["`at` is nested"]);
    let (table, dataset) = ignoring(&["tags", "at"]).unwrap();
    assert_eq!(dataset.values.values(), [0.5, 1.5]);
    let destination = data::Destination::new(Path::new("out.csv"), Path::new("in"), false).unwrap();
    assert_refused(destination.check(&table, false), &["`tags` is nested", "out.csv"]);
}

#[test]
fn what_cannot_be_read_is_refused_with_the_cause() {
    assert_refused(table("brotli.parquet"), &["Brotli", "snappy"]);
    assert_refused(table("too-long.parquet"), &["10000001 rows", "limit"]);
    assert_refused(table(""), &["same columns"]);
    let whole = std::fs::read(source("polars-zstd.parquet").path).unwrap();
    assert_refused(parse(&whole[..whole.len() / 2]), &["not a readable Parquet file"]);

    let folder = tempfile::tempdir().unwrap();
    let source = Source { path: folder.path().into(), ..Source::default() };
    assert_refused(Table::read(&source), &["no .parquet files"]);
    std::fs::create_dir(folder.path().join("year=2020")).unwrap();
    assert_refused(Table::read(&source), &["partitioned", "year=2020"]);
}

#[test]
fn a_heading_may_start_like_parquet() {
    assert_eq!(parse("PAR1,y\n1,p\n2,q\n").unwrap().names, ["PAR1", "y"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_is_never_a_panic(name in prop::sample::select(&ONE_TABLE[..3]), edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = std::fs::read(source(name).path).unwrap();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        prop_assert!(matches!(parse(&bytes), Ok(_) | Err(base::Error::Input(_))));
    }
}
