//! Tables, plots and the results page. This crate reads results and never fits anything.

mod comparison;
mod page;
mod plot;
mod slice;
mod table;
mod text;

pub use comparison::{Comparison, Pair};
pub use slice::{Slice, protocol};
pub use table::Style;
pub use text::Units;

use base::{Result, files};
use plot::Figure;
use rayon::prelude::*;
use records::{Manifest, Results};
use std::path::Path;
use table::Sheet;

pub const PAGE: &str = "index.html";

/// Whether this crate wrote a page, so that it may be replaced.
pub fn is_own_page(page: &[u8]) -> bool {
    String::from_utf8_lossy(page).contains(r#"<meta name="generator" content="skewbench">"#)
}

/// Draws everything that `manifest` describes into `folder`, and lists the files in
/// `manifest.outputs`. Returns the main table and the findings, for a terminal.
pub fn render(folder: &Path, manifest: &mut Manifest, style: Style) -> Result<String> {
    let (sheets, figures, page, summary) = match (&manifest.run, &manifest.illustration) {
        (Some(run), _) => {
            let results = Results::read(folder, run.clone())?;
            let views: Vec<Vec<Sheet>> = run
                .experiment
                .tables
                .par_iter()
                .map(|view| table::from_view(&results, view))
                .collect();
            let main = views
                .first()
                .and_then(|sheets| sheets.first())
                .map(|sheet| sheet.terminal(style))
                .unwrap_or_default();
            let figures: Vec<Figure> = run
                .experiment
                .plots
                .iter()
                .flat_map(|view| plot::from_view(&results, view))
                .collect();
            let (sheets, findings) = (views.concat(), page::findings(&results));
            let page = page::of_run(&results, &findings, &sheets, &figures)?;
            (
                sheets,
                figures,
                page,
                format!("{main}\n{}\n", text::wrap(&findings[0].sentences.join(" "))),
            )
        }
        (None, Some(scene)) => {
            let figures = vec![plot::scatter(scene)];
            let page = page::of_parts(&scene.title, &[], &[], &figures)?;
            (Vec::new(), figures, page, String::new())
        }
        (None, None) => return Ok(String::new()),
    };
    manifest.outputs = write_all(folder, &sheets, &figures, &page)?;
    Ok(summary)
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
    files::write(&folder.join("pairs.csv"), table::pairs_csv(comparison))?;
    Ok(sheets.map(|sheet| sheet.terminal(style)).join("\n"))
}

fn write_all(
    folder: &Path,
    sheets: &[Sheet],
    figures: &[Figure],
    page: &str,
) -> Result<Vec<String>> {
    let write =
        |name: String, contents: &[u8]| files::write(&folder.join(&name), contents).map(|()| name);
    let mut outputs = vec![write(PAGE.to_owned(), page.as_bytes())?];
    for sheet in sheets {
        for (extension, contents) in
            [("md", sheet.markdown()), ("tex", sheet.latex()), ("csv", sheet.csv())]
        {
            // `scores.csv` and its like are the results themselves, so tables have a folder of their own.
            outputs.push(write(format!("tables/{}.{extension}", sheet.name), contents.as_bytes())?);
        }
    }
    let draw = |figure: &Figure| {
        let png = format!("plots/{}.png", figure.name);
        Ok([
            write(format!("plots/{}.svg", figure.name), figure.svg()?.as_bytes())?,
            write(png, &figure.png()?)?,
        ])
    };
    outputs.extend(figures.par_iter().map(draw).collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(outputs)
}
