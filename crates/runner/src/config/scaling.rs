//! Flags that change an experiment's protocol.

use base::{Result, limits, refuse, unknown};
use records::Experiment;

const QUICK_BUDGET: usize = 4;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Scaling {
    /// One repeat and a small budget
    #[arg(long)]
    pub quick: bool,
    /// Repeats of the outer cross-validation
    #[arg(long, value_name = "N")]
    pub repeats: Option<u32>,
    /// Most sampler candidates tried per outer fold
    #[arg(long, value_name = "N")]
    pub budget: Option<u32>,
    /// A lower budget for the classifier with this label, such as MLP=4
    #[arg(long, value_name = "LABEL=N")]
    pub budget_for: Vec<ClassifierBudget>,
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
    pub fn arguments(&self) -> Vec<String> {
        let shared = [("--repeats", self.repeats), ("--budget", self.budget)]
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?.to_string()]));
        let own = self.budget_for.iter().map(|ClassifierBudget { label, budget }| {
            ["--budget-for".to_owned(), format!("{label}={budget}")]
        });
        let valued = shared.chain(own).flatten();
        self.quick.then(|| "--quick".to_owned()).into_iter().chain(valued).collect()
    }

    /// What sets a scaled run's folder apart, such as `-repeats2`.
    pub fn suffix(&self) -> String {
        let joined: String = self.arguments().iter().map(|part| part.replace("--", "-")).collect();
        joined.replace("-budget-for", "-budget-for-").replace(|c: char| !c.is_alphanumeric(), "-")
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

    pub(super) fn apply(&self, experiment: &mut Experiment) -> Result<()> {
        let Experiment { validation, tuning, classifiers, .. } = experiment;
        if self.quick {
            (validation.repeats, tuning.budget) = (1, tuning.budget.min(QUICK_BUDGET));
            for classifier in classifiers.iter_mut() {
                let quick = classifier.quick_budget.filter(|_| self.budget.is_none());
                classifier.budget = classifier.budget.into_iter().chain(quick).min();
            }
        }
        validation.repeats = self.repeats.map_or(validation.repeats, |repeats| repeats as usize);
        tuning.budget = self.budget.map_or(tuning.budget, |budget| budget as usize);
        for ClassifierBudget { label, budget } in &self.budget_for {
            let labels = || classifiers.iter().map(|classifier| &classifier.label);
            let Some(position) = labels().position(|known| known == label) else {
                return Err(unknown("classifier label", label, labels()).at("--budget-for"));
            };
            if *budget as usize > tuning.budget {
                refuse!(
                    "--budget-for {label}={budget} is above the experiment's budget of {}; raise that with --budget",
                    tuning.budget
                );
            }
            classifiers[position].budget = Some(*budget as usize);
        }
        Ok(())
    }
}
