//! Runs an illustration's samplers, and hands what they did to the report.

use super::folder::{self, Destination};
use super::options::RunOptions;
use crate::config::{Chain, Document, Illustration};
use crate::{Registry, note, print};
use base::{Labelled, Result, Scale, Seed};
use data::{Encoder, Training};
use itertools::Itertools;
use neighbors::Norm;
use records::Manifest;
use records::scene::{Point, Scene};
use report::{Ball, Fate, Trace, Turn};
use samplers::{Origin, Resampled, Step, Train};

pub fn run(
    document: &Document,
    options: &RunOptions,
    dry_run: bool,
    registry: &Registry,
) -> Result<()> {
    let mut illustration = Illustration::load(document, registry)?;
    illustration.seed = options.scaling.seed.map_or(illustration.seed, |seed| Seed(seed as u64));
    let scene = scene(&illustration, document.stem().replace(['/', '\\'], "-"))?;
    if dry_run {
        return print(&format!("An illustration of {} panels, with 0 fits.\n", scene.panels.len()));
    }
    let suffix = options.scaling.seed.map(|seed| format!("-seed{seed}")).unwrap_or_default();
    let destination = Destination::new(&document.path, options.out.as_deref(), &suffix);
    let manifest = Manifest::of_illustration(scene.clone());
    destination.check(&manifest)?;
    let (path, ()) = destination
        .publish(manifest, |staging| report::render_illustration(staging.path(), &scene))?;
    print(folder::with_link("", &path).trim_start())
}

fn scene(illustration: &Illustration, name: String) -> Result<Scene> {
    let Illustration { dataset, scale, seed, .. } = illustration;
    let rows = dataset.values.all_rows();
    let (_, x) = Encoder::learn(&Training::new(dataset, &rows, *seed), *scale);
    let data = Labelled { x, y: dataset.labels.clone(), classes: dataset.classes.len() };
    let mut train = Train::new(&data);
    train.traced = true;

    let mut traces = Vec::new();
    for chain in &illustration.chains {
        let output = resample(chain, &train, *seed)?;
        for fallback in &output.fallbacks {
            note!("  {}: {}", chain.label, fallback.describe(&dataset.classes));
        }
        let turns = train.take_steps().iter().map(turn).collect();
        traces.push(Trace { fates: fates(&data, &output), turns });
    }
    let untouched =
        Trace { fates: fates(&data, &Resampled::start(&train, &[])), turns: Vec::new() };

    let mut panels = Vec::new();
    for (number, (spec, chain)) in illustration.panels.iter().enumerate() {
        let composed = spec.compose(chain.map_or(&untouched, |chain| &traces[chain]));
        let place = illustration.layers.place("panels").inside(number);
        let mut panel = composed.map_err(|error| place.locate(error))?;
        panel.highlighted = illustration.highlighted.iter().map(|&row| point(&data, row)).collect();
        panels.push(panel);
    }
    let suffix = if *scale == Scale::None { "" } else { " (scaled)" };
    Ok(Scene {
        name,
        title: illustration.title.clone(),
        axes: [0, 1].map(|feature| dataset.features[feature].name.clone() + suffix),
        classes: dataset.classes.clone(),
        highlight: illustration.highlight.clone(),
        panels_per_row: illustration.panels_per_row,
        panels,
    })
}

fn resample(chain: &Chain, train: &Train, seed: Seed) -> Result<Resampled> {
    let mut stages = chain.stages.iter().map(|(sampler, settings)| (sampler, settings));
    match stages.next() {
        Some((first, settings)) => {
            pipeline::run_after(first.resample(settings, train, seed)?, stages, seed)
        }
        None => Ok(Resampled::start(train, &[])),
    }
}

fn point(data: &Labelled, row: usize) -> Point {
    [data.x.at(row, 0), data.x.at(row, 1)]
}

fn fates(data: &Labelled, output: &Resampled) -> Vec<Fate> {
    let removed = |row| Fate { class: data.y[row], before: Some(point(data, row)), after: None };
    let mut fates = (0..data.y.len()).map(removed).collect_vec();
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

fn turn(step: &Step) -> Turn {
    let fate = |(row, &class): (usize, &usize)| Fate {
        class,
        before: (row < step.before.y.len()).then(|| point(&step.before, row)),
        after: step.kept[row].then(|| point(&step.after, row)),
    };
    let ball =
        |own: &samplers::Sphere| Ball { centre: point(&step.before, own.row), radius: own.radius };
    Turn {
        class: step.class,
        ahead: step.ahead.clone(),
        fates: step.after.y.iter().enumerate().map(fate).collect(),
        opposing: step.opposing.clone(),
        spheres: step.spheres.iter().map(ball).collect(),
        norm: match step.norm {
            Norm::Manhattan => 1.0,
            Norm::Euclidean => 2.0,
            Norm::Power(p) => p,
        },
    }
}
