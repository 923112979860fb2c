use serde::{Deserialize, Serialize};

/// A departure from a method's definition that the data forced, in a form that can be saved.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fallback {
    Sampler,
    Chance,
}

impl Fallback {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Sampler => "the sampler fell back on the rows of a member",
            Self::Chance => "the first tree was no better than chance, and was kept alone",
        }
    }
}
