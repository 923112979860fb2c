//! The one tree builder, which C5.0, CART, the forests and AdaBoost share.
//!
//! Columns are sorted once ([`Presorted`]) and stay sorted as `grow` deals them out to child
//! nodes. A rule picks each node's test: gain ratio for C5.0, which then prunes, Gini in whole
//! numbers for CART and the forests, or Gini in floating point for AdaBoost's weights.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod c50;
mod cases;
mod column;
mod counts;
mod entropy;
mod entry;
mod forest;
mod gain_ratio;
mod gini;
mod grow;
mod presorted;
mod prune;
mod real_gini;
mod separate;
mod sweep;
#[cfg(test)]
mod tests;
mod x_log_x;

pub use c50::{C50Settings, C50Tree};
pub use forest::{Forest, Member};
pub use gini::GiniTree;
pub use presorted::Presorted;
pub(crate) use presorted::SortedColumns;

use crate::saved::{Shape, require};
use base::{Matrix, Result, refuse};
use column::Gap;
use serde::{Deserialize, Serialize};

/// Rows with a value up to `threshold` go low. Trees see values in single precision.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Test {
    column: usize,
    threshold: f32,
}

impl Test {
    fn within(column: usize, Gap { low, high }: Gap) -> Self {
        let middle = low.midpoint(high);
        Self { column, threshold: if middle < high { middle } else { low } }
    }

    #[inline]
    fn goes_high(&self, row: &[f64]) -> bool {
        row[self.column] as f32 > self.threshold
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Split {
    test: Test,
    children: [usize; 2],
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Node {
    split: Option<Split>,
    rows: usize,
}

/// Nodes by number; the root is 0. Pruning may leave some unreachable.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Tree {
    nodes: Vec<Node>,
    classes: usize,
    /// Per node, the training weight of each class.
    counts: Vec<f64>,
}

impl Tree {
    fn with_root(classes: usize) -> Self {
        let mut tree = Self { nodes: Vec::new(), classes, counts: Vec::new() };
        tree.add_leaf();
        tree
    }

    fn add_leaf(&mut self) -> usize {
        self.nodes.push(Node { split: None, rows: 0 });
        self.counts.resize(self.nodes.len() * self.classes, 0.0);
        self.nodes.len() - 1
    }

    #[inline]
    fn counts(&self, node: usize) -> &[f64] {
        &self.counts[node * self.classes..][..self.classes]
    }

    #[inline]
    fn counts_mut(&mut self, node: usize) -> &mut [f64] {
        &mut self.counts[node * self.classes..][..self.classes]
    }

    #[inline]
    fn leaf_of(&self, row: &[f64]) -> usize {
        let mut node = 0;
        while let Some(split) = &self.nodes[node].split {
            node = split.children[usize::from(split.test.goes_high(row))];
        }
        node
    }

    fn splits(&self) -> impl Iterator<Item = &Split> {
        self.nodes.iter().flat_map(|node| &node.split)
    }

    fn check_columns(&self, x: &Matrix) -> Result<()> {
        if let Some(split) = self.splits().find(|split| split.test.column >= x.columns()) {
            let column = split.test.column + 1;
            refuse!("the tree tests column {column}, but these rows have {}", x.columns());
        }
        Ok(())
    }

    fn check(&self, shape: Shape) -> Result<()> {
        let size = self.nodes.len();
        require(size > 0, "a tree has no root")?;
        require(self.classes == shape.classes, "a tree has another number of classes")?;
        require(self.counts.len() == size * self.classes, "a node lacks its class counts")?;
        require(self.counts.iter().all(|&count| count >= 0.0), "a class count is negative")?;
        for (number, node) in self.nodes.iter().enumerate() {
            let Some(split) = node.split else { continue };
            require(split.test.column < shape.columns, "a tree tests a column past the last")?;
            // Children follow their parents, so every path ends.
            let descends = split.children.iter().all(|child| (number + 1..size).contains(child));
            require(descends, "a node's child is out of place")?;
        }
        Ok(())
    }

    /// The reachable nodes, children before parents and low before high.
    fn post_order(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut pending = vec![0];
        while let Some(node) = pending.pop() {
            order.push(node);
            pending.extend(self.nodes[node].split.iter().flat_map(|split| split.children));
        }
        order.reverse();
        order
    }
}

/// The total weight and the part of it outside the heaviest class.
#[inline]
fn weight_and_errors(counts: &[f64]) -> (f64, f64) {
    let mut total = 0.0;
    let mut most = 0.0;
    for &count in counts {
        total += count;
        most = if count > most { count } else { most };
    }
    (total, total - most)
}

/// Depth is unlimited, so recursion moves to the heap when the stack runs low.
#[inline]
fn deeper<T>(descend: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, descend)
}
