//! Rounds of editing by nearest neighbours, each on the rows that the last one left.

use super::clean::Classes;
use crate::{Fallback, Resampled, Train};
use base::progress;
use neighbors::{Neighbors, Norm};
use std::cmp::Reverse;

base::choice! {
    /// When a row's neighbours disagree with it.
    pub enum Rule {
        /// Any of them is of another class.
        AnyDissent = "any",
        /// Their [`vote`] goes to another class.
        Majority = "majority",
    }
}

impl Rule {
    pub fn rejects(self, y: &[usize], row: usize, neighbours: &[u32]) -> bool {
        let classes = neighbours.iter().map(|&other| y[other as usize]);
        classes.clone().any(|class| class != y[row])
            && (self == Self::AnyDissent || vote(classes) != Some(y[row]))
    }
}

/// The most frequent class; the first in a tie.
pub fn vote(classes: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let votes = |class: usize| classes.clone().filter(|&other| other == class).count();
    classes.clone().max_by_key(|&class| (votes(class), Reverse(class)))
}

/// What a round of editing did.
pub struct Round {
    pub removed: usize,
    /// Whether a class would have lost all its rows, and so lost none.
    pub spared_a_class: bool,
    /// Whether another class now has fewer rows than the smallest one had at first.
    pub passed_smallest: bool,
}

pub struct Editor<'a> {
    train: &'a Train<'a>,
    rule: Rule,
    editable: Vec<bool>,
    /// Whether a round spares the class that is smallest when it starts.
    spares_smallest: bool,
    /// The rows that are left, in order.
    rows: Vec<usize>,
    keep: Vec<bool>,
    /// Per row, the nearest of the rows that are left. Only a list that runs short is searched for again.
    nearest: Vec<Vec<u32>>,
    /// The length of a fresh list.
    length: usize,
    output: Resampled,
}

impl<'a> Editor<'a> {
    /// For rounds of up to `k` neighbours.
    pub fn new(
        train: &'a Train,
        targets: &[usize],
        k: usize,
        rule: Rule,
        classes: Classes,
    ) -> Self {
        /// A few more neighbours cost less than the searches that they save.
        const SPARE: usize = 3;
        let rows = train.data.x.all_rows();
        let length = k + SPARE;
        let nearest = train.neighbors(length);
        Self {
            train,
            rule,
            editable: Classes::All.editable(train, targets),
            spares_smallest: !classes.means_all(train, targets),
            keep: vec![true; rows.len()],
            nearest: rows.iter().map(|&row| nearest.of(row, length).to_vec()).collect(),
            rows,
            length,
            output: Resampled::start(train, targets),
        }
    }

    /// Removes at once all rows that their `k` nearest disagree with.
    pub fn round(&mut self, k: usize) -> Round {
        progress::checkpoint();
        let y = &self.train.data.y;
        let k = k.min(self.rows.len().saturating_sub(1));
        let counts = self.counts();
        let present = (0..counts.len()).filter(|&class| counts[class] > 0);
        let spared = present.min_by_key(|&class| counts[class]).filter(|_| self.spares_smallest);
        let is_judged = |&row: &usize| self.editable[y[row]] && spared != Some(y[row]);
        let judged: Vec<usize> = self.rows.iter().copied().filter(is_judged).collect();
        self.refresh(&judged, k);
        for &row in &judged {
            self.keep[row] = !self.rule.rejects(y, row, &self.nearest[row][..k]);
        }
        self.output.spare_last_rows(self.rows.iter().copied(), &mut self.keep);
        let before = self.rows.len();
        self.rows.retain(|&row| self.keep[row]);
        let is_spared = |fallback: &Fallback| fallback.what == Fallback::NOT_EMPTIED;
        Round {
            removed: before - self.rows.len(),
            spared_a_class: self.output.fallbacks.iter().any(is_spared),
            passed_smallest: self.has_passed_smallest(),
        }
    }

    pub fn finish(mut self) -> Resampled {
        self.output.retain(self.keep);
        self.output
    }

    fn refresh(&mut self, judged: &[usize], k: usize) {
        for &row in judged {
            self.nearest[row].retain(|&other| self.keep[other as usize]);
        }
        let short: Vec<usize> =
            judged.iter().copied().filter(|&row| self.nearest[row].len() < k).collect();
        let x = &self.train.data.x;
        let found = Neighbors::within(x, &self.rows, &short, self.length, Norm::Euclidean);
        for (query, &row) in short.iter().enumerate() {
            self.nearest[row] = found.of(query, self.length).to_vec();
        }
    }

    /// The rows that each class has left.
    fn counts(&self) -> Vec<usize> {
        let left = |rows: &Vec<usize>| rows.iter().filter(|&&row| self.keep[row]).count();
        self.train.members.iter().map(left).collect()
    }

    fn has_passed_smallest(&self) -> bool {
        let smallest = self.train.smallest_class();
        let fewer = 1..self.train.members[smallest].len();
        let mut counts = self.counts().into_iter().enumerate();
        counts.any(|(class, count)| class != smallest && fewer.contains(&count))
    }
}
