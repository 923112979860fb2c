//! Columns that would leak as features, and so must be given a role by name.

use crate::column::is_mostly_distinct;
use crate::names::{self, Identifies};
use crate::{ColumnKind, Feature, Purpose};
use base::{Error, limits};
use itertools::Itertools;
use std::collections::BTreeSet;

/// With no more values than this, an `id` is taken for the code of a category.
const MOST_CODES: usize = 10;
/// Fewer values may count up by one, or each keep to one class, by chance or by design.
const FEWEST_TELLING: usize = 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    pub column: String,
    pub resembles: Resembles,
    pub distinct: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Resembles {
    /// Row numbers, codes or free text.
    Identifier,
    /// An identifier that repeats. `is_subject` if it is that of a patient, a customer or the like.
    Group { is_subject: bool },
    /// Training and test rows, or folds.
    Split,
}

impl Doubt {
    /// `is_listed` if the file's header lists the feature's levels.
    pub(crate) fn about(
        feature: &Feature,
        values: &[f64],
        labels: &[usize],
        is_listed: bool,
    ) -> Option<Self> {
        let known = || values.iter().filter(|value| !value.is_nan());
        let identifies = match feature.kind {
            ColumnKind::Category => names::identifies(&feature.name),
            ColumnKind::Number(_) if counts_up(values) => Some(Identifies::Rows),
            ColumnKind::Number(_) if known().all(|value| value.fract() == 0.0) => {
                let identifies = names::identifies(&feature.name);
                if identifies.is_none() && !numbers_subjects(values, labels) {
                    return None;
                }
                identifies
            }
            _ => return None,
        };
        let rows = known().count();
        let distinct = known().map(|value| value.to_bits()).unique().count();
        // A `subject` may be history or physics.
        let is_topic = feature.name.eq_ignore_ascii_case("subject")
            && feature.levels.iter().any(|level| !level.contains(char::is_numeric));
        let is_text = feature.kind == ColumnKind::Category;
        let resembles = match identifies {
            // In a file sorted by class, the row number gives the answer away.
            Some(_) if 20 * distinct >= 19 * rows && (!is_text || distinct > MOST_CODES) => {
                Resembles::Identifier
            }
            Some(Identifies::Subjects) if distinct > 2 => Resembles::Group { is_subject: true },
            Some(Identifies::Things) if distinct > MOST_CODES && !is_topic => {
                Resembles::Group { is_subject: names::is_subject(&feature.name) }
            }
            _ if is_text && distinct > limits::LEVELS => Resembles::Identifier,
            _ if is_text && !is_listed && is_mostly_distinct(distinct, rows) => {
                Resembles::Identifier
            }
            None if !is_text => Resembles::Group { is_subject: false },
            _ if is_text
                && classes_of_levels(feature.levels.len(), 0.0, values, labels).is_some() =>
            {
                Resembles::Group { is_subject: false }
            }
            _ => return None,
        };
        Some(Self { column: feature.name.clone(), resembles, distinct })
    }

    pub(crate) fn refusal(&self, rows: usize, purpose: Purpose) -> Error {
        let Self { column: name, distinct, .. } = self;
        let ignore = format!("`ignore = [{name:?}]`");
        let keep =
            if *distinct > limits::LEVELS { "`numeric`" } else { "`numeric` or `categorical`" };
        let cause = match (self.resembles, purpose) {
            (Resembles::Split, Purpose::Learning) => format!(
                "divides the rows for validation, so it is no feature. Follow it with `fold = {name:?}`, leave it out with {ignore}, or add it to `categorical` to learn from it"
            ),
            (Resembles::Split, Purpose::Resampling) => format!(
                "divides the rows for validation, and test rows must not be resampled. Resample a file of the training rows alone, or leave the column out with {ignore}"
            ),
            (Resembles::Group { .. }, Purpose::Learning) => format!(
                "has {distinct} distinct values in {rows} rows, like an identifier that repeats, which a model would learn by heart. Keep its rows in one fold with `group = {name:?}`, leave it out with {ignore}, or add it to {keep} to learn from it"
            ),
            (Resembles::Group { .. }, Purpose::Resampling) => format!(
                "has {distinct} distinct values in {rows} rows, like an identifier that repeats. Leave it out with {ignore}, or add it to {keep} to use it"
            ),
            (Resembles::Identifier, _) => format!(
                "has {distinct} distinct values in {rows} rows, like an identifier or free text. Leave it out with {ignore}, or add it to {keep} to use it"
            ),
        };
        Error::Input(format!("column `{name}` {cause}"))
    }
}

fn counts_up(values: &[f64]) -> bool {
    let is_next = |pair: &[f64]| pair[0].fract() == 0.0 && pair[1] == pair[0] + 1.0;
    values.len() > FEWEST_TELLING && values.windows(2).all(is_next)
}

/// Whether whole numbers look like those of people with several rows. A count may decide the class
/// too, but then it does so in a few ranges, and its rows are seldom listed value by value.
fn numbers_subjects(values: &[f64], labels: &[usize]) -> bool {
    let known = values.iter().filter(|value| !value.is_nan());
    let Some((&least, &most)) = known.clone().minmax().into_option() else { return false };
    if most - least >= values.len() as f64 {
        return false;
    }
    let span = (most - least) as usize + 1;
    let Some(classes) = classes_of_levels(span, least, values, labels) else { return false };
    let is_dense = 2 * classes.len() >= span;
    let are_mixed = 2 * classes.iter().dedup().count() > FEWEST_TELLING;
    let are_listed_in_turn = (0.0..=1.0).contains(&least) && known.dedup().count() == classes.len();
    is_dense && (are_mixed || are_listed_in_turn)
}

/// The class of each level that occurs, if many repeat and none has two classes. Under any name,
/// that is how people with several rows look. The values of the levels count up from `first`.
fn classes_of_levels(
    levels: usize,
    first: f64,
    values: &[f64],
    labels: &[usize],
) -> Option<Vec<usize>> {
    let mut class_of = vec![None; levels];
    let mut repeating = BTreeSet::new();
    for (&value, &label) in values.iter().zip(labels).filter(|(value, _)| !value.is_nan()) {
        let level = (value - first) as usize;
        match class_of[level].replace(label) {
            Some(earlier) if earlier != label => return None,
            Some(_) => {
                repeating.insert((label, level));
            }
            None => {}
        }
    }
    // Nearly every level is of one class where nearly every row is.
    let per_class = repeating.iter().dedup_by_with_count(|a, b| a.0 == b.0);
    let is_telling = repeating.len() > FEWEST_TELLING
        && per_class.filter(|&(levels, _)| levels >= 3).count() > 1;
    is_telling.then(|| class_of.into_iter().flatten().collect())
}
