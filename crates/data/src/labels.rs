//! Columns that name each row's class, group or fold.

use crate::column::{Column, Levels, is_missing_number, is_mostly_distinct, is_spreadsheet_error};
use crate::read::{excerpt, same_name};
use crate::split::truth;
use base::{Result, limits, refuse, unknown};
use itertools::Itertools;
use std::collections::{BTreeMap, HashMap};

/// A column's levels, without the marks of a missing value, and with `1` and `1.0` as one.
/// `as_written` keeps those as they are.
pub fn read(column: Column, as_written: bool) -> Levels {
    let levels = column.levels().renamed(|name| (!is_spreadsheet_error(name)).then(|| name.into()));
    if as_written {
        return levels;
    }
    let values = levels.names.iter().filter(|name| !is_missing_number(name)).collect_vec();
    let are_numbers = values.iter().all(|name| is_plain_number(name));
    let are_flags = values.iter().all(|name| truth(name).is_some());
    // Such as EU, AS and NA.
    let are_initials = values
        .iter()
        .all(|name| name.len() == 2 && name.bytes().all(|byte| byte.is_ascii_uppercase()));
    let is_missing = |name: &str| match name.to_lowercase().as_str() {
        _ if are_numbers || are_flags => is_missing_number(name),
        "na" => !are_initials,
        lower => ["n/a", "n.a.", "nan", "null"].contains(&lower),
    };
    let mut shortest: HashMap<String, String> = HashMap::new();
    let are_codes = values.iter().any(|name| is_padded(name));
    let numbers = values.into_iter().filter(|name| !are_codes && is_plain_number(name));
    for name in numbers.sorted_by_key(|name| name.len()) {
        shortest.entry(without_zero_fraction(name).into()).or_insert_with(|| name.clone());
    }
    levels.renamed(|name| {
        let spelling = shortest.get(without_zero_fraction(name)).map_or(name, String::as_str);
        (!is_missing(name)).then(|| spelling.to_owned())
    })
}

/// A leading zero, as in `01`, makes a code of a number.
fn is_padded(name: &str) -> bool {
    name.strip_prefix('0').is_some_and(|rest| rest.starts_with(char::is_numeric))
}

fn is_plain_number(name: &str) -> bool {
    !is_padded(name) && name.replace(',', ".").parse().is_ok_and(f64::is_finite)
}

/// `1` for `+1`, `1.0` and `1,00`.
pub fn without_zero_fraction(name: &str) -> &str {
    let name = name.strip_prefix('+').unwrap_or(name);
    name.trim_end_matches('0').strip_suffix(['.', ',']).unwrap_or(name)
}

/// Each row's level. `what` is what the column gives.
pub fn complete(column: Column, levels: &Levels, what: &str, cure: &str) -> Result<Vec<usize>> {
    let Some(row) = levels.codes.iter().position(Option::is_none) else {
        return Ok(levels.codes.iter().flatten().copied().collect());
    };
    let shown = match column.table.raw(column.table_rows[row], column.index).trim() {
        "" => String::new(),
        cell => format!(" (`{}`)", excerpt(cell)),
    };
    Err(column.error(row, format!("the {what} is missing{shown}; {cure}")))
}

/// Each row's class, and the classes' names.
pub fn classes(column: Column, as_written: bool) -> Result<(Vec<usize>, Vec<String>)> {
    let levels = read(column, as_written);
    let name = excerpt(column.name());
    let distinct = levels.names.len();
    let rows = column.rows();
    if distinct > limits::CLASSES {
        refuse!(
            "column `{name}` has {distinct} distinct values, too many for classes (the limit is {}); {}",
            limits::CLASSES,
            other_targets(column)
        );
    }
    if is_mostly_distinct(distinct, rows) {
        refuse!(
            "column `{name}` has {distinct} distinct values in {rows} rows, like a measurement or an identifier rather than classes; {}",
            other_targets(column)
        );
    }
    let first_gap = levels.codes.iter().position(Option::is_none);
    let could_be_class = first_gap
        .is_some_and(|row| !column.is_missing(row) && !is_spreadsheet_error(column.cell(row)));
    let cure = if could_be_class {
        "fill it in, set `drop_unlabelled` to leave such rows out, or add the column to `categorical` if that is a class"
    } else {
        "fill it in, or set `drop_unlabelled` to leave such rows out"
    };
    let labels = complete(column, &levels, "class label", cure)?;
    if distinct < 2 {
        refuse!("column `{name}` holds only one class; {}", other_targets(column));
    }
    let repeats_header = |&row: &usize| {
        let table = column.table;
        let mut columns = (0..table.names.len()).map(|index| Column { index, ..column });
        columns.all(|own| !own.is_numbers() && own.cell(row) == table.heading(own.index))
    };
    if let Some(row) = (0..rows).find(repeats_header) {
        return Err(column.error(row, "the column names appear again; remove that line"));
    }
    if !as_written {
        column.check_spellings(&levels)?;
    }
    Ok((labels, levels.names))
}

/// Advice for when `target` holds no classes.
fn other_targets(target: Column) -> String {
    const SAMPLED_ROWS: usize = 1000;
    let has_few_values = |column: &Column| {
        let sample = (0..column.rows()).step_by(column.rows() / SAMPLED_ROWS + 1);
        (2..=10).contains(&sample.map(|row| column.cell(row)).unique().count())
    };
    let others = (0..target.table.names.len()).filter(|&index| index != target.index);
    let likely = others.map(|index| Column { index, ..target }).filter(has_few_values).take(4);
    let likely = likely.map(|column| format!("`{}`", excerpt(column.name()))).collect_vec();
    let advice = "set `target` to the column of class labels";
    match likely.len() {
        1..=3 => format!("{advice}, perhaps {}", likely.join(" or ")),
        _ => advice.to_owned(),
    }
}

/// The class of this name, or failing that one that is spelt almost so.
pub fn find_class(classes: &[String], name: &str) -> Result<usize> {
    let is_alike =
        |class: &String| same_name(without_zero_fraction(class), without_zero_fraction(name));
    let exact = classes.iter().position(|class| class == name);
    exact
        .or_else(|| classes.iter().position(is_alike))
        .ok_or_else(|| unknown("class", name, classes))
}

/// A value for each class: the one under its name, or else `default`.
pub fn by_class(
    classes: &[String],
    named: &BTreeMap<String, f64>,
    default: f64,
) -> Result<Vec<f64>> {
    let mut values = vec![None; classes.len()];
    for (name, &value) in named {
        let class = find_class(classes, name)?;
        if values[class].replace(value).is_some() {
            refuse!("class {:?} is named twice", classes[class]);
        }
    }
    Ok(values.into_iter().map(|value| value.unwrap_or(default)).collect())
}

pub fn positive_class(
    classes: &[String],
    labels: &[usize],
    named: Option<&str>,
) -> Result<Option<usize>> {
    let counts = base::class_counts(labels, classes.len());
    match (classes.len(), named) {
        (2, None) => Ok(Some(usize::from(counts[1] <= counts[0]))),
        (2, Some(name)) => find_class(classes, name).map(Some),
        (_, None) => Ok(None),
        (count, Some(_)) => refuse!("`positive` needs two classes, and there are {count}"),
    }
}
