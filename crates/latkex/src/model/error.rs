//! Why an operation failed.

use alloc::string::String;
use core::fmt;

/// The result of an operation of this crate.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why an operation failed. It never holds a secret.
///
/// A KEM ciphertext that is well formed but altered is not an error: it gives an unrelated secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An input has the wrong size.
    #[non_exhaustive]
    Length {
        /// The input, such as "ciphertext".
        what: &'static str,
        /// Its size in this scheme, in bytes.
        expected: usize,
        /// The size that was given.
        actual: usize,
    },
    /// An input holds a coefficient that is not below the modulus.
    #[non_exhaustive]
    OutOfRange {
        /// The input.
        what: &'static str,
    },
    /// An input is malformed in some other way.
    #[non_exhaustive]
    Invalid {
        /// The input.
        what: &'static str,
        /// What is wrong with it.
        why: &'static str,
    },
    /// The peer did not prove who it is.
    #[non_exhaustive]
    Authentication {
        /// The check that failed.
        why: &'static str,
    },
    /// The lookup knows no such peer.
    UnknownPeer,
    /// The random generator failed.
    #[non_exhaustive]
    Random {
        /// What the generator said.
        cause: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length {
                what,
                expected,
                actual,
            } => write!(f, "the {what} has {actual} bytes, not {expected}"),
            Self::OutOfRange { what } => write!(f, "the {what} has a coefficient out of range"),
            Self::Invalid { what, why } => write!(f, "the {what} is invalid: {why}"),
            Self::Authentication { why } => write!(f, "authentication failed: {why}"),
            Self::UnknownPeer => f.write_str("the peer is not a known one"),
            Self::Random { cause } => write!(f, "the random generator failed: {cause}"),
        }
    }
}

impl core::error::Error for Error {}

pub(crate) fn check_length(what: &'static str, bytes: &[u8], expected: usize) -> Result<()> {
    match bytes.len() {
        actual if actual == expected => Ok(()),
        actual => Err(Error::Length {
            what,
            expected,
            actual,
        }),
    }
}

/// Views `bytes` as an array, if that is its size.
pub(crate) fn sized<'a, const N: usize>(
    what: &'static str,
    bytes: &'a [u8],
) -> Result<&'a [u8; N]> {
    bytes.try_into().map_err(|_| Error::Length {
        what,
        expected: N,
        actual: bytes.len(),
    })
}
