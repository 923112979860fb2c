//! Rows are processed in blocks, one per vector lane, in single precision. Every sum has a fixed
//! order and every multiply-add is fused, so the bits do not depend on the CPU.

use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Classifier, Fit, Model, Prediction};
use base::math::exp_f32;
use base::params::{Bounds, Reference};
use base::progress::{self, Task};
use base::{Matrix, Result};
use serde::{Deserialize, Serialize};

base::parameters! {
    /// A perceptron with one logistic hidden layer and a softmax output, trained by full-batch Rprop.
    pub struct Mlp {
        /// Passes over the training rows.
        iterations: usize = 100 => Bounds::between(1.0, 1e6),
        /// Hidden units; `auto` is (inputs + classes) / 2, up to `max_hidden`.
        hidden: Option<usize> = None => Bounds::between(1.0, 1e4),
        /// The most hidden units that `auto` gives. At 10000 it never holds them back.
        max_hidden: usize = 100 => Bounds::between(1.0, 1e4),
    }
}

const LANES: usize = 16;
const BLOCK: usize = 8 * LANES;
/// Past this the logistic curve is flat in single precision, and products would turn denormal.
const SATURATED: f32 = 20.0;
const FIRST_STEP: f32 = 0.1;

/// One unit's value for each row of a block, on a cache-line boundary.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Unit([f32; BLOCK]);

/// One weight's gradient, summed separately in each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Partial([f32; LANES]);

const ZEROS: Unit = Unit([0.0; BLOCK]);
const BIAS: Unit = Unit([1.0; BLOCK]);

impl Classifier for Mlp {
    const NAME: &'static str = "mlp";
    const TITLE: &'static str = "MLP";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "M. Riedmiller and H. Braun",
        "A direct adaptive method for faster backpropagation learning: the RPROP algorithm",
        "IEEE International Conference on Neural Networks",
        1993,
    ));
    const STAGED_BY: Option<&'static str> = Some("iterations");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let Shape { columns, classes } = fit.shape();
        let hidden = self.hidden.unwrap_or(((columns + classes) / 2).min(self.max_hidden)).max(1);
        let layers = Layers { inputs: columns + 1, hidden: hidden + 1, outputs: classes };
        let mut rng = fit.seed.rng();
        let mut weights: Vec<f32> =
            (0..layers.weights()).map(|_| 0.5 * rng.signed_unit() as f32).collect();
        let batch = Batch::new(fit);
        let mut steps = vec![FIRST_STEP; weights.len()];
        let mut last_signs = vec![0.0; weights.len()];
        let stages = fit.stages_or(self.iterations);
        let mut snapshots = vec![Vec::new(); stages.len()];
        let iterations = stages[base::math::argmax(&stages)];
        let task = Task::start("training a network", iterations);
        for iteration in 1..=iterations {
            let slopes = gradient(layers, &weights, &batch);
            task.advance(1);
            rprop(&mut weights, &slopes, &mut steps, &mut last_signs);
            for (snapshot, &stage) in snapshots.iter_mut().zip(&stages) {
                if stage == iteration {
                    snapshot.clone_from(&weights);
                }
            }
        }
        Ok(Networks { layers, snapshots })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Networks>(saved, shape)
    }
}

/// Units per layer, counting a last, constant one in the first two.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Layers {
    inputs: usize,
    hidden: usize,
    outputs: usize,
}

impl Layers {
    fn first_layer(&self) -> usize {
        self.inputs * (self.hidden - 1)
    }

    fn weights(&self) -> usize {
        self.first_layer() + self.hidden * self.outputs
    }
}

/// One move of iRprop⁻, with Riedmiller's constants. The signs are too erratic for branches, so
/// this has to stay in vector form.
#[base::vectorise]
fn rprop(weights: &mut [f32], slopes: &[f32], steps: &mut [f32], last_signs: &mut [f32]) {
    let states = steps.iter_mut().zip(last_signs);
    for ((weight, &slope), (step, last_sign)) in weights.iter_mut().zip(slopes).zip(states) {
        let sign = f32::from(i8::from(slope > 0.0) - i8::from(slope < 0.0));
        let agreement = sign * *last_sign;
        let growth = if agreement > 0.0 { 1.2 } else { 1.0 };
        let factor = if agreement < 0.0 { 0.5 } else { growth };
        *step = (*step * factor).clamp(1e-6, 50.0);
        *last_sign = if agreement < 0.0 { 0.0 } else { sign };
        *weight -= *last_sign * *step;
    }
}

struct Batch {
    inputs: Vec<Unit>,
    /// Per block, a one-hot unit for each class and then the row weights, which are 0 for padding.
    targets: Vec<Unit>,
}

impl Batch {
    fn new(fit: Fit) -> Self {
        let units = fit.data.classes + 1;
        let mut targets = vec![ZEROS; fit.data.y.len().div_ceil(BLOCK) * units];
        for (row, &class) in fit.data.y.iter().enumerate() {
            targets[row / BLOCK * units + class].0[row % BLOCK] = 1.0;
            targets[row / BLOCK * units + units - 1].0[row % BLOCK] = fit.weight(row) as f32;
        }
        Self { inputs: input_blocks(&fit.data.x), targets }
    }
}

fn input_blocks(x: &Matrix) -> Vec<Unit> {
    let units = x.columns() + 1;
    let mut blocks = vec![BIAS; x.rows().div_ceil(BLOCK) * units];
    for (row, values) in x.iter().enumerate() {
        for (unit, &value) in blocks[row / BLOCK * units..].iter_mut().zip(values) {
            unit.0[row % BLOCK] = value as f32;
        }
    }
    blocks
}

#[inline(always)]
fn weighted_sum<'a>(weights: impl Iterator<Item = &'a f32>, units: &[Unit]) -> Unit {
    let mut sum = ZEROS;
    for (weight, unit) in weights.zip(units) {
        for row in 0..BLOCK {
            sum.0[row] = unit.0[row].mul_add(*weight, sum.0[row]);
        }
    }
    sum
}

/// Fills `hidden`, bar its constant unit, and leaves the outputs' log-scores in `outputs`.
#[inline(always)]
fn forward(
    layers: Layers,
    weights: &[f32],
    inputs: &[Unit],
    hidden: &mut [Unit],
    outputs: &mut [Unit],
) {
    let (first, second) = weights.split_at(layers.first_layer());
    for (unit, weights) in hidden.iter_mut().zip(first.chunks_exact(layers.inputs)) {
        *unit = weighted_sum(weights.iter(), inputs);
        for value in &mut unit.0 {
            *value = 1.0 / (1.0 + exp_f32(-value.clamp(-SATURATED, SATURATED)));
        }
    }
    for (unit, weights) in outputs.iter_mut().zip(second.chunks_exact(layers.hidden)) {
        *unit = weighted_sum(weights.iter(), hidden);
    }
}

/// Turns log-scores into the slopes of the weighted cross-entropy with respect to them.
#[inline(always)]
fn output_errors(outputs: &mut [Unit], targets: &[Unit]) {
    let mut top = outputs[0];
    let mut total = ZEROS;
    for unit in &*outputs {
        for row in 0..BLOCK {
            top.0[row] = if unit.0[row] > top.0[row] { unit.0[row] } else { top.0[row] };
        }
    }
    for unit in &mut *outputs {
        for row in 0..BLOCK {
            unit.0[row] = exp_f32((unit.0[row] - top.0[row]).clamp(-SATURATED, 0.0));
            total.0[row] += unit.0[row];
        }
    }
    for total in &mut total.0 {
        *total = 1.0 / *total;
    }
    let weights = &targets[outputs.len()];
    for (unit, target) in outputs.iter_mut().zip(targets) {
        for row in 0..BLOCK {
            unit.0[row] = (unit.0[row] * total.0[row] - target.0[row]) * weights.0[row];
        }
    }
}

#[inline(always)]
fn add_slopes(partials: &mut [Partial], error: Unit, sources: &[Unit]) {
    // Each sum is one chain of multiply-adds, so several are needed to keep the CPU busy.
    let (partial_groups, last_partials) = partials.as_chunks_mut::<4>();
    let (source_groups, last_sources) = sources.as_chunks::<4>();
    for (partials, sources) in partial_groups.iter_mut().zip(source_groups) {
        add_products(partials, &error, sources);
    }
    for (partial, source) in last_partials.iter_mut().zip(last_sources) {
        add_products(std::array::from_mut(partial), &error, std::array::from_ref(source));
    }
}

#[inline(always)]
fn add_products<const N: usize>(partials: &mut [Partial; N], error: &Unit, sources: &[Unit; N]) {
    let mut sums = *partials;
    for first in (0..BLOCK).step_by(LANES) {
        for (sum, source) in sums.iter_mut().zip(sources) {
            for (lane, sum) in sum.0.iter_mut().enumerate() {
                *sum = error.0[first + lane].mul_add(source.0[first + lane], *sum);
            }
        }
    }
    // Stops the compiler from vectorising across weights instead, with gathers.
    std::hint::black_box(());
    *partials = sums;
}

#[base::vectorise]
fn gradient(layers: Layers, weights: &[f32], batch: &Batch) -> Vec<f32> {
    let mut partials = vec![Partial::default(); weights.len()];
    let (first_partials, second_partials) = partials.split_at_mut(layers.first_layer());
    let mut hidden = vec![BIAS; layers.hidden];
    let mut outputs = vec![ZEROS; layers.outputs];
    let targets = batch.targets.chunks_exact(layers.outputs + 1);
    for (inputs, targets) in batch.inputs.chunks_exact(layers.inputs).zip(targets) {
        progress::checkpoint();
        forward(layers, weights, inputs, &mut hidden, &mut outputs);
        output_errors(&mut outputs, targets);
        for (partials, error) in second_partials.chunks_exact_mut(layers.hidden).zip(&outputs) {
            add_slopes(partials, *error, &hidden);
        }
        for (unit, partials) in first_partials.chunks_exact_mut(layers.inputs).enumerate() {
            let outgoing = weights[layers.first_layer() + unit..].iter().step_by(layers.hidden);
            let mut error = weighted_sum(outgoing, &outputs);
            for (error, value) in error.0.iter_mut().zip(&hidden[unit].0) {
                *error *= value * (1.0 - value);
            }
            add_slopes(partials, error, inputs);
        }
    }
    partials.iter().map(|partial| partial.0.iter().sum()).collect()
}

#[base::vectorise]
fn log_scores(layers: Layers, weights: &[f32], blocks: &[Unit], rows: usize) -> Matrix {
    let mut hidden = vec![BIAS; layers.hidden];
    let mut outputs = vec![ZEROS; layers.outputs];
    let mut scores = Vec::with_capacity(rows * layers.outputs);
    for (block, inputs) in blocks.chunks_exact(layers.inputs).enumerate() {
        progress::checkpoint();
        forward(layers, weights, inputs, &mut hidden, &mut outputs);
        for row in 0..BLOCK.min(rows - block * BLOCK) {
            scores.extend(outputs.iter().map(|unit| f64::from(unit.0[row])));
        }
    }
    Matrix::new(scores, layers.outputs)
}

#[derive(Serialize, Deserialize)]
struct Networks {
    layers: Layers,
    /// The weights at each stage.
    snapshots: Vec<Vec<f32>>,
}

impl Model for Networks {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.layers.inputs - 1)?;
        let blocks = input_blocks(x);
        let predict = |weights: &Vec<f32>| {
            Prediction::from_log_scores(log_scores(self.layers, weights, &blocks, x.rows()))
        };
        Ok(self.snapshots.iter().map(predict).collect())
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for Networks {
    fn check(&self, shape: Shape) -> Result<()> {
        let Layers { inputs, hidden, outputs } = self.layers;
        require(inputs == shape.columns + 1, "there is not one input per column")?;
        require(outputs == shape.classes, "there is not one output per class")?;
        require((2..=base::limits::VALUES).contains(&hidden), "its hidden layer is impossible")?;
        require(!self.snapshots.is_empty(), "it has no weights")?;
        let complete = self.snapshots.iter().all(|weights| weights.len() == self.layers.weights());
        require(complete, "there is not one weight per connection")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::{Labelled, Seed};

    /// The loss written out plainly, in double precision.
    fn loss(layers: Layers, weights: &[f64], fit: Fit) -> f64 {
        let (first, second) = weights.split_at(layers.first_layer());
        let layer = |weights: &[f64], inputs: &[f64]| -> Vec<f64> {
            let unit = |weights: &[f64]| {
                weights.iter().zip(inputs.iter().chain(&[1.0])).map(|(w, x)| w * x).sum()
            };
            weights.chunks(inputs.len() + 1).map(unit).collect()
        };
        let row_loss = |(row, x)| {
            let hidden: Vec<f64> =
                layer(first, x).iter().map(|sum| 1.0 / (1.0 + (-sum).exp())).collect();
            let outputs = layer(second, &hidden);
            fit.weight(row)
                * (outputs.iter().map(|output| output.exp()).sum::<f64>().ln()
                    - outputs[fit.data.y[row]])
        };
        fit.data.x.iter().enumerate().map(row_loss).sum()
    }

    #[test]
    fn gradient_equals_finite_differences() {
        let mut rng = Seed(1).rng();
        let x = Matrix::new((0..150 * 4).map(|_| rng.unit()).collect(), 4);
        let data = Labelled { x, y: (0..150).map(|_| rng.below(3)).collect(), classes: 3 };
        let row_weights: Vec<f64> = (0..150).map(|_| 0.5 + rng.unit()).collect();
        let fit = Fit { weights: Some(&row_weights), ..Fit::new(&data, Seed(1)) };
        let layers = Layers { inputs: 5, hidden: 4, outputs: 3 };
        let weights: Vec<f32> = (0..layers.weights()).map(|_| rng.signed_unit() as f32).collect();
        for (index, slope) in gradient(layers, &weights, &Batch::new(fit)).into_iter().enumerate() {
            let nudged = |by: f64| {
                let mut weights: Vec<f64> = weights.iter().map(|&weight| weight.into()).collect();
                weights[index] += by;
                loss(layers, &weights, fit)
            };
            assert!(
                (f64::from(slope) - (nudged(1e-5) - nudged(-1e-5)) / 2e-5).abs() < 1e-4,
                "weight {index}"
            );
        }
    }
}
