//! Lets a long computation say how far it is, and be cancelled.
//!
//! The computation starts a [`Task`] and advances it, from any thread. Whoever wants to know runs
//! it under [`Progress::watch`] or [`supervise`]. If nobody does, a task is an empty handle.
//!
//! ```
//! use base::progress::{Cancelled, Progress, Task};
//!
//! let progress = Progress::default();
//! let outcome = progress.watch(|| {
//!     let task = Task::start("adding rows", 4);
//!     task.advance(1);
//!     assert_eq!(progress.status().unwrap().fraction, 0.25);
//!     progress.cancel();
//!     task.advance(1);
//!     unreachable!("the work stops at its first report after `cancel`");
//! });
//! assert_eq!(outcome, Err::<(), _>(Cancelled));
//! ```
//!
//! Cancelling unwinds the stack, without a panic's message, so the functions in between need no
//! error path. Do not report progress while holding a lock, and catch panics with [`catch_panic`].

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

/// The work was stopped by [`Progress::cancel`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// How far the outermost running task is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Status {
    pub what: &'static str,
    /// From 0 to 1, with the tasks inside its current steps counted in. It never falls.
    pub fraction: f64,
    pub elapsed: Duration,
}

/// The listener's end. Clones share one state, so other threads can read it and cancel.
#[derive(Clone, Default)]
pub struct Progress(Arc<State>);

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    /// Oldest first.
    running: Mutex<Vec<Arc<Counter>>>,
}

impl Progress {
    /// Runs `work` on this thread, and listens to the tasks that it starts. Several computations
    /// may be watched at once, to be cancelled together.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> Result<T, Cancelled> {
        let context = Context { progress: self.clone(), step: None };
        match catch_unwind(AssertUnwindSafe(|| within(Some(context), work))) {
            // The work may have taken the unwinding for a failure, so its answer is not trusted.
            _ if self.is_cancelled() => Err(Cancelled),
            Ok(answer) => Ok(answer),
            Err(panic) => resume_unwind(panic),
        }
    }

    /// Stops the watched work at its next report.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }

    /// `None` while no task is running.
    pub fn status(&self) -> Option<Status> {
        let running = self.running();
        let outermost = running.first()?;
        Some(Status {
            what: outermost.what,
            fraction: outermost.fraction(&running),
            elapsed: outermost.started.elapsed(),
        })
    }

    fn running(&self) -> MutexGuard<'_, Vec<Arc<Counter>>> {
        self.0.running.lock().expect("nothing panics while holding the lock")
    }

    #[inline]
    fn stop_if_cancelled(&self) {
        if self.is_cancelled() {
            resume_unwind(Box::new(Cancelled));
        }
    }
}

/// Runs `work` on a thread of its own. Until it ends, this thread calls `tick` every `interval`,
/// to draw a bar or to look for Ctrl-C and [cancel](Progress::cancel).
pub fn supervise<T: Send>(
    interval: Duration,
    work: impl FnOnce() -> T + Send,
    mut tick: impl FnMut(&Progress),
) -> Result<T, Cancelled> {
    let progress = Progress::default();
    let (alive, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let _alive = alive;
            progress.watch(work)
        });
        while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
            tick(&progress);
        }
        worker.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// [`catch_unwind`], except that a cancellation passes through.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Box<dyn Any + Send>> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Err(payload) if payload.is::<Cancelled>() => resume_unwind(payload),
        outcome => outcome,
    }
}

/// Stops here if the work was cancelled. For a loop whose length is not known.
pub fn checkpoint() {
    CONTEXT.with_borrow(|context| {
        if let Some(context) = context {
            context.progress.stop_if_cancelled();
        }
    });
}

/// The computation's end: some units of work, such as rows, trees or rounds. Start it before a
/// parallel loop, and share it by reference. Each of its methods stops the work if it was cancelled.
pub struct Task(Option<Watched>);

struct Watched {
    progress: Progress,
    counter: Arc<Counter>,
}

impl Task {
    /// `what` is shown to the user: "finding neighbours".
    pub fn start(what: &'static str, total: usize) -> Self {
        let Some(Context { progress, step }) = CONTEXT.with_borrow(Clone::clone) else {
            return Self(None);
        };
        progress.stop_if_cancelled();
        let counter = Arc::new(Counter {
            what,
            total,
            done: AtomicUsize::new(0),
            highest_fraction_bits: AtomicU64::new(0),
            started: Instant::now(),
            part_of: step,
        });
        progress.running().push(Arc::clone(&counter));
        Self(Some(Watched { progress, counter }))
    }

    /// Counts `units` as done.
    #[inline]
    pub fn advance(&self, units: usize) {
        if let Some(watched) = &self.0 {
            watched.counter.done.fetch_add(units, Relaxed);
            watched.progress.stop_if_cancelled();
        }
    }

    /// Runs `work`, and then counts `units` as done. Tasks that it starts are parts of this one.
    ///
    /// The body of a parallel loop needs this if it starts tasks or has checkpoints, because a
    /// pool's thread does not otherwise know for whom it works.
    pub fn step<T>(&self, units: usize, work: impl FnOnce() -> T) -> T {
        self.advance(0);
        let context = self.0.as_ref().map(|watched| Context {
            progress: watched.progress.clone(),
            step: Some(Step { task: Arc::clone(&watched.counter), units }),
        });
        let answer = within(context, work);
        self.advance(units);
        answer
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.progress.running().retain(|other| !Arc::ptr_eq(other, &self.counter));
    }
}

struct Counter {
    what: &'static str,
    total: usize,
    done: AtomicUsize,
    /// A step's second task starts from nothing again, which must not show as a setback.
    highest_fraction_bits: AtomicU64,
    started: Instant,
    part_of: Option<Step>,
}

impl Counter {
    fn fraction(&self, running: &[Arc<Counter>]) -> f64 {
        let mut done = self.done.load(Relaxed) as f64;
        for other in running {
            if let Some(step) = &other.part_of
                && std::ptr::eq(&*step.task, self)
            {
                done += step.units as f64 * other.fraction(running);
            }
        }
        let fraction = (done / self.total.max(1) as f64).min(1.0);
        // Numbers that are not negative are in the same order as their bits.
        let highest = self.highest_fraction_bits.fetch_max(fraction.to_bits(), Relaxed);
        fraction.max(f64::from_bits(highest))
    }
}

#[derive(Clone)]
struct Step {
    task: Arc<Counter>,
    units: usize,
}

/// For whom a thread is working.
#[derive(Clone)]
struct Context {
    progress: Progress,
    step: Option<Step>,
}

thread_local! {
    static CONTEXT: RefCell<Option<Context>> = const { RefCell::new(None) };
}

fn within<T>(context: Option<Context>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Context>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CONTEXT.set(self.0.take());
        }
    }
    let _restore = Restore(CONTEXT.replace(context));
    work()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_on_another_thread_counts_towards_its_step() {
        let progress = Progress::default();
        let fraction = || progress.status().unwrap().fraction;
        let second_half = || {
            Task::start("first search", 4).advance(0);
            let search = Task::start("second search", 4);
            search.advance(2);
            assert_eq!(fraction(), 0.75);
            drop(search);
            let _search = Task::start("third search", 4);
            assert_eq!(fraction(), 0.75);
        };
        let work = || {
            let classes = Task::start("classes", 10);
            classes.advance(5);
            thread::scope(|scope| scope.spawn(|| classes.step(5, second_half)).join().unwrap());
            assert_eq!(progress.status().unwrap().what, "classes");
            fraction()
        };
        assert_eq!(progress.watch(work), Ok(1.0));
        assert_eq!(progress.status(), None);
    }

    #[test]
    fn a_supervisor_stops_endless_work_through_a_panic_handler() {
        let endless = || {
            loop {
                assert!(catch_panic(checkpoint).is_ok());
            }
        };
        let outcome: Result<(), _> = supervise(Duration::from_millis(1), endless, Progress::cancel);
        assert_eq!(outcome, Err(Cancelled));
        assert_eq!(supervise(Duration::from_secs(3600), || 7, Progress::cancel), Ok(7));
    }

    #[test]
    fn cancelling_spares_the_work_of_others_on_the_same_thread() {
        let unwatched = Task::start("another caller's loop", 1);
        let progress = Progress::default();
        let mut was_spared = false;
        let outcome = progress.watch(|| {
            progress.cancel();
            unwatched.step(1, checkpoint);
            was_spared = true;
        });
        assert!(was_spared && outcome.is_err());
        checkpoint();
    }

    #[test]
    fn a_real_panic_is_not_taken_for_a_cancellation() {
        let panicking = || Progress::default().watch(|| resume_unwind(Box::new("a bug")));
        let outcome: Result<Result<(), _>, _> = catch_panic(panicking);
        assert!(outcome.unwrap_err().is::<&str>());
    }
}
