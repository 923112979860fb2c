//! Resampled rows for a data frame, which builds each column in its own type.

use super::rows::{Cells, Choice, Rows};
use crate::read::Series;
use crate::{ColumnKind, Feature, SeriesKind};
use rayon::prelude::*;

/// A column of resampled rows.
pub struct Picked {
    /// For each row, a position among the input's cells followed by the new ones, or -1 for a gap.
    pub picks: Vec<i64>,
    pub new: NewCells,
}

pub enum NewCells {
    /// For a column of dates, seconds since 1970.
    Numbers(Vec<f64>),
    Texts(Vec<String>),
}

impl Rows<'_> {
    /// Each column, with the cells that a file would get.
    pub fn pick(&self) -> Vec<Picked> {
        let cells = Cells::new(self);
        let ancestries: Vec<_> = (0..self.after.y.len()).map(self.ancestry).collect();
        let pick_column = |column: usize| {
            let mut values = Vec::new();
            let pick = |(row, ancestry)| match cells.choose(row, column, ancestry) {
                Choice::Empty => -1,
                Choice::Kept(row) => self.dataset.table_rows[row] as i64,
                Choice::New { value, .. } => {
                    values.push(value);
                    (self.table.rows() + values.len() - 1) as i64
                }
            };
            let picks = ancestries.iter().enumerate().map(pick).collect();
            let kind = self.table.series(column).map(Series::kind);
            let new = match self.dataset.features.iter().find(|own| own.column == column) {
                Some(feature) => new_cells(feature, kind, values),
                None => NewCells::Numbers(values),
            };
            Picked { picks, new }
        };
        (0..self.table.names.len()).into_par_iter().map(pick_column).collect()
    }
}

/// A date passes through its spelling, which decides how fine it may be.
fn new_cells(feature: &Feature, kind: Option<SeriesKind>, values: Vec<f64>) -> NewCells {
    let spelled = |&value: &f64| {
        let mut text = String::new();
        feature.spell(value, &mut text);
        text
    };
    let texts = values.iter().map(spelled);
    match (kind, &feature.kind) {
        (Some(SeriesKind::Number), ColumnKind::Number(_)) => NewCells::Numbers(values),
        (Some(SeriesKind::Number), _) => {
            NewCells::Numbers(texts.map(|text| text.parse().unwrap_or(f64::NAN)).collect())
        }
        (Some(SeriesKind::Date), ColumnKind::Date(format)) => NewCells::Numbers(
            texts.map(|text| format.read(&text, None).unwrap_or(f64::NAN)).collect(),
        ),
        _ => NewCells::Texts(texts.collect()),
    }
}
