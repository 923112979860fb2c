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
        let sentences = match slice.experiment().datasets.len() {
            1 => on_one_dataset(slice).unwrap_or_else(|| vec![nothing_to_compare(slice)]),
            _ => across_datasets(slice),
        };
        Finding { sentences }
    };
    headline_slices(results).into_iter().map(finding).collect()
}

fn nothing_to_compare(slice: Slice) -> String {
    format!("There is nothing to compare by {} {}.", slice.metric.title(), slice.setting())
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

/// A sampler against doing nothing.
struct Gain<'a> {
    name: &'a str,
    /// With the p-value that decides.
    gap: Estimate,
    /// Whether the test leans to the sampler. One over data sets follows most of them, and an
    /// outlier can pull the mean the other way.
    is_ahead: bool,
    test: &'a str,
    adjustment: String,
}

impl Gain<'_> {
    fn sentence(&self, slice: Slice) -> String {
        let Self { name, gap, is_ahead, test, adjustment } = self;
        let verdict = match (gap.p < ALPHA, is_ahead) {
            (false, _) => "cannot be told apart from doing nothing",
            _ if *is_ahead != (slice.merit(gap.mean) > 0.0) => {
                "differs from doing nothing one way on most data sets and the other way on average"
            }
            (true, true) => "beats doing nothing",
            (true, false) => "does worse than doing nothing",
        };
        let units = Units::of(slice.metric);
        let unit = if slice.metric.in_percent() { " points" } else { "" };
        // The interval makes no allowance for picking a winner, so it can seem surer than the test.
        let seems_surer = gap.p >= ALPHA && gap.mean.abs() > gap.margin;
        let caveat = if seems_surer { "unadjusted " } else { "" };
        format!(
            "{name} {verdict}: {}{unit} ({caveat}95% interval {}; {test}, {}{adjustment}).",
            units.signed(gap.mean),
            units.interval(*gap),
            p_phrase(gap.p)
        )
    }
}

/// The winner was picked after seeing the scores, so its test is one of many.
fn adjusted_for(tests: usize, thing: &str) -> String {
    if tests > 1 { format!(", adjusted for {}", count(tests, thing)) } else { String::new() }
}

fn baseline(slice: Slice) -> Option<usize> {
    slice.experiment().samplers.iter().position(|sampler| sampler.does_nothing())
}

fn label(slice: Slice<'_>, sampler: usize) -> &String {
    &slice.experiment().samplers[sampler].label
}

/// Every sentence is about the data sets of the ranking, and no pair gets two tests.
fn across_datasets(slice: Slice) -> Vec<String> {
    let ranked = slice.experiment().ranked();
    let comparison = slice.comparison(&ranked);
    let mut sentences = Vec::new();
    if let Some(comparison) = &comparison {
        let measure = format!("{} {}", slice.metric.title(), slice.setting());
        sentences.extend(ranking(comparison, &measure));
    }
    sentences.extend(gain_across_datasets(slice, comparison.as_ref()).into_iter().flatten());
    if sentences.is_empty() {
        sentences.push(nothing_to_compare(slice));
    }
    sentences.extend(left_out(slice, &ranked));
    sentences
}

/// `ranking` is that of the ranked samplers, if there is one.
fn gain_across_datasets(slice: Slice, ranking: Option<&Comparison>) -> Option<[String; 2]> {
    let nothing = baseline(slice)?;
    let ranked = slice.experiment().ranked();
    let order = ranking.map_or_else(|| (0..ranked.len()).collect(), Comparison::order);
    let place = order.into_iter().find(|&place| ranked[place] != nothing)?;
    let best = ranked[place];
    let datasets = slice.shared_datasets(&[&ranked[..], &[nothing]].concat());
    let pair = slice.comparison_on(&datasets, &[best, nothing])?;
    let gap = pair.mean_difference(0, 1);
    let (wins, losses) = pair.wins_and_losses(0, 1);
    let name = label(slice, best);
    let gain = match ranking.zip(ranked.iter().position(|&sampler| sampler == nothing)) {
        Some((ranking, other)) => Gain {
            name,
            gap: Estimate { p: ranking.pair(place, other).p_shaffer, ..gap },
            is_ahead: ranking.friedman.mean_ranks[place] < ranking.friedman.mean_ranks[other],
            test: "Shaffer's test",
            adjustment: String::new(),
        },
        None => Gain {
            name,
            gap: Estimate { p: (pair.pairs[0].p_wilcoxon * ranked.len() as f64).min(1.0), ..gap },
            is_ahead: wins > losses,
            test: "Wilcoxon's test",
            adjustment: adjusted_for(ranked.len(), "sampler"),
        },
    };
    let tally = format!(
        "It is ahead on {wins} and behind on {losses} of {}.",
        count(datasets.len(), "data set")
    );
    Some([gain.sentence(slice), tally])
}

/// Which data sets the ranking lacks, and why.
fn left_out(slice: Slice, ranked: &[usize]) -> Option<String> {
    let all = slice.experiment().datasets.len();
    let missing = all - slice.shared_datasets(ranked).len();
    let unscored = ranked
        .iter()
        .filter(|&&sampler| slice.shared_datasets(&[sampler]).len() < all)
        .map(|&sampler| label(slice, sampler))
        .collect_vec();
    (missing > 0).then(|| {
        format!(
            "That leaves out {} with no score for {}.",
            count(missing, "data set"),
            unscored.iter().join(" or ")
        )
    })
}

/// The tests of all pairs on the only data set, with Holm's p-values as in the table of tests.
struct PairedTests(Vec<([usize; 2], Estimate)>);

impl PairedTests {
    fn new(slice: Slice, samplers: &[usize]) -> Self {
        let pairs = samplers.iter().copied().array_combinations();
        let mut tests =
            pairs.filter_map(|pair| Some((pair, slice.paired_t(0, pair)?))).collect_vec();
        let adjusted = stats::holm(&tests.iter().map(|(_, gap)| gap.p).collect_vec());
        for ((_, gap), p) in tests.iter_mut().zip(adjusted) {
            gap.p = p;
        }
        Self(tests)
    }

    /// The first sampler's score minus the second's.
    fn gap(&self, a: usize, b: usize) -> Option<Estimate> {
        let &(pair, gap) = self.0.iter().find(|(pair, _)| [[a, b], [b, a]].contains(pair))?;
        Some(if pair == [a, b] { gap } else { Estimate { mean: 0.0 - gap.mean, ..gap } })
    }

    fn adjustment(&self) -> String {
        adjusted_for(self.0.len(), "pair")
    }
}

fn on_one_dataset(slice: Slice) -> Option<Vec<String>> {
    let info = &slice.experiment().datasets[0];
    let ranked = slice.experiment().ranked();
    let merit = |sampler: usize| slice.mean(0, sampler).map(|mean| slice.merit(mean));
    let order = ranked
        .iter()
        .filter_map(|&sampler| Some((sampler, merit(sampler)?)))
        .sorted_by(|(_, a), (_, b)| b.total_cmp(a))
        .map(|(sampler, _)| sampler)
        .collect_vec();
    let &first = order.first()?;
    if let Some(class) = slice.results.series(slice.id(0, first)).untrained_class {
        return Some(vec![format!(
            "There is no verdict on {}: class {:?} cannot be both trained on and tested, because one fold holds all its rows.",
            info.name, info.classes[class]
        )]);
    }
    let units = Units::of(slice.metric);
    let mut sentences = vec![format!(
        "On {} {}, {} {} {}, {:.*}{}.",
        info.name,
        slice.setting(),
        label(slice, first),
        if order.len() > 1 { "has the best" } else { "has a mean" },
        slice.metric.title(),
        units.decimals,
        slice.mean(0, first)? * units.factor,
        if slice.metric.in_percent() { "%" } else { "" }
    )];

    let nothing = baseline(slice).filter(|&nothing| merit(nothing).is_some());
    let compared = order.iter().copied().chain(nothing).unique().collect_vec();
    let tests = PairedTests::new(slice, &compared);
    if compared.len() > 1 && tests.0.is_empty() {
        sentences.push(
            "No difference can be tested, because too few folds or blocks of the test rows have a score."
                .to_owned(),
        );
    }
    if let Some(&second) = order.get(1)
        && nothing.is_none_or(|nothing| ![first, second].contains(&nothing))
        && let Some(gap) = tests.gap(first, second)
    {
        sentences.push(format!(
            "Its lead over {} is {}significant ({}, {}{}).",
            label(slice, second),
            if gap.p < ALPHA { "" } else { "not " },
            slice.test_name(),
            p_phrase(gap.p),
            tests.adjustment()
        ));
    }
    if let Some(nothing) = nothing
        && let Some(&best) = order.iter().find(|&&sampler| sampler != nothing)
        && let Some(gap) = tests.gap(best, nothing)
    {
        let gain = Gain {
            name: label(slice, best),
            gap,
            is_ahead: slice.merit(gap.mean) > 0.0,
            test: slice.test_name(),
            adjustment: tests.adjustment(),
        };
        sentences.push(gain.sentence(slice));
    }
    Some(sentences)
}
