use crate::steps::clean::{self, Classes};
use crate::steps::edit::{self, Rule};
use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// Neighbourhood cleaning rule: removes the rows that their neighbours outvote, and those that outvote the smallest class.
    ///
    /// ```
    /// # use samplers::{Ncr, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Ncr::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!(resampled.y.len() < 50);
    /// ```
    pub struct Ncr {
        /// Neighbours that judge a row.
        k: usize = 3 => Bounds::NEIGHBOURS,
        /// Only a class with more than this many times the smallest one's rows loses rows for outvoting it.
        threshold: f64 = 0.5 => Bounds::ANY,
        /// `larger` spares the smallest class; `auto` is `all` after another sampler or with a caller's targets, else `larger`.
        classes: Classes = Classes::Auto,
    }
}

impl Sampler for Ncr {
    const NAME: &'static str = "ncr";
    const TITLE: &'static str = "NCR";
    const EFFECT: Effect = Effect::Cleans;
    const REFERENCE: Option<Reference> = Some(Reference::other(
        "J. Laurikkala",
        "Improving identification of difficult small classes by balancing class distribution",
        "Springer",
        2001,
    ));

    fn targets(&self, _: &[usize], _: Growth) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let y = &train.data.y;
        let nearest = train.neighbors(self.k);
        let smallest = train.smallest_class();
        let least_size = self.threshold * train.members[smallest].len() as f64;
        let mut misleads = vec![false; y.len()];
        for &row in &train.members[smallest] {
            // As in imbalanced-learn, the row is one of its own k voters.
            let others = nearest.of(row, self.k - 1).iter().map(|&other| y[other as usize]);
            if edit::vote(others.chain([smallest])) != Some(smallest) {
                for other in nearest.of(row, self.k).iter().map(|&other| other as usize) {
                    misleads[other] = train.members[y[other]].len() as f64 > least_size;
                }
            }
        }
        let editable = self.classes.editable(train, targets);
        let is_outvoted = |row: usize| Rule::Majority.rejects(y, row, nearest.of(row, self.k));
        Ok(clean::remove(train, targets, |row| {
            editable[y[row]] && (misleads[row] || is_outvoted(row))
        }))
    }
}
