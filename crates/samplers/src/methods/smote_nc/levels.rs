//! A category as one small number per row, however many columns hold it.

use base::{Labelled, Matrix};
use std::collections::BTreeMap;
use std::ops::Range;

/// One category of the members of a class.
pub struct Category {
    columns: Range<usize>,
    /// A level's values in those columns, and its number.
    numbers: BTreeMap<Vec<u64>, u32>,
    /// Per member.
    pub levels: Vec<u32>,
}

impl Category {
    pub fn new(x: &Matrix, members: &[usize], columns: &Range<usize>) -> Self {
        let mut numbers: BTreeMap<Vec<u64>, u32> = BTreeMap::new();
        let mut levels = Vec::with_capacity(members.len());
        let mut key = Vec::new();
        for &row in members {
            write_key(&x.row(row)[columns.clone()], &mut key);
            let next = numbers.len() as u32;
            let level = numbers.get(&key).copied().unwrap_or(next);
            if level == next {
                numbers.insert(key.clone(), next);
            }
            levels.push(level);
        }
        Self { columns: columns.clone(), numbers, levels }
    }

    /// A voter for each of the levels that most of them have.
    pub fn most_frequent(&self, voters: &[usize]) -> Vec<usize> {
        let mut sorted = voters.to_vec();
        sorted.sort_by_key(|&voter| self.levels[voter]);
        let parties = sorted.chunk_by(|&a, &b| self.levels[a] == self.levels[b]);
        let most = parties.clone().map(<[usize]>::len).max();
        parties.filter(|party| Some(party.len()) == most).map(|party| party[0]).collect()
    }

    /// Per level that the members have, each class's share of all rows with that level.
    pub fn class_shares(&self, data: &Labelled) -> Matrix {
        let mut shares = Matrix::zeros(self.numbers.len(), data.classes);
        let mut key = Vec::new();
        for (row, &class) in data.x.iter().zip(&data.y) {
            write_key(&row[self.columns.clone()], &mut key);
            if let Some(&level) = self.numbers.get(&key) {
                shares.row_mut(level as usize)[class] += 1.0;
            }
        }
        for counts in shares.iter_mut() {
            base::math::normalise(counts);
        }
        shares
    }
}

fn write_key(values: &[f64], key: &mut Vec<u64>) {
    key.clear();
    // Adding zero turns -0 into 0.
    key.extend(values.iter().map(|value| (value + 0.0).to_bits()));
}
