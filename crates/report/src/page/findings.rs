//! The answer in plain sentences.

use crate::Comparison;
use crate::slice::{Selection, Slice};
use crate::text::{Units, count, p_phrase};
use itertools::Itertools;
use records::{Results, View};
use stats::{ALPHA, Estimate};

#[derive(serde::Serialize)]
pub struct Finding {
    pub sentences: Vec<String>,
}

/// The slices that the page speaks of: the main table's metric, with each classifier, at the first
/// and the last noise setting.
pub fn headline_slices(results: &Results) -> Vec<Slice<'_>> {
    let selection = results.experiment().tables.first().map_or_else(
        || Selection::new(results, &View::new(())),
        |view| Selection::new(results, view),
    );
    let ends = [selection.conditions.first(), selection.conditions.last()];
    selection
        .slices()
        .into_iter()
        .filter(|slice| {
            slice.metric == selection.metrics[0] && ends.contains(&Some(&slice.condition))
        })
        .collect()
}

pub fn findings(results: &Results) -> Vec<Finding> {
    let finding = |slice: Slice| {
        let sentences = if slice.experiment().datasets.len() > 1 {
            across_datasets(slice)
        } else {
            on_one_dataset(slice)
        };
        let nothing = || {
            vec![format!(
                "There is nothing to compare by {} {}.",
                slice.metric.title(),
                slice.setting()
            )]
        };
        Finding { sentences: sentences.unwrap_or_else(nothing) }
    };
    headline_slices(results).into_iter().map(finding).collect()
}

fn list(names: &[&String]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {last}", others.iter().format(", "))
        }
        _ => names.iter().join(""),
    }
}

/// Who ranks first by `measure`, and over whom that lead is significant.
pub fn ranking(comparison: &Comparison, measure: &str) -> Vec<String> {
    let (order, ranks, names) =
        (comparison.order(), &comparison.friedman.mean_ranks, &comparison.methods);
    let (first, second) = (order[0], order[1]);
    let lead = match ranks[first] == ranks[second] {
        true => format!(
            "{} and {} share the best average rank, {:.2}",
            names[first], names[second], ranks[first]
        ),
        false => format!(
            "{} ranks first, with an average rank of {:.2} against {:.2} for {}",
            names[first], ranks[first], ranks[second], names[second]
        ),
    };
    let (beaten, close): (Vec<usize>, Vec<usize>) =
        order[1..].iter().partition(|&&other| comparison.pair(first, other).p_shaffer < ALPHA);
    let named =
        |methods: &[usize]| list(&methods.iter().map(|&method| &names[method]).collect_vec());
    let significance = match (&beaten[..], &close[..]) {
        ([], _) => format!("{} is not significantly ahead of any other method", names[first]),
        (_, []) => "Its lead over every other method is significant".to_owned(),
        _ => format!(
            "{} is significantly ahead of {}, but not of {}",
            names[first],
            named(&beaten),
            named(&close)
        ),
    };
    vec![
        format!("By {measure} over {} data sets, {lead}.", comparison.scores.len()),
        format!("{significance} (Shaffer's test at 0.05)."),
    ]
}

/// The winner was picked from `rivals` after seeing the scores, so its p-value is multiplied by their number.
fn against_nothing(
    slice: Slice,
    name: &str,
    gap: Estimate,
    test: &str,
    rivals: usize,
    is_mixed: bool,
) -> String {
    let (units, p) = (Units::of(slice.metric), (gap.p * rivals as f64).min(1.0));
    let verdict = match (p < ALPHA, slice.merit(gap.mean) > 0.0) {
        (true, _) if is_mixed => {
            "differs from doing nothing one way on most data sets and the other way on average"
        }
        (true, true) => "beats doing nothing",
        (true, false) => "does worse than doing nothing",
        (false, _) => "cannot be told apart from doing nothing",
    };
    let unit = if slice.metric.in_percent() { " points" } else { "" };
    let adjusted =
        if rivals > 1 { format!(", adjusted for {rivals} samplers") } else { String::new() };
    format!(
        "{name} {verdict}: {}{unit} (95% interval {}; {test}, {}{adjusted}).",
        units.signed(gap.mean),
        units.interval(gap),
        p_phrase(p)
    )
}

fn baseline(slice: Slice) -> Option<usize> {
    slice.experiment().samplers.iter().position(|sampler| sampler.does_nothing())
}

fn across_datasets(slice: Slice) -> Option<Vec<String>> {
    let (experiment, ranked) = (slice.experiment(), slice.experiment().ranked());
    let comparison = slice.comparison(&ranked);
    let mut sentences = comparison
        .iter()
        .flat_map(|comparison| {
            ranking(comparison, &format!("{} {}", slice.metric.title(), slice.setting()))
        })
        .collect_vec();
    let order = comparison.map_or(ranked.clone(), |comparison| {
        comparison.order().into_iter().map(|place| ranked[place]).collect()
    });
    let rivals =
        order.into_iter().filter(|&sampler| Some(sampler) != baseline(slice)).collect_vec();
    if let Some(pair) = rivals
        .first()
        .zip(baseline(slice))
        .and_then(|(&best, nothing)| slice.comparison(&[best, nothing]))
    {
        let gap = Estimate { p: pair.pairs[0].p_wilcoxon, ..pair.mean_difference(0, 1) };
        let (wins, losses) = pair.wins_and_losses(0, 1);
        // Wilcoxon's test follows most data sets, and one outlier can pull the mean the other way.
        let is_mixed = (wins > losses) != (slice.merit(gap.mean) > 0.0);
        sentences.push(against_nothing(
            slice,
            &experiment.samplers[rivals[0]].label,
            gap,
            "Wilcoxon's test",
            rivals.len(),
            is_mixed,
        ));
        sentences
            .push(format!("It is ahead on {} and behind on {losses}.", count(wins, "data set")));
    }
    (!sentences.is_empty()).then_some(sentences)
}

fn on_one_dataset(slice: Slice) -> Option<Vec<String>> {
    let (experiment, units) = (slice.experiment(), Units::of(slice.metric));
    let scored = experiment
        .ranked()
        .into_iter()
        .filter_map(|sampler| Some((sampler, slice.mean(0, sampler)?)));
    let order =
        scored.sorted_by(|a, b| slice.merit(b.1).total_cmp(&slice.merit(a.1))).collect_vec();
    let (&(first, score), label) =
        (order.first()?, |sampler: usize| &experiment.samplers[sampler].label);
    let score = format!(
        "{:.*}{}",
        units.decimals,
        score * units.factor,
        if slice.metric.in_percent() { "%" } else { "" }
    );
    let verb = if order.len() > 1 { "has the best" } else { "has a mean" };
    let mut sentences = vec![format!(
        "On {} {}, {} {verb} {}, {score}.",
        experiment.datasets[0].name,
        slice.setting(),
        label(first),
        slice.metric.title()
    )];
    let rivals = order
        .iter()
        .map(|entry| entry.0)
        .filter(|&sampler| Some(sampler) != baseline(slice))
        .collect_vec();
    let runner_up = order.get(1).map(|entry| entry.0).filter(|&second| {
        baseline(slice).is_none_or(|nothing| ![first, second].contains(&nothing))
    });
    if let Some((second, gap)) =
        runner_up.and_then(|second| Some((second, slice.paired_t(0, [first, second])?)))
    {
        let not = if gap.p < ALPHA && slice.merit(gap.mean) > 0.0 { "" } else { "not " };
        sentences.push(format!(
            "Its lead over {} is {not}significant (corrected t-test, {}).",
            label(second),
            p_phrase(gap.p)
        ));
    }
    if let Some(gap) = rivals
        .first()
        .zip(baseline(slice))
        .and_then(|(&best, nothing)| slice.paired_t(0, [best, nothing]))
    {
        sentences.push(against_nothing(
            slice,
            label(rivals[0]),
            gap,
            "corrected t-test",
            rivals.len(),
            false,
        ));
    }
    Some(sentences)
}
