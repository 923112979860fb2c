use crate::steps::clean::Classes;
use crate::steps::edit::{Editor, Rule};
use crate::{Effect, Growth, Renn, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// Edited nearest neighbours with one neighbour, then with two, and so on up to k.
    ///
    /// ```
    /// # use samplers::{AllKnn, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = AllKnn::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!(resampled.y.len() < 50);
    /// ```
    pub struct AllKnn {
        /// Neighbours that judge a row in the last round.
        k: usize = 3 => Bounds::NEIGHBOURS,
        /// Goes on after a class has fallen below the smallest.
        past_smallest: bool = false,
        /// A row goes if `any` neighbour disagrees, or if their `majority` does.
        rule: Rule = Rule::AnyDissent,
        /// `larger` spares the smallest class; `auto` is `all` after another sampler or with a caller's targets, else `larger`.
        classes: Classes = Classes::Auto,
    }
}

impl Sampler for AllKnn {
    const NAME: &'static str = "all-knn";
    const TITLE: &'static str = "AllKNN";
    const EFFECT: Effect = Effect::Cleans;
    const REFERENCE: Option<Reference> = Renn::REFERENCE;

    fn targets(&self, _: &[usize], _: Growth) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let mut editor = Editor::new(train, targets, self.k, self.rule, self.classes);
        for k in 1..=self.k {
            let round = editor.round(k);
            if round.spared_a_class || (round.passed_smallest && !self.past_smallest) {
                break;
            }
        }
        Ok(editor.finish())
    }
}
