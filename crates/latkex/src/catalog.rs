//! Every scheme, with its facts and a way to run it on bytes.
//!
//! ```
//! use latkex::catalog;
//!
//! let entry = catalog::find(catalog::standard(), "MLKEM768")?;
//! assert_eq!((entry.name(), entry.message_bytes()), ("ml-kem-768", &[1184, 1088][..]));
//! # Ok::<(), catalog::UnknownName>(())
//! ```

mod names;
mod trial;

pub use names::{UnknownName, find, select};
pub use trial::{Report, Trial};

pub use crate::model::entry::{Authentication, Entry, Kind, Tier};
pub use crate::model::exchange::{AnyExchange, AnyInitiator};
pub use crate::model::kem::AnyKem;
pub use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::sets;

/// The schemes that are fit to use, and the two classical baselines. No feature changes this list.
pub fn standard() -> impl Iterator<Item = &'static Entry> + Clone {
    flatten(&[
        sets::mlkem::ENTRIES,
        sets::hybrids::ENTRIES,
        sets::frodokem::ENTRIES,
        sets::tls::ENTRIES,
        sets::authenticated::ENTRIES,
        sets::signatures::ENTRIES,
        sets::baselines::ENTRIES,
    ])
}

/// The parameter sets of 2015-17.
#[cfg(feature = "study")]
pub fn study() -> impl Iterator<Item = &'static Entry> + Clone {
    flatten(crate::study::FAMILIES)
}

fn flatten(
    families: &'static [&'static [&'static Entry]],
) -> impl Iterator<Item = &'static Entry> + Clone {
    families.iter().copied().flatten().copied()
}
