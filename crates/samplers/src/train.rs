use crate::Step;
use crate::memo::Memo;
use base::Labelled;
use base::progress::Task;
use neighbors::{Neighbors, Norm};
use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// Training rows, with the work that candidates for them can share. It never holds held-out rows.
pub struct Train<'a> {
    pub data: &'a Labelled,
    /// The rows of each class, in order.
    pub members: Vec<Vec<usize>>,
    /// The positive class, if the data has one. Python samplers get it as class 1.
    pub positive: Option<usize>,
    /// The columns of each category: one that holds a code, or several that are one-hot. Two rows
    /// have the same level if they are equal there.
    pub categories: Vec<Range<usize>>,
    /// Whether these rows are the output of another sampler.
    pub follows_sampler: bool,
    /// Whether to record [`Step`]s for an illustration.
    pub traced: bool,
    steps: Mutex<Vec<Step>>,
    memo: Memo,
}

impl<'a> Train<'a> {
    pub fn new(data: &'a Labelled) -> Self {
        Self {
            data,
            members: data.rows_by_class(),
            positive: None,
            categories: Vec::new(),
            follows_sampler: false,
            traced: false,
            steps: Mutex::default(),
            memo: Memo::default(),
        }
    }

    pub fn counts(&self) -> Vec<usize> {
        self.members.iter().map(Vec::len).collect()
    }

    /// The classes that have rows, largest first and then in class order.
    pub fn classes_by_size(&self) -> Vec<usize> {
        let mut classes: Vec<usize> =
            (0..self.members.len()).filter(|&class| !self.members[class].is_empty()).collect();
        classes.sort_by_key(|&class| std::cmp::Reverse(self.members[class].len()));
        classes
    }

    /// The class with the fewest rows, of those that have any; the first in a tie.
    pub fn smallest_class(&self) -> usize {
        let present = (0..self.members.len()).filter(|&class| !self.members[class].is_empty());
        present.min_by_key(|&class| self.members[class].len()).unwrap_or(0)
    }

    /// Each class that is above its target, with that target.
    pub fn surpluses(&self, targets: &[usize]) -> Vec<(usize, usize)> {
        let targets = targets.iter().copied().enumerate();
        targets.filter(|&(class, target)| self.members[class].len() > target).collect()
    }

    /// Each class that is short of its target, with the number of rows it lacks.
    pub fn shortfalls(&self, targets: &[usize]) -> Vec<(usize, usize)> {
        let lacking = self.members.iter().zip(targets).map(|(rows, target)| {
            if rows.is_empty() { 0 } else { target.saturating_sub(rows.len()) }
        });
        lacking.enumerate().filter(|&(_, lacking)| lacking > 0).collect()
    }

    /// Calls `grow` with each of the [`shortfalls`](Self::shortfalls), and reports the progress.
    pub fn grow_classes(&self, targets: &[usize], mut grow: impl FnMut(usize, usize)) {
        let shortfalls = self.shortfalls(targets);
        // The time goes into finding the seeds' neighbours.
        let seeds = |class: usize| self.members[class].len();
        let total = shortfalls.iter().map(|&(class, _)| seeds(class)).sum();
        let task = Task::start("oversampling", total);
        for (class, count) in shortfalls {
            task.step(seeds(class), || grow(class, count));
        }
    }

    /// Keeps a step of a [`traced`](Self::traced) run.
    pub fn record(&self, step: Step) {
        self.steps.lock().expect("nothing panics while holding the lock").push(step);
    }

    /// The steps that were recorded since the last call.
    pub fn take_steps(&self) -> Vec<Step> {
        std::mem::take(&mut self.steps.lock().expect("nothing panics while holding the lock"))
    }

    /// Remembers a pure function of these rows and `key`. An answer that was computed for a larger
    /// `size` is returned as it is, so it must contain the smaller one.
    pub fn shared<T: Any + Send + Sync>(
        &self,
        what: &'static str,
        key: &[usize],
        size: usize,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = key.iter().map(|&number| number as u64).collect();
        self.memo.get_or_compute(what, key, size, |_| 0, compute)
    }

    /// The same where a grid gives many keys, each with a large answer. Only the most recently used
    /// are kept, up to some tens of megabytes by `bytes`.
    pub fn shared_large<T: Any + Send + Sync>(
        &self,
        what: &'static str,
        key: &[u64],
        bytes: impl FnOnce(&T) -> usize,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.memo.get_or_compute(what, key.to_vec(), 0, bytes, compute)
    }

    /// [`shared_large`](Self::shared_large) for the rows of each cluster.
    pub fn shared_clusters(
        &self,
        what: &'static str,
        key: &[u64],
        compute: impl FnOnce() -> Vec<Vec<usize>>,
    ) -> Arc<Vec<Vec<usize>>> {
        let bytes = |rows: &Vec<usize>| size_of_val(rows) + size_of_val(&rows[..]);
        self.shared_large(what, key, |clusters: &Vec<_>| clusters.iter().map(bytes).sum(), compute)
    }

    /// For each member of `class`, at least its `k` nearest rows of that class.
    pub fn partners(&self, class: usize, k: usize) -> Arc<Neighbors> {
        let rows = &self.members[class];
        self.shared("partners", &[class], k, || {
            Neighbors::within(&self.data.x, rows, rows, k, Norm::Euclidean)
        })
    }

    /// For each member of `class`, at least its `k` nearest rows of any class.
    pub fn surroundings(&self, class: usize, k: usize) -> Arc<Neighbors> {
        let x = &self.data.x;
        self.shared("surroundings", &[class], k, || {
            Neighbors::within(x, &x.all_rows(), &self.members[class], k, Norm::Euclidean)
        })
    }

    /// For each row, at least its `k` nearest rows of any class.
    pub fn neighbors(&self, k: usize) -> Arc<Neighbors> {
        let x = &self.data.x;
        self.shared("neighbors", &[], k, || {
            Neighbors::within(x, &x.all_rows(), &x.all_rows(), k, Norm::Euclidean)
        })
    }

    /// For each member of `class`, how many of its `k` nearest rows belong to other classes.
    pub fn other_class_neighbors(&self, class: usize, k: usize) -> Vec<usize> {
        let nearest = self.surroundings(class, k);
        (0..self.members[class].len())
            .map(|member| self.count_outside(class, nearest.of(member, k)))
            .collect()
    }

    /// How many of `rows` are not of `class`.
    pub fn count_outside(&self, class: usize, rows: &[u32]) -> usize {
        rows.iter().filter(|&&row| self.data.y[row as usize] != class).count()
    }

    /// `k`, or the number of other rows if that is smaller.
    pub fn clamp(&self, k: usize) -> usize {
        k.min(self.data.y.len().saturating_sub(1))
    }

    /// Per column, whether it holds more than one value. Samplers keep the others constant.
    pub fn varying_columns(&self) -> Arc<Vec<bool>> {
        self.shared("varying", &[], 0, || {
            let (least, most) = self.data.x.extremes();
            least.iter().zip(&most).map(|(least, most)| least < most).collect()
        })
    }
}
