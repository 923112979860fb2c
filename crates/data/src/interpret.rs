//! Makes a [`Dataset`] of a [`Table`].

use crate::column::{Column, is_mostly_distinct};
use crate::feature::{self, Typed};
use crate::read::excerpt;
use crate::roles::{Expected, Roles};
use crate::split::Split;
use crate::{ColumnKind, Dataset, Doubt, Feature, Resembles, Source, Table, copies, labels};
use crate::{encode, footprint, names, time};
use base::{Matrix, Result, limits, memory, refuse};
use itertools::Itertools;
use rayon::prelude::*;
use std::collections::HashMap;

/// What a data set is read for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Fitting and testing models. Dates are left out, and copied rows become groups.
    Learning,
    /// Writing new rows, which need dates too.
    Resampling,
}

/// What a table turned out to be.
pub enum Interpretation {
    Clear(Box<Dataset>),
    /// These columns must be given a role first.
    Doubtful {
        doubts: Vec<Doubt>,
        rows: usize,
    },
}

impl Dataset {
    /// Reads `source.path` for resampling. Errors name the file.
    pub fn read(source: &Source) -> Result<(Table, Self)> {
        let table = Table::read(source)?;
        let dataset = Self::for_purpose(&table, source, Purpose::Resampling)
            .map_err(|error| error.at(source.path.display()))?;
        Ok((table, dataset))
    }

    /// Reads a table for learning.
    pub fn from_table(table: &Table, source: &Source) -> Result<Self> {
        Self::for_purpose(table, source, Purpose::Learning)
    }

    pub fn for_purpose(table: &Table, source: &Source, purpose: Purpose) -> Result<Self> {
        match Self::interpret(table, source, purpose)? {
            Interpretation::Clear(dataset) => Ok(*dataset),
            Interpretation::Doubtful { doubts, rows } => Err(doubts[0].refusal(rows, purpose)),
        }
    }

    /// As [`for_purpose`](Self::for_purpose), for a caller that can settle doubts.
    pub fn interpret(table: &Table, source: &Source, purpose: Purpose) -> Result<Interpretation> {
        let reading = Reading::new(table, source)?;
        let (labels, classes) = reading.classes()?;
        let mut inputs = reading.inputs(&labels, purpose)?;
        if !inputs.doubts.is_empty() {
            return Ok(Interpretation::Doubtful { doubts: inputs.doubts, rows: labels.len() });
        }
        encode::choose(
            &mut inputs.features,
            labels.len(),
            classes.len(),
            source.category_encoding,
        )?;
        let values = inputs.matrix(labels.len())?;
        // At another time, equal values are another case. KEEL drew its folds without regard to copies.
        let groups_by_default = source.time.is_none() && table.declared.fold.is_none();
        let copies = match purpose {
            Purpose::Learning if source.group_copies.unwrap_or(groups_by_default) => {
                copies::find(&inputs.features, &values)
            }
            _ => Vec::new(),
        };
        let mut groups = reading.groups()?;
        let split = reading.split(groups.as_deref(), &copies)?;
        if !copies.is_empty() {
            let named = groups.unwrap_or_else(|| values.all_rows());
            groups = Some(copies::join_groups(&named, &copies));
        }
        let positive = labels::positive_class(&classes, &labels, source.positive.as_deref())?;
        let costs = source.costs.as_ref().map(|costs| costs.matrix(&classes, positive));
        let dataset = Self {
            times: reading.times(split.as_ref())?,
            costs: costs.transpose().map_err(|error| error.at("`costs`"))?,
            features: inputs.features,
            values,
            target: table.names[reading.roles.target].clone(),
            positive,
            groups,
            is_hold_out: split.as_ref().is_some_and(|split| split.is_hold_out),
            fixed_folds: split.map(|split| split.folds),
            copies: copies.iter().map(|rows| rows.len() - 1).sum(),
            unlabelled: table.rows() - labels.len(),
            classes,
            labels,
            table_rows: reading.table_rows,
            skipped: inputs.skipped,
            dates: inputs.dates,
            missing: source.missing.clone(),
        };
        Ok(Interpretation::Clear(Box::new(dataset)))
    }
}

/// A table, with its columns' roles and the rows that are in use.
struct Reading<'a> {
    table: &'a Table,
    source: &'a Source,
    roles: Roles,
    table_rows: Vec<usize>,
}

/// What became of the columns that could be features.
#[derive(Default)]
struct Inputs {
    features: Vec<Feature>,
    columns: Vec<Vec<f64>>,
    skipped: Vec<String>,
    dates: Vec<String>,
    doubts: Vec<Doubt>,
}

impl<'a> Reading<'a> {
    fn new(table: &'a Table, source: &'a Source) -> Result<Self> {
        let roles = Roles::new(table, source)?;
        let mut reading = Self { table, source, roles, table_rows: (0..table.rows()).collect() };
        if source.drop_unlabelled {
            let target = reading.roles.target;
            let levels = labels::read(reading.column(target), reading.is_as_written(target));
            reading.table_rows = levels.codes.iter().positions(Option::is_some).collect();
            if reading.table_rows.is_empty() {
                refuse!("no row has a label in column `{}`", excerpt(&table.names[target]));
            }
        }
        Ok(reading)
    }

    fn column(&self, index: usize) -> Column<'_> {
        Column { table: self.table, source: self.source, table_rows: &self.table_rows, index }
    }

    fn is_as_written(&self, column: usize) -> bool {
        self.roles.expected[column].is_as_written()
    }

    fn classes(&self) -> Result<(Vec<usize>, Vec<String>)> {
        labels::classes(self.column(self.roles.target), self.is_as_written(self.roles.target))
    }

    fn inputs(&self, labels: &[usize], purpose: Purpose) -> Result<Inputs> {
        let Roles { features, splits, not_inputs, expected, .. } = &self.roles;
        // The numbers are held by column, and then by row as well. Labels, levels and the search for
        // copies take about eight columns more.
        let bytes = footprint::matrix(self.table_rows.len(), 2 * features.len() + 8);
        memory::require(
            bytes,
            "reading its columns",
            "use fewer rows, or add columns to `ignore`",
        )?;
        let mut inputs = Inputs::default();
        for column in splits.iter().map(|&index| self.column(index)) {
            inputs.doubts.push(Doubt {
                column: column.name().to_owned(),
                resembles: Resembles::Split,
                distinct: column.levels().names.len(),
            });
        }
        for &index in not_inputs {
            inputs.skip(&self.table.names[index], "not among the file's inputs");
        }
        let columns = features.iter().map(|&index| self.column(index)).collect_vec();
        for typed in feature::read(&columns, expected) {
            let typed = typed?;
            let Typed { feature, values } = &typed;
            let expected = expected[feature.column];
            if values.iter().all(|value| value.is_nan()) {
                inputs.skip(&feature.name, "empty");
            } else if expected.is_named() {
                inputs.add(typed)?;
            } else if typed.is_date() && purpose == Purpose::Learning {
                // Even as one number, a date lets a model look up its neighbours in time, which
                // random folds put among the training rows and real use does not.
                inputs.skip(&feature.name, "dates");
                if !names::is_birth(&feature.name) {
                    inputs.dates.push(feature.name.clone());
                }
            } else if self.names_rows(&typed) {
                inputs.skip(&feature.name, "row names");
            } else if let Some(doubt) =
                Doubt::about(feature, values, labels, expected == Expected::Nominal)
            {
                inputs.doubts.push(doubt);
            } else {
                inputs.add(typed)?;
            }
        }
        Ok(inputs)
    }

    /// Whether it is a data frame's index, which has no heading.
    fn names_rows(&self, Typed { feature, values }: &Typed) -> bool {
        if feature.column != 0 || !self.table.heading(0).is_empty() {
            return false;
        }
        let distinct = values.iter().map(|value| value.to_bits()).unique().count();
        !matches!(feature.kind, ColumnKind::Date(_))
            && values.iter().all(|value| value.fract() == 0.0)
            && (distinct == values.len() || is_mostly_distinct(distinct, values.len()))
    }

    /// Each row's level, and the levels' names, in a column of groups or folds.
    fn levels(&self, index: usize, what: &str) -> Result<(Vec<usize>, Vec<String>)> {
        let column = self.column(index);
        let levels = labels::read(column, self.is_as_written(index));
        let codes = labels::complete(column, &levels, what, "fill it in or remove the row")?;
        Ok((codes, levels.names))
    }

    fn groups(&self) -> Result<Option<Vec<usize>>> {
        self.roles.group.map(|index| Ok(self.levels(index, "group")?.0)).transpose()
    }

    /// With a hold-out, its training rows must all come first.
    fn times(&self, split: Option<&Split>) -> Result<Option<Vec<usize>>> {
        let Some(column) = self.roles.time.map(|index| self.column(index)) else { return Ok(None) };
        let times = time::read(column, &self.roles.expected)?;
        let Some(split) = split else { return Ok(Some(times)) };
        if !split.is_hold_out {
            refuse!(
                "`time` makes folds of its own, so it goes with a hold-out but not with fixed folds"
            );
        }
        let (train, test) = crate::folds::split(&split.folds, 0);
        let last = train.into_iter().max_by_key(|&row| times[row]);
        let first = test.into_iter().min_by_key(|&row| times[row]);
        if let Some((last, first)) =
            last.zip(first).filter(|&(last, first)| times[last] >= times[first])
        {
            let cause = format!(
                "is the time of a test row, and is not after that of a training row ({}). Move the rows, or remove `time`",
                self.table.place(self.table_rows[last], column.index)
            );
            return Err(column.bad_cell(first, cause));
        }
        Ok(Some(times))
    }

    /// From the `test` file or the `fold` column.
    fn fixed_folds(&self) -> Result<Option<Split>> {
        if let Some(first_test_row) = self.table.first_appended_row() {
            let folds = self.table_rows.iter().map(|&row| usize::from(row < first_test_row));
            return Ok(Some(Split { folds: folds.collect(), is_hold_out: true }));
        }
        let Some(index) = self.roles.fold else { return Ok(None) };
        let name = &self.table.names[index];
        let (codes, names) = self.levels(index, "fold")?;
        let split = Split::new(name, &names, &codes);
        split.map(Some).map_err(|error| error.at(format!("column `{}`", excerpt(name))))
    }

    /// Each row's fixed fold. Neither a group nor a row and its copy may lie in two.
    fn split(&self, groups: Option<&[usize]>, copies: &[Vec<usize>]) -> Result<Option<Split>> {
        let Some(split) = self.fixed_folds()? else { return Ok(None) };
        let index = self.roles.fold.or(self.roles.group).unwrap_or(self.roles.target);
        let column = self.column(index);
        let mut fold_of_group = HashMap::new();
        for (row, (group, fold)) in groups.unwrap_or(&[]).iter().zip(&split.folds).enumerate() {
            if *fold_of_group.entry(group).or_insert(fold) != fold {
                let cause = "an earlier row of the same group is in another fold, so a model would be tested on a group that it has seen. Correct that, or use only one of `fold` and `group`";
                return Err(column.error(row, cause));
            }
        }
        let pairs = copies.iter().flat_map(|rows| rows[1..].iter().map(|&copy| (copy, rows[0])));
        let crossing = pairs.filter(|&(copy, row)| split.folds[copy] != split.folds[row]);
        if let Some((copy, row)) = crossing.min() {
            let cause = format!(
                "this row is a copy of one in another fold ({}), so a model would be tested on a row that it has seen. Remove the copies, or set `group_copies = false` if they are separate cases",
                self.table.place(self.table_rows[row], index)
            );
            return Err(column.error(copy, cause));
        }
        Ok(Some(split))
    }
}

impl Inputs {
    fn skip(&mut self, name: &str, reason: &str) {
        self.skipped.push(format!("`{}` ({reason})", excerpt(name)));
    }

    fn add(&mut self, Typed { feature, values }: Typed) -> Result<()> {
        if feature.levels.len() > limits::LEVELS {
            refuse!(
                "column `{}` has {} levels, which is past the limit of {}; add it to `ignore`",
                excerpt(&feature.name),
                feature.levels.len(),
                limits::LEVELS
            );
        }
        self.features.push(feature);
        self.columns.push(values);
        Ok(())
    }

    fn matrix(&self, rows: usize) -> Result<Matrix> {
        if self.features.is_empty() {
            refuse!(
                "no column is left to learn from; identifiers, dates, empty and ignored columns do not count"
            );
        }
        let width = self.columns.len();
        let mut values = vec![0.0; rows * width];
        values.par_chunks_mut(width).enumerate().with_min_len(1 << 12).for_each(|(row, values)| {
            for (value, column) in values.iter_mut().zip(&self.columns) {
                *value = column[row];
            }
        });
        Ok(Matrix::new(values, width))
    }
}
