//! The classical exchanges that the others are measured against.

use super::parameter_sets;
use crate::schemes::curve::{self, Ecdh};

parameter_sets! {
    pub(crate) X25519: baseline {
        scheme: Ecdh<curve::X25519>,
        name: "x25519",
    }

    pub(crate) P256: baseline {
        scheme: Ecdh<curve::P256>,
        name: "p256",
    }
}
