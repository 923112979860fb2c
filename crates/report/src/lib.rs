//! Tables, plots and the results page. This crate reads results and never fits anything. It draws
//! them into the path of a [`records::Staging`], whose commit waits for the disk.
//!
//! ```
//! use records::{Folder, Lineup};
//! use report::Slice;
//!
//! # std::env::set_current_dir("../..").unwrap();
//! let results = Folder::open("results/table4".as_ref())?.results()?;
//! let lineup = Lineup::new(results.experiment(), |pipeline| pipeline.ranked);
//! let slice = Slice { results: &results, metric: metrics::Metric::AvAcc, lineup: &lineup, condition: 0 };
//! let ranks = slice.ranking().expect("six samplers on twenty data sets").friedman.mean_ranks;
//! assert!((ranks.iter().sum::<f64>() - 21.0).abs() < 1e-9);
//! # Ok::<(), base::Error>(())
//! ```

pub mod claims;
mod illustration;
mod names;
mod page;
mod plot;
mod protocol;
mod selection;
mod slice;
mod table;
mod text;

pub use illustration::{Ball, Fate, PanelSpec, Trace, Turn};
pub use names::may_draw;
pub use page::winner;
pub use protocol::protocol;
pub use slice::Slice;
pub use table::Style;
pub use table::times::{MEAN_FIT, Timing};
pub use text::Units;

use base::{Result, files};
use plot::Figure;
use rayon::prelude::*;
use records::scene::Scene;
use records::{Experiment, Results, TableKind};
use stats::Comparison;
use std::path::Path;
use table::Sheet;

pub const PAGE: &str = "index.html";

/// The files of [`render_times`].
pub const TIMES: [&str; 4] = ["times.md", "times.tex", "times.csv", "times-by-dataset.csv"];

const PAIRS: &str = "pairs.csv";

/// Draws a run's tables, plots and page into `folder`. Returns the main table and the findings,
/// for a terminal.
pub fn render_run(folder: &Path, results: &Results, style: Style) -> Result<String> {
    let experiment = results.experiment();
    let views: Vec<Vec<Sheet>> =
        experiment.tables.par_iter().map(|view| table::from_view(results, view)).collect();
    let main_sheet = views.first().and_then(|sheets| sheets.first());
    let main_table = main_sheet.map(|sheet| sheet.terminal(style)).unwrap_or_default();
    let sheets = views.concat();
    let of_leaderboards = |wanted: bool| -> Vec<Sheet> {
        let views = experiment.tables.iter().zip(&views);
        let chosen = views.filter(|(view, _)| (view.kind == TableKind::Leaderboard) == wanted);
        chosen.flat_map(|(_, sheets)| sheets).cloned().collect()
    };
    let figures: Vec<Figure> =
        experiment.plots.iter().flat_map(|view| plot::from_view(results, view)).collect();
    let headline = page::Headline::new(results);
    let findings = headline.findings();
    let judgements = claims::judge(results);
    let recommendation = page::Recommendation::new(results);
    let opening = page::Opening {
        judgements: &judgements,
        recommendation: recommendation.as_ref(),
        findings: &findings,
        leaderboards: &of_leaderboards(true),
    };
    let page = page::of_run(&headline, &opening, &of_leaderboards(false), &figures)?;
    write_all(folder, &sheets, &figures, &page)?;
    files::write_staged(&folder.join(PAIRS), table::pairs_of_run(&headline.selection))?;
    let mut summary = format!("{main_table}\n{}\n", text::wrap(&findings[0].sentences.join(" ")));
    for judgement in judgements {
        let line = format!("Claim: {} Verdict: it {}.", judgement.claim.says, judgement.verdict());
        summary += &format!("{}\n", text::wrap(&line));
    }
    if let Some(page::Recommendation { sentences, command }) = recommendation {
        summary +=
            &format!("\n{}\n  {}\n", text::wrap(&sentences.join(" ")), text::one_line(&command));
    }
    Ok(summary)
}

/// Draws an illustration and its page into `folder`.
pub fn render_illustration(folder: &Path, scene: &Scene) -> Result<()> {
    let figures = [plot::scatter(scene)];
    let page = page::of_parts(&scene.title, &[], &[], &figures)?;
    write_all(folder, &[], &figures, &page)
}

/// Writes the statistics of a table of scores into `folder`, and returns them for a terminal.
pub fn render_comparison(
    folder: &Path,
    title: &str,
    comparison: &Comparison,
    style: Style,
) -> Result<String> {
    let caption = format!(
        "{title}: {} methods on {} data sets.",
        comparison.methods.len(),
        comparison.scores.len()
    );
    let sheets = [
        table::ranks(comparison, &caption),
        table::pairs("tests".to_owned(), caption.clone(), comparison, text::Units::RAW),
    ];
    let figures =
        [plot::critical_difference("critical-difference".to_owned(), caption, comparison)];
    let page = page::of_parts(title, &page::ranking(comparison, "the scores"), &sheets, &figures)?;
    write_all(folder, &sheets, &figures, &page)?;
    files::write_staged(&folder.join(PAIRS), table::pairs_csv(comparison))?;
    Ok(sheets.map(|sheet| sheet.terminal(style)).join("\n"))
}

/// Writes the tables of run times into `folder`, and returns the main one for a terminal. Each
/// timing is the median of so many `folds`.
pub fn render_times(
    folder: &Path,
    experiment: &Experiment,
    timings: &[Timing],
    folds: usize,
    style: Style,
) -> Result<String> {
    let sheet = table::times::sheet(experiment, timings, folds);
    let texts = [
        sheet.markdown(),
        sheet.latex(),
        sheet.csv(),
        table::times::by_dataset(experiment, timings),
    ];
    for (name, text) in TIMES.into_iter().zip(texts) {
        files::write(&folder.join(name), text)?;
    }
    Ok(sheet.terminal(style))
}

fn write_all(folder: &Path, sheets: &[Sheet], figures: &[Figure], page: &str) -> Result<()> {
    files::write_staged(&folder.join(PAGE), page)?;
    // `scores.csv` and its like are the results themselves, so tables have a folder of their own.
    sheets.par_iter().try_for_each(|sheet| {
        let path = |extension: &str| folder.join(format!("tables/{}.{extension}", sheet.name));
        files::write_staged(&path("md"), sheet.markdown())?;
        files::write_staged(&path("tex"), sheet.latex())?;
        files::write_staged(&path("csv"), sheet.csv())
    })?;
    figures.par_iter().try_for_each(|figure| {
        let path = |extension: &str| folder.join(format!("plots/{}.{extension}", figure.name));
        files::write_staged(&path("svg"), figure.svg()?)?;
        figure.data.iter().try_for_each(|data| files::write_staged(&path("csv"), data))?;
        files::write_staged(&path("pdf"), figure.pdf()?)?;
        files::write_staged(&path("png"), figure.png()?)
    })
}
