//! Tells the user what a data set was read as.

use crate::read::excerpt;
use crate::{ColumnKind, Dataset, Feature};
use base::NumberKind;
use itertools::Itertools;

const MOST_SHOWN: usize = 12;

impl Dataset {
    /// What was read, on one line, and what its numeric columns were taken for, on another.
    pub fn summary(&self) -> String {
        let (categories, numbers): (Vec<&Feature>, Vec<&Feature>) =
            self.features.iter().partition(|feature| feature.kind == ColumnKind::Category);
        let mut columns = format!("{} numeric columns", numbers.len());
        if !categories.is_empty() {
            let described = categories.iter().map(|feature| {
                let encoding = if feature.is_target_encoded { ", target-encoded" } else { "" };
                format!("{}: {} levels{encoding}", excerpt(&feature.name), feature.levels.len())
            });
            columns += &format!(" and {} categorical ({})", categories.len(), some_of(described));
        }
        let mut parts = vec![format!("{} rows", self.labels.len()), columns];
        let target_encoded = categories.iter().filter(|feature| feature.is_target_encoded).count();
        if target_encoded > 0 && categories.len() > MOST_SHOWN {
            parts.push(format!("{target_encoded} target-encoded in all"));
        }
        let missing = self.values.values().iter().filter(|value| value.is_nan()).count();
        if missing > 0 {
            parts.push(format!("{missing} missing values"));
        }
        if !self.skipped.is_empty() {
            parts.push(format!("left out {}", some_of(self.skipped.iter().cloned())));
        }
        parts.extend(self.describe_rows());
        parts.push(self.describe_classes());

        let mut summary = parts.join("; ");
        let by_kind = numbers.into_iter().into_group_map_by(|feature| kind_name(&feature.kind));
        for (number, kind) in by_kind.keys().sorted().enumerate() {
            let names = some_of(by_kind[kind].iter().map(|feature| excerpt(&feature.name)));
            summary += &format!("{}{kind}: {names}", if number == 0 { "\n  " } else { "; " });
        }
        summary
    }

    fn describe_rows(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if self.unlabelled > 0 {
            parts.push(format!("dropped {} without a label", rows(self.unlabelled)));
        }
        if self.copies > 0 {
            parts.push(format!("{} copied, and grouped with the original", rows(self.copies)));
        }
        if let Some(groups) = &self.groups {
            parts.push(format!("{} groups", groups.iter().unique().count()));
        }
        if let Some(last) = self.times.as_ref().and_then(|times| times.iter().max()) {
            parts.push(format!("ordered by {} distinct times", last + 1));
        }
        match &self.fixed_folds {
            Some(folds) if self.is_hold_out => {
                let tested = folds.iter().filter(|&&fold| fold == 0).count();
                parts.push(format!("{} training and {tested} test rows", folds.len() - tested));
            }
            Some(folds) => parts.push(format!("{} fixed folds", folds.iter().unique().count())),
            None => {}
        }
        parts
    }

    fn describe_classes(&self) -> String {
        let counts = self.class_counts();
        let described = self.classes.iter().enumerate().map(|(class, name)| {
            let mark = if self.positive == Some(class) { ", positive" } else { "" };
            format!("{} ({}{mark})", excerpt(name), counts[class])
        });
        format!("classes in `{}`: {}", excerpt(&self.target), some_of(described))
    }
}

fn rows(count: usize) -> String {
    format!("{count} {}", if count == 1 { "row" } else { "rows" })
}

fn kind_name(kind: &ColumnKind) -> &'static str {
    match kind {
        ColumnKind::Number(NumberKind::Measurement) => "measurements",
        ColumnKind::Number(NumberKind::Count { .. }) => "counts",
        ColumnKind::Number(NumberKind::TwoValued { .. }) => "two-valued",
        ColumnKind::Category => "categories",
        ColumnKind::Date(format) if format.has_date() => "dates",
        ColumnKind::Date(_) => "times of day",
    }
}

fn some_of(mut items: impl ExactSizeIterator<Item = String>) -> String {
    let shown = items.by_ref().take(MOST_SHOWN).join(", ");
    if items.len() > 0 { format!("{shown} and {} more", items.len()) } else { shown }
}
