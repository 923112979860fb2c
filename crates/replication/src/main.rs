//! Writes the pages of findings from `results/` and the published tables. It never fits anything.
//!
//! Their prose is under `pages/`. With the names of folders under `results/`, it instead links the
//! first to the others, so that the cells that they share are stored once.

mod drawn;
mod page;
mod published;
mod verdicts;

use page::PAGES;
use records::Staging;
use std::path::Path;
use std::process::ExitCode;

/// A path in the checkout.
fn checkout(path: impl AsRef<Path>) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn main() -> ExitCode {
    let done = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => PAGES.iter().try_for_each(|page| base::files::write(&page.path(), page.render()?)),
        [folder, beside @ ..] => {
            Staging::begin(&checkout("results").join(folder)).and_then(|own| own.link(beside))
        }
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(path: &str) -> String {
        std::fs::read_to_string(checkout(path)).unwrap()
    }

    #[test]
    fn the_committed_pages_follow_from_the_committed_results() {
        for page in PAGES {
            let committed = read(&format!("docs/{}", page.name));
            assert!(page.render().unwrap() == committed, "run `cargo run -p replication`");
        }
    }

    #[test]
    fn the_readme_quotes_the_committed_table() {
        let numbers = |text: String, label: &str| -> Vec<String> {
            let row = text.lines().find(|line| line.starts_with(&format!("| {label} |"))).unwrap();
            let first_word = |cell: &str| Some(cell.split_whitespace().next()?.replace('*', ""));
            row.split('|').skip(2).filter_map(first_word).collect()
        };
        for label in ["Mean", "Average rank"] {
            let table = read("results/table4/tables/table4.md");
            assert_eq!(numbers(read("README.md"), label), numbers(table, label));
        }
    }
}
