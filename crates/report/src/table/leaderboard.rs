//! Every ranked pipeline in order of merit, with what it costs to fit.

use super::{Cell, Row, Sheet, differences, inert, scores, times};
use crate::selection::Selection;
use crate::slice::Slice;
use crate::text::{self, count};
use itertools::{Itertools, iproduct};
use records::{Lineup, TableKind, View};

pub fn sheets(selection: &Selection, view: &View<TableKind>) -> Vec<Sheet> {
    iproduct!(&selection.lineups, &selection.conditions)
        .map(|(lineup, &condition)| Board::new(selection, view, lineup, condition).sheet())
        .collect()
}

struct Board<'a> {
    selection: &'a Selection<'a>,
    view: &'a View<TableKind>,
    /// One for each metric. The first gives the order.
    slices: Vec<Slice<'a>>,
    /// Those that are asked for and have every score.
    datasets: Vec<usize>,
    left_out: usize,
}

impl<'a> Board<'a> {
    fn new(
        selection: &'a Selection,
        view: &'a View<TableKind>,
        lineup: &'a Lineup,
        condition: usize,
    ) -> Self {
        let slice = |&metric| selection.slice(metric, lineup, condition);
        let slices = selection.metrics.iter().map(slice).collect_vec();
        let mut datasets = selection.datasets.clone();
        let asked = datasets.len();
        for slice in &slices {
            let shared = slice.shared_datasets(&lineup.ranked);
            datasets.retain(|dataset| shared.contains(dataset));
        }
        Self { selection, view, slices, left_out: asked - datasets.len(), datasets }
    }

    fn sheet(&self) -> Sheet {
        let main = self.slices[0];
        let Lineup { ranked, labels, .. } = main.lineup;
        let sets = count(self.datasets.len(), "data set");
        let shown = format!("By average rank in {} over {sets}", main.measure());
        let mut sheet = Sheet {
            name: self.selection.file_stem(None, Some(main.lineup), Some(main.condition)),
            caption: self.selection.caption(&shown, [main.lineup]),
            corner: "Pipeline".to_owned(),
            ..Sheet::default()
        };
        if self.left_out > 0 {
            let sets = count(self.left_out, "data set");
            sheet.notes.push(format!("Left out for a missing score: {sets}."));
        }
        let rankings = self.slices.iter().map(|own| own.comparison_on(&self.datasets, ranked));
        let Some(rankings) = rankings.collect::<Option<Vec<_>>>() else { return sheet };
        let order = rankings[0].order();
        let reference = self.selection.named_reference(main.lineup).unwrap_or(ranked[order[0]]);

        let mut columns = Vec::new();
        let places =
            stats::ranks(&rankings[0].friedman.mean_ranks.iter().map(|rank| -rank).collect_vec());
        let first_of_equals = |place: &f64| 1 + places.iter().filter(|&own| own < place).count();
        let place_cell = |place| Cell::number(first_of_equals(place) as f64, 0);
        columns.push(("Place".to_owned(), places.iter().map(place_cell).collect_vec()));
        for (number, (&slice, ranking)) in self.slices.iter().zip(&rankings).enumerate() {
            let ranks = ranking.friedman.mean_ranks.iter().map(|&rank| Cell::number(rank, 1));
            columns.push((format!("{} rank", slice.metric.title()), ranks.collect()));
            columns.push((text::metric_with_unit(slice.metric), self.means(slice)));
            if number == 0 {
                columns.push(("Difference".to_owned(), self.differences(reference)));
            }
        }
        sheet.notes.push(format!(
            "The difference is in {} from “{}”, with its 95% t interval over the data sets. Intervals \
             that leave out zero are marked; they are not adjusted for the number of comparisons.",
            main.metric.title(),
            labels[reference]
        ));
        if !self.view.fit_milliseconds.is_empty() {
            columns.push((times::MEAN_FIT.to_owned(), self.times()));
            sheet.notes.push("Times are for one outer fold on one thread, as a mean over all the data sets that were timed.".to_owned());
        }
        let row = |own: usize| {
            let cells = columns.iter().map(|(_, cells)| cells[own].clone());
            Row::new(&labels[ranked[own]], cells.collect())
        };
        sheet.rows = order.into_iter().map(row).collect();
        sheet.columns = columns.into_iter().map(|(name, _)| name).collect();
        sheet
    }

    fn means(&self, slice: Slice) -> Vec<Cell> {
        let cells = scores::per_pipeline(slice, &self.datasets);
        let bare = |&own: &usize| Cell { sd: None, had_fallback: false, ..cells[own].clone() };
        slice.lineup.ranked.iter().map(bare).collect()
    }

    fn differences(&self, reference: usize) -> Vec<Cell> {
        let main = self.slices[0];
        let cell = |&own: &usize| {
            let pair = main.comparison_on(&self.datasets, &[own, reference]);
            match pair.filter(|_| own != reference) {
                Some(pair) => differences::with_interval(main, pair.mean_difference(0, 1), None),
                None => Cell { text: Some("0".to_owned()), ..Cell::number(0.0, 0) },
            }
        };
        main.lineup.ranked.iter().map(cell).collect()
    }

    fn times(&self) -> Vec<Cell> {
        let main = self.slices[0];
        let cell = |&own: &usize| {
            let time = self.view.fit_milliseconds.get(&inert(&main.pipeline(own).label));
            time.map_or_else(|| Cell::text("not timed"), |&time| Cell::number(time, 1))
        };
        main.lineup.ranked.iter().map(cell).collect()
    }
}
