//! Grows one tree, always splitting the leaf that gains most.

use super::BoostedTrees;
use super::band::{Band, Cut};
use super::histogram::{self, Histogram, Line, Rows, Tally};
use super::loss::Target;
use super::model::{Branch, Tree};
use super::partition::Partition;
use super::split::{Criterion, Node, Search, Split};
use super::sums::{self, Scale, Sum};
use super::table::Table;
use crate::threads::Threads;
use base::progress;
use std::ops::Add;

// How long other steps take, counted in bins added to a histogram.
/// Moving a row to its side.
const DIVIDING_COST: usize = 4;
/// Merging a line of one more tally.
const MERGING_COST: usize = 16;
/// Searching a line for cuts.
const SEARCHING_COST: usize = 8;

/// Keeps its memory from tree to tree.
pub struct Grower<'a> {
    settings: &'a BoostedTrees,
    table: &'a Table,
    coarse: Scale,
    threads: Threads,
    /// Per part.
    partitions: Vec<Partition>,
    bands: Vec<BandState>,
    /// The places in each band's `histograms` that no leaf holds. The last was used last.
    free_slots: Vec<usize>,
}

struct BandState {
    /// As many as parts, of which a small node uses fewer.
    tallies: Vec<Tally>,
    /// Per slot.
    histograms: Vec<Histogram>,
    search: Search,
}

#[derive(Clone, Copy)]
struct Leaf {
    number: usize,
    node: Node,
    slot: usize,
}

/// A leaf that gains by a split.
struct Candidate {
    leaf: Leaf,
    split: Split,
}

impl<'a> Grower<'a> {
    pub fn new(
        settings: &'a BoostedTrees,
        table: &'a Table,
        total_weight: f64,
        threads: Threads,
    ) -> Self {
        let band_state = |band: &Band| BandState {
            tallies: table.parts.iter().map(|part| Tally::new(band, part.rows)).collect(),
            histograms: Vec::new(),
            search: Search::new(band),
        };
        Self {
            settings,
            table,
            coarse: Scale::coarse(table.rows, total_weight),
            threads,
            partitions: table.parts.iter().map(Partition::new).collect(),
            bands: table.bands.iter().map(band_state).collect(),
            free_slots: Vec::new(),
        }
    }

    /// About the most memory that one takes.
    pub fn bytes(settings: &BoostedTrees, table: &Table) -> u64 {
        let histograms = Self::slots(settings, table) + table.parts.len() + 1;
        let lines: usize = table.bands.iter().map(Band::lines).sum();
        histograms as u64 * (lines * size_of::<Line>()) as u64 + 8 * table.rows as u64
    }

    /// Only leaves that may be split keep their histograms.
    fn slots(settings: &BoostedTrees, table: &Table) -> usize {
        settings.leaves.min(table.rows / 2 / settings.min_leaf) + 1
    }

    /// Fits a tree to the derivatives of one output, and adds it to that output's scores.
    pub fn grow(&mut self, targets: &mut [Target]) -> Tree {
        let BoostedTrees { learning_rate, leaves, min_leaf, l2, .. } = *self.settings;
        let threads = self.threads.for_step(self.table.rows);
        let add_up = |sums: Vec<Sum>| sums.into_iter().fold(Sum::default(), Sum::add);
        let magnitudes =
            threads.map(&*targets, |target| sums::magnitude(target.derivatives, self.coarse));
        let scale = self.coarse.refine(add_up(magnitudes));
        let totals =
            threads.map(self.partitions.iter_mut().zip(&*targets), |(partition, target)| {
                partition.reset();
                sums::total(target.derivatives, scale)
            });
        let criterion = Criterion { scale, min_leaf, l2 };
        // As in scikit-learn, a tree that cannot split adds nothing.
        let root = Node { total: add_up(totals), value: 0.0 };
        let mut tree = Tree { branches: Vec::new(), values: vec![root.value] };
        if !criterion.may_split(root) {
            return tree;
        }

        self.free_slots.clear();
        self.free_slots.extend((0..Self::slots(self.settings, self.table)).rev());
        let mut candidates = Vec::new();
        let root = Leaf { number: 0, node: root, slot: self.take_slot() };
        self.examine(root, None, targets, &criterion, &mut candidates);
        while let Some(Candidate { leaf, split }) = candidates.pop() {
            progress::checkpoint();
            self.divide(leaf.number, split.cut, scale.rows(leaf.node.total));
            let left = Leaf { node: criterion.node(split.left), ..leaf };
            let right_node = criterion.node(leaf.node.total - split.left);
            let right = Leaf { number: tree.values.len(), node: right_node, ..leaf };
            tree.branches.push(Branch::new(leaf.number, split.cut));
            tree.values[left.number] = left.node.value * learning_rate;
            tree.values.push(right.node.value * learning_rate);
            if tree.values.len() >= leaves {
                break;
            }
            if criterion.may_split(left.node) || criterion.may_split(right.node) {
                let is_left_smaller = scale.rows(left.node.total) < scale.rows(right.node.total);
                let (smaller, larger) = if is_left_smaller { (left, right) } else { (right, left) };
                let smaller = Leaf { slot: self.take_slot(), ..smaller };
                self.examine(smaller, Some(larger), targets, &criterion, &mut candidates);
            } else {
                self.free_slots.push(leaf.slot);
            }
        }
        threads.map(self.partitions.iter().zip(targets), |(partition, target)| {
            partition.add_values(&tree.values, target.scores);
        });
        tree
    }

    fn take_slot(&mut self) -> usize {
        self.free_slots.pop().expect("there is a slot for each leaf that may be split")
    }

    fn divide(&mut self, leaf: usize, cut: Cut, rows: usize) {
        let parts = self.partitions.iter_mut().zip(&self.table.parts);
        self.threads.for_step(rows * DIVIDING_COST).map(parts, |(partition, part)| {
            partition.divide(leaf, part.column(cut.column), cut.bin);
        });
    }

    /// Sums the rows of `leaf`, and takes them from the parent's histograms, which `sibling` holds.
    /// Those of the two that have a split join `candidates`, where the best is last.
    fn examine(
        &mut self,
        leaf: Leaf,
        sibling: Option<Leaf>,
        targets: &[Target],
        criterion: &Criterion,
        candidates: &mut Vec<Candidate>,
    ) {
        let Self { table, partitions, threads, .. } = self;
        let scale = criterion.scale;
        let work = |band: &Band| scale.rows(leaf.node.total) * band.members.len();
        let all_work =
            table.bands.iter().map(|band| work(band) + band.lines() * SEARCHING_COST).sum();
        let pair = [Some(leaf), sibling];
        let bands = table.bands.iter().zip(&mut self.bands).enumerate();
        let found = threads.for_step(all_work).map(bands, |(number, (band, state))| {
            let repaid = work(band) / (band.lines() * MERGING_COST);
            let adders = threads.for_step(work(band));
            let count = repaid.clamp(1, adders.count().min(table.parts.len()));
            let tallies = &mut state.tallies[..count];
            adders.map(tallies.iter_mut().enumerate(), |(first, tally)| {
                for part in (first..table.parts.len()).step_by(count) {
                    let rows = Rows {
                        numbers: partitions[part].rows(leaf.number),
                        bins: &table.parts[part].by_row[number],
                        derivatives: targets[part].derivatives,
                        scale,
                    };
                    tally.add(band, rows);
                }
            });
            histogram::merge(band, tallies, *threads);
            state.accumulate(band, leaf, sibling);
            pair.map(|leaf| state.best_split(band, leaf?, criterion))
        });
        for (side, leaf) in pair.into_iter().flatten().enumerate() {
            match found.iter().map(|splits| splits[side]).fold(None, Split::better) {
                Some(split) => {
                    let place = candidates.partition_point(|other| other.split.gain < split.gain);
                    candidates.insert(place, Candidate { leaf, split });
                }
                None => self.free_slots.push(leaf.slot),
            }
        }
    }
}

impl BandState {
    fn accumulate(&mut self, band: &Band, leaf: Leaf, sibling: Option<Leaf>) {
        if leaf.slot == self.histograms.len() {
            self.histograms.push(Histogram::zeros(band.lines()));
        }
        let (own, parent) = match sibling {
            Some(sibling) => {
                let both = self.histograms.get_disjoint_mut([leaf.slot, sibling.slot]);
                let [own, parent] = both.expect("siblings have different slots");
                (own, Some(parent.lines_mut()))
            }
            None => (&mut self.histograms[leaf.slot], None),
        };
        histogram::accumulate(band, &mut self.tallies[0], leaf.node.total, own.lines_mut(), parent);
    }

    fn best_split(&mut self, band: &Band, leaf: Leaf, criterion: &Criterion) -> Option<Split> {
        if !criterion.may_split(leaf.node) {
            return None;
        }
        self.search.best(band, self.histograms[leaf.slot].lines(), leaf.node, criterion)
    }
}
