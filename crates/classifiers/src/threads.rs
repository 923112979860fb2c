//! Runs a loop on the pool only if it is long enough to gain by that.

use rayon::prelude::*;

/// Work is counted in values read. Less than this is done before another thread has woken.
const LEAST_SHARED: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Threads(usize);

impl Threads {
    /// All of the current pool, or only the calling thread.
    pub fn for_work(work: usize) -> Self {
        Self(if work < LEAST_SHARED { 1 } else { rayon::current_num_threads() })
    }

    /// The same choice for one step of the work.
    pub fn for_step(self, work: usize) -> Self {
        if work < LEAST_SHARED { Self(1) } else { self }
    }

    pub fn count(self) -> usize {
        self.0
    }

    /// Moves `work` into the pool, where its many short loops start much sooner than from outside.
    pub fn enter<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        if self.0 == 1 { work() } else { rayon::scope(|_| work()) }
    }

    pub fn map<T: Send, R: Send>(
        self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        if self.0 == 1 {
            return items.into_iter().map(work).collect();
        }
        Vec::from_iter(items).into_par_iter().map(work).collect()
    }
}
