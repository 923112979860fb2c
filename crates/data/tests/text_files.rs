//! Aligned and gzipped text.

mod cells;

use cells::{assert_refused, lines, parse};
use data::{Source, Table};
use std::io::Read;

const ALIGNED: &str = "  north   1.50  12   a\n  so      0.25   3   b\n  north  11.00   7   a  \n";

#[test]
fn aligned_columns_need_no_header() {
    let rows = ["north|1.50|12|a", "so|0.25|3|b", "north|11.00|7|a"];
    for text in [ALIGNED.to_owned(), ALIGNED.replace('\n', "\r\n"), ALIGNED.replace("so  ", "so\t")]
    {
        let read = lines(&parse(&text).unwrap());
        assert_eq!(read[0], "column 1|column 2|column 3|column 4");
        assert_eq!(read[1..], rows);
        let named = lines(&parse(format!("site  x  n  y\n{text}")).unwrap());
        assert_eq!(named[0], "site|x|n|y");
        assert_eq!(named[1..], rows);
    }
    assert_refused(parse(ALIGNED.replace("0.25", "    ")), &["line 2 has 3 values"]);
}

#[test]
fn a_first_row_of_codes_is_not_taken_for_names() {
    let codes = "A1 B2 C1 1169 x\nA2 B2 C2 5951 z\nA1 B1 C1 2096 x\n";
    assert_eq!(parse(codes).unwrap().rows(), 3);
    assert_refused(parse(codes.replace(' ', ",")), &["line 1 looks like data"]);
}

#[test]
fn tables_from_r_and_pandas_with_spaces_between_cells() {
    let from_r = "\"mass kg\" \"y\"\n\"1\" 0.5 \"very  ill\"\n\"2\" 1.5 \"well\"\n";
    assert_eq!(lines(&parse(from_r).unwrap())[..2], ["column 1|mass kg|y", "1|0.5|very  ill"]);
    let source = Source { delimiter: Some(' '), ..Source::default() };
    let with_gap = Table::parse(b"a b y\n1 2 p\n3  q\n", &source).unwrap();
    assert_eq!(lines(&with_gap)[2], "3||q");
}

#[test]
fn spaces_in_cells_do_not_make_columns() {
    let text = "first name,y\nAda L,p\nBob M,q\n";
    assert_eq!(parse(text).unwrap().names, ["first name", "y"]);
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut packer = flate2::read::GzEncoder::new(text.as_bytes(), Default::default());
    packer.read_to_end(&mut packed).unwrap();
    packed
}

#[test]
fn gzipped_text_reads_as_the_text_does() {
    let arff = "@relation r\n@attribute a real\n@attribute y {p,q}\n@data\n1,p\n2,q\n";
    for text in ["\u{feff}a;y\n1;p\n2;q\n", "a  y\n1  p\n2  q\n", arff] {
        assert_eq!(lines(&parse(gzip(text)).unwrap()), ["a|y", "1|p", "2|q"]);
    }
    let joined = [gzip("a,y\n1,p\n"), gzip("2,q\n")].concat();
    assert_eq!(parse(&joined).unwrap().rows(), 2);
    assert_refused(parse(&joined[..joined.len() - 5]), &["gzip", "cut short"]);
}

#[test]
fn other_packers_are_named() {
    assert_refused(parse(b"\x28\xb5\x2f\xfd\x04\x58"), &["zstd", "unpack"]);
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("data.csv", zip::write::SimpleFileOptions::default()).unwrap();
    assert_refused(parse(archive.finish().unwrap().into_inner()), &["zip archive", "unpack"]);
}
