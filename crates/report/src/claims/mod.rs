//! Judges an experiment's `[[claims]]`. docs/experiments.md has the rules.

mod kinds;
mod sample;

use crate::selection::Selection;
use itertools::{Itertools, iproduct};
use kinds::Test;
use records::{Claim, Lineup, Results};
use sample::Sample;
use stats::{ALPHA, binomial_tail};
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
    p_for: f64,
    p_against: f64,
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

        let settings = iproduct!(&groups, &selection.metrics, datasets);
        let part = |(lineups, &metric, dataset): (&Vec<&Lineup>, _, _)| {
            let sample = sample(metric, lineups, dataset);
            let unjudged = |evidence: String| Part {
                metric,
                setting: sample.setting(),
                evidence,
                outcome: Outcome::NotJudged,
                lead: f64::MIN,
                p_for: 1.0,
                p_against: 1.0,
            };
            match kinds::test(claim.kind, &sample) {
                None => unjudged("There are too few scores".to_owned()),
                Some(Test { evidence, .. }) if !lineups.iter().all(is_fair) => {
                    unjudged(format!("{evidence}. The search had under {FAIR_BUDGET} candidates"))
                }
                Some(Test { evidence, p_for, p_against, lead }) => Part {
                    outcome: Outcome::NotFound,
                    lead,
                    p_for,
                    p_against,
                    ..unjudged(evidence)
                },
            }
        };
        let whole = sample(selection.metrics[0], &together, None);
        let effect = whole.lead().filter(|_| claim.datasets.is_empty());
        Self {
            claim,
            effect: effect.map(|lead| format!("{}: {lead}", whole.setting())),
            parts: weigh(settings.map(part).collect()),
        }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.parts)
    }
}

/// Gives the parts of one verdict their outcomes. Among many, chance alone would find a few, and
/// contradict a few.
pub fn weigh(mut parts: Vec<Part>) -> Vec<Part> {
    let mut judged = parts.iter_mut().filter(|own| own.outcome != Outcome::NotJudged).collect_vec();
    let count = judged.len();
    let favourable = judged.iter().filter(|own| own.is_favourable()).count();
    let are_many = binomial_tail(favourable, count, ALPHA / 2.0) < ALPHA;
    for part in &mut judged {
        let stands_alone = |p: f64| p * (count as f64) < ALPHA;
        part.outcome = if stands_alone(part.p_for) || (are_many && part.is_favourable()) {
            Outcome::Found
        } else if stands_alone(part.p_against) {
            Outcome::Contradicted
        } else {
            Outcome::NotFound
        };
    }
    parts
}

impl Part {
    /// Whether it would be found if it were the only part.
    pub fn is_favourable(&self) -> bool {
        self.p_for < ALPHA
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Of twenty parts, whose first ones have these p-values for and against.
    fn tally_of(p_values: &[[f64; 2]]) -> String {
        let part = |number: usize| {
            let [p_for, p_against] = p_values.get(number).copied().unwrap_or([1.0; 2]);
            Part {
                metric: metrics::Metric::AvAcc,
                setting: String::new(),
                evidence: String::new(),
                outcome: Outcome::NotFound,
                lead: 0.0,
                p_for,
                p_against,
            }
        };
        tally(&weigh((0..20).map(part).collect()))
    }

    #[test]
    fn what_chance_gives_among_many_parts_counts_for_nothing() {
        assert_eq!(tally_of(&[[0.04, 1.0], [0.04, 1.0], [1.0, 0.04]]), "20 not found");
        assert_eq!(tally_of(&[[0.04, 1.0]; 3]), "3 found, 17 not found");
        let strong = [[0.002, 1.0], [1.0, 0.002]];
        assert_eq!(tally_of(&strong), "1 found, 18 not found, 1 contradicted");
    }
}
