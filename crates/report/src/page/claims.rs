//! The claims that open a page, each with its verdict and its evidence.

use super::html::Html;
use crate::claims::{Judgement, Outcome, tally};

/// More parts are folded away.
const MOST_SHOWN: usize = 4;

pub fn write(html: &mut Html, judgement: &Judgement) {
    let Judgement { claim, effect, parts } = judgement;
    html.markup("<section class=\"claim\">\n<p><b>Claim</b>");
    if let Some(topic) = &claim.topic {
        html.markup(" (").text(topic).markup(")");
    }
    html.markup(": ").text(&claim.says).markup("</p>\n");

    let is_folded = parts.len() > MOST_SHOWN;
    if is_folded {
        html.markup("<details><summary><b>Our result</b>: ").text(&tally(parts)).markup(".");
        if let Some(effect) = effect {
            html.markup(" Its lead in ").text(effect).markup(".");
        }
        html.markup("</summary>\n");
    }
    for part in parts {
        html.markup(if is_folded { "<p>" } else { "<p><b>Our result</b>, " });
        html.text(&part.setting).markup(": ").text(&part.outcome.to_string()).markup(". ");
        html.text(&part.evidence);
        if part.is_favourable() && part.outcome == Outcome::NotFound {
            html.markup(". Among this many parts, chance would give that");
        }
        html.markup(".</p>\n");
    }
    if is_folded {
        html.markup("</details>\n");
    }
    html.markup("<p><b>Verdict: it ").text(&judgement.verdict().to_string());
    html.markup(".</b></p>\n</section>\n");
}
