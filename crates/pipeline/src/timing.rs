//! How long fitting would take, from timing a few fits.

use crate::inner::{InnerFold, Split};
use crate::set::Member;
use crate::stages::{Input, contain};
use crate::{PipelineSet, Training};
use std::collections::HashMap;
use std::time::Instant;

const TIMED_BRANCHES: usize = 5;
/// Seconds after which a classifier's time per row is taken as known.
const PATIENCE: f64 = 0.04;

/// For one data set. What it learns of a classifier serves all pipelines that have it.
#[derive(Default)]
pub struct Stopwatch {
    classifiers: HashMap<String, Pace>,
}

#[derive(Default)]
struct Pace {
    seconds: f64,
    rows: f64,
}

/// Seconds for the parts of one member's work on one split.
struct Timing {
    /// The first candidate also pays for the work that the others share.
    first_resampling: f64,
    later_resampling: f64,
    /// All classifiers of one branch.
    classifying: f64,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

impl Stopwatch {
    /// The core-seconds of [`PipelineSet::fit`], if no candidate is spared.
    pub fn seconds(&mut self, set: &PipelineSet, members: &[usize], training: &Training) -> f64 {
        let first = set.search(0);
        let Some(fold) = InnerFold::all(training, first.pipeline.tuning.folds).into_iter().next()
        else {
            return 0.0;
        };
        let (split, encoding) = timed(|| fold.split(training, first.encoding()));
        let input = split.input(training.dataset.positive);
        // All the training rows, in units of the timed split.
        let outer = training.rows.len() as f64 / fold.train.len() as f64;
        let counts = training.class_counts();

        // Members share their resampled sets, so only the dearest one's count.
        let mut resampling: f64 = 0.0;
        let mut classifying = 0.0;
        for member in members.iter().map(|&member| set.member(member)) {
            let timing = self.time(member, &input, &split);
            let sets = member.inner_sets(&counts) as f64;
            let splits = sets.min(first.pipeline.tuning.folds as f64);
            let preparing = (encoding + timing.first_resampling) * (splits + outer);
            resampling = resampling.max(preparing + timing.later_resampling * (sets - splits));
            classifying +=
                timing.classifying * (sets + outer / member.search.fits_per_branch() as f64);
        }
        resampling + classifying
    }

    fn time(&mut self, member: &Member, input: &Input, split: &Split) -> Timing {
        let search = &member.search;
        let pace = self.classifiers.entry(format!("{:?}", search.pipeline.classifier)).or_default();
        let mut resampling = Vec::new();
        let mut rows = Vec::new();
        let branches = search.branches.len();
        for branch in (0..branches).step_by(branches.div_ceil(TIMED_BRANCHES) | 1) {
            let (resampled, seconds) = timed(|| input.resample(search, branch));
            resampling.push(seconds);
            let Ok(resampled) = resampled else { continue };
            let fit = input.fit(resampled.as_ref());
            rows.push(fit.data.y.len() as f64);
            if pace.seconds < PATIENCE {
                let settings = &search.branches[branch].classifiers;
                let predict = || Ok(search.classifier.predict_each(settings, fit, &split.test));
                pace.seconds += timed(|| contain("the classifier", predict)).1;
                pace.rows += fit.data.y.len() as f64;
            }
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
        Timing {
            first_resampling: resampling[0],
            later_resampling: mean(&resampling[1..]),
            classifying: pace.seconds / pace.rows.max(1.0) * mean(&rows),
        }
    }
}
