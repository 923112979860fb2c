//! `index.html`: one page that needs no other file and no network. Only leaderboards have a script.

mod claims;
mod details;
mod findings;
mod html;
mod recommendation;

pub use findings::{Finding, Headline, ranking};
pub use recommendation::{Recommendation, winner};

use crate::claims::Judgement;
use crate::plot::{self, Figure};
use crate::protocol::protocol;
use crate::table::{Cell, Sheet};
use base::Result;
use html::Html;

/// More would make the page too heavy to open. The rest are in the folder.
const MOST_TABLES: usize = 96;
const MOST_ROWS: usize = 500;
const MOST_PLOTS: usize = 24;

/// What a run's page says before its tables.
pub struct Opening<'a> {
    pub judgements: &'a [Judgement<'a>],
    pub recommendation: Option<&'a Recommendation>,
    pub findings: &'a [Finding],
    pub leaderboards: &'a [Sheet],
}

pub fn of_parts(
    title: &str,
    sentences: &[String],
    sheets: &[Sheet],
    figures: &[Figure],
) -> Result<String> {
    let mut page = Page::start(title);
    if !sentences.is_empty() {
        page.finding(sentences);
    }
    page.tables(sheets);
    page.figures("Plots", "scroll", figures)?;
    Ok(page.finish())
}

pub fn of_run(
    headline: &Headline,
    &Opening { judgements, recommendation, findings, leaderboards }: &Opening,
    sheets: &[Sheet],
    figures: &[Figure],
) -> Result<String> {
    let selection = &headline.selection;
    let results = selection.results;
    let experiment = results.experiment();
    let slices = headline.slices();
    let mut page = Page::start(&experiment.title);
    page.note(&protocol(&results.run, &Vec::from_iter(0..experiment.pipelines.len())));
    for judgement in judgements {
        claims::write(&mut page.html, judgement);
    }
    if !judgements.is_empty() {
        page.note(
            "Differences have 95% intervals, and are in points where scores are percentages.",
        );
        page.heading("Findings");
    }
    if let Some(Recommendation { sentences, command }) = recommendation {
        page.html.markup("<section class=\"recommendation\">\n<p><b>").text(&sentences[0]);
        page.html
            .markup("</b> ")
            .text(&sentences[1..].join(" "))
            .markup(" To fit it to all rows:</p>\n");
        page.html.markup("<pre>").text(command).markup("</pre>\n</section>\n");
    }
    for finding in findings {
        page.finding(&finding.sentences);
    }

    let caption = "These cells failed, so their scores are missing.";
    if let Some(failures) = details::events(results, caption, |series| &series.errors) {
        page.heading("Failures");
        page.folded(&[failures], 1);
    }

    page.leaderboards(leaderboards);

    let mut ranks: Vec<Figure> =
        slices.iter().filter_map(|&slice| plot::ranks_of(selection, slice)).collect();
    ranks.truncate(MOST_PLOTS);
    let others = figures
        .iter()
        .filter(|figure| ranks.iter().all(|shown| !figure.caption.ends_with(&shown.caption)));
    page.figures("Ranks", "whole", &ranks)?;
    page.tables(sheets);
    page.figures("Plots", "scroll", others)?;
    if sheets.len() > MOST_TABLES || figures.len() > MOST_PLOTS {
        page.html.markup(
            "<p class=\"note\">The folders <code>tables</code> and <code>plots</code> beside this \
             page hold more.</p>\n",
        );
    }

    let recalls: Vec<Sheet> = slices.iter().filter_map(|&slice| details::recalls(slice)).collect();
    if !recalls.is_empty() {
        page.heading("Recall by class");
        page.folded(&recalls, 0);
    }

    let choices: Vec<Sheet> = slices.iter().flat_map(|&slice| details::choices(slice)).collect();
    if !choices.is_empty() {
        page.heading("What tuning chose");
        page.html.markup(
            "<p class=\"note\">Each parameter's most frequent value over the outer folds. One at \
             the edge of its grid is flagged: a wider grid might do better. <code>folds.csv</code> \
             has every choice.</p>\n",
        );
        page.folded(&choices, 0);
    }

    page.heading("Fallbacks");
    let caption = "Where the data forced a method to depart from its definition.";
    if let Some(fallbacks) = details::events(results, caption, |series| &series.fallbacks) {
        page.folded(&[fallbacks], 0);
    } else {
        page.html.markup("<p>No method needed one.</p>\n");
    }

    let arguments =
        shlex::try_join(results.run.arguments.iter().map(String::as_str)).unwrap_or_default();
    page.heading("Reproduce");
    page.html.markup("<p>In the folder of the experiment file:</p>\n");
    page.html.markup("<pre>skewbench ").text(&arguments).markup("</pre>\n");
    Ok(page.finish())
}

struct Page {
    html: Html,
}

impl Page {
    fn start(title: &str) -> Self {
        let mut html = Html::default();
        html.markup(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="skewbench">
"#,
        );
        html.markup("<title>").text(title).markup("</title>\n");
        html.markup("<style>\n").markup(include_str!("page.css")).markup("</style>\n");
        html.markup("</head>\n<body>\n");
        html.markup("<h1>").text(title).markup("</h1>\n");
        Self { html }
    }

    fn finish(mut self) -> String {
        self.html.markup("</body>\n</html>\n");
        self.html.finish()
    }

    fn heading(&mut self, heading: &str) {
        self.html.markup("<h2>").text(heading).markup("</h2>\n");
    }

    fn note(&mut self, note: &str) {
        self.html.markup("<p class=\"note\">").text(note).markup("</p>\n");
    }

    fn finding(&mut self, sentences: &[String]) {
        self.html.markup("<p class=\"finding\">").text(&sentences.join(" ")).markup("</p>\n");
    }

    fn figures<'a>(
        &mut self,
        heading: &str,
        class: &str,
        figures: impl IntoIterator<Item = &'a Figure>,
    ) -> Result<()> {
        let mut figures = figures.into_iter().take(MOST_PLOTS).peekable();
        if figures.peek().is_some() {
            self.heading(heading);
        }
        for figure in figures {
            self.html.markup("<figure class=\"").text(class);
            self.html.markup("\" tabindex=\"0\" role=\"img\" aria-label=\"").text(&figure.caption);
            self.html.markup("\">").svg(figure)?.markup("</figure>\n");
        }
        Ok(())
    }

    fn tables(&mut self, sheets: &[Sheet]) {
        if sheets.is_empty() {
            return;
        }
        self.heading("Tables");
        self.html.markup("<p class=\"note narrow\">Wide tables and plots scroll sideways.</p>\n");
        self.folded(sheets, 2);
    }

    fn leaderboards(&mut self, sheets: &[Sheet]) {
        if sheets.is_empty() {
            return;
        }
        self.heading("Leaderboard");
        for (index, sheet) in sheets.iter().take(MOST_TABLES).enumerate() {
            self.html.markup("<div class=\"leaderboard\">");
            self.details(sheet, index == 0, true);
            self.html.markup("</div>\n");
        }
        self.html.markup("<script>\n").markup(include_str!("leaderboard.js")).markup("</script>\n");
    }

    /// Each table is folded under its caption, except the first `open`.
    fn folded(&mut self, sheets: &[Sheet], open: usize) {
        for (index, sheet) in sheets.iter().take(MOST_TABLES).enumerate() {
            self.details(sheet, index < open, false);
        }
    }

    fn details(&mut self, sheet: &Sheet, is_open: bool, is_sortable: bool) {
        self.html.markup(if is_open { "<details open>" } else { "<details>" });
        self.html.markup("<summary>").text(&sheet.caption).markup("</summary>");
        self.table(sheet, is_sortable);
        if !sheet.notes.is_empty() {
            self.note(&sheet.notes.join(" "));
        }
        self.html.markup("</details>\n");
    }

    fn table(&mut self, sheet: &Sheet, is_sortable: bool) {
        self.html.markup("<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>");
        for column in std::iter::once(&sheet.corner).chain(&sheet.columns) {
            self.html.markup("<th scope=\"col\">").text(column).markup("</th>");
        }
        self.html.markup("</tr></thead>\n<tbody>\n");
        let rows = sheet.laid_out();
        for row in rows.iter().take(MOST_ROWS) {
            self.html.markup(if row.ruled { "<tr class=\"ruled\">" } else { "<tr>" });
            self.html.markup("<th scope=\"row\">").text(&row.label).markup("</th>");
            for cell in &row.cells {
                self.cell(cell, is_sortable);
            }
            self.html.markup("</tr>\n");
        }
        self.html.markup("</tbody></table></div>\n");
        if rows.len() > MOST_ROWS {
            self.note(&format!(
                "These are the first {MOST_ROWS} of {} rows. The CSV files have all.",
                rows.len()
            ));
        }
    }

    fn cell(&mut self, cell: &Cell, is_sortable: bool) {
        match cell.value.filter(|_| is_sortable) {
            Some(value) => {
                self.html.markup("<td data-value=\"").text(&value.to_string()).markup("\">")
            }
            None => self.html.markup("<td>"),
        };
        if cell.best {
            self.html.markup("<b>").text(&cell.shown()).markup("</b>");
        } else {
            self.html.text(&cell.shown());
        }
        if let Some(published) = cell.shown_published() {
            self.html.markup("<small>").text(&published).markup("</small>");
        }
        self.html.markup("</td>");
    }
}
