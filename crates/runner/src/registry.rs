use base::params::About;
use base::{Result, refuse, unknown};
use classifiers::{Classifier, ClassifierEntry};
use records::Key;
use samplers::{Sampler, SamplerEntry};
use std::sync::Arc;

/// Loads methods that are written in Python, by `module:Class`.
pub trait Foreign: Send + Sync {
    fn sampler(&self, path: &str) -> Result<SamplerEntry>;
    fn classifier(&self, path: &str) -> Result<ClassifierEntry>;
    /// The program and arguments that start this command line again, for a Slurm job.
    fn command(&self) -> Vec<String>;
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
        Self { samplers: samplers::registry(), classifiers: classifiers::registry(), foreign: None }
    }

    /// Adds a sampler, or replaces the one of its name. `source` is all of its own code, by
    /// `include_str!`: cached results last until that changes.
    pub fn with_sampler<S: Sampler>(mut self, source: &str) -> Self {
        self.samplers.retain(|entry| entry.about.name != S::NAME);
        self.samplers.push(SamplerEntry::of::<S>(source));
        self
    }

    /// The same for a classifier.
    pub fn with_classifier<C: Classifier>(mut self, source: &str) -> Self {
        self.classifiers.retain(|entry| entry.about.name != C::NAME);
        self.classifiers.push(ClassifierEntry::of::<C>(source));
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

    fn foreign_for(&self, name: &str) -> Result<Option<&dyn Foreign>> {
        if name.contains(':') && self.foreign.is_none() {
            refuse!(
                "`{name}` is a Python method, and this program has no Python. Install the Python package \
                 (`pip install ./crates/python` in a checkout) and run this file with `python -m skewbench`"
            );
        }
        Ok(self.foreign.as_deref().filter(|_| name.contains(':')))
    }

    /// A hash of a method's code and that of the methods it is built from, found by their type names.
    pub(crate) fn fingerprint(&self, method: &About) -> Key {
        let all = || {
            self.samplers
                .iter()
                .map(|entry| &entry.about)
                .chain(self.classifiers.iter().map(|entry| &entry.about))
        };
        let (mut used, mut read) = (vec![method], 0);
        while let Some(user) = used.get(read) {
            let words: Vec<&str> = user.source.split(|c: char| !c.is_alphanumeric()).collect();
            let is_new = |other: &&About| {
                words.contains(&other.type_name)
                    && used.iter().all(|known| known.name != other.name)
            };
            used.extend(all().filter(is_new).collect::<Vec<_>>());
            read += 1;
        }
        Key::of(
            used.iter().flat_map(|about| [about.name.as_str(), &about.source]).collect::<String>(),
        )
    }
}

fn find<E: Clone>(what: &str, name: &str, entries: &[E], about: fn(&E) -> &About) -> Result<E> {
    let found = entries.iter().find(|entry| about(entry).name == name).cloned();
    found.ok_or_else(|| unknown(what, name, entries.iter().map(|entry| &about(entry).name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editing_a_sampler_changes_its_fingerprint_and_its_users_only() {
        let (before, mut after) = (Registry::builtin(), Registry::builtin());
        after
            .samplers
            .iter_mut()
            .find(|entry| entry.about.name == "smote")
            .unwrap()
            .about
            .source
            .push_str("// edited");
        let of = |registry: &Registry, name| {
            registry.fingerprint(&registry.sampler(name).unwrap().about)
        };
        for (name, changes) in [
            ("smote", true),
            ("smote-ipf", true),
            ("smote-enn", true),
            ("mc-ccr", false),
            ("adasyn", false),
        ] {
            assert_eq!(of(&before, name) != of(&after, name), changes, "{name}");
        }
    }

    #[test]
    fn a_registered_classifier_replaces_its_namesake_and_its_cells() {
        let (before, after) = (
            Registry::builtin(),
            Registry::builtin().with_classifier::<classifiers::Cart>("new code"),
        );
        let of =
            |registry: &Registry| registry.fingerprint(&registry.classifier("cart").unwrap().about);
        assert!(after.classifiers.len() == before.classifiers.len() && of(&before) != of(&after));
    }

    #[test]
    fn other_samplers_leave_a_fingerprint_alone() {
        let (all, mut fewer) = (Registry::builtin(), Registry::builtin());
        fewer.samplers.retain(|entry| entry.about.name == "mdo");
        assert_eq!(
            all.fingerprint(&fewer.samplers[0].about),
            fewer.fingerprint(&fewer.samplers[0].about)
        );
    }
}
