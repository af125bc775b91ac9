//! What every scheme is made of: errors, secrets, randomness, the three traits, a scheme's facts,
//! and the form that each trait takes when the scheme is chosen at run time.
//!
//! Each trait has three layers. A scheme implements the private `…Core` trait, and sees only input
//! of the right size. The `Any…` types erase it and check sizes. The public trait is a typed front
//! on those, so every caller runs the same code.

pub(crate) mod ake;
pub(crate) mod entry;
pub(crate) mod error;
pub(crate) mod exchange;
pub(crate) mod fingerprint;
pub(crate) mod hash;
pub(crate) mod kem;
pub(crate) mod parameters;
pub(crate) mod random;
#[cfg(feature = "hazmat")]
pub(crate) mod replay;
pub(crate) mod secret;
pub(crate) mod signature;

use core::any::Any;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// A parsed key or a party's state. Erasing its type keeps these auto traits.
///
/// It gets moved, and a move wipes nothing, so its secrets must be on the heap.
pub(crate) trait Parsed: Any + Send + Sync + UnwindSafe + RefUnwindSafe {}

impl<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe> Parsed for T {}

/// Carries a scheme's numbers as a type, so that its code is compiled for them.
pub(crate) trait Given<Set: 'static>: 'static {
    const SET: &'static Set;
}

/// The conversions of a typed key, whose first field is its erased form and which has `wrap`.
macro_rules! typed_front {
    ($set:ident: $bound:ident, $what:literal, $why:literal: $($typed:ident($any:ident)),*) => {$(
        impl<$set: $bound> fmt::Debug for $typed<$set> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl<$set: $bound> From<$typed<$set>> for $any {
            fn from(key: $typed<$set>) -> Self {
                key.0
            }
        }

        impl<$set: $bound> TryFrom<$any> for $typed<$set> {
            type Error = Error;

            fn try_from(key: $any) -> Result<Self> {
                match key.entry() == $set::ENTRY {
                    true => Ok(Self::wrap(key)),
                    false => Err(Error::Invalid { what: $what, why: $why }),
                }
            }
        }

        impl<$set: $bound> TryFrom<&[u8]> for $typed<$set> {
            type Error = Error;

            fn try_from(bytes: &[u8]) -> Result<Self> {
                Self::from_bytes(bytes)
            }
        }
    )*};
}
use typed_front;
