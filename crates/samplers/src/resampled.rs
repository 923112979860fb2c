use crate::{Growth, Sampler, Train};
use base::{Labelled, Matrix, Result, Seed};
use std::ops::Range;

/// Where an output row came from, in row numbers of the input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    Original(u32),
    Moved(u32),
    /// Made from up to three rows, the seed first and the last one repeated to fill the array.
    /// All are [`Origin::UNKNOWN`] if the sampler does not say.
    Synthetic([u32; 3]),
}

impl Origin {
    pub const UNKNOWN: u32 = u32::MAX;

    #[inline]
    pub fn synthetic(parents: &[usize]) -> Self {
        Self::Synthetic(std::array::from_fn(|place| {
            parents.get(place).or(parents.last()).map_or(Self::UNKNOWN, |&row| row as u32)
        }))
    }

    /// The row itself, or its distinct parents with the seed first.
    pub fn parents(&self) -> impl Iterator<Item = usize> + '_ {
        let rows = match self {
            Self::Original(row) | Self::Moved(row) => std::slice::from_ref(row),
            Self::Synthetic(rows) => rows,
        };
        let is_new =
            |&place: &usize| rows[place] != Self::UNKNOWN && !rows[..place].contains(&rows[place]);
        (0..rows.len()).filter(is_new).map(|place| rows[place] as usize)
    }

    /// The same origin one sampler further back, where this one's input had the `earlier` origins.
    fn through(self, earlier: &[Origin]) -> Self {
        match self {
            Self::Original(row) => earlier[row as usize],
            Self::Moved(row) => match earlier[row as usize] {
                Self::Original(source) => Self::Moved(source),
                other => other,
            },
            Self::Synthetic(_) => {
                let seeds = self.parents().filter_map(|row| earlier[row].parents().next());
                Self::synthetic(&seeds.collect::<Vec<_>>())
            }
        }
    }
}

/// A departure from a method's definition that the data forced.
#[derive(Debug, Clone, PartialEq)]
pub struct Fallback {
    pub class: usize,
    pub what: &'static str,
}

impl Fallback {
    pub const FEWER_NEIGHBOURS: &'static str = "k clamped to the rows available";
    pub const COPIED: &'static str = "its only row was copied";
    pub const NOT_EMPTIED: &'static str = "left uncleaned, as cleaning would empty it";

    /// What SMOTE's relatives do with a class of this many rows, which is no more than k.
    pub fn too_few_rows(rows: usize) -> &'static str {
        if rows == 1 { Self::COPIED } else { Self::FEWER_NEIGHBOURS }
    }

    pub fn describe(&self, class_names: &[String]) -> String {
        format!("class {}: {}", class_names[self.class], self.what)
    }
}

/// A sampler's output. It starts as a copy of the input, and new rows go at the end.
#[derive(Debug, Clone, PartialEq)]
pub struct Resampled {
    pub data: Labelled,
    pub origins: Vec<Origin>,
    pub fallbacks: Vec<Fallback>,
    /// The input's [`Train::positive`], which a following sampler gets too.
    pub(crate) positive: Option<usize>,
    /// Likewise its [`Train::categories`].
    pub(crate) categories: Vec<Range<usize>>,
}

impl Resampled {
    /// Rows that were made elsewhere, with an origin each.
    pub fn new(data: Labelled, origins: Vec<Origin>) -> Self {
        Self { data, origins, fallbacks: Vec::new(), positive: None, categories: Vec::new() }
    }

    /// The input unchanged, with room to reach `targets`.
    pub fn start(train: &Train, targets: &[usize]) -> Self {
        let input = train.data;
        let lacking: usize = train.shortfalls(targets).iter().map(|&(_, count)| count).sum();
        let rows = input.y.len() + lacking;
        let mut x = Matrix::with_capacity(rows, input.x.columns());
        x.extend(&input.x);
        let mut y = Vec::with_capacity(rows);
        y.extend(&input.y);
        let mut origins = Vec::with_capacity(rows);
        origins.extend((0..input.y.len() as u32).map(Origin::Original));
        let data = Labelled { x, y, classes: input.classes };
        Self {
            positive: train.positive,
            categories: train.categories.clone(),
            ..Self::new(data, origins)
        }
    }

    /// Appends a copy of input row `parents[0]` to its class, and returns it to be changed.
    #[inline]
    pub fn add(&mut self, train: &Train, parents: &[usize]) -> &mut [f64] {
        self.add_row(train.data.x.row(parents[0]), train.data.y[parents[0]], parents)
    }

    #[inline]
    pub fn add_row(&mut self, values: &[f64], class: usize, parents: &[usize]) -> &mut [f64] {
        self.data.x.push(values);
        self.data.y.push(class);
        self.origins.push(Origin::synthetic(parents));
        self.data.x.row_mut(self.origins.len() - 1)
    }

    /// Returns a row to be moved.
    pub fn move_row(&mut self, row: usize) -> &mut [f64] {
        if let Origin::Original(source) = self.origins[row] {
            self.origins[row] = Origin::Moved(source);
        }
        self.data.x.row_mut(row)
    }

    /// Sets the flags of every class that would be left with none of `rows`.
    pub fn spare_last_rows(
        &mut self,
        rows: impl Iterator<Item = usize> + Clone,
        keep: &mut [bool],
    ) {
        let mut survives = vec![false; self.data.classes];
        for row in rows.clone() {
            survives[self.data.y[row]] |= keep[row];
        }
        for row in rows {
            if !survives[self.data.y[row]] {
                keep[row] = true;
                self.report(self.data.y[row], Fallback::NOT_EMPTIED);
            }
        }
    }

    /// Drops the rows whose flag is not set, but never a whole class.
    pub fn retain(&mut self, mut keep: Vec<bool>) {
        fn flagged<T: Copy>(items: &[T], keep: &[bool]) -> Vec<T> {
            items.iter().zip(keep).filter_map(|(&item, &kept)| kept.then_some(item)).collect()
        }
        self.spare_last_rows(0..keep.len(), &mut keep);
        self.data.x.retain(&keep);
        self.data.y = flagged(&self.data.y, &keep);
        self.origins = flagged(&self.origins, &keep);
    }

    pub fn report(&mut self, class: usize, what: &'static str) {
        let fallback = Fallback { class, what };
        if !self.fallbacks.contains(&fallback) {
            self.fallbacks.push(fallback);
        }
    }

    /// The row of `input` that output row `row` is, or is an exact copy of.
    pub fn copy_of(&self, row: usize, input: &Labelled) -> Option<usize> {
        let parent = self.origins[row].parents().next()?;
        let is_copy =
            self.data.y[row] == input.y[parent] && self.data.x.row(row) == input.x.row(parent);
        is_copy.then_some(parent)
    }

    /// Runs `next` on this output, towards its own targets.
    pub fn then_run(self, next: &impl Sampler, seed: Seed) -> Result<Resampled> {
        self.then(seed, |train, seed| {
            next.resample(train, &next.targets(&train.counts(), Growth::Own), seed)
        })
    }

    /// Runs a second sampler on this output. Origins still refer to the first one's input.
    pub fn then(
        self,
        seed: Seed,
        next: impl FnOnce(&Train, Seed) -> Result<Resampled>,
    ) -> Result<Resampled> {
        let mut train = Train::new(&self.data);
        train.positive = self.positive;
        train.categories = self.categories;
        train.follows_sampler = true;
        let mut output = next(&train, seed.child("then", 0))?;
        for origin in &mut output.origins {
            *origin = origin.through(&self.origins);
        }
        for fallback in std::mem::replace(&mut output.fallbacks, self.fallbacks) {
            output.report(fallback.class, fallback.what);
        }
        Ok(output)
    }
}
