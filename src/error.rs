//! What can go wrong, and the checks that settings share.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error, as your own environment reports it. `?` and `"text".into()` make one.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a call failed. The message names the cause.
///
/// ```
/// use ethogram::Error;
/// use ethogram::optimizer::OpenEs;
///
/// let refused = OpenEs::builder().pairs(0).build();
/// assert!(matches!(refused, Err(Error::Setting { name, .. }) if name == "pairs"));
/// ```
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of its range.
    #[error("`{name}` must be {expected}, got {got}")]
    Setting {
        /// The setting, as its builder method or flag spells it.
        name: String,
        /// What it may be.
        expected: String,
        /// What it was.
        got: String,
    },
    /// Two things that must be equally many are not.
    #[error("expected {expected} {what}, got {got}")]
    Size {
        /// What was counted.
        what: String,
        /// How many were needed.
        expected: usize,
        /// How many there were.
        got: usize,
    },
    /// Parts that are each valid do not fit together, or calls came in the wrong order.
    #[error("{0}")]
    Usage(String),
    /// Nothing in a generation could be scored. The optimizer is unchanged.
    #[error("all {candidates} candidates failed: {cause}")]
    AllFailed {
        /// How many were scored.
        candidates: usize,
        /// Why the first one failed.
        cause: String,
    },
    /// A file or folder could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// On what.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Stored data is damaged, of another kind, or from a newer release.
    #[error("{place}: {problem}")]
    Format {
        /// The file, and the line or element where that is known.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// An environment or a policy panicked. The last checkpoint is intact.
    #[error("{0}")]
    Panic(Box<crate::EpisodePanic>),
    /// Your own code failed.
    #[error("{0}")]
    Other(#[from] BoxError),
}

/// Shows the message, since that is what `main` and `unwrap` print.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl Error {
    /// An [`Error::Setting`], which reads "`name` must be *expected*, got *got*".
    pub fn setting(name: impl Display, expected: impl Display, got: impl Display) -> Self {
        Self::Setting {
            name: name.to_string(),
            expected: expected.to_string(),
            got: got.to_string(),
        }
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub(crate) fn format(place: impl Display, problem: impl Display) -> Self {
        Self::Format { place: place.to_string(), problem: problem.to_string() }
    }

    /// For `map_err`.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

/// Checks that a setting is finite and above zero.
pub(crate) fn check_positive(name: &str, value: impl Into<f64> + Display + Copy) -> Result<()> {
    let valid = value.into() > 0.0 && value.into().is_finite();
    valid.then_some(()).ok_or_else(|| Error::setting(name, "a finite number above 0", value))
}

/// Checks that a setting is finite and not below zero.
pub(crate) fn check_not_negative(name: &str, value: impl Into<f64> + Display + Copy) -> Result<()> {
    let valid = value.into() >= 0.0 && value.into().is_finite();
    valid.then_some(()).ok_or_else(|| Error::setting(name, "a finite number, 0 or more", value))
}

/// Checks that a setting lies in `range`, which NaN does not.
pub(crate) fn check_range<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::setting(name, format!("from {} to {}", range.start(), range.end()), value))
}

/// Checks that there are as many of `what` as `expected`.
pub(crate) fn check_size(what: &str, expected: usize, got: usize) -> Result<()> {
    (expected == got).then_some(()).ok_or_else(|| Error::Size {
        what: what.to_owned(),
        expected,
        got,
    })
}

/// The one of `choices` that is displayed as `name`, in any case. The error lists them all.
pub(crate) fn find_named<T: Copy + Display>(setting: &str, choices: &[T], name: &str) -> Result<T> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name.trim())) {
        Some(index) => Ok(choices[index]),
        None => Err(Error::setting(setting, format!("one of {}", names.join(", ")), name)),
    }
}
