use super::{AUTO, Kind, Param, Parameters, Reference, Settings};
use crate::{Result, unknown};
use std::any::TypeId;
use std::sync::Arc;

type Check = dyn Fn(&Settings) -> Result<()> + Send + Sync;

/// What a registry knows of a sampler or classifier, apart from how to run it.
#[derive(Clone)]
pub struct About {
    /// As written in experiment files: `mc-ccr`.
    pub name: String,
    /// As written in papers: `MC-CCR`.
    pub title: String,
    pub summary: String,
    /// The paper that defines the method.
    pub reference: Option<Reference>,
    pub params: Vec<Param>,
    /// The Rust type, by which other methods' sources refer to this one.
    pub type_name: &'static str,
    /// Tells it from an outside method that has taken its name. A Python method has none.
    pub type_id: Option<TypeId>,
    /// The method's own code, or anything else that changes when it does. Part of cache keys.
    pub source: String,
    /// Refuses values that are valid one by one but not together.
    pub check: Arc<Check>,
}

impl About {
    pub fn of<P: Parameters>(
        name: &str,
        title: &str,
        source: &str,
        check: fn(&Settings) -> Result<()>,
    ) -> Self {
        let first_paragraph =
            P::DOC.iter().map(|line| line.trim()).take_while(|line| !line.is_empty());
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            summary: first_paragraph.collect::<Vec<_>>().join(" "),
            reference: None,
            params: P::describe(),
            type_name: P::TYPE_NAME,
            type_id: Some(TypeId::of::<P>()),
            source: source.to_owned(),
            check: Arc::new(check),
        }
    }

    /// A method that is not written in Rust, named `module:Class`. Its parameters are passed on
    /// unchecked, and `fingerprint` is anything that changes when its code does.
    pub fn foreign(path: &str, params: &[String], fingerprint: &str) -> Self {
        let param = |name: &String| Param {
            name: name.clone(),
            kind: Kind::Any,
            default: AUTO.into(),
            help: String::new(),
        };
        Self {
            name: path.to_owned(),
            title: path.to_owned(),
            summary: String::new(),
            reference: None,
            params: params.iter().map(param).collect(),
            type_name: "",
            type_id: None,
            source: fingerprint.to_owned(),
            check: Arc::new(|_| Ok(())),
        }
    }

    pub fn is_foreign_name(name: &str) -> bool {
        name.contains(':')
    }

    /// Whether it came from [`About::foreign`].
    pub fn is_foreign(&self) -> bool {
        self.type_id.is_none()
    }

    pub fn with_reference(self, reference: Option<Reference>) -> Self {
        Self { reference, ..self }
    }

    pub fn param(&self, name: &str) -> Result<&Param> {
        let names = self.params.iter().map(|param| &param.name);
        let named = |name: &str| self.params.iter().find(|param| param.name == name);
        // A Python method that takes any keyword says so with a parameter named `*`.
        let found = named(name).or_else(|| named("*"));
        found.ok_or_else(|| unknown(&format!("{} parameter", self.name), name, names))
    }

    /// Parameters of [`Kind::Any`] have none here: left out, they take the method's own.
    pub fn defaults(&self) -> Settings {
        let known = self.params.iter().filter(|param| param.kind != Kind::Any);
        known.map(|param| (param.name.clone(), param.default.clone())).collect()
    }

    /// Validates `given` and fills in the defaults.
    pub fn resolve(&self, given: &Settings) -> Result<Settings> {
        let mut settings = self.defaults();
        for (name, value) in given {
            settings.insert(name.clone(), self.param(name)?.accept(value)?);
        }
        (self.check)(&settings)?;
        Ok(settings)
    }
}
