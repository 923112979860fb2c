//! Flags that change an experiment's protocol.

use super::pipelines::Draft;
use base::{Result, limits, refuse, unknown};
use itertools::Itertools;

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
    pub budget_for: Vec<ClassifierBudget>,
    /// The seed of the folds and of every random draw
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i64>,
    /// Run only this one of the experiment's data sets. Can be repeated
    #[arg(long, value_name = "NAME")]
    pub dataset: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct ClassifierBudget {
    pub label: String,
    pub budget: u32,
}

impl std::str::FromStr for ClassifierBudget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.rsplit_once('=').and_then(|(label, budget)| {
            Some(Self { label: label.to_owned(), budget: budget.parse().ok()? })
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
        for ClassifierBudget { label, budget } in &self.budget_for {
            flags.push(("budget-for", Some(format!("{label}={budget}"))));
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

    /// What sets a scaled run's folder apart, such as `-repeats2`.
    pub fn suffix(&self) -> String {
        let part = |(name, value): (&str, Option<String>)| match value.unwrap_or_default() {
            value if matches!(name, "budget-for" | "dataset") => format!("-{name}-{value}"),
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
        let own = self.budget_for.iter().map(|own| ("budget", Some(own.budget), limits::BUDGET));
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
        for ClassifierBudget { label, budget } in &self.budget_for {
            let labels = |draft: &Draft| {
                [&draft.pipeline.classifier_label, &draft.pipeline.label].map(String::clone)
            };
            if !drafts.iter().flat_map(labels).contains(label) {
                let known = drafts.iter().flat_map(labels).unique();
                return Err(
                    unknown("classifier or pipeline label", label, known).at("--budget-for")
                );
            }
            if *budget as usize > most {
                refuse!(
                    "--budget-for {label}={budget} is above the experiment's budget of {most}; raise that with --budget"
                );
            }
            for draft in drafts.iter_mut().filter(|draft| labels(draft).contains(label)) {
                draft.budget = Some(*budget as usize);
            }
        }
        for draft in drafts {
            draft.pipeline.tuning.budget = most.min(draft.budget.unwrap_or(most));
        }
        Ok(())
    }
}
