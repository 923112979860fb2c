use base::Result;
use data::{Dataset, Decimal, Source, Table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str =
    "size,weight,colour,kind\n1200.5,3,red,yes\n-7.25,4,bleu foncé,no\n0.5,,red,no\n31,6,?,no\n";

fn read_with(bytes: impl AsRef<[u8]>, source: Source) -> Result<Dataset> {
    Dataset::from_table(&Table::parse(bytes.as_ref(), &source)?, &source)
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Dataset> {
    read_with(bytes, Source::default())
}

#[track_caller]
fn assert_clean(dataset: Result<Dataset>, case: &str) {
    let (dataset, clean) =
        (dataset.unwrap_or_else(|error| panic!("{case:?}: {error}")), read(CLEAN).unwrap());
    assert_eq!(
        (dataset.checksum(), &dataset.classes, &dataset.features[2].levels),
        (clean.checksum(), &clean.classes, &clean.features[2].levels),
        "{case:?}"
    );
}

#[track_caller]
fn assert_refused(dataset: Result<Dataset>, parts: &[&str]) {
    let Err(base::Error::Input(message)) = dataset else { panic!("not refused: {parts:?}") };
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn many_rows(header: &str, row: impl Fn(usize) -> String) -> String {
    format!(
        "{header}\n{}",
        (0..60).map(|number| format!("{},{}\n", row(number), number % 2)).collect::<String>()
    )
}

#[test]
fn a_clean_file_has_these_values() {
    let dataset = read(CLEAN).unwrap();
    assert_eq!(
        format!("{:?}", dataset.values.values()),
        "[1200.5, 3.0, 1.0, -7.25, 4.0, 0.0, 0.5, NaN, 1.0, 31.0, 6.0, NaN]"
    );
    assert_eq!(
        (&dataset.labels[..], dataset.positive, &dataset.features[2].levels[0][..]),
        (&[1, 0, 0, 0][..], Some(1), "bleu foncé")
    );
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let each_line = |change: &dyn Fn(usize, &str) -> String| {
        CLEAN
            .lines()
            .enumerate()
            .map(|(number, line)| change(number, line) + "\n")
            .collect::<String>()
    };
    let european = CLEAN.replace(',', ";").replace('.', ",");
    for text in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\n\n , ,,\n"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('é', "e\u{301}"),
        CLEAN.replace("1200.5", "\"1,200.5\"").replace("-7.25", "(7.25)").replace(",,", ",N/A,"),
        european.replace("1200", "1.200"),
        format!("```csv\n{CLEAN}```\n"),
        format!("Loans,by,the,quarter\n{CLEAN}"),
        CLEAN.replace("weight", ""),
        each_line(&|number, line| {
            if number == 0 { line.to_owned() } else { format!("r{number},{line}") }
        }),
        format!("sep=;\n{european}"),
        format!("Loans, first quarter\nExported:,today\n\n{CLEAN}"),
        each_line(&|_, line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(&|number, line| {
            format!("{},{line}", if number == 0 { String::new() } else { number.to_string() })
        }),
    ] {
        assert_clean(read(&text), &text);
    }
    assert_clean(
        read(
            [0xfeff]
                .into_iter()
                .chain(CLEAN.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        ),
        "UTF-16",
    );
    assert_clean(
        read_with(CLEAN, Source { target: Some(" KIND".into()), ..Source::default() }),
        "letter case",
    );
}

#[test]
fn arff_and_keel_read_the_same() {
    let arff = "% a comment\n@RELATION loans\n@ATTRIBUTE size REAL\n@attribute 'weight' integer\n@attribute colour {red,'bleu foncé'}\n@attribute kind {no,yes}\n\
                @data\n1200.5,3,red,yes % first\n-7.25, 4, 'bleu foncé', no\n{0 0.5, 1 ?}\n31,6,?,\"no\"\n";
    assert_clean(read(arff), "ARFF");
    let keel = "@relation loans\n@attribute kind{yes,no}\n@attribute size real [-8, 1300]\n@attribute weight integer[3,6]\n@attribute colour {red, bleu foncé}\n\
                @inputs size, weight, colour\n@outputs kind\n@data\nyes, 1200.5, 3, red\nno, -7.25, 4, bleu foncé\nno, 0.5, <null>, red\nno, 31, 6, ?\n";
    assert_clean(read(keel), "KEEL");
    assert_refused(read(arff.replace("{0 0.5", "{9 0.5")), &["line 10", "`9`"]);
}

fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, text) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (2..).zip(text.lines()) {
            for (column, cell) in (1..).zip(line.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_reads_the_same() {
    assert_clean(
        read(workbook(&[("Notes", "From the bank"), ("Data", &format!("Loans\n{CLEAN}"))])),
        "notes first",
    );
    let two = workbook(&[("2023", &CLEAN.replace("31", "32")), ("2024", CLEAN)]);
    assert_refused(read(&two), &["`2023`, `2024`", "`sheet`"]);
    assert_clean(
        read_with(&two, Source { sheet: Some("2024".into()), ..Source::default() }),
        "a named sheet",
    );
}

#[test]
fn doubt_is_refused_with_its_place_and_the_setting_that_ends_it() {
    let stray = CLEAN.replace("0.5,,", "0.5,unknown,").replace('\n', "\n\n");
    assert_refused(
        read(&stray),
        &["line 7, column `weight`", "`unknown`", "`missing`", "`categorical`"],
    );
    assert_clean(
        read_with(&stray, Source { missing: vec!["unknown".into()], ..Source::default() }),
        "missing",
    );
    assert_clean(
        read_with(
            CLEAN.replace("0.5,,", "0.5,-999.0,"),
            Source { missing: vec!["-999".into()], ..Source::default() },
        ),
        "a missing number",
    );

    let latin: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    assert_refused(read(&latin), &["line 3", "`encoding`"]);
    assert_clean(
        read_with(&latin, Source { encoding: Some("windows-1252".into()), ..Source::default() }),
        "encoding",
    );

    let thousands = "a;y\n1.234;p\n12.500;q\n";
    assert_refused(read(thousands), &["line 2", "`decimal`"]);
    assert_eq!(
        read_with(thousands, Source { decimal: Some(Decimal::Comma), ..Source::default() })
            .unwrap()
            .values
            .values(),
        [1234.0, 12500.0]
    );

    let bare = CLEAN.split_once('\n').unwrap().1;
    assert_refused(read(bare), &["line 1", "`header`"]);
    assert_clean(read_with(bare, Source { header: Some(0), ..Source::default() }), "no header");

    assert_refused(read(CLEAN.replace("?,no", "?,No")), &["line 5", "`No`", "`no`"]);
    assert_refused(read(CLEAN.replace("?,no", "?,")), &["line 5", "label is missing"]);
    assert_refused(read(CLEAN.replace("31,6,", "31,")), &["line 5 has 3 values"]);
    assert_refused(read(CLEAN.replace("red,no", "red,\"no")), &["line 4", "quote"]);
    assert_refused(read(CLEAN.replace("red", "\"")), &["line 2", "swallows"]);
    assert_refused(read(CLEAN.replace("31", "inf")), &["line 5", "limit"]);
    assert_refused(read(CLEAN.repeat(2)), &["line 6", "appear again"]);
    assert_refused(read(CLEAN.replace("size", "kind")), &["two columns are named `kind`"]);
    assert_refused(
        read_with(CLEAN, Source { target: Some("knid".into()), ..Source::default() }),
        &["did you mean `kind`"],
    );
    assert_refused(read(""), &["no table"]);
    assert_refused(read("a,b\n"), &["no rows"]);
}

#[test]
fn one_word_never_turns_numbers_into_categories() {
    for distinct in [2, 5, 60] {
        assert_refused(
            read(many_rows("a,y", |row| {
                if row == 30 { "oops".into() } else { (row % distinct).to_string() }
            })),
            &["line 32", "`oops`"],
        );
    }
    for share in [2, 9] {
        let often =
            |row: usize| if row % 10 < share { "unknown".into() } else { format!("{row}.5") };
        assert_refused(read(many_rows("a,y", often)), &["`unknown`", "`missing`"]);
    }
    let scale = read(many_rows("doors,y", |row| ["2", "3", "4", "more"][row % 4].into())).unwrap();
    assert_eq!(scale.features[0].levels.len(), 4);
}

#[test]
fn quotes_keep_separators_and_line_breaks() {
    let dataset = read("a, note, y\n1, \"x, z\", p\n2,\"two\nlines\",q\n3, \"x, z\", q\n").unwrap();
    assert_eq!(dataset.features[1].levels, ["two\nlines", "x, z"]);
}

#[test]
fn declared_levels_and_missing_values_are_honoured() {
    let arff = "@relation r\n@attribute region {1,2,7}\n@attribute y {p,q}\n@data\n1,p\n7,q\n2,q\n";
    assert_eq!(read(arff).unwrap().features[0].levels, ["1", "2", "7"]);
    assert!(
        read(arff.replace("@data", "@inputs region\n@data")).unwrap().features[0].levels.is_empty()
    );
    let marked = read_with(
        "a;y\n1,5;p\n-99,9;q\n",
        Source { missing: vec!["-99,9".into()], ..Source::default() },
    );
    assert!(marked.unwrap().values.at(1, 0).is_nan());
}

#[test]
fn labels_are_text() {
    assert_eq!(
        read("a,y\n1,01\n2,1\n3,None\n4,1.0\n").unwrap().classes,
        ["01", "1", "1.0", "None"]
    );
}

#[test]
fn identifiers_and_free_text_are_refused_by_name() {
    assert_refused(
        read(many_rows("note,a,y", |row| format!("text {row},{}", row % 3))),
        &["`note`", "ignore = [\"note\"]"],
    );
    assert_refused(
        read(many_rows("customer_id,a,y", |row| format!("{row},{}", row % 3))),
        &["`customer_id`", "ignore"],
    );
    assert_eq!(
        read(many_rows("age,a,y", |row| format!("{},{}", row * 7 % 61, row % 3)))
            .unwrap()
            .features
            .len(),
        2
    );
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_refused(read(format!("{0}\n{0}\n", "a,".repeat(20_000))), &["line 1", "limit"]);
    assert_refused(
        read(format!(
            "a,y\n{}",
            (0..5000).map(|row| format!("1,c{}\n", row % 1001)).collect::<String>()
        )),
        &["too many for classes"],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_files_are_read_soundly_or_refused(format in 0..3_usize, edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b",;\t\n\r\"'{}%@\\?.-e09 a\xff\0".to_vec()), any::<bool>()), 1..12)) {
        static WORKBOOK: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| workbook(&[("Data", CLEAN)]));
        let mut bytes = [CLEAN.as_bytes(), b"@relation r\n@attribute a real\n@attribute 'b c' {x,y}\n@data\n1,x\n{0 2, 1 y}\n3,'x'\n", &WORKBOOK][format].to_vec();
        for (place, byte, insert) in edits {
            let place = place.index(bytes.len());
            bytes.splice(place..place + usize::from(!insert), [byte]);
        }
        match read(&bytes) {
            Ok(dataset) => prop_assert!(data::Encoder::unscaled(&dataset).1.x.is_finite() && dataset.labels.len() == dataset.values.rows()),
            Err(error) => prop_assert!(matches!(error, base::Error::Input(_))),
        }
    }
}
