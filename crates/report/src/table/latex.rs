//! A sheet as LaTeX that pdfLaTeX compiles, whatever its text and size.

use super::{Cell, Row, Sheet};
use crate::text::one_line;
use itertools::Itertools;
use std::ops::Range;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

// TeX cannot measure a box of more than 5.7 m, so large tables come in parts and long labels wrap.
const MOST_ROWS: usize = 50;
/// Characters in a row. At this many, an article shrinks the text to about half its size.
const MOST_WIDE: usize = 150;
const MOST_UNWRAPPED: usize = 64;

impl Sheet {
    pub fn latex(&self) -> String {
        let caption =
            [&self.caption].into_iter().chain(&self.notes).map(|text| escape(text)).join(" ");
        let key = self.name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let mut text = "% Needs \\usepackage{booktabs,adjustbox}.\n".to_owned();
        let all_rows = self.laid_out();
        for columns in self.column_parts(&all_rows) {
            for rows in even_parts(all_rows.len(), MOST_ROWS) {
                let is_first = columns.start == 0 && rows.start == 0;
                text += &if is_first {
                    format!(
                        "\\begin{{table}}\n\\centering\n\\caption{{{caption}}}\n\\label{{tab:{key}}}\n"
                    )
                } else {
                    // LaTeX can keep only so many floats waiting.
                    "\\clearpage\n\\begin{table}\n\\centering\nTable \\thetable, continued.\\par\\smallskip\n"
                        .to_owned()
                };
                text += &self.tabular(&all_rows[rows], columns.clone());
                text += "\\end{table}\n";
            }
        }
        text
    }

    /// As many columns in each as fit beside the labels.
    fn column_parts(&self, rows: &[Row]) -> Vec<Range<usize>> {
        const GAP: usize = 2;
        let width = |text: &str| text.chars().count().min(MOST_UNWRAPPED) + GAP;
        let labels = rows.iter().map(|row| width(&row.label)).max().unwrap_or(0);
        let mut parts = Vec::new();
        let (mut start, mut used) = (0, labels);
        for (column, heading) in self.columns.iter().enumerate() {
            let cells = rows.iter().map(|row| width(&row.cells[column].shown()));
            let needed = cells.fold(width(heading), usize::max);
            if used + needed > MOST_WIDE && column > start {
                parts.push(start..column);
                (start, used) = (column, labels);
            }
            used += needed;
        }
        parts.push(start..self.columns.len());
        parts
    }

    fn tabular(&self, rows: &[Row], columns: Range<usize>) -> String {
        let ours = |cell: &Cell| {
            let shown = escape(&cell.shown());
            if cell.best { format!("\\textbf{{{shown}}}") } else { shown }
        };
        let theirs = |text: String| format!("{{\\scriptsize {}}}", escape(&text));
        let header = [&self.corner].into_iter().chain(&self.columns[columns.clone()]);
        let mut body =
            format!("\\toprule\n{} \\\\\n\\midrule\n", header.map(|name| label(name)).join(" & "));
        for (number, row) in rows.iter().enumerate() {
            if row.ruled && number > 0 {
                body += "\\midrule\n";
            }
            let part = Row::new("", row.cells[columns.clone()].to_vec());
            for line in self.lines(&part, label(&row.label), ours, theirs) {
                body += &format!("{} \\\\\n", line.join(" & "));
            }
        }
        format!(
            "\\begin{{adjustbox}}{{max width=\\linewidth,max totalheight=0.75\\textheight}}\n\\begin{{tabular}}{{l{}}}\n\
             {body}\\bottomrule\n\\end{{tabular}}\n\\end{{adjustbox}}\n",
            "r".repeat(columns.len())
        )
    }
}

fn even_parts(length: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let count = length.div_ceil(most).max(1);
    (0..count).map(move |part| part * length / count..(part + 1) * length / count)
}

fn label(text: &str) -> String {
    const LONGEST: usize = 1_000;
    let mut kept = String::new();
    let mut width = 0;
    for c in text.chars() {
        if width >= LONGEST {
            kept.push('…');
            break;
        }
        kept.push(c);
        width += if spell(c).is_some() { 1 } else { code_point(c).len() };
    }
    if width > MOST_UNWRAPPED {
        format!("\\parbox[t]{{28em}}{{\\raggedright {}}}", escape(&kept))
    } else {
        escape(&kept)
    }
}

/// Scripts that pdfLaTeX has no font for show there as code points. XeLaTeX and LuaLaTeX get the
/// text itself.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let text = one_line(text);
    let spelt = text.nfc().map(|c| spell(c).ok_or(c));
    for (is_spelt, run) in &spelt.chunk_by(Result::is_ok) {
        if is_spelt {
            escaped.extend(run.flatten());
        } else {
            let raw: String = run.filter_map(Result::err).collect();
            let codes = raw.chars().map(code_point).join("\\allowbreak{}");
            escaped += &format!("{{\\ifdefined\\Umathchar{{}}{raw}\\else{{}}{codes}\\fi}}");
        }
    }
    // Two hyphens would join into a dash.
    escaped.replace("--", "-{}-").replace("--", "-{}-")
}

fn code_point(c: char) -> String {
    format!("[U+{:04X}]", u32::from(c))
}

/// In commands that need no package.
fn spell(c: char) -> Option<String> {
    let find = |table: &[(char, &'static str)]| table.iter().find(|(own, _)| *own == c).copied();
    match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
        // After a line break, these two would be read as its options.
        '[' | '*' => Some(format!("{{{c}}}")),
        ' ' | '.' | '0'..='9' | 'a'..='z' | 'A'..='Z' => Some(c.to_string()),
        _ => match (find(TEXT), find(MATH)) {
            (Some((_, text)), _) => Some(text.to_owned()),
            (_, Some((_, math))) => Some(format!("${math}$")),
            _ if c.is_ascii() => Some(c.to_string()),
            _ => compose(c),
        },
    }
}

/// From the character's parts: a letter and its accents, or the plain form of a variant.
fn compose(c: char) -> Option<String> {
    let parts = c.nfkd().collect_vec();
    let (&base, marks) = parts.split_first().filter(|_| parts != [c])?;
    if matches!(c, '²' | '³' | '¹' | '⁰'..='ⁿ') {
        return Some(format!("\\textsuperscript{{{}}}", spell(base)?));
    }
    if matches!(c, '₀'..='ₜ') {
        return Some(format!("\\textsubscript{{{}}}", spell(base)?));
    }
    if !marks.iter().copied().any(is_combining_mark) {
        return parts.into_iter().map(spell).collect();
    }
    let mut spelt = spell(base).filter(|_| base.is_alphabetic())?;
    for mark in marks {
        let (_, accent) = ACCENTS.iter().find(|(own, _)| own == mark)?;
        spelt = format!("\\{accent}{{{spelt}}}");
    }
    // The default encoding has no ogonek.
    let has_ogonek = marks.contains(&'\u{328}');
    Some(if has_ogonek { format!("{{\\fontencoding{{T1}}\\selectfont{spelt}}}") } else { spelt })
}

#[rustfmt::skip]
const ACCENTS: &[(char, char)] = &[
    ('\u{300}', '`'), ('\u{301}', '\''), ('\u{302}', '^'), ('\u{303}', '~'), ('\u{304}', '='),
    ('\u{306}', 'u'), ('\u{307}', '.'), ('\u{308}', '"'), ('\u{30a}', 'r'), ('\u{30b}', 'H'),
    ('\u{30c}', 'v'), ('\u{323}', 'd'), ('\u{326}', 'c'), ('\u{327}', 'c'), ('\u{328}', 'k'),
    ('\u{331}', 'b'),
];

#[rustfmt::skip]
const TEXT: &[(char, &str)] = &[
    ('\\', r"\textbackslash{}"), ('~', r"\textasciitilde{}"), ('^', r"\textasciicircum{}"),
    ('<', r"\textless{}"), ('>', r"\textgreater{}"), ('|', r"\textbar{}"), ('`', r"\`{}"),
    ('“', "``"), ('”', "''"), ('‘', "{`}"), ('’', "{'}"), ('„', ",,"), ('‐', "-"),
    ('–', r"\textendash{}"), ('—', r"\textemdash{}"), ('…', r"\dots{}"), ('⁄', "/"),
    ('¡', r"\textexclamdown{}"), ('¿', r"\textquestiondown{}"), ('§', r"\S{}"), ('¶', r"\P{}"),
    ('£', r"\pounds{}"), ('€', r"\texteuro{}"), ('¥', r"\textyen{}"), ('©', r"\copyright{}"),
    ('®', r"\textregistered{}"), ('™', r"\texttrademark{}"), ('‰', r"\textperthousand{}"),
    ('ß', r"\ss{}"), ('æ', r"\ae{}"), ('Æ', r"\AE{}"), ('œ', r"\oe{}"), ('Œ', r"\OE{}"),
    ('ø', r"\o{}"), ('Ø', r"\O{}"), ('ł', r"\l{}"), ('Ł', r"\L{}"), ('ı', r"\i{}"),
    ('ð', r"{\fontencoding{T1}\selectfont\dh}"), ('Ð', r"{\fontencoding{T1}\selectfont\DH}"),
    ('đ', r"{\fontencoding{T1}\selectfont\dj}"), ('Đ', r"{\fontencoding{T1}\selectfont\DJ}"),
    ('þ', r"{\fontencoding{T1}\selectfont\th}"), ('Þ', r"{\fontencoding{T1}\selectfont\TH}"),
    // Greek letters that TeX has no name for, because they look like Latin ones.
    ('Α', "A"), ('Β', "B"), ('Ε', "E"), ('Ζ', "Z"), ('Η', "H"), ('Ι', "I"), ('Κ', "K"), ('Μ', "M"),
    ('Ν', "N"), ('Ο', "O"), ('Ρ', "P"), ('Τ', "T"), ('Χ', "X"), ('ο', "$o$"),
    // Marks that take no room.
    ('\u{ad}', ""), ('\u{200b}', ""), ('\u{feff}', ""),
];

#[rustfmt::skip]
const MATH: &[(char, &str)] = &[
    ('α', r"\alpha"), ('β', r"\beta"), ('γ', r"\gamma"), ('δ', r"\delta"), ('ε', r"\varepsilon"),
    ('ζ', r"\zeta"), ('η', r"\eta"), ('θ', r"\theta"), ('ι', r"\iota"), ('κ', r"\kappa"),
    ('λ', r"\lambda"), ('μ', r"\mu"), ('ν', r"\nu"), ('ξ', r"\xi"), ('π', r"\pi"), ('ρ', r"\rho"),
    ('ς', r"\varsigma"), ('σ', r"\sigma"), ('τ', r"\tau"), ('υ', r"\upsilon"), ('φ', r"\varphi"),
    ('χ', r"\chi"), ('ψ', r"\psi"), ('ω', r"\omega"), ('ϵ', r"\epsilon"), ('ϕ', r"\phi"),
    ('Γ', r"\Gamma"), ('Δ', r"\Delta"), ('Θ', r"\Theta"), ('Λ', r"\Lambda"), ('Ξ', r"\Xi"),
    ('Π', r"\Pi"), ('Σ', r"\Sigma"), ('Υ', r"\Upsilon"), ('Φ', r"\Phi"), ('Ψ', r"\Psi"),
    ('Ω', r"\Omega"), ('−', "-"), ('±', r"\pm"), ('∓', r"\mp"), ('×', r"\times"), ('÷', r"\div"),
    ('·', r"\cdot"), ('⋅', r"\cdot"), ('•', r"\bullet"), ('∗', r"\ast"), ('∘', r"\circ"),
    ('≤', r"\leq"), ('≥', r"\geq"), ('≠', r"\neq"), ('≈', r"\approx"), ('∼', r"\sim"),
    ('≡', r"\equiv"), ('∝', r"\propto"), ('≪', r"\ll"), ('≫', r"\gg"), ('«', r"\ll"), ('»', r"\gg"),
    ('∞', r"\infty"), ('√', r"\surd"), ('∑', r"\Sigma"), ('∏', r"\Pi"), ('∆', r"\Delta"),
    ('∂', r"\partial"), ('∇', r"\nabla"), ('ℓ', r"\ell"), ('∈', r"\in"), ('∉', r"\notin"),
    ('⊂', r"\subset"), ('⊆', r"\subseteq"), ('∪', r"\cup"), ('∩', r"\cap"), ('∅', r"\emptyset"),
    ('∧', r"\wedge"), ('∨', r"\vee"), ('¬', r"\neg"), ('⊕', r"\oplus"), ('⊗', r"\otimes"),
    ('→', r"\rightarrow"), ('←', r"\leftarrow"), ('↔', r"\leftrightarrow"), ('⇒', r"\Rightarrow"),
    ('↑', r"\uparrow"), ('↓', r"\downarrow"), ('★', r"\star"), ('°', r"^\circ"), ('′', "'"),
    ('²', "^2"), ('†', r"^\dagger"), ('‡', r"^\ddagger"),
];
