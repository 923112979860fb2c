use crate::Experiment;
use crate::scene::Scene;
use base::{Error, Result, files, refuse};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FILE: &str = "manifest.toml";
const FORMAT: u32 = 1;

/// What a results folder holds: a run or an illustration. It has no times, dates or absolute paths.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The tables and plots in the folder, which the next run may replace.
    pub outputs: Vec<String>,
    pub run: Option<Run>,
    pub illustration: Option<Scene>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The experiment file's name and the flags that changed its protocol.
    pub arguments: Vec<String>,
    /// For a run that was cut short, the repeats that were meant. The experiment has those finished.
    pub partial_of: Option<usize>,
    pub experiment: Experiment,
}

impl Manifest {
    pub fn of_run(run: Run) -> Self {
        Self { format: FORMAT, outputs: Vec::new(), run: Some(run), illustration: None }
    }

    pub fn of_illustration(scene: Scene) -> Self {
        Self { format: FORMAT, outputs: Vec::new(), run: None, illustration: Some(scene) }
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = folder.join(FILE);
        let text = std::fs::read_to_string(&path).map_err(|cause| Error::reading(&path, cause))?;
        let Version { format } =
            toml::from_str(&text).map_err(|cause| Error::reading(&path, cause))?;
        if format != FORMAT {
            refuse!(
                "{} has format {format}, and this skewbench reads format {FORMAT}; upgrade it",
                path.display()
            );
        }
        let manifest: Self = toml::from_str(&text).map_err(|cause| Error::reading(&path, cause))?;
        let is_whole = |Run { experiment, .. }: &Run| {
            let lengths = [
                experiment.metrics.len(),
                experiment.datasets.len(),
                experiment.samplers.len(),
                experiment.classifiers.len(),
                experiment.noise.levels.len(),
            ];
            !lengths.contains(&0) && experiment.datasets.iter().all(|dataset| dataset.folds > 0)
        };
        if !manifest.run.as_ref().map_or(manifest.illustration.is_some(), is_whole) {
            return Err(Error::reading(
                &path,
                "it describes neither a whole experiment nor an illustration",
            ));
        }
        if let Some(name) =
            manifest.file_stems().into_iter().find(|name| name.contains(['/', '\\']))
        {
            return Err(Error::reading(&path, format!("{name:?} would lead out of the folder")));
        }
        Ok(manifest)
    }

    fn file_stems(&self) -> Vec<&String> {
        let experiment = self.run.as_ref().map(|run| &run.experiment);
        let tables =
            experiment.iter().flat_map(|experiment| &experiment.tables).map(|table| &table.name);
        let plots =
            experiment.iter().flat_map(|experiment| &experiment.plots).map(|plot| &plot.name);
        tables.chain(plots).chain(self.illustration.as_ref().map(|scene| &scene.name)).collect()
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        files::write(&path, toml::to_string(self).map_err(|cause| Error::writing(&path, cause))?)
    }
}

impl Run {
    /// Whether this has more repeats or a larger budget than `other`, overall or for a classifier.
    pub fn is_fuller_than(&self, other: &Run) -> bool {
        let (own, other) = (&self.experiment, &other.experiment);
        let is_tuned = own.samplers.iter().any(|sampler| sampler.is_tuned());
        (0..own.classifiers.len()).any(|classifier| {
            let twin = other
                .classifiers
                .iter()
                .position(|twin| twin.label == own.classifiers[classifier].label);
            let (repeats, budget) = twin
                .map_or((other.validation.repeats, other.tuning.budget), |twin| {
                    (other.repeats(twin), other.budget(twin))
                });
            own.repeats(classifier) > repeats || (is_tuned && own.budget(classifier) > budget)
        })
    }
}
