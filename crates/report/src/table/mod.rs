//! Tables: built once as a [`Sheet`], then written in each format.

mod differences;
mod formats;
mod latex;
mod leaderboard;
mod pairs_file;
mod published;
mod scores;
mod significance;
pub mod times;
mod wins;

pub use formats::{Style, csv, inert};
pub use pairs_file::{pairs_csv, pairs_of_run};
pub use significance::{f_test_name, pairs, ranks};

use crate::selection::Selection;
use itertools::Itertools;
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
    /// A heading that it shares with its neighbours.
    pub group: Option<String>,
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
    pub median: Option<f64>,
    /// What a test says, in words.
    pub verdict: Option<&'static str>,
    pub is_p_value: bool,
    pub decimals: usize,
    /// Shown in place of the value.
    pub text: Option<String>,
    pub best: bool,
    pub had_fallback: bool,
    pub published: Option<f64>,
}

impl Row {
    pub fn new(label: impl Into<String>, cells: Vec<Cell>) -> Self {
        Self { label: label.into(), cells, ..Self::default() }
    }

    /// With its group, for a format that has no headings.
    pub fn whole_label(&self) -> String {
        self.group.iter().chain([&self.label]).join(", ")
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
        Self {
            text: Some(crate::text::p_value(p)),
            best: p < stats::ALPHA,
            is_p_value: true,
            ..Self::number(p, 4)
        }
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

    /// Ours minus the published value. Two p-values have no such gap.
    pub fn beyond_published(&self) -> Option<f64> {
        Some(self.value? - self.published?).filter(|_| !self.is_p_value)
    }

    /// The published value, and that gap.
    pub fn shown_published(&self) -> Option<String> {
        let published = self.published?;
        let decimals = self.decimals;
        Some(match self.beyond_published() {
            Some(gap) => format!("({published:.decimals$}, {gap:+.decimals$})"),
            None => format!("[{published:.decimals$}]"),
        })
    }
}

impl Sheet {
    /// The rows as a reader sees them: each group under a row of its own.
    pub fn laid_out(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for group in self.rows.chunk_by(|a, b| a.group == b.group) {
            if let Some(heading) = &group[0].group {
                let blanks = vec![Cell::text(""); self.columns.len()];
                rows.push(Row { ruled: !rows.is_empty(), ..Row::new(heading, blanks) });
            }
            rows.extend_from_slice(group);
        }
        rows
    }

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
        TableKind::Wins => {
            selection.slices().into_iter().map(|slice| wins::sheet(&selection, slice)).collect()
        }
        TableKind::Leaderboard => leaderboard::sheets(&selection, view),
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
