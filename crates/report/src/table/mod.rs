//! Tables: built once as a [`Sheet`], then written in each format.

mod differences;
mod formats;
mod latex;
mod pairs_file;
mod published;
mod scores;
mod significance;

pub use formats::Style;
pub use pairs_file::{pairs_csv, pairs_of_run};
pub use significance::{f_test_name, pairs, ranks};

use crate::selection::Selection;
use rayon::prelude::*;
use records::{Results, TableKind, View};

#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub name: String,
    pub caption: String,
    pub corner: String,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
    /// Whether a rule sets it off from the row above.
    pub ruled: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Cell {
    /// In the units shown.
    pub value: Option<f64>,
    pub sd: Option<f64>,
    /// Half the width of its 95% interval.
    pub margin: Option<f64>,
    pub decimals: usize,
    /// Shown in place of the value.
    pub text: Option<String>,
    pub best: bool,
    pub had_fallback: bool,
    pub published: Option<f64>,
}

impl Row {
    pub fn new(label: impl Into<String>, cells: Vec<Cell>) -> Self {
        Self { label: label.into(), cells, ruled: false }
    }
}

impl Cell {
    pub fn number(value: f64, decimals: usize) -> Self {
        Self { value: Some(value), decimals, ..Self::default() }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// Bold if it is significant.
    pub fn p(p: f64) -> Self {
        Self { text: Some(crate::text::p_value(p)), best: p < stats::ALPHA, ..Self::number(p, 4) }
    }

    pub fn shown(&self) -> String {
        let decimals = self.decimals;
        let number = match (&self.text, self.value, self.sd) {
            (Some(text), ..) => text.clone(),
            (None, None, _) => "missing".to_owned(),
            (None, Some(value), None) => format!("{value:.decimals$}"),
            (None, Some(value), Some(sd)) => format!("{value:.decimals$} ± {sd:.decimals$}"),
        };
        number + if self.had_fallback { "†" } else { "" }
    }

    /// The published value, and ours minus it.
    pub fn shown_published(&self) -> Option<String> {
        let (published, decimals) = (self.published?, self.decimals);
        let difference = self
            .value
            .map(|value| format!(", {:+.decimals$}", value - published))
            .unwrap_or_default();
        Some(format!("({published:.decimals$}{difference})"))
    }
}

impl Sheet {
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    fn explain_marks(&mut self) {
        if self.cells().any(|cell| cell.had_fallback) {
            self.notes.push("† The method needed a fallback in at least one fold, such as a smaller k for a tiny class.".to_owned());
        }
        if self.cells().any(|cell| cell.value.is_none() && cell.text.is_none()) {
            self.notes.push("A value is missing where a fold failed or no fold defines the metric. Ranks and tests leave out those data sets.".to_owned());
        }
    }
}

pub fn from_view(results: &Results, view: &View<TableKind>) -> Vec<Sheet> {
    let selection = Selection::new(results, view);
    let mut sheets = match view.kind {
        TableKind::Scores => selection
            .slices()
            .into_iter()
            .map(|slice| scores::by_dataset(&selection, slice))
            .collect(),
        TableKind::Means => vec![scores::means(&selection)],
        TableKind::Shaffer => vec![significance::shaffer(&selection)],
        TableKind::Differences => vec![differences::sheet(&selection, &view.pairs)],
        TableKind::Tests => selection
            .slices()
            .into_par_iter()
            .map(|slice| significance::tests(&selection, slice))
            .collect(),
    };
    published::add(&mut sheets, &selection, view);
    for sheet in &mut sheets {
        sheet.explain_marks();
    }
    sheets
}
