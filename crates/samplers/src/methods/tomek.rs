use crate::steps::clean::{self, Classes};
use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::Reference;
use base::{Result, Seed};

base::parameters! {
    /// Breaks Tomek links: pairs from different classes that are each other's nearest row.
    ///
    /// ```
    /// # use samplers::{Tomek, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Tomek::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!(resampled.y.len() < 50);
    /// ```
    pub struct Tomek {
        /// `larger` removes only the larger class's end; `auto` is `all` after another sampler or with a caller's targets, else `larger`.
        classes: Classes = Classes::Auto,
    }
}

impl Sampler for Tomek {
    const NAME: &'static str = "tomek";
    const TITLE: &'static str = "Tomek";
    const EFFECT: Effect = Effect::Cleans;
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "I. Tomek",
        "Two modifications of CNN",
        "IEEE Transactions on Systems, Man, and Cybernetics",
        1976,
    ));

    fn targets(&self, _: &[usize], _: Growth) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let y = &train.data.y;
        let neighbors = train.neighbors(1);
        let nearest = |row: usize| neighbors.of(row, 1).first().map(|&other| other as usize);
        let linked_to = |row: usize| {
            nearest(row).filter(|&other| y[other] != y[row] && nearest(other) == Some(row))
        };
        let both_ends = self.classes.means_all(train, targets);
        let class_size = |row: usize| train.members[y[row]].len();
        Ok(clean::remove(train, targets, |row| {
            linked_to(row).is_some_and(|other| both_ends || class_size(row) > class_size(other))
        }))
    }
}
