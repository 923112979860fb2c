use crate::{Resampled, Sampler, Smote, Train};
use base::params::Bounds;
use base::{Labelled, Result, Rng, Seed};
use classifiers::Fit;
use classifiers::tree::{C50Settings, C50Tree, Presorted};
use rayon::prelude::*;

base::choice! {
    pub enum Voting {
        Majority = "majority",
        Consensus = "consensus",
    }
}

base::choice! {
    pub enum TrainOn {
        Rest = "rest",
        Part = "part",
    }
}

base::parameters! {
    /// SMOTE, then a committee of pruned trees removes the rows it misclassifies, round after round.
    ///
    /// ```
    /// # use samplers::{SmoteIpf, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = SmoteIpf::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!((51..80).contains(&resampled.y.len()));
    /// ```
    pub struct SmoteIpf {
        /// Same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
        /// Parts of the data, and so trees in the committee.
        parts: usize = 9 => Bounds::between(2.0, 1000.0),
        /// Filtering stops after this many quiet rounds in a row.
        quiet_rounds: usize = 3 => Bounds::between(1.0, 1000.0),
        /// A round is quiet if it removes less than this share of the oversampled rows.
        p: f64 = 0.01 => Bounds::positive_up_to(1.0),
        /// How many trees must misclassify a row: more than half, or all.
        voting: Voting = Voting::Majority,
        /// A tree learns from the `rest` of the parts, as in KEEL, or from its own `part`.
        train_on: TrainOn = TrainOn::Rest,
    }
}

/// The filter's authors use C4.5, whose pruning is C5.0's without the global pass.
const TREE: C50Settings = C50Settings { confidence: 0.25, min_cases: 2, global_pruning: false };

impl Sampler for SmoteIpf {
    const NAME: &'static str = "smote-ipf";
    const TITLE: &'static str = "SMOTE-IPF";

    fn meets_targets(&self) -> bool {
        false
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Smote { k: self.k }.resample(train, targets, seed)?;
        let data = output.data.clone();
        let (sorted, mut rng) = (Presorted::new(&data.x), seed.child("parts", 0).rng());
        let (mut keep, mut quiet) = (vec![true; data.y.len()], 0);
        while quiet < self.quiet_rounds {
            let rows: Vec<usize> = (0..keep.len()).filter(|&row| keep[row]).collect();
            self.noisy_rows(&data, &sorted, &rows, &mut rng)
                .into_iter()
                .for_each(|row| keep[row] = false);
            output.spare_last_rows(rows.iter().copied(), &mut keep);
            let removed = rows.iter().filter(|&&row| !keep[row]).count();
            quiet = if (removed as f64) < self.p * keep.len() as f64 { quiet + 1 } else { 0 };
        }
        output.retain(keep);
        Ok(output)
    }
}

impl SmoteIpf {
    /// One round's verdict on `rows`.
    fn noisy_rows(
        &self,
        data: &Labelled,
        sorted: &Presorted,
        rows: &[usize],
        rng: &mut Rng,
    ) -> Vec<usize> {
        let parts = self.parts.min(rows.len());
        if parts < 2 {
            return Vec::new();
        }
        let labels: Vec<usize> = rows.iter().map(|&row| data.y[row]).collect();
        let part_of = rng.stratified_parts(&labels, data.classes, parts);
        let grow = |part: usize| {
            let lessons = rows
                .iter()
                .zip(&part_of)
                .filter(|&(_, &own)| (own == part) == (self.train_on == TrainOn::Part));
            C50Tree::fit(
                Fit::new(data, Seed(0)),
                &sorted.select(lessons.map(|(&row, _)| row as u32).collect()),
                TREE,
            )
        };
        let trees: Vec<C50Tree> = (0..parts).into_par_iter().map(grow).collect();
        let needed = if self.voting == Voting::Majority { parts / 2 + 1 } else { parts };
        let is_noisy = |&(&row, &part): &(&usize, &usize)| {
            let errs = |tree: &&C50Tree| tree.label(data.x.row(row)) != data.y[row];
            (self.train_on == TrainOn::Part || errs(&&trees[part]))
                && trees.iter().filter(errs).count() >= needed
        };
        rows.iter().zip(&part_of).filter(is_noisy).map(|(&row, _)| row).collect()
    }
}
