//! The confusion matrix, and the metrics that it decides.

use crate::{Metric, Stakes, check_rows, mean};
use base::{Result, limits, refuse};
use serde::{Deserialize, Serialize};
use std::fmt;

/// How often each class was predicted as each. It keeps the cells that are not zero, in order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ConfusionMatrix(Vec<Cell>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "StoredCell", into = "StoredCell")]
struct Cell {
    truth: usize,
    predicted: usize,
    count: u64,
}

type StoredCell = (usize, usize, u64);

impl From<StoredCell> for Cell {
    fn from((truth, predicted, count): StoredCell) -> Self {
        Self { truth, predicted, count }
    }
}

impl From<Cell> for StoredCell {
    fn from(cell: Cell) -> Self {
        (cell.truth, cell.predicted, cell.count)
    }
}

impl Cell {
    fn has_place_of(&self, other: &Self) -> bool {
        self.truth == other.truth && self.predicted == other.predicted
    }
}

/// One class's diagonal cell, and the sums of its row and its column.
#[derive(Clone, Copy, Default)]
struct Margins {
    correct: f64,
    actual: f64,
    predicted: f64,
}

impl Margins {
    fn recall(self) -> f64 {
        self.correct / self.actual
    }

    /// 0 for a class that is never predicted.
    fn precision(self) -> f64 {
        self.correct / self.predicted.max(1.0)
    }

    fn f_measure(self) -> f64 {
        2.0 * self.correct / (self.actual + self.predicted)
    }

    fn f2(self) -> f64 {
        5.0 * self.correct / (4.0 * self.actual + self.predicted)
    }

    /// `None` if all of the `rows` are of this class.
    fn specificity(self, rows: f64) -> Option<f64> {
        let others = rows - self.actual;
        (others > 0.0).then(|| 1.0 - (self.predicted - self.correct) / others)
    }

    /// The smaller of recall and precision.
    fn balance_accuracy(self) -> f64 {
        self.correct / self.actual.max(self.predicted)
    }
}

impl ConfusionMatrix {
    /// # Panics
    /// Where [`Self::try_new`] fails.
    pub fn new(truth: &[usize], predicted: &[usize]) -> Self {
        Self::try_new(truth, predicted).unwrap_or_else(|error| panic!("{error}"))
    }

    /// From each row's true and predicted class, numbered from 0.
    pub fn try_new(truth: &[usize], predicted: &[usize]) -> Result<Self> {
        check_rows(truth.len(), predicted.len(), "predictions")?;
        // A bitwise or is a bound on the classes, and much quicker to find than their maximum.
        let all = || truth.iter().chain(predicted);
        let bound = all().fold(0, |bound, class| bound | class);
        if bound >= limits::CLASSES && all().any(|&class| class >= limits::CLASSES) {
            refuse!("the limit is {} classes, numbered from 0", limits::CLASSES);
        }
        let classes = bound + 1;
        let mut counts = vec![0; classes * classes];
        for (truth, predicted) in truth.iter().zip(predicted) {
            counts[truth * classes + predicted] += 1;
        }
        Ok(Self::from_counts(&counts, classes))
    }

    /// From a count for each predicted class of each true class in turn.
    pub fn from_counts(counts: &[u64], classes: usize) -> Self {
        let filled = counts.iter().copied().enumerate().filter(|&(_, count)| count > 0);
        let cell = |(at, count)| Cell { truth: at / classes, predicted: at % classes, count };
        Self(filled.map(cell).collect())
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str, classes: usize) -> Option<Self> {
        let class = |number: &str| number.parse().ok().filter(|&class: &usize| class < classes);
        let cell = |cell: &str| {
            let (place, count) = cell.split_once(':')?;
            let (truth, predicted) = place.split_once('>')?;
            let count = count.parse::<u32>().ok()?.into();
            Some(Cell { truth: class(truth)?, predicted: class(predicted)?, count })
        };
        text.split_whitespace().map(cell).collect::<Option<_>>().map(Self)
    }

    /// The sum of several matrices.
    pub fn pool<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut cells: Vec<Cell> = parts.into_iter().flat_map(|part| &part.0).copied().collect();
        cells.sort_unstable();
        let sum =
            |same: &[Cell]| Cell { count: same.iter().map(|cell| cell.count).sum(), ..same[0] };
        Self(cells.chunk_by(Cell::has_place_of).map(sum).collect())
    }

    /// What is left of a pooled matrix without one of its parts.
    fn without(&self, part: &Self) -> Self {
        let rest = |cell: &Cell| {
            let taken = part.0.iter().find(|own| own.has_place_of(cell));
            Cell { count: cell.count - taken.map_or(0, |own| own.count), ..*cell }
        };
        Self(self.0.iter().map(rest).filter(|cell| cell.count > 0).collect())
    }

    /// A value per fold for paired tests. Their mean is the pooled score, and they spread as the
    /// jackknife says that it does. A fold's own score would not do: where the fold lacks a class,
    /// it measures something else. For a metric that is a mean over folds, the two are the same.
    pub fn pseudo_values<'a>(
        folds: &[Self],
        metric: Metric,
        stakes: impl Into<Stakes<'a>>,
    ) -> Option<Vec<f64>> {
        let stakes = stakes.into();
        let all = Self::pool(folds);
        let pooled = all.score(metric, stakes)?;
        let score_without = |fold| all.without(fold).score(metric, stakes).unwrap_or(pooled);
        let left_out: Vec<f64> = folds.iter().map(score_without).collect();
        let centre = mean(left_out.iter().copied())?;
        let others = (folds.len() - 1) as f64;
        Some(left_out.iter().map(|score| pooled + others * (centre - score)).collect())
    }

    pub fn rows(&self) -> u64 {
        self.0.iter().map(|cell| cell.count).sum()
    }

    /// The true class, the predicted class and the count of each cell that is not zero.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        self.0.iter().map(|cell| (cell.truth, cell.predicted, cell.count))
    }

    /// One more than the highest class in it.
    pub fn size(&self) -> usize {
        self.0.iter().map(|cell| cell.truth.max(cell.predicted) + 1).max().unwrap_or(0)
    }

    /// The classes that have rows, in order.
    pub(crate) fn classes(&self) -> impl Iterator<Item = usize> {
        self.0.chunk_by(|a, b| a.truth == b.truth).map(|row| row[0].truth)
    }

    /// `None` for a class without rows.
    pub fn recall(&self, class: usize) -> Option<f64> {
        self.score(Metric::Recall, Some(class))
    }

    fn margins(&self) -> Vec<Margins> {
        let mut margins = vec![Margins::default(); self.size()];
        for &Cell { truth, predicted, count } in &self.0 {
            margins[truth].actual += count as f64;
            margins[predicted].predicted += count as f64;
            if truth == predicted {
                margins[truth].correct += count as f64;
            }
        }
        margins
    }

    /// Precision, recall and F-measure are those of the positive class, or else means over the classes.
    ///
    /// Classes without rows are left out. `None` if that leaves none, or if `metric` needs scores.
    pub fn score<'a>(&self, metric: Metric, stakes: impl Into<Stakes<'a>>) -> Option<f64> {
        self.score_with(metric, stakes.into())
    }

    fn score_with(&self, metric: Metric, Stakes { positive, costs }: Stakes) -> Option<f64> {
        let margins = self.margins();
        let has_rows = |class: &Margins| class.actual > 0.0;
        let all = margins.iter().copied().filter(has_rows);
        let judged = match positive {
            Some(class) => margins.get(class..=class).unwrap_or_default(),
            None => &margins,
        };
        let judged = judged.iter().copied().filter(has_rows);
        match metric {
            Metric::AvAcc => mean(all.map(Margins::recall)),
            Metric::Cba => mean(all.map(Margins::balance_accuracy)),
            Metric::Mgm | Metric::GMean => {
                mean(all.map(Margins::recall).map(libm::log)).map(libm::exp)
            }
            Metric::Cen => Some(self.entropy(&margins)),
            Metric::FMeasure => mean(judged.map(Margins::f_measure)),
            Metric::Precision => mean(judged.map(Margins::precision)),
            Metric::Recall => mean(judged.map(Margins::recall)),
            Metric::Mcc => Some(correlation(&margins)),
            Metric::F2 => mean(judged.map(Margins::f2)),
            Metric::Specificity => {
                let rows = self.rows() as f64;
                match positive {
                    // It needs no row of the positive class.
                    Some(class) => {
                        margins.get(class).copied().unwrap_or_default().specificity(rows)
                    }
                    None => mean(all.filter_map(|class| class.specificity(rows))),
                }
            }
            Metric::Cost => self.cost(costs),
            Metric::Auc
            | Metric::AveragePrecision
            | Metric::Brier
            | Metric::LogLoss
            | Metric::CalibrationError => None,
        }
    }

    fn cost(&self, costs: Option<&[Vec<f64>]>) -> Option<f64> {
        let mut total = 0.0;
        for &Cell { truth, predicted, count } in &self.0 {
            let cost = match costs {
                Some(costs) => *costs.get(truth)?.get(predicted)?,
                None => f64::from(truth != predicted),
            };
            total += count as f64 * cost;
        }
        (self.rows() > 0).then(|| total / self.rows() as f64)
    }

    /// Wei et al.'s confusion entropy. Each mistake counts once for each of its two classes.
    fn entropy(&self, margins: &[Margins]) -> f64 {
        let involved = |class: usize| margins[class].actual + margins[class].predicted;
        let classes = (0..margins.len()).filter(|&class| involved(class) > 0.0).count();
        let mistakes = self.0.iter().filter(|cell| cell.truth != cell.predicted);
        let information = |cell: &Cell| {
            let count = cell.count as f64;
            let within = |class: usize| libm::log(involved(class) / count);
            count * (within(cell.truth) + within(cell.predicted))
        };
        let total: f64 = mistakes.map(information).sum();
        if total > 0.0 {
            total / (2.0 * self.rows() as f64 * libm::log(2.0 * (classes - 1) as f64))
        } else {
            0.0
        }
    }
}

/// `truth>predicted:count` for each cell that is not zero, with spaces between.
impl fmt::Display for ConfusionMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, Cell { truth, predicted, count }) in self.0.iter().enumerate() {
            let space = if number > 0 { " " } else { "" };
            write!(f, "{space}{truth}>{predicted}:{count}")?;
        }
        Ok(())
    }
}

/// Matthews correlation, in Gorodkin's form for any number of classes.
fn correlation(margins: &[Margins]) -> f64 {
    let sum = |term: fn(&Margins) -> f64| margins.iter().map(term).sum::<f64>();
    let rows = sum(|class| class.actual);
    let covariance =
        sum(|class| class.correct) * rows - sum(|class| class.actual * class.predicted);
    let actual_variance = rows * rows - sum(|class| class.actual * class.actual);
    let predicted_variance = rows * rows - sum(|class| class.predicted * class.predicted);
    let variances = actual_variance * predicted_variance;
    if variances > 0.0 { covariance / variances.sqrt() } else { 0.0 }
}
