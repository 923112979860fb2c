use base::Labelled;
use neighbors::{Neighbors, Norm};
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

type Memo = HashMap<(TypeId, &'static str, Vec<usize>), (usize, Arc<dyn Any + Send + Sync>)>;
const MOST_REMEMBERED: usize = 512;

/// Training rows, with the work that candidates for them can share. It never holds held-out rows.
pub struct Train<'a> {
    pub data: &'a Labelled,
    /// The rows of each class, in order.
    pub members: Vec<Vec<usize>>,
    /// The positive class, if the data has one. Python samplers get it as class 1.
    pub positive: Option<usize>,
    /// Whether these rows are the output of another sampler.
    pub follows_sampler: bool,
    /// Whether to record [`Step`](crate::Step)s for an illustration.
    pub traced: bool,
    memo: Mutex<Memo>,
}

impl<'a> Train<'a> {
    pub fn new(data: &'a Labelled) -> Self {
        Self {
            data,
            members: data.rows_by_class(),
            positive: None,
            follows_sampler: false,
            traced: false,
            memo: Mutex::default(),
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

    /// Each class that is short of its target, with the number of rows it lacks.
    pub fn shortfalls(&self, targets: &[usize]) -> Vec<(usize, usize)> {
        let lacking = self.members.iter().zip(targets).map(|(rows, target)| {
            if rows.is_empty() { 0 } else { target.saturating_sub(rows.len()) }
        });
        lacking.enumerate().filter(|&(_, lacking)| lacking > 0).collect()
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
        let key = (TypeId::of::<T>(), what, key.to_vec());
        let memo = || self.memo.lock().expect("nothing panics while holding the lock");
        if let Some((_, answer)) = memo().get(&key).filter(|(held, _)| *held >= size) {
            return Arc::clone(answer).downcast().expect("the type is part of the key");
        }
        let answer = Arc::new(compute());
        let mut memo = memo();
        if memo.len() >= MOST_REMEMBERED {
            memo.clear();
        }
        memo.insert(key, (size, answer.clone()));
        answer
    }

    /// For each member of `class`, at least its `k` nearest fellow members.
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
    pub fn strangers(&self, class: usize, k: usize) -> Vec<usize> {
        let around = self.surroundings(class, k);
        (0..self.members[class].len())
            .map(|member| self.count_strangers(class, around.of(member, k)))
            .collect()
    }

    pub fn count_strangers(&self, class: usize, rows: &[u32]) -> usize {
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
