//! One pipeline and one data set, for a caller that wants a model and no experiment.

use super::pipelines::Reader;
use super::{Document, File, Layers, Scaling, check_sizes, datasets};
use base::{Result, Seed, memory, refuse};
use data::{Dataset, Training, footprint};
use metrics::Metric;
use pipeline::{PipelineSet, Registry, Search, Tuned};

/// Nothing is validated on outer folds, so it takes data that would be too small for those.
pub struct Single {
    pub dataset: Dataset,
    search: Search,
    seed: Seed,
}

impl Single {
    pub fn read(document: &Document, registry: &Registry) -> Result<Self> {
        let (layers, file) = Layers::read::<File>(document)?;
        let metrics = file.metrics.clone().unwrap_or_else(|| vec![Metric::AvAcc]);
        check_sizes(&layers, &file, &metrics)?;
        let protocol = file.protocol(metrics[0], &Scaling::default());
        let mut drafts = Reader::new(&layers, registry, &file.presets)?.pipelines(&protocol)?;
        Scaling::default().limit_budgets(&mut drafts)?;
        let ([draft], [datasets::Entry::File(source)]) = (&drafts[..], &file.datasets[..]) else {
            refuse!("{} must have one pipeline and one table", document.path.display());
        };
        let seed = Seed(file.seed.unwrap_or(1) as u64);
        let search = Search::new(&draft.pipeline, registry, seed)?;
        let table = datasets::read_among(source, document.folder(), &document.frames)?;
        let dataset = Dataset::from_table(&table, source)?;
        search.check_data(&dataset)?;
        Ok(Self { dataset, search, seed })
    }

    /// Gives the model that `skewbench fit` gives for the same file, and the data set back.
    pub fn fit(self) -> Result<(Tuned, Dataset)> {
        let Self { dataset, search, seed } = self;
        let rows = dataset.values.all_rows();
        let resampled_rows = search.most_resampled_rows(&dataset.class_counts());
        let bytes = footprint::fit(rows.len(), dataset.encoded_width(), resampled_rows);
        memory::require(bytes, "fitting the pipeline", dataset.memory_cure())?;
        let training = Training::new(&dataset, &rows, Self::model_seed(seed, &dataset));
        let tuned = PipelineSet::new(vec![search]).fit(&training, &[0]).remove(0)?;
        Ok((tuned, dataset))
    }

    /// `skewbench fit` takes it too, so that both give the same model.
    pub(crate) fn model_seed(root: Seed, dataset: &Dataset) -> Seed {
        root.child(&dataset.identity(), 0).child("model", 0)
    }
}
