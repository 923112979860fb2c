use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Classifier, Fit, Model, Prediction};
use base::params::Bounds;
use base::{Matrix, Result, math};
use neighbors::dot;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

base::parameters! {
    /// Multinomial logistic regression with an L2 penalty, as scikit-learn's.
    pub struct Logistic {
        /// The inverse of the penalty's strength.
        c: f64 = 1.0 => Bounds::between(1e-9, 1e9),
    }
}

const MOST_STEPS: usize = 2000;
const REMEMBERED_STEPS: usize = 10;
/// On the largest slope of the mean loss.
const TOLERANCE: f64 = 1e-6;

impl Classifier for Logistic {
    const NAME: &'static str = "logistic";
    const TITLE: &'static str = "Logistic";

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Linear>(saved, shape)
    }

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let (x, all, counts) = (&fit.data.x, fit.data.x.all_rows(), fit.data.class_counts());
        let present: Vec<usize> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
        // scikit-learn fits one vector for two classes. A softmax's two halves of it pay half as much.
        let strength = if present.len() == 2 { 2.0 } else { 1.0 } / (self.c * x.rows() as f64);
        // Even curvature makes the descent quick. The penalty is rescaled to match, so the optimum stays.
        let centre = x.mean(&all);
        let scales: Vec<f64> = x
            .variance(&all, &centre)
            .iter()
            .map(|variance| 1.0 / (variance + 4.0 * strength).sqrt())
            .collect();
        let penalties: Vec<f64> =
            scales.iter().map(|scale| strength * scale * scale).chain([0.0]).collect();
        let mut model =
            Linear { centre, scales, weights: Vec::new(), present, classes: counts.len() };
        let inputs = model.inputs(x);
        let truth: Vec<usize> = fit
            .data
            .y
            .iter()
            .map(|class| model.present.partition_point(|other| other < class))
            .collect();
        model.weights = minimise(model.present.len() * inputs.columns(), |weights| {
            loss(weights, &inputs, &truth, fit, &penalties)
        });
        Ok(model)
    }
}

base::vectorised! {
    /// The mean cross-entropy with the penalty, and its gradient.
    fn loss(weights: &[f64], inputs: &Matrix, truth: &[usize], fit: Fit, penalties: &[f64]) -> (f64, Vec<f64>) {
        let mut slopes: Vec<f64> = weights.iter().zip(penalties.iter().cycle()).map(|(weight, penalty)| weight * penalty).collect();
        let (mut total, mut chances) = (dot(&slopes, weights) / 2.0, vec![0.0; weights.len() / inputs.columns()]);
        for (row, input) in inputs.iter().enumerate() {
            for (chance, weights) in chances.iter_mut().zip(weights.chunks_exact(input.len())) {
                *chance = dot(input, weights);
            }
            let (best, share) = (math::argmax(&chances), fit.weight(row) / truth.len() as f64);
            let shortfall = chances[best] - chances[truth[row]];
            math::softmax(&mut chances);
            total += share * (shortfall - libm::log(chances[best]));
            chances[truth[row]] -= 1.0;
            for (error, slopes) in chances.iter().zip(slopes.chunks_exact_mut(input.len())) {
                add_scaled(slopes, share * error, input);
            }
        }
        (total, slopes)
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// L-BFGS from zero, with a backtracking line search.
fn minimise(size: usize, objective: impl Fn(&[f64]) -> (f64, Vec<f64>)) -> Vec<f64> {
    let mut point = vec![0.0; size];
    let (mut value, mut slopes) = objective(&point);
    // Each step with the change in slopes that it brought, the newest first.
    let mut history: VecDeque<(Vec<f64>, Vec<f64>)> = VecDeque::new();
    for _ in 0..MOST_STEPS {
        if slopes.iter().all(|slope| slope.abs() < TOLERANCE) {
            break;
        }
        let uphill = times_inverse_hessian(slopes.clone(), &history);
        let attempt = |halvings: u32| {
            let (length, mut next) = (1.0 / f64::from(1 << halvings), point.clone());
            add_scaled(&mut next, -length, &uphill);
            let (next_value, next_slopes) = objective(&next);
            (next_value < value - 1e-4 * length * dot(&slopes, &uphill)).then_some((
                next,
                next_value,
                next_slopes,
            ))
        };
        // With no step that helps, only rounding error is left.
        let Some((next, next_value, next_slopes)) = (0..30).find_map(attempt) else { break };
        let difference = |new: &[f64], old: &[f64]| {
            new.iter().zip(old).map(|(new, old)| new - old).collect::<Vec<_>>()
        };
        let (step, change) = (difference(&next, &point), difference(&next_slopes, &slopes));
        if dot(&step, &change) > 0.0 {
            history.push_front((step, change));
            history.truncate(REMEMBERED_STEPS);
        }
        (point, value, slopes) = (next, next_value, next_slopes);
    }
    point
}

fn times_inverse_hessian(
    mut vector: Vec<f64>,
    history: &VecDeque<(Vec<f64>, Vec<f64>)>,
) -> Vec<f64> {
    let mut shares = Vec::new();
    for (step, change) in history {
        shares.push(dot(step, &vector) / dot(step, change));
        add_scaled(&mut vector, -shares[shares.len() - 1], change);
    }
    let scale =
        history.front().map_or(1.0, |(step, change)| dot(step, change) / dot(change, change));
    vector.iter_mut().for_each(|value| *value *= scale);
    for ((step, change), share) in history.iter().zip(shares).rev() {
        let correction = share - dot(change, &vector) / dot(step, change);
        add_scaled(&mut vector, correction, step);
    }
    vector
}

#[derive(Serialize, Deserialize)]
struct Linear {
    centre: Vec<f64>,
    scales: Vec<f64>,
    /// Per present class, a weight for each input.
    weights: Vec<f64>,
    present: Vec<usize>,
    classes: usize,
}

impl Linear {
    /// Rescaled rows, each followed by a one for the intercept.
    fn inputs(&self, x: &Matrix) -> Matrix {
        let rescaled = |row: &[f64]| {
            row.iter()
                .zip(&self.centre)
                .zip(&self.scales)
                .map(|((value, centre), scale)| (value - centre) * scale)
                .chain([1.0])
                .collect::<Vec<_>>()
        };
        Matrix::new(x.iter().flat_map(rescaled).collect(), x.columns() + 1)
    }
}

impl Model for Linear {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.centre.len())?;
        let mut log_scores =
            Matrix::new(vec![f64::NEG_INFINITY; x.rows() * self.classes], self.classes);
        for (input, log_scores) in self.inputs(x).iter().zip(log_scores.iter_mut()) {
            self.present
                .iter()
                .zip(self.weights.chunks_exact(input.len()))
                .for_each(|(&class, weights)| log_scores[class] = dot(input, weights));
        }
        Ok(vec![Prediction::from_log_scores(log_scores)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for Linear {
    fn check(&self, shape: Shape) -> Result<()> {
        require(self.centre.len() == shape.columns, "there is not one mean per column")?;
        require(self.scales.len() == shape.columns, "there is not one scale per column")?;
        saved::check_present(&self.present, self.classes, shape)?;
        let weights = self.present.len() * (shape.columns + 1);
        require(self.weights.len() == weights, "there is not one weight per class and column")
    }
}
