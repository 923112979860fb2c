//! Writes docs/replication.md from `results/` and the published tables. It never fits anything.
//!
//! The page's prose is `page.md`. The other modules work out its figures and verdicts.

mod agnes_smote;
mod claim;
mod evidence;
mod mc_ccr;
mod page;
mod published;

use std::path::Path;
use std::process::ExitCode;

const PAGE: &str = "docs/replication.md";

/// A path in the checkout.
fn checkout(path: impl AsRef<Path>) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn main() -> ExitCode {
    match page::render().and_then(|text| base::files::write(&checkout(PAGE), text)) {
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
    fn the_committed_page_follows_from_the_committed_results() {
        assert!(page::render().unwrap() == read(PAGE), "run `cargo run -p replication`");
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
