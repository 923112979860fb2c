//! Fits shards into job arrays that a cluster with Slurm's default limits accepts.

use base::{Result, refuse};
use itertools::Itertools;

/// `MaxArraySize` is 1001, so this is the highest index.
const MOST_PER_ARRAY: usize = 1000;
/// `MaxJobCount` is 10,000, and every task counts, as does the report job.
const MOST_TASKS: usize = 9000;

/// Its task `i` runs the shard `offset + i`, for each offset in turn.
pub struct Array {
    pub indices: Vec<usize>,
    pub offsets: Vec<usize>,
}

impl Array {
    /// The shards that it runs, out of `count`.
    pub fn shards(&self, count: usize) -> Vec<usize> {
        let pairs = self.offsets.iter().cartesian_product(&self.indices);
        pairs.map(|(offset, index)| offset + index).filter(|&shard| shard <= count).collect()
    }
}

/// `shards` ascend, from 1.
pub fn pack(shards: &[usize]) -> Vec<Array> {
    let offset_of = |shard: usize| (shard - 1) / MOST_PER_ARRAY * MOST_PER_ARRAY;
    let array = |block: &[usize]| {
        let offset = offset_of(block[0]);
        Array { indices: block.iter().map(|shard| shard - offset).collect(), offsets: vec![offset] }
    };
    let mut arrays =
        shards.chunk_by(|&a, &b| offset_of(a) == offset_of(b)).map(array).collect_vec();
    if shards.len() > MOST_TASKS {
        let last = arrays.pop().expect("more than one array");
        let first = &mut arrays[0];
        first.indices = first.indices.iter().copied().merge(last.indices).dedup().collect();
        first.offsets.extend(last.offsets);
    }
    arrays
}

/// Ascending numbers as Slurm writes them: `1-3,7`.
pub fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| [run[0], run[run.len() - 1]].iter().dedup().join("-");
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).join(",")
}

/// A user's options for `sbatch`.
pub struct SbatchOptions {
    /// All but `--array`, which would turn the report job into an array.
    pub shared: Vec<String>,
    /// The most tasks at once: the 20 of `--array=1-2000%20`.
    pub throttle: Option<u32>,
}

impl SbatchOptions {
    pub fn parse(words: &[String]) -> Result<Self> {
        let mut options = Self { shared: Vec::new(), throttle: None };
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let Some(attached) = array_value(word) else {
                options.shared.push(word.clone());
                continue;
            };
            let value = match attached {
                "" => words.next().map_or("", String::as_str),
                attached => attached,
            };
            options.throttle = value.split_once('%').and_then(|(_, most)| most.parse().ok());
            if options.throttle.is_none() {
                refuse!(
                    "--shards sets the tasks of the job array, so --array can only limit how many run at once, as in --array=%20; it is {value:?}"
                );
            }
        }
        Ok(options)
    }
}

/// If `word` is `-a` or `--array`, which `sbatch` lets one shorten, the value that is attached to it.
fn array_value(word: &str) -> Option<&str> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    let is_long = name.starts_with("--ar") && "--array".starts_with(name);
    if is_long { Some(value) } else { word.strip_prefix("-a") }
}
