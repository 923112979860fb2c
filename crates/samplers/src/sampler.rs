use crate::library::{self, Arrays, Request};
use crate::{Growth, Resampled, SamplerEntry, Train, WithRequest, transform};
use base::params::{Parameters, Reference};
use base::{Result, Seed};
use ndarray::{ArrayView2, Ix1};

/// What a sampler does to class sizes, and so what its targets mean.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// Grows classes to their targets; by default, to the size of the largest.
    Adds,
    /// Shrinks classes to their targets; by default, to the size of the smallest.
    Removes,
    /// Does either.
    Resizes,
    /// Removes the rows it distrusts, from the classes that are above their targets.
    Cleans,
    Nothing,
}

/// A resampling method, with its parameters as fields.
pub trait Sampler: Parameters {
    /// The name in experiment files.
    const NAME: &'static str;
    /// The name in papers. Its letters and digits are the name of the Python class.
    const TITLE: &'static str;
    const EFFECT: Effect = Effect::Adds;
    /// The paper that defines the method.
    const REFERENCE: Option<Reference> = None;
    /// Whether it heeds [`Train::categories`], so that a category may come as one column of codes.
    const TAKES_CATEGORIES: bool = false;

    /// Resamples towards `targets`, a row count per class.
    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled>;

    /// The method's own targets for classes of these sizes. A cleaning method that chooses its
    /// classes itself has none.
    fn targets(&self, counts: &[usize], growth: Growth) -> Vec<usize> {
        Self::EFFECT.targets(counts, growth)
    }

    /// Whether classes end at exactly their targets, unless a fallback is reported.
    fn meets_targets(&self) -> bool {
        Self::EFFECT != Effect::Cleans
    }

    /// Refuses parameters that are valid one by one but not together. A search skips them.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Resamples an array with a label per row, and answers in the caller's units.
    fn fit_resample<L: Ord + Clone>(
        &self,
        x: ArrayView2<f64>,
        y: &[L],
        request: &Request,
    ) -> Result<Arrays<L>> {
        library::resample_arrays(&SamplerEntry::of::<Self>(""), &self.settings(), x, y, request)
    }

    /// The same for a linfa data set. Feature names are kept; row weights are not.
    fn resample_dataset<L: Ord + Clone>(
        &self,
        dataset: &linfa::Dataset<f64, L, Ix1>,
        request: &Request,
    ) -> Result<linfa::Dataset<f64, L, Ix1>> {
        transform::resample(self, dataset, request)
    }

    /// This sampler as a linfa transformer with an amount, a scale and a seed.
    fn with_request(self, request: Request) -> WithRequest<Self> {
        WithRequest { sampler: self, request }
    }
}

impl Effect {
    /// The usual targets. A class without rows stays empty.
    pub fn targets(self, counts: &[usize], growth: Growth) -> Vec<usize> {
        let present = || counts.iter().copied().filter(|&count| count > 0);
        let smallest = present().min().unwrap_or(0);
        let largest = present().max().unwrap_or(0);
        let target = |&count: &usize| match self {
            _ if count == 0 => 0,
            Self::Adds => growth.target(count, largest),
            Self::Removes => smallest,
            Self::Cleans => 0,
            Self::Resizes | Self::Nothing => count,
        };
        counts.iter().map(target).collect()
    }
}
