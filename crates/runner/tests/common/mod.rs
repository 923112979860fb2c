//! Runs the real binary in a scratch folder.

// Each test file uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub type Row = BTreeMap<String, String>;
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_skewbench");

pub const SMALL: &str = r#"
datasets = ["glass", "wine"]
metrics = ["avacc", "auc"]
[validation]
folds = 4
repeats = 2
[[samplers]]
name = "none"
[[samplers]]
name = "mc-ccr"
energy = [0.1, 1.0]
[[classifiers]]
name = "knn"
k = [1, 5]
"#;

pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Desk {
    /// Changes sheets of a results folder as if its run had written them so.
    pub fn forge(&self, folder: &str, sheets: &[(&str, String)]) {
        let mut staging = records::Staging::begin(&self.path(folder)).unwrap();
        let manifest = staging.folder().manifest().unwrap().clone();
        staging.keep_sheets();
        for (name, text) in sheets {
            std::fs::write(staging.path().join(name), text).unwrap();
        }
        staging.commit(manifest).unwrap();
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            desk.write(name, text);
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    /// Puts files, as [`files_under`] lists them, into a folder.
    pub fn place(&self, folder: &str, files: &Files) {
        for (name, bytes) in files {
            let path = self.path(folder).join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn try_run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap().into()
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Output {
        let output = self.try_run(arguments);
        assert_eq!(output.code, Some(0), "{arguments}: {}", output.stderr);
        output
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, parts: &[&str]) {
        let output = self.try_run(arguments);
        assert!(
            output.code == Some(code) && parts.iter().all(|part| output.stderr.contains(part)),
            "{arguments}: wanted {parts:?} in {output:?}"
        );
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    pub fn mean_score(&self, folder: &str, sampler: &str, metric: &str) -> f64 {
        let rows = self
            .rows(&format!("{folder}/scores.csv"))
            .into_iter()
            .filter(|row| row["sampler"] == sampler && row["metric"] == metric);
        stats::mean(&rows.map(|row| row["value"].parse().unwrap()).collect::<Vec<_>>())
    }

    /// Every file under a folder, hidden ones too.
    pub fn files(&self, folder: &str) -> Files {
        files_under(&self.path(folder))
    }

    #[track_caller]
    pub fn assert_same(&self, first: &str, second: &str) {
        let (first, second) = (self.files(first), self.files(second));
        let differing: Vec<_> = first
            .keys()
            .chain(second.keys())
            .filter(|name| first.get(*name) != second.get(*name))
            .collect();
        assert!(differing.is_empty() && !first.is_empty(), "{differing:?}");
    }

    pub fn missing_cells(&self, arguments: &str) -> usize {
        self.run(&format!("status {arguments}"))
            .stdout
            .split_whitespace()
            .nth(5)
            .unwrap()
            .parse()
            .unwrap()
    }
}

pub fn files_under(root: &Path) -> Files {
    let paths = walkdir::WalkDir::new(root)
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.is_file());
    paths
        .map(|path| (path.strip_prefix(root).unwrap().to_owned(), std::fs::read(&path).unwrap()))
        .collect()
}

/// A CSV file of `rows` lines under a header.
pub fn table(header: &str, rows: usize, line: impl FnMut(usize) -> String) -> String {
    format!("{header}\n{}\n", (0..rows).map(line).collect::<Vec<_>>().join("\n"))
}
