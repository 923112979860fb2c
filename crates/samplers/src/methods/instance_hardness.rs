use crate::{Effect, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Labelled, Result, Seed};
use classifiers::{Classifier, Fit, RandomForest};

base::parameters! {
    /// Shrinks classes to the rows that a cross-validated random forest is surest of.
    ///
    /// ```
    /// # use samplers::{InstanceHardness, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = InstanceHardness::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!((20..50).contains(&resampled.y.len()));
    /// ```
    pub struct InstanceHardness {
        /// Trees in each fold's forest.
        trees: usize = 100 => Bounds::between(1.0, 1e5),
        /// Folds of the cross-validation.
        folds: usize = 5 => Bounds::between(2.0, 1000.0),
        /// Breaks ties at random, to meet the target. Otherwise all rows that tie with the last one stay.
        exact: bool = false,
    }
}

impl Sampler for InstanceHardness {
    const NAME: &'static str = "instance-hardness";
    const TITLE: &'static str = "Instance Hardness";
    const EFFECT: Effect = Effect::Removes;
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "M. R. Smith and T. Martinez and C. Giraud-Carrier",
        "An instance level analysis of data complexity",
        "Machine Learning",
        2014,
    ));

    fn meets_targets(&self) -> bool {
        self.exact
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let surpluses = train.surpluses(targets);
        if surpluses.is_empty() {
            return Ok(output);
        }
        let key = [self.trees as u64, self.folds as u64, seed.0];
        let bytes = |_: &_| size_of::<f64>() * train.data.y.len();
        let shared =
            train.shared_large("confidences", &key, bytes, || self.confidences(train.data, seed));
        let confidences = (*shared).as_ref().map_err(Clone::clone)?;
        let mut rng = seed.rng();
        let mut keep = vec![true; confidences.len()];
        for (class, target) in surpluses {
            let mut rows = train.members[class].clone();
            rng.shuffle(&mut rows);
            rows.sort_by(|&a, &b| confidences[b].total_cmp(&confidences[a]));
            let (chosen, others) = rows.split_at(target);
            let last = chosen.last().map(|&row| confidences[row]);
            for &row in others {
                keep[row] = !self.exact && Some(confidences[row]) == last;
            }
        }
        output.retain(keep);
        Ok(output)
    }
}

impl InstanceHardness {
    /// Each row's score for its own class, from a forest that did not see it.
    fn confidences(&self, data: &Labelled, seed: Seed) -> Result<Vec<f64>> {
        let folds = self.folds.min(data.y.len());
        let fold_of = seed.child("folds", 0).rng().stratified_parts(&data.y, data.classes, folds);
        let forest = RandomForest { trees: self.trees, ..RandomForest::default() };
        let task = Task::start("judging rows", folds);
        let mut confidences = vec![0.0; data.y.len()];
        for fold in 0..folds {
            let (held_out, seen): (Vec<usize>, Vec<usize>) =
                (0..data.y.len()).partition(|&row| fold_of[row] == fold);
            let seen = data.select(&seen);
            let fit = Fit::new(&seen, seed.child("forest", fold));
            let predictions =
                task.step(1, || forest.fit_predict(fit, &data.x.select(&held_out)))?;
            for (&row, scores) in held_out.iter().zip(predictions[0].scores.iter()) {
                confidences[row] = scores[data.y[row]];
            }
        }
        Ok(confidences)
    }
}
