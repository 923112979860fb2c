//! Weka's ARFF, and KEEL's `.dat`, which is a dialect of it.

mod attribute;
mod date_pattern;
mod tokens;

use super::declared::{DeclaredColumn, DeclaredRole, TypedCell};
use super::grid::Grid;
use super::{Contents, Header, excerpt, same_name};
use attribute::{Attribute, Dialect};
use base::{Error, Result, limits, refuse, unknown};
use tokens::{Spaces, Token};

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn locate(self, error: Error) -> Error {
        error.at(format!("line {}", self.number))
    }

    /// The rest of the line, if it starts with this keyword in any letter case.
    fn after(self, keyword: &str) -> Option<Self> {
        let (start, text) = self.text.split_at_checked(keyword.len())?;
        start.eq_ignore_ascii_case(keyword).then_some(Self { text, ..self })
    }
}

fn meaningful_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..)
        .zip(text.lines().flat_map(|line| line.split('\r')))
        .map(|(number, text)| Line { number, text: text.trim() })
        .filter(|line| !line.text.is_empty() && !line.text.starts_with('%'))
}

pub fn is_arff(text: &str) -> bool {
    let first_word =
        meaningful_lines(text).next().and_then(|line| line.text.split_whitespace().next());
    first_word
        .is_some_and(|word| ["@relation", "@attribute"].contains(&word.to_lowercase().as_str()))
}

/// The lines above the data, without their keywords.
struct Preamble<'a> {
    attributes: Vec<Line<'a>>,
    inputs: Vec<Line<'a>>,
    outputs: Vec<Line<'a>>,
    data_line: usize,
}

impl<'a> Preamble<'a> {
    fn take(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<Self> {
        let mut preamble =
            Self { attributes: Vec::new(), inputs: Vec::new(), outputs: Vec::new(), data_line: 0 };
        for line in lines {
            if let Some(rest) = line.after("@attribute") {
                preamble.attributes.push(rest);
                limits::check_shape(0, preamble.attributes.len())
                    .map_err(|error| line.locate(error))?;
            } else if let Some(rest) = line.after("@inputs").or(line.after("@input")) {
                preamble.inputs.push(rest);
            } else if let Some(rest) = line.after("@outputs").or(line.after("@output")) {
                preamble.outputs.push(rest);
            } else if line.after("@data").is_some() {
                return Ok(Self { data_line: line.number, ..preamble });
            } else if line.after("@relation").or(line.after("@end")).is_none() {
                refuse!(
                    "line {}: expected @attribute or @data, not `{}`",
                    line.number,
                    excerpt(line.text)
                );
            }
        }
        refuse!("there is no @data line")
    }

    fn dialect(&self) -> Dialect {
        let has_lists = !self.inputs.is_empty() || !self.outputs.is_empty();
        let has_ranges = self.attributes.iter().any(|line| attribute::has_range(line.text));
        if has_lists || has_ranges { Dialect::Keel } else { Dialect::Weka }
    }
}

pub fn read(text: &str) -> Result<Contents> {
    let mut lines = meaningful_lines(text);
    let preamble = Preamble::take(&mut lines)?;
    let dialect = preamble.dialect();
    let parse =
        |line: &Line| Attribute::parse(line.text, dialect).map_err(|error| line.locate(error));
    let attributes: Vec<Attribute> =
        preamble.attributes.iter().map(parse).collect::<Result<_>>()?;
    let mut columns: Vec<DeclaredColumn> = attributes
        .iter()
        .map(|attribute| DeclaredColumn {
            kind: Some(attribute.declared_type()),
            ..Default::default()
        })
        .collect();
    let target = assign_roles(&preamble, &attributes, &mut columns)?;

    // A few bytes of a sparse row stand for a whole row of values.
    limits::check_shape(lines.clone().count(), attributes.len())?;
    let mut grid = Grid::default();
    grid.push(preamble.data_line, attributes.iter().map(|attribute| &attribute.name))?;
    let zeros: Vec<TypedCell> = attributes.iter().map(Attribute::zero).collect();
    for line in lines {
        if line.text.starts_with('{') {
            let given = sparse_row(line, &attributes)?;
            let mut cells: Vec<&TypedCell> = zeros.iter().collect();
            for (column, cell) in &given {
                cells[*column] = cell;
            }
            grid.push_typed(line.number, cells.iter().copied())?;
        } else {
            grid.push_typed(line.number, dense_row(line, &attributes, dialect)?.iter())?;
        }
    }
    Ok(Contents { columns, target, ..Contents::new(grid, Header::FirstRow) })
}

/// Applies KEEL's lists, of which one that is absent is the rest of the other. Returns the class.
fn assign_roles(
    preamble: &Preamble,
    attributes: &[Attribute],
    columns: &mut [DeclaredColumn],
) -> Result<Option<usize>> {
    let inputs = listed(&preamble.inputs, attributes)?;
    let mut outputs = listed(&preamble.outputs, attributes)?;
    if !inputs.is_empty() {
        let left_out = || (0..attributes.len()).filter(|column| !inputs.contains(column));
        for column in left_out() {
            columns[column].role = DeclaredRole::Unlisted;
        }
        if outputs.is_empty() {
            outputs.extend(left_out().next_back());
        }
    }
    for &column in &outputs {
        columns[column].role = DeclaredRole::Output;
    }
    Ok(outputs.first().copied())
}

/// The positions of the attributes that these lines name.
fn listed(lines: &[Line], attributes: &[Attribute]) -> Result<Vec<usize>> {
    let names = || attributes.iter().map(|attribute| attribute.name.as_str());
    let mut columns = Vec::new();
    for line in lines {
        let tokens =
            tokens::split(line.text, Spaces::Separate).map_err(|error| line.locate(error))?;
        for name in tokens.iter().map(Token::text).filter(|name| !name.is_empty()) {
            let exact = names().position(|known| known == name);
            let found = exact.or_else(|| names().position(|known| same_name(known, name)));
            columns.push(found.ok_or_else(|| line.locate(unknown("attribute", name, names())))?);
        }
    }
    Ok(columns)
}

fn row_tokens(line: Line<'_>, spaces: Spaces) -> Result<Vec<Token<'_>>> {
    let mut tokens = tokens::split(line.text, spaces).map_err(|error| line.locate(error))?;
    if let [_, .., Token::Open, weight, Token::Close] = &tokens[..] {
        if weight.text().parse() != Ok(1.0) {
            refuse!(
                "line {}: the row has the weight {{{}}}, and row weights are not supported; remove the weights",
                line.number,
                excerpt(weight.text())
            );
        }
        tokens.truncate(tokens.len() - 3);
    }
    Ok(tokens)
}

fn cell(line: Line, attribute: &Attribute, token: &Token) -> Result<TypedCell> {
    attribute.cell(token).map_err(|error| {
        error.at(format!("line {}, column `{}`", line.number, excerpt(&attribute.name)))
    })
}

fn dense_row(line: Line, attributes: &[Attribute], dialect: Dialect) -> Result<Vec<TypedCell>> {
    let mut tokens = row_tokens(line, dialect.spaces(line.text))?;
    // Weka passes over spare commas. Where values are lacking instead, the gaps are missing values.
    if tokens.len() > attributes.len() {
        tokens.retain(|token| *token != Token::Gap);
    }
    if tokens.len() != attributes.len() {
        refuse!(
            "line {} has {} values, but there are {} attributes; write `?` for a missing value, and put one with spaces or `%` in quotes",
            line.number,
            tokens.len(),
            attributes.len()
        );
    }
    attributes.iter().zip(&tokens).map(|(attribute, token)| cell(line, attribute, token)).collect()
}

/// The cells that the row gives, each with its column.
fn sparse_row(line: Line, attributes: &[Attribute]) -> Result<Vec<(usize, TypedCell)>> {
    let number = line.number;
    let tokens = row_tokens(line, Spaces::Separate)?;
    let [Token::Open, pairs @ .., Token::Close] = &tokens[..] else {
        refuse!("line {number}: a sparse row must end in `}}`");
    };
    let mut cells = Vec::new();
    for pair in pairs.chunks(2) {
        let index = pair[0].text();
        let Some(column) = index.parse().ok().filter(|&column| column < attributes.len()) else {
            refuse!("line {number}: `{}` is not the number of an attribute", excerpt(index));
        };
        let [_, value] = pair else { refuse!("line {number}: attribute {column} has no value") };
        if cells.last().is_some_and(|&(previous, _)| previous >= column) {
            refuse!("line {number}: attribute {column} is repeated or out of order");
        }
        cells.push((column, cell(line, &attributes[column], value)?));
    }
    Ok(cells)
}
