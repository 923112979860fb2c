//! The part of the results that one table or plot shows.

mod paired;

use crate::Comparison;
use crate::text::{self, count};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Design, Experiment, NoiseKind, Results, Scoring, SeriesId, View};

/// One metric, classifier and noise setting: a score for each data set and sampler.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub results: &'a Results,
    pub metric: Metric,
    pub classifier: usize,
    pub condition: usize,
}

/// What a view selects.
pub struct Selection<'a> {
    pub results: &'a Results,
    pub name: String,
    title: Option<String>,
    pub metrics: Vec<Metric>,
    pub classifiers: Vec<usize>,
    pub conditions: Vec<usize>,
    /// The sampler to compare with the others.
    pub reference: usize,
}

impl<'a> Selection<'a> {
    pub fn new<Kind>(results: &'a Results, view: &View<Kind>) -> Self {
        fn chosen<T: PartialEq>(wanted: &[T], all: impl Iterator<Item = T>) -> Vec<usize> {
            all.positions(|item| wanted.is_empty() || wanted.contains(&item)).collect()
        }
        let experiment = results.experiment();
        let named = experiment
            .samplers
            .iter()
            .position(|sampler| Some(&sampler.label) == view.reference.as_ref());
        Self {
            results,
            name: view.name.clone(),
            title: view.title.clone(),
            metrics: if view.metrics.is_empty() {
                experiment.metrics.clone()
            } else {
                view.metrics.clone()
            },
            classifiers: chosen(
                &view.classifiers,
                experiment.classifiers.iter().map(|classifier| classifier.label.clone()),
            ),
            conditions: chosen(
                &view.noise,
                experiment.noise.conditions().iter().map(|condition| condition.level),
            ),
            reference: named.or(experiment.ranked().first().copied()).unwrap_or(0),
        }
    }

    pub fn experiment(&self) -> &'a Experiment {
        self.results.experiment()
    }

    pub fn slice(&self, metric: Metric, classifier: usize, condition: usize) -> Slice<'a> {
        Slice { results: self.results, metric, classifier, condition }
    }

    pub fn slices(&self) -> Vec<Slice<'a>> {
        iproduct!(&self.metrics, &self.classifiers, &self.conditions)
            .map(|(&metric, &classifier, &condition)| self.slice(metric, classifier, condition))
            .collect()
    }

    /// The view's name, and whichever of these tell its files apart.
    pub fn file_stem(
        &self,
        metric: Option<Metric>,
        classifier: Option<usize>,
        condition: Option<usize>,
    ) -> String {
        let experiment = self.experiment();
        let slug = |classifier: usize| -> String {
            experiment.classifiers[classifier]
                .label
                .to_lowercase()
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .take(30)
                .collect()
        };
        let classifier = classifier.filter(|_| self.classifiers.len() > 1).map(|classifier| {
            match self.classifiers.iter().map(|&other| slug(other)).all_unique() {
                true => slug(classifier),
                false => format!("{}_{}", slug(classifier), classifier + 1),
            }
        });
        let condition = condition
            .filter(|_| self.conditions.len() > 1)
            .map(|condition| experiment.noise.conditions()[condition]);
        let noise = condition.map(|condition| {
            format!(
                "noise{}{}",
                condition.level,
                condition.classes.map(|classes| format!("in{classes}")).unwrap_or_default()
            )
        });
        let metric =
            metric.filter(|_| self.metrics.len() > 1).map(|metric| metric.name().to_owned());
        [Some(self.name.clone()), metric, classifier, noise].into_iter().flatten().join("-")
    }

    pub fn slice_stem(&self, slice: Slice) -> String {
        self.file_stem(Some(slice.metric), Some(slice.classifier), Some(slice.condition))
    }

    /// For a table that stacks classifiers and noise settings: those that vary, and then `name`.
    pub fn row_label(&self, classifier: usize, condition: usize, name: &str) -> String {
        let experiment = self.experiment();
        let classifier =
            (self.classifiers.len() > 1).then(|| experiment.classifiers[classifier].label.clone());
        let noise = (self.conditions.len() > 1).then(|| noise_label(experiment, condition));
        classifier.into_iter().chain(noise).chain([name.to_owned()]).join(", ")
    }

    /// The caption of such a table, which names what does not vary.
    pub fn summary_caption(&self, subject: &str) -> String {
        let experiment = self.experiment();
        let mut shown = match &experiment.datasets[..] {
            [only] => format!("{subject} on {}", only.name),
            several => format!("{subject} averaged over {}", count(several.len(), "data set")),
        };
        if let [classifier] = self.classifiers[..] {
            shown += &format!(" with {}", experiment.classifiers[classifier].label);
        }
        if let ([condition], false) = (&self.conditions[..], experiment.noise.levels == [0.0]) {
            shown += &format!(" at {}", noise_label(experiment, *condition));
        }
        self.caption(&shown, &self.classifiers)
    }

    /// The view's title, what is shown, and the protocol that was really run.
    pub fn caption(&self, shown: &str, classifiers: &[usize]) -> String {
        let title = self
            .title
            .as_ref()
            .map(|title| format!("{}. ", title.trim_end_matches('.')))
            .unwrap_or_default();
        format!("{title}{shown}. {}", protocol(self.results, classifiers))
    }
}

pub fn protocol(results: &Results, classifiers: &[usize]) -> String {
    let experiment = results.experiment();
    // A number that all classifiers share is given once.
    let per_classifier = |value: &dyn Fn(usize) -> usize, thing: &str| {
        let usual = classifiers.iter().map(|&classifier| value(classifier)).max().unwrap_or(0);
        let lower = classifiers.iter().filter(|&&classifier| value(classifier) != usual);
        let exceptions = lower
            .map(|&classifier| {
                format!("{} for {}", value(classifier), experiment.classifiers[classifier].label)
            })
            .join(", ");
        count(usual, thing)
            + &if exceptions.is_empty() { exceptions } else { format!(" ({exceptions})") }
    };
    let mut text = format!(
        "{} of {}",
        per_classifier(&|classifier| experiment.repeats(classifier), "repeat"),
        validation(experiment)
    );
    let per_fold = (0..experiment.samplers.len())
        .filter(|&sampler| experiment.scoring(sampler) == Scoring::PerFold)
        .map(|sampler| format!("“{}”", experiment.samplers[sampler].label))
        .collect_vec();
    match per_fold.len() {
        0 => {}
        count if count == experiment.samplers.len() => text += ", scored fold by fold",
        _ => text += &format!(" (scored fold by fold for {})", per_fold.join(", ")),
    }
    let tunes_samplers = experiment.samplers.iter().any(|sampler| sampler.is_tuned());
    if tunes_samplers
        || classifiers.iter().any(|&classifier| experiment.classifiers[classifier].is_tuned())
    {
        text += &format!(
            ", tuned on {} over {} inner folds",
            experiment.tuning_metric().title(),
            experiment.tuning.folds
        );
    }
    if tunes_samplers {
        text += &format!(
            " with a budget of {}",
            per_classifier(&|classifier| experiment.budget(classifier), "sampler candidate")
        );
    }
    match results.run.partial_of {
        Some(planned) => format!(
            "Partial run, {} of {planned} repeats finished: {text}.",
            experiment.validation.repeats
        ),
        None => text + ".",
    }
}

/// `10-fold cross-validation by group` or `a hold-out`.
fn validation(experiment: &Experiment) -> String {
    let folded = || experiment.datasets.iter().filter(|dataset| !dataset.design().is_hold_out());
    let folds = folded().map(|dataset| dataset.folds).sorted().dedup().join("- or ");
    if folds.is_empty() {
        return "a hold-out".to_owned();
    }
    let mut text = format!("{folds}-fold cross-validation");
    if folded().any(|dataset| dataset.design() == Design::FixedFolds) {
        text += " on fixed folds";
    }
    if folded().filter_map(|dataset| dataset.file.as_ref()).any(|file| file.group.is_some()) {
        text += " by group";
    }
    if experiment.has_hold_out() {
        text += " or a hold-out";
    }
    text
}

/// `5% noise`, `5% noise in 3 classes` or `no noise`.
pub fn noise_label(experiment: &Experiment, condition: usize) -> String {
    let condition = experiment.noise.conditions()[condition];
    let classes = condition
        .classes
        .map(|classes| format!(" in {classes} {}", if classes == 1 { "class" } else { "classes" }))
        .unwrap_or_default();
    let kind = match experiment.noise.kind {
        NoiseKind::Uniform => "noise",
        NoiseKind::Class => "class-dependent noise",
        NoiseKind::Feature => "feature-dependent noise",
        NoiseKind::Gaussian => "Gaussian feature noise",
    };
    format!(
        "{} {kind}{classes}",
        if condition.level == 0.0 { "no".to_owned() } else { text::percent(condition.level) }
    )
}

impl<'a> Slice<'a> {
    pub fn experiment(&self) -> &'a Experiment {
        self.results.experiment()
    }

    pub fn id(&self, dataset: usize, sampler: usize) -> SeriesId {
        SeriesId { dataset, sampler, classifier: self.classifier, condition: self.condition }
    }

    pub fn scores(&self, dataset: usize, sampler: usize) -> Option<Vec<f64>> {
        self.results.scores(self.id(dataset, sampler), self.metric)
    }

    pub fn mean(&self, dataset: usize, sampler: usize) -> Option<f64> {
        self.scores(dataset, sampler).map(|scores| stats::mean(&scores))
    }

    /// The value with the sign that makes higher better.
    pub fn merit(&self, value: f64) -> f64 {
        if self.metric.lower_is_better() { -value } else { value }
    }

    /// `with C5.0` or `with C5.0 at 5% noise`.
    pub fn setting(&self) -> String {
        let experiment = self.experiment();
        let noise = if experiment.noise.levels == [0.0] {
            String::new()
        } else {
            format!(" at {}", noise_label(experiment, self.condition))
        };
        format!("with {}{noise}", experiment.classifiers[self.classifier].label)
    }

    pub fn describe(&self) -> String {
        format!("{} {}", text::metric_with_unit(self.metric), self.setting())
    }

    /// The data sets on which all these samplers have a score.
    pub fn shared_datasets(&self, samplers: &[usize]) -> Vec<usize> {
        let is_whole = |&dataset: &usize| {
            samplers.iter().all(|&sampler| self.scores(dataset, sampler).is_some())
        };
        (0..self.experiment().datasets.len()).filter(is_whole).collect()
    }

    /// These samplers over their [`Self::shared_datasets`].
    pub fn comparison(&self, samplers: &[usize]) -> Option<Comparison> {
        self.comparison_on(&self.shared_datasets(samplers), samplers)
    }

    /// `None` unless there are two samplers and two data sets, with every score.
    pub fn comparison_on(&self, datasets: &[usize], samplers: &[usize]) -> Option<Comparison> {
        let row = |&dataset: &usize| -> Option<Vec<f64>> {
            samplers.iter().map(|&sampler| self.mean(dataset, sampler)).collect()
        };
        let scores = datasets.iter().map(row).collect::<Option<_>>()?;
        let methods = samplers
            .iter()
            .map(|&sampler| self.experiment().samplers[sampler].label.clone())
            .collect();
        Comparison::new(methods, scores, self.metric.lower_is_better(), Comparison::ROPE)
    }

    /// The first sampler's score minus the second's: over the data sets, or within the only one.
    pub fn difference(&self, pair: [usize; 2]) -> Option<stats::Estimate> {
        match self.experiment().datasets.len() {
            1 => self.paired_t(0, pair),
            _ => Some(self.comparison(&pair)?.mean_difference(0, 1)),
        }
    }
}
