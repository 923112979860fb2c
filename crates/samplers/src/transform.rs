//! Samplers as linfa transformers.

use crate::{Arrays, Request, Result, Sampler};
use linfa::dataset::AsSingleTargets;
use linfa::traits::Transformer;
use linfa::{Dataset, DatasetBase};
use ndarray::{ArrayBase, Data, Ix1, Ix2};

/// A sampler with an amount, a scale and a seed, from [`Sampler::with_request`]. As a transformer it
/// takes a data set or a view of one. Feature names are kept; row weights are not.
///
/// ```
/// use samplers::{Amount, Request, Sampler, Smote, Transformer};
///
/// let (x, y) = samplers::example();
/// let dataset = samplers::linfa::Dataset::new(x, y.into());
///
/// let request = Request { amount: Amount::Ratio(100.0), seed: 7, ..Request::default() };
/// let doubled = Smote::default().with_request(request).transform(dataset.view())?;
/// assert_eq!(doubled.targets.len(), 40 + 20);
///
/// let balanced = Smote::default().transform(dataset)?;
/// assert_eq!(balanced.targets.len(), 40 + 40);
/// # Ok::<(), samplers::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct WithRequest<S> {
    pub sampler: S,
    pub request: Request,
}

impl<S, D, T> Transformer<DatasetBase<ArrayBase<D, Ix2>, T>, Result<Dataset<f64, T::Elem, Ix1>>>
    for WithRequest<S>
where
    S: Sampler,
    D: Data<Elem = f64>,
    T: AsSingleTargets<Elem: Ord + Clone>,
{
    fn transform(
        &self,
        dataset: DatasetBase<ArrayBase<D, Ix2>, T>,
    ) -> Result<Dataset<f64, T::Elem, Ix1>> {
        resample(&self.sampler, &dataset, &self.request)
    }
}

pub(crate) fn resample<D: Data<Elem = f64>, T: AsSingleTargets<Elem: Ord + Clone>>(
    sampler: &impl Sampler,
    dataset: &DatasetBase<ArrayBase<D, Ix2>, T>,
    request: &Request,
) -> Result<Dataset<f64, T::Elem, Ix1>> {
    let labels = dataset.targets.as_single_targets().to_vec();
    let Arrays { x, y, .. } = sampler.fit_resample(dataset.records.view(), &labels, request)?;
    Ok(Dataset::new(x, y.into()).with_feature_names(dataset.feature_names().to_vec()))
}

/// Makes a sampler a linfa `Transformer` with the default [`Request`], as the built-in ones are.
/// Rust allows no single implementation of another crate's trait for every [`Sampler`].
#[macro_export]
macro_rules! transformer {
    ($sampler:ty) => {
        const _: () = {
            use $crate::linfa::{Dataset, DatasetBase, dataset::AsSingleTargets};
            use $crate::ndarray::{ArrayBase, Data, Ix1, Ix2};

            type Input<D, T> = DatasetBase<ArrayBase<D, Ix2>, T>;
            type Output<L> = $crate::Result<Dataset<f64, L, Ix1>>;

            impl<D, T> $crate::Transformer<Input<D, T>, Output<T::Elem>> for $sampler
            where
                D: Data<Elem = f64>,
                T: AsSingleTargets<Elem: Ord + Clone>,
            {
                fn transform(&self, dataset: Input<D, T>) -> Output<T::Elem> {
                    let sampler = $crate::Sampler::with_request(self.clone(), Default::default());
                    $crate::Transformer::transform(&sampler, dataset)
                }
            }
        };
    };
}
