//! Decides what each column of a [`Table`] is, and makes a [`Dataset`] of them.

use crate::column::{Reader, Values, too_varied};
use crate::read::{excerpt, same_name};
use crate::split::Split;
use crate::{ColumnKind, Dataset, Decimal, Feature, Source, Table};
use base::{Matrix, NumberKind, Result, limits, refuse, unknown};
use itertools::Itertools;

impl Dataset {
    /// Reads `source.path`. Errors name the file.
    pub fn read(source: &Source) -> Result<(Table, Self)> {
        let table = Table::read(source)?;
        let dataset =
            Self::from_table(&table, source).map_err(|error| error.at(source.path.display()))?;
        Ok((table, dataset))
    }

    pub fn from_table(table: &Table, source: &Source) -> Result<Self> {
        let (dataset, identifiers) = Self::without_identifiers(table, source)?;
        if let Some((name, distinct)) = identifiers.first() {
            refuse!(
                "column `{name}` has {distinct} distinct values in {} rows, like an identifier or free text. Leave it out with `ignore = [\"{name}\"]`, or add it to `numeric` or `categorical` (at most {} levels) to use it",
                table.rows(),
                limits::LEVELS
            );
        }
        Ok(dataset)
    }

    /// Leaves out the columns that look like identifiers or free text, and names them with their
    /// numbers of distinct values.
    pub fn without_identifiers(
        table: &Table,
        source: &Source,
    ) -> Result<(Self, Vec<(String, usize)>)> {
        let reader = Reader { table, source };
        let roles = Roles::new(table, source)?;
        let (labels, classes) =
            read_classes(&reader, roles.target, roles.categorical.contains(&roles.target))?;
        let groups = roles
            .group
            .map(|column| complete_levels(&reader, column, "group"))
            .transpose()?
            .map(|(groups, _)| groups);
        let (fixed_folds, is_hold_out) = roles
            .fold
            .map(|column| read_folds(&reader, column, groups.as_deref()))
            .transpose()?
            .unzip();

        let inferred: Vec<(usize, bool)> = roles
            .features
            .iter()
            .filter(|column| !roles.categorical.contains(column))
            .map(|&column| (column, roles.numeric.contains(&column)))
            .collect();
        let mut inferred = reader.infer(&inferred).into_iter();
        let (mut features, mut columns, mut skipped, mut identifiers) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &column in &roles.features {
            let name = table.names[column].clone();
            let declared = roles.categorical.contains(&column) || roles.numeric.contains(&column);
            let read = if roles.categorical.contains(&column) {
                reader.categories(column, true)
            } else {
                inferred.next().expect("one per column")
            };
            let (values, levels, decimal) = match read? {
                Values::Numbers(values, decimal) => (values, Vec::new(), decimal),
                Values::Categories(values, levels) => (values, levels, Decimal::Point),
            };
            let numbers_the_rows = || {
                !declared
                    && values.iter().all(|value| value.fract() == 0.0)
                    && values.iter().map(|value| value.to_bits()).all_unique()
            };
            if values.iter().all(|value| value.is_nan()) {
                skipped.push(format!("`{name}` (empty)"));
            } else if column == 0 && table.heading(0).is_empty() && numbers_the_rows() {
                skipped.push(format!("`{name}` (row names)"));
            } else if levels.len() > limits::LEVELS
                || (!declared && too_varied(levels.len(), values.len(), limits::LEVELS))
            {
                identifiers.push((name, levels.len()));
            } else if is_identifier_name(&name) && numbers_the_rows() {
                // In a file sorted by class, the row number gives the answer away.
                identifiers.push((name, values.len()));
            } else {
                let kind = if levels.is_empty() {
                    ColumnKind::Number(NumberKind::of(values.iter().copied()))
                } else {
                    ColumnKind::Category
                };
                features.push(Feature { name, kind, levels, column, decimal });
                columns.push(values);
            }
        }
        if features.is_empty() {
            refuse!(
                "no column is left to learn from; identifiers, empty and ignored columns do not count"
            );
        }
        let encoded = features.iter().map(|feature| feature.levels.len().max(1)).sum();
        limits::check_shape(table.rows(), encoded)
            .map_err(|error| error.at("after one-hot encoding"))?;
        let mut values = Matrix::zeros(table.rows(), columns.len());
        for (row, values) in values.iter_mut().enumerate() {
            values.iter_mut().zip(&columns).for_each(|(value, column)| *value = column[row]);
        }
        let positive = positive_class(&classes, &labels, source.positive.as_deref())?;
        let target = table.names[roles.target].clone();
        Ok((
            Self {
                features,
                values,
                target,
                classes,
                labels,
                positive,
                groups,
                fixed_folds,
                is_hold_out: is_hold_out == Some(true),
                table_rows: (0..table.rows()).collect(),
                skipped,
            },
            identifiers,
        ))
    }
}

/// What each column is for.
struct Roles {
    target: usize,
    group: Option<usize>,
    fold: Option<usize>,
    features: Vec<usize>,
    categorical: Vec<usize>,
    numeric: Vec<usize>,
}

impl Roles {
    fn new(table: &Table, source: &Source) -> Result<Self> {
        let one =
            |name: &Option<String>| name.as_deref().map(|name| table.column(name)).transpose();
        let many = |names: &[String]| {
            names.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>()
        };
        let (group, fold, ignored) =
            (one(&source.group)?, one(&source.fold)?, many(&source.ignore)?);
        let mut features: Vec<usize> = (0..table.names.len())
            .filter(|&column| ![group, fold].contains(&Some(column)) && !ignored.contains(&column))
            .collect();
        let named = one(&source.target.clone().or(table.declared.target.clone()))?;
        let Some(target) = named.or(features.last().copied()) else {
            refuse!("every column is ignored")
        };
        if !features.contains(&target) {
            refuse!(
                "column `{}` is the target, so it cannot also be ignored or give groups or folds",
                table.names[target]
            );
        }
        features.retain(|&column| column != target);
        let (numeric, mut categorical) = (many(&source.numeric)?, many(&source.categorical)?);
        categorical.extend(
            table
                .declared
                .categorical
                .iter()
                .flat_map(|name| table.column(name))
                .filter(|column| !numeric.contains(column)),
        );
        Ok(Self { target, group, fold, features, categorical, numeric })
    }
}

fn complete_levels(
    reader: &Reader,
    column: usize,
    what: &str,
) -> Result<(Vec<usize>, Vec<String>)> {
    let (codes, levels) = reader.levels(column);
    if let Some(row) = codes.iter().position(Option::is_none) {
        refuse!(
            "{}: the {what} is missing; fill it in or remove the row",
            reader.table.place(row, column)
        );
    }
    Ok((codes.into_iter().flatten().collect(), levels))
}

fn read_classes(
    reader: &Reader,
    column: usize,
    as_written: bool,
) -> Result<(Vec<usize>, Vec<String>)> {
    let (labels, classes) = complete_levels(reader, column, "class label")?;
    let name = excerpt(&reader.table.names[column]);
    if classes.len() < 2 {
        refuse!("column `{name}` holds only one class; set `target` to the column of class labels");
    }
    if too_varied(classes.len(), labels.len(), limits::CLASSES) {
        let (distinct, rows) = (classes.len(), labels.len());
        refuse!(
            "column `{name}` has {distinct} distinct values in {rows} rows, too many for classes (the limit is {}); set `target` to the column of class labels",
            limits::CLASSES
        );
    }
    if let Some(row) = labels.iter().position(|&class| classes[class] == name).filter(|&row| {
        (0..reader.table.names.len())
            .all(|column| reader.table.cell(row, column) == reader.table.heading(column))
    }) {
        refuse!(
            "{}: the column names appear again; remove that line",
            reader.table.place(row, column)
        );
    }
    if !as_written {
        reader.check_spellings(
            column,
            &labels.iter().copied().map(Some).collect::<Vec<_>>(),
            &classes,
        )?;
    }
    Ok((labels, classes))
}

fn read_folds(
    reader: &Reader,
    column: usize,
    groups: Option<&[usize]>,
) -> Result<(Vec<usize>, bool)> {
    let (codes, values) = complete_levels(reader, column, "fold")?;
    let name = &reader.table.names[column];
    let split = Split::new(name, &values).map_err(|error| error.at(format!("column `{name}`")))?;
    let codes: Vec<usize> = codes.into_iter().map(|code| split.folds[code]).collect();
    let mut fold_of_group = std::collections::HashMap::new();
    for (row, (group, fold)) in groups.unwrap_or(&[]).iter().zip(&codes).enumerate() {
        if *fold_of_group.entry(group).or_insert(fold) != fold {
            refuse!(
                "{}: an earlier row of the same group is in another fold",
                reader.table.place(row, column)
            );
        }
    }
    Ok((codes, split.is_hold_out))
}

fn positive_class(
    classes: &[String],
    labels: &[usize],
    named: Option<&str>,
) -> Result<Option<usize>> {
    let counts = base::class_counts(labels, classes.len());
    match (classes.len(), named) {
        (2, None) => Ok(Some(usize::from(counts[1] <= counts[0]))),
        (2, Some(name)) => {
            let found = classes
                .iter()
                .position(|class| class == name)
                .or(classes.iter().position(|class| same_name(class, name)));
            found.map(Some).ok_or_else(|| unknown("class", name, classes))
        }
        (_, None) => Ok(None),
        (count, Some(_)) => refuse!("`positive` needs two classes, and there are {count}"),
    }
}

fn is_identifier_name(name: &str) -> bool {
    let lower = name.to_lowercase();
    let last_word =
        lower.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or("#");
    ["idx", "index", "row", "no", "nr", "number", "case", "record", "key", "#"].contains(&last_word)
        || (last_word.ends_with("id") && !last_word.ends_with("aid"))
        || lower.starts_with("unnamed:")
}
