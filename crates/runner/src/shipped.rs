//! The contents of `experiments/`, embedded so that an installed binary has them too.

use crate::config::{Document, Include};
use base::{Result, unknown};
use itertools::Itertools;

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// The names and texts of the experiment files.
pub fn experiments() -> impl Iterator<Item = (&'static str, &'static str)> {
    let at_top = FILES.iter().filter(|(path, _)| !path.contains('/'));
    at_top.filter_map(|&(path, text)| Some((path.strip_suffix(".toml")?, text)))
}

/// An experiment's text with the files that it includes written out, so that all of it can be edited.
///
/// Shipped files have `include` on one line, and those that they include hold only tables.
pub fn written_out(text: &str) -> Result<String> {
    let mut included = Vec::new();
    let own = without_includes(text, &mut included)?;
    let (keys, tables) = own.split_once("\n\n").unwrap_or((&own, ""));
    let parts = included.iter().map(|(_, text)| text.as_str());
    Ok([keys].into_iter().chain(parts).chain([tables]).map(str::trim).join("\n\n") + "\n")
}

/// Adds the paths and texts of the files that `text` includes, each once and after its own includes.
fn without_includes(text: &str, included: &mut Vec<(String, String)>) -> Result<String> {
    for path in Include::of(&Document::new("".as_ref(), text.to_owned()))? {
        if let Some(text) = file(&path).filter(|_| included.iter().all(|(known, _)| *known != path))
        {
            let text = without_includes(text?, included)?;
            included.push((path, text));
        }
    }
    Ok(text.lines().filter(|line| !line.starts_with("include = ")).join("\n"))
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
    use std::path::Path;

    /// `verify` ties results to their manifest, and this ties the manifest to the experiment file.
    #[test]
    fn every_experiment_is_the_one_that_its_committed_results_ran() {
        let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results");
        for (name, text) in super::experiments() {
            let Some(run) = records::Manifest::read(&results.join(name)).unwrap().run else {
                continue;
            };
            let scaling = Scaling::recorded(&run.arguments).unwrap();
            for text in [text.to_owned(), super::written_out(text).unwrap()] {
                let document = Document::new(Path::new(&run.arguments[0]), text);
                let plan = config::load(&document, &Registry::builtin(), &scaling).unwrap();
                assert!(
                    plan.experiment == run.experiment && plan.methods == run.methods,
                    "{name} is stale; run scripts/reproduce"
                );
            }
        }
    }
}
