//! The answer in plain sentences.

use crate::selection::Selection;
use crate::slice::{PairGap, Slice};
use crate::text::{Units, count, list, p_phrase};
use itertools::Itertools;
use records::{Results, View};
use stats::{ALPHA, Comparison, Estimate};

pub struct Finding {
    pub sentences: Vec<String>,
}

/// What the page speaks of: the main table's first metric, at its first and last noise setting.
pub struct Headline<'a> {
    pub selection: Selection<'a>,
}

impl<'a> Headline<'a> {
    pub fn new(results: &'a Results) -> Self {
        let mut view = View::new(());
        if let Some(main) = results.experiment().tables.first() {
            view.metrics.clone_from(&main.metrics);
            view.classifiers.clone_from(&main.classifiers);
            view.pipelines.clone_from(&main.pipelines);
            view.noise.clone_from(&main.noise);
        }
        Self { selection: Selection::new(results, &view) }
    }

    pub fn slices(&self) -> Vec<Slice<'_>> {
        let Selection { metrics, conditions, .. } = &self.selection;
        let ends = [conditions.first(), conditions.last()];
        let mut slices = self.selection.slices();
        slices.retain(|own| own.metric == metrics[0] && ends.contains(&Some(&own.condition)));
        slices
    }

    pub fn findings(&self) -> Vec<Finding> {
        let finding = |slice: Slice| {
            let sentences = match slice.experiment().datasets.len() {
                1 => on_one_dataset(slice).unwrap_or_else(|| vec![nothing_to_compare(slice)]),
                _ => across_datasets(slice),
            };
            Finding { sentences }
        };
        self.slices().into_iter().map(finding).collect()
    }
}

fn nothing_to_compare(slice: Slice) -> String {
    format!("There is nothing to compare by {}.", slice.measure())
}

/// Who ranks first by `measure`, and over whom that lead is significant.
pub fn ranking(comparison: &Comparison, measure: &str) -> Vec<String> {
    let order = comparison.order();
    let ranks = &comparison.friedman.mean_ranks;
    let names = &comparison.methods;
    let first = order[0];
    let second = order[1];
    let tied = order.iter().filter(|&&own| ranks[own] == ranks[first]);
    let tied = tied.map(|&own| &names[own]).collect_vec();
    let lead = match tied.len() > 1 {
        true => format!("{} share the best average rank, {:.2}", list(&tied), ranks[first]),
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

/// A pipeline against doing nothing.
struct Gain<'a> {
    /// Their places, in that order.
    pair: [usize; 2],
    /// With the p-value that decides.
    gap: Estimate,
    /// Whether the test leans to the pipeline. One over data sets follows most of them, and an
    /// outlier can pull the mean the other way.
    is_ahead: bool,
    test: &'a str,
    adjustment: String,
}

impl Gain<'_> {
    fn sentence(&self, slice: Slice) -> String {
        let Self { pair: [best, nothing], gap, is_ahead, test, adjustment } = self;
        let name = slice.label(*best);
        let nothing = doing_nothing(slice, *nothing);
        let verdict = match (gap.p < ALPHA, is_ahead) {
            (false, _) => format!("cannot be told apart from {nothing}"),
            _ if *is_ahead != (slice.merit(gap.mean) > 0.0) => {
                format!(
                    "differs from {nothing} one way on most data sets and the other way on average"
                )
            }
            (true, true) => format!("beats {nothing}"),
            (true, false) => format!("does worse than {nothing}"),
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

/// What doing nothing is for the pipeline at `place`: its own classifier alone. Against another
/// classifier, the gap would mix two effects.
fn baseline(slice: Slice, place: usize) -> Option<usize> {
    let classifier = &slice.pipeline(place).classifier;
    let alone = || slice.lineup.places().filter(|&own| slice.pipeline(own).is_bare());
    let is_idle = |&own: &usize| {
        let pipeline = slice.pipeline(own);
        pipeline.does_nothing() && pipeline.classifier.name == classifier.name
    };
    let is_same = |&own: &usize| own != place && slice.pipeline(own).classifier == *classifier;
    let is_alike = |own: &usize| is_idle(own) && settings(slice, *own) == settings(slice, place);
    alone().find(is_alike).or_else(|| alone().find(is_idle)).or_else(|| alone().find(is_same))
}

/// A classifier's parameters, bar those that deal with the imbalance.
fn settings(slice: Slice, place: usize) -> records::Grid {
    let mut grid = slice.pipeline(place).classifier.grid.clone();
    grid.retain(|name, _| name != "class_weight" && name != "decision");
    grid
}

/// The first of `order` that does something, with its baseline.
fn best_and_baseline(slice: Slice, order: impl Iterator<Item = usize>) -> Option<[usize; 2]> {
    let mut doing = order.filter(|&place| !slice.pipeline(place).does_nothing());
    doing.find_map(|place| Some([place, baseline(slice, place)?]))
}

/// `doing nothing`, with that pipeline's label if the lineup's classifiers or their settings differ.
fn doing_nothing(slice: Slice, nothing: usize) -> String {
    let is_uniform = slice.lineup.places().map(|place| settings(slice, place)).all_equal();
    match slice.lineup.classifier.is_some() && is_uniform {
        true => "doing nothing".to_owned(),
        false => format!("doing nothing ({})", slice.label(nothing)),
    }
}

/// Every sentence is about the data sets of the ranking, and no pair gets two tests.
fn across_datasets(slice: Slice) -> Vec<String> {
    let comparison = slice.ranking();
    let mut sentences = Vec::new();
    if let Some(comparison) = &comparison {
        sentences.extend(ranking(comparison, &slice.measure()));
    }
    sentences.extend(gain_across_datasets(slice, comparison.as_ref()).into_iter().flatten());
    if sentences.is_empty() {
        sentences.push(nothing_to_compare(slice));
    }
    sentences.extend(left_out(slice, &slice.lineup.ranked));
    sentences
}

/// `ranking` is that of the ranked pipelines, if there is one.
fn gain_across_datasets(slice: Slice, ranking: Option<&Comparison>) -> Option<[String; 2]> {
    let ranked = &slice.lineup.ranked;
    let order = ranking.map_or_else(|| (0..ranked.len()).collect(), Comparison::order);
    let [best, nothing] = best_and_baseline(slice, order.into_iter().map(|own| ranked[own]))?;
    let position = |place: usize| ranked.iter().position(|&own| own == place);
    let own = position(best)?;
    let datasets = slice.shared_datasets(&[&ranked[..], &[nothing]].concat());
    let pair = slice.comparison_on(&datasets, &[best, nothing])?;
    let gap = pair.mean_difference(0, 1);
    let (wins, losses) = pair.wins_and_losses(0, 1);
    let gain = match ranking.zip(position(nothing)) {
        Some((ranking, other)) => Gain {
            pair: [best, nothing],
            gap: Estimate { p: ranking.pair(own, other).p_shaffer, ..gap },
            is_ahead: ranking.friedman.mean_ranks[own] < ranking.friedman.mean_ranks[other],
            test: "Shaffer's test",
            adjustment: String::new(),
        },
        None => Gain {
            pair: [best, nothing],
            gap: Estimate { p: (pair.pairs[0].p_wilcoxon * ranked.len() as f64).min(1.0), ..gap },
            is_ahead: wins > losses,
            test: "Wilcoxon's test",
            adjustment: adjusted_for(ranked.len(), slice.noun()),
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
        .filter(|&&place| slice.shared_datasets(&[place]).len() < all)
        .map(|&place| slice.label(place))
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
struct PairedTests(Vec<PairGap>);

impl PairedTests {
    /// The first one's score minus the second's.
    fn gap(&self, a: usize, b: usize) -> Option<Estimate> {
        let test = self.0.iter().find(|test| [[a, b], [b, a]].contains(&test.pair))?;
        let mean = if test.pair == [a, b] { test.gap.mean } else { 0.0 - test.gap.mean };
        Some(Estimate { mean, p: test.p_holm, ..test.gap })
    }

    fn adjustment(&self) -> String {
        adjusted_for(self.0.len(), "pair")
    }
}

fn on_one_dataset(slice: Slice) -> Option<Vec<String>> {
    let info = &slice.experiment().datasets[0];
    let ranked = &slice.lineup.ranked;
    let merit = |place: usize| slice.mean(0, place).map(|mean| slice.merit(mean));
    let order = ranked
        .iter()
        .filter_map(|&place| Some((place, merit(place)?)))
        .sorted_by(|(_, a), (_, b)| b.total_cmp(a))
        .map(|(place, _)| place)
        .collect_vec();
    let &first = order.first()?;
    if let Some(class) = slice.series(0, first).untrained_class {
        return Some(vec![format!(
            "There is no verdict on {}: class {:?} cannot be both trained on and tested, because one fold holds all its rows.",
            info.name, info.classes[class]
        )]);
    }
    let units = Units::of(slice.metric);
    let tied = order.iter().filter(|&&place| merit(place) == merit(first));
    let tied = tied.map(|&place| slice.label(place)).collect_vec();
    let metric = slice.metric.title();
    let standing = match (tied.len(), order.len()) {
        (_, 1) => format!("has a mean {metric} of"),
        (1, _) => format!("has the best {metric},"),
        _ => format!("share the best {metric},"),
    };
    let mut sentences = vec![format!(
        "On {}{}, {} {standing} {:.*}{}.",
        info.name,
        slice.setting(),
        list(&tied),
        units.decimals,
        slice.mean(0, first)? * units.factor,
        if slice.metric.in_percent() { "%" } else { "" }
    )];

    let gainer = best_and_baseline(slice, order.iter().copied());
    let gainer = gainer.filter(|&[_, nothing]| merit(nothing).is_some());
    let nothing = gainer.map(|[_, nothing]| nothing);
    let compared = order.iter().copied().chain(nothing).unique().collect_vec();
    let tests = PairedTests(slice.paired_tests(0, &compared));
    if compared.len() > 1 && tests.0.is_empty() {
        sentences.push(
            "No difference can be tested, because too few folds or blocks of the test rows have a score."
                .to_owned(),
        );
    }
    if let Some(&second) = order.get(1).filter(|_| tied.len() == 1)
        && gainer.is_none_or(|pair| ![[first, second], [second, first]].contains(&pair))
        && let Some(gap) = tests.gap(first, second)
    {
        sentences.push(format!(
            "Its lead over {} is {}significant ({}, {}{}).",
            slice.label(second),
            if gap.p < ALPHA { "" } else { "not " },
            slice.test_name(),
            p_phrase(gap.p),
            tests.adjustment()
        ));
    }
    if let Some([best, nothing]) = gainer
        && let Some(gap) = tests.gap(best, nothing)
    {
        let gain = Gain {
            pair: [best, nothing],
            gap,
            is_ahead: slice.merit(gap.mean) > 0.0,
            test: slice.test_name(),
            adjustment: tests.adjustment(),
        };
        sentences.push(gain.sentence(slice));
    }
    Some(sentences)
}
