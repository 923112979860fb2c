//! Embeds the methods' files, for their cache keys, and the shipped experiments.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The crates with a `methods/` folder, whose files go into those methods' cache keys.
const METHOD_CRATES: &[&str] = &["classifiers", "ensembles", "samplers"];
const EXPERIMENTS: &str = "../../experiments";

fn files(root: &str) -> impl Iterator<Item = PathBuf> {
    println!("cargo::rerun-if-changed={root}");
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    entries.map(|entry| entry.expect("readable sources").into_path()).filter(|path| path.is_file())
}

fn main() {
    embed_method_files();
    embed_experiments();
}

fn embed_method_files() {
    let mut entries = String::new();
    for name in METHOD_CRATES {
        let folder = format!("../{name}/src/methods");
        for file in files(&folder) {
            let path = relative(&file, &folder);
            // Editors keep their swap files and backups beside the sources.
            if path.ends_with('~') || path.split('/').any(|part| part.starts_with(['.', '#'])) {
                continue;
            }
            let content = format!("include_bytes!({:?})", absolute(&file));
            entries += &format!(
                "MethodFile {{ crate_name: {name:?}, path: {path:?}, content: {content} }},"
            );
        }
    }
    write_slice("method_files.rs", &entries);
}

fn embed_experiments() {
    let is_shipped = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "toml" || extension == "csv")
    };
    let entry = |path: PathBuf| {
        format!("({:?}, include_str!({:?})),", relative(&path, EXPERIMENTS), absolute(&path))
    };
    let entries: String = files(EXPERIMENTS).filter(is_shipped).map(entry).collect();
    write_slice("shipped.rs", &entries);
}

fn relative(path: &Path, root: &str) -> String {
    path.strip_prefix(root).expect("under the root").to_string_lossy().replace('\\', "/")
}

fn absolute(path: &Path) -> PathBuf {
    fs::canonicalize(path).expect("a listed file")
}

fn write_slice(name: &str, entries: &str) {
    let path = Path::new(&env::var("OUT_DIR").expect("set by cargo")).join(name);
    fs::write(path, format!("&[{entries}]")).expect("a writable OUT_DIR");
}
