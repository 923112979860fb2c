//! Work that the fits of a search have in common.

use base::Labelled;

/// What fits to resampled versions of one training set can share. Each part is worked out when it
/// is first wanted.
pub struct Shared<'a> {
    original: &'a Labelled,
}

impl<'a> Shared<'a> {
    /// `original` holds the training rows before any resampling.
    pub fn new(original: &'a Labelled) -> Self {
        Self { original }
    }

    pub fn original(&self) -> &'a Labelled {
        self.original
    }
}

/// How one fit's rows relate to those of a [`Shared`].
#[derive(Clone, Copy)]
pub struct Reuse<'a> {
    pub shared: &'a Shared<'a>,
    /// Per row, the original row that it equals exactly, or else [`Reuse::NEW`].
    pub sources: &'a [u32],
}

impl Reuse<'_> {
    /// The source of a row that is new or was moved.
    pub const NEW: u32 = u32::MAX;
}
