//! What one of an experiment's `[[tables]]` or `[[plots]]` selects, and how its files are named.

use crate::protocol::{noise_label, protocol};
use crate::slice::Slice;
use crate::text::count;
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Experiment, Lineup, Results, View};

pub struct Selection<'a> {
    pub results: &'a Results,
    pub name: String,
    title: Option<String>,
    pub metrics: Vec<Metric>,
    pub lineups: Vec<Lineup>,
    pub conditions: Vec<usize>,
    /// All, but for the kinds of table that can be narrowed.
    pub datasets: Vec<usize>,
    reference: Option<String>,
}

/// A classifier's label as it stands in the names of files.
pub fn slug(label: &str) -> String {
    label.to_lowercase().chars().filter(char::is_ascii_alphanumeric).take(30).collect()
}

impl<'a> Selection<'a> {
    pub fn new<Kind>(results: &'a Results, view: &View<Kind>) -> Self {
        let experiment = results.experiment();
        let metrics = if view.metrics.is_empty() { &experiment.metrics } else { &view.metrics };
        let conditions = experiment.noise.conditions().into_iter();
        let is_chosen = |level: f64| view.noise.is_empty() || view.noise.contains(&level);
        let is_asked = |name| view.datasets.as_ref().is_none_or(|names| names.contains(name));
        Self {
            results,
            name: view.name.clone(),
            title: view.title.clone(),
            metrics: metrics.clone(),
            lineups: Lineup::of_view(experiment, view),
            conditions: conditions.positions(|condition| is_chosen(condition.level)).collect(),
            datasets: experiment.datasets.iter().positions(|info| is_asked(&info.name)).collect(),
            reference: view.reference.clone(),
        }
    }

    pub fn experiment(&self) -> &'a Experiment {
        self.results.experiment()
    }

    /// The place in a lineup of the pipeline to compare with the others.
    pub fn reference(&self, lineup: &Lineup) -> usize {
        self.named_reference(lineup).or(lineup.ranked.first().copied()).unwrap_or(0)
    }

    pub fn named_reference(&self, lineup: &Lineup) -> Option<usize> {
        self.reference.as_ref().and_then(|label| lineup.find(self.experiment(), label))
    }

    /// What captions call it.
    pub fn reference_label(&self) -> String {
        self.lineups.iter().map(|own| &own.labels[self.reference(own)]).unique().join(" or ")
    }

    /// What captions call the members of its lineups.
    pub fn noun(&self) -> &'static str {
        let are_samplers = self.lineups.iter().all(|own| noun(self.experiment(), own) == "sampler");
        if are_samplers { "sampler" } else { "pipeline" }
    }

    pub fn slice<'s>(&'s self, metric: Metric, lineup: &'s Lineup, condition: usize) -> Slice<'s> {
        Slice { results: self.results, metric, lineup, condition }
    }

    pub fn slices(&self) -> Vec<Slice<'_>> {
        iproduct!(&self.metrics, &self.lineups, &self.conditions)
            .map(|(&metric, lineup, &condition)| self.slice(metric, lineup, condition))
            .collect()
    }

    /// The view's name, and whichever of these tell its files apart.
    pub fn file_stem(
        &self,
        metric: Option<Metric>,
        lineup: Option<&Lineup>,
        condition: Option<usize>,
    ) -> String {
        let mut parts = vec![self.name.clone()];
        parts.extend(metric.filter(|_| self.metrics.len() > 1).map(|own| own.name().to_owned()));
        if let Some(lineup) = lineup.filter(|_| self.lineups.len() > 1) {
            let mut part = slug(lineup.name());
            if !self.lineups.iter().map(|own| slug(own.name())).all_unique() {
                let before =
                    self.experiment().classifier_labels().take_while(|own| *own != lineup.name());
                part += &format!("_{}", before.count() + 1);
            }
            parts.push(part);
        }
        if let Some(condition) = condition.filter(|_| self.conditions.len() > 1) {
            let condition = self.experiment().noise.conditions()[condition];
            let classes = condition.classes.map(|classes| format!("in{classes}"));
            parts.push(format!("noise{}{}", condition.level, classes.unwrap_or_default()));
        }
        parts.join("-")
    }

    pub fn slice_stem(&self, slice: Slice) -> String {
        self.file_stem(Some(slice.metric), Some(slice.lineup), Some(slice.condition))
    }

    /// For a table that stacks lineups and noise settings: those that vary, and then `name`.
    pub fn row_label(&self, lineup: &Lineup, condition: usize, name: &str) -> String {
        let classifier = (self.lineups.len() > 1).then(|| lineup.name().to_owned());
        let noise = (self.conditions.len() > 1).then(|| noise_label(self.experiment(), condition));
        classifier.into_iter().chain(noise).chain([name.to_owned()]).join(", ")
    }

    /// The caption of such a table, which names what does not vary.
    pub fn summary_caption(&self, subject: &str) -> String {
        let experiment = self.experiment();
        let mut shown = match self.datasets[..] {
            [only] => format!("{subject} on {}", experiment.datasets[only].name),
            ref several => format!("{subject} averaged over {}", count(several.len(), "data set")),
        };
        if let [lineup] = &self.lineups[..] {
            shown += &with_classifier(lineup);
        }
        if let [condition] = self.conditions[..] {
            shown += &at_noise(experiment, condition);
        }
        self.caption(&shown, &self.lineups)
    }

    /// The view's title, what is shown, and the protocol that was really run.
    pub fn caption<'l>(
        &self,
        shown: &str,
        lineups: impl IntoIterator<Item = &'l Lineup>,
    ) -> String {
        let title = self.title.as_ref().map(|title| format!("{}. ", title.trim_end_matches('.')));
        let pipelines = lineups.into_iter().flat_map(|own| &own.pipelines).copied().collect_vec();
        format!("{}{shown}. {}", title.unwrap_or_default(), protocol(&self.results.run, &pipelines))
    }
}

/// `sampler` if the lineup calls each pipeline by its sampler's label, and otherwise `pipeline`.
pub fn noun(experiment: &Experiment, lineup: &Lineup) -> &'static str {
    let samplers = lineup.pipelines.iter().map(|&own| &experiment.pipelines[own].sampler_label);
    if lineup.classifier.is_some() && samplers.eq(&lineup.labels) { "sampler" } else { "pipeline" }
}

/// ` with C5.0`, or nothing for several classifiers.
pub fn with_classifier(lineup: &Lineup) -> String {
    lineup.classifier.as_ref().map(|label| format!(" with {label}")).unwrap_or_default()
}

/// ` at 5% noise`, or nothing in an experiment without noise.
pub fn at_noise(experiment: &Experiment, condition: usize) -> String {
    match experiment.noise.levels == [0.0] {
        true => String::new(),
        false => format!(" at {}", noise_label(experiment, condition)),
    }
}
