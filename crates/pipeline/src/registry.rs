//! Methods by name.

use base::params::About;
use base::{Result, refuse, unknown};
use classifiers::{Classifier, ClassifierEntry};
use records::Stage;
use samplers::{Sampler, SamplerEntry};
use std::path::Path;
use std::sync::Arc;

/// Loads methods that are written in Python, by `module:Class`.
pub trait Foreign: Send + Sync {
    fn sampler(&self, path: &str) -> Result<SamplerEntry>;
    fn classifier(&self, path: &str) -> Result<ClassifierEntry>;
    /// The program and arguments that start this command line again, for a Slurm job.
    fn command(&self) -> Vec<String>;
    /// Sends what the methods write to a file whose path starts with `stem`.
    fn log_to(&self, _stem: &Path) {}
}

/// All of an outside method's own code, by `include_str!`: its file, or an array of that and its
/// helper files.
pub trait Source {
    fn text(self) -> String;
}

impl<T: AsRef<str> + ?Sized> Source for &T {
    fn text(self) -> String {
        self.as_ref().to_owned()
    }
}

impl<const FILES: usize> Source for [&str; FILES] {
    fn text(self) -> String {
        self.join("\n")
    }
}

/// Every method that experiment files can name.
#[derive(Clone)]
pub struct Registry {
    pub samplers: Vec<SamplerEntry>,
    pub classifiers: Vec<ClassifierEntry>,
    pub foreign: Option<Arc<dyn Foreign>>,
}

impl Registry {
    pub fn builtin() -> Self {
        let classifiers = [classifiers::registry(), ensembles::registry()].concat();
        Self { samplers: samplers::registry(), classifiers, foreign: None }
    }

    /// Adds a sampler, or replaces the one of its name. `source` is its file, by `include_str!`, or
    /// an array of that and its helper files. Cached results last until their code changes, or the
    /// method's output on a small probe.
    pub fn with_sampler<S: Sampler>(mut self, source: impl Source) -> Self {
        self.samplers.retain(|entry| entry.about.name != S::NAME);
        self.samplers.push(SamplerEntry::of::<S>(&source.text()));
        self
    }

    /// The same for a classifier.
    pub fn with_classifier<C: Classifier>(mut self, source: impl Source) -> Self {
        self.classifiers.retain(|entry| entry.about.name != C::NAME);
        self.classifiers.push(ClassifierEntry::of::<C>(&source.text()));
        self
    }

    pub fn sampler(&self, name: &str) -> Result<SamplerEntry> {
        match self.foreign_for(name)? {
            Some(foreign) => foreign.sampler(name),
            None => find("sampler", name, &self.samplers, |entry| &entry.about),
        }
    }

    pub fn classifier(&self, name: &str) -> Result<ClassifierEntry> {
        match self.foreign_for(name)? {
            Some(foreign) => foreign.classifier(name),
            None => find("classifier", name, &self.classifiers, |entry| &entry.about),
        }
    }

    /// Whether a method is an ensemble that runs a sampler.
    pub fn takes_sampler(about: &About) -> bool {
        ensembles::takes_sampler(about)
    }

    /// The classifier of a stage. If that is an ensemble, it runs the samplers that the stage names
    /// as this registry has them, and those are given too.
    pub fn classifier_of(&self, stage: &Stage) -> Result<(ClassifierEntry, Vec<SamplerEntry>)> {
        let entry = self.classifier(&stage.name)?;
        if !Self::takes_sampler(&entry.about) {
            return Ok((entry, Vec::new()));
        }
        let default = entry.about.param(base::params::SAMPLER)?.default.to_string();
        let mut names: Vec<&String> = stage.sampler_names().collect();
        if names.is_empty() {
            names.push(&default);
        }
        let samplers = names.into_iter().map(|name| self.sampler(name));
        let samplers: Vec<SamplerEntry> = samplers.collect::<Result<_>>()?;
        let keys: Vec<&String> = stage.grid.keys().collect();
        Ok((ensembles::around(&entry.about, &samplers, &keys)?, samplers))
    }

    fn foreign_for(&self, name: &str) -> Result<Option<&dyn Foreign>> {
        if About::is_foreign_name(name) && self.foreign.is_none() {
            refuse!(
                "`{name}` is a Python method, and this program has no Python. Install the Python package \
                 (`pip install ./crates/python` in a checkout) and run this file with `python -m skewbench`"
            );
        }
        Ok(self.foreign.as_deref().filter(|_| About::is_foreign_name(name)))
    }

    /// Those of the methods that are written in Rust.
    pub fn abouts(&self) -> impl Iterator<Item = &About> {
        let samplers = self.samplers.iter().map(|entry| &entry.about);
        samplers.chain(self.classifiers.iter().map(|entry| &entry.about))
    }
}

fn find<E: Clone>(what: &str, name: &str, entries: &[E], about: fn(&E) -> &About) -> Result<E> {
    let found = entries.iter().find(|entry| about(entry).name == name).cloned();
    found.ok_or_else(|| unknown(what, name, entries.iter().map(|entry| &about(entry).name)))
}
