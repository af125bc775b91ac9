//! The parameter sets of 2015-17, for study and comparison.
//!
//! None is standardised, about half rate below 100 classical bits, and some are broken. Each one's
//! [catalog entry](crate::catalog::Entry::warning) says what is wrong with it.
//!
//! The papers' options are here too: [`OwnSet`] runs parameters of your own, [`CachingInitiator`]
//! keeps a public element, and [`Presampled`] is ZZDSD's offline step.

pub(crate) mod authenticated;
pub(crate) mod bliss;
mod caching;
pub(crate) mod frodo16;
mod kept;
pub(crate) mod newhope;
pub(crate) mod newhope_cca;
mod own;
pub(crate) mod ring_lwe;
pub mod tls;
pub(crate) mod zzdsd;

pub use authenticated::*;
pub use caching::CachingInitiator;
pub use frodo16::*;
pub use newhope::*;
pub use newhope_cca::*;
pub use own::{FrodoOptions, OwnNoise, OwnSet};
pub use ring_lwe::*;
pub use zzdsd::*;

use crate::model::entry::Entry;

pub(crate) const FAMILIES: &[&[&Entry]] = &[
    newhope_cca::ENTRIES,
    newhope::ENTRIES,
    frodo16::ENTRIES,
    ring_lwe::ENTRIES,
    tls::ENTRIES,
    authenticated::ENTRIES,
    zzdsd::ENTRIES,
    bliss::ENTRIES,
];

/// The warning of every one-time study scheme.
pub(crate) const ONE_TIME: &str =
    "Authenticates nobody, and an active peer recovers a key that is used twice.";
