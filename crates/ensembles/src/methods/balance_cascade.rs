use crate::bagging::{Pool, bag_in_turn};
use crate::resampling::with_replacement;
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::tree::{Forest, GiniTree};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// Trees on undersamples of a pool that keeps losing the rows which the ensemble finds easiest.
    pub struct BalanceCascade {
        /// Trees in the ensemble.
        trees: usize = 50 => crate::TREES,
        /// The most tests on a path; `auto` is no limit.
        max_depth: Option<usize> = None => crate::DEPTH,
    }
}

impl Classifier for BalanceCascade {
    const NAME: &'static str = "balance-cascade";
    const TITLE: &'static str = "BalanceCascade";
    const REFERENCE: Option<Reference> = crate::EasyEnsemble::REFERENCE;

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        // Most scores are tied, and the order of a file must not decide which rows go.
        let mut lots = fit.data.x.all_rows();
        fit.seed.child("ties", 0).rng().shuffle(&mut lots);
        Ok(bag_in_turn(fit, self.trees, self.max_depth, |mut pool| {
            self.drop_easiest(&mut pool, &lots);
            with_replacement(pool.rows, pool.target, pool.rng)
        }))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Forest<GiniTree>>(saved, shape)
    }
}

impl BalanceCascade {
    /// The pool shrinks by the same factor after each tree, to reach the target after the last.
    fn drop_easiest(&self, pool: &mut Pool, lots: &[usize]) {
        let size = pool.size as f64;
        let share = libm::pow(pool.target as f64 / size, pool.round as f64 / self.trees as f64);
        // The margin keeps a whole number from being rounded down.
        let kept = ((size * share + 1e-5) as usize).clamp(pool.target, pool.rows.len());
        // No score is negative, so their bits are in the same order as they are.
        let ease = |&row: &usize| (pool.scores[row].to_bits(), lots[row]);
        let mut eases: Vec<_> = pool.rows.iter().map(ease).collect();
        let easiest_kept = *eases.select_nth_unstable(kept - 1).1;
        pool.rows.retain(|row| ease(row) <= easiest_kept);
    }
}
