//! Experiment files, the outer cross-validation and the command line.
//!
//! This crate is the only dependency that a program with its own methods needs:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     runner::main(runner::Registry::builtin() /* .with_sampler::<Mine>(include_str!("mine.rs")) */)
//! }
//! ```
//!
//! It also runs an experiment from code:
//!
//! ```
//! use runner::{Document, Registry, RunOptions};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # std::env::set_current_dir(&scratch).unwrap();
//! let text = r#"
//!     datasets = ["wine"]
//!     pipelines = [{ classifier = "naive-bayes" }, { sampler = "smote", classifier = "cart" }]
//! "#;
//! let document = Document::new("wine.toml".as_ref(), text.to_owned());
//! let never = || false;
//! let finished = runner::run_experiment(&document, &RunOptions::default(), &Registry::builtin(), &never)?;
//! assert!(finished.summary.contains("naive-bayes has the best AvAcc"));
//! # Ok::<(), runner::Error>(())
//! ```

mod cli;
mod commands;
mod config;
mod engine;
mod gauge;
mod resampling;
mod shipped;

pub use base::{Error, Result};
pub use cli::{main, run_arguments};
pub use commands::fit::fit_model;
pub use commands::options::RunOptions;
pub use commands::run::run_experiment;
pub use commands::session::Finished;
pub use config::{Document, Frames, Limit, Scaling, Single};
pub use pipeline::{Foreign, Registry};
pub use resampling::Resampling;
pub use {classifiers, data, metrics, pipeline, samplers};

/// Progress and notes go to stderr, and a closed pipe there is no reason to stop.
macro_rules! note {
    ($($message:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stderr(), $($message)*).ok();
    }};
}
pub(crate) use note;

/// Results go to stdout. A reader that has seen enough, such as `head`, is not an error.
pub(crate) fn print(text: &str) -> base::Result<()> {
    use std::io::{ErrorKind, Write, stdout};
    match stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(base::Error::Failed(format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}
