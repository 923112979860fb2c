//! Flags that change an experiment's protocol.

use super::pipelines::Draft;
use base::{Result, limits, refuse, unknown};
use clap::Parser;
use itertools::Itertools;
use records::Pipeline;

const QUICK_BUDGET: usize = 4;
/// Characters of a folder's suffix, past which a hash stands for the rest.
const LONGEST_SUFFIX: usize = 100;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Scaling {
    /// One repeat and a small budget
    #[arg(long)]
    pub quick: bool,
    /// Repeats of the outer cross-validation
    #[arg(long, value_name = "N")]
    pub repeats: Option<u32>,
    /// Most candidates tried per outer fold
    #[arg(long, value_name = "N")]
    pub budget: Option<u32>,
    /// A lower budget for the classifier or pipeline with this label, such as MLP=4
    #[arg(long, value_name = "LABEL=N")]
    pub budget_for: Vec<Limit>,
    /// Fewer repeats for the classifier or pipeline with this label, such as MLP=2
    #[arg(long, value_name = "LABEL=N")]
    pub repeats_for: Vec<Limit>,
    /// The seed of the folds and of every random draw
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i64>,
    /// Run only this one of the experiment's data sets. Can be repeated
    #[arg(long, value_name = "NAME")]
    pub dataset: Vec<String>,
}

/// For the pipelines that have this label, or a classifier with it.
#[derive(Debug, Clone)]
pub struct Limit {
    pub label: String,
    pub most: u32,
}

impl std::str::FromStr for Limit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.rsplit_once('=').and_then(|(label, most)| {
            Some(Self { label: label.to_owned(), most: most.parse().ok()? })
        });
        parsed.ok_or("expected a classifier's label and a whole number, such as MLP=4")
    }
}

impl Scaling {
    /// Each flag's name, and its value if it takes one.
    fn flags(&self) -> Vec<(&'static str, Option<String>)> {
        let mut flags = Vec::from_iter(self.quick.then_some(("quick", None)));
        flags.extend(self.repeats.map(|repeats| ("repeats", Some(repeats.to_string()))));
        flags.extend(self.budget.map(|budget| ("budget", Some(budget.to_string()))));
        for (name, limits) in [("budget-for", &self.budget_for), ("repeats-for", &self.repeats_for)]
        {
            flags.extend(
                limits.iter().map(|own| (name, Some(format!("{}={}", own.label, own.most)))),
            );
        }
        flags.extend(self.seed.map(|seed| ("seed", Some(seed.to_string()))));
        let datasets = self.dataset.iter().sorted().dedup();
        flags.extend(datasets.map(|name| ("dataset", Some(name.clone()))));
        flags
    }

    pub fn arguments(&self) -> Vec<String> {
        let words = |(name, value): (&str, Option<String>)| [Some(format!("--{name}")), value];
        self.flags().into_iter().flat_map(words).flatten().collect()
    }

    /// From the arguments in a run's manifest, of which the first is the file's name.
    pub(crate) fn recorded(arguments: &[String]) -> Option<Self> {
        #[derive(Parser)]
        struct Flags {
            #[command(flatten)]
            scaling: Scaling,
        }
        Some(Flags::try_parse_from(arguments).ok()?.scaling)
    }

    /// What sets a scaled run's folder apart, such as `-repeats2`.
    pub fn suffix(&self) -> String {
        let part = |(name, value): (&str, Option<String>)| match value.unwrap_or_default() {
            value if matches!(name, "budget-for" | "repeats-for" | "dataset") => {
                format!("-{name}-{value}")
            }
            value => format!("-{name}{value}"),
        };
        let joined = self.flags().into_iter().map(part).join("");
        let suffix = joined.replace(|c: char| !c.is_alphanumeric(), "-");
        if suffix.len() <= LONGEST_SUFFIX {
            return suffix;
        }
        let start: String = suffix.chars().take(LONGEST_SUFFIX / 4).collect();
        format!("{start}-{}", &records::Key::of(joined).to_string()[..8])
    }

    pub(super) fn check(&self) -> Result<()> {
        let own = self.budget_for.iter().map(|own| ("budget", Some(own.most), limits::BUDGET));
        let own = own
            .chain(self.repeats_for.iter().map(|own| ("repeats", Some(own.most), limits::REPEATS)));
        let shared =
            [("repeats", self.repeats, limits::REPEATS), ("budget", self.budget, limits::BUDGET)];
        for (name, value, most) in shared.into_iter().chain(own) {
            if let Some(value) = value.filter(|&value| !(1..=most).contains(&(value as usize))) {
                refuse!("`{name}` must be at least 1, and its limit is {most}; it is {value}");
            }
        }
        Ok(())
    }

    /// The experiment's repeats, given the file's.
    pub(super) fn repeats(&self, written: usize) -> usize {
        self.repeats.map_or(if self.quick { 1 } else { written }, |repeats| repeats as usize)
    }

    /// The same for its budget.
    pub(super) fn budget(&self, written: usize) -> usize {
        let unflagged = if self.quick { written.min(QUICK_BUDGET) } else { written };
        self.budget.map_or(unflagged, |budget| budget as usize)
    }

    /// Lowers the experiment's budget, which each pipeline has so far, to that pipeline's own limit.
    pub(super) fn limit_budgets(&self, drafts: &mut [Draft]) -> Result<()> {
        let most = drafts[0].pipeline.tuning.budget;
        if self.quick && self.budget.is_none() {
            for draft in drafts.iter_mut() {
                draft.budget = draft.budget.into_iter().chain(draft.quick_budget).min();
            }
        }
        for limit in &self.budget_for {
            for draft in limit.select(drafts, "budget", most)? {
                draft.budget = Some(limit.most as usize);
            }
        }
        for draft in drafts {
            draft.pipeline.tuning.budget = most.min(draft.budget.unwrap_or(most));
        }
        Ok(())
    }

    /// `most` is the experiment's number of repeats.
    pub(super) fn limit_repeats(&self, drafts: &mut [Draft], most: usize) -> Result<()> {
        for limit in &self.repeats_for {
            for draft in limit.select(drafts, "repeats", most)? {
                draft.pipeline.repeats = Some(limit.most as usize);
            }
        }
        Ok(())
    }
}

impl Limit {
    /// The pipelines that it applies to. `what` is limited to `allowed` for the whole experiment.
    fn select<'d, 'a>(
        &self,
        drafts: &'d mut [Draft<'a>],
        what: &str,
        allowed: usize,
    ) -> Result<Vec<&'d mut Draft<'a>>> {
        let Self { label, most } = self;
        let labels = |draft: &Draft| {
            let Pipeline { classifier_label, label, sweep, .. } = &draft.pipeline;
            let swept = sweep.iter().map(|sweep| &sweep.of);
            [classifier_label, label].into_iter().chain(swept).cloned().collect_vec()
        };
        if !drafts.iter().flat_map(labels).contains(label) {
            let known = drafts.iter().flat_map(labels).unique();
            let error = unknown("classifier or pipeline label", label, known);
            return Err(error.at(format!("--{what}-for")));
        }
        if *most as usize > allowed {
            refuse!(
                "--{what}-for {label}={most} is above the experiment's {what} of {allowed}; raise that with --{what}"
            );
        }
        Ok(drafts.iter_mut().filter(|draft| labels(draft).contains(label)).collect())
    }
}
