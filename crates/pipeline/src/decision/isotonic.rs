//! Isotonic regression: the rising curve that is nearest to the examples.

use super::calibration::Example;
use serde::{Deserialize, Serialize};

/// Straight between its knots, and level beyond them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Isotonic {
    inputs: Vec<f64>,
    chances: Vec<f64>,
}

/// Neighbouring examples that share one value.
#[derive(Clone, Copy)]
struct Block {
    first: f64,
    last: f64,
    members: u64,
    rows: u64,
}

impl Isotonic {
    /// By pooling adjacent violators.
    pub fn fit(mut examples: Vec<Example>) -> Self {
        /// Inputs that differ by less are rounding errors of one.
        const TIE: f64 = 1e-15;
        examples.sort_unstable_by(|a, b| a.input.total_cmp(&b.input));
        let mut blocks: Vec<Block> = Vec::new();
        let mut rest = &examples[..];
        while let Some(&Example { input, .. }) = rest.first() {
            let count = rest.iter().take_while(|own| own.input - input < TIE).count();
            let (tied, later) = rest.split_at(count);
            rest = later;
            let members = tied.iter().filter(|own| own.is_member).count() as u64;
            let mut block = Block { first: input, last: input, members, rows: count as u64 };
            while let Some(before) =
                blocks.pop_if(|own| own.members * block.rows >= block.members * own.rows)
            {
                block.first = before.first;
                block.members += before.members;
                block.rows += before.rows;
            }
            blocks.push(block);
        }
        let chance = |block: &Block| block.members as f64 / block.rows as f64;
        Self {
            inputs: blocks.iter().flat_map(|block| [block.first, block.last]).collect(),
            chances: blocks.iter().flat_map(|block| [chance(block); 2]).collect(),
        }
    }

    pub fn at(&self, input: f64) -> f64 {
        let after = self.inputs.partition_point(|&knot| knot <= input);
        if after == 0 || after == self.inputs.len() {
            return self.chances[after.saturating_sub(1)];
        }
        let before = after - 1;
        let share = (input - self.inputs[before]) / (self.inputs[after] - self.inputs[before]);
        self.chances[before] + share * (self.chances[after] - self.chances[before])
    }

    pub fn is_sound(&self) -> bool {
        !self.inputs.is_empty()
            && self.inputs.len() == self.chances.len()
            && self.inputs.is_sorted()
            && self.chances.iter().all(|chance| (0.0..=1.0).contains(chance))
    }
}
