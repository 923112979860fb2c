//! Condensing: a class keeps only the rows that it needs to be told from the smallest class.

use super::clean::Classes;
use super::{edit, scan};
use crate::{Resampled, Train};
use base::Seed;
use base::progress::Task;
use neighbors::{Hit, Neighbors, Norm, Rows};

/// Each class is condensed against a store, which starts as the smallest class and a few random
/// rows. A row is kept if its nearest rows in the store get its class wrong.
pub struct Condenser {
    pub k: usize,
    pub seeds: usize,
    /// Whether a kept row joins the store before the next row is judged.
    pub store_grows: bool,
}

impl Condenser {
    pub fn run(&self, train: &Train, targets: &[usize], seed: Seed) -> Resampled {
        let editable = Classes::Larger.editable(train, targets);
        let mut keep: Vec<bool> = train.data.y.iter().map(|&class| !editable[class]).collect();
        let task = Task::start("condensing", keep.iter().filter(|&&kept| !kept).count());
        let mut rng = seed.rng();
        for class in (0..editable.len()).filter(|&class| editable[class]) {
            let seeds = rng.sample(&train.members[class], self.seeds);
            for row in self.needed_rows(train, class, seeds, &task) {
                keep[row] = true;
            }
        }
        let mut output = Resampled::start(train, targets);
        output.retain(keep);
        output
    }

    fn needed_rows(
        &self,
        train: &Train,
        class: usize,
        seeds: Vec<usize>,
        task: &Task,
    ) -> Vec<usize> {
        let x = &train.data.x;
        let is_unjudged = |row: &usize| seeds.binary_search(row).is_err();
        let rows: Vec<usize> = train.members[class].iter().copied().filter(is_unjudged).collect();
        task.advance(seeds.len());
        let mut needed = seeds;
        let mut waiting = &rows[..];
        let mut best = vec![Hit::NONE; self.k];
        while !waiting.is_empty() {
            // A batch is searched for at once. Only the rows that join during it are measured one by one.
            let store = [&train.members[train.smallest_class()][..], &needed].concat();
            let size =
                if self.store_grows { 256 + 16 * store.len().isqrt() } else { waiting.len() };
            let (batch, rest) = waiting.split_at(size.min(waiting.len()));
            let search = || {
                Neighbors::between(
                    Rows::new(x, &store),
                    Rows::new(x, batch),
                    self.k,
                    Norm::Euclidean,
                )
            };
            let stored = task.step(batch.len(), search);
            let first_new = needed.len();
            for (query, &row) in batch.iter().enumerate() {
                let joined = if self.store_grows { &needed[first_new..] } else { &[] };
                let found = stored.of(query, self.k).iter().map(|&other| other as usize);
                best.fill(Hit::NONE);
                for other in found.chain(joined.iter().copied()) {
                    let distance = Norm::Euclidean.distance(x.row(row), x.row(other));
                    scan::admit(&mut best, Hit { distance, row: other });
                }
                let voters = best.iter().filter_map(|hit| train.data.y.get(hit.row).copied());
                if edit::vote(voters) != Some(class) {
                    needed.push(row);
                }
            }
            waiting = rest;
        }
        needed
    }
}
