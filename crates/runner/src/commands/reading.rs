//! The flags that say how to read a data file. They mirror the keys of an experiment's data set.

use data::{CategoryEncoding, DateOrder, Decimal, Source};
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the file")]
pub struct Format {
    /// Columns not to learn or predict from
    #[arg(long, value_name = "COL")]
    ignore: Vec<String>,
    /// Another spelling of a missing value
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// The decimal mark, "." or ","
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The character between values
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<char>,
    /// The text encoding, if not UTF-8; for example windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The line of the column names, or 0 if there is none
    #[arg(long, value_name = "LINE")]
    header: Option<usize>,
}

#[derive(clap::Args)]
pub struct Columns {
    /// The column of class labels [default: the last]
    #[arg(long, value_name = "COL")]
    target: Option<String>,
    /// Columns to take as categories, exactly as written
    #[arg(long, value_name = "COL")]
    categorical: Vec<String>,
    /// How all categories become numbers: one-hot or target [default: by the table's size]
    #[arg(long, value_name = "NAME")]
    category_encoding: Option<CategoryEncoding>,
    /// Columns to take as numbers, even if they look like identifiers or dates
    #[arg(long, value_name = "COL")]
    numeric: Vec<String>,
    /// The order in dates such as 01/02/03: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// Leave out the rows that have no class label
    #[arg(long)]
    drop_unlabelled: bool,
    #[command(flatten)]
    format: Format,
}

impl Format {
    pub fn source(self, path: &Path) -> Source {
        let Self { ignore, missing, decimal, delimiter, encoding, sheet, header } = self;
        Source {
            path: path.to_owned(),
            ignore,
            missing,
            decimal,
            delimiter,
            encoding,
            sheet,
            header,
            ..Source::default()
        }
    }
}

impl Columns {
    pub fn source(self, path: &Path) -> Source {
        Source {
            target: self.target,
            categorical: self.categorical,
            category_encoding: self.category_encoding,
            numeric: self.numeric,
            date_order: self.date_order,
            drop_unlabelled: self.drop_unlabelled,
            ..self.format.source(path)
        }
    }
}
