mod curvature;

use crate::lbfgs::{Evaluation, add_scaled, minimise};
use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Classifier, Fit, Model, Prediction};
use base::params::{Bounds, Reference};
use base::{Matrix, Result, math};
use curvature::Curvature;
use neighbors::dot;
use serde::{Deserialize, Serialize};

base::parameters! {
    /// Multinomial logistic regression with an L2 penalty, as scikit-learn's.
    pub struct Logistic {
        /// The inverse of the penalty's strength.
        c: f64 = 1.0 => Bounds::between(1e-9, 1e9),
    }
}

impl Classifier for Logistic {
    const NAME: &'static str = "logistic";
    const TITLE: &'static str = "Logistic";
    const HAS_MARGINS: bool = true;
    const REFERENCE: Option<Reference> = Some(Reference::book(
        "T. Hastie and R. Tibshirani and J. Friedman",
        "The Elements of Statistical Learning",
        "Springer",
        2009,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let x = &fit.data.x;
        let present = fit.present_classes();
        let strength = 1.0 / (self.c * x.rows() as f64);
        // Even curvature makes the descent quick. The penalty is rescaled to match, so the optimum stays.
        let means = x.mean(&x.all_rows());
        let variances = x.variance(&x.all_rows(), &means);
        let scales: Vec<f64> =
            variances.iter().map(|variance| 1.0 / (variance + 4.0 * strength).sqrt()).collect();
        let penalties = scales.iter().map(|scale| strength * scale * scale).chain([0.0]).collect();
        let standardiser = Standardiser { means, scales };
        let rank = |class: &usize| present.partition_point(|other| other < class);
        let problem = Problem {
            inputs: Inputs::new(x, &standardiser),
            truth: fit.data.y.iter().map(rank).collect(),
            penalties,
            fixed_classes: usize::from(present.len() == 2),
            fit,
        };
        let curvature = Curvature::of(&problem);
        let divide = |slopes: &mut [f64]| curvature.iter().for_each(|own| own.divide(slopes));
        let width = x.columns() + 1;
        let mut weights = vec![0.0; problem.fixed_classes * width];
        let free = present.len() * width - weights.len();
        weights.extend(minimise(free, |weights| loss(&problem, weights), divide));
        Ok(LogisticModel { standardiser, weights, present, classes: fit.data.classes })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<LogisticModel>(saved, shape)
    }
}

#[derive(Serialize, Deserialize)]
struct Standardiser {
    means: Vec<f64>,
    scales: Vec<f64>,
}

impl Standardiser {
    /// Fills `input` with the rescaled row, and then a one for the intercept.
    fn apply(&self, row: &[f64], input: &mut [f64]) {
        let columns = row.iter().zip(&self.means).zip(&self.scales);
        for (input, ((value, mean), scale)) in input.iter_mut().zip(columns) {
            *input = (value - mean) * scale;
        }
        input[row.len()] = 1.0;
    }
}

/// The standardised training rows.
enum Inputs {
    Dense(Matrix),
    /// For one-hot columns, which take little room as each row's departures from a typical one.
    Sparse {
        typical: Vec<f64>,
        departures: Vec<Vec<Departure>>,
    },
}

struct Departure {
    column: usize,
    value: f64,
}

impl Inputs {
    /// Rows are kept as departures if at most one value in so many is one.
    const SPARSE_FROM: usize = 16;

    fn new(x: &Matrix, standardiser: &Standardiser) -> Self {
        Self::sparse(x, standardiser).unwrap_or_else(|| Self::dense(x, standardiser))
    }

    fn dense(x: &Matrix, standardiser: &Standardiser) -> Self {
        let mut inputs = Matrix::zeros(x.rows(), x.columns() + 1);
        for (row, input) in x.iter().zip(inputs.iter_mut()) {
            standardiser.apply(row, input);
        }
        Self::Dense(inputs)
    }

    fn sparse(x: &Matrix, standardiser: &Standardiser) -> Option<Self> {
        let mut typical = vec![0.0; x.columns() + 1];
        standardiser.apply(&typical_row(x), &mut typical);
        let mut input = typical.clone();
        let mut allowed = x.values().len() / Self::SPARSE_FROM;
        let mut departures = Vec::new();
        for row in x.iter() {
            standardiser.apply(row, &mut input);
            let own: Vec<Departure> = (0..x.columns())
                .filter(|&column| input[column].to_bits() != typical[column].to_bits())
                .map(|column| Departure { column, value: input[column] })
                .collect();
            allowed = allowed.checked_sub(own.len())?;
            departures.push(own);
        }
        Some(Self::Sparse { typical, departures })
    }

    /// Calls `visit(row, input)` for each row in turn.
    #[inline(always)]
    fn visit(&self, rows: usize, mut visit: impl FnMut(usize, &[f64])) {
        let mut buffer = match self {
            Self::Dense(_) => Vec::new(),
            Self::Sparse { typical, .. } => typical.clone(),
        };
        for row in 0..rows {
            let input = match self {
                Self::Dense(inputs) => inputs.row(row),
                Self::Sparse { typical, departures } => {
                    for earlier in &departures[row.saturating_sub(1)] {
                        buffer[earlier.column] = typical[earlier.column];
                    }
                    for departure in &departures[row] {
                        buffer[departure.column] = departure.value;
                    }
                    &buffer
                }
            };
            visit(row, input);
        }
    }
}

/// Per column, the median of a sample. That is the usual value of a column that has one.
fn typical_row(x: &Matrix) -> Vec<f64> {
    let sample = (0..x.rows()).step_by(x.rows().div_ceil(31));
    let median =
        |column| math::median(&mut sample.clone().map(|row| x.at(row, column)).collect::<Vec<_>>());
    (0..x.columns()).map(median).collect()
}

struct Problem<'a> {
    fit: Fit<'a>,
    inputs: Inputs,
    /// Per row, its class's place among those that have rows.
    truth: Vec<usize>,
    /// Per input.
    penalties: Vec<f64>,
    /// How many of the first classes keep weights of zero: as in scikit-learn, one of two.
    fixed_classes: usize,
}

/// The mean cross-entropy with the penalty.
#[base::vectorise]
fn loss(problem: &Problem, weights: &[f64]) -> Evaluation {
    let Problem { fit, inputs, truth, penalties, fixed_classes } = problem;
    let penalised = weights.iter().zip(penalties.iter().cycle());
    let mut gradient: Vec<f64> = penalised.map(|(weight, penalty)| weight * penalty).collect();
    let mut value = dot(&gradient, weights) / 2.0;
    let mut scores = vec![0.0; fixed_classes + weights.len() / penalties.len()];
    inputs.visit(
        truth.len(),
        #[inline(always)]
        |row, input| {
            let (fixed, free) = scores.split_at_mut(*fixed_classes);
            fixed.fill(0.0);
            for (score, weights) in free.iter_mut().zip(weights.chunks_exact(input.len())) {
                *score = dot(input, weights);
            }
            let best = math::argmax(&scores);
            let share = fit.weight(row) / truth.len() as f64;
            let shortfall = scores[best] - scores[truth[row]];
            math::softmax(&mut scores);
            value += share * (shortfall - libm::log(scores[best]));
            scores[truth[row]] -= 1.0;
            for (error, slopes) in
                scores[*fixed_classes..].iter().zip(gradient.chunks_exact_mut(input.len()))
            {
                add_scaled(slopes, share * error, input);
            }
        },
    );
    Evaluation { value, gradient }
}

#[derive(Serialize, Deserialize)]
struct LogisticModel {
    standardiser: Standardiser,
    /// Per present class, a weight for each input.
    weights: Vec<f64>,
    present: Vec<usize>,
    classes: usize,
}

impl Model for LogisticModel {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.standardiser.means.len())?;
        let mut log_scores =
            Matrix::new(vec![f64::NEG_INFINITY; x.rows() * self.classes], self.classes);
        let mut input = vec![0.0; x.columns() + 1];
        for (row, log_scores) in x.iter().zip(log_scores.iter_mut()) {
            self.standardiser.apply(row, &mut input);
            for (&class, weights) in self.present.iter().zip(self.weights.chunks(input.len())) {
                log_scores[class] = dot(&input, weights);
            }
        }
        Ok(vec![Prediction::from_log_scores(log_scores)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for LogisticModel {
    fn check(&self, shape: Shape) -> Result<()> {
        let Standardiser { means, scales } = &self.standardiser;
        require(means.len() == shape.columns, "there is not one mean per column")?;
        require(scales.len() == shape.columns, "there is not one scale per column")?;
        saved::check_present(&self.present, self.classes, shape)?;
        let weights = self.present.len() * (shape.columns + 1);
        require(self.weights.len() == weights, "there is not one weight per class and column")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::Seed;

    #[test]
    fn one_hot_rows_are_not_copied_and_give_the_same_inputs() {
        let mut rng = Seed(1).rng();
        for absent in [0.0, -0.16] {
            let mut x = Matrix::new(vec![absent; 200 * 81], 81);
            for row in x.iter_mut() {
                row[rng.below(80)] = 1.0;
                row[80] = rng.unit();
            }
            let standardiser = Standardiser { means: x.mean(&x.all_rows()), scales: vec![3.0; 81] };
            let bits = |inputs: Inputs| {
                let mut bits = Vec::new();
                inputs.visit(200, |_, input| bits.extend(input.iter().map(|v| v.to_bits())));
                bits
            };
            let inputs = Inputs::new(&x, &standardiser);
            assert!(matches!(inputs, Inputs::Sparse { .. }));
            assert_eq!(bits(inputs), bits(Inputs::dense(&x, &standardiser)));
        }
    }
}
