//! Answers that the candidates of a search share, in bounded memory.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

const MOST_ENTRIES: usize = 1024;
/// For the answers that state their size. The newest is kept even if it alone is larger.
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Memo(Mutex<State>);

#[derive(Default)]
struct State {
    entries: HashMap<Key, Entry>,
    bytes: usize,
    clock: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    answer_type: TypeId,
    what: &'static str,
    arguments: Vec<u64>,
}

struct Entry {
    answer: Arc<dyn Any + Send + Sync>,
    /// It serves every request up to this size.
    size: usize,
    bytes: usize,
    last_used: u64,
}

impl Memo {
    pub fn get_or_compute<T: Any + Send + Sync>(
        &self,
        what: &'static str,
        arguments: Vec<u64>,
        size: usize,
        bytes: impl FnOnce(&T) -> usize,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = Key { answer_type: TypeId::of::<T>(), what, arguments };
        if let Some(answer) = self.lock().get(&key, size) {
            return answer.downcast().expect("the type is part of the key");
        }
        // Without the lock, as one answer may be built from others.
        let answer = Arc::new(compute());
        let bytes = bytes(&answer);
        self.lock().insert(key, answer.clone(), size, bytes);
        answer
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("nothing panics while holding the lock")
    }
}

impl State {
    fn get(&mut self, key: &Key, size: usize) -> Option<Arc<dyn Any + Send + Sync>> {
        self.clock += 1;
        let entry = self.entries.get_mut(key).filter(|entry| entry.size >= size)?;
        entry.last_used = self.clock;
        Some(Arc::clone(&entry.answer))
    }

    fn insert(&mut self, key: Key, answer: Arc<dyn Any + Send + Sync>, size: usize, bytes: usize) {
        self.remove(&key);
        if self.entries.len() >= MOST_ENTRIES {
            self.evict_oldest(|_| true);
        }
        while bytes > 0 && self.bytes > 0 && self.bytes + bytes > MOST_BYTES {
            self.evict_oldest(|entry| entry.bytes > 0);
        }
        self.clock += 1;
        self.bytes += bytes;
        self.entries.insert(key, Entry { answer, size, bytes, last_used: self.clock });
    }

    fn evict_oldest(&mut self, may_go: impl Fn(&Entry) -> bool) {
        let candidates = self.entries.iter().filter(|(_, entry)| may_go(entry));
        if let Some((key, _)) = candidates.min_by_key(|(_, entry)| entry.last_used) {
            self.remove(&key.clone());
        }
    }

    fn remove(&mut self, key: &Key) {
        if let Some(entry) = self.entries.remove(key) {
            self.bytes -= entry.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks for an answer, and says whether it was there already.
    fn is_hit(memo: &Memo, argument: usize, bytes: usize) -> bool {
        let mut is_hit = true;
        memo.get_or_compute("test", vec![argument as u64], 0, |_| bytes, || is_hit = false);
        is_hit
    }

    #[test]
    fn the_least_recently_used_large_answer_makes_room() {
        let memo = Memo::default();
        let half = MOST_BYTES / 2;
        assert!(!is_hit(&memo, 0, 0));
        let hits = [1, 2, 1, 3, 1, 2].map(|argument| is_hit(&memo, argument, half));
        assert_eq!(hits, [false, false, true, false, true, false]);
        assert!(is_hit(&memo, 0, 0));
        assert_eq!(memo.lock().bytes, MOST_BYTES);
    }

    #[test]
    fn an_answer_in_use_outlives_any_number_of_others() {
        let memo = Memo::default();
        for argument in 0..2 * MOST_ENTRIES {
            assert!(!is_hit(&memo, argument, 0));
            assert!(is_hit(&memo, 0, 0));
        }
        assert_eq!(memo.lock().entries.len(), MOST_ENTRIES);
    }
}
