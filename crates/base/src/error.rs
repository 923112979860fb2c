//! The one error type, and the message for an unknown name.

mod hints;

use std::fmt::Display;
use std::path::Path;

/// Every failure, sorted by who can fix it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// A file, setting or argument that the user must change.
    #[error("{0}")]
    Input(String),
    /// Anything else: a full disk, a method that gave up.
    #[error("{0}")]
    Failed(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Puts the place where it happened in front of the message.
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            Self::Failed(cause) => Self::Failed(format!("{place}: {cause}")),
        }
    }

    pub fn reading(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("cannot write {}: {cause}", path.display()))
    }
}

/// Returns an [`Error::Input`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Input(format!($($message)*)))
    };
}

/// The error for a name that is not among `known`, with a suggestion if one of them is close.
pub fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
    const MOST_LISTED: usize = 30;
    let known: Vec<String> = known.into_iter().map(|known| known.as_ref().to_owned()).collect();
    let listed = known[..known.len().min(MOST_LISTED)].join(", ");
    let unlisted = known.len().saturating_sub(MOST_LISTED);
    let advice = match hints::closest(name, &known) {
        Some(meant) if unlisted > 0 => format!("did you mean `{meant}`?"),
        Some(meant) => format!("did you mean `{meant}`? (valid: {listed})"),
        None if known.is_empty() => "there are none".to_owned(),
        None if unlisted > 0 => format!("valid: {listed}, and {unlisted} more"),
        None => format!("valid: {listed}"),
    };
    Error::Input(format!("unknown {what} `{name}`; {advice}"))
}
