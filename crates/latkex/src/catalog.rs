//! Every scheme, with its facts and a way to run it on bytes.
//!
//! ```
//! use latkex::catalog;
//!
//! let entry = catalog::find(catalog::standard(), "MLKEM768")?;
//! assert_eq!((entry.name(), entry.message_bytes()), ("ml-kem-768", &[1184, 1088][..]));
//! # Ok::<(), catalog::UnknownName>(())
//! ```

mod dynamic;
mod entry;
mod names;
mod parameters;
mod trial;

pub(crate) use dynamic::KemFunctions;
pub use dynamic::{AnyExchange, AnyInitiator};
pub use entry::{Authentication, Entry, Kind, Tier};
pub use names::{UnknownName, find, select};
pub use parameters::{Decoding, Noise, Parameters};
pub(crate) use trial::Round;
pub use trial::{Report, Trial};

use crate::{ake, classical, frodokem, mlkem, signature, tls, xwing};

/// The schemes that are fit to use, and the two classical baselines. No feature changes this list.
// Inlined, these lists would make every caller's crate compile every scheme again.
#[inline(never)]
pub fn standard() -> impl Iterator<Item = &'static Entry> + Clone {
    flatten(&[
        mlkem::sets::ENTRIES,
        xwing::ENTRIES,
        frodokem::sets::ENTRIES,
        tls::ENTRIES,
        ake::ENTRIES,
        signature::ENTRIES,
        classical::ENTRIES,
    ])
}

/// The parameter sets of 2015-17.
#[cfg(feature = "study")]
#[inline(never)]
pub fn study() -> impl Iterator<Item = &'static Entry> + Clone {
    flatten(crate::study::FAMILIES)
}

fn flatten(
    families: &'static [&'static [&'static Entry]],
) -> impl Iterator<Item = &'static Entry> + Clone {
    families.iter().copied().flatten().copied()
}
