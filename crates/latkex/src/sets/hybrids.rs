//! The hybrid KEMs. A secret key is a 32-byte seed.

use super::mlkem::*;
use super::{Of, parameter_sets};
use crate::schemes::curve::X25519;
use crate::schemes::hybrid::Combiner::Short;
use crate::schemes::hybrid::{Hybrid, Set};

parameter_sets! {
    /// X-Wing, the hybrid of ML-KEM-768 and X25519. Its secret key is its 32-byte seed.
    pub XWing: reusable {
        scheme: Hybrid<Of<MlKem768>, X25519, Self> = Set {
            label: br"\.//^\",
            combiner: Short,
            candidates: 1,
        },
        name: "x-wing",
        parts: &[MlKem768::ENTRY],
    }
}
