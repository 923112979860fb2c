//! What the cleaning samplers share.

use crate::{Resampled, Train};

base::choice! {
    /// Which classes may lose rows.
    pub enum Classes {
        /// `All` after another sampler, otherwise `Larger`.
        Auto = "auto",
        All = "all",
        Larger = "larger",
    }
}

impl Classes {
    pub fn means_all(self, train: &Train) -> bool {
        self == Self::All || (self == Self::Auto && train.follows_sampler)
    }
}

/// Removes the `suspect` rows, all judged against the unedited data, from the classes that are
/// above their targets.
pub fn remove(train: &Train, targets: &[usize], suspect: impl Fn(usize) -> bool) -> Resampled {
    let mut output = Resampled::start(train, targets);
    let protected = |class: usize| targets[class] >= train.members[class].len();
    output.retain(
        train
            .data
            .y
            .iter()
            .enumerate()
            .map(|(row, &class)| protected(class) || !suspect(row))
            .collect(),
    );
    output
}
