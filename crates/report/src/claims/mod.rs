//! Judges an experiment's `[[claims]]`. docs/experiments.md has the rules.

mod kinds;
mod sample;

use crate::selection::Selection;
use itertools::{Itertools, iproduct};
use records::{Claim, Lineup, Results};
use sample::Sample;
use stats::ALPHA;
use std::fmt;

/// A smaller search is unfair to methods with large grids, so it judges nothing.
pub const FAIR_BUDGET: usize = 16;

pub struct Judgement<'a> {
    pub claim: &'a Claim,
    /// The claimants minus their rivals by the first metric, over all that the claim covers.
    pub effect: Option<String>,
    pub parts: Vec<Part>,
}

/// A claim for one metric, classifier and data set.
#[derive(Clone)]
pub struct Part {
    pub metric: metrics::Metric,
    /// `AvAcc with C5.0`.
    pub setting: String,
    pub evidence: String,
    pub outcome: Outcome,
    /// How far the evidence leans to the claim, for comparing parts of one kind.
    pub lead: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Outcome {
    Found,
    /// It may still be true, by less than the run can show.
    NotFound,
    Contradicted,
    NotJudged,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Holds,
    HoldsInPart,
    NotShown,
    DoesNotHold,
    NotJudged,
}

pub fn judge(results: &Results) -> Vec<Judgement<'_>> {
    results.experiment().claims.iter().map(|claim| Judgement::new(results, claim)).collect()
}

impl<'a> Judgement<'a> {
    fn new(results: &Results, claim: &'a Claim) -> Self {
        let selection = Selection::new(results, &claim.view());
        let experiment = results.experiment();
        let is_fair = |lineup: &&Lineup| {
            let mut pipelines = lineup.pipelines.iter().map(|&own| &experiment.pipelines[own]);
            pipelines.all(|own| !own.has_budget() || own.tuning.budget >= FAIR_BUDGET)
        };
        let mut together = selection.lineups.iter().filter(is_fair).collect_vec();
        if together.is_empty() {
            together.extend(&selection.lineups);
        }
        let groups = match claim.averaged {
            true => vec![together.clone()],
            false => selection.lineups.iter().map(|lineup| vec![lineup]).collect(),
        };
        let datasets = match claim.datasets.is_empty() {
            true => vec![None],
            false => claim.datasets.iter().map(Some).collect(),
        };
        let sample = |metric, lineups: &[&'_ Lineup], dataset| {
            let lineups = selection.lineups.iter().filter(|own| lineups.contains(own));
            Sample::new(&selection, claim, metric, lineups.collect(), dataset)
        };

        let settings = iproduct!(&groups, &selection.metrics, datasets).collect_vec();
        let count = settings.len() as f64;
        let part = |(lineups, &metric, dataset): (&Vec<&Lineup>, _, _)| {
            let sample = sample(metric, lineups, dataset);
            let (evidence, outcome, lead) = match kinds::test(claim.kind, &sample) {
                None => ("There are too few scores".to_owned(), Outcome::NotJudged, f64::MIN),
                Some(test) if !lineups.iter().all(is_fair) => {
                    let why = format!("The search had under {FAIR_BUDGET} candidates");
                    (format!("{}. {why}", test.evidence), Outcome::NotJudged, f64::MIN)
                }
                Some(test) if test.is_found => (test.evidence, Outcome::Found, test.lead),
                // Only evidence against a claim is adjusted for the number of its parts.
                Some(test) if test.p_against * count < ALPHA => {
                    (test.evidence, Outcome::Contradicted, test.lead)
                }
                Some(test) => (test.evidence, Outcome::NotFound, test.lead),
            };
            Part { metric, setting: sample.setting(), evidence, outcome, lead }
        };
        let whole = sample(selection.metrics[0], &together, None);
        let effect = whole.lead().filter(|_| claim.datasets.is_empty());
        Self {
            claim,
            effect: effect.map(|lead| format!("{}: {lead}", whole.setting())),
            parts: settings.into_iter().map(part).collect(),
        }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.parts)
    }
}

impl Verdict {
    pub fn of(parts: &[Part]) -> Self {
        let any = |outcome| parts.iter().any(|part| part.outcome == outcome);
        let falls_short = any(Outcome::NotFound) || any(Outcome::Contradicted);
        match any(Outcome::Found) {
            true if falls_short || any(Outcome::NotJudged) => Self::HoldsInPart,
            true => Self::Holds,
            false if any(Outcome::Contradicted) => Self::DoesNotHold,
            false if falls_short => Self::NotShown,
            false => Self::NotJudged,
        }
    }
}

/// `1 found, 3 not found`.
pub fn tally(parts: &[Part]) -> String {
    let all = [Outcome::Found, Outcome::NotFound, Outcome::Contradicted, Outcome::NotJudged];
    let counted = |outcome| {
        let count = parts.iter().filter(|part| part.outcome == outcome).count();
        (count > 0).then(|| format!("{count} {outcome}"))
    };
    all.into_iter().filter_map(counted).join(", ")
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Found => "found",
            Self::NotFound => "not found",
            Self::Contradicted => "contradicted",
            Self::NotJudged => "not judged",
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Holds => "holds",
            Self::HoldsInPart => "holds in part",
            Self::NotShown => "is not shown",
            Self::DoesNotHold => "does not hold",
            Self::NotJudged => "is not judged",
        })
    }
}
