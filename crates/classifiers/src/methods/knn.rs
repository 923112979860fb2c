use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Classifier, Fit, Model, Prediction};
use base::params::{Bounds, Reference};
use base::{Error, Labelled, Matrix, Result, Seed, math};
use neighbors::{Neighbors, Norm, Rows};
use serde::{Deserialize, Serialize};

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
    const REFERENCE: Option<Reference> = Some(
        Reference::article(
            "T. M. Cover and P. E. Hart",
            "Nearest neighbor pattern classification",
            "IEEE Transactions on Information Theory",
            1967,
        )
        .with_doi("10.1109/TIT.1967.1053964"),
    );
    const STAGED_BY: Option<&'static str> = Some("k");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        Ok(KnnModel {
            train: fit.data.clone(),
            weights: fit.weights.map(<[f64]>::to_vec),
            ks: fit.stages_or(self.k),
        })
    }

    fn fit_predict(&self, fit: Fit, x: &Matrix) -> Result<Vec<Prediction>> {
        vote(fit, &fit.stages_or(self.k), x)
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<KnnModel>(saved, shape)
    }
}

#[derive(Serialize, Deserialize)]
struct KnnModel {
    train: Labelled,
    weights: Option<Vec<f64>>,
    ks: Vec<usize>,
}

impl Model for KnnModel {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let fit = Fit { weights: self.weights.as_deref(), ..Fit::new(&self.train, Seed(0)) };
        vote(fit, &self.ks, x)
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for KnnModel {
    fn check(&self, shape: Shape) -> Result<()> {
        let Labelled { x, y, classes } = &self.train;
        require(x.columns() == shape.columns, "the rows have another number of columns")?;
        require(*classes == shape.classes, "the rows have another number of classes")?;
        require(x.rows() > 0 && y.len() == x.rows(), "there is not one label per row")?;
        require(y.iter().all(|class| class < classes), "a label is not a class")?;
        let weights_fit = self.weights.as_ref().is_none_or(|weights| weights.len() == y.len());
        require(weights_fit, "there is not one weight per row")?;
        require(!self.ks.is_empty() && !self.ks.contains(&0), "k is missing or zero")
    }
}

/// A prediction for each of `ks`, from one search.
fn vote(fit: Fit, ks: &[usize], x: &Matrix) -> Result<Vec<Prediction>> {
    let train = fit.data;
    saved::check_columns(x, train.x.columns())?;
    let largest = ks[math::argmax(ks)];
    let shared = fit.shared.and_then(|reuse| reuse.neighbors(&train.x, x, largest));
    let nearest = shared.unwrap_or_else(|| {
        let points = train.x.all_rows();
        let queries = x.all_rows();
        Neighbors::between(
            Rows::new(&train.x, &points),
            Rows::new(x, &queries),
            largest,
            Norm::Euclidean,
        )
    });
    let overflow = || Error::Failed("the distances between rows overflow".to_owned());
    let mut votes = Matrix::zeros(x.rows(), train.classes);
    let mut counted = 0;
    let mut predictions = Vec::with_capacity(ks.len());
    for &k in ks {
        // A larger k adds to the votes of a smaller one.
        if k < counted {
            votes = Matrix::zeros(x.rows(), train.classes);
            counted = 0;
        }
        for (query, votes) in votes.iter_mut().enumerate() {
            for &row in &nearest.of(query, k)[counted..] {
                let class = *train.y.get(row as usize).ok_or_else(overflow)?;
                votes[class] += fit.weight(row as usize);
            }
        }
        counted = k.min(nearest.k());
        let fallback =
            (k > nearest.k()).then_some("the classifier's k was clamped to the rows available");
        predictions.push(Prediction { fallback, ..Prediction::from_votes(votes.clone()) });
    }
    Ok(predictions)
}
