//! For an experiment on one data set: which pipeline to use, and how to get its model.

use crate::selection::at_noise;
use crate::slice::Slice;
use crate::text::Units;
use itertools::Itertools;
use metrics::Metric;
use records::{Lineup, Results};

pub struct Recommendation {
    pub sentences: Vec<String>,
    pub command: String,
}

/// All pipelines by the main table's first metric, under the least noise.
fn with_slice<T>(results: &Results, take: impl FnOnce(Slice) -> T) -> T {
    let experiment = results.experiment();
    let main = experiment.tables.first().and_then(|table| table.metrics.first());
    let levels = experiment.noise.conditions().into_iter().map(|condition| -condition.level);
    take(Slice {
        results,
        metric: *main.unwrap_or(&experiment.metrics[0]),
        lineup: &Lineup::new(experiment, |_| true),
        condition: base::math::argmax(&levels.collect_vec()),
    })
}

/// The position of the ranked pipeline with the best score on the first data set.
pub fn winner(results: &Results) -> Option<usize> {
    with_slice(results, |slice| slice.best(0))
}

impl Recommendation {
    pub fn new(results: &Results) -> Option<Self> {
        let experiment = results.experiment();
        let is_a_choice = experiment.datasets.len() == 1 && experiment.pipelines.len() > 1;
        is_a_choice.then(|| with_slice(results, Self::of)).flatten()
    }

    fn of(slice: Slice) -> Option<Self> {
        let best = slice.best(0).filter(|&best| slice.series(0, best).untrained_class.is_none())?;
        let pipeline = slice.pipeline(best);
        let units = Units::of(slice.metric);
        let unit = match slice.metric {
            Metric::Cost => " a row",
            metric if metric.in_percent() => "%",
            _ => "",
        };
        let shown = |score: f64| format!("{:.*}{unit}", units.decimals, score * units.factor);
        let name = if slice.metric == Metric::Cost { "cost" } else { slice.metric.title() };
        let noise = at_noise(slice.experiment(), slice.condition);
        let mut score = format!("Its {name}{noise} is {}", shown(slice.mean(0, best)?));

        let idle = slice.lineup.places().filter(|&own| slice.pipeline(own).does_nothing());
        let idle = idle.filter_map(|own| Some((own, slice.mean(0, own)?)));
        let best_idle = idle.max_by(|a, b| slice.merit(a.1).total_cmp(&slice.merit(b.1)));
        if let Some((idle, theirs)) = best_idle.filter(|_| !pipeline.does_nothing()) {
            let (theirs, label) = (shown(theirs), &slice.pipeline(idle).label);
            score += &format!(", against {theirs} for the best classifier left alone, “{label}”");
            if let Some(gap) = slice.paired_t(0, [best, idle]) {
                score += &format!(" (95% interval of the difference: {})", units.interval(gap));
            }
        }
        let mut sentences = vec![format!("Use “{}”.", pipeline.label), score + "."];
        if let Some((class, cost)) = cheapest_constant(slice, best) {
            // These are means without an interval, so the sentences give figures and no verdict.
            let always = format!("Always answering {class:?} costs {}", shown(cost));
            if cost > slice.mean(0, best)? {
                sentences.push(format!("{always}."));
            } else {
                sentences[0] = format!("The best of them is “{}”.", pipeline.label);
                sentences.insert(0, format!("{always}, and no pipeline's mean cost is lower."));
            }
        }
        sentences.push(
            "It was picked as the best of these scores, so its own is a little optimistic."
                .to_owned(),
        );

        let mut words = vec!["skewbench", "fit"];
        words.extend(slice.results.run.arguments.iter().map(String::as_str));
        words.extend(["--pipeline", &pipeline.label, "-o", "model.json"]);
        Some(Self { sentences, command: shlex::try_join(words).ok()? })
    }
}

/// With no model at all, on the rows that were tested.
fn cheapest_constant(slice: Slice<'_>, place: usize) -> Option<(&String, f64)> {
    let info = &slice.experiment().datasets[0];
    let costs = info.costs.as_ref().filter(|_| slice.metric == Metric::Cost)?;
    let tested = slice.series(0, place).pooled.first()?;
    let cost = |answer: usize| {
        let each =
            tested.actual.iter().zip(costs).map(|(&rows, costs)| rows as f64 * costs[answer]);
        each.sum::<f64>() / tested.confusion.rows() as f64
    };
    info.classes.iter().zip((0..).map(cost)).min_by(|a, b| a.1.total_cmp(&b.1))
}
