use base::params::Parameters;
use base::{Labelled, Matrix, Result, Seed, math};

/// A learning method, with its parameters as fields.
pub trait Classifier: Parameters {
    /// The name in experiment files.
    const NAME: &'static str;
    /// The name in tables.
    const TITLE: &'static str;
    /// A whole-number parameter whose values can all be read off one fit, such as k or an
    /// iteration count. The values wanted arrive in [`Fit::stages`].
    const STAGED_BY: Option<&'static str> = None;
    /// Whether scores estimate probabilities, so that dividing them by a prior means something.
    const PROBABILISTIC: bool = true;

    fn fit<'a>(&self, fit: Fit<'a>) -> Result<impl Model + 'a>;
}

/// What a classifier learns from.
#[derive(Clone, Copy)]
pub struct Fit<'a> {
    pub data: &'a Labelled,
    /// A positive weight per row, with a mean of one.
    pub weights: Option<&'a [f64]>,
    /// Values of [`Classifier::STAGED_BY`]. If empty, the classifier's own value holds.
    pub stages: &'a [usize],
    pub seed: Seed,
}

impl<'a> Fit<'a> {
    pub fn new(data: &'a Labelled, seed: Seed) -> Self {
        Self { data, weights: None, stages: &[], seed }
    }

    /// The stages asked for, or else the classifier's own value of that parameter.
    pub fn stages_or(&self, own: usize) -> Vec<usize> {
        if self.stages.is_empty() { vec![own] } else { self.stages.to_vec() }
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// Each class's share of the total weight.
    pub fn class_shares(&self) -> Vec<f64> {
        let runs = self.data.y.chunk_by(|a, b| a == b);
        let (mut shares, mut row) = (vec![0.0; self.data.classes], 0);
        for run in runs {
            shares[run[0]] += self
                .weights
                .map_or(run.len() as f64, |weights| weights[row..][..run.len()].iter().sum());
            row += run.len();
        }
        math::normalise(&mut shares);
        shares
    }
}

pub trait Model {
    /// One prediction per stage, or just one for a classifier without stages.
    fn predict(&self, x: &Matrix) -> Vec<Prediction>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    pub labels: Vec<usize>,
    /// A row per row and a column per class. Each row sums to one.
    pub scores: Matrix,
    /// A departure from the method's definition that the data forced.
    pub fallback: Option<&'static str>,
}

impl Prediction {
    pub fn new(labels: Vec<usize>, scores: Matrix) -> Self {
        Self { labels, scores, fallback: None }
    }

    /// Labels each row with its highest score, the earliest class in a tie.
    pub fn from_scores(scores: Matrix) -> Self {
        Self::new(scores.iter().map(math::argmax).collect(), scores)
    }

    /// The same, from logarithms of scores that need not sum to one.
    pub fn from_log_scores(log_scores: Matrix) -> Self {
        let mut prediction = Self::from_scores(log_scores);
        prediction.scores.iter_mut().for_each(math::softmax);
        prediction
    }
}
