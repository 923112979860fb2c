//! Grows a tree from sorted columns, asking a rule for each node's test.

use super::cases::{Cases, partition};
use super::column::Column;
use super::entry::Entry;
use super::separate::Separator;
use super::{Presorted, SortedColumns, Split, Test, Tree, deeper};
use base::progress::Task;

pub(super) trait Rule {
    /// A quick verdict from the class weights, which saves dealing columns out to a leaf.
    fn may_split(&self, counts: &[f64]) -> bool;
    fn choose(&mut self, node: &NodeView) -> Option<Test>;
    /// The most tests on a path, which is at least one.
    fn max_depth(&self) -> usize {
        usize::MAX
    }
}

/// Where a column's entries for one node lie.
#[derive(Clone, Copy)]
struct Span {
    column: usize,
    start: usize,
    end: usize,
}

impl Span {
    #[inline]
    fn varies(&self, entries: &[Entry], rows: usize) -> bool {
        self.start < self.end
            && (self.end - self.start < rows
                || entries[self.start].value() < entries[self.end - 1].value())
    }
}

/// A node as a rule sees it.
pub(super) struct NodeView<'a> {
    pub cases: Cases<'a>,
    pub rows: usize,
    pub counts: &'a [f64],
    spans: &'a [Span],
    entries: &'a [Entry],
}

impl<'a> NodeView<'a> {
    /// How many columns are not constant here.
    pub fn columns(&self) -> usize {
        self.spans.len()
    }

    /// One of those columns. They are in the matrix's order.
    #[inline]
    pub fn column(&self, position: usize) -> Column<'a> {
        let Span { column, start, end } = self.spans[position];
        Column {
            number: column,
            entries: &self.entries[start..end],
            padded: &self.entries[start..],
            has_zeros: end - start < self.rows,
        }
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
    let Presorted { mut rows, columns: SortedColumns { mut entries, ranges }, .. } = sorted;
    cases.recount(tree, node, &rows);
    tree.nodes[node].split = None;
    if rule.may_split(tree.counts(node)) {
        let spans = (0..)
            .zip(ranges)
            .map(|(column, range)| Span { column, start: range.start, end: range.end })
            .filter(|span| span.varies(&entries, rows.len()))
            .collect();
        for entry in &mut entries {
            *entry = entry.with_class(cases.class(entry.row()));
        }
        let separator = Separator::new(rows.len(), cases.x.rows());
        let task = Task::start("growing a tree", rows.len());
        Grower { tree, cases, rule, entries, separator, task }.grow(node, 1, &mut rows, spans);
    }
    rows
}

struct Grower<'a, R> {
    tree: &'a mut Tree,
    cases: Cases<'a>,
    rule: &'a mut R,
    entries: Vec<Entry>,
    separator: Separator,
    /// Counts the rows that have reached a leaf.
    task: Task,
}

impl<R: Rule> Grower<'_, R> {
    /// `depth` counts the tests from the top down to this node's own.
    fn grow(&mut self, node: usize, depth: usize, rows: &mut [u32], spans: Vec<Span>) {
        let view = NodeView {
            cases: self.cases,
            rows: rows.len(),
            counts: self.tree.counts(node),
            spans: &spans,
            entries: &self.entries,
        };
        let Some(test) = self.rule.choose(&view) else { return self.task.advance(rows.len()) };
        let children = [self.tree.add_leaf(), self.tree.add_leaf()];
        self.tree.nodes[node].split = Some(Split { test, children });

        let marked_side = self.mark_a_side(test, &spans, rows.len());
        let parts =
            partition(rows, |row| self.separator.marked[row as usize] == (marked_side == 0));
        self.separator.set_marks(parts[marked_side], false);
        let small = usize::from(parts[1].len() < parts[0].len());
        let large = 1 - small;
        self.cases.recount(self.tree, children[small], parts[small]);
        if self.cases.weights.is_some() {
            self.cases.recount(self.tree, children[large], parts[large]);
        } else {
            // Whole numbers subtract exactly, so the larger side need not be counted.
            self.tree.nodes[children[large]].rows = parts[large].len();
            for class in 0..self.tree.classes {
                self.tree.counts_mut(children[large])[class] =
                    self.tree.counts(node)[class] - self.tree.counts(children[small])[class];
            }
        }

        let has_room = depth < self.rule.max_depth();
        let open = children.map(|child| has_room && self.rule.may_split(self.tree.counts(child)));
        let mut dealt = [Vec::new(), Vec::new()];
        if open != [false; 2] {
            self.separator.start(parts[small]);
            dealt = self.deal(spans, [parts[0].len(), parts[1].len()], small, open);
            self.separator.finish(parts[small]);
        }
        for ((child, rows), spans) in children.into_iter().zip(parts).zip(dealt) {
            if spans.is_empty() {
                self.task.advance(rows.len());
            } else {
                deeper(|| self.grow(child, depth + 1, rows, spans));
            }
        }
    }

    /// Marks the rows of one side of a test, and returns that side. It is the smaller one, unless
    /// that has zeros, which are not listed.
    fn mark_a_side(&mut self, test: Test, spans: &[Span], rows: usize) -> usize {
        let span = spans[spans.partition_point(|span| span.column < test.column)];
        let entries = &self.entries[span.start..span.end];
        let low = entries.partition_point(|entry| entry.value() <= test.threshold);
        let marks_high = if entries.len() < rows { test.threshold >= 0.0 } else { 2 * low > rows };
        for entry in if marks_high { &entries[low..] } else { &entries[..low] } {
            self.separator.marked[entry.row() as usize] = true;
        }
        usize::from(marks_high)
    }

    /// Per side that is still `open`, the columns that vary there.
    fn deal(
        &mut self,
        spans: Vec<Span>,
        sizes: [usize; 2],
        small: usize,
        open: [bool; 2],
    ) -> [Vec<Span>; 2] {
        let large = 1 - small;
        let mut dealt = open.map(|open| Vec::with_capacity(if open { spans.len() } else { 0 }));
        for span in spans {
            let entries = &mut self.entries[span.start..];
            let middle = span.start + self.separator.separate(entries, span.end - span.start);
            let front = Span { end: middle, ..span };
            let back = Span { start: middle, ..span };
            for (side, half) in [(large, front), (small, back)] {
                if open[side] && half.varies(&self.entries, sizes[side]) {
                    dealt[side].push(half);
                }
            }
        }
        dealt
    }
}
