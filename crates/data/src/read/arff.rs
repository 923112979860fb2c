//! Weka's ARFF, and KEEL's `.dat`, which is a dialect of it.

use super::Declared;
use super::grid::Grid;
use base::{Error, Result, limits, refuse};

pub struct Arff {
    /// The attribute names, then the data.
    pub grid: Grid,
    pub declared: Declared,
}

fn meaningful_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

pub fn is_arff(text: &str) -> bool {
    let opens_header = |line: &str| {
        ["@relation", "@attribute"].contains(&first_word(line).0.to_lowercase().as_str())
    };
    meaningful_lines(text).next().is_some_and(|(_, line)| opens_header(line))
}

pub fn read(text: &str) -> Result<Arff> {
    let mut lines = meaningful_lines(text);
    // What a sparse row leaves out is zero, which for a nominal attribute is its first level.
    let (mut names, mut zeros) = (Vec::new(), Vec::new());
    let (mut declared, mut is_keel) = (Declared::default(), false);
    let mut grid = Grid::default();
    loop {
        let Some((number, line)) = lines.next() else { refuse!("there is no @data line") };
        let at_line = |error: Error| error.at(format!("line {number}"));
        let (keyword, rest) = first_word(line);
        match keyword.to_lowercase().as_str() {
            "@relation" => {}
            "@inputs" | "@input" => is_keel = true,
            "@outputs" | "@output" => {
                declared.target = Some(token(rest, &[',']).map_err(at_line)?.0)
            }
            "@attribute" => {
                let (name, kind) = token(rest, &[' ', '\t', '{']).map_err(at_line)?;
                zeros.push(match kind.strip_prefix('{') {
                    Some(levels) => token(levels, &[',', '}']).map_err(at_line)?.0,
                    None => "0".to_owned(),
                });
                is_keel |= kind.ends_with(']');
                declared.categorical.extend(kind.starts_with('{').then(|| name.clone()));
                names.push(name);
                limits::check_shape(0, names.len()).map_err(at_line)?;
            }
            "@data" => {
                grid.push(number, names.iter())?;
                break;
            }
            _ => refuse!(
                "line {number}: expected @attribute or @data, not `{}`",
                super::excerpt(keyword)
            ),
        }
    }
    limits::check_shape(text.lines().count(), names.len())?;
    for (number, line) in lines {
        let cells = match line.strip_prefix('{') {
            Some(pairs) => sparse_row(pairs, zeros.clone()),
            None => dense_row(line),
        };
        grid.push(number, cells.map_err(|error| error.at(format!("line {number}")))?.iter())?;
    }
    // KEEL lists levels for counts too, and its users take those as numbers.
    if is_keel {
        declared.categorical.clear();
    }
    Ok(Arff { grid, declared })
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).unwrap_or((line, ""))
}

/// One value, quoted or running up to a character of `ends`, and the text after it.
fn token<'a>(text: &'a str, ends: &[char]) -> Result<(String, &'a str)> {
    let text = text.trim_start();
    let Some(quote) = text.chars().next().filter(|first| ['\'', '"'].contains(first)) else {
        let (value, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        return Ok((value.trim_end().to_owned(), rest.trim_start()));
    };
    let (mut value, mut characters) = (String::new(), text[1..].chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => value.extend(characters.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            _ if character == quote => return Ok((value, characters.as_str().trim_start())),
            _ => value.push(character),
        }
    }
    refuse!("a quote opens and never closes")
}

fn dense_row(mut line: &str) -> Result<Vec<String>> {
    let mut cells = Vec::new();
    loop {
        let (mut cell, rest) = token(line, &[',', '\t'])?;
        if let Some(comment) =
            cell.find(" %").filter(|_| !line.trim_start().starts_with(['\'', '"']))
        {
            cell.truncate(comment);
            return Ok([cells, vec![cell]].concat());
        }
        cells.push(cell);
        if rest.is_empty() || rest.starts_with('%') || cells.len() > limits::COLUMNS {
            return Ok(cells);
        }
        line = rest.strip_prefix(',').unwrap_or(rest);
    }
}

fn sparse_row(mut pairs: &str, mut cells: Vec<String>) -> Result<Vec<String>> {
    while !pairs.trim_start().starts_with('}') {
        let (index, rest) = first_word(pairs.trim_start());
        let Some(cell) = index.parse().ok().and_then(|index: usize| cells.get_mut(index)) else {
            refuse!("`{}` is not the number of an attribute", super::excerpt(index));
        };
        (*cell, pairs) = token(rest, &[',', '}'])?;
        pairs = pairs.strip_prefix(',').unwrap_or(pairs);
    }
    Ok(cells)
}
