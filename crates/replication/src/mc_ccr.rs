//! The MC-CCR paper's four research questions, and its ordering of the baselines under noise.

use crate::claim::{Claim, Part};
use crate::evidence::{Scores, Standing, Study, View};
use base::Result;
use itertools::Itertools;
use metrics::Metric::{self, AvAcc};

const CCR: &str = "MC-CCR";
/// From best to worst under noise, as the paper orders them.
const RIVALS: [&str; 5] = ["SMOTE-IPF", "SMOM", "MDO", "S-SMOTE", "SMOTE-all"];
const METRICS: [Metric; 4] = [AvAcc, Metric::Cba, Metric::Mgm, Metric::Cen];
const MOST_NOISE: f64 = 0.25;

pub fn claims() -> Result<Vec<Claim>> {
    let (clean, noisy) = (Study::open("table8")?, Study::open("figure7")?);
    Ok(vec![
        design(&Study::open("table3")?),
        robustness(&clean, &noisy, &Study::open("figure8")?),
        performance(&Study::open("table4")?),
        flexibility(&clean, &noisy),
        ordering(&noisy),
    ])
}

fn above_zero(says: impl Into<String>, measure: &str, gap: Scores) -> Part {
    Part::new(says, format!("{measure}: {gap}"), gap.is_above_zero())
}

fn design(study: &Study) -> Claim {
    const PROPOSED: &str = "T-P-S";
    let lineup = &study.lineups[0];
    let variants = lineup.ranked.iter().map(|&place| lineup.labels[place].as_str()).collect_vec();
    let view = study.view(AvAcc, &study.fair_classifiers());
    // A variant's label is the initials of its cleaning, selection and decomposition.
    let with = |choice: usize, initial: &str| {
        let chosen =
            variants.iter().copied().filter(|label| label.split('-').nth(choice) == Some(initial));
        view.of_all(&chosen.collect_vec())
    };
    let mut parts = Vec::from(
        [
            ("Cleaning is essential", "Translating minus not cleaning", 0, "T", "I"),
            ("Translating beats removing", "Translating minus removing", 0, "T", "R"),
            ("Proportional seeds beat random ones", "Proportional minus random", 1, "P", "R"),
            (
                "Sampling the larger classes beats using all rows",
                "Sampling minus complete",
                2,
                "S",
                "C",
            ),
        ]
        .map(|(says, measure, choice, own, other)| {
            above_zero(says, measure, with(choice, own) - with(choice, other))
        }),
    );
    parts.extend(study.classifiers().into_iter().map(|classifier| {
        let view = study.view(AvAcc, &[classifier]);
        let order = view.by_mean(&variants);
        let place = 1 + order.iter().position(|&label| label == PROPOSED).expect("a variant");
        let rival = order[usize::from(place == 1)];
        let evidence = format!(
            "Place {place} of {}; minus {rival}: {}",
            order.len(),
            view.lead(PROPOSED, &[rival])
        );
        Part::new(format!("{PROPOSED} has the best mean with {classifier}"), evidence, place == 1)
            .judged_if(study.is_fair(classifier))
    }));
    let others = variants.iter().copied().filter(|&label| label != PROPOSED).collect_vec();
    Claim::new(
        "RQ1. Translation, proportional seeds and sampling (T-P-S) are the best design, and cleaning is essential",
        format!(
            "{PROPOSED} minus the other {} variants: {}",
            others.len(),
            view.lead(PROPOSED, &others)
        ),
        parts,
    )
}

/// The paper's claim is against each rival, so it is tested against the one that loses least.
fn loses_least(says: &str, measure: &str, loss: impl Fn(&str) -> Scores) -> Part {
    let steadiest = RIVALS
        .into_iter()
        .min_by(|a, b| loss(a).mean().total_cmp(&loss(b).mean()))
        .expect("rivals");
    let spared = loss(steadiest) - loss(CCR);
    let evidence = format!(
        "{measure}, its loss is {}. That of the steadiest rival, {steadiest}, minus its own: {spared}",
        loss(CCR)
    );
    Part::new(says, evidence, spared.mean() > 0.0)
}

fn robustness(clean: &Study, noisy: &Study, by_classes: &Study) -> Claim {
    let classifiers = noisy.fair_classifiers();
    let (before, after) = (clean.view(AvAcc, &classifiers), noisy.view(AvAcc, &classifiers));
    let at = |level: f64, sampler: &str| {
        if level == 0.0 { before.of(sampler) } else { after.level(level).of(sampler) }
    };
    let high = after.noise(|noise| noise.level > 0.1);
    let standings = high.standings(CCR);
    let total = |count: fn(&Standing) -> usize| standings.iter().map(count).sum::<usize>();
    let (won, lost, all) = (
        total(|standing| standing.beats),
        total(|standing| standing.loses_to),
        standings.len() * RIVALS.len(),
    );
    let yeast = by_classes.view(AvAcc, &by_classes.classifiers());
    let in_classes = |classes: usize, sampler: &str| {
        yeast.noise(|noise| noise.classes == Some(classes)).of(sampler)
    };
    // Zero on a straight line, and positive where the fall steepens.
    let bend = |sampler: &str| {
        (at(0.15, sampler) - at(MOST_NOISE, sampler)) - (at(0.0, sampler) - at(0.1, sampler))
    };
    // The paper excepts SMOTE-IPF.
    let their_bend = Scores::average(RIVALS[1..].iter().map(|rival| bend(rival)));
    let parts = vec![
        loses_least("It loses least as noise rises", "From no noise to 25%", |sampler| {
            at(0.0, sampler) - at(MOST_NOISE, sampler)
        }),
        loses_least(
            "It loses least as noise spreads",
            "From 1 noisy class of yeast to 10",
            |sampler| in_classes(1, sampler) - in_classes(10, sampler),
        )
        .judged_if(by_classes.fair_classifiers() == by_classes.classifiers()),
        Part::new(
            "Above 10% noise it is always significantly better",
            format!("Better in {won} of {all} comparisons, and worse in {lost}"),
            won == all,
        ),
        Part::new(
            "It declines in a line, while rivals but SMOTE-IPF drop sharply past 10–15%",
            format!(
                "The loss from 15% to 25% minus that from 0 to 10% is {} for it, and {their_bend} for those",
                bend(CCR)
            ),
            their_bend.is_above_zero() && !bend(CCR).is_above_zero(),
        ),
    ];
    Claim::new(
        "RQ2. It is the most robust to label noise",
        format!("Above 10% noise, minus the five rivals: {}", high.lead(CCR, &RIVALS)),
        parts,
    )
}

/// For a view of one slice.
fn ranks_first(says: String, view: &View) -> Part {
    let Standing { place, rank, best_other, .. } = view.standings(CCR).remove(0);
    let evidence = format!(
        "Place {place} of {}, with rank {rank:.2}; minus {best_other}: {}",
        1 + RIVALS.len(),
        view.lead(CCR, &[&best_other])
    );
    Part::new(says, evidence, place == 1)
}

fn performance(study: &Study) -> Claim {
    let view = |metric| study.view(metric, &study.classifiers());
    Claim::new(
        "RQ3. With C5.0 it has the best average rank on all four metrics",
        format!("Minus the five rivals: {}", view(AvAcc).lead(CCR, &RIVALS)),
        METRICS
            .map(|metric| {
                ranks_first(format!("It ranks first by {}", metric.title()), &view(metric))
            })
            .into(),
    )
}

fn flexibility(clean: &Study, noisy: &Study) -> Claim {
    let mut parts = Vec::new();
    for (study, level, setting) in [(clean, 0.0, "no noise"), (noisy, MOST_NOISE, "25% noise")] {
        for classifier in study.classifiers() {
            let view = study.view(AvAcc, &[classifier]).level(level);
            let mut own =
                vec![ranks_first(format!("It ranks first with {classifier} at {setting}"), &view)];
            if ["C5.0", "k-NN"].contains(&classifier) {
                let Standing { beats, loses_to, .. } = view.standings(CCR).remove(0);
                own.push(Part::new(
                    "There it is significantly better than every rival",
                    format!("Better than {beats} of {}, and worse than {loses_to}", RIVALS.len()),
                    beats == RIVALS.len(),
                ));
            }
            parts.extend(own.into_iter().map(|part| part.judged_if(study.is_fair(classifier))));
        }
    }
    let leads = clean.fair_classifiers().into_iter().map(|classifier| {
        format!("{classifier} {}", clean.view(AvAcc, &[classifier]).lead(CCR, &RIVALS))
    });
    Claim::new(
        "RQ4. It leads with every classifier, above all with C5.0 and k-NN",
        format!("Without noise, minus the five rivals: {}", leads.format("; ")),
        parts,
    )
}

fn ordering(noisy: &Study) -> Claim {
    let view = noisy.view(AvAcc, &noisy.fair_classifiers());
    let step = |(better, worse): (&str, &str)| {
        above_zero(
            format!("{better} beats {worse}"),
            "From 5% to 25% noise",
            view.lead(better, &[worse]),
        )
    };
    let [first, .., last] = RIVALS;
    Claim::new(
        format!("Under noise the rivals' order is {}", RIVALS.join(", ")),
        format!(
            "Ours is {}. {first} minus {last}: {}",
            view.by_mean(&RIVALS).join(", "),
            view.lead(first, &[last])
        ),
        RIVALS.into_iter().tuple_windows().map(step).collect(),
    )
}
