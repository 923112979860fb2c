//! A k-d tree over single-precision copies of the rows.

use crate::Rows;
use std::ops::Range;

/// Rows that the kernel takes at once. Leaves hold a multiple of it, bar the last.
pub const GROUP: usize = 8;
const SMALLEST_LEAF: usize = 96;
const SPREAD_SAMPLE: usize = 24;

/// Centres and scales coordinates into [-1, 1], where single precision loses least.
pub struct Frame {
    centre: Vec<f64>,
    pub scale: f64,
}

impl Frame {
    fn new(points: Rows, queries: Rows) -> Self {
        let sample: Vec<usize> =
            points.rows.iter().copied().step_by(points.len().div_ceil(64)).collect();
        let centre = points.x.mean(&sample);
        let mut reach = vec![0.0_f64; centre.len()];
        for rows in [points, queries] {
            for position in 0..rows.len() {
                for ((reach, value), centre) in
                    reach.iter_mut().zip(rows.get(position)).zip(&centre)
                {
                    let offset = (value - centre).abs();
                    *reach = if offset > *reach { offset } else { *reach };
                }
            }
        }
        Self { centre, scale: 1.0 / reach.into_iter().fold(1e-300, f64::max) }
    }

    #[inline]
    pub fn place<'a>(&'a self, row: &'a [f64]) -> impl Iterator<Item = f32> + 'a {
        row.iter().zip(&self.centre).map(|(value, centre)| ((value - centre) * self.scale) as f32)
    }
}

pub struct Node {
    pub positions: Range<usize>,
    pub fork: Option<Fork>,
}

pub struct Fork {
    pub column: usize,
    pub value: f64,
    pub children: [usize; 2],
}

pub struct Index {
    pub frame: Frame,
    pub columns: usize,
    /// Row numbers in leaf order.
    pub rows: Vec<usize>,
    /// Bounds the relative rounding error of single-precision distances.
    pub slack: f32,
    /// Their coordinates in the frame, in groups that are each stored column by column.
    coordinates: Vec<[f32; GROUP]>,
    /// Per group, reduced by the slack, so that they can only make a distance too small.
    squared_lengths: Vec<[f32; GROUP]>,
    /// The root is last.
    pub nodes: Vec<Node>,
    /// Per node, the lowest and then the highest coordinates.
    boxes: Vec<f32>,
}

impl Index {
    pub fn new(points: Rows, queries: Rows) -> Self {
        let columns = points.x.columns();
        let frame = Frame::new(points, queries);
        // Few queries cannot repay a deep tree.
        let leaf = SMALLEST_LEAF.max(points.len() * 32 / queries.len());
        let mut rows = points.rows.to_vec();
        let mut nodes = Vec::new();
        split(points.x, &mut rows, 0, leaf, &mut nodes);

        // The last row fills up the last group.
        let mut coordinates = vec![[0.0; GROUP]; rows.len().div_ceil(GROUP) * columns];
        for (group, members) in coordinates.chunks_exact_mut(columns).zip(rows.chunks(GROUP)) {
            for place in 0..GROUP {
                let values = frame.place(points.x.row(members[place.min(members.len() - 1)]));
                for (column, value) in group.iter_mut().zip(values) {
                    column[place] = value;
                }
            }
        }
        let slack = (2 * columns + 16) as f32 * f32::EPSILON;
        let lengths_of = |group: &[[f32; GROUP]]| {
            let sums = group.iter().fold([0.0; GROUP], |sums, column| {
                std::array::from_fn(|place| sums[place] + column[place] * column[place])
            });
            sums.map(|sum: f32| sum * (1.0 - slack))
        };
        let squared_lengths = coordinates.chunks_exact(columns).map(lengths_of).collect();
        let boxes = bounding_boxes(&nodes, &coordinates, columns);
        Self { frame, columns, rows, slack, coordinates, squared_lengths, nodes, boxes }
    }

    #[inline]
    pub fn group(&self, group: usize) -> (&[[f32; GROUP]], [f32; GROUP]) {
        (&self.coordinates[group * self.columns..][..self.columns], self.squared_lengths[group])
    }

    pub fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    #[inline]
    pub fn bounding_box(&self, node: usize) -> (&[f32], &[f32]) {
        self.boxes[node * 2 * self.columns..][..2 * self.columns].split_at(self.columns)
    }

    /// The positions of `queries`, leaf by leaf. Leaves with close numbers are close in space.
    pub fn in_leaf_order(&self, queries: Rows) -> Vec<usize> {
        let leaves: Vec<usize> =
            (0..queries.len()).map(|query| self.leaf_of(queries.get(query))).collect();
        base::rows_by_class(&leaves, self.nodes.len()).concat()
    }

    fn leaf_of(&self, point: &[f64]) -> usize {
        let mut node = self.root();
        while let Some(fork) = &self.nodes[node].fork {
            node = fork.children[usize::from(point[fork.column] >= fork.value)];
        }
        node
    }
}

fn split(
    x: &base::Matrix,
    rows: &mut [usize],
    start: usize,
    leaf: usize,
    nodes: &mut Vec<Node>,
) -> usize {
    let positions = start..start + rows.len();
    let fork = (rows.len() > leaf).then(|| {
        if rows.len() > 1 << 16 {
            base::progress::checkpoint();
        }
        let sample: Vec<usize> =
            rows.iter().copied().step_by(rows.len().div_ceil(SPREAD_SAMPLE)).collect();
        let column = base::math::argmax(&x.variance(&sample, &x.mean(&sample)));
        let middle = (rows.len() / 2).next_multiple_of(GROUP);
        // Row numbers break ties and each side keeps its order, so the tree does not depend on
        // how the standard library selects.
        let keys: Vec<u64> = rows.iter().map(|&row| sort_key(x.at(row, column), row)).collect();
        let pivot = *keys.clone().select_nth_unstable(middle).1;
        let mut next = [0, middle];
        for key in keys {
            let side = &mut next[usize::from(key >= pivot)];
            rows[*side] = key as u32 as usize;
            *side += 1;
        }
        let (low, high) = rows.split_at_mut(middle);
        let children =
            [split(x, low, start, leaf, nodes), split(x, high, start + middle, leaf, nodes)];
        Fork { column, value: x.at(pivot as u32 as usize, column), children }
    });
    nodes.push(Node { positions, fork });
    nodes.len() - 1
}

/// Orders by value, in single precision, and then by row.
#[inline]
fn sort_key(value: f64, row: usize) -> u64 {
    let bits = (value as f32).to_bits();
    u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)) << 32 | row as u64
}

fn bounding_boxes(nodes: &[Node], coordinates: &[[f32; GROUP]], columns: usize) -> Vec<f32> {
    let lower = |a: f32, b: f32| if a < b { a } else { b };
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    let mut boxes = vec![0.0; nodes.len() * 2 * columns];
    // The root is never ruled out, so it needs no box.
    for (number, node) in nodes[..nodes.len() - 1].iter().enumerate() {
        for column in 0..columns {
            let [lowest, highest] =
                [0, columns].map(|offset| move |node: usize| node * 2 * columns + offset + column);
            (boxes[lowest(number)], boxes[highest(number)]) = match node.fork {
                Some(Fork { children: [a, b], .. }) => (
                    lower(boxes[lowest(a)], boxes[lowest(b)]),
                    higher(boxes[highest(a)], boxes[highest(b)]),
                ),
                None => {
                    let mut least = [f32::INFINITY; GROUP];
                    let mut most = [f32::NEG_INFINITY; GROUP];
                    for group in node.positions.start / GROUP..node.positions.end.div_ceil(GROUP) {
                        let values = coordinates[group * columns + column];
                        least = std::array::from_fn(|place| lower(least[place], values[place]));
                        most = std::array::from_fn(|place| higher(most[place], values[place]));
                    }
                    (
                        least.into_iter().fold(f32::INFINITY, lower),
                        most.into_iter().fold(f32::NEG_INFINITY, higher),
                    )
                }
            };
        }
    }
    boxes
}
