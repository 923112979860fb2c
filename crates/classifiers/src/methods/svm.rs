mod solver;

use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Classifier, Fit, Model, Prediction};
use base::math::{self, exp_f32};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Matrix, Result};
use serde::{Deserialize, Serialize};
use solver::{Solver, solve};

base::parameters! {
    /// A support vector machine with a Gaussian kernel, one class against one.
    pub struct Svm {
        /// The penalty on rows inside the margin.
        c: f64 = 1.0 => Bounds::POSITIVE,
        /// The kernel's sharpness; `auto` is 1 / (columns × variance of all values).
        gamma: Option<f64> = None => Bounds::POSITIVE,
    }
}

const LANES: usize = 32;
type Lanes<T> = [T; LANES];

impl Classifier for Svm {
    const NAME: &'static str = "svm";
    const TITLE: &'static str = "SVM";
    const HAS_MARGINS: bool = true;
    const REFERENCE: Option<Reference> = Some(
        Reference::article(
            "C. Cortes and V. Vapnik",
            "Support-vector networks",
            "Machine Learning",
            1995,
        )
        .with_doi("10.1007/BF00994018"),
    );
    const PROBABILISTIC: bool = false;

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let x = &fit.data.x;
        let all = x.all_rows();
        let centre = x.mean(&all);
        let overall = centre.iter().sum::<f64>() / centre.len() as f64;
        let spread: f64 = x
            .variance(&all, &centre)
            .iter()
            .zip(&centre)
            .map(|(variance, mean)| variance + (mean - overall) * (mean - overall))
            .sum();
        let gamma = self.gamma.unwrap_or(if spread > 0.0 { 1.0 / spread } else { 1.0 });
        let space = Space { centre, scale: gamma.sqrt() };

        let members = fit.data.rows_by_class();
        let present = fit.present_classes();
        let task = Task::start("fitting pairs of classes", pairs(present.len()));
        let mut machines = Vec::new();
        for (position, &first) in present.iter().enumerate() {
            for &second in &present[position + 1..] {
                let rows = [&members[first][..], &members[second]].concat();
                let limits = rows.iter().map(|&row| {
                    self.c * fit.weight(row) * if fit.data.y[row] == first { 1.0 } else { -1.0 }
                });
                let mut solver = Solver::new(Points::new(&space, x, &rows), limits.collect());
                task.step(1, || solve(&mut solver))?;
                machines.push(solver.into_machine([first, second], &space, x, &rows));
            }
        }
        Ok(OneVsOne { space, machines, present, classes: fit.data.classes })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<OneVsOne>(saved, shape)
    }
}

fn pairs(classes: usize) -> usize {
    classes * classes.saturating_sub(1) / 2
}

/// Coordinates in which the kernel is exp(−distance²).
#[derive(Serialize, Deserialize)]
struct Space {
    centre: Vec<f64>,
    scale: f64,
}

impl Space {
    fn place(&self, row: &[f64]) -> Vec<f32> {
        row.iter()
            .zip(&self.centre)
            .map(|(value, centre)| ((value - centre) * self.scale) as f32)
            .collect()
    }
}

/// Blocks of rows, each stored column by column.
#[derive(Serialize, Deserialize)]
struct Points {
    blocks: Vec<Lanes<f32>>,
    columns: usize,
}

impl Points {
    fn new(space: &Space, x: &Matrix, rows: &[usize]) -> Self {
        let placed = rows.iter().map(|&row| space.place(x.row(row)));
        Self { blocks: neighbors::in_blocks(placed, x.columns()), columns: x.columns() }
    }

    fn point(&self, position: usize) -> Vec<f32> {
        self.blocks[position / LANES * self.columns..][..self.columns]
            .iter()
            .map(|column| column[position % LANES])
            .collect()
    }
}

#[base::vectorise]
fn kernel_row(points: &Points, point: &[f32], row: &mut Vec<Lanes<f32>>) {
    row.clear();
    for block in points.blocks.chunks_exact(points.columns) {
        let mut values = [0.0_f32; LANES];
        for (column, coordinate) in block.iter().zip(point) {
            for lane in 0..LANES {
                let gap = column[lane] - coordinate;
                values[lane] = gap.mul_add(gap, values[lane]);
            }
        }
        for value in &mut values {
            *value = exp_f32(if *value < 80.0 { -*value } else { -80.0 });
        }
        row.push(values);
    }
}

/// The machine for one pair of classes. A positive decision is a vote for the first.
#[derive(Serialize, Deserialize)]
struct BinaryMachine {
    classes: [usize; 2],
    supports: Points,
    multipliers: Vec<f64>,
    bias: f64,
}

#[base::vectorise]
fn weighted_total(kernel: &[Lanes<f32>], multipliers: &[f64]) -> f64 {
    let mut sums = [0.0; LANES];
    for (kernel, multipliers) in kernel.iter().zip(multipliers.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += f64::from(kernel[lane]) * multipliers[lane];
        }
    }
    sums.iter().sum()
}

#[derive(Serialize, Deserialize)]
struct OneVsOne {
    space: Space,
    machines: Vec<BinaryMachine>,
    present: Vec<usize>,
    classes: usize,
}

impl Model for OneVsOne {
    /// Labels come from the votes. Scores are a softmax of each class's summed decision values,
    /// which for two classes is the logistic function of the decision value.
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.space.centre.len())?;
        let mut scores =
            Matrix::new(vec![f64::NEG_INFINITY; x.rows() * self.classes], self.classes);
        let task = Task::start("predicting", x.rows());
        let mut kernel = Vec::new();
        let predict = |(row, scores): (&[f64], &mut [f64])| {
            task.advance(1);
            let point = self.space.place(row);
            let mut votes = vec![0; self.classes];
            for &class in &self.present {
                scores[class] = 0.0;
                votes[class] = 1;
            }
            for BinaryMachine { classes, supports, multipliers, bias } in &self.machines {
                kernel_row(supports, &point, &mut kernel);
                let decision = weighted_total(&kernel, multipliers) + bias;
                votes[classes[usize::from(decision <= 0.0)]] += 1;
                scores[classes[0]] += decision / self.present.len() as f64;
                scores[classes[1]] -= decision / self.present.len() as f64;
            }
            math::softmax(scores);
            math::argmax(&votes)
        };
        let labels = x.iter().zip(scores.iter_mut()).map(predict).collect();
        Ok(vec![Prediction::new(labels, scores)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for OneVsOne {
    fn check(&self, shape: Shape) -> Result<()> {
        require(self.space.centre.len() == shape.columns, "there is not one mean per column")?;
        saved::check_present(&self.present, self.classes, shape)?;
        let pairs = pairs(self.present.len());
        require(self.machines.len() == pairs, "there is not one machine per pair of classes")?;
        for BinaryMachine { classes, supports, multipliers, .. } in &self.machines {
            let known = classes.iter().all(|class| self.present.contains(class));
            require(known, "a machine's class is not in the list")?;
            require(supports.columns == shape.columns, "a support vector has another width")?;
            let values = supports.blocks.len() * LANES;
            let complete = multipliers.len().is_multiple_of(LANES)
                && multipliers.len() * shape.columns == values;
            require(complete, "there is not one multiplier per support vector")?;
        }
        Ok(())
    }
}
