use crate::{Resampled, Sampler, Smote, Train};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Labelled, Result, Rng, Seed};
use classifiers::Fit;
use classifiers::tree::{C50Settings, C50Tree, Presorted};
use rayon::prelude::*;
use std::cell::LazyCell;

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
    const REFERENCE: Option<Reference> = Some(
        Reference::article(
            "J. A. Sáez and J. Luengo and J. Stefanowski and F. Herrera",
            "SMOTE-IPF: addressing the noisy and borderline examples problem in imbalanced \
             classification by a re-sampling method with filtering",
            "Information Sciences",
            2015,
        )
        .with_doi("10.1016/j.ins.2014.08.051"),
    );

    fn meets_targets(&self) -> bool {
        false
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Smote { k: self.k }.resample(train, targets, seed)?;
        let data = output.data.clone();
        let sorted = LazyCell::new(|| Presorted::new(&data.x));
        let mut rng = seed.child("parts", 0).rng();
        let mut keep = vec![true; data.y.len()];
        let mut quiet_rounds = 0;
        for number in 0.. {
            let rows: Vec<usize> = (0..keep.len()).filter(|&row| keep[row]).collect();
            let key = self.round_key(targets, seed, number);
            let round = train.shared_large("filtering round", &key, Round::bytes, || {
                self.round(&data, &sorted, &rows, rng)
            });
            rng = round.rng.clone();
            for &row in &round.noisy {
                keep[row] = false;
            }
            output.spare_last_rows(rows.iter().copied(), &mut keep);
            let removed = round.noisy.iter().filter(|&&row| !keep[row]).count();
            let is_quiet = (removed as f64) < self.p * keep.len() as f64;
            quiet_rounds = if is_quiet { quiet_rounds + 1 } else { 0 };
            if quiet_rounds >= self.quiet_rounds {
                break;
            }
        }
        output.retain(keep);
        Ok(output)
    }
}

/// The outcome of one round of filtering.
struct Round {
    noisy: Vec<usize>,
    /// The generator after it.
    rng: Rng,
}

impl Round {
    fn bytes(&self) -> usize {
        size_of_val(&self.noisy[..])
    }
}

impl SmoteIpf {
    /// All that a round depends on. The other parameters only say which round is the last.
    fn round_key(&self, targets: &[usize], seed: Seed, number: usize) -> Vec<u64> {
        let Self { k, parts, voting, train_on, quiet_rounds: _, p: _ } = *self;
        let own = [k, parts, voting as usize, train_on as usize, number];
        own.iter().chain(targets).map(|&value| value as u64).chain([seed.0]).collect()
    }

    fn round(&self, data: &Labelled, sorted: &Presorted, rows: &[usize], mut rng: Rng) -> Round {
        let parts = self.parts.min(rows.len());
        if parts < 2 {
            return Round { noisy: Vec::new(), rng };
        }
        let labels: Vec<usize> = rows.iter().map(|&row| data.y[row]).collect();
        let part_of = rng.stratified_parts(&labels, data.classes, parts);
        let task = Task::start("filtering, one round", parts);
        let grow = |part: usize| {
            let is_taught = |own: usize| (own == part) == (self.train_on == TrainOn::Part);
            let training = rows.iter().zip(&part_of).filter(|&(_, &own)| is_taught(own));
            let training = sorted.select(training.map(|(&row, _)| row as u32).collect());
            C50Tree::fit(Fit::new(data, Seed(0)), &training, TREE)
        };
        let trees: Vec<C50Tree> =
            (0..parts).into_par_iter().map(|part| task.step(1, || grow(part))).collect();

        let needed = if self.voting == Voting::Majority { parts / 2 + 1 } else { parts };
        let mut noisy = Vec::new();
        for (&row, &part) in rows.iter().zip(&part_of) {
            let errs = |tree: &C50Tree| tree.label(data.x.row(row)) != data.y[row];
            // The tree that did not see the row must be among those that err.
            let is_suspect = self.train_on == TrainOn::Part || errs(&trees[part]);
            if is_suspect && reaches(needed, trees.iter().map(errs)) {
                noisy.push(row);
            }
        }
        Round { noisy, rng }
    }
}

/// Whether `needed` of the votes are true. It asks for no more of them than it takes to know.
fn reaches(needed: usize, mut votes: impl ExactSizeIterator<Item = bool>) -> bool {
    let mut lacking = needed;
    while lacking > 0 && lacking <= votes.len() {
        lacking -= usize::from(votes.next() == Some(true));
    }
    lacking == 0
}
