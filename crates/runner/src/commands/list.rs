use crate::{Registry, shipped};
use base::Result;
use base::params::{About, Kind};
use data::builtin;
use itertools::Itertools;
use metrics::Metric;

/// A larger suite gets only a summary, unless it is asked for.
const MOST_SETS: usize = 30;

#[derive(clap::Args)]
pub struct Arguments {
    /// Show only this suite or data set, in full
    #[arg(value_name = "@SUITE")]
    datasets: Option<String>,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<()> {
    if let Some(name) = arguments.datasets {
        return crate::print(&datasets(&name)?);
    }
    let mut text = String::new();
    for suite in &builtin::SUITES {
        text += &if suite.sets.len() > MOST_SETS { summary(suite) } else { datasets(suite.name)? };
        text.push('\n');
    }
    text += &methods("Samplers", registry.samplers.iter().map(|entry| &entry.about));
    text += &methods("Classifiers", registry.classifiers.iter().map(|entry| &entry.about));
    text += "Metrics\n";
    text.extend(
        Metric::ALL.iter().map(|metric| format!("  {:<18} {}\n", metric.name(), metric.help())),
    );
    text += &format!(
        "\nExperiments, for `skewbench init NAME`\n  {}\n",
        shipped::experiments().map(|(name, _)| name).format(" ")
    );
    crate::print(&text)
}

/// A line for each set that `name` stands for.
fn datasets(name: &str) -> Result<String> {
    let names = builtin::expand(name)?;
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0).max(16);
    let mut text = format!(
        "Data sets of {name}\n  {:<width$} {:>5} {:>9} {:>8} {:>7}  {:<17}  class sizes\n",
        "name", "rows", "features", "classes", "IR", "origin"
    );
    for name in names {
        let origin = builtin::find(name)?.origin;
        let dataset = builtin::load(name)?;
        let sizes = dataset.class_counts().into_iter().sorted().rev().collect_vec();
        let rows = dataset.labels.len();
        let features = dataset.features.len();
        let classes = sizes.len();
        let imbalance = sizes[0] as f64 / sizes[classes - 1] as f64;
        text += &format!(
            "  {name:<width$} {rows:>5} {features:>9} {classes:>8} {imbalance:>7.2}  {origin:<17}  {}\n",
            sizes.iter().format("/")
        );
    }
    Ok(text)
}

fn summary(suite: &builtin::Suite) -> String {
    let name = suite.name;
    let sets = suite.sets.len();
    let origins = suite.sets.iter().map(|set| set.origin).unique().count();
    format!(
        "Data sets of {name}\n  {sets} sets from {origins} origins; `skewbench list {name}` shows them\n"
    )
}

fn methods<'a>(heading: &str, methods: impl Iterator<Item = &'a About>) -> String {
    let mut text = format!("{heading}\n");
    for about in methods {
        text += &format!("  {:<18} {}\n", about.name, about.summary);
        if let Some(reference) = &about.reference {
            text += &format!("  {:<18} {}\n", "", reference.citation());
        }
        for param in &about.params {
            let setting = format!("{} = {}", param.name, param.default);
            let choices = match param.kind {
                Kind::Choice(names) => format!(" [{}]", names.join(", ")),
                _ => String::new(),
            };
            text += &format!("      {setting:<30} {}{choices}\n", param.help);
        }
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_suite_is_summed_up_and_can_be_shown_in_full() {
        assert!(summary(&builtin::SUITES[2]).contains("100 sets from 26 origins"));
        let text = datasets("@keel-binary").unwrap();
        let line = text.lines().find(|line| line.contains("glass4")).unwrap();
        assert_eq!(line.split_whitespace().join(" "), "glass4 214 9 2 15.46 glass 201/13");
        assert_eq!(text.lines().count(), 102);
    }

    #[test]
    fn a_method_is_listed_with_its_paper() {
        let smote = Registry::builtin().sampler("smote").unwrap().about;
        let text = methods("Samplers", [&smote].into_iter());
        let citation = text.lines().nth(2).unwrap().trim();
        assert!(
            citation
                .starts_with("N. V. Chawla, K. W. Bowyer, L. O. Hall and W. P. Kegelmeyer (2002).")
        );
    }
}
