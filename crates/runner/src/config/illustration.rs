//! `[illustration]` files.

use super::pipelines::Reader;
use super::{Document, Include, Layers, datasets};
use base::params::Settings;
use base::{Result, Scale, Seed, limits, refuse, unknown};
use data::{Dataset, Source};
use itertools::Itertools;
use pipeline::Registry;
use report::PanelSpec;
use samplers::SamplerEntry;
use serde::Deserialize;

const MOST_ROWS: usize = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[expect(dead_code, reason = "`Layers` follows it")]
    include: Option<Include>,
    title: Option<String>,
    seed: Option<i64>,
    #[serde(default)]
    scale: Scale,
    illustration: Option<Subject>,
    #[serde(default)]
    presets: toml::Table,
    #[expect(dead_code, reason = "`Reader` takes them with their places")]
    samplers: Option<Vec<toml::Table>>,
    #[serde(default)]
    panels: Vec<PanelSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Subject {
    data: Source,
    /// A column that is 1, true or yes for the rows to ring.
    highlight: Option<String>,
    panels_per_row: Option<usize>,
}

/// Real samplers at work on two columns.
pub struct Illustration {
    pub layers: Layers,
    pub title: String,
    pub seed: Seed,
    pub scale: Scale,
    pub dataset: Dataset,
    /// What the ringed rows are, and which.
    pub highlight: Option<String>,
    pub highlighted: Vec<usize>,
    pub panels_per_row: usize,
    pub chains: Vec<Chain>,
    /// Each with its position in `chains`, unless it shows the data.
    pub panels: Vec<(PanelSpec, Option<usize>)>,
}

/// Samplers that run in turn.
pub struct Chain {
    pub label: String,
    pub stages: Vec<(SamplerEntry, Settings)>,
}

impl Illustration {
    pub fn load(document: &Document, registry: &Registry) -> Result<Self> {
        let (layers, file) = Layers::read::<File>(document)?;
        let Some(subject) = file.illustration else { refuse!("there is no [illustration]") };
        let chains = chains(&Reader::new(&layers, registry, &file.presets)?, registry)?;
        let (dataset, highlighted) = read(&layers, &subject)
            .map_err(|error| layers.place("illustration.data").locate(error))?;
        crate::note!("{}: {}", subject.data.path.display(), dataset.summary());

        let labels = || chains.iter().map(|chain| &chain.label);
        let mut specs = file.panels;
        if specs.is_empty() {
            specs =
                [None].into_iter().chain(labels().cloned().map(Some)).map(PanelSpec::of).collect();
        }
        layers.place("panels").require_within(specs.len(), 1, limits::METHODS)?;
        let mut panels = Vec::new();
        for (number, spec) in specs.into_iter().enumerate() {
            let find = |label: &String| {
                labels().position(|known| known == label).ok_or_else(|| {
                    layers.place("panels").inside(number).locate(unknown(
                        "sampler label",
                        label,
                        labels(),
                    ))
                })
            };
            let chain = spec.sampler.as_ref().map(find).transpose()?;
            panels.push((spec, chain));
        }
        Ok(Self {
            title: file.title.unwrap_or_else(|| document.stem()),
            seed: Seed(file.seed.unwrap_or(1) as u64),
            scale: file.scale,
            highlight: subject.highlight,
            panels_per_row: subject.panels_per_row.unwrap_or(3),
            layers,
            dataset,
            highlighted,
            chains,
            panels,
        })
    }
}

fn chains(reader: &Reader, registry: &Registry) -> Result<Vec<Chain>> {
    let mut chains = Vec::new();
    for resampling in reader.resamplings()? {
        let resolve = |stage: records::Stage| {
            if stage.is_tuned() {
                refuse!("an illustration tunes nothing, so give each parameter one value");
            }
            let sampler = registry.sampler(&stage.name)?;
            let given = stage.grid.into_iter().map(|(name, values)| (name, values[0].clone()));
            let settings = sampler.about.resolve(&given.collect())?;
            Ok((sampler, settings))
        };
        let stages = resampling.stages().into_iter().map(resolve).try_collect();
        let stages = stages.map_err(|error| resampling.entry.place.locate(error))?;
        chains.push(Chain { label: resampling.label, stages });
    }
    Ok(chains)
}

/// The data, and the rows to ring.
fn read(layers: &Layers, subject: &Subject) -> Result<(Dataset, Vec<usize>)> {
    let mut source = subject.data.clone();
    source.ignore.extend(subject.highlight.clone());
    let table = datasets::read_table(&source, layers.owner("illustration.data").folder())?;
    let dataset =
        Dataset::from_table(&table, &source).map_err(|error| error.at(source.path.display()))?;
    if dataset.features.len() != 2
        || dataset.features.iter().any(|feature| !feature.levels.is_empty())
        || table.rows() > MOST_ROWS
    {
        refuse!(
            "an illustration needs exactly two numeric columns and at most {MOST_ROWS} rows (`ignore` the other columns); found {}",
            dataset.summary()
        );
    }
    let column = subject.highlight.as_deref().map(|name| table.column(name)).transpose()?;
    let is_ringed = |&row: &usize| {
        let cell = column.map(|column| table.cell(row, column).to_lowercase());
        matches!(cell.as_deref(), Some("1" | "true" | "yes"))
    };
    let ringed = dataset.table_rows.iter().positions(is_ringed).collect();
    Ok((dataset, ringed))
}
