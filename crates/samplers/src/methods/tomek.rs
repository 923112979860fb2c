use crate::steps::clean::{self, Classes};
use crate::{Effect, Resampled, Sampler, Train};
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
        /// `larger` removes only the larger class's end; `auto` is `all` after another sampler, else `larger`.
        classes: Classes = Classes::Auto,
    }
}

impl Sampler for Tomek {
    const NAME: &'static str = "tomek";
    const TITLE: &'static str = "Tomek";
    const EFFECT: Effect = Effect::Cleans;

    fn targets(&self, _: &[usize], _: Option<f64>) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        let (y, nearest, both_ends) =
            (&train.data.y, train.neighbors(1), self.classes.means_all(train, targets));
        let size = |row: usize| train.members[y[row]].len();
        Ok(clean::remove(train, targets, |row| {
            nearest.of(row, 1).iter().map(|&other| other as usize).any(|other| {
                y[other] != y[row]
                    && nearest.of(other, 1) == [row as u32]
                    && (both_ends || size(row) > size(other))
            })
        }))
    }
}
