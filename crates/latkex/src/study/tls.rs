//! TLS groups for the schemes that Bos et al. measured in a web server.
//!
//! Their code points are private ones that no other software knows.

use super::{Bcns15, Frodo16Recommended, NewHope};
use crate::classical::{P256, X25519};
use crate::tls::Group;

/// The study groups.
pub fn groups() -> impl Iterator<Item = &'static Group> + Clone {
    GROUPS.iter()
}

crate::tls::group::table! {
    alone {
        0xFEF0 "newhope" = NewHope;
        0xFEF3 "bcns15" = Bcns15;
        0xFEF6 "frodo16-recommended" = Frodo16Recommended;
    }
    hybrid {
        0xFEF1 "p256_newhope" P256NewHope = P256 before NewHope;
        0xFEF2 "x25519_newhope" X25519NewHope = X25519 before NewHope;
        0xFEF4 "p256_bcns15" P256Bcns15 = P256 before Bcns15;
        0xFEF5 "x25519_bcns15" X25519Bcns15 = X25519 before Bcns15;
        0xFEF7 "p256_frodo16-recommended" P256Frodo16Recommended = P256 before Frodo16Recommended;
        0xFEF8 "x25519_frodo16-recommended" X25519Frodo16Recommended = X25519 before Frodo16Recommended;
    }
}
