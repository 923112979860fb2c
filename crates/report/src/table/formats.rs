//! A sheet in each format. In all of them, users' text stays text.

use super::{Cell, Row, Sheet};
use crate::text::{one_line, wrap};
use itertools::Itertools;
use textwrap::core::display_width;

/// How a terminal table marks the best values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    Bold,
    Asterisk,
}

impl Sheet {
    fn header(&self) -> impl Iterator<Item = &String> {
        [&self.corner].into_iter().chain(&self.columns)
    }

    /// Published values take a line of their own, under ours.
    pub(super) fn lines(
        &self,
        row: &Row,
        label: String,
        ours: impl Fn(&Cell) -> String,
        theirs: impl Fn(String) -> String,
    ) -> Vec<Vec<String>> {
        let mut lines = vec![[label].into_iter().chain(row.cells.iter().map(ours)).collect()];
        if row.cells.iter().any(|cell| cell.published.is_some()) {
            lines.push(
                [String::new()]
                    .into_iter()
                    .chain(
                        row.cells
                            .iter()
                            .map(|cell| cell.shown_published().map(&theirs).unwrap_or_default()),
                    )
                    .collect(),
            );
        }
        lines
    }

    pub fn terminal(&self, style: Style) -> String {
        let ours = |cell: &Cell| match (cell.best, style) {
            (false, _) => cell.shown(),
            (true, Style::Bold) => format!("\x1b[1m{}\x1b[0m", cell.shown()),
            (true, Style::Asterisk) => format!("*{}", cell.shown()),
        };
        // An empty line stands for a rule.
        let mut lines: Vec<Vec<String>> =
            vec![self.header().map(|name| one_line(name)).collect(), Vec::new()];
        for row in &self.laid_out() {
            lines.extend(row.ruled.then(Vec::new));
            lines.extend(self.lines(row, one_line(&row.label), ours, |text| text));
        }
        let width_of = |column: usize| {
            lines
                .iter()
                .filter_map(|line| line.get(column))
                .map(|cell| display_width(cell))
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..=self.columns.len()).map(width_of).collect();
        let padded = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - display_width(cell));
            if column == 0 { format!("{cell}{padding}") } else { padding + cell }
        };
        let rule = "─".repeat(widths.iter().sum::<usize>() + 2 * self.columns.len());
        let body = lines.iter().map(|line| {
            if line.is_empty() {
                rule.clone()
            } else {
                line.iter().enumerate().map(padded).join("  ").trim_end().to_owned()
            }
        });
        format!(
            "{}\n\n{}\n\n{}\n",
            wrap(&self.caption),
            body.format("\n"),
            self.notes.iter().map(|note| wrap(note)).format("\n")
        )
    }

    pub fn markdown(&self) -> String {
        let cell = |cell: &Cell| {
            let ours = if cell.best {
                format!("**{}**", markdown(&cell.shown()))
            } else {
                markdown(&cell.shown())
            };
            [ours].into_iter().chain(cell.shown_published()).join(" ")
        };
        let mut text = format!(
            "{}\n\n| {} |\n|:--|{}\n",
            markdown(&self.caption),
            self.header().map(|name| markdown(name)).format(" | "),
            "--:|".repeat(self.columns.len())
        );
        text.extend(self.laid_out().iter().map(|row| {
            format!("| {} | {} |\n", markdown(&row.label), row.cells.iter().map(cell).format(" | "))
        }));
        text.extend(self.notes.iter().map(|note| format!("\n{}\n", markdown(note))));
        text
    }

    /// For a spreadsheet: one number to a cell, and more columns where a cell has more to say.
    pub fn csv(&self) -> String {
        fn number(value: Option<f64>) -> Option<String> {
            value.map(|value| format!("{:?}", format!("{value:.9e}").parse().unwrap_or(value)))
        }
        type Part = (&'static str, fn(&Cell) -> Option<String>);
        let parts: [Part; 8] = [
            ("", |cell| {
                number(cell.value).or(cell.text.as_deref().map(inert)).or(Some(String::new()))
            }),
            (" verdict", |cell| cell.verdict.map(str::to_owned)),
            (" sd", |cell| number(cell.sd)),
            (" margin", |cell| number(cell.margin)),
            (" median", |cell| number(cell.median)),
            (" published", |cell| number(cell.published)),
            (" difference", |cell| number(cell.beyond_published())),
            (" fallback", |cell| cell.had_fallback.then(|| "yes".to_owned())),
        ];
        let is_used = |&(column, (_, part)): &(usize, Part)| {
            self.rows.iter().any(|row| part(&row.cells[column]).is_some())
        };
        let columns: Vec<(usize, Part)> =
            (0..self.columns.len()).cartesian_product(parts).filter(is_used).collect();
        let header = [inert(&self.corner)].into_iter().chain(
            columns.iter().map(|(column, (suffix, _))| inert(&self.columns[*column]) + suffix),
        );
        let line = |row: &Row| {
            [inert(&row.whole_label())]
                .into_iter()
                .chain(
                    columns
                        .iter()
                        .map(|(column, (_, part))| part(&row.cells[*column]).unwrap_or_default()),
                )
                .collect()
        };
        csv([header.collect()].into_iter().chain(self.rows.iter().map(line)))
    }
}

pub fn csv(lines: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for line in lines {
        writer.write_record(line).expect("lines of one length, written to memory");
    }
    String::from_utf8(writer.into_inner().expect("written to memory")).expect("made of strings")
}

/// Text that a spreadsheet will not take for a formula.
pub fn inert(text: &str) -> String {
    let text = one_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

fn markdown(text: &str) -> String {
    // A leading sign could start a list, unless it belongs to a number.
    let is_number = text.chars().nth(1).is_some_and(|c| c.is_ascii_digit());
    let escape = |(position, c): (usize, char)| match c {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '>' => format!("\\{c}"),
        '-' | '+' if position == 0 && !is_number => format!("\\{c}"),
        _ => c.to_string(),
    };
    one_line(text).chars().enumerate().map(escape).collect::<String>().replace("://", "\\://")
}
