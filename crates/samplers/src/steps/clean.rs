//! What the cleaning samplers share.
//!
//! They have no targets of their own. A caller's targets name the classes that may lose rows:
//! those that are above them.

use crate::{Resampled, Train};
use base::progress;

base::choice! {
    /// Which classes may lose rows.
    pub enum Classes {
        /// `All` after another sampler or where targets name the classes, otherwise `Larger`.
        Auto = "auto",
        All = "all",
        Larger = "larger",
    }
}

impl Classes {
    pub fn means_all(self, train: &Train, targets: &[usize]) -> bool {
        match self {
            Self::Auto => train.follows_sampler || !targets.is_empty(),
            Self::All => true,
            Self::Larger => false,
        }
    }

    /// Per class, whether it may lose rows.
    pub fn editable(self, train: &Train, targets: &[usize]) -> Vec<bool> {
        let spared = (!self.means_all(train, targets)).then(|| train.smallest_class());
        let is_editable = |class: usize| {
            spared != Some(class)
                && !train.members[class].is_empty()
                && !is_protected(train, targets, class)
        };
        (0..train.members.len()).map(is_editable).collect()
    }
}

fn is_protected(train: &Train, targets: &[usize], class: usize) -> bool {
    targets.get(class).is_some_and(|&target| target >= train.members[class].len())
}

/// Removes the `suspect` rows, all judged against the unedited data, except from the classes that
/// are not above their targets.
pub fn remove(train: &Train, targets: &[usize], suspect: impl Fn(usize) -> bool) -> Resampled {
    let stays = |(row, &class): (usize, &usize)| {
        progress::checkpoint();
        is_protected(train, targets, class) || !suspect(row)
    };
    let mut output = Resampled::start(train, targets);
    output.retain(train.data.y.iter().enumerate().map(stays).collect());
    output
}
