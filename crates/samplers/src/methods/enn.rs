use crate::steps::clean::{self, Classes};
use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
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
        /// `larger` spares the smallest class; `auto` is `all` after another sampler or with a caller's targets, else `larger`.
        classes: Classes = Classes::Auto,
    }
}

impl Sampler for Enn {
    const NAME: &'static str = "enn";
    const TITLE: &'static str = "ENN";
    const EFFECT: Effect = Effect::Cleans;
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "D. Wilson",
        "Asymptotic properties of nearest neighbor rules using edited data",
        "IEEE Transactions on Systems, Man, and Cybernetics",
        1972,
    ));

    fn targets(&self, _: &[usize], _: Growth) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let y = &train.data.y;
        let nearest = train.neighbors(self.k);
        let editable = self.classes.editable(train, targets);
        let is_misclassified = |row: usize| {
            let voters = nearest.of(row, self.k);
            let votes_against = |row: usize| train.count_outside(y[row], voters);
            let dissent = votes_against(row);
            let has_more_votes = |&voter: &u32| votes_against(voter as usize) < dissent;
            dissent > 0 && (self.rule == Rule::AnyDissent || voters.iter().any(has_more_votes))
        };
        Ok(clean::remove(train, targets, |row| editable[y[row]] && is_misclassified(row)))
    }
}
