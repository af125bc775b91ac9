//! The features and tokens of 64-bit Arm.

use super::{Cpu, Features, Portable};
use crate::backend::Backend;

const NEON: Features = 1;
const AES: Features = 2;
const DOT_PRODUCT: Features = 4;

/// Exists only on a little-endian CPU with NEON.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Neon {
    aes: Option<NeonAes>,
    dot_product: Option<DotProduct>,
}

/// Exists only on a CPU that also has the AES instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NeonAes(());

/// Exists only on a CPU that also has the dot products of bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DotProduct(());

impl Neon {
    #[inline]
    pub(crate) fn aes(self) -> Option<NeonAes> {
        self.aes
    }

    #[inline]
    pub(crate) fn dot_product(self) -> Option<DotProduct> {
        self.dot_product
    }
}

/// This module is compiled only for targets that have NEON throughout.
pub(super) fn detect() -> Features {
    cpufeatures::new!(aes, "aes");
    cpufeatures::new!(dot_product, "dotprod");
    let bit = |present, bit| if present { bit } else { 0 };
    bit(cfg!(target_endian = "little"), NEON)
        | bit(aes::get(), AES)
        | bit(dot_product::get(), DOT_PRODUCT)
}

pub(super) fn allowed_by(cap: Backend) -> Features {
    match cap {
        Backend::Neon => Features::MAX,
        _ => 0,
    }
}

/// `features` must be among those that [`detect`] found.
#[inline]
pub(super) fn best(features: Features) -> Cpu {
    if features & NEON == 0 {
        return Cpu::Portable(Portable);
    }
    Cpu::Neon(Neon {
        aes: (features & AES != 0).then_some(NeonAes(())),
        dot_product: (features & DOT_PRODUCT != 0).then_some(DotProduct(())),
    })
}
