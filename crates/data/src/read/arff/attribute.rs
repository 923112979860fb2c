//! An `@attribute` line, and the values that it allows.

use super::date_pattern::DatePattern;
use super::tokens::{self, Spaces, Token};
use crate::read::declared::{CellType, DeclaredType, TypedCell};
use crate::read::excerpt;
use base::{Result, refuse};
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Weka,
    Keel,
}

impl Dialect {
    pub fn spaces(self, line: &str) -> Spaces {
        if self == Self::Keel && line.contains(',') { Spaces::Join } else { Spaces::Separate }
    }
}

pub struct Attribute {
    pub name: String,
    domain: Domain,
}

enum Domain {
    Numeric,
    /// KEEL lists levels for counts too, and its users take those as numbers.
    ListedNumbers(Vec<f64>),
    Nominal {
        first: String,
        levels: HashSet<String>,
    },
    String,
    Date(DatePattern),
}

/// Whether a declaration ends in KEEL's range, as `a real [0, 9]` does.
pub fn has_range(declaration: &str) -> bool {
    let tokens = tokens::split(declaration, Spaces::Separate).unwrap_or_default();
    matches!(&tokens[..], [_, .., Token::Bare(last)] if last.ends_with(']'))
}

impl Attribute {
    /// From what follows `@attribute`.
    pub fn parse(declaration: &str, dialect: Dialect) -> Result<Self> {
        let tokens = tokens::split(declaration, Spaces::Separate)?;
        let [name, kind, details @ ..] = &tokens[..] else {
            refuse!("an attribute needs a name and a type");
        };
        let name = name.text().to_owned();
        let kind = kind.text().split('[').next().unwrap_or("");
        let domain = match kind.to_lowercase().as_str() {
            "{" => Domain::listed(declaration, dialect)?,
            "numeric" | "real" | "integer" => Domain::Numeric,
            "string" => Domain::String,
            "date" => Domain::Date(DatePattern::new(
                details.first().map_or(DatePattern::DEFAULT, Token::text),
            )?),
            "relational" => refuse!(
                "attribute `{}` is relational, so each row holds a table; flatten it first",
                excerpt(&name)
            ),
            _ => refuse!(
                "attribute `{}` has the unknown type `{}`; put a name with spaces in quotes",
                excerpt(&name),
                excerpt(kind)
            ),
        };
        Ok(Self { name, domain })
    }

    pub fn declared_type(&self) -> DeclaredType {
        match self.domain {
            Domain::Numeric | Domain::ListedNumbers(_) => DeclaredType::Number,
            Domain::Nominal { .. } => DeclaredType::Nominal,
            Domain::String => DeclaredType::Text,
            Domain::Date(_) => DeclaredType::Date,
        }
    }

    /// What a sparse row means by leaving this attribute out.
    pub fn zero(&self) -> TypedCell {
        match &self.domain {
            Domain::Numeric => TypedCell::new("0", CellType::Number),
            Domain::ListedNumbers(levels) => {
                TypedCell::new(levels[0].to_string(), CellType::Number)
            }
            Domain::Nominal { first, .. } => TypedCell::new(first, CellType::Literal),
            Domain::String => TypedCell::default(),
            Domain::Date(_) => TypedCell::new("1970-01-01", CellType::Date),
        }
    }

    pub fn cell(&self, token: &Token) -> Result<TypedCell> {
        let text = token.text();
        let kind = match (&self.domain, token) {
            (_, Token::Open | Token::Close) => {
                refuse!("`{text}` is out of place; put it in quotes")
            }
            (_, Token::Gap | Token::Bare("?" | "<null>")) => CellType::Untyped,
            (Domain::Numeric, _) => CellType::Number,
            (Domain::String, _) => CellType::Literal,
            (Domain::Date(pattern), _) => {
                return Ok(TypedCell::new(pattern.to_iso(text)?, CellType::Date));
            }
            (Domain::Nominal { levels, .. }, _) if levels.contains(text) => CellType::Literal,
            (Domain::ListedNumbers(levels), _)
                if text.parse().is_ok_and(|number| levels.contains(&number)) =>
            {
                CellType::Number
            }
            _ => refuse!(
                "`{}` is not among the values that its @attribute line lists; correct it, or add it there",
                excerpt(text)
            ),
        };
        Ok(TypedCell::new(text, kind))
    }
}

impl Domain {
    fn listed(declaration: &str, dialect: Dialect) -> Result<Self> {
        let tokens = tokens::split(declaration, dialect.spaces(declaration))?;
        let [_, Token::Open, listed @ .., Token::Close] = &tokens[..] else {
            refuse!("a list of values must open with `{{` and close with `}}` on one line");
        };
        let levels = || listed.iter().filter(|&token| *token != Token::Gap).map(Token::text);
        let Some(first) = levels().next() else { refuse!("the list of values is empty") };
        Ok(match levels().map(str::parse).collect() {
            Ok(numbers) if dialect == Dialect::Keel => Self::ListedNumbers(numbers),
            _ => Self::Nominal {
                first: first.to_owned(),
                levels: levels().map(str::to_owned).collect(),
            },
        })
    }
}
