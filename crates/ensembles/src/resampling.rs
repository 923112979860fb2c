//! A sampler, as an ensemble runs it for each member.

use crate::MemberSampler;
use crate::sample::{Sample, Source, train_on};
use base::{Result, Rng, Seed};
use std::borrow::Cow;

/// The draw with replacement that comes before the sampler.
#[derive(Clone, Copy, PartialEq)]
pub enum Bootstrap {
    None,
    AllRows,
    /// Keeps the size of every class.
    EachClass,
}

pub struct Resampling {
    bootstrap: Bootstrap,
    sampler: MemberSampler,
}

impl Resampling {
    pub fn new(bootstrap: Bootstrap, sampler: &MemberSampler) -> Self {
        Self { bootstrap, sampler: sampler.clone() }
    }

    /// `weights` are those of the source's rows by now.
    pub fn draw(&self, source: &Source, weights: Option<&[f64]>, seed: Seed) -> Result<Sample> {
        let mut rng = seed.child("bootstrap", 0).rng();
        let pools = self.bootstrap(source, &mut rng);
        // Choosing rows is far quicker than copying the table for them.
        if self.sampler.only_draws_rows() {
            let counts: Vec<usize> = pools.iter().map(Vec::len).collect();
            let targets = self.sampler.targets(&counts);
            return Ok(source.select(&resize(&pools, &targets, &mut rng), weights));
        }
        let mut input = pools.concat();
        // Without a bootstrap, this makes it the source's own rows.
        input.sort_unstable();
        let output = if self.bootstrap == Bootstrap::None {
            self.sampler.resample(&source.train, seed)?
        } else {
            let data = source.fit.data.select(&input);
            self.sampler.resample(&train_on(&data, source.fit), seed)?
        };
        Ok(source.adopt(&output, &input, weights))
    }

    /// The rows of each class, with repeats.
    fn bootstrap<'s>(&self, source: &'s Source, rng: &mut Rng) -> Cow<'s, [Vec<usize>]> {
        let members = &source.train.members;
        match self.bootstrap {
            Bootstrap::None => members.into(),
            Bootstrap::EachClass => {
                members.iter().map(|rows| with_replacement(rows, rows.len(), rng)).collect()
            }
            Bootstrap::AllRows => {
                let y = &source.fit.data.y;
                let mut pools = vec![Vec::new(); members.len()];
                for _ in 0..y.len() {
                    let row = rng.below(y.len());
                    pools[y[row]].push(row);
                }
                pools.into()
            }
        }
    }
}

/// Brings each pool to its target by dropping or repeating random rows.
fn resize(pools: &[Vec<usize>], targets: &[usize], rng: &mut Rng) -> Vec<usize> {
    let mut rows = Vec::with_capacity(targets.iter().sum());
    for (pool, &target) in pools.iter().zip(targets) {
        rows.extend(rng.sample(pool, target));
        rows.extend(with_replacement(pool, target.saturating_sub(pool.len()), rng));
    }
    rows
}

/// `count` random rows of a pool, or none if it is empty.
pub fn with_replacement(pool: &[usize], count: usize, rng: &mut Rng) -> Vec<usize> {
    let count = if pool.is_empty() { 0 } else { count };
    (0..count).map(|_| rng.pick(pool)).collect()
}
