//! Tables of tests.

use super::{Cell, Row, Sheet};
use crate::protocol::noise_label;
use crate::selection::Selection;
use crate::slice::{PairGap, Slice};
use crate::text::{Units, p_phrase};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use stats::{ALPHA, Comparison, Estimate, NullDistribution};

const SIGNIFICANT: &str = "p-values below 0.05 are marked.";

pub fn friedman_note(comparison: &Comparison) -> String {
    let stats::Friedman { chi_squared, iman_davenport, distribution, .. } = comparison.friedman;
    // F is infinite when every data set gives the same order.
    let f = format!("{:.3}", iman_davenport.statistic).replace("inf", "∞");
    let source = match distribution {
        NullDistribution::Exact => " The p-values are exact.",
        NullDistribution::Permutation => " The p-values come from random permutations.",
        NullDistribution::TieCorrected => {
            " The p-values come from χ² after its correction for ties, which raises it."
        }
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

fn difference_cells(estimate: Estimate, units: Units) -> [Cell; 2] {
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
    let row = |pair: &stats::Pair| {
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
    Sheet {
        name,
        caption,
        corner: "Pair".to_owned(),
        columns: columns.map(str::to_owned).into(),
        rows: comparison.pairs.par_iter().map(row).collect(),
        notes: vec![friedman_note(comparison), reading],
    }
}

pub fn tests(selection: &Selection, slice: Slice) -> Sheet {
    let name = selection.slice_stem(slice);
    let caption = selection.caption(&format!("Tests of {}", slice.describe()), [slice.lineup]);
    if slice.experiment().datasets.len() == 1 {
        return Sheet { name, caption, ..on_one_dataset(slice) };
    }
    match slice.ranking() {
        Some(ranking) => pairs(name, caption, &ranking, Units::of(slice.metric)),
        None => {
            let why = format!("Fewer than two data sets have every {}'s score.", slice.noun());
            Sheet { name, caption, notes: vec![why], ..Sheet::default() }
        }
    }
}

fn on_one_dataset(slice: Slice) -> Sheet {
    let is_hold_out = slice.experiment().has_hold_out();
    let mut rows = Vec::new();
    for PairGap { pair, gap, p_holm } in slice.paired_tests(0, &slice.lineup.ranked) {
        let mut cells = Vec::from(difference_cells(gap, Units::of(slice.metric)));
        cells.extend([Cell::p(gap.p), Cell::p(p_holm)]);
        if !is_hold_out {
            let f = slice.fold_differences(0, pair).and_then(|own| stats::combined_f(&own));
            cells.push(f.map_or_else(Cell::default, |f| Cell::p(f.p)));
        }
        rows.push(Row::new(pair.iter().map(|&place| slice.label(place)).join(" vs. "), cells));
    }
    let first = format!("The first {}'s score minus the second's on the same", slice.noun());
    let (tests, reading): (&[&str], _) = if is_hold_out {
        (
            &["Jackknife t p", "Holm p"],
            format!("{first} test rows, with a jackknife t-test; {SIGNIFICANT}"),
        )
    } else {
        let f_test = f_test_name(slice);
        (
            &["Corrected t p", "Holm p", "Combined F p"],
            format!(
                "{first} folds, with Nadeau and Bengio's corrected t-test; {SIGNIFICANT} Combined F is the {f_test}."
            ),
        )
    };
    let columns = ["Difference", "95% interval"].iter().chain(tests).map(|&own| own.to_owned());
    Sheet {
        corner: "Pair".to_owned(),
        columns: columns.collect(),
        rows,
        notes: vec![reading],
        ..Sheet::default()
    }
}

/// The published test exists for 5×2 only.
pub fn f_test_name(slice: Slice) -> String {
    let experiment = slice.experiment();
    let has_five = slice.lineup.pipelines.iter().all(|&own| experiment.repeats(own) == 5);
    match experiment.datasets[0].folds {
        2 if has_five => "5×2 F-test".to_owned(),
        folds => format!("{folds}-fold F-test (our reading)"),
    }
}

/// How the method at `own` in a ranking fares against `other`.
fn shaffer_cell(ranking: &Comparison, own: usize, other: usize) -> Cell {
    let p = ranking.pair(own, other).p_shaffer;
    let ranks = &ranking.friedman.mean_ranks;
    let (sign, verdict) = match (p < ALPHA, ranks[own] < ranks[other]) {
        (false, _) => ("n.s.", "not significant"),
        (true, true) => (">", "better"),
        (true, false) => ("<", "worse"),
    };
    Cell { text: Some(format!("{sign} ({p:.4})")), verdict: Some(verdict), ..Cell::p(p) }
}

pub fn shaffer(selection: &Selection) -> Sheet {
    let experiment = selection.experiment();
    let settings = iproduct!(&selection.metrics, &selection.conditions).collect_vec();
    let mut rows = Vec::new();
    for lineup in &selection.lineups {
        let ranking = |&(&metric, &condition)| selection.slice(metric, lineup, condition).ranking();
        let rankings: Vec<Option<Comparison>> = settings.par_iter().map(ranking).collect();
        let reference = selection.reference(lineup);
        let own = lineup.ranked.iter().position(|&place| place == reference).unwrap_or(0);
        for other in (0..lineup.ranked.len()).filter(|&other| other != own) {
            let rival = format!("vs. {}", lineup.labels[lineup.ranked[other]]);
            let cell = |ranking: &Comparison| shaffer_cell(ranking, own, other);
            let cells = rankings.iter().map(|own| own.as_ref().map(cell).unwrap_or_default());
            rows.push(Row { group: lineup.classifier.clone(), ..Row::new(rival, cells.collect()) });
        }
    }
    let heading = |&(metric, &condition): &(&metrics::Metric, &usize)| match experiment.noise.levels
        == [0.0]
    {
        true => metric.title().to_owned(),
        false => format!("{}, {}", metric.title(), noise_label(experiment, condition)),
    };
    let label = selection.reference_label();
    let datasets = experiment.datasets.len();
    let shown =
        format!("{label} against each other {} over {datasets} data sets", selection.noun());
    Sheet {
        name: selection.name.clone(),
        caption: selection.caption(&shown, &selection.lineups),
        corner: "Classifier and rival".to_owned(),
        columns: settings.iter().map(heading).collect(),
        rows,
        notes: vec![format!(
            "{label} ranks significantly better (>) or worse (<), or the difference is not significant (n.s.). \
             In round brackets: Shaffer's p-value, adjusted over all pairs; {SIGNIFICANT}"
        )],
    }
}
