//! The contents of `experiments/`, embedded so that an installed binary has them too.

use base::{Result, unknown};

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// The names and texts of the experiment files.
pub fn experiments() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(|&(path, text)| Some((path.strip_suffix(".toml")?, text)))
}

/// The text that a path like `@published/table4.csv` stands for, or `None` for an ordinary path.
pub fn file(path: &str) -> Option<Result<&'static str>> {
    let name = path.strip_prefix('@')?;
    let found = FILES.iter().find(|file| file.0 == name).map(|file| file.1);
    Some(found.ok_or_else(|| unknown("shipped file", name, FILES.iter().map(|file| file.0))))
}

#[cfg(test)]
mod tests {
    use crate::{Document, Registry, Scaling, config};
    use clap::Parser;
    use std::path::Path;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        scaling: Scaling,
    }

    /// `verify` ties results to their manifest, and this ties the manifest to the experiment file.
    #[test]
    fn every_experiment_is_the_one_that_its_committed_results_ran() {
        let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results");
        for (name, text) in super::experiments() {
            let Some(run) = records::Manifest::read(&results.join(name)).unwrap().run else {
                continue;
            };
            let document = Document::new(Path::new(&run.arguments[0]), text.to_owned());
            let scaling = Flags::parse_from(&run.arguments).scaling;
            let plan = config::load(&document, &Registry::builtin(), &scaling).unwrap();
            assert!(plan.experiment == run.experiment, "{name} is stale; run scripts/reproduce");
        }
    }
}
