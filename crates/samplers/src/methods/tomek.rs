use crate::steps::clean::{self, Classes};
use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::Reference;
use base::{Labelled, Result, Seed};
use neighbors::{Neighbors, Norm};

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
        let links = train.shared("tomek links", &[], 0, || links(train));
        let both_ends = self.classes.means_all(train, targets);
        let class_size = |row: usize| train.members[y[row]].len();
        Ok(clean::remove(train, targets, |row| {
            links[row].is_some_and(|other| both_ends || class_size(row) > class_size(other))
        }))
    }
}

/// Per row, the other end of its link. Every link has an end outside the largest class, so few of
/// that class's rows need a search.
fn links(train: &Train) -> Vec<Option<usize>> {
    let Labelled { x, y, .. } = train.data;
    let all = x.all_rows();
    let largest = base::math::argmax(&train.counts());
    let mut nearest = vec![None; all.len()];
    let mut queries: Vec<usize> = all.iter().copied().filter(|&row| y[row] != largest).collect();
    // First the rows outside it, and then those in it that they lead to.
    for _ in 0..2 {
        let found = Neighbors::within(x, &all, &queries, 1, Norm::Euclidean);
        for (query, &row) in queries.iter().enumerate() {
            nearest[row] = found.of(query, 1).first().map(|&other| other as usize);
        }
        queries = queries.iter().filter_map(|&row| nearest[row]).collect();
        queries.retain(|&row| y[row] == largest);
    }
    let link = |row: usize| {
        nearest[row].filter(|&other| y[other] != y[row] && nearest[other] == Some(row))
    };
    all.into_iter().map(link).collect()
}
