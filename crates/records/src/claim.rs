//! What an experiment is meant to show, stated so that its results can judge it.

use crate::View;
use metrics::Metric;
use serde::{Deserialize, Serialize};

/// An entry of `[[claims]]`. An empty list selects everything that the experiment has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// In its author's words.
    pub says: String,
    /// A heading that claims of several experiments can share.
    pub topic: Option<String>,
    pub kind: ClaimKind,
    /// Labels of pipelines or samplers. Several are averaged.
    pub of: Vec<String>,
    /// By default the other ranked ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub against: Vec<String>,
    #[serde(default)]
    pub measure: Measure,
    /// The claim has a part for each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<Metric>,
    /// A part for each, unless they are `averaged`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classifiers: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub averaged: bool,
    /// Levels, which are taken together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noise: Vec<f64>,
    /// A part for each. Left out, one part covers all data sets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub datasets: Vec<String>,
}

/// What is claimed for `of`, against the rivals.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimKind {
    /// A better mean than the rivals have together.
    Beats,
    /// A mean that is clearly within one point of that.
    Similar,
    /// A better mean than each rival.
    Best,
    /// A better average rank than each rival.
    RanksFirst,
    /// Significantly so, by Shaffer's test, under every noise setting.
    SignificantlyBetter,
    /// More significant wins than losses on single data sets.
    WinsMost,
    /// On most data sets the best score is among `of`.
    Peaks,
}

/// What is compared. The last two follow the noise level, or the number of noisy classes if that varies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    #[default]
    Score,
    /// The score under the most noise minus that under the least.
    Change,
    /// The change over the second half of that range minus the change over the first.
    Bend,
}

impl Claim {
    /// A view that selects what it is about.
    pub fn view(&self) -> View<()> {
        View {
            metrics: self.metrics.clone(),
            classifiers: self.classifiers.clone(),
            noise: self.noise.clone(),
            ..View::new(())
        }
    }
}

impl ClaimKind {
    /// Whether `of` can be a group.
    pub fn takes_several(self) -> bool {
        matches!(self, Self::Beats | Self::Similar | Self::Peaks)
    }

    /// Whether it rests on tests of the scores themselves, and so on no other [`Measure`].
    pub fn needs_scores(self) -> bool {
        matches!(self, Self::SignificantlyBetter | Self::WinsMost)
    }
}
