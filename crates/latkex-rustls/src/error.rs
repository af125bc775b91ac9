//! Why a choice of groups was refused.

use std::fmt;

use latkex::catalog::UnknownName;
use rustls::NamedGroup;

/// Why a choice of groups was refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The list is empty.
    NoGroups,
    /// Neither latkex nor the base provider has a group of this name.
    Unknown(UnknownName),
    /// A rustls server would take a classical group of the list over a post-quantum one.
    #[non_exhaustive]
    Outranked {
        /// The group with a private code point.
        private: &'static str,
        /// The group that would be chosen instead.
        classical: NamedGroup,
    },
    /// A key share was asked for in a group that the provider lacks.
    NotOffered(NamedGroup),
    /// The key shares would not fit a ClientHello.
    #[non_exhaustive]
    SharesTooLarge {
        /// Their size together.
        bytes: usize,
        /// The room that they have.
        limit: usize,
    },
    /// A group could not make a key share.
    Rustls(rustls::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGroups => f.write_str("the list of groups is empty"),
            Self::Unknown(unknown) => unknown.fmt(f),
            Self::Outranked { private, classical } => write!(
                f,
                "a rustls server would choose the classical {classical:?} over {private}; \
                 fall back on X25519 or secp256r1 instead"
            ),
            Self::NotOffered(group) => write!(f, "the provider does not offer the group {group:?}"),
            Self::SharesTooLarge { bytes, limit } => write!(
                f,
                "the key shares take {bytes} bytes, and a 64 KiB ClientHello has room for {limit}"
            ),
            Self::Rustls(error) => write!(f, "cannot make a key share: {error}"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Unknown(unknown) => Some(unknown),
            Self::Rustls(error) => Some(error),
            _ => None,
        }
    }
}
