use crate::steps::clean::Classes;
use crate::steps::edit::{Editor, Rule};
use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// Repeats edited nearest neighbours until no row goes, or a class falls below the smallest.
    ///
    /// ```
    /// # use samplers::{Renn, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Renn::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!(resampled.y.len() < 50);
    /// ```
    pub struct Renn {
        /// Neighbours that judge a row.
        k: usize = 3 => Bounds::NEIGHBOURS,
        /// The most rounds of editing.
        rounds: usize = 100 => Bounds::between(1.0, 1e6),
        /// A row goes if `any` neighbour disagrees, or if their `majority` does.
        rule: Rule = Rule::AnyDissent,
        /// `larger` spares the smallest class; `auto` is `all` after another sampler or with a caller's targets, else `larger`.
        classes: Classes = Classes::Auto,
    }
}

impl Sampler for Renn {
    const NAME: &'static str = "renn";
    const TITLE: &'static str = "RENN";
    const EFFECT: Effect = Effect::Cleans;
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "I. Tomek",
        "An experiment with the edited nearest-neighbor rule",
        "IEEE Transactions on Systems, Man, and Cybernetics",
        1976,
    ));

    fn targets(&self, _: &[usize], _: Growth) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let mut editor = Editor::new(train, targets, self.k, self.rule, self.classes);
        for _ in 0..self.rounds {
            let round = editor.round(self.k);
            if round.removed == 0 || round.spared_a_class || round.passed_smallest {
                break;
            }
        }
        Ok(editor.finish())
    }
}
