//! Turns a sampler's numbers back into cells. Whatever it did not change is the input's own cell.

use crate::date::DAY;
use crate::read::{CellType, Storage};
use crate::{ColumnKind, Dataset, Encoder, Feature, Table, number};
use base::{Labelled, NumberKind};
use itertools::Itertools;
use std::fmt::Write;

const ORIGIN_COLUMNS: [&str; 2] = ["origin", "parents"];

/// Resampled rows, with what is needed to turn them back into text.
pub struct Rows<'a> {
    pub table: &'a Table,
    pub dataset: &'a Dataset,
    /// From [`Encoder::unscaled`].
    pub encoder: &'a Encoder,
    /// Likewise.
    pub before: &'a Labelled,
    pub after: &'a Labelled,
    /// Where a row of `after` came from.
    pub ancestry: &'a (dyn Fn(usize) -> Ancestry + Sync),
    /// Whether to write that too.
    pub provenance: bool,
}

pub struct Ancestry {
    pub lineage: Lineage,
    /// Rows of the data set, the seed first.
    pub parents: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lineage {
    Original,
    Moved,
    /// A new row that equals its seed.
    Copied,
    Synthetic,
}

impl Lineage {
    fn word(self) -> &'static str {
        match self {
            Self::Original => "original",
            Self::Moved => "moved",
            Self::Copied | Self::Synthetic => "synthetic",
        }
    }
}

pub fn headings(table: &Table, provenance: bool) -> Vec<String> {
    let mut headings =
        (0..table.names.len()).map(|column| table.heading(column).to_owned()).collect_vec();
    for name in ORIGIN_COLUMNS.into_iter().filter(|_| provenance) {
        let mut name = name.to_owned();
        while headings.contains(&name) {
            name.push('_');
        }
        headings.push(name);
    }
    headings
}

#[derive(Default)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub storage: Storage,
    /// What the text stands for, in a column that was read as numbers.
    pub number: Option<f64>,
}

/// How a column's changed cells are made. Models are rows of the data set to take a cell from.
enum Plan {
    /// The sampler never saw it.
    Unused,
    Class {
        models: Vec<usize>,
    },
    Category {
        feature: usize,
        models: Vec<usize>,
    },
    /// A target-encoded category. Unrelated levels have the same rates, so only a parent's will do.
    Inherited {
        feature: usize,
    },
    /// Numbers or dates, which are stored as a model's are.
    Quantity {
        feature: usize,
        model: usize,
        is_whole_days: bool,
    },
}

/// Where a cell of an output row comes from. Rows are those of the data set.
pub enum Choice {
    Empty,
    Kept(usize),
    /// A number or a date, to be stored as the cell in the row `model` is.
    New {
        feature: usize,
        value: f64,
        model: usize,
    },
}

pub struct Cells<'a> {
    rows: &'a Rows<'a>,
    plans: Vec<Plan>,
}

impl<'a> Cells<'a> {
    pub fn new(rows: &'a Rows<'a>) -> Self {
        let Rows { table, dataset, .. } = rows;
        let mut plans = table.names.iter().map(|_| Plan::Unused).collect_vec();
        for (number, feature) in dataset.features.iter().enumerate() {
            let values = dataset.values.iter().map(|row| row[number]);
            let mut known = values.enumerate().filter(|(_, value)| !value.is_nan());
            plans[feature.column] = match feature.kind {
                _ if feature.is_target_encoded => Plan::Inherited { feature: number },
                ColumnKind::Category => {
                    let levels = known.map(|(row, level)| (row, level as usize));
                    Plan::Category {
                        feature: number,
                        models: first_rows(levels, feature.levels.len()),
                    }
                }
                _ => Plan::Quantity {
                    feature: number,
                    is_whole_days: matches!(feature.kind, ColumnKind::Date(_))
                        && known.clone().all(|(_, seconds)| seconds % DAY == 0.0),
                    model: known.next().map_or(0, |(row, _)| row),
                },
            };
        }
        if let Some(target) = table.names.iter().position(|name| *name == dataset.target) {
            let labels = dataset.labels.iter().copied().enumerate();
            plans[target] = Plan::Class { models: first_rows(labels, dataset.classes.len()) };
        }
        Self { rows, plans }
    }

    /// Passes on the cells of an output row, from left to right.
    pub fn visit(&self, row: usize, scratch: &mut String, mut emit: impl FnMut(Cell)) {
        let ancestry = (self.rows.ancestry)(row);
        for column in 0..self.plans.len() {
            emit(match self.choose(row, column, &ancestry) {
                Choice::Empty => Cell::default(),
                Choice::Kept(row) => self.kept(row, column),
                Choice::New { feature, value, model } => {
                    self.quantity(feature, value, self.kept(model, column).storage, scratch)
                }
            });
        }
        if self.rows.provenance {
            let Ancestry { lineage, parents } = ancestry;
            let parents = parents.iter().map(|&row| self.rows.dataset.table_rows[row]).join(" ");
            for text in [lineage.word(), &parents] {
                emit(Cell { text, ..Cell::default() });
            }
        }
    }

    #[inline]
    pub fn choose(&self, row: usize, column: usize, ancestry: &Ancestry) -> Choice {
        match (ancestry.lineage, ancestry.parents.first()) {
            (Lineage::Original | Lineage::Copied, Some(&seed)) => Choice::Kept(seed),
            (Lineage::Moved, Some(&seed)) if !self.is_known(seed, column) => Choice::Kept(seed),
            _ => self.changed(row, column, &ancestry.parents),
        }
    }

    /// Whether the sampler saw this cell's own value. What is unknown of a row stays so as it moves.
    fn is_known(&self, row: usize, column: usize) -> bool {
        match self.plans[column] {
            Plan::Unused => false,
            Plan::Class { .. } => true,
            Plan::Category { feature, .. }
            | Plan::Inherited { feature }
            | Plan::Quantity { feature, .. } => !self.rows.dataset.values.at(row, feature).is_nan(),
        }
    }

    /// The input's cell in a row of the data set.
    fn kept(&self, row: usize, column: usize) -> Cell<'a> {
        let Rows { table, dataset, .. } = self.rows;
        let number = match self.plans[column] {
            Plan::Quantity { feature, .. } => match dataset.features[feature].kind {
                ColumnKind::Number(_) => Some(dataset.values.at(row, feature)),
                _ => None,
            },
            _ => None,
        };
        let row = dataset.table_rows[row];
        Cell {
            text: table.raw(row, column),
            storage: table.storage(row, column),
            number: number.filter(|number| !number.is_nan()),
        }
    }

    /// A cell of a new or moved output row.
    fn changed(&self, row: usize, column: usize, parents: &[usize]) -> Choice {
        let Rows { dataset, encoder, after, .. } = self.rows;
        let seed = parents.first().copied();
        let seed_with =
            |feature, value| seed.filter(|&seed| dataset.values.at(seed, feature) == value);
        match self.plans[column] {
            Plan::Unused => Choice::Empty,
            Plan::Class { ref models } => {
                let class = after.y[row];
                let alike = seed.filter(|&seed| dataset.labels[seed] == class);
                Choice::Kept(alike.unwrap_or(models[class]))
            }
            Plan::Category { feature, ref models } => {
                let level = encoder.decode(feature, after.x.row(row));
                Choice::Kept(seed_with(feature, level).unwrap_or(models[level as usize]))
            }
            Plan::Inherited { feature } => {
                let known = parents.iter().copied().filter(|&parent| self.is_known(parent, column));
                let parent = self.nearest(known, row, feature).or(seed);
                parent.map_or(Choice::Empty, Choice::Kept)
            }
            Plan::Quantity { feature, model, is_whole_days } => {
                let mut value = encoder.decode(feature, after.x.row(row));
                if is_whole_days {
                    value = (value / DAY).round() * DAY;
                }
                seed_with(feature, value)
                    .map_or(Choice::New { feature, value, model }, Choice::Kept)
            }
        }
    }

    /// The first of the parents that are nearest to an output row in one feature.
    fn nearest(
        &self,
        parents: impl Iterator<Item = usize>,
        row: usize,
        feature: usize,
    ) -> Option<usize> {
        let Rows { encoder, before, after, .. } = self.rows;
        let own = encoder.outputs(feature, after.x.row(row));
        let distance = |parent: usize| -> f64 {
            let theirs = encoder.outputs(feature, before.x.row(parent));
            own.iter().zip(theirs).map(|(a, b)| (a - b) * (a - b)).sum()
        };
        parents.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn quantity<'b>(
        &self,
        feature: usize,
        value: f64,
        like: Storage,
        text: &'b mut String,
    ) -> Cell<'b> {
        let feature = &self.rows.dataset.features[feature];
        text.clear();
        feature.spell(value, text);
        if let ColumnKind::Date(_) = feature.kind {
            return Cell { text, storage: like, number: None };
        }
        let storage = if like.kind == CellType::Number { like } else { Storage::default() };
        Cell { text, storage, number: Some(value) }
    }
}

impl Feature {
    /// Adds a number or a date to `text`, as its column would have it.
    pub(super) fn spell(&self, value: f64, text: &mut String) {
        match &self.kind {
            ColumnKind::Date(format) => text.push_str(&format.write(value)),
            // With an exponent, other programs would no longer read the column as integers.
            ColumnKind::Number(NumberKind::Count { .. }) if value.abs() >= 1e16 => {
                write!(text, "{value:.0}").expect("a string takes any text");
            }
            _ => number::write(value, self.decimal, text),
        }
    }
}

/// The first row of each of so many levels, given rows and their levels.
fn first_rows(rows: impl Iterator<Item = (usize, usize)>, levels: usize) -> Vec<usize> {
    let mut first = vec![usize::MAX; levels];
    for (row, level) in rows {
        first[level] = first[level].min(row);
    }
    first
}
