//! Cuts a line into words, as Weka's tokenizer does.

use base::{Result, limits, refuse};
use std::borrow::Cow;

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    Bare(&'a str),
    Quoted(Cow<'a, str>),
    /// Nothing between two commas.
    Gap,
    Open,
    Close,
}

impl Token<'_> {
    pub fn text(&self) -> &str {
        match self {
            Self::Bare(text) => text,
            Self::Quoted(text) => text,
            Self::Gap => "",
            Self::Open => "{",
            Self::Close => "}",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spaces {
    Separate,
    /// KEEL does not quote a value that has spaces in it.
    Join,
}

/// A sparse row has two tokens for each column, and then perhaps a weight.
const MOST_TOKENS: usize = 2 * limits::COLUMNS + 6;

/// The tokens before the end of the line or its comment.
pub fn split(line: &str, spaces: Spaces) -> Result<Vec<Token<'_>>> {
    let ends_word = |c: char| {
        matches!(c, ',' | '{' | '}' | '%') || c < ' ' || (c == ' ' && spaces == Spaces::Separate)
    };
    let mut tokens = Vec::new();
    let mut rest = line;
    let mut expects_value = true;
    loop {
        rest = rest.trim_start_matches(|c| c <= ' ');
        let Some(first) = rest.chars().next().filter(|&first| first != '%') else {
            return Ok(tokens);
        };
        if tokens.len() > MOST_TOKENS {
            refuse!("it is past the limit of {} values in a line", limits::COLUMNS);
        }
        let mut length = 1;
        match first {
            ',' if expects_value => tokens.push(Token::Gap),
            ',' => {}
            '{' => tokens.push(Token::Open),
            '}' => tokens.push(Token::Close),
            '\'' | '"' => {
                length = quoted_length(rest, first)?;
                tokens.push(Token::Quoted(unescape(&rest[1..length - 1])));
            }
            _ => {
                length = rest.find(ends_word).unwrap_or(rest.len());
                tokens.push(Token::Bare(rest[..length].trim_end_matches(' ')));
            }
        }
        expects_value = first == ',';
        rest = &rest[length..];
    }
}

/// With both quotes.
fn quoted_length(text: &str, quote: char) -> Result<usize> {
    let mut characters = text.char_indices().skip(1);
    while let Some((position, character)) = characters.next() {
        if character == quote {
            return Ok(position + 1);
        }
        if character == '\\' {
            characters.next();
        }
    }
    refuse!("a quote opens and never closes")
}

fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut plain = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        plain.push(match character {
            '\\' => match characters.next().unwrap_or('\\') {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            },
            other => other,
        });
    }
    plain.into()
}
