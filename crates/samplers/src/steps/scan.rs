//! Searches beyond plain lists of nearest rows.

use base::progress::Task;
use neighbors::{Hit, Neighbors, Norm, Rows};
use rayon::prelude::*;

/// The `points` that are among the `k` nearest of any query, in their own order.
pub fn nearest_to_any(points: Rows, queries: Rows, k: usize) -> Vec<usize> {
    let nearest = Neighbors::between(points, queries, k, Norm::Euclidean);
    let mut is_near = vec![false; points.x.rows()];
    for query in 0..queries.rows.len() {
        for &row in nearest.of(query, k) {
            is_near[row as usize] = true;
        }
    }
    points.rows.iter().copied().filter(|&row| is_near[row]).collect()
}

/// For each query, the `k` points of least cost, in order of cost and then of position. It suits a
/// cost that no index can serve: `measure` writes a query's cost for every point. Those of infinite
/// cost are left out.
pub fn least_costs(
    queries: usize,
    points: usize,
    k: usize,
    measure: impl Fn(usize, &mut [f64]) + Sync,
) -> Vec<Vec<Hit>> {
    const COSTS_PER_JOB: usize = 100_000;
    let task = Task::start("finding neighbours", queries);
    let answer = |costs: &mut Vec<f64>, query: usize| {
        measure(query, costs);
        task.advance(1);
        least(costs, k)
    };
    if queries * points < 2 * COSTS_PER_JOB {
        let mut costs = vec![0.0; points];
        return (0..queries).map(|query| answer(&mut costs, query)).collect();
    }
    let jobs = (0..queries).into_par_iter().with_min_len(COSTS_PER_JOB.div_ceil(points));
    jobs.map_init(|| vec![0.0; points], answer).collect()
}

#[base::vectorise]
fn least(costs: &[f64], k: usize) -> Vec<Hit> {
    const CHUNK: usize = 16;
    let mut best = vec![Hit::NONE; k];
    let mut limit = f64::INFINITY;
    for (number, chunk) in costs.chunks(CHUNK).enumerate() {
        if !chunk.iter().fold(false, |any, &cost| any | (cost < limit)) {
            continue;
        }
        for (row, &distance) in (number * CHUNK..).zip(chunk) {
            if distance < limit {
                admit(&mut best, Hit { distance, row });
                limit = best[k - 1].distance;
            }
        }
    }
    best.retain(|hit| hit.distance.is_finite());
    best
}

/// Puts `hit` in its place among the `best`, which are in order, if it beats the last of them.
#[inline(always)]
pub fn admit(best: &mut [Hit], mut hit: Hit) {
    for held in best {
        if hit < *held {
            std::mem::swap(held, &mut hit);
        }
    }
}
