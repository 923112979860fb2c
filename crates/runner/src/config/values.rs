//! The values to try for a parameter, as a file writes them.

use base::params::Value;
use base::{Error, Result, limits, refuse, unknown};

/// One value, a list, or a range.
pub fn read(key: &str, written: &toml::Value) -> Result<Vec<Value>> {
    let one = |value: &toml::Value| {
        let value = value.clone().try_into();
        value.map_err(|_| Error::Input(format!("`{key}` takes numbers, text, true or false")))
    };
    let values = match written {
        toml::Value::Array(list) => list.iter().map(one).collect::<Result<_>>()?,
        toml::Value::Table(table) => range(table)?,
        single => vec![one(single)?],
    };
    if !(1..=limits::GRID_VALUES).contains(&values.len()) {
        refuse!("`{key}` needs at least one value, and its limit is {}", limits::GRID_VALUES);
    }
    Ok(values)
}

fn range(table: &toml::Table) -> Result<Vec<Value>> {
    const KEYS: [&str; 3] = ["from", "to", "step"];
    if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(unknown("range key", key, KEYS));
    }
    let number = |key| {
        let value = table.get(key)?;
        value.as_float().or(value.as_integer().map(|whole| whole as f64))
    };
    let [Some(from), Some(to), Some(step)] = KEYS.map(number) else {
        refuse!("a range needs the numbers `from`, `to` and `step`")
    };
    if !(step > 0.0 && step.is_finite() && from <= to && (to - from).is_finite()) {
        refuse!("a range needs `from` at most `to`, and a `step` above 0");
    }
    let steps = ((to - from) / step + 1e-9).min(limits::GRID_VALUES as f64) as usize;
    let value = |index: usize| match from + step * index as f64 {
        number if table.values().all(toml::Value::is_integer) => Value::Integer(number as i64),
        // Twelve digits make three steps of 0.1 the 0.3 that was meant.
        number => {
            Value::Real(format!("{number:.11e}").parse().expect("a number that was just printed"))
        }
    };
    Ok((0..=steps).map(value).collect())
}
