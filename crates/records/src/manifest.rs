//! `manifest.toml`: what a results folder holds, and which files are its own.

use crate::scene::Scene;
use crate::sheets::{self, Links};
use crate::{DatasetInfo, Run, format1};
use base::params::Settings;
use base::{Error, Result, files, refuse};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Component, Path};

const FORMAT: u32 = 2;

/// Describes a run, an illustration or a comparison. It has no times, dates or absolute paths.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest<R = Run> {
    format: u32,
    /// Format 1 named its page, tables and plots, and had no checksums.
    #[serde(default, skip_serializing)]
    pub(crate) outputs: Vec<String>,
    pub run: Option<R>,
    pub illustration: Option<Scene>,
    pub comparison: Option<Compared>,
    /// Present if `folds.csv` leaves out rows that other folders hold.
    pub links: Option<Links>,
    /// The checksum of each file. It comes last, so a manifest that was cut short lacks them.
    #[serde(default)]
    pub(crate) files: BTreeMap<String, String>,
}

/// The table of scores that `compare` read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// The file's name.
    pub table: String,
    pub checksum: String,
}

impl Manifest {
    pub(crate) const FILE: &str = "manifest.toml";
    const BLANK: Self = Self {
        format: FORMAT,
        outputs: Vec::new(),
        run: None,
        illustration: None,
        comparison: None,
        links: None,
        files: BTreeMap::new(),
    };

    pub fn of_run(run: Run) -> Self {
        Self { run: Some(run), ..Self::BLANK }
    }

    pub fn of_illustration(scene: Scene) -> Self {
        Self { illustration: Some(scene), ..Self::BLANK }
    }

    pub fn of_comparison(compared: Compared) -> Self {
        Self { comparison: Some(compared), ..Self::BLANK }
    }

    pub(crate) fn with_files(self, files: BTreeMap<String, String>) -> Self {
        Self { format: FORMAT, outputs: Vec::new(), files, ..self }
    }

    pub(crate) fn has_checksums(&self) -> bool {
        self.format > 1
    }

    /// What the folder holds, by kind and by the name of the file that it came from.
    pub fn subject(&self) -> String {
        if let Some(run) = &self.run {
            format!("the results of {}", run.arguments.first().map_or("a run", String::as_str))
        } else if let Some(scene) = &self.illustration {
            format!("the illustration {}", scene.name)
        } else {
            let table = self.comparison.as_ref().map_or("a table", |compared| &compared.table);
            format!("the comparison of {table}")
        }
    }

    /// Whether `next` would compute the same again. It may draw other tables and plots. A parameter
    /// that an earlier release did not have counts as its value in `defaults`, which go by method.
    pub fn is_repeated_by(&self, next: &Self, defaults: &BTreeMap<String, Settings>) -> bool {
        let protocol = |run: &Run| {
            let mut experiment = run.experiment.clone();
            experiment.validation.repeats = run.partial_of.unwrap_or(experiment.validation.repeats);
            experiment.title.clear();
            experiment.tables.clear();
            experiment.plots.clear();
            experiment.claims.clear();
            for pipeline in &mut experiment.pipelines {
                for stage in pipeline.samplers.iter_mut().chain([&mut pipeline.classifier]) {
                    for (name, value) in defaults.get(&stage.name).into_iter().flatten() {
                        stage.grid.entry(name.clone()).or_insert_with(|| vec![value.clone()]);
                    }
                }
            }
            experiment
        };
        match self.run.as_ref().zip(next.run.as_ref()) {
            Some((held, next)) => protocol(held) == protocol(next),
            None => {
                self.run == next.run
                    && self.illustration == next.illustration
                    && self.comparison == next.comparison
            }
        }
    }

    pub fn exists(folder: &Path) -> bool {
        folder.join(Self::FILE).symlink_metadata().is_ok()
    }

    pub(crate) fn read_if_present(folder: &Path) -> Result<Option<Self>> {
        Self::exists(folder).then(|| Self::read(folder)).transpose()
    }

    /// Reads the manifest alone. [`Folder`](crate::Folder) also checks the files that it lists.
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = folder.join(Self::FILE);
        let text = std::fs::read_to_string(&path).map_err(|cause| Error::reading(&path, cause))?;
        let Version { format } =
            toml::from_str(&text).map_err(|cause| Error::reading(&path, cause))?;
        if !(1..=FORMAT).contains(&format) {
            refuse!(
                "{} has format {format}, and this skewbench reads formats up to {FORMAT}; upgrade it",
                path.display()
            );
        }
        let manifest = match format {
            1 => toml::from_str(&text).map(Self::migrated),
            _ => toml::from_str(&text),
        };
        let manifest = manifest.map_err(|cause| Error::reading(&path, cause))?;
        if !manifest.is_whole() {
            return Err(Error::reading(&path, "it is cut short, or describes no results"));
        }
        if let Some(name) = manifest.escaping_name() {
            return Err(Error::reading(&path, format!("{name:?} would lead out of the folder")));
        }
        Ok(manifest)
    }

    fn migrated(old: Manifest<format1::Run>) -> Self {
        let Manifest { format, outputs, run, illustration, comparison, links, files } = old;
        Self { format, outputs, run: run.map(Run::from), illustration, comparison, links, files }
    }

    /// Whether its folder is still as an earlier release wrote it.
    pub fn is_of_earlier_format(&self) -> bool {
        self.format < FORMAT
    }

    fn is_whole(&self) -> bool {
        let lists = |name: &str| !self.has_checksums() || self.files.contains_key(name);
        let Some(Run { experiment, .. }) = &self.run else {
            return self.illustration.is_some() || self.comparison.is_some();
        };
        let lengths = [
            experiment.metrics.len(),
            experiment.datasets.len(),
            experiment.pipelines.len(),
            experiment.noise.levels.len(),
        ];
        let has_whole_costs = |dataset: &DatasetInfo| {
            let classes = dataset.classes.len();
            let is_square = |rows: &Vec<Vec<f64>>| {
                rows.len() == classes && rows.iter().all(|row| row.len() == classes)
            };
            dataset.costs.as_ref().is_none_or(is_square)
        };
        !lengths.contains(&0)
            && experiment
                .datasets
                .iter()
                .all(|dataset| dataset.folds > 0 && has_whole_costs(dataset))
            && sheets::REQUIRED.into_iter().all(lists)
    }

    fn escaping_name(&self) -> Option<&String> {
        let mut stems: Vec<&String> = self.illustration.iter().map(|scene| &scene.name).collect();
        if let Some(Run { experiment, .. }) = &self.run {
            stems.extend(experiment.tables.iter().map(|table| &table.name));
            stems.extend(experiment.plots.iter().map(|plot| &plot.name));
        }
        stems.extend(self.links.iter().flat_map(|links| &links.folders));
        let escapes = |name: &&String| {
            !Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        let stem = stems.into_iter().find(|stem| stem.contains(['/', '\\']));
        stem.or_else(|| self.outputs.iter().chain(self.files.keys()).find(escapes))
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(Self::FILE);
        files::write(&path, toml::to_string(self).map_err(|cause| Error::writing(&path, cause))?)
    }
}
