//! Tables of tests.

use super::{Cell, Row, Sheet, formats};
use crate::Comparison;
use crate::slice::{Selection, Slice, noise_label};
use crate::text::{self, Units, p_phrase};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use stats::{ALPHA, NullDistribution};

const SIGNIFICANT: &str = "p-values below 0.05 are marked.";

pub fn friedman_note(comparison: &Comparison) -> String {
    let stats::Friedman { chi_squared, iman_davenport, distribution, .. } = comparison.friedman;
    // F is infinite when every data set gives the same order.
    let f = format!("{:.3}", iman_davenport.statistic).replace("inf", "∞");
    let source = match distribution {
        NullDistribution::Exact => " The p-values are exact.",
        NullDistribution::Permutation => " The p-values come from random permutations.",
        NullDistribution::TieCorrected => " The p-values come from χ², corrected for ties.",
        NullDistribution::Asymptotic => "",
    };
    format!(
        "Over {} data sets: Friedman χ² = {:.3}, {}; Iman–Davenport F = {f}, {}.{source}",
        comparison.scores.len(),
        chi_squared.statistic,
        p_phrase(chi_squared.p),
        p_phrase(iman_davenport.p)
    )
}

pub fn ranks(comparison: &Comparison, caption: &str) -> Sheet {
    let row = |method: usize| {
        let mean =
            stats::mean(&comparison.scores.iter().map(|row| row[method]).collect::<Vec<_>>());
        Row::new(
            &comparison.methods[method],
            vec![Cell::number(comparison.friedman.mean_ranks[method], 4), Cell::number(mean, 4)],
        )
    };
    Sheet {
        name: "ranks".to_owned(),
        caption: caption.to_owned(),
        corner: "Method".to_owned(),
        columns: ["Average rank", "Mean score"].map(str::to_owned).into(),
        rows: comparison.order().into_iter().map(row).collect(),
        notes: vec![friedman_note(comparison)],
    }
}

fn difference_cells(estimate: stats::Estimate, units: Units) -> [Cell; 2] {
    [
        Cell {
            text: Some(units.signed(estimate.mean)),
            ..Cell::number(estimate.mean * units.factor, units.decimals)
        },
        Cell::text(units.interval(estimate)),
    ]
}

/// Every pair over several data sets.
pub fn pairs(name: String, caption: String, comparison: &Comparison, units: Units) -> Sheet {
    let row = |pair: &crate::Pair| {
        let posterior = comparison.posterior(pair.a, pair.b);
        let mut cells =
            Vec::from(difference_cells(comparison.mean_difference(pair.a, pair.b), units));
        cells.extend([pair.p_rank, pair.p_shaffer, pair.p_wilcoxon, pair.p_holm].map(Cell::p));
        cells.extend(
            [posterior.better, posterior.equivalent, posterior.worse]
                .map(|chance| Cell::number(chance, 2)),
        );
        Row::new(
            format!("{} vs. {}", comparison.methods[pair.a], comparison.methods[pair.b]),
            cells,
        )
    };
    let columns = [
        "Difference",
        "95% interval",
        "Rank p",
        "Shaffer p",
        "Wilcoxon p",
        "Holm p",
        "Better",
        "Same",
        "Worse",
    ];
    let reading = format!(
        "The difference is the first method's mean score minus the second's. Shaffer adjusts the rank test and Holm adjusts Wilcoxon's; {SIGNIFICANT} \
         The last three columns are the Bayesian signed-rank test's probabilities for the first method, counting differences within {} as the same.",
        comparison.rope * units.factor
    );
    let (columns, rows) =
        (columns.map(str::to_owned).into(), comparison.pairs.par_iter().map(row).collect());
    Sheet {
        name,
        caption,
        corner: "Pair".to_owned(),
        columns,
        rows,
        notes: vec![friedman_note(comparison), reading],
    }
}

pub fn pairs_csv(comparison: &Comparison) -> String {
    let row = |pair: &crate::Pair| {
        let names = [pair.a, pair.b].map(|method| formats::inert(&comparison.methods[method]));
        names
            .into_iter()
            .chain(
                [pair.p_rank, pair.p_shaffer, pair.p_wilcoxon, pair.p_holm]
                    .map(|p| format!("{p:?}")),
            )
            .collect()
    };
    formats::csv(
        [["a", "b", "p_rank", "p_shaffer", "p_wilcoxon", "p_holm"].map(str::to_owned).into()]
            .into_iter()
            .chain(comparison.pairs.iter().map(row)),
    )
}

pub fn tests(selection: &Selection, slice: Slice) -> Sheet {
    let (experiment, name) = (slice.experiment(), selection.slice_stem(slice));
    let caption = selection.caption(&format!("Tests of {}", slice.describe()), &[slice.classifier]);
    if experiment.datasets.len() > 1 {
        return match slice.comparison(&experiment.ranked()) {
            Some(comparison) => pairs(name, caption, &comparison, Units::of(slice.metric)),
            None => Sheet {
                name,
                caption,
                notes: vec!["Fewer than two data sets have every sampler's score.".to_owned()],
                ..Sheet::default()
            },
        };
    }
    let tested: Vec<_> = experiment
        .ranked()
        .into_iter()
        .array_combinations()
        .filter_map(|pair| Some((pair, slice.paired_t(0, pair)?)))
        .collect();
    let adjusted = stats::holm(&tested.iter().map(|(_, estimate)| estimate.p).collect::<Vec<_>>());
    let row = |(&(pair, estimate), holm): (&([usize; 2], stats::Estimate), f64)| {
        let f =
            slice.fold_differences(0, pair).and_then(|differences| stats::combined_f(&differences));
        let mut cells = Vec::from(difference_cells(estimate, Units::of(slice.metric)));
        cells.extend([
            Cell::p(estimate.p),
            Cell::p(holm),
            f.map_or_else(Cell::default, |f| Cell::p(f.p)),
        ]);
        Row::new(
            pair.map(|sampler| &experiment.samplers[sampler].label).into_iter().join(" vs. "),
            cells,
        )
    };
    let columns = ["Difference", "95% interval", "Corrected t p", "Holm p", "Combined F p"]
        .map(str::to_owned)
        .into();
    let reading = format!(
        "The first sampler's score minus the second's on the same folds, with Nadeau and Bengio's corrected t-test; {SIGNIFICANT} Combined F is the {}.",
        f_test_name(experiment, slice.classifier)
    );
    Sheet {
        name,
        caption,
        corner: "Pair".to_owned(),
        columns,
        rows: tested.iter().zip(adjusted).map(row).collect(),
        notes: vec![reading],
    }
}

/// The published test exists for 5×2 only.
pub fn f_test_name(experiment: &records::Experiment, classifier: usize) -> String {
    match (experiment.repeats(classifier), experiment.datasets[0].folds) {
        (5, 2) => "5×2 F-test".to_owned(),
        (_, folds) => format!("{folds}-fold F-test (our reading)"),
    }
}

pub fn shaffer(selection: &Selection) -> Sheet {
    let (experiment, ranked) = (selection.experiment(), selection.experiment().ranked());
    let reference = ranked.iter().position(|&sampler| sampler == selection.reference).unwrap_or(0);
    let columns: Vec<_> =
        iproduct!(selection.metrics.iter().copied(), selection.conditions.iter().copied())
            .collect();
    let mut rows = Vec::new();
    for &classifier in &selection.classifiers {
        let comparisons: Vec<_> = columns
            .iter()
            .map(|&(metric, condition)| {
                selection.slice(metric, classifier, condition).comparison(&ranked)
            })
            .collect();
        for (number, other) in (0..ranked.len()).filter(|&other| other != reference).enumerate() {
            let cell = |comparison: &Comparison| {
                let (p, ranks) =
                    (comparison.pair(reference, other).p_shaffer, &comparison.friedman.mean_ranks);
                let verdict = if p >= ALPHA {
                    "same"
                } else if ranks[reference] < ranks[other] {
                    "better"
                } else {
                    "worse"
                };
                Cell { text: Some(format!("{verdict}, {}", text::p_value(p))), ..Cell::p(p) }
            };
            let label = format!(
                "{}, vs. {}",
                experiment.classifiers[classifier].label, experiment.samplers[ranked[other]].label
            );
            let cells = comparisons
                .iter()
                .map(|comparison| comparison.as_ref().map(cell).unwrap_or_default())
                .collect();
            rows.push(Row { ruled: number == 0 && !rows.is_empty(), ..Row::new(label, cells) });
        }
    }
    let heading =
        |&(metric, condition): &(metrics::Metric, usize)| match experiment.noise.levels == [0.0] {
            true => metric.title().to_owned(),
            false => format!("{}, {}", metric.title(), noise_label(experiment, condition)),
        };
    let label = &experiment.samplers[selection.reference].label;
    Sheet {
        name: selection.name.clone(),
        caption: selection.caption(
            &format!(
                "{label} against each other sampler over {} data sets",
                experiment.datasets.len()
            ),
            &selection.classifiers,
        ),
        corner: "Classifier and rival".to_owned(),
        columns: columns.iter().map(heading).collect(),
        rows,
        notes: vec![format!(
            "Whether {label} ranks significantly better or worse, with Shaffer's p-value, adjusted over all pairs; {SIGNIFICANT}"
        )],
    }
}
