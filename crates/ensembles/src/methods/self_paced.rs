use crate::bagging::{Pool, bag_in_turn};
use crate::resampling::with_replacement;
use base::Result;
use base::params::{Bounds, Reference};
use classifiers::saved::{self, Json, Shape};
use classifiers::tree::{Forest, GiniTree};
use classifiers::{Classifier, Fit, Model};
use std::cmp::Reverse;
use std::f64::consts::FRAC_PI_2;

base::parameters! {
    /// Trees on undersamples that move from easy rows to an even spread over all degrees of hardness.
    pub struct SelfPaced {
        /// Trees in the ensemble.
        trees: usize = 50 => crate::TREES,
        /// The most tests on a path; `auto` is no limit.
        max_depth: Option<usize> = None => crate::DEPTH,
        /// Equally wide ranges of hardness that share each class's sample.
        bins: usize = 5 => Bounds::between(1.0, 1000.0),
    }
}

impl Classifier for SelfPaced {
    const NAME: &'static str = "self-paced";
    const TITLE: &'static str = "Self-paced ensemble";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "Z. Liu and W. Cao and Z. Gao and J. Bian and H. Chen and Y. Chang and T.-Y. Liu",
        "Self-paced ensemble for highly imbalanced massive data classification",
        "IEEE International Conference on Data Engineering",
        2020,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        Ok(bag_in_turn(fit, self.trees, self.max_depth, |pool| self.draw(pool)))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Forest<GiniTree>>(saved, shape)
    }
}

#[derive(Clone, Default)]
struct Bin {
    rows: Vec<usize>,
    total_hardness: f64,
}

impl SelfPaced {
    fn draw(&self, pool: Pool) -> Vec<usize> {
        let bins = self.fill_bins(&pool);
        // It grows without bound, until the bins' hardness no longer counts.
        let pace = libm::tan(FRAC_PI_2 * (pool.round as f64 / (self.trees - 1) as f64));
        let weigh = |bin: &Bin| 1.0 / (bin.total_hardness / bin.rows.len() as f64 + pace);
        let mut shares: Vec<f64> = bins.iter().map(weigh).collect();
        base::math::normalise(&mut shares);
        let quotas: Vec<usize> =
            shares.iter().map(|share| (share * pool.target as f64) as usize).collect();
        // What rounding down leaves over goes to the fullest bins.
        let left_over = pool.target - quotas.iter().sum::<usize>();
        let mut drawn = Vec::with_capacity(pool.target);
        for (place, (bin, quota)) in bins.iter().zip(quotas).enumerate() {
            let count = quota + usize::from(place < left_over);
            drawn.extend(with_replacement(&bin.rows, count, pool.rng));
        }
        drawn
    }

    /// The bins that have rows, the fullest first.
    fn fill_bins(&self, pool: &Pool) -> Vec<Bin> {
        // As in imbalanced-ensemble, the mean score counts one more tree, which gives every row 0.
        let hardness = |&row: &usize| 1.0 - pool.scores[row] / (pool.round + 1) as f64;
        let hardnesses: Vec<f64> = pool.rows.iter().map(hardness).collect();
        let least = hardnesses.iter().copied().fold(1.0, f64::min);
        let most = hardnesses.iter().copied().fold(0.0, f64::max);
        let scale = if most > least { self.bins as f64 / (most - least) } else { 0.0 };
        let mut bins = vec![Bin::default(); self.bins];
        for (&row, hardness) in pool.rows.iter().zip(hardnesses) {
            let bin = &mut bins[(((hardness - least) * scale) as usize).min(self.bins - 1)];
            bin.rows.push(row);
            bin.total_hardness += hardness;
        }
        bins.retain(|bin| !bin.rows.is_empty());
        bins.sort_by_key(|bin| Reverse(bin.rows.len()));
        bins
    }
}
