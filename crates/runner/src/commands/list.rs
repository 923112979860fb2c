use crate::{Registry, shipped};
use base::Result;
use base::params::{About, Kind};
use data::builtin;
use itertools::Itertools;
use metrics::Metric;

pub fn run(registry: &Registry) -> Result<()> {
    let mut text = String::new();
    for suite in &builtin::SUITES {
        text += &format!(
            "Data sets of {}\n  {:<16} {:>5} {:>9} {:>8} {:>7}  class sizes\n",
            suite.name, "name", "rows", "features", "classes", "IR"
        );
        for (name, _) in suite.sets {
            let dataset = builtin::load(name)?;
            let sizes = dataset.class_counts().into_iter().sorted().rev().collect_vec();
            let rows = dataset.labels.len();
            let features = dataset.features.len();
            let classes = sizes.len();
            let imbalance = sizes[0] as f64 / sizes[classes - 1] as f64;
            text += &format!(
                "  {name:<16} {rows:>5} {features:>9} {classes:>8} {imbalance:>7.2}  {}\n",
                sizes.iter().format("/")
            );
        }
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
