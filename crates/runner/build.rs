//! Hashes the code that every cell depends on, and embeds the shipped experiments.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// A method's own file is hashed by itself, so that changing it touches only its own cells. The
/// registries, in `lib.rs`, are not hashed at all.
const SHARED_CODE: &[&str] = &[
    "../base/src",
    "../classifiers/src",
    "../data/src/dataset.rs",
    "../data/src/encode.rs",
    "../data/src/folds.rs",
    "../metrics/src",
    "../neighbors/src",
    "../noise/src",
    "../records/src/experiment.rs",
    "../samplers/src",
    "src/engine/evaluate.rs",
    "src/engine/plan.rs",
    "src/engine/search.rs",
    "src/engine/split.rs",
];
const EXPERIMENTS: &str = "../../experiments";

fn files(root: &str) -> impl Iterator<Item = PathBuf> {
    println!("cargo::rerun-if-changed={root}");
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
    entries.map(|entry| entry.expect("readable sources").into_path()).filter(|path| path.is_file())
}

fn is_shared(path: &Path) -> bool {
    let is_registry =
        path.ends_with("samplers/src/lib.rs") || path.ends_with("classifiers/src/lib.rs");
    path.extension().is_some_and(|extension| extension == "rs")
        && !is_registry
        && !path.iter().any(|part| part == "methods")
}

fn main() {
    let mut hasher = blake3::Hasher::new();
    for path in SHARED_CODE.iter().copied().flat_map(files).filter(|path| is_shared(path)) {
        hasher.update(&fs::read(path).expect("readable sources"));
    }
    println!("cargo::rustc-env=SHARED_CODE_HASH={}", hasher.finalize());

    let is_shipped = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "toml" || extension == "csv")
    };
    let entry = |path: PathBuf| {
        let name = path
            .strip_prefix(EXPERIMENTS)
            .expect("under the root")
            .to_string_lossy()
            .replace('\\', "/");
        format!("({name:?}, include_str!({:?})),", fs::canonicalize(&path).expect("a listed file"))
    };
    let entries: String = files(EXPERIMENTS).filter(is_shipped).map(entry).collect();
    fs::write(
        Path::new(&env::var("OUT_DIR").expect("set by cargo")).join("shipped.rs"),
        format!("&[{entries}]"),
    )
    .expect("a writable OUT_DIR");
}
