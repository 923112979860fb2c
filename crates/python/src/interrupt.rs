//! Lets Ctrl-C end a long call. Python handles signals only when its main thread asks.

use crate::convert::raise;
use base::Result;
use base::progress::Progress;
use pyo3::prelude::*;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work` on another thread, without the GIL. If a signal's handler raises an exception, so
/// does this, at once. The work is not waited for, and stops when it next reports its progress.
pub fn interruptible<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let progress = Progress::default();
    let watcher = progress.clone();
    let (alive, ended) = mpsc::channel::<()>();
    let worker = thread::Builder::new().spawn(move || {
        let _alive = alive;
        watcher.watch(work)
    })?;
    py.detach(move || {
        while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            Python::attach(|py| py.check_signals()).inspect_err(|_| progress.cancel())?;
        }
        let outcome = worker.join().unwrap_or_else(|panic| resume_unwind(panic));
        outcome.expect("only a signal cancels it").map_err(raise)
    })
}

/// The same, except that brief work stays on this thread.
pub fn interruptible_unless<T: Send + 'static>(
    is_brief: bool,
    py: Python,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    if is_brief { py.detach(work).map_err(raise) } else { interruptible(py, work) }
}
