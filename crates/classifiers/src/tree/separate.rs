//! Divides a node's entries between its children.

#[cfg(target_arch = "x86_64")]
use super::avx512::WideSeparator;
use super::entry::{Entry, PADDING};

pub(super) struct Separator {
    /// Per row. While a node is divided, one side's rows are marked; at other times none is.
    pub marked: Vec<bool>,
    waiting: Vec<Entry>,
    #[cfg(target_arch = "x86_64")]
    wide: Option<WideSeparator>,
}

impl Separator {
    /// For a tree that has `rows` of a matrix's `all_rows`.
    pub fn new(rows: usize, all_rows: usize) -> Self {
        Self {
            marked: vec![false; all_rows],
            waiting: vec![Entry::default(); rows / 2 + 2 * PADDING],
            #[cfg(target_arch = "x86_64")]
            wide: WideSeparator::new(all_rows),
        }
    }

    pub fn set_marks(&mut self, rows: &[u32], mark: bool) {
        for &row in rows {
            self.marked[row as usize] = mark;
        }
    }

    /// Chooses the rows to move, which are at most half of a node's, until [`finish`](Self::finish).
    pub fn start(&mut self, rows: &[u32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(wide) = &mut self.wide {
            return wide.mark_only(rows);
        }
        self.set_marks(rows, true);
    }

    pub fn finish(&mut self, rows: &[u32]) {
        #[cfg(target_arch = "x86_64")]
        if self.wide.is_some() {
            return;
        }
        self.set_marks(rows, false);
    }

    /// Among the first `len` entries, moves those of the chosen rows to the back and keeps the
    /// order on both sides. Returns how many stay in front.
    #[inline]
    pub fn separate(&mut self, padded: &mut [Entry], len: usize) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(wide) = &self.wide {
            return wide.separate(padded, len, &mut self.waiting);
        }
        let entries = &mut padded[..len];
        let mut moved = 0;
        // There is no branch on a row's side, which could not be predicted.
        for position in 0..len {
            let entry = entries[position];
            entries[position - moved] = entry;
            self.waiting[moved] = entry;
            moved += usize::from(self.marked[entry.row() as usize]);
        }
        entries[len - moved..].copy_from_slice(&self.waiting[..moved]);
        len - moved
    }
}
