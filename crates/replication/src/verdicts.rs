//! The verdicts that the results folders give, gathered by the papers' questions.

use base::{Result, refuse};
use itertools::Itertools;
use records::{Folder, Results};
use report::claims::{self, Outcome, Part, Verdict};
use serde::Serialize;

/// One claim of one folder.
pub struct Judged {
    folder: String,
    says: String,
    topic: Option<String>,
    effect: Option<String>,
    parts: Vec<Part>,
}

/// A row of a table of verdicts.
#[derive(Serialize)]
pub struct Row {
    says: String,
    /// The first claim's main effect, or else its only part's evidence.
    effect: String,
    folders: Vec<String>,
    tally: String,
    verdict: String,
}

/// A finished run under `results/`.
pub fn open(name: &str) -> Result<Results> {
    let results = Folder::open(&crate::checkout("results").join(name))?.results()?;
    let experiment = results.experiment();
    let lacks_scores =
        |id| experiment.metrics.iter().any(|&metric| results.scores(id, metric).is_none());
    if results.run.partial_of.is_some() || experiment.series().any(lacks_scores) {
        refuse!("results/{name} is not a finished run; run scripts/reproduce");
    }
    Ok(results)
}

pub fn read(folders: &[&str]) -> Result<Vec<Judged>> {
    let mut all = Vec::new();
    for &folder in folders {
        for claims::Judgement { claim, effect, parts } in claims::judge(&open(folder)?) {
            all.push(Judged {
                folder: folder.to_owned(),
                says: claim.says.clone(),
                topic: claim.topic.clone(),
                effect,
                parts,
            });
        }
    }
    Ok(all)
}

impl Row {
    fn new(claims: &[&Judged]) -> Self {
        let first = claims[0];
        let parts = claims::weigh(claims.iter().flat_map(|claim| claim.parts.clone()).collect());
        let effect = match (&first.effect, &parts[..]) {
            (_, [only]) => only.evidence.clone(),
            (Some(effect), _) => effect.clone(),
            (None, _) => describe(&parts),
        };
        Self {
            says: first.says.clone(),
            effect,
            folders: claims.iter().map(|claim| claim.folder.clone()).dedup().collect(),
            tally: claims::tally(&parts),
            verdict: Verdict::of(&parts).to_string(),
        }
    }

    pub fn of_each<'a>(claims: impl IntoIterator<Item = &'a Judged>) -> Vec<Self> {
        claims.into_iter().map(|claim| Self::new(&[claim])).collect()
    }

    /// One verdict on all the claims of each topic.
    pub fn by_topic(claims: &[Judged]) -> impl Iterator<Item = (String, Self)> {
        let by_topic = claims.iter().into_group_map_by(|claim| claim.topic.clone());
        by_topic.into_iter().filter_map(|(topic, own)| Some((topic?, Self::new(&own))))
    }

    /// For one claim under several readings: for each metric, the reading that does it most good.
    pub fn kindest(readings: &[Judged]) -> Self {
        let all = || readings.iter().flat_map(|own| own.parts.iter().map(move |part| (own, part)));
        let merit = |part: &Part| (part.is_favourable(), part.lead);
        let best = |metric| {
            let candidates = all().filter(|(_, part)| part.metric == metric);
            candidates.reduce(|best, next| if merit(next.1) > merit(best.1) { next } else { best })
        };
        let chosen = all().map(|(_, part)| part.metric).unique().filter_map(best).collect_vec();
        let line = |(reading, part): &(&Judged, &Part)| {
            let name = reading.says.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
            let place = part.evidence.split(',').next().unwrap_or_default().to_lowercase();
            format!("{}, {name}: {place}", part.metric.title())
        };
        let parts = claims::weigh(chosen.iter().map(|&(_, part)| part.clone()).collect());
        Self {
            effect: chosen.iter().map(line).join(". "),
            tally: claims::tally(&parts),
            verdict: Verdict::of(&parts).to_string(),
            ..Self::new(&[&readings[0]])
        }
    }
}

impl Judged {
    pub fn is_about(&self, topic: &str) -> bool {
        self.topic.as_deref() == Some(topic)
    }
}

/// Where a claim about several data sets is found or contradicted.
fn describe(parts: &[Part]) -> String {
    let clause = |(outcome, words): (Outcome, &str)| {
        let own = parts.iter().filter(|part| part.outcome == outcome);
        let names = own.filter_map(|part| part.setting.rsplit(" on ").next()).join(", ");
        (!names.is_empty()).then(|| format!("{words} on {names}"))
    };
    let clauses = [(Outcome::Found, "Clearly so"), (Outcome::Contradicted, "Clearly not")];
    let text = clauses.into_iter().filter_map(clause).join(". ");
    if text.is_empty() { "None clear, allowing for their number".to_owned() } else { text }
}
