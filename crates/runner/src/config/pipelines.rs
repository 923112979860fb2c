//! `[[pipelines]]`, and the shorthand that crosses `[[samplers]]` with `[[classifiers]]`.

use super::entry::{Entry, Presets, Role};
use super::layers::{Layers, Place};
use super::rule::{self, CALIBRATION, CLASS_WEIGHT, DECISION, Rule};
use super::{ensemble, sweep};
use crate::Registry;
use base::params::About;
use base::{Result, Scale, limits};
use itertools::{Itertools, iproduct};
use records::{Pipeline, Scoring, Stage, Tuning};

/// What a pipeline can set for itself, and a sampler through `with`.
const SETTINGS: [&str; 7] =
    ["scale", "gaps", "scoring", "tuning_metric", CLASS_WEIGHT, CALIBRATION, DECISION];
/// Those of them that a classifier can set too.
const CLASSIFIER_SETTINGS: [&str; 3] = [CLASS_WEIGHT, CALIBRATION, DECISION];
const LIMITS: [&str; 3] = ["repeats", "budget", "quick_budget"];

/// What holds for every pipeline that does not say otherwise.
pub struct Protocol {
    pub scale: Scale,
    pub scoring: Scoring,
    pub tuning: Tuning,
}

/// A pipeline as its file has it, before the run flags.
#[derive(Clone)]
pub struct Draft<'a> {
    pub pipeline: Pipeline,
    /// Whether it comes from `[[samplers]]` and `[[classifiers]]`.
    pub is_crossed: bool,
    /// Limits on the experiment's budget: always, and in a `--quick` run.
    pub budget: Option<usize>,
    pub quick_budget: Option<usize>,
    /// Where each stage is written, and the label.
    pub stage_places: Vec<Place<'a>>,
    label_place: Place<'a>,
}

pub struct Reader<'a> {
    layers: &'a Layers,
    registry: &'a Registry,
    presets: Presets<'a>,
}

#[derive(Clone)]
struct Method<'a> {
    label: String,
    about: About,
    stage: Stage,
    /// Only a classifier's entry has any.
    rule: Rule,
    /// The parameter that it sweeps.
    sweep: Option<String>,
    entry: Entry<'a>,
}

/// The samplers of a pipeline, and the entry that holds its label and `ranked`.
pub struct Resampling<'a> {
    pub label: String,
    samplers: Vec<Method<'a>>,
    settings: Entry<'a>,
    pub entry: Entry<'a>,
}

impl<'a> Resampling<'a> {
    /// For an entry that holds its settings itself.
    fn new(samplers: Vec<Method<'a>>, entry: Entry<'a>) -> Self {
        let label = match samplers.is_empty() {
            true => "none".to_owned(),
            false => samplers.iter().map(|method| &method.label).join("+"),
        };
        Self { label, samplers, settings: entry.clone(), entry }
    }

    /// `none` alone is no stage at all. Before another sampler it stays, as it changes that one's seed.
    fn methods(&self) -> &[Method<'a>] {
        match &self.samplers[..] {
            [only] if only.stage.name == "none" => &[],
            samplers => samplers,
        }
    }

    pub fn stages(&self) -> Vec<Stage> {
        self.methods().iter().map(|method| method.stage.clone()).collect()
    }
}

impl<'a> Reader<'a> {
    pub fn new(layers: &'a Layers, registry: &'a Registry, presets: &toml::Table) -> Result<Self> {
        let mut entries = Presets::new();
        for (name, value) in presets {
            let place = layers.place(&format!("presets.{name}"));
            let table = value.as_table().ok_or_else(|| place.error("a preset is a table"))?;
            place.require(!table.contains_key("preset"), || {
                "a preset cannot start from another".to_owned()
            })?;
            entries.insert(name.clone(), Entry::new(place, table));
        }
        Ok(Self { layers, registry, presets: entries })
    }

    fn entries(&self, list: &str) -> Result<Vec<Entry<'a>>> {
        let entries = self.layers.entries(list);
        self.layers.place(list).require(entries.len() <= limits::METHODS, || {
            format!("`{list}` has {} entries, past the limit of {}", entries.len(), limits::METHODS)
        })?;
        let entry = |(place, table)| Entry::new(place, table).with_preset(&self.presets);
        entries.into_iter().map(entry).collect()
    }

    fn method(&self, mut entry: Entry<'a>, role: Role, own_keys: &[&str]) -> Result<Method<'a>> {
        let mut about = entry.about(self.registry, role)?;
        if Registry::takes_sampler(&about) {
            about = ensemble::take_sampler(&mut entry, &about, self.registry, &self.presets)?;
        }
        let rule = match role {
            Role::Classifier => Rule::take(&mut entry, Some(&about))?,
            Role::Sampler => Rule::default(),
        };
        let sweep = sweep::take(&mut entry, &about)?;
        let stage = entry.stage(&about, &[&["label"], own_keys].concat())?;
        let label = entry.get("label")?.unwrap_or_else(|| stage.short_name().to_owned());
        Ok(Method { label, about, stage, rule, sweep, entry })
    }

    /// The samplers under a key of `entry`.
    fn samplers(&self, entry: &Entry<'a>, key: &str) -> Result<Vec<Method<'a>>> {
        let entries = entry.methods(key, &self.presets)?;
        entries.into_iter().map(|entry| self.method(entry, Role::Sampler, &[])).collect()
    }

    /// Every pipeline: each sampler with each classifier, and then those that are written out.
    pub fn pipelines(&self, protocol: &Protocol) -> Result<Vec<Draft<'a>>> {
        let classifiers = self.classifiers()?;
        let mut drafts = self.crossed(&classifiers, protocol)?;
        for entry in self.entries("pipelines")? {
            drafts.extend(self.written(entry, &classifiers, protocol)?);
        }
        self.layers.place("pipelines").require(!drafts.is_empty(), || {
            "there is nothing to run: add [[pipelines]], or [[samplers]] and [[classifiers]]".into()
        })?;
        self.layers.place("pipelines").require(drafts.len() <= limits::METHODS.pow(2), || {
            format!(
                "there are {} pipelines, past the limit of {}",
                drafts.len(),
                limits::METHODS.pow(2)
            )
        })?;
        let labels = drafts.iter().map(|draft| (&draft.pipeline.label, draft.label_place.clone()));
        check_labels("pipelines", labels)?;
        Ok(drafts)
    }

    /// The entries of `[[samplers]]`.
    pub fn resamplings(&self) -> Result<Vec<Resampling<'a>>> {
        let mut resamplings = Vec::new();
        for entry in self.entries("samplers")? {
            let own_keys = ["ranked", "then", "with"];
            let mut samplers = vec![self.method(entry.clone(), Role::Sampler, &own_keys)?];
            samplers.extend(self.samplers(&entry, "then")?);
            let settings = entry.table("with")?;
            settings.refuse_others("key of `with`", &SETTINGS)?;
            let names = samplers.iter().map(|method| method.stage.short_name()).join("+");
            let label = entry.get("label")?.unwrap_or(names);
            resamplings.push(Resampling { label, samplers, settings, entry });
        }
        let labels = resamplings.iter().map(|own| (&own.label, own.entry.place_of("label")));
        check_labels("samplers", labels)?;
        Ok(resamplings)
    }

    /// The entries of `[[classifiers]]`.
    fn classifiers(&self) -> Result<Vec<Method<'a>>> {
        let entries = self.entries("classifiers")?.into_iter();
        let classifiers: Vec<Method> =
            entries.map(|entry| self.method(entry, Role::Classifier, &LIMITS)).try_collect()?;
        let labels = classifiers.iter().map(|own| (&own.label, own.entry.place_of("label")));
        check_labels("classifiers", labels)?;
        Ok(classifiers)
    }

    fn crossed(&self, classifiers: &[Method<'a>], protocol: &Protocol) -> Result<Vec<Draft<'a>>> {
        let mut resamplings = self.resamplings()?;
        let place = self.layers.place("samplers");
        place.require(resamplings.is_empty() || !classifiers.is_empty(), || {
            "`classifiers` is empty, and each sampler runs with each classifier. Add [[classifiers]], or write [[pipelines]] instead".to_owned()
        })?;
        if resamplings.is_empty() {
            let entry = Entry::new(place, &toml::Table::new());
            resamplings.push(Resampling::new(Vec::new(), entry));
        }

        let mut drafts = Vec::new();
        for (resampling, classifier) in iproduct!(&resamplings, classifiers) {
            let mut draft = Draft::new(resampling, classifier, protocol)?;
            draft.pipeline.label = format!("{} + {}", resampling.label, classifier.label);
            draft.pipeline.tuning.budgets_classifier = false;
            draft.is_crossed = true;
            drafts.extend(draft.swept(resampling, classifier)?);
        }
        Ok(drafts)
    }

    /// An entry of `[[pipelines]]`. `listed` are those of `[[classifiers]]`.
    fn written(
        &self,
        entry: Entry<'a>,
        listed: &[Method],
        protocol: &Protocol,
    ) -> Result<Vec<Draft<'a>>> {
        let keys = [&["label", "sampler", "classifier", "ranked"], &SETTINGS[..], &LIMITS].concat();
        entry.refuse_others("key of a pipeline", &keys)?;
        let samplers = self.samplers(&entry, "sampler")?;
        let Ok([classifier]) = <[Entry; 1]>::try_from(entry.methods("classifier", &self.presets)?)
        else {
            return Err(entry.place_of("classifier").error("a pipeline needs one `classifier`"));
        };
        let mut classifier = self.method(classifier, Role::Classifier, &LIMITS)?;
        // The same classifier under the same label puts the pipeline in that classifier's tables.
        let same = listed
            .iter()
            .find(|other| other.stage == classifier.stage && other.rule == classifier.rule);
        if let Some(same) = same.filter(|_| !classifier.entry.has("label")) {
            classifier.label.clone_from(&same.label);
        }
        let resampling = Resampling::new(samplers, entry);

        let mut draft = Draft::new(&resampling, &classifier, protocol)?;
        let mut parts = resampling.samplers.iter().map(|method| method.label.clone()).collect_vec();
        parts.push(classifier.label.clone());
        for key in CLASSIFIER_SETTINGS {
            let value = resampling.entry.get::<toml::Value>(key)?;
            parts.extend(value.and_then(|value| rule::words(key, &value)));
        }
        draft.pipeline.label = resampling.entry.get("label")?.unwrap_or(parts.join(" + "));
        draft.swept(&resampling, &classifier)
    }
}

impl<'a> Draft<'a> {
    fn new(
        resampling: &Resampling<'a>,
        classifier: &Method<'a>,
        protocol: &Protocol,
    ) -> Result<Self> {
        let entry = &resampling.entry;
        let mut settings = resampling.settings.clone();
        let rule = Rule::take(&mut settings, None)?;
        let settings = &settings;
        let mut stage = classifier.stage.clone();
        for key in CLASSIFIER_SETTINGS.into_iter().filter(|key| resampling.settings.has(key)) {
            let default = classifier.about.defaults().remove(key);
            let is_default = stage.grid.get(key).is_none_or(|own| own == default.as_slice());
            let label = &classifier.label;
            resampling
                .settings
                .place_of(key)
                .require(is_default && !classifier.rule.sets(key), || {
                    format!("the classifier `{label}` sets `{key}` too; set it in one place")
                })?;
            settings.set_parameter(key, &classifier.about, &mut stage)?;
        }
        let limit = |key| if settings.has(key) { settings } else { &classifier.entry }.limit(key);
        let metric = settings.get("tuning_metric")?.unwrap_or(protocol.tuning.metric);
        let Rule { class_weights, calibration, decision } = rule.or(classifier.rule.clone());
        let pipeline = Pipeline {
            class_weights,
            calibration,
            decision,
            sampler_label: resampling.label.clone(),
            classifier_label: classifier.label.clone(),
            ranked: entry.get("ranked")?.unwrap_or(true),
            repeats: limit("repeats")?,
            scale: settings.get("scale")?.unwrap_or(protocol.scale),
            gaps: settings.get("gaps")?,
            scoring: settings.get("scoring")?.unwrap_or(protocol.scoring),
            tuning: Tuning { metric, ..protocol.tuning },
            ..Pipeline::new(resampling.stages(), stage)
        };
        let methods = resampling.methods().iter().chain([classifier]);
        Ok(Self {
            budget: limit("budget")?,
            quick_budget: limit("quick_budget")?,
            stage_places: methods.map(|method| method.entry.place.clone()).collect(),
            label_place: entry.place_of("label"),
            is_crossed: false,
            pipeline,
        })
    }

    /// Itself, or a pipeline for each value that one of its methods sweeps.
    fn swept(self, resampling: &Resampling, classifier: &Method) -> Result<Vec<Self>> {
        let methods = resampling.methods().iter().chain([classifier]);
        sweep::expand(self, &methods.map(|method| method.sweep.as_ref()).collect_vec())
    }
}

fn check_labels<'a>(
    what: &str,
    labels: impl Iterator<Item = (&'a String, Place<'a>)>,
) -> Result<()> {
    let labels = labels.collect_vec();
    if let Some((_, place)) = labels.iter().find(|(label, _)| label.trim().is_empty()) {
        return Err(place.error("a label cannot be empty"));
    }
    match labels.into_iter().duplicates_by(|(label, _)| *label).next() {
        Some((label, place)) => {
            Err(place.error(format!("two {what} are labelled `{label}`; give one its own `label`")))
        }
        None => Ok(()),
    }
}
