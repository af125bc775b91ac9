//! Refusals.

use std::fmt::{self, Debug, Display};
use std::ops::RangeInclusive;

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An input is outside what the method covers.
    #[non_exhaustive]
    Invalid {
        /// The input's name, such as `"sigma"`.
        parameter: &'static str,
        /// What is wrong with it, as the rest of a sentence that starts with the name.
        problem: String,
    },
    /// No parameters in the searched range meet the goal.
    NothingFound,
    /// Text is not in the form that a function of [`parse`](crate::parse) reads.
    #[non_exhaustive]
    Unreadable {
        /// What is wrong with it, or what was expected.
        problem: String,
    },
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { parameter, problem } => write!(f, "{parameter} {problem}"),
            Self::Unreadable { problem } => f.write_str(problem),
            Self::NothingFound => f.write_str(
                "no parameters in the searched range meet the goal; \
                 ask for less security, more failures or a shorter key",
            ),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn invalid(parameter: &'static str, problem: impl Into<String>) -> Error {
    Error::Invalid {
        parameter,
        problem: problem.into(),
    }
}

pub(crate) fn unreadable(problem: impl Into<String>) -> Error {
    Error::Unreadable {
        problem: problem.into(),
    }
}

/// Refuses a value outside `range`, which NaN always is.
pub(crate) fn check<T: PartialOrd + Debug>(
    parameter: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    // `Debug` writes 1e300 with an exponent, where `Display` writes 301 digits.
    let show = |number: &T| format!("{number:?}").trim_end_matches(".0").to_owned();
    let (low, high, value) = (show(range.start()), show(range.end()), show(&value));
    Err(invalid(
        parameter,
        format!("must be from {low} to {high}, not {value}"),
    ))
}
