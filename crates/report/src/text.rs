//! Numbers and phrases as all outputs write them.

use itertools::Itertools;
use metrics::Metric;

/// A sentence names no more things than this.
const MOST_NAMED: usize = 8;

/// How a metric's values are shown.
#[derive(Debug, Clone, Copy)]
pub struct Units {
    pub factor: f64,
    pub decimals: usize,
}

impl Units {
    pub const RAW: Self = Self { factor: 1.0, decimals: 4 };

    pub fn of(metric: Metric) -> Self {
        if metric.in_percent() {
            Self { factor: 100.0, decimals: 2 }
        } else if metric == Metric::Cost {
            Self::RAW
        } else {
            Self { factor: 1.0, decimals: 3 }
        }
    }

    pub fn signed(self, value: f64) -> String {
        format!("{:+.*}", self.decimals, value * self.factor)
    }

    /// `+1.20 (+0.40 to +2.00; median +0.90)`, if there is a median.
    pub fn with_median(self, estimate: stats::Estimate, median: Option<f64>) -> String {
        let median = median.map(|own| format!("; median {}", self.signed(own))).unwrap_or_default();
        format!("{} ({}{median})", self.signed(estimate.mean), self.interval(estimate))
    }

    pub fn interval(self, estimate: stats::Estimate) -> String {
        format!(
            "{} to {}",
            self.signed(estimate.mean - estimate.margin),
            self.signed(estimate.mean + estimate.margin)
        )
    }
}

pub fn metric_with_unit(metric: Metric) -> String {
    format!("{}{}", metric.title(), if metric.in_percent() { " (%)" } else { "" })
}

pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1e8).round() / 1e6)
}

pub fn p_value(p: f64) -> String {
    if p < 1e-4 { "< 0.0001".to_owned() } else { format!("{p:.4}") }
}

/// `p = 0.0312` or `p < 0.0001`.
pub fn p_phrase(p: f64) -> String {
    format!("p {}{}", if p < 1e-4 { "" } else { "= " }, p_value(p))
}

pub fn count(number: usize, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// `wine`, or `20 data sets`.
pub fn datasets_phrase(experiment: &records::Experiment) -> String {
    match &experiment.datasets[..] {
        [only] => only.name.clone(),
        several => count(several.len(), "data set"),
    }
}

/// `a, b and c`.
pub fn list(names: &[&String]) -> String {
    match names {
        _ if names.len() > MOST_NAMED => {
            let (named, others) = names.split_at(MOST_NAMED / 2);
            format!("{} and {} others", named.iter().format(", "), others.len())
        }
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {last}", others.iter().format(", "))
        }
        _ => names.iter().join(""),
    }
}

/// Users' text without line breaks or terminal codes.
pub fn one_line(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

pub fn wrap(text: &str) -> String {
    textwrap::fill(
        &one_line(text),
        textwrap::Options::new(110).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
