//! Why a link ended.

use alloc::string::String;
use core::fmt;

use crate::Error;

/// Why a link ended. It never holds a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// A frame was malformed or did not authenticate, or the generator failed.
    Exchange(Error),
    /// The other end uses another protocol or version. Nothing is negotiated.
    #[non_exhaustive]
    Mismatch {
        /// What this host uses.
        ours: String,
        /// What the other end claims to use, with unprintable bytes escaped.
        theirs: String,
    },
    /// The other end claims to have refused the exchange.
    Refused,
    /// The peer's key changed after this exchange began.
    Superseded,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Exchange(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exchange(error) => error.fmt(f),
            Self::Mismatch { ours, theirs } => write!(f, "the peer uses {theirs}, not {ours}"),
            Self::Refused => f.write_str(
                "the peer refused: it does not list our public key, or is not the peer that we expect",
            ),
            Self::Superseded => f.write_str("a newer key took this one's place"),
        }
    }
}

impl core::error::Error for Failure {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Exchange(error) => Some(error),
            _ => None,
        }
    }
}
