//! Why a file gave no key.

use alloc::string::String;
use core::fmt;

use pkcs8::der;

/// Why a file gave no key. It never holds a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The file holds no key, or a damaged one.
    #[non_exhaustive]
    Malformed {
        /// What is wrong with it.
        why: &'static str,
    },
    /// Part of the file is missing.
    Truncated,
    /// The key is protected by a password.
    Encrypted,
    /// The file holds several keys, and none is the obvious one.
    Ambiguous,
    /// The file holds something that this crate does not read, such as an RSA key.
    #[non_exhaustive]
    Unsupported {
        /// What it holds.
        found: String,
    },
    /// The key is sound, but is not of the scheme or the sort that was asked for.
    #[non_exhaustive]
    WrongKey {
        /// What it is.
        found: String,
        /// What was asked for.
        wanted: String,
    },
    /// The key fails a check of its scheme.
    Key(crate::Error),
    /// The file holds a private key, and a public key that does not belong to it.
    Mismatched,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed { why } => f.write_str(why),
            Self::Truncated => f.write_str("the file is truncated"),
            Self::Encrypted => f.write_str("the key is encrypted"),
            Self::Ambiguous => f.write_str("the file holds more than one key"),
            Self::Unsupported { found } => {
                write!(f, "the file holds {found}, which is not supported")
            }
            Self::WrongKey { found, wanted } => {
                write!(f, "the file holds {found}, but {wanted} is needed")
            }
            Self::Key(error) => error.fmt(f),
            Self::Mismatched => {
                f.write_str("the file holds a private key and the public key of another")
            }
        }
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Key(error) => Some(error),
            _ => None,
        }
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Key(error)
    }
}

pub(super) const fn malformed(why: &'static str) -> Error {
    Error::Malformed { why }
}

pub(super) fn unsupported(found: impl Into<String>) -> Error {
    Error::Unsupported {
        found: found.into(),
    }
}

pub(super) const NOT_A_KEY: Error = malformed("the file holds no key in PEM or DER");

/// The library's message can quote bytes of the key, so it is left out.
pub(super) fn bad_der(_: impl Into<der::Error>) -> Error {
    malformed("the key's DER structure is damaged")
}
