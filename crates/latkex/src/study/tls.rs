//! TLS groups for the schemes that Bos et al. measured in a web server.
//!
//! Their code points are private ones that no other software knows.

use super::{Bcns15, Frodo16Recommended, NewHope, ONE_TIME};
use crate::model::entry::Named;
use crate::schemes::curve::{Ecdh, P256, X25519};
use crate::schemes::joined::Joined;
use crate::sets::group::Group;
use crate::sets::{Of, parameter_sets};

/// The study groups.
pub fn groups() -> impl Iterator<Item = &'static Group> + Clone {
    GROUPS.iter()
}

static GROUPS: &[Group] = &[
    Group::alone(0xFEF0, "newhope", NewHope::ENTRY),
    Group::alone(0xFEF3, "bcns15", Bcns15::ENTRY),
    Group::alone(0xFEF6, "frodo16-recommended", Frodo16Recommended::ENTRY),
    Group::curve_first::<P256NewHope, _, _>(0xFEF1),
    Group::curve_first::<X25519NewHope, _, _>(0xFEF2),
    Group::curve_first::<P256Bcns15, _, _>(0xFEF4),
    Group::curve_first::<X25519Bcns15, _, _>(0xFEF5),
    Group::curve_first::<P256Frodo16Recommended, _, _>(0xFEF7),
    Group::curve_first::<X25519Frodo16Recommended, _, _>(0xFEF8),
];

parameter_sets! {
    /// The group `p256_newhope`: P-256 before [`NewHope`].
    pub P256NewHope: joined {
        scheme: Joined<Ecdh<P256>, Of<NewHope>>,
        name: "p256_newhope",
        parts: &[NewHope::ENTRY],
        warning: Some(ONE_TIME),
    }

    /// The group `x25519_newhope`: X25519 before [`NewHope`].
    pub X25519NewHope: joined {
        scheme: Joined<Ecdh<X25519>, Of<NewHope>>,
        name: "x25519_newhope",
        parts: &[NewHope::ENTRY],
        warning: Some(ONE_TIME),
    }

    /// The group `p256_bcns15`: P-256 before [`Bcns15`].
    pub P256Bcns15: joined {
        scheme: Joined<Ecdh<P256>, Of<Bcns15>>,
        name: "p256_bcns15",
        parts: &[Bcns15::ENTRY],
        warning: Some(ONE_TIME),
    }

    /// The group `x25519_bcns15`: X25519 before [`Bcns15`].
    pub X25519Bcns15: joined {
        scheme: Joined<Ecdh<X25519>, Of<Bcns15>>,
        name: "x25519_bcns15",
        parts: &[Bcns15::ENTRY],
        warning: Some(ONE_TIME),
    }

    /// The group `p256_frodo16-recommended`: P-256 before [`Frodo16Recommended`].
    pub P256Frodo16Recommended: joined {
        scheme: Joined<Ecdh<P256>, Of<Frodo16Recommended>>,
        name: "p256_frodo16-recommended",
        parts: &[Frodo16Recommended::ENTRY],
        warning: Some(ONE_TIME),
    }

    /// The group `x25519_frodo16-recommended`: X25519 before [`Frodo16Recommended`].
    pub X25519Frodo16Recommended: joined {
        scheme: Joined<Ecdh<X25519>, Of<Frodo16Recommended>>,
        name: "x25519_frodo16-recommended",
        parts: &[Frodo16Recommended::ENTRY],
        warning: Some(ONE_TIME),
    }
}
