//! The experiment file, the search, the scheduling and the command line.
//!
//! A program that adds its own methods gets all of it:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     runner::main(runner::Registry::builtin() /* .with_sampler::<Mine>(include_str!("mine.rs")) */)
//! }
//! ```

mod cli;
mod commands;
mod config;
mod engine;
mod registry;
mod shipped;

pub use cli::{main, run_arguments};
pub use commands::options::RunOptions;
pub use commands::run::{Finished, run_experiment};
pub use config::{ClassifierBudget, Document, Scaling};
pub use registry::{Foreign, Registry};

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
