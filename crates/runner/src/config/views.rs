//! `[[tables]]` and `[[plots]]`.

use super::layers::Place;
use super::{Layers, published, subset};
use crate::note;
use base::{Result, unknown};
use itertools::Itertools;
use records::{Experiment, Lineup, PlotKind, TableKind, View};
use serde::Serialize;

/// Each gets a panel in a plot of curves, and a row and a column in a confusion matrix.
const MOST_DRAWN_CLASSES: usize = 30;

const MOST_INTERVALS: usize = 1000;

pub struct Resolver<'a> {
    pub layers: &'a Layers,
    pub experiment: &'a Experiment,
    /// How many of the first pipelines come from `[[samplers]]` and `[[classifiers]]`.
    pub crossed: usize,
    /// Whether the run has only some of the file's data sets.
    pub is_narrowed: bool,
}

/// The least that a view has to show, in any of its lineups.
struct Extent {
    datasets: usize,
    pipelines: usize,
    ranked: usize,
    limits_noise: bool,
    most_classes: usize,
    has_costs: bool,
    has_sweep: bool,
}

trait Kind: Copy + Serialize {
    const KEY: &str;
    const NOUN: &str;

    /// What it needs and `extent` lacks.
    fn lack(self, extent: &Extent) -> Option<&'static str>;

    fn name(self) -> String {
        let name = serde_json::to_value(self).expect("a plain enum");
        name.as_str().unwrap_or_default().to_owned()
    }
}

impl Kind for TableKind {
    const KEY: &str = "tables";
    const NOUN: &str = "table";

    fn lack(self, extent: &Extent) -> Option<&'static str> {
        match self {
            Self::Shaffer | Self::Tests | Self::Leaderboard if extent.ranked < 2 => {
                Some("at least two ranked pipelines")
            }
            Self::Shaffer | Self::Leaderboard if extent.datasets < 2 => {
                Some("at least two data sets")
            }
            Self::Differences | Self::Wins if extent.pipelines < 2 => {
                Some("at least two pipelines")
            }
            _ => None,
        }
    }
}

impl Kind for PlotKind {
    const KEY: &str = "plots";
    const NOUN: &str = "plot";

    fn lack(self, extent: &Extent) -> Option<&'static str> {
        match self {
            Self::CriticalDifference | Self::Wins if extent.ranked < 2 => {
                Some("at least two ranked pipelines")
            }
            Self::CriticalDifference if extent.datasets < 2 => Some("at least two data sets"),
            Self::NoisyClasses if !extent.limits_noise => {
                Some("at least one value of `classes` under [noise]")
            }
            Self::Intervals if extent.datasets * extent.pipelines > MOST_INTERVALS => {
                Some("at most 1,000 intervals, to fit a page; choose fewer `pipelines`")
            }
            Self::Parameter if !extent.has_sweep => Some("a method with a `sweep`"),
            Self::Cost if !extent.has_costs || extent.most_classes > 2 => {
                Some("two classes with `costs`")
            }
            _ if (self.is_curve() || self == Self::Confusion)
                && extent.most_classes > MOST_DRAWN_CLASSES =>
            {
                Some("at most 30 classes")
            }
            _ => None,
        }
    }
}

type Views = (Vec<View<TableKind>>, Vec<View<PlotKind>>);

impl Resolver<'_> {
    /// Fills in the default views, checks the others, and reads their published values.
    pub fn resolve(
        &self,
        tables: Option<Vec<View<TableKind>>>,
        plots: Option<Vec<View<PlotKind>>>,
    ) -> Result<Views> {
        let mut names = Vec::new();
        let tables = tables.unwrap_or_else(|| self.default_tables());
        let mut tables = self.checked(tables, &mut names, published::check_scope)?;
        let plots = plots.unwrap_or_else(|| self.default_plots());
        // Plots have a folder of their own.
        let plots = self.checked(plots, &mut Vec::new(), |_, _| Ok(()))?;
        if let Some(overview) = tables.first().and_then(|main| self.overview(main, &names)) {
            tables.insert(0, overview);
        }
        Ok((tables, plots))
    }

    /// A table of all pipelines, if the main table was written for samplers and so lacks some.
    fn overview(&self, main: &View<TableKind>, names: &[String]) -> Option<View<TableKind>> {
        let shown = Lineup::of_view(self.experiment, main);
        let shown: usize = shown.iter().map(|lineup| lineup.pipelines.len()).sum();
        let kind = match self.experiment.datasets.len() {
            1 => TableKind::Means,
            _ => TableKind::Scores,
        };
        let is_short = shown < self.experiment.pipelines.len()
            && main.pipelines.is_empty()
            && main.classifiers == self.crossed_classifiers();
        (is_short && self.crossed > 0).then(|| View {
            name: free_name("all", names),
            metrics: main.metrics.clone(),
            noise: main.noise.clone(),
            ..View::new(kind)
        })
    }

    fn default_tables(&self) -> Vec<View<TableKind>> {
        let has_several_sets = self.experiment.datasets.len() > 1;
        let kinds = has_several_sets.then_some(TableKind::Scores).into_iter();
        let kinds = kinds.chain([TableKind::Means, TableKind::Tests]);
        kinds.filter_map(|kind| self.default(kind, self.noise_ends())).collect()
    }

    fn default_plots(&self) -> Vec<View<PlotKind>> {
        let Experiment { datasets, noise, .. } = self.experiment;
        let intervals = self.default(PlotKind::Intervals, self.noise_ends());
        let views = [
            self.default(PlotKind::CriticalDifference, self.noise_ends()),
            intervals.filter(|view| datasets.len() == 1 && self.extent(view).pipelines > 1),
            self.default(PlotKind::Parameter, self.noise_ends()),
            self.default(PlotKind::Noise, Vec::new()).filter(|_| noise.levels.len() > 1),
            self.default(PlotKind::NoisyClasses, Vec::new()).filter(|_| noise.classes.len() > 1),
        ];
        let of_one_table = match &datasets[..] {
            [only] if only.file.is_none() => &[][..],
            [only] if only.positive.is_none() => &[PlotKind::Confusion],
            [_] => &[
                PlotKind::Cost,
                PlotKind::PrecisionRecall,
                PlotKind::Roc,
                PlotKind::Reliability,
                PlotKind::Confusion,
            ],
            _ => &[],
        };
        let others = of_one_table.iter().map(|&kind| self.default(kind, self.noise_ends()));
        views.into_iter().chain(others).flatten().collect()
    }

    /// With many noise levels, a view of each would bury the rest, so defaults show the two ends.
    fn noise_ends(&self) -> Vec<f64> {
        match self.experiment.noise.levels[..] {
            [first, _, .., last] => vec![first, last],
            _ => Vec::new(),
        }
    }

    fn default<K: Kind>(&self, kind: K, noise: Vec<f64>) -> Option<View<K>> {
        let mut view = View { noise, ..View::new(kind) };
        self.choose_classifiers(&mut view);
        kind.lack(&self.extent(&view)).is_none().then_some(view)
    }

    /// A view that chooses no pipelines is drawn for each classifier if it is about samplers.
    pub(super) fn choose_classifiers<K>(&self, view: &mut View<K>) {
        let pipelines = &self.experiment.pipelines;
        let crossed = &pipelines[..self.crossed];
        let is_sampler = |label: &String| {
            crossed.iter().any(|own| own.sampler_label == *label)
                && pipelines.iter().all(|own| own.label != *label)
        };
        // With one sampler, it is the classifiers that are being compared.
        let compares_classifiers =
            crossed.len() > 1 && crossed.iter().map(|own| &own.sampler_label).all_equal();
        let has_only_samplers = crossed.len() == pipelines.len() && !compares_classifiers;
        let is_about_samplers = has_only_samplers
            || view.published.is_some()
            || view.reference.iter().chain(view.pairs.iter().flatten()).any(is_sampler);
        if is_about_samplers && view.classifiers.is_empty() && view.pipelines.is_empty() {
            view.classifiers = self.crossed_classifiers();
        }
    }

    fn crossed_classifiers(&self) -> Vec<String> {
        let crossed = &self.experiment.pipelines[..self.crossed];
        crossed.iter().map(|own| own.classifier_label.clone()).unique().collect()
    }

    fn extent<K>(&self, view: &View<K>) -> Extent {
        let lineups = Lineup::of_view(self.experiment, view);
        Extent {
            datasets: view.datasets.as_ref().map_or(self.experiment.datasets.len(), Vec::len),
            pipelines: lineups.iter().map(|own| own.pipelines.len()).min().unwrap_or(0),
            ranked: lineups.iter().map(|own| own.ranked.len()).min().unwrap_or(0),
            limits_noise: !self.experiment.noise.classes.is_empty(),
            most_classes: self
                .experiment
                .datasets
                .iter()
                .map(|own| own.classes.len())
                .max()
                .unwrap_or(0),
            has_sweep: lineups.iter().all(|lineup| {
                lineup.pipelines.iter().any(|&own| self.experiment.pipelines[own].sweep.is_some())
            }),
            has_costs: self.experiment.datasets.iter().all(|own| own.costs.is_some()),
        }
    }

    /// `names` are those that are taken, in lower case.
    fn checked<K: Kind>(
        &self,
        views: Vec<View<K>>,
        names: &mut Vec<String>,
        check_published: fn(&Experiment, &View<K>) -> Result<()>,
    ) -> Result<Vec<View<K>>> {
        let mut kept = Vec::new();
        for (number, mut view) in views.into_iter().enumerate() {
            let place = self.layers.place(K::KEY).inside(number);
            self.spell_out_sweeps(&mut view);
            self.check_selection(&view, &place)?;
            self.choose_classifiers(&mut view);
            self.check_labels(&view, &place)?;
            claim_name(&mut view, names, &place.inside("name"))?;
            let folder = self.layers.owner(K::KEY).folder();
            subset::resolve(&mut view, self.experiment, self.is_narrowed, folder, &place)?;
            published::read(&mut view, folder)
                .and_then(|()| check_published(self.experiment, &view))
                .map_err(|error| place.inside("published").locate(error))?;
            match view.kind.lack(&self.extent(&view)) {
                None => kept.push(view),
                Some(lack) if self.is_narrowed => {
                    note!("the {} `{}` is skipped: it needs {lack}", K::NOUN, view.name);
                }
                Some(lack) => {
                    let message = format!("this {} needs {lack}", K::NOUN);
                    return Err(place.inside("kind").error(message));
                }
            }
        }
        Ok(kept)
    }

    /// The label of a pipeline with a `sweep` stands for all its values.
    fn spell_out_sweeps<K>(&self, view: &mut View<K>) {
        let pipelines = &self.experiment.pipelines;
        let members = |label: &String| {
            let is_member = |own: &&records::Pipeline| {
                own.label == *label || own.sweep.as_ref().is_some_and(|sweep| sweep.of == *label)
            };
            let found = pipelines.iter().filter(is_member).map(|own| own.label.clone());
            found.pad_using(1, |_| label.clone()).collect_vec()
        };
        view.pipelines = view.pipelines.iter().flat_map(members).collect();
    }

    /// What a view selects must be in the experiment.
    pub(super) fn check_selection<K>(&self, view: &View<K>, place: &Place) -> Result<()> {
        fn among<T: ToString>(what: &str, asked: &[T], known: &[T], place: Place) -> Result<()> {
            let known = known.iter().map(T::to_string).collect_vec();
            match asked.iter().map(T::to_string).find(|name| !known.contains(name)) {
                Some(name) => Err(place.locate(unknown(what, &name, &known))),
                None => Ok(()),
            }
        }
        let experiment = self.experiment;
        let [asked, known] = [&view.metrics, &experiment.metrics]
            .map(|metrics| metrics.iter().map(|metric| metric.name()).collect_vec());
        among("metric of this experiment", &asked, &known, place.inside("metrics"))?;
        among("noise level", &view.noise, &experiment.noise.levels, place.inside("noise"))?;
        let classifiers = experiment.classifier_labels().cloned().collect_vec();
        among("classifier label", &view.classifiers, &classifiers, place.inside("classifiers"))?;
        let pipelines = experiment.pipelines.iter().map(|own| own.label.clone()).collect_vec();
        among("pipeline label", &view.pipelines, &pipelines, place.inside("pipelines"))?;
        place.inside("pipelines").require(self.extent(view).pipelines > 0, || {
            "none of these pipelines has one of these classifiers".to_owned()
        })
    }

    /// The labels that a view compares must be in each of its lineups.
    fn check_labels<K: Kind>(&self, view: &View<K>, place: &Place) -> Result<()> {
        let takes_pairs = view.kind.name() == TableKind::Differences.name();
        place.inside("pairs").require(takes_pairs || view.pairs.is_empty(), || {
            "`pairs` belongs to a table of kind \"differences\"".to_owned()
        })?;
        let is_leaderboard = view.kind.name() == TableKind::Leaderboard.name();
        subset::check(view, &view.kind.name(), place)?;
        place.inside("published").require(!is_leaderboard || view.published.is_none(), || {
            "a leaderboard shows no published values".to_owned()
        })?;
        for lineup in Lineup::of_view(self.experiment, view) {
            let find = |label: &str| lineup.find(self.experiment, label);
            if let Some(label) = view.pairs.iter().flatten().find(|label| find(label).is_none()) {
                let error = unknown("pipeline or sampler label", label, &lineup.labels);
                return Err(place.inside("pairs").locate(error));
            }
            if let Some(label) = &view.reference
                && find(label).is_none_or(|found| !lineup.ranked.contains(&found))
            {
                let ranked = lineup.ranked.iter().map(|&own| &lineup.labels[own]);
                let error = unknown("ranked pipeline or sampler", label, ranked);
                return Err(place.inside("reference").locate(error));
            }
        }
        Ok(())
    }
}

fn claim_name<K: Kind>(view: &mut View<K>, names: &mut Vec<String>, place: &Place) -> Result<()> {
    if view.name.is_empty() {
        view.name = view.kind.name();
    }
    let name = &view.name;
    let is_plain =
        name.len() <= 80 && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    place.require(is_plain, || {
        "`name` names files, so it takes up to 80 letters, digits, - and _".to_owned()
    })?;
    let is_free = !names.contains(&name.to_lowercase());
    place.require(is_free, || format!("`{name}` is taken; give this its own `name`"))?;
    names.push(name.to_lowercase());
    Ok(())
}

/// Adds a table of means for the metrics that no table shows.
pub fn show_every_metric(experiment: &mut Experiment) {
    let Experiment { metrics, tables, plots, .. } = experiment;
    let shows =
        |table: &View<_>, metric| table.metrics.is_empty() || table.metrics.contains(metric);
    let unshown = metrics.iter().filter(|metric| !tables.iter().any(|table| shows(table, metric)));
    let mut table = View { metrics: unshown.copied().collect(), ..View::new(TableKind::Means) };
    if table.metrics.is_empty() {
        return;
    }
    if let Some(first) = tables.first() {
        table.classifiers.clone_from(&first.classifiers);
        table.noise.clone_from(&first.noise);
    }
    let taken = tables.iter().map(|own| &own.name).chain(plots.iter().map(|own| &own.name));
    let taken = taken.map(|name| name.to_lowercase()).collect_vec();
    table.name = free_name("means", &taken);
    tables.push(table);
}

/// `stem`, with a number if that is `taken`.
fn free_name(stem: &str, taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    let mut names = [stem.to_owned()].into_iter().chain(numbered);
    names.find(|name| !taken.contains(name)).expect("some name is free")
}
