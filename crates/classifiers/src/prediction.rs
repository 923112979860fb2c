use crate::saved::Shape;
use base::{Error, Matrix, Result, math};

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

    /// The same, from scores that need not sum to one.
    pub fn from_votes(mut votes: Matrix) -> Self {
        for votes in votes.iter_mut() {
            math::normalise(votes);
        }
        Self::from_scores(votes)
    }

    /// The same, from logarithms of scores that need not sum to one.
    pub fn from_log_scores(log_scores: Matrix) -> Self {
        let mut prediction = Self::from_scores(log_scores);
        for scores in prediction.scores.iter_mut() {
            math::softmax(scores);
        }
        prediction
    }

    /// Refuses an answer of `classifier` that is not one for so many rows of data of this shape.
    pub(crate) fn check(&self, classifier: &str, rows: usize, shape: Shape) -> Result<()> {
        let fault = if self.labels.len() != rows || self.scores.rows() != rows {
            format!("did not give a label and class scores for each of {rows} rows")
        } else if self.scores.columns() != shape.classes {
            format!("gave scores for {} classes, not {}", self.scores.columns(), shape.classes)
        } else if self.labels.iter().any(|&label| label >= shape.classes) {
            format!("gave a label that is not one of the {} classes", shape.classes)
        } else if !self.scores.is_finite() {
            "gave class scores that are not finite".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Failed(format!("{classifier} {fault}")))
    }
}
