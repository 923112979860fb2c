//! Columns that divide the rows: into folds, or into a training and a test set.

use crate::column::Column;
use crate::names::{has_word, words};
use crate::read::excerpt;
use base::{Result, refuse};
use itertools::Itertools;

const TRAINING: [&str; 6] = ["train", "training", "trn", "tr", "learn", "learning"];
const VALIDATION: [&str; 5] = ["val", "valid", "validation", "validate", "dev"];
const TEST: [&str; 9] =
    ["test", "testing", "tst", "te", "holdout", "heldout", "hold", "eval", "evaluation"];

pub struct Split {
    /// Each row's fold. In a hold-out, test rows have 0 and training rows 1.
    pub folds: Vec<usize>,
    pub is_hold_out: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Training,
    Validation,
    Test,
}

impl Part {
    /// From a value such as `Train`, `hold-out` or `test set`.
    fn of(value: &str) -> Option<Self> {
        let joined = words(value).concat();
        let word = joined.trim_end_matches("set").trim_end_matches("data");
        [(&TRAINING[..], Self::Training), (&VALIDATION, Self::Validation), (&TEST, Self::Test)]
            .into_iter()
            .find_map(|(spellings, part)| spellings.contains(&word).then_some(part))
    }

    /// Also from a value such as `PublicTest` or `test_2`.
    fn in_words(value: &str) -> Option<Self> {
        Self::of(value).or_else(|| has_word(value, &["test"]).then_some(Self::Test))
    }
}

/// The meaning of `1`, `TRUE` or `no`.
pub fn truth(value: &str) -> Option<bool> {
    match value.to_lowercase().as_str() {
        "1" | "1.0" | "true" | "t" | "yes" | "y" => Some(true),
        "0" | "0.0" | "false" | "f" | "no" | "n" => Some(false),
        _ => None,
    }
}

impl Split {
    /// Reads the distinct `values`, in sorted order, of the column that `fold` names. `codes`
    /// are the rows' positions among them.
    pub fn new(name: &str, values: &[String], codes: &[usize]) -> Result<Self> {
        let Some(is_test) = test_values(name, values)? else {
            // Folds are numbered in the order of their names, with 2 before 10.
            let mut folds = vec![0; values.len()];
            let in_order = (0..values.len()).sorted_by_key(|&value| values[value].len());
            for (fold, value) in in_order.enumerate() {
                folds[value] = fold;
            }
            if folds.len() < 2 {
                refuse!("it holds only one fold");
            }
            let folds = codes.iter().map(|&code| folds[code]).collect();
            return Ok(Self { folds, is_hold_out: false });
        };
        if is_test.iter().all_equal() {
            refuse!("a hold-out needs both training and test rows, but it holds {}", list(values));
        }
        let folds = codes.iter().map(|&code| usize::from(!is_test[code])).collect();
        Ok(Self { folds, is_hold_out: true })
    }
}

/// Whether a column that `fold` does not name divides the rows all the same. A flag called only
/// `test` or `training` does not: it may be a medical test, or a course.
pub fn is_split(column: Column) -> bool {
    const MOST_FOLDS: usize = 20;
    /// A column of parts shows one within so many rows.
    const SEARCHED_ROWS: usize = 200;
    let known =
        || (0..column.rows()).filter(|&row| !column.is_missing(row)).map(|row| column.cell(row));
    let mut words = words(column.name());
    let is_called_split = words == ["split"];
    let written = words.len();
    words.retain(|word| !["is", "in", "for", "set", "split", "flag", "id"].contains(&&**word));
    let name = words.concat();
    let names_folds = is_called_split || ["fold", "kfold", "cvfold", "testfold"].contains(&&*name);
    let names_part = ["holdout", "heldout", "istest", "istrain"].contains(&&*name)
        || (words.len() < written
            && ["train", "training", "test", "validation", "traintest"].contains(&&*name));
    let is_word = |value: &&str| value.starts_with(char::is_alphabetic);
    let mut first_words = known().take(SEARCHED_ROWS).filter(is_word).unique();
    let shows_part = !column.is_numbers() && first_words.any(|word| Part::in_words(word).is_some());
    if !names_folds && !names_part && !shows_part {
        return false;
    }
    let values: Vec<&str> = known().unique().take(MOST_FOLDS + 1).collect();
    if !(2..=MOST_FOLDS).contains(&values.len()) {
        return false;
    }
    let numbers_a_fold = |value: &&str| {
        let lower = value.to_lowercase();
        let number = lower.trim_start_matches("fold").trim_start_matches([' ', '_', '-']).parse();
        number.is_ok_and(|number: f64| number.fract() == 0.0 && number <= values.len() as f64)
    };
    let has_plain_name =
        words.len() == written && !["subset", "part", "partition"].contains(&&*name);
    names_parts(&values, has_plain_name)
        || (names_part && values.iter().all(|value| truth(value).is_some()))
        || (names_folds && values.iter().all(numbers_a_fold))
}

/// Whether the values include training rows and others. Under a plain name, `Dev` is a department.
fn names_parts(values: &[&str], has_plain_name: bool) -> bool {
    let counts = |value: &&&str| !(has_plain_name && value.eq_ignore_ascii_case("dev"));
    let parts =
        values.iter().filter(counts).filter_map(|value| Part::in_words(value)).collect_vec();
    let is_spelled_out = values.iter().any(|value| value.len() > 2);
    let has_others = match values.len() - parts.len() {
        0 => !parts.iter().all_equal(),
        // Such as a part for calibration, or rows of no part.
        1 => parts.contains(&Part::Test),
        _ => false,
    };
    is_spelled_out && parts.contains(&Part::Training) && has_others
}

/// Which values mark test rows, or `None` if they name folds.
fn test_values(name: &str, values: &[String]) -> Result<Option<Vec<bool>>> {
    let parts: Vec<Part> = values.iter().filter_map(|value| Part::of(value)).collect();
    if parts.len() == values.len() && parts.contains(&Part::Training) {
        // Tuning has folds of its own, so validation rows join the training rows.
        let tested = if parts.contains(&Part::Test) { Part::Test } else { Part::Validation };
        return Ok(Some(parts.iter().map(|&part| part == tested).collect()));
    }
    let names_test = has_word(name, &TEST) || has_word(name, &VALIDATION);
    let names_training = has_word(name, &TRAINING);
    let names_folds = has_word(name, &["fold", "folds", "kfold", "cv"]);
    let flags: Option<Vec<bool>> = values.iter().map(|value| truth(value)).collect();
    let is_unclear = match flags {
        Some(flags) if names_test != names_training && !names_folds => {
            return Ok(Some(flags.into_iter().map(|flag| flag == names_test).collect()));
        }
        Some(_) => {
            let are_words = values.iter().any(|value| value.starts_with(char::is_alphabetic));
            are_words || (!names_folds && (names_test || has_word(name, &["split"])))
        }
        // scikit-learn marks rows that are never tested with -1. `TR` alone may be a country.
        None => values.iter().any(|value| {
            value == "-1" || (Part::of(value).is_some() && (value.len() > 3 || parts.len() > 1))
        }),
    };
    if is_unclear {
        refuse!(
            "it holds {}, which does not say which rows to test. Write `train` and `test` for one hold-out, or number the folds from 1",
            list(values)
        );
    }
    Ok(None)
}

fn list(values: &[String]) -> String {
    let shown = values.iter().take(6).map(|value| format!("`{}`", excerpt(value))).join(", ");
    if values.len() > 6 { shown + " and more" } else { shown }
}
