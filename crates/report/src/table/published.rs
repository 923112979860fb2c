//! Published values beside ours, where both measure the same thing.

use super::scores::AVERAGE_RANK;
use super::{Row, Sheet};
use crate::selection::Selection;
use crate::slice::Slice;
use itertools::Itertools;
use records::{TableKind, View};
use std::collections::BTreeSet;

/// `sheets` are those of `view`.
pub fn add(sheets: &mut [Sheet], selection: &Selection, view: &View<TableKind>) {
    let Some([header, body @ ..]) = view.published_values.as_deref() else { return };
    let file = File { view, header, body };
    let experiment = selection.experiment();
    let scope = &view.published_scope;
    let is_alike = |slice: &Slice| {
        scope.has_metric(slice.metric)
            && scope.has_classifier(experiment, slice.lineup)
            && scope.has_noise(experiment, slice.condition)
    };
    let slices = selection.slices();
    let Some(first) = slices.iter().position(is_alike) else {
        for sheet in sheets {
            sheet.notes.push(left_out("values", "of another metric, classifier or noise"));
        }
        return;
    };
    match view.kind {
        TableKind::Scores | TableKind::Tests | TableKind::Wins | TableKind::Leaderboard => {
            file.fill(&mut sheets[first], selection, &slices[first..=first]);
        }
        // These hold all slices, and their labels tell the slices apart.
        TableKind::Means | TableKind::Shaffer | TableKind::Differences => {
            file.fill(
                &mut sheets[0],
                selection,
                &slices.into_iter().filter(is_alike).collect_vec(),
            );
        }
    }
}

fn left_out(what: &str, why: &str) -> String {
    format!("The published {what} are {why}, so they are left out.")
}

/// What a value depends on, beyond its own labels.
#[derive(Clone, Copy, PartialEq)]
enum Summary {
    /// Which data sets there are.
    Mean,
    /// Which data sets have every ranked method's score, and which methods are ranked.
    Rank,
}

struct File<'a> {
    view: &'a View<TableKind>,
    header: &'a [String],
    body: &'a [Vec<String>],
}

impl File<'_> {
    fn fill(&self, sheet: &mut Sheet, selection: &Selection, slices: &[Slice]) {
        let datasets = selection.experiment().datasets.len();
        let unlike_mean = self.unlike(Summary::Mean, selection, slices);
        let unlike_rank = self.unlike(Summary::Rank, selection, slices);
        let mut notes = Vec::new();
        for (number, row) in sheet.rows.iter_mut().enumerate() {
            let label = row.whole_label();
            let Some(values) = self.body.iter().find(|values| values.first() == Some(&label))
            else {
                continue;
            };
            let (what, unlike) = match self.view.kind {
                TableKind::Scores if number < datasets => ("scores", None),
                TableKind::Scores if row.label == AVERAGE_RANK => ("ranks", unlike_rank),
                TableKind::Scores | TableKind::Means | TableKind::Leaderboard => {
                    ("means", unlike_mean)
                }
                TableKind::Differences => ("differences", unlike_rank),
                TableKind::Shaffer | TableKind::Tests | TableKind::Wins => ("tests", unlike_rank),
            };
            match unlike {
                Some(why) => notes.push(left_out(what, why)),
                None => self.fill_row(row, &sheet.columns, values),
            }
        }
        if sheet.cells().any(|cell| cell.published.is_some()) {
            let has_gaps = sheet.cells().any(|cell| cell.beyond_published().is_some());
            let key = match has_gaps {
                true => "In brackets: the published value, and ours minus it.",
                false => "In square brackets: the published value.",
            };
            notes.insert(0, key.to_owned());
        } else if notes.is_empty() {
            notes.push("No published value has this table's row and column labels.".to_owned());
        }
        sheet.notes.extend(notes.into_iter().dedup());
    }

    fn fill_row(&self, row: &mut Row, columns: &[String], values: &[String]) {
        for (cell, column) in row.cells.iter_mut().zip(columns) {
            let value = self.header.iter().zip(values).skip(1).find(|(name, _)| *name == column);
            cell.published = value.and_then(|(_, value)| value.parse().ok());
        }
    }

    /// How the published summaries differ from ours, if they do.
    fn unlike(
        &self,
        summary: Summary,
        selection: &Selection,
        slices: &[Slice],
    ) -> Option<&'static str> {
        let experiment = selection.experiment();
        let all = || experiment.datasets.iter().map(|dataset| &dataset.name);
        let datasets = self.datasets().unwrap_or_else(|| all().collect());
        let covers_them = |slice: &Slice| {
            let is_covered = |&(dataset, _): &(usize, &String)| {
                summary == Summary::Mean
                    || slice.lineup.ranked.iter().all(|&place| slice.mean(dataset, place).is_some())
            };
            let covered = all().enumerate().filter(is_covered).map(|(_, name)| name);
            covered.collect::<BTreeSet<_>>() == datasets
        };
        if !slices.iter().all(covers_them) {
            return Some("over other data sets");
        }
        if summary == Summary::Mean || self.view.kind == TableKind::Differences {
            return None;
        }
        let ranks_others = |slice: &Slice| {
            let ours: BTreeSet<_> =
                slice.lineup.ranked.iter().map(|&own| slice.label(own)).collect();
            self.methods().is_some_and(|methods| methods != ours)
        };
        if slices.iter().any(ranks_others) {
            return Some("among other methods");
        }
        let reference = self.view.published_scope.reference.as_ref();
        let is_other = reference.is_some_and(|stated| *stated != selection.reference_label());
        (is_other && self.view.kind == TableKind::Shaffer).then_some("of another reference")
    }

    /// As stated, or else as listed in a table of scores.
    fn datasets(&self) -> Option<BTreeSet<&String>> {
        if let Some(stated) = &self.view.published_scope.datasets {
            return Some(stated.iter().collect());
        }
        let labels = self.body.iter().filter_map(|values| values.first());
        let listed: BTreeSet<_> = labels.filter(|label| !stats::is_summary(label)).collect();
        (self.view.kind == TableKind::Scores && !listed.is_empty()).then_some(listed)
    }

    /// As stated, or else those with a rank in a table of scores.
    fn methods(&self) -> Option<BTreeSet<&String>> {
        if let Some(stated) = &self.view.published_scope.methods {
            return Some(stated.iter().collect());
        }
        let is_ranks =
            |values: &&Vec<String>| values.first().is_some_and(|own| own == AVERAGE_RANK);
        let columns = self.header.iter().zip(self.body.iter().find(is_ranks)?).skip(1);
        Some(columns.filter(|(_, rank)| !rank.is_empty()).map(|(method, _)| method).collect())
    }
}
