use crate::steps::clean::{self, Classes};
use crate::{Effect, Resampled, Sampler, Train};
use base::params::Bounds;
use base::{Result, Seed};

base::choice! {
    pub enum Rule {
        /// Another class is more frequent among the neighbours than the row's own.
        Outvoted = "outvoted",
        /// Any neighbour is of another class.
        AnyDissent = "any",
    }
}

base::parameters! {
    /// Edited nearest neighbours: removes the rows that their neighbours disagree with.
    ///
    /// ```
    /// # use samplers::{Enn, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Enn::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!(resampled.y.len() < 50);
    /// ```
    pub struct Enn {
        /// Neighbours that judge a row.
        k: usize = 3 => Bounds::NEIGHBOURS,
        /// A row goes if it is `outvoted`, or if `any` neighbour disagrees, as in imbalanced-learn.
        rule: Rule = Rule::Outvoted,
        /// `larger` spares the smallest class; `auto` is `all` after another sampler, else `larger`.
        classes: Classes = Classes::Auto,
    }
}

impl Sampler for Enn {
    const NAME: &'static str = "enn";
    const TITLE: &'static str = "ENN";
    const EFFECT: Effect = Effect::Cleans;

    fn targets(&self, _: &[usize], _: Option<f64>) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let (y, nearest) = (&train.data.y, train.neighbors(self.k));
        let smallest = train
            .classes_by_size()
            .into_iter()
            .min_by_key(|&class| (train.members[class].len(), class));
        let spared = smallest.filter(|_| !self.classes.means_all(train, targets));
        Ok(clean::remove(train, targets, |row| {
            let around = nearest.of(row, self.k);
            let strangers = train.count_strangers(y[row], around);
            let outvoted_by =
                |&other: &u32| train.count_strangers(y[other as usize], around) < strangers;
            spared != Some(y[row])
                && strangers > 0
                && (self.rule == Rule::AnyDissent || around.iter().any(outvoted_by))
        }))
    }
}
