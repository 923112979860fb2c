//! `[illustration]` files: real samplers at work on two columns.

use super::folder::{self, Destination};
use super::options::RunOptions;
use crate::config::methods::{self, Role as MethodRole};
use crate::config::{Document, datasets};
use crate::engine::SamplerSearch;
use crate::{Registry, note, print};
use base::{Error, Labelled, Result, Scale, Seed, refuse, unknown};
use data::{Dataset, Encoder, Source};
use itertools::Itertools;
use neighbors::Norm;
use records::Manifest;
use records::scene::{Panel, Point, Role, Scene};
use samplers::{Origin, Resampled, Step, Train};
use serde::Deserialize;

const MOST_ROWS: usize = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Option<String>,
    seed: Option<i64>,
    #[serde(default)]
    scale: Scale,
    illustration: Illustration,
    samplers: Vec<toml::Table>,
    #[serde(default)]
    panels: Vec<PanelEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Illustration {
    data: Source,
    /// A column that is 1, true or yes for the rows to ring.
    highlight: Option<String>,
    panels_per_row: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct PanelEntry {
    title: Option<String>,
    /// A label; without it the panel shows the data.
    sampler: Option<String>,
    /// One class's turn, from 1, for a sampler that records them.
    step: Option<usize>,
    show: Option<Vec<Layer>>,
    focus: Option<Focus>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Layer {
    Spheres,
    Orbits,
    /// Rows where they ended, with arrows.
    Moves,
    /// The same without arrows.
    Moved,
    New,
    Removed,
}

/// Whom a step concerns. The other rows fade.
#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "kebab-case")]
enum Focus {
    Larger,
    Opposing,
    /// The opposing rows, as one class.
    Merged,
}

pub fn run(
    document: &Document,
    options: &RunOptions,
    dry_run: bool,
    registry: &Registry,
) -> Result<()> {
    let mut file: File = document.parse()?;
    let samplers = methods::resolve(document, registry, MethodRole::Sampler, &file.samplers)?;
    let (dataset, ringed) = read(document, &file.illustration)
        .map_err(|error| document.at("illustration.data", error))?;
    note!("{}: {}", file.illustration.data.path.display(), dataset.summary());
    let (_, x) = Encoder::fit(&dataset, &dataset.values, &dataset.values.all_rows(), file.scale);
    let data = Labelled { x, y: dataset.labels.clone(), classes: dataset.classes.len() };
    let mut train = Train::new(&data);
    train.traced = true;

    let mut outputs = Vec::new();
    for (number, method) in samplers.iter().enumerate() {
        let place = format!("samplers.{number}");
        document.require(&place, !method.is_tuned(), || {
            "an illustration tunes nothing, so give each parameter one value".to_owned()
        })?;
        let search = SamplerSearch::new(method, registry, &[1], Seed(0))
            .map_err(|error| document.at(&place, error))?;
        let output = search.resample(0, &train, Seed(file.seed.unwrap_or(1) as u64))?;
        for fallback in &output.fallbacks {
            note!("  {}: {}", method.label, fallback.describe(&dataset.classes));
        }
        outputs.push(output);
    }
    if file.panels.is_empty() {
        let labels =
            [None].into_iter().chain(samplers.iter().map(|method| Some(method.label.clone())));
        file.panels =
            labels.map(|sampler| PanelEntry { sampler, ..PanelEntry::default() }).collect();
    }
    document.require_within("panels", file.panels.len(), 1, base::limits::METHODS)?;
    let untouched = Resampled::start(&train, &[]);
    let draw = |entry: &PanelEntry| {
        let labels = || samplers.iter().map(|method| &method.label);
        let output = match &entry.sampler {
            Some(label) => {
                &outputs[labels()
                    .position(|known| known == label)
                    .ok_or_else(|| unknown("sampler label", label, labels()))?]
            }
            None => &untouched,
        };
        let mut panel = entry.draw(&data, output)?;
        panel.highlighted = ringed.iter().map(|&row| point(&data, row)).collect();
        Ok(panel)
    };
    let panels = file
        .panels
        .iter()
        .enumerate()
        .map(|(number, entry)| {
            draw(entry).map_err(|error| document.at(&format!("panels.{number}"), error))
        })
        .try_collect()?;
    let axis = |feature: usize| {
        dataset.features[feature].name.clone()
            + if file.scale == Scale::None { "" } else { " (scaled)" }
    };
    let scene = Scene {
        name: document.stem().replace(['/', '\\'], "-"),
        title: file.title.unwrap_or_else(|| document.stem()),
        axes: [axis(0), axis(1)],
        classes: dataset.classes.clone(),
        highlight: file.illustration.highlight,
        panels_per_row: file.illustration.panels_per_row.unwrap_or(3),
        panels,
    };
    if dry_run {
        return print(&format!("An illustration of {} panels, with 0 fits.\n", scene.panels.len()));
    }
    let destination = Destination::new(&document.path, options.out.as_deref(), "");
    let manifest = Manifest::of_illustration(scene.clone());
    destination.check(&manifest)?;
    let (path, ()) = destination
        .publish(manifest, |staging| report::render_illustration(staging.path(), &scene))?;
    print(folder::with_link("", &path).trim_start())
}

/// The data, and the rows to ring.
fn read(document: &Document, illustration: &Illustration) -> Result<(Dataset, Vec<usize>)> {
    let mut source = illustration.data.clone();
    source.ignore.extend(illustration.highlight.clone());
    let table = datasets::read_table(&source, document.folder())?;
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
    let column = illustration.highlight.as_deref().map(|name| table.column(name)).transpose()?;
    let is_ringed = |&row: &usize| {
        column.is_some_and(|column| {
            ["1", "true", "yes"].contains(&table.cell(row, column).to_lowercase().as_str())
        })
    };
    Ok((dataset, (0..table.rows()).filter(is_ringed).collect()))
}

fn point(data: &Labelled, row: usize) -> Point {
    [data.x.at(row, 0), data.x.at(row, 1)]
}

/// What became of one row.
struct Fate {
    class: usize,
    before: Option<Point>,
    after: Option<Point>,
}

impl PanelEntry {
    fn shows(&self, layer: Layer) -> bool {
        self.show.as_ref().map_or(layer != Layer::Orbits, |layers| layers.contains(&layer))
    }

    fn draw(&self, data: &Labelled, output: &Resampled) -> Result<Panel> {
        let missing = |number| {
            Error::Input(format!(
                "there is no step {number}: this sampler records {}",
                output.steps.len()
            ))
        };
        let step = self
            .step
            .map(|number| output.steps.get(number.wrapping_sub(1)).ok_or_else(|| missing(number)))
            .transpose()?;
        if self.focus.is_some() && step.is_none() {
            refuse!("`focus` needs a `step`");
        }
        let title = self
            .title
            .clone()
            .or(self.sampler.clone())
            .unwrap_or_else(|| "Original data".to_owned());
        let mut panel = Panel { title, norm: 2.0, ..Panel::default() };
        for (row, fate) in
            step.map_or_else(|| overall_fates(data, output), step_fates).into_iter().enumerate()
        {
            let own_role = step.map_or(Role::Plain, |step| self.role(step, row, fate.class));
            let dot = match (fate.before, fate.after) {
                (None, Some(after)) if self.shows(Layer::New) => Some((after, Role::New)),
                (Some(before), Some(after))
                    if self.shows(Layer::Moves) || self.shows(Layer::Moved) =>
                {
                    panel.moves.extend(
                        (before != after && self.shows(Layer::Moves)).then_some([before, after]),
                    );
                    Some((after, own_role))
                }
                (Some(before), None) if self.shows(Layer::Removed) => Some((before, Role::Removed)),
                (before, _) => before.map(|before| (before, own_role)),
            };
            panel.dots.extend(dot.map(|(point, role)| (point, fate.class, role)));
        }
        step.map_or(&output.steps[..], std::slice::from_ref)
            .iter()
            .for_each(|step| self.add_spheres(step, &mut panel));
        Ok(panel)
    }

    fn role(&self, step: &Step, row: usize, class: usize) -> Role {
        let opposes = step.opposing.binary_search(&row).is_ok();
        match self.focus {
            _ if class == step.class => Role::Plain,
            None => Role::Plain,
            Some(Focus::Larger) if step.ahead.contains(&class) => Role::Plain,
            Some(Focus::Opposing) if opposes => Role::Plain,
            Some(Focus::Merged) if opposes => Role::Opposing,
            Some(_) => Role::Idle,
        }
    }

    fn add_spheres(&self, step: &Step, panel: &mut Panel) {
        panel.norm = match step.norm {
            Norm::Manhattan => 1.0,
            Norm::Euclidean => 2.0,
            Norm::Power(p) => p,
        };
        for sphere in &step.spheres {
            let (x, centre) = (&step.before.x, point(&step.before, sphere.row));
            panel.spheres.extend(self.shows(Layer::Spheres).then_some((
                centre,
                sphere.radius,
                step.class,
            )));
            let distances = step
                .opposing
                .iter()
                .filter(|_| self.shows(Layer::Orbits))
                .map(|&row| step.norm.distance(x.row(row), &centre));
            panel.orbits.extend(
                distances
                    .filter(|&distance| distance < sphere.radius)
                    .map(|distance| (centre, distance, step.class)),
            );
        }
    }
}

fn overall_fates(data: &Labelled, output: &Resampled) -> Vec<Fate> {
    let mut fates = (0..data.y.len())
        .map(|row| Fate { class: data.y[row], before: Some(point(data, row)), after: None })
        .collect_vec();
    for (row, origin) in output.origins.iter().enumerate() {
        let after = Some(point(&output.data, row));
        match *origin {
            Origin::Original(source) | Origin::Moved(source) => {
                fates[source as usize].after = after
            }
            Origin::Synthetic(_) => {
                fates.push(Fate { class: output.data.y[row], before: None, after })
            }
        }
    }
    fates
}

fn step_fates(step: &Step) -> Vec<Fate> {
    let fate = |(row, &class): (usize, &usize)| Fate {
        class,
        before: (row < step.before.y.len()).then(|| point(&step.before, row)),
        after: step.kept[row].then(|| point(&step.after, row)),
    };
    step.after.y.iter().enumerate().map(fate).collect()
}
