//! Where the MC-CCR paper's tables disagree with its definitions, or with each other.

use base::{Error, Result};
use itertools::Itertools;
use metrics::Metric;
use serde::Serialize;

const RANKS: &str = "Average rank";

/// One of the files under `experiments/published/`.
struct Table {
    columns: Vec<String>,
    rows: Vec<(String, Vec<f64>)>,
}

/// The cells in which a metric is above AvAcc, which it cannot be.
#[derive(Serialize)]
pub struct Excess {
    count: usize,
    of: usize,
    /// The largest: where it is, the metric and AvAcc.
    place: String,
    value: f64,
    avacc: f64,
}

#[derive(Serialize)]
pub struct Ranks {
    table: usize,
    datasets: usize,
    printed: Vec<f64>,
    computed: Vec<f64>,
}

#[derive(Serialize)]
pub struct Published {
    methods: Vec<String>,
    cba: Excess,
    mgm: Excess,
    cba_in_table3: Excess,
    ranks: Vec<Ranks>,
    /// In Table 4, MC-CCR's mean minus its rivals'.
    lead: f64,
}

impl Table {
    fn read(number: usize) -> Result<Self> {
        let path = crate::checkout(format!("experiments/published/table{number}.csv"));
        let read = || -> csv::Result<Self> {
            let mut reader = csv::Reader::from_path(&path)?;
            let columns = reader.headers()?.iter().skip(1).map(str::to_owned).collect();
            Ok(Self { columns, rows: reader.deserialize().try_collect()? })
        };
        read().map_err(|cause| Error::reading(&path, cause))
    }

    fn row(&self, label: &str) -> Option<&Vec<f64>> {
        self.rows.iter().find(|(own, _)| own == label).map(|(_, values)| values)
    }

    fn datasets(&self) -> impl Iterator<Item = &(String, Vec<f64>)> {
        self.rows.iter().filter(|(label, _)| label != RANKS)
    }

    /// Over the cells that both tables have.
    fn excess_over(&self, avacc: &Table) -> Excess {
        Excess::of(avacc.datasets().flat_map(|(dataset, limits)| {
            let cells =
                itertools::izip!(&self.columns, self.row(dataset).into_iter().flatten(), limits);
            cells.map(move |(method, &value, &limit)| {
                (format!("{method} on {dataset}"), value, limit)
            })
        }))
    }

    fn ranks(&self, table: usize, metric: Metric) -> Ranks {
        let sign = if metric.lower_is_better() { -1.0 } else { 1.0 };
        let merits = self
            .datasets()
            .map(|(_, values)| values.iter().map(|value| sign * value).collect())
            .collect_vec();
        Ranks {
            table,
            datasets: merits.len(),
            printed: self.row(RANKS).cloned().unwrap_or_default(),
            computed: stats::Friedman::mean_ranks(&merits),
        }
    }
}

impl Excess {
    fn of(cells: impl Iterator<Item = (String, f64, f64)>) -> Self {
        let cells = cells.collect_vec();
        let excesses = cells.iter().map(|(_, value, avacc)| value - avacc).collect_vec();
        let (place, value, avacc) = cells[base::math::argmax(&excesses)].clone();
        let count = excesses.iter().filter(|&&excess| excess > 0.0).count();
        Self { count, of: cells.len(), place, value, avacc }
    }
}

impl Published {
    pub fn read() -> Result<Self> {
        let [variants, avacc, cba, mgm, cen] = [3, 4, 5, 6, 7].map(Table::read);
        let (variants, avacc, cba, mgm, cen) = (variants?, avacc?, cba?, mgm?, cen?);
        let leads =
            avacc.datasets().map(|(_, values)| values[0] - stats::mean(&values[1..])).collect_vec();
        Ok(Self {
            cba: cba.excess_over(&avacc),
            mgm: mgm.excess_over(&avacc),
            cba_in_table3: Excess::of(
                variants.rows.into_iter().map(|(label, values)| (label, values[1], values[0])),
            ),
            ranks: vec![
                avacc.ranks(4, Metric::AvAcc),
                cba.ranks(5, Metric::Cba),
                mgm.ranks(6, Metric::Mgm),
                cen.ranks(7, Metric::Cen),
            ],
            lead: stats::mean(&leads),
            methods: avacc.columns,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_and_ranks_equal_those_worked_out_separately() {
        let Published { cba, mgm, cba_in_table3, ranks, .. } = Published::read().unwrap();
        let counts = [cba, mgm, cba_in_table3].map(|excess| (excess.count, excess.of));
        assert_eq!(counts, [(31, 114), (23, 114), (48, 48)]);
        assert_eq!(format!("{:.2?}", ranks[0].computed), "[2.11, 3.66, 4.11, 3.34, 2.74, 5.05]");
    }
}
