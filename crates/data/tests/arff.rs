//! ARFF and KEEL files.

mod cells;

use cells::{assert_refused, dataset, feature_names, lines, parse};
use data::{Dataset, Source};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PLAIN: &str = "@relation r\n@attribute mass numeric\n@attribute site {4,5,6}\n@attribute y {ill,well}\n\
                     @data\n0.5,4,ill\n1.25,5,well\n7,6,well\n";

#[test]
fn every_spelling_that_weka_takes_reads_the_same() {
    let plain = dataset(PLAIN).unwrap();
    assert_eq!(plain.features[1].levels, ["4", "5", "6"]);
    for text in [
        PLAIN.replace("numeric", "numeric % in [kg]"),
        PLAIN.replace("well\n7", "well%checked\n7"),
        PLAIN.replace("6}", "6}% it's {odd}").replace("@data", "@DATA % rows"),
        PLAIN.replace('\n', "\r"),
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace(',', " "),
        PLAIN.replace(',', "\t"),
        PLAIN.replace(',', " ,, "),
        PLAIN.replace("site {", "'site'{").replace("ill", "\"ill\""),
        PLAIN.replace("ill\n", "ill, {1}\n"),
        PLAIN.replace("0.5,4,ill", "{0 0.5}").replace("7,6,well", "{0 7, 1 6,2 'well'}, {1.0}"),
    ] {
        let read = dataset(&text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(read.checksum(), plain.checksum(), "{text:?}");
        assert_eq!(read.classes, ["ill", "well"]);
    }
}

#[test]
fn a_quoted_question_mark_is_a_value() {
    let read = dataset(PLAIN.replace("ill", "'?'").replace(",5,well", ",?,well")).unwrap();
    assert_eq!(read.classes, ["?", "well"]);
    assert!(read.values.at(1, 1).is_nan());
}

#[test]
fn what_breaks_the_grammar_is_refused_at_its_line() {
    for (from, to, parts) in [
        ("6,well", "6,wel", ["line 8, column `y`", "`wel` is not among"]),
        ("1.25,5", "1.25,9", ["line 7, column `site`", "`9` is not among"]),
        ("4,ill", "4,ill,{2.5}", ["line 6", "weight {2.5}"]),
        ("7,6,well", "{0 7, 2 well}, {3}", ["line 8", "weight {3}"]),
        ("7,6,well", "{0 7, 0 8}", ["line 8", "repeated"]),
        ("7,6,well", "{0 7", ["line 8", "must end"]),
        ("7,6,well", "7,well", ["line 8 has 2 values", "3 attributes"]),
        ("7,6,well", "7,6,'well", ["line 8", "quote"]),
        ("mass numeric", "body mass numeric", ["line 2", "unknown type `mass`"]),
        ("mass numeric", "bag relational", ["line 2", "`bag` is relational"]),
        ("@data", "@inputs mas\n@data", ["line 5", "`mass`"]),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_refused(parse(PLAIN.replace(from, to).replace('\n', line_end)), &parts);
        }
    }
}

#[test]
fn strings_and_dates_are_not_numbers() {
    let text = "@relation r\n@attribute mass real\n@attribute post string\n@attribute seen date 'yyyyMMdd'\n\
                @attribute y {p,q}\n@data\n0.5,00750,20210304,p\n1.5,'31000',20191130,q\n";
    let read = dataset(text).unwrap();
    assert_eq!(feature_names(&read), ["mass", "post"]);
    assert_eq!(read.features[1].levels, ["00750", "31000"]);
    assert_refused(parse(text.replace("1130", "1131")), &["line 8, column `seen`", "yyyyMMdd"]);
}

#[test]
fn dates_follow_their_java_pattern() {
    for (pattern, written, iso) in [
        ("", "2001-04-03T12:12:12", "2001-04-03 12:12:12"),
        ("dd/MM/yyyy", "3/04/2001", "2001-04-03"),
        ("MM/dd/yy", "03/04/99", "1999-03-04"),
        ("yyyy-MM", "2001-04", "2001-04-01"),
        (
            "\"EEE, d MMM yyyy h 'o''clock' a\"",
            "\"Wed, 4 Jul 2001 1 o'clock PM\"",
            "2001-07-04 13:00:00",
        ),
        (
            "\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"",
            "2001-07-04T20:08:56.235-0700",
            "2001-07-05 03:08:56.235",
        ),
    ] {
        let text = format!(
            "@relation r\n@attribute d date {pattern}\n@attribute y {{p}}\n@data\n{written},p"
        );
        assert_eq!(parse(text).unwrap().cell(0, 0), iso);
    }
}

fn keel(lists: &str) -> String {
    format!(
        "@relation r\n@attribute first {{a, b}}\n@attribute mass real [0, 9]\n@attribute second {{c, d}}\n\
         @attribute size integer[1,9]\n{lists}\n@data\na, 0.5, c, 1\nb, 1.5, d, 9\nb, 2.5, c, 4\n"
    )
}

#[test]
fn keels_lists_choose_the_features_and_the_class() {
    for (lists, target, features) in [
        ("@inputs mass\n@outputs second", "second", &["mass"][..]),
        ("@inputs mass, size\n@outputs first, second", "first", &["mass", "size"]),
        ("@outputs first, second", "first", &["mass", "size"]),
        ("@inputs mass, second, size", "first", &["mass", "second", "size"]),
        ("@input Mass,size\n@output second", "second", &["mass", "size"]),
    ] {
        let read = dataset(keel(lists)).unwrap();
        assert_eq!(read.target, target, "{lists}");
        assert_eq!(feature_names(&read), features, "{lists}");
    }
}

#[test]
fn an_output_is_no_feature_when_another_is_the_class() {
    let source = Source { target: Some("second".into()), ..Source::default() };
    let table = parse(keel("@outputs first, second")).unwrap();
    assert_eq!(feature_names(&Dataset::from_table(&table, &source).unwrap()), ["mass", "size"]);
}

#[test]
fn sparse_rows_past_the_limit_are_refused_before_they_are_filled() {
    let attributes: String = (0..5000).map(|n| format!("@attribute a{n} real\n")).collect();
    assert_refused(parse(format!("{attributes}@data\n{}", "{}\n".repeat(300_000))), &["limit"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_comes_back_from_quotes(text in r#"x[a-z ,%{}?'"\\\té]{0,12}x"#) {
        let quoted = format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'").replace('\t', r"\t"));
        let file = format!("@attribute {quoted} {{b,{quoted}}} % c\n@attribute y {{p}}\n@data\n{quoted},p\n{{0 {quoted}}}");
        prop_assert_eq!(lines(&parse(file).unwrap()), [format!("{text}|y"), format!("{text}|p"), format!("{text}|p")]);
    }
}
