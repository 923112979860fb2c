//! Grows a tree from sorted columns, asking a rule for each node's test.

use super::presorted::Entry;
use super::{Presorted, Split, Test, Tree, deeper};
use base::Matrix;

/// The training rows, whichever of them a tree uses.
#[derive(Clone, Copy)]
pub(super) struct Cases<'a> {
    pub x: &'a Matrix,
    pub y: &'a [usize],
    pub weights: Option<&'a [f64]>,
}

impl Cases<'_> {
    #[inline]
    pub fn weight(&self, row: u32) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row as usize])
    }

    pub fn add_to(&self, counts: &mut [f64], rows: &[u32]) {
        rows.iter().for_each(|&row| counts[self.y[row as usize]] += self.weight(row));
    }

    pub fn recount(&self, tree: &mut Tree, node: usize, rows: &[u32]) {
        tree.nodes[node].rows = rows.len();
        tree.counts_mut(node).fill(0.0);
        self.add_to(tree.counts_mut(node), rows);
    }

    /// Moves the rows that go low to the front, and returns both parts.
    pub fn divide<'r>(&self, test: Test, rows: &'r mut [u32]) -> [&'r mut [u32]; 2] {
        let mut low = 0;
        for position in 0..rows.len() {
            let goes_low = self.x.at(rows[position] as usize, test.column) as f32 <= test.threshold;
            rows.swap(low, position);
            low += usize::from(goes_low);
        }
        rows.split_at_mut(low).into()
    }
}

pub(super) trait Rule {
    /// A quick verdict from the class weights, which saves dealing columns out to a leaf.
    fn may_split(&self, counts: &[f64]) -> bool;
    fn choose(&mut self, node: &Site) -> Option<Test>;
}

/// Where a column's entries for one node lie.
#[derive(Clone, Copy)]
struct Span {
    column: usize,
    start: usize,
    end: usize,
}

/// A node as a rule sees it.
pub(super) struct Site<'a> {
    pub cases: Cases<'a>,
    pub rows: usize,
    pub counts: &'a [f64],
    spans: &'a [Span],
    entries: &'a [Entry],
}

impl<'a> Site<'a> {
    /// How many columns are not constant here.
    pub fn columns(&self) -> usize {
        self.spans.len()
    }

    /// One of those columns. They are in the matrix's order.
    pub fn column(&self, position: usize) -> Column<'a> {
        let Span { column, start, end } = self.spans[position];
        Column {
            number: column,
            entries: &self.entries[start..end],
            has_zeros: end - start < self.rows,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub number: usize,
    entries: &'a [Entry],
    has_zeros: bool,
}

impl<'a> Column<'a> {
    /// Two walks that between them pass every cut once.
    pub fn runs(&self) -> [Run<'a>; 2] {
        let (negative, positive, stop) = match self.has_zeros {
            true => {
                let (negative, positive) =
                    self.entries.split_at(self.entries.partition_point(|entry| entry.value < 0.0));
                (negative, positive, 0.0)
            }
            false => {
                let (last, others) = self.entries.split_last().expect("a column that varies");
                (others, &[][..], last.value)
            }
        };
        [
            Run { entries: negative, downward: false, stop },
            Run { entries: positive, downward: true, stop },
        ]
    }

    /// The largest value minus the smallest.
    pub fn range(&self) -> f64 {
        let (least, most) = (self.entries[0].value, self.entries[self.entries.len() - 1].value);
        let (least, most) =
            if self.has_zeros { (least.min(0.0), most.max(0.0)) } else { (least, most) };
        f64::from(most) - f64::from(least)
    }
}

/// A walk inward from one end of a column. Each step moves a row to the near side of the cut.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    entries: &'a [Entry],
    pub downward: bool,
    /// The value that follows the last step.
    stop: f32,
}

impl Run<'_> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Calls `visit(step, row, is_cut)`, where a cut is possible if the next value differs.
    #[inline(always)]
    pub fn walk(&self, mut visit: impl FnMut(usize, u32, bool)) {
        // One loop for both directions, so that `visit` has one call site and is inlined.
        let (mut position, stride) =
            if self.downward { (self.entries.len().wrapping_sub(1), -1) } else { (0, 1) };
        let Some(&(mut entry)) = self.entries.get(position) else { return };
        for step in 0..self.entries.len() {
            position = position.wrapping_add_signed(stride);
            let next = match self.entries.get(position) {
                Some(&next) => next,
                None => Entry { value: self.stop, row: 0 },
            };
            visit(step, entry.row, entry.value.to_bits() != next.value.to_bits());
            entry = next;
        }
    }

    /// The values on the low and the high side of the cut that follows `step`.
    pub fn cut_after(&self, step: usize) -> (f32, f32) {
        let value = |step: usize| match step < self.entries.len() {
            true => {
                self.entries[if self.downward { self.entries.len() - 1 - step } else { step }].value
            }
            false => self.stop,
        };
        if self.downward { (value(step + 1), value(step)) } else { (value(step), value(step + 1)) }
    }
}

/// Grows the subtree at `node` on the rows of `sorted`, and returns those rows in leaf order.
pub(super) fn grow(
    tree: &mut Tree,
    node: usize,
    cases: Cases,
    sorted: Presorted,
    rule: &mut impl Rule,
) -> Vec<u32> {
    let Presorted { mut rows, entries, columns, .. } = sorted;
    cases.recount(tree, node, &rows);
    tree.nodes[node].split = None;
    if rule.may_split(tree.counts(node)) {
        let spans = columns.into_iter().enumerate().map(|(column, range)| Span {
            column,
            start: range.start,
            end: range.end,
        });
        let spans = spans.filter(|span| span.varies(&entries, rows.len())).collect();
        let (goes_low, waiting) = (vec![false; cases.x.rows()], vec![Entry::default(); rows.len()]);
        Grower { tree, cases, rule, entries, goes_low, waiting }.grow(node, &mut rows, spans);
    }
    rows
}

impl Span {
    fn varies(&self, entries: &[Entry], rows: usize) -> bool {
        self.start < self.end
            && (self.end - self.start < rows
                || entries[self.start].value < entries[self.end - 1].value)
    }
}

struct Grower<'a, R> {
    tree: &'a mut Tree,
    cases: Cases<'a>,
    rule: &'a mut R,
    entries: Vec<Entry>,
    goes_low: Vec<bool>,
    waiting: Vec<Entry>,
}

impl<R: Rule> Grower<'_, R> {
    fn grow(&mut self, node: usize, rows: &mut [u32], spans: Vec<Span>) {
        let site = Site {
            cases: self.cases,
            rows: rows.len(),
            counts: self.tree.counts(node),
            spans: &spans,
            entries: &self.entries,
        };
        let Some(test) = self.rule.choose(&site) else { return };
        let children = [self.tree.add_leaf(), self.tree.add_leaf()];
        self.tree.nodes[node].split = Some(Split { test, children });
        let parts = self.cases.divide(test, rows);
        let small = usize::from(parts[1].len() < parts[0].len());
        self.cases.recount(self.tree, children[small], parts[small]);
        if self.cases.weights.is_some() {
            self.cases.recount(self.tree, children[1 - small], parts[1 - small]);
        } else {
            // Whole numbers subtract exactly, so the larger side need not be counted.
            self.tree.nodes[children[1 - small]].rows = parts[1 - small].len();
            for class in 0..self.tree.classes {
                self.tree.counts_mut(children[1 - small])[class] =
                    self.tree.counts(node)[class] - self.tree.counts(children[small])[class];
            }
        }
        let open = children.map(|child| self.rule.may_split(self.tree.counts(child)));
        if open == [false; 2] {
            return;
        }
        for (part, goes_low) in parts.iter().zip([true, false]) {
            part.iter().for_each(|&row| self.goes_low[row as usize] = goes_low);
        }
        let mut dealt =
            [0, 1].map(|side| Vec::with_capacity(if open[side] { spans.len() } else { 0 }));
        for span in spans {
            let halves = self.deal(span, open);
            for side in (0..2)
                .filter(|&side| open[side] && halves[side].varies(&self.entries, parts[side].len()))
            {
                dealt[side].push(halves[side]);
            }
        }
        for ((child, rows), spans) in children.into_iter().zip(parts).zip(dealt) {
            if !spans.is_empty() {
                deeper(|| self.grow(child, rows, spans));
            }
        }
    }

    /// Divides a span between the sides that are still `open`, keeping its order. There is no
    /// branch on a row's side, which could not be predicted.
    fn deal(&mut self, span: Span, open: [bool; 2]) -> [Span; 2] {
        let (entries, goes_low) = (&mut self.entries[span.start..span.end], &self.goes_low[..]);
        let mut front = 0;
        if open == [true; 2] {
            let waiting = &mut self.waiting[..entries.len()];
            for position in 0..entries.len() {
                let entry = entries[position];
                (entries[front], waiting[position - front]) = (entry, entry);
                front += usize::from(goes_low[entry.row as usize]);
            }
            let high = &mut entries[front..];
            high.copy_from_slice(&waiting[..high.len()]);
            return [
                Span { end: span.start + front, ..span },
                Span { start: span.start + front, ..span },
            ];
        }
        for position in 0..entries.len() {
            let entry = entries[position];
            entries[front] = entry;
            front += usize::from(goes_low[entry.row as usize] == open[0]);
        }
        [Span { end: span.start + front, ..span }; 2]
    }
}
