//! Work that the fits of a search have in common. Most rows of a resampled set are original ones,
//! which need to be sorted, and searched for neighbours, only once.

use crate::tree::{Presorted, SortedColumns};
use base::{Labelled, Matrix};
use neighbors::{Edit, Neighbors, Shortlists};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// The most neighbours remembered, of all test rows together: 256 MB.
const MOST_NEIGHBOURS: usize = 1 << 24;

/// What fits to resampled versions of one training set can share: at most its sorted columns, and
/// the nearest of its rows to one set of test rows.
pub struct Shared<'a> {
    original: &'a Labelled,
    sorted: Memo<SortedColumns>,
    shortlists: Memo<Shortlists>,
}

impl<'a> Shared<'a> {
    /// `original` holds the training rows before any resampling. Nothing is worked out yet.
    pub fn new(original: &'a Labelled) -> Self {
        Self { original, sorted: Memo::new(), shortlists: Memo::new() }
    }
}

/// How one fit's rows relate to those of a [`Shared`].
#[derive(Clone, Copy)]
pub struct Reuse<'a> {
    pub shared: &'a Shared<'a>,
    /// Per row, the original row that it equals exactly, or else [`Reuse::NEW`].
    pub sources: &'a [u32],
}

impl Reuse<'_> {
    /// The source of a row that is new or was moved.
    pub const NEW: u32 = u32::MAX;

    /// [`Presorted::new`], if sharing is worth it.
    pub(crate) fn presorted<'x>(self, x: &'x Matrix) -> Option<Presorted<'x>> {
        let original = &self.shared.original.x;
        let edit = self.edit(x)?;
        let sort =
            || SortedColumns::new(original, &(0..original.rows() as u32).collect::<Vec<_>>());
        let sorted = self.shared.sorted.get(|_| true, sort)?;
        Some(Presorted::edited(x, &sorted, &edit))
    }

    /// The `k` rows of `x` nearest to each test row, if sharing is worth it.
    pub(crate) fn neighbors(self, x: &Matrix, test: &Matrix, k: usize) -> Option<Neighbors> {
        // The spare ones stand in for neighbours that a sampler moves or removes.
        let length = 2 * k + 8;
        if test.rows() * length > MOST_NEIGHBOURS {
            return None;
        }
        let edit = self.edit(x)?;
        let shortlists = self.shared.shortlists.get(
            |held| held.length() >= length && held.queries() == test,
            || Shortlists::new(&self.shared.original.x, test, length),
        )?;
        Some(shortlists.nearest(x, &edit, k))
    }

    /// `x` as the original rows with some taken out and others put in, unless little is left of
    /// them. Ties go by row number, so a row out of its order counts as put in, as does a copy.
    fn edit(self, x: &Matrix) -> Option<Edit> {
        let original = &self.shared.original.x;
        if self.sources.len() != x.rows() || original.columns() != x.columns() {
            return None;
        }
        let mut edit = Edit { new_rows: vec![Edit::REMOVED; original.rows()], added: Vec::new() };
        let mut next_source = 0;
        for (row, source) in self.sources.iter().map(|&source| source as usize).enumerate() {
            if (next_source..original.rows()).contains(&source) {
                debug_assert_eq!(x.row(row), original.row(source));
                edit.new_rows[source] = row as u32;
                next_source = source + 1;
            } else {
                edit.added.push(row);
            }
        }
        let kept = x.rows() - edit.added.len();
        (2 * kept > original.rows() && 5 * kept > x.rows()).then_some(edit)
    }
}

/// A value that is worked out when it is wanted for the second time, as one use cannot repay it.
struct Memo<T> {
    was_wanted: AtomicBool,
    held: Mutex<Option<Arc<T>>>,
}

impl<T> Memo<T> {
    fn new() -> Self {
        Self { was_wanted: AtomicBool::new(false), held: Mutex::new(None) }
    }

    fn get(&self, serves: impl Fn(&T) -> bool, compute: impl FnOnce() -> T) -> Option<Arc<T>> {
        if !self.was_wanted.swap(true, Ordering::Relaxed) {
            return None;
        }
        // No lock is held while computing, which may be cancelled or run other fits on this thread.
        let held = || self.held.lock().expect("nothing panics while holding the lock");
        let earlier = held().clone();
        earlier.filter(|value| serves(value)).or_else(|| {
            let value = Arc::new(compute());
            *held() = Some(Arc::clone(&value));
            Some(value)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_shared_from_the_second_fit_on_and_only_if_most_rows_are_left() {
        let x = Matrix::new(vec![0.0, 1.0, 2.0, 3.0], 1);
        let original = Labelled { x: x.clone(), y: vec![0; 4], classes: 1 };
        let shared = Shared::new(&original);
        let is_shared = |sources: &[u32]| {
            let reuse = Reuse { shared: &shared, sources };
            [reuse.presorted(&x).is_some(), reuse.neighbors(&x, &x, 1).is_some()]
        };
        assert_eq!(is_shared(&[0, 1, 2, 3]), [false; 2]);
        assert_eq!(is_shared(&[0, 1, Reuse::NEW, 3]), [true; 2]);
        assert_eq!(is_shared(&[0, Reuse::NEW, Reuse::NEW, Reuse::NEW]), [false; 2]);
    }
}
