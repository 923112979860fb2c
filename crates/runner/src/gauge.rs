//! Shows how far long work is: a bar on a terminal, and a line now and then in a log.

use crate::note;
use base::progress::{Progress, supervise};
use base::{Error, Result};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use std::time::{Duration, Instant};

const STEPS: u64 = 1000;
const BETWEEN_DRAWINGS: Duration = Duration::from_millis(200);
const BEFORE_FIRST_LINE: Duration = Duration::from_secs(5);
const BETWEEN_LINES: Duration = Duration::from_secs(30);

/// Quick work shows nothing.
pub struct Gauge {
    bar: ProgressBar,
    next: Instant,
}

impl Gauge {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {msg}").expect("a valid template");
        let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        let wait = if bar.is_hidden() { BEFORE_FIRST_LINE } else { BETWEEN_DRAWINGS };
        Self { bar, next: Instant::now() + wait }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.next
    }

    /// `fraction` of the work took `elapsed`.
    pub fn show(&mut self, what: &str, fraction: f64, elapsed: Duration) {
        let mut message = format!("{what}: {:.0}%", 100.0 * fraction);
        if fraction > 0.0 {
            let left = elapsed.mul_f64(((1.0 - fraction) / fraction).clamp(0.0, 1e6));
            message += &format!(", about {} left", HumanDuration(left));
        }
        if self.bar.is_hidden() {
            note!("{message}");
            self.next = Instant::now() + BETWEEN_LINES;
        } else {
            self.bar.set_position((fraction * STEPS as f64) as u64);
            self.bar.set_message(message);
            self.next = Instant::now() + BETWEEN_DRAWINGS;
        }
    }
}

/// Runs `work`, and shows the progress that it reports.
pub fn with_progress<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let mut gauge = Gauge::new();
    let show = |progress: &Progress| {
        if let Some(status) = progress.status().filter(|_| gauge.is_due()) {
            gauge.show(status.what, status.fraction, status.elapsed);
        }
    };
    supervise(BETWEEN_DRAWINGS, work, show)
        .map_err(|cancelled| Error::Failed(cancelled.to_string()))?
}
