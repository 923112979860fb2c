//! L-BFGS, with a backtracking line search.

use base::progress::Task;
use neighbors::dot;
use std::collections::VecDeque;

const MOST_STEPS: usize = 2000;
const REMEMBERED_STEPS: usize = 10;
const MOST_HALVINGS: u32 = 30;
/// On the largest slope.
const TOLERANCE: f64 = 1e-6;

/// The objective at a point.
pub(crate) struct Evaluation {
    pub value: f64,
    pub gradient: Vec<f64>,
}

/// A step, with the change in the gradient that it brought.
struct Correction {
    step: Vec<f64>,
    change: Vec<f64>,
}

/// The minimum of a function of `size` numbers, starting from zero. `divide` divides a gradient
/// by a guess at the curvature, whose scale need not be right.
pub(crate) fn minimise(
    size: usize,
    objective: impl Fn(&[f64]) -> Evaluation,
    divide: impl Fn(&mut [f64]),
) -> Vec<f64> {
    let mut point = vec![0.0; size];
    let mut here = objective(&point);
    // The newest first.
    let mut history = VecDeque::new();
    // The number of steps is not known, but the largest slope halves at a fairly even pace.
    let mut to_go = halvings_to_go(&here.gradient);
    let task = Task::start("minimising the loss", to_go);
    for _ in 0..MOST_STEPS {
        if here.gradient.iter().all(|slope| slope.abs() < TOLERANCE) {
            break;
        }
        let uphill = times_inverse_hessian(here.gradient.clone(), &history, &divide);
        let attempt = |halvings: u32| {
            let length = 1.0 / f64::from(1 << halvings);
            let mut next = point.clone();
            add_scaled(&mut next, -length, &uphill);
            let there = task.step(0, || objective(&next));
            let enough = here.value - 1e-4 * length * dot(&here.gradient, &uphill);
            (there.value < enough).then_some((next, there))
        };
        // With no step that helps, only rounding error is left.
        let Some((next, there)) = (0..MOST_HALVINGS).find_map(attempt) else { break };
        let step = difference(&next, &point);
        let change = difference(&there.gradient, &here.gradient);
        if dot(&step, &change) > 0.0 {
            history.push_front(Correction { step, change });
            history.truncate(REMEMBERED_STEPS);
        }
        point = next;
        here = there;

        let done = to_go.saturating_sub(halvings_to_go(&here.gradient));
        task.advance(done);
        to_go -= done;
    }
    point
}

fn halvings_to_go(gradient: &[f64]) -> usize {
    let largest = gradient.iter().map(|slope| slope.abs()).fold(0.0, f64::max);
    libm::log2(largest / TOLERANCE).ceil() as usize
}

/// The two-loop recursion.
fn times_inverse_hessian(
    mut vector: Vec<f64>,
    history: &VecDeque<Correction>,
    divide: impl Fn(&mut [f64]),
) -> Vec<f64> {
    let mut shares = Vec::new();
    for Correction { step, change } in history {
        let share = dot(step, &vector) / dot(step, change);
        add_scaled(&mut vector, -share, change);
        shares.push(share);
    }
    divide(&mut vector);
    if let Some(Correction { step, change }) = history.front() {
        let mut divided = change.clone();
        divide(&mut divided);
        let scale = dot(step, change) / dot(change, &divided);
        for value in &mut vector {
            *value *= scale;
        }
    }
    for (Correction { step, change }, share) in history.iter().zip(shares).rev() {
        let factor = share - dot(change, &vector) / dot(step, change);
        add_scaled(&mut vector, factor, step);
    }
    vector
}

fn difference(new: &[f64], old: &[f64]) -> Vec<f64> {
    new.iter().zip(old).map(|(new, old)| new - old).collect()
}

#[inline(always)]
pub(crate) fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}
