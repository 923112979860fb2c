//! What a file says of itself. Delimited text says nothing.

/// What a file says about its own columns.
#[derive(Clone, Default)]
pub(crate) struct Declared {
    /// KEEL's first output.
    pub target: Option<String>,
    /// The column that says which of KEEL's partitions a row is from.
    pub fold: Option<String>,
    /// One for each column of the table, in every format.
    pub columns: Vec<DeclaredColumn>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct DeclaredColumn {
    pub kind: Option<DeclaredType>,
    pub role: DeclaredRole,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum DeclaredType {
    /// Numbers with a decimal point. They may still be identifiers.
    Number,
    /// Categories, exactly as they are written.
    Nominal,
    /// Not numbers, even if made of digits. They may still be dates, identifiers or free text.
    Text,
    /// Cells read `2020-01-31`, `2020-01-31 08:30:00` or `2020-01-31 08:30:00.250`, and one column
    /// may mix these. A time that the file gives with a zone is in UTC.
    Date,
}

/// Only an input may be a feature. Any column may be named as the target, or give groups or folds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum DeclaredRole {
    #[default]
    Input,
    Output,
    /// In neither of KEEL's lists.
    Unlisted,
    /// A data frame's unnamed index.
    RowNames,
    /// Nested and ignored, so its cells are left empty.
    Unread,
}

/// How a file holds one cell.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Storage {
    pub kind: CellType,
    /// Its value comes from a merged cell that starts in a row above.
    pub continues: bool,
    /// A position among the workbook's number formats, of which the first is `General`.
    pub format: u16,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum CellType {
    /// From delimited text, or empty.
    #[default]
    Untyped,
    Text,
    /// Text that is a value even if it is spelt like a missing one, as ARFF's `'?'` is.
    Literal,
    Number,
    Boolean,
    Date,
    /// A time of day, as `08:30:00`.
    Time,
    /// A spreadsheet's `#N/A`, `#REF!` and the like, which count as missing.
    Error,
}

impl From<CellType> for Storage {
    fn from(kind: CellType) -> Self {
        Self { kind, ..Self::default() }
    }
}

/// A cell of a format that has types.
#[derive(Clone, Default)]
pub(super) struct TypedCell {
    pub text: String,
    pub storage: Storage,
}

impl TypedCell {
    pub fn new(text: impl Into<String>, kind: CellType) -> Self {
        Self { text: text.into(), storage: kind.into() }
    }

    pub fn boolean(flag: bool) -> Self {
        Self::new(if flag { "TRUE" } else { "FALSE" }, CellType::Boolean)
    }
}
