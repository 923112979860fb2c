use crate::{Classifier, Fit, Model, Prediction};
use base::params::Bounds;
use base::{Matrix, Result, math};
use neighbors::{Neighbors, Norm, Rows};

base::parameters! {
    /// A vote among the nearest training rows.
    pub struct Knn {
        /// Rows that vote.
        k: usize = 5 => Bounds::NEIGHBOURS,
    }
}

impl Classifier for Knn {
    const NAME: &'static str = "knn";
    const TITLE: &'static str = "k-NN";
    const STAGED_BY: Option<&'static str> = Some("k");

    fn fit<'a>(&self, fit: Fit<'a>) -> Result<impl Model + 'a> {
        Ok(Voters { fit, ks: fit.stages_or(self.k) })
    }
}

struct Voters<'a> {
    fit: Fit<'a>,
    ks: Vec<usize>,
}

impl Model for Voters<'_> {
    fn predict(&self, x: &Matrix) -> Vec<Prediction> {
        let data = self.fit.data;
        let largest = self.ks[math::argmax(&self.ks)];
        let nearest = Neighbors::between(
            Rows::new(&data.x, &data.x.all_rows()),
            Rows::new(x, &x.all_rows()),
            largest,
            Norm::Euclidean,
        );
        let vote = |&k: &usize| {
            let mut scores = Matrix::zeros(x.rows(), data.classes);
            for (query, votes) in scores.iter_mut().enumerate() {
                nearest
                    .of(query, k)
                    .iter()
                    .for_each(|&row| votes[data.y[row as usize]] += self.fit.weight(row as usize));
                math::normalise(votes);
            }
            let fallback =
                (k > nearest.k()).then_some("the classifier's k was clamped to the rows available");
            Prediction { fallback, ..Prediction::from_scores(scores) }
        };
        self.ks.iter().map(vote).collect()
    }
}
