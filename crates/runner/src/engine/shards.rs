//! Splits a plan into parts of about equal cost, for several machines.

use super::{Plan, Task};
use base::limits;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// `--shard I/N`.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    pub number: usize,
    pub of: usize,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (number, of) = text.split_once('/')?;
            Some(Self { number: number.parse().ok()?, of: of.parse().ok()? })
        };
        let is_valid = |own: &Self| (1..=own.of).contains(&own.number) && own.of <= limits::SHARDS;
        parse().filter(is_valid).ok_or_else(|| {
            format!("expected I/N, with I from 1 to N and N at most {}", limits::SHARDS)
        })
    }
}

/// In the order of dealing.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priced {
    cost: Reverse<u64>,
    dataset: usize,
    set: usize,
    position: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Load {
    cost: u128,
    shard: usize,
}

impl Plan {
    /// The shard, from 1, of each of [`Plan::tasks`]. The dearest go first, each to the shard with
    /// least so far. Like tasks are dealt in a row, so an error in their cost falls on all alike.
    pub fn shards(&self, count: usize) -> Vec<usize> {
        let priced = |(position, task): (usize, Task)| {
            let cost: f64 = self.cells_of(task).map(|cell| self.cost(cell.series)).sum();
            Priced { cost: Reverse(cost as u64), dataset: task.dataset, set: task.set, position }
        };
        let tasks = self.tasks().enumerate().map(priced).sorted_unstable().collect_vec();
        let mut loads: BinaryHeap<_> =
            (1..=count).map(|shard| Reverse(Load { cost: 0, shard })).collect();
        let mut shards = vec![0; tasks.len()];
        for Priced { cost: Reverse(cost), position, .. } in tasks {
            let Reverse(lightest) = &mut *loads.peek_mut().expect("at least one shard");
            lightest.cost += u128::from(cost);
            shards[position] = lightest.shard;
        }
        shards
    }
}
