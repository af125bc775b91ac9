//! The short form in which people and lookups know a public key.

use core::fmt;
use core::str::FromStr;

use super::entry::Entry;
use super::error::{Error, Result, sized};
use super::hash::labelled;

const FINGERPRINT: &str = "fingerprint";

/// A hash of a scheme's name and a public key. It displays and parses as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub(crate) [u8; 32]);

impl Fingerprint {
    /// The fingerprint of a raw public key of this scheme.
    pub fn of(entry: &Entry, public_key: &[u8]) -> Self {
        Self(*labelled("id", &[entry.name().as_bytes(), public_key]))
    }

    /// The hash.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl AsRef<[u8]> for Fingerprint {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl TryFrom<&[u8]> for Fingerprint {
    type Error = Error;

    fn try_from(hash: &[u8]) -> Result<Self> {
        sized(FINGERPRINT, hash).copied().map(Self)
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    /// Takes either case, and ignores space around the digits.
    fn from_str(digits: &str) -> Result<Self> {
        let mut hash = [0; 32];
        match base16ct::mixed::decode(digits.trim(), &mut hash).map(<[u8]>::len) {
            Ok(32) => Ok(Self(hash)),
            _ => Err(Error::Invalid {
                what: FINGERPRINT,
                why: "it is not 64 hex digits",
            }),
        }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", base16ct::HexDisplay(&self.0))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({self})")
    }
}
