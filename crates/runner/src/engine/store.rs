//! What a run already has: cached cells, cells that it gave up on, and repeats that it reuses.

use super::{Cell, Plan, repeat_of};
use base::Result;
use itertools::Itertools;
use records::sheets::Repeat;
use records::{Cache, Key, Outcome, SeriesId};
use std::collections::HashMap;
use std::path::Path;

pub struct Store {
    pub cache: Cache,
    /// With their causes.
    failures: HashMap<Key, String>,
    /// By series and number. They never enter the cache, which holds only what was computed.
    pub(super) reused: HashMap<(SeriesId, usize), Repeat>,
}

impl Store {
    pub fn open(plan: &Plan, folder: &Path) -> Result<Self> {
        let checksums = plan.experiment.datasets.iter().map(|dataset| dataset.checksum.as_str());
        let cache = Cache::open(folder, checksums.unique())?;
        Ok(Self { cache, failures: HashMap::new(), reused: HashMap::new() })
    }

    /// Whether a cell has no result. One that failed has none.
    pub fn lacks(&self, plan: &Plan, cell: Cell) -> bool {
        !self.reused.contains_key(&(cell.series, cell.repeat))
            && !self.cache.contains(plan.key(cell))
    }

    /// Whether a cell has neither a result nor a failure.
    pub(super) fn is_pending(&self, plan: &Plan, cell: Cell) -> bool {
        self.lacks(plan, cell) && self.failure(plan, cell).is_none()
    }

    pub fn failure(&self, plan: &Plan, cell: Cell) -> Option<&String> {
        self.failures.get(&plan.key(cell))
    }

    pub fn put(&mut self, plan: &Plan, cell: Cell, outcome: Result<Outcome>) -> Result<()> {
        let key = plan.key(cell);
        self.cache.put(&plan.experiment.datasets[cell.series.dataset].checksum, key, &outcome)?;
        match outcome {
            Ok(_) => self.failures.remove(&key),
            Err(error) => self.failures.insert(key, error.to_string()),
        };
        Ok(())
    }

    /// For a run that fits nothing: takes earlier runs' failures as its own.
    pub fn adopt_failures(&mut self, plan: &Plan) {
        for cell in plan.cells() {
            if self.lacks(plan, cell) {
                let key = plan.key(cell);
                self.failures.extend(self.cache.failure(key).map(|cause| (key, cause)));
            }
        }
    }

    /// How many repeats from the first have no cell that is still to be run.
    pub fn finished_repeats(&self, plan: &Plan) -> usize {
        let pending = plan.cells().find(|&cell| self.is_pending(plan, cell));
        pending.map_or(plan.experiment.validation.repeats, |cell| cell.repeat)
    }

    /// A finished cell's outcome, or why it failed.
    pub(super) fn outcome(&mut self, plan: &Plan, cell: Cell) -> Result<Result<Outcome, String>> {
        match self.failure(plan, cell) {
            Some(cause) => Ok(Err(cause.clone())),
            None => self.cache.get(plan.key(cell)).map(Ok),
        }
    }

    /// A finished repeat, as the sheets hold it.
    pub(super) fn repeat(
        &mut self,
        plan: &Plan,
        series: SeriesId,
        number: usize,
    ) -> Result<Repeat> {
        if let Some(repeat) = self.reused.get(&(series, number)) {
            return Ok(repeat.clone());
        }
        let outcomes = plan.cells_of_repeat(series, number).map(|cell| self.outcome(plan, cell));
        Ok(repeat_of(plan, series, &outcomes.collect::<Result<Vec<_>>>()?))
    }
}
