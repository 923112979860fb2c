//! A data frame gives the data set that the same table gives in a file.

use data::{Dataset, Series, SeriesKind, Source, Table};
use proptest::option::of;
use proptest::prelude::*;

const SHOPS: [&str; 4] = ["north", "east", " south", "?"];

#[derive(Debug, Clone)]
struct Row {
    size: Option<f64>,
    single: f32,
    shop: Option<usize>,
    second: i64,
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let size = prop_oneof![Just(-999.0), Just(-0.0), -1e9..1e9];
    let row = (of(size), -1e9_f32..1e9, of(0..SHOPS.len()), 0_i64..86_400);
    let row = row.prop_map(|(size, single, shop, second)| Row { size, single, shop, second });
    prop::collection::vec(row, 4..20)
}

fn file(rows: &[Row]) -> String {
    let mut text = "size,single,shop,seen,class\n".to_owned();
    for (number, Row { size, single, shop, second }) in rows.iter().enumerate() {
        let size = size.map_or(String::new(), |size| size.to_string());
        let single = ryu::Buffer::new().format(*single).to_owned();
        let shop = shop.map_or("", |shop| SHOPS[shop]);
        let time = format!("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
        text += &format!("{size},{single},{shop},1970-01-01 {time},{}\n", ["a", "b"][number % 2]);
    }
    text
}

fn frame(rows: &[Row]) -> Table {
    let sizes = rows.iter().map(|row| row.size.unwrap_or(f64::NAN)).collect();
    let singles: Vec<f32> = rows.iter().map(|row| row.single).collect();
    let shops: Vec<i64> = rows.iter().map(|row| row.shop.map_or(-1, |own| own as i64)).collect();
    let milliseconds: Vec<i64> = rows.iter().map(|row| 1000 * row.second).collect();
    let positions: Vec<i64> = (0..rows.len() as i64).collect();
    let classes: Vec<i64> = positions.iter().map(|row| row % 2).collect();
    let columns = [
        Series::numbers("size", sizes),
        Series::singles("single", &singles),
        Series::coded("shop", SeriesKind::Text, SHOPS.map(String::from).into(), &shops),
        Series::dates("seen", &milliseconds, Some(1000), &positions).unwrap(),
        Series::coded("class", SeriesKind::Class, vec!["a".into(), "b".into()], &classes),
    ];
    Table::from_frame(columns.into()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_frame_reads_as_its_file(rows in rows(), sizes_are_levels: bool) {
        let source = Source {
            missing: vec!["-999".into()],
            numeric: vec!["seen".into()],
            categorical: if sizes_are_levels { vec!["size".into()] } else { Vec::new() },
            header: Some(1),
            ..Source::default()
        };
        let file = Table::parse(file(&rows).as_bytes(), &source).unwrap();
        let expected = Dataset::from_table(&file, &source).unwrap();
        let found = Dataset::from_table(&frame(&rows), &source).unwrap();
        prop_assert_eq!(found.checksum(), expected.checksum());
        prop_assert_eq!(found.features, expected.features);
    }
}

#[test]
fn columns_must_be_equally_long_and_differently_named() {
    let refusal = |name: &str, rows: usize| {
        let columns = [Series::numbers("a", vec![1.0; 2]), Series::numbers(name, vec![1.0; rows])];
        Table::from_frame(columns.into()).err().unwrap().to_string()
    };
    assert_eq!(refusal("b", 3), "column `b` has 3 rows, and not 2");
    assert_eq!(refusal("a ", 2), "two columns are named `a`; rename one");
}
