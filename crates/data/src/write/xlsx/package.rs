//! The zip archive of XML parts that an `.xlsx` file is (ECMA-376), with the same bytes every time.

use indexmap::IndexSet;
use itertools::Itertools;
use std::fmt::{self, Display, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// The archive's comment.
const MARK: &str = "Written by skewbench";
const PROLOG: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// These built-in formats follow the viewer's locale, which they would not as custom ones.
const LOCAL_FORMATS: [(&str, usize); 2] = [("mm-dd-yy", 14), ("m/d/yy h:mm", 22)];
const FIRST_CUSTOM_FORMAT: usize = 164;
const MOST_BYTES_PER_CELL: u64 = 80;

pub enum Content<'a> {
    Empty,
    /// Never taken for a formula, a number or a link.
    Text(&'a str),
    Number(f64),
    Boolean(bool),
    Error(&'a str),
}

pub fn is_ours(file: File) -> bool {
    ZipArchive::new(file).is_ok_and(|archive| archive.comment() == MARK.as_bytes())
}

/// Packs each row as it ends.
pub struct Sheet {
    archive: BufWriter<ZipWriter<Cursor<Vec<u8>>>>,
    letters: Vec<String>,
    /// From 1.
    row: usize,
    column: usize,
    cells: String,
    strings: IndexSet<String>,
    /// Style 0 has none, and style n + 1 has format n.
    formats: IndexSet<String>,
}

impl Sheet {
    pub fn start(widths: &[usize], rows: usize) -> io::Result<Self> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        archive.set_comment(MARK)?;
        for (name, xml) in fixed_parts() {
            add_part(&mut archive, name, &xml)?;
        }
        let most_bytes = rows as u64 * widths.len() as u64 * MOST_BYTES_PER_CELL;
        archive.start_file("xl/worksheets/sheet1.xml", options(most_bytes))?;
        let mut archive = BufWriter::with_capacity(1 << 16, archive);
        let last = letters(widths.len() - 1);
        write!(
            archive,
            r#"{PROLOG}<worksheet xmlns="{MAIN}"><dimension ref="A1:{last}{rows}"/><cols>"#
        )?;
        for (column, width) in (1..).zip(widths) {
            write!(
                archive,
                r#"<col min="{column}" max="{column}" width="{width}" customWidth="1"/>"#
            )?;
        }
        write!(archive, "</cols><sheetData>")?;
        Ok(Self {
            archive,
            letters: (0..widths.len()).map(letters).collect(),
            row: 1,
            column: 0,
            cells: String::new(),
            strings: IndexSet::new(),
            formats: IndexSet::new(),
        })
    }

    /// The row's next cell.
    pub fn add(&mut self, content: Content, format: Option<&str>) {
        let style = format.map_or(0, |format| 1 + intern(&mut self.formats, format));
        match content {
            Content::Empty => {}
            Content::Text(text) => {
                let index = intern(&mut self.strings, text);
                self.push("s", style, index);
            }
            Content::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                self.push("n", style, number as i64);
            }
            Content::Number(number) => self.push("n", style, ryu::Buffer::new().format(number)),
            Content::Boolean(flag) => self.push("b", style, u8::from(flag)),
            Content::Error(error) => self.push("e", style, Escaped(error)),
        }
        self.column += 1;
    }

    fn push(&mut self, kind: &str, style: usize, value: impl Display) {
        let Self { cells, letters, row, column, .. } = self;
        let letters = &letters[*column];
        write!(cells, r#"<c r="{letters}{row}" s="{style}" t="{kind}"><v>{value}</v></c>"#)
            .expect("a string takes any text");
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        write!(self.archive, r#"<row r="{}">{}</row>"#, self.row, self.cells)?;
        self.cells.clear();
        self.row += 1;
        self.column = 0;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Vec<u8>> {
        write!(self.archive, "</sheetData></worksheet>")?;
        let mut archive = self.archive.into_inner()?;
        let strings = self.strings.iter().format_with("", |text, add| {
            add(&format_args!(r#"<si><t xml:space="preserve">{}</t></si>"#, Escaped(text)))
        });
        add_part(
            &mut archive,
            "xl/sharedStrings.xml",
            &format!(r#"<sst xmlns="{MAIN}">{strings}</sst>"#),
        )?;
        add_part(&mut archive, "xl/styles.xml", &styles(&self.formats))?;
        Ok(archive.finish()?.into_inner())
    }
}

fn intern(known: &mut IndexSet<String>, text: &str) -> usize {
    known.get_index_of(text).unwrap_or_else(|| known.insert_full(text.to_owned()).0)
}

/// `A` for column 0, and `AA` for column 26.
fn letters(column: usize) -> String {
    let start = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{start}{}", char::from(b'A' + (column % 26) as u8))
}

/// Only a part that needs it gets Zip64, which some spreadsheets cannot open.
fn options(most_bytes: u64) -> SimpleFileOptions {
    SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(zip::DateTime::default())
        .system(zip::System::Unix)
        .large_file(most_bytes > u32::MAX.into())
}

fn add_part(archive: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, xml: &str) -> io::Result<()> {
    archive.start_file(name, options((PROLOG.len() + xml.len()) as u64))?;
    write!(archive, "{PROLOG}{xml}")
}

/// Names and contents of the parts that say where the others are.
fn fixed_parts() -> [(&'static str, String); 4] {
    let content_type = |part: &str, kind: &str| {
        format!(
            r#"<Override PartName="/xl/{part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>"#
        )
    };
    let types = [
        format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">"#),
        r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#.into(),
        r#"<Default Extension="xml" ContentType="application/xml"/>"#.into(),
        content_type("workbook", "sheet.main"),
        content_type("worksheets/sheet1", "worksheet"),
        content_type("styles", "styles"),
        content_type("sharedStrings", "sharedStrings"),
        "</Types>".into(),
    ];
    let workbook = format!(
        r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>"#
    );
    let parts = [
        ("worksheet", "worksheets/sheet1"),
        ("styles", "styles"),
        ("sharedStrings", "sharedStrings"),
    ];
    [
        ("[Content_Types].xml", types.concat()),
        ("_rels/.rels", relationships(&[("officeDocument", "xl/workbook")])),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", relationships(&parts)),
    ]
}

fn relationships(kinds_and_parts: &[(&str, &str)]) -> String {
    let links = (1..).zip(kinds_and_parts).map(|(id, (kind, part))| {
        format!(r#"<Relationship Id="rId{id}" Type="{RELATIONSHIPS}/{kind}" Target="{part}.xml"/>"#)
    });
    let links: String = links.collect();
    format!(
        r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#
    )
}

fn styles(formats: &IndexSet<String>) -> String {
    const PLAIN: &str = r#"fontId="0" fillId="0" borderId="0""#;
    let mut custom = Vec::new();
    let mut styles = vec![format!(r#"<xf numFmtId="0" {PLAIN} xfId="0"/>"#)];
    for format in formats {
        let local = LOCAL_FORMATS.iter().find(|(code, _)| code == format);
        let id = local.map_or(FIRST_CUSTOM_FORMAT + custom.len(), |&(_, id)| id);
        if local.is_none() {
            custom.push(format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, Escaped(format)));
        }
        styles.push(format!(r#"<xf numFmtId="{id}" {PLAIN} xfId="0" applyNumberFormat="1"/>"#));
    }
    let list = |tag: &str, items: &[String]| match items.len() {
        0 => String::new(),
        count => format!(r#"<{tag} count="{count}">{}</{tag}>"#, items.concat()),
    };
    [
        &format!(r#"<styleSheet xmlns="{MAIN}">"#),
        &list("numFmts", &custom),
        r#"<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>"#,
        r#"<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>"#,
        r#"<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>"#,
        &format!(r#"<cellStyleXfs count="1"><xf numFmtId="0" {PLAIN}/></cellStyleXfs>"#),
        &list("cellXfs", &styles),
        r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
        "</styleSheet>",
    ]
    .concat()
}

/// Text as XML. What XML cannot hold is written `_x0001_`, so text of that form is escaped too.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        let starts_escape = |text: &str| matches!(text.as_bytes(), [_, b'x', a, b, c, d, b'_', ..] if [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit));
        for (position, character) in self.0.char_indices() {
            match character {
                '<' => output.write_str("&lt;")?,
                '>' => output.write_str("&gt;")?,
                '&' => output.write_str("&amp;")?,
                '"' => output.write_str("&quot;")?,
                '\r' => output.write_str("&#13;")?,
                '\t' | '\n' => output.write_char(character)?,
                '_' if starts_escape(&self.0[position..]) => output.write_str("_x005F_")?,
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => {
                    write!(output, "_x{:04X}_", u32::from(character))?
                }
                _ => output.write_char(character)?,
            }
        }
        Ok(())
    }
}
