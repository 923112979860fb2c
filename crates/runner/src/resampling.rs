//! Resamples a whole table, for `skewbench resample` and for Python's data frames.

use base::params::Settings;
use base::{Labelled, Result};
use data::{Ancestry, Coded, Dataset, Encoder, Lineage, Rows, Table};
use samplers::{Amount, Origin, Request, Resampled, SamplerEntry};

/// A data set's encoded rows, before and after a sampler.
pub struct Resampling<'a> {
    dataset: &'a Dataset,
    encoder: Encoder,
    before: Labelled,
    pub resampled: Resampled,
}

impl<'a> Resampling<'a> {
    /// What `request` says of the columns is taken from the data set. `coded` is for a sampler that
    /// takes categories as they are.
    pub fn new(
        dataset: &'a Dataset,
        coded: Option<Coded>,
        sampler: &SamplerEntry,
        settings: &Settings,
        request: Request,
    ) -> Result<Self> {
        let targets = match &request.amount {
            Amount::Counts(targets) => targets.clone(),
            _ => sampler.targets(&sampler.about.resolve(settings)?, &dataset.class_counts()),
        };
        let numbers = coded.as_ref().map_or(dataset, |coded| &coded.dataset);
        numbers.require_memory_to_resample(targets.iter().sum())?;
        let (encoder, before) = Encoder::unscaled(numbers);
        let kinds = Some(numbers.encoded_kinds());
        let categories = coded.map(|coded| coded.categories).unwrap_or_default();
        let request = Request { kinds, categories, ..request };
        let resampled = sampler.resample_in_units(settings, &before, &request)?;
        Ok(Self { dataset, encoder, before, resampled })
    }

    /// Passes the result to `write`, as rows of the table that the data set was read from.
    pub fn write<T>(&self, table: &Table, provenance: bool, write: impl FnOnce(&Rows) -> T) -> T {
        write(&Rows {
            table,
            dataset: self.dataset,
            encoder: &self.encoder,
            before: &self.before,
            after: &self.resampled.data,
            ancestry: &|row| self.ancestry(row),
            provenance,
        })
    }

    fn ancestry(&self, row: usize) -> Ancestry {
        let origin = self.resampled.origins[row];
        let is_copy = || self.resampled.copy_of(row, &self.before).is_some();
        let lineage = match origin {
            Origin::Original(_) => Lineage::Original,
            Origin::Moved(_) => Lineage::Moved,
            Origin::Synthetic(_) if is_copy() => Lineage::Copied,
            Origin::Synthetic(_) => Lineage::Synthetic,
        };
        Ancestry { lineage, parents: origin.parents().collect() }
    }
}
