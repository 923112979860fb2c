//! C5.0's two pruning stages: node by node on pessimistic errors, then globally on training errors.

use super::cases::Cases;
use super::gain_ratio::GainRatio;
use super::grow::grow;
use super::{Presorted, Split, Tree, deeper, weight_and_errors};
use base::progress;

/// A simpler subtree wins if it is estimated to make at most this many more errors.
const MARGIN: f64 = 0.1;

/// An upper confidence bound on a leaf's errors.
#[derive(Clone, Copy)]
struct Pessimism {
    log_confidence: f64,
    z: f64,
}

impl Pessimism {
    fn new(confidence: f64) -> Self {
        // C5.0 interpolates in a short table of normal deviates: z(0.25) is 0.6925, not 0.6745.
        const DEVIATES: [(f64, f64); 9] = [
            (0.0, 4.0),
            (0.001, 3.09),
            (0.005, 2.58),
            (0.01, 2.33),
            (0.05, 1.65),
            (0.1, 1.28),
            (0.2, 0.84),
            (0.4, 0.25),
            (1.0, 0.0),
        ];
        let above = DEVIATES.partition_point(|&(level, _)| level < confidence);
        let (from, from_z) = DEVIATES[above - 1];
        let (to, to_z) = DEVIATES[above];
        Self {
            log_confidence: libm::log(confidence),
            z: from_z + (to_z - from_z) * (confidence - from) / (to - from),
        }
    }

    fn extra_errors(&self, cases: f64, errors: f64) -> f64 {
        if errors < 1e-6 {
            cases * (1.0 - libm::exp(self.log_confidence / cases))
        } else if errors < 0.9999 && cases > 1.0 {
            let clean = self.extra_errors(cases, 0.0);
            clean + errors * (self.extra_errors(cases, 1.0) - clean)
        } else if errors + 0.5 >= cases {
            0.67 * (cases - errors)
        } else {
            let half_up = errors + 0.5;
            let z2 = self.z * self.z;
            let wilson =
                half_up + z2 / 2.0 + self.z * (half_up * (1.0 - half_up / cases) + z2 / 4.0).sqrt();
            cases * wilson / (cases + z2) - errors
        }
    }

    fn estimate(&self, counts: &[f64]) -> f32 {
        let (cases, errors) = weight_and_errors(counts);
        errors as f32 + self.extra_errors(cases, errors) as f32
    }
}

/// Grows and prunes together, because raising a branch can make it grow again.
pub(super) struct LocalPruner<'a> {
    tree: Tree,
    cases: Cases<'a>,
    sorted: &'a Presorted<'a>,
    rule: GainRatio,
    pessimism: Pessimism,
    /// Per pruned node, the estimate for its subtree.
    estimates: Vec<f32>,
    trial_counts: Vec<f64>,
}

impl<'a> LocalPruner<'a> {
    pub fn grow_and_prune(
        cases: Cases<'a>,
        sorted: &'a Presorted<'a>,
        rule: GainRatio,
        confidence: f64,
    ) -> Tree {
        let mut pruner = Self {
            tree: Tree::with_root(cases.classes),
            cases,
            sorted,
            rule,
            pessimism: Pessimism::new(confidence),
            estimates: Vec::new(),
            trial_counts: vec![0.0; cases.classes],
        };
        let mut rows = pruner.grow(0, sorted.clone());
        pruner.prune(0, &mut rows, true);
        pruner.tree
    }

    fn grow(&mut self, node: usize, sorted: Presorted) -> Vec<u32> {
        let rows = grow(&mut self.tree, node, self.cases, sorted, &mut self.rule);
        self.estimates.resize(self.tree.nodes.len(), 0.0);
        self.collapse_useless(node);
        rows
    }

    /// Cuts back subtrees that make no fewer training errors than a leaf, and returns the errors.
    fn collapse_useless(&mut self, node: usize) -> f64 {
        let (_, as_leaf) = weight_and_errors(self.tree.counts(node));
        let Some(split) = self.tree.nodes[node].split else { return as_leaf };
        let errors =
            split.children.iter().map(|&child| deeper(|| self.collapse_useless(child))).sum();
        if errors < 0.999 * as_leaf {
            return errors;
        }
        self.tree.nodes[node].split = None;
        as_leaf
    }

    /// `rows` are the node's, in leaf order.
    fn prune(&mut self, node: usize, rows: &mut [u32], may_regrow: bool) {
        let as_leaf = self.pessimism.estimate(self.tree.counts(node));
        self.estimates[node] = as_leaf;
        let Some(split) = self.tree.nodes[node].split else { return };
        let mut parts: [_; 2] = rows.split_at_mut(self.tree.nodes[split.children[0]].rows).into();
        for (child, part) in split.children.into_iter().zip(&mut parts) {
            deeper(|| self.prune(child, part, may_regrow));
        }
        let kept = self.estimates[split.children[0]] + self.estimates[split.children[1]];
        let side = self.side_to_raise(node, split);
        let raised = side.map_or(f32::INFINITY, |side| {
            self.estimate_with(split.children[side], parts[1 - side])
        });

        if f64::from(as_leaf) <= f64::from(kept.min(raised)) + MARGIN {
            self.tree.nodes[node].split = None;
        } else if let Some(side) = side.filter(|_| f64::from(raised) <= f64::from(kept) + MARGIN) {
            let child = split.children[side];
            self.tree.nodes[node].split = self.tree.nodes[child].split;
            match self.tree.nodes[node].split {
                Some(top)
                    if may_regrow && self.weight(child) <= 0.95 * self.weight(node) + 1e-9 =>
                {
                    self.regrow_below(top, rows)
                }
                _ => self.redistribute(node, rows),
            }
            self.prune(node, rows, false);
        } else {
            self.estimates[node] = kept;
        }
    }

    fn weight(&self, node: usize) -> f64 {
        self.tree.counts(node).iter().sum()
    }

    fn side_to_raise(&self, node: usize, split: Split) -> Option<usize> {
        let weights = split.children.map(|child| self.weight(child));
        let eligible = |&side: &usize| {
            let below = self.tree.nodes[split.children[side]].split;
            below.is_some_and(|below| below.test.column != split.test.column)
                && weights[side] >= 0.1 * self.weight(node)
        };
        if weights[1] > weights[0] { [1, 0] } else { [0, 1] }.into_iter().find(eligible)
    }

    /// The estimate for a subtree if `extra` rows joined those it has.
    fn estimate_with(&mut self, node: usize, extra: &mut [u32]) -> f32 {
        if extra.is_empty() {
            return self.estimates[node];
        }
        let Some(Split { test, children }) = self.tree.nodes[node].split else {
            self.trial_counts.copy_from_slice(self.tree.counts(node));
            self.cases.add_to(&mut self.trial_counts, extra);
            return self.pessimism.estimate(&self.trial_counts);
        };
        let [low, high] = self.cases.divide(test, extra);
        deeper(|| self.estimate_with(children[0], low) + self.estimate_with(children[1], high))
    }

    fn regrow_below(&mut self, split: Split, rows: &mut [u32]) {
        for (child, part) in split.children.into_iter().zip(self.cases.divide(split.test, rows)) {
            let in_leaf_order = self.grow(child, self.sorted.select(part.to_vec()));
            part.copy_from_slice(&in_leaf_order);
        }
    }

    fn redistribute(&mut self, node: usize, rows: &mut [u32]) {
        self.cases.recount(&mut self.tree, node, rows);
        if let Some(split) = self.tree.nodes[node].split {
            for (child, part) in split.children.into_iter().zip(self.cases.divide(split.test, rows))
            {
                deeper(|| self.redistribute(child, part));
            }
        }
    }
}

/// Removes the subtrees that save the fewest errors per leaf, until the training errors have
/// risen by one standard error.
pub(super) fn prune_globally(tree: &mut Tree) {
    #[derive(Clone, Copy, Default)]
    struct Subtree {
        errors: f64,
        leaves: usize,
        nodes: usize,
    }
    /// A subtree to turn into a leaf.
    struct Collapse {
        /// Of its root, in post-order.
        position: usize,
        cost: f64,
    }
    let as_leaf: Vec<f64> =
        (0..tree.nodes.len()).map(|node| weight_and_errors(tree.counts(node)).1).collect();
    let mut subtrees = vec![Subtree::default(); tree.nodes.len()];
    let mut order = tree.post_order();
    let errors: f64 = order
        .iter()
        .filter(|&&node| tree.nodes[node].split.is_none())
        .map(|&node| as_leaf[node])
        .sum();
    let mut budget = (errors * (1.0 - errors / tree.nodes[0].rows as f64)).sqrt();

    while budget > 0.0 {
        progress::checkpoint();
        // R keeps the lowest price in single precision and compares it in double, so equal prices
        // form a group only when they are exactly representable.
        let mut lowest_price = f32::INFINITY;
        let mut group: Vec<Collapse> = Vec::new();
        for (position, &node) in order.iter().enumerate() {
            let Some(split) = tree.nodes[node].split else {
                subtrees[node] = Subtree { errors: as_leaf[node], leaves: 1, nodes: 1 };
                continue;
            };
            let [low, high] = split.children.map(|child| subtrees[child]);
            let own = Subtree {
                errors: low.errors + high.errors,
                leaves: low.leaves + high.leaves,
                nodes: low.nodes + high.nodes + 1,
            };
            subtrees[node] = own;
            let cost = as_leaf[node] - own.errors;
            let price = cost / (own.leaves - 1) as f64;
            if cost <= budget && price <= f64::from(lowest_price) {
                let ties = price == f64::from(lowest_price);
                group.retain(|earlier| ties && earlier.position + own.nodes <= position);
                group.push(Collapse { position, cost });
                lowest_price = price as f32;
            }
        }
        let cost: f64 = group.iter().map(|collapse| collapse.cost).sum();
        if group.is_empty() || cost > budget {
            break;
        }
        budget -= cost;
        for &Collapse { position, .. } in group.iter().rev() {
            let node = order[position];
            tree.nodes[node].split = None;
            order.drain(position + 1 - subtrees[node].nodes..position);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pessimistic_errors_equal_worked_values() {
        for (cases, errors, extra) in
            [(2.0, 0.0, 1.0), (6.0, 0.0, 1.2378), (16.0, 1.0, 1.5069), (100.0, 10.0, 2.8147)]
        {
            assert!((Pessimism::new(0.25).extra_errors(cases, errors) - extra).abs() < 5e-5);
        }
    }
}
