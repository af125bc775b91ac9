//! The features and tokens of x86-64.

use super::{Cpu, Features, Portable};
use crate::backend::Backend;

const AVX2: Features = 1;
const VAES: Features = 2;

/// Exists only on a CPU with AVX2, BMI1, BMI2, POPCNT and AES-NI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Avx2 {
    vaes: bool,
}

impl Avx2 {
    /// True only on a CPU with 256-bit AES.
    #[inline]
    pub(crate) fn has_vaes(self) -> bool {
        self.vaes
    }
}

pub(super) fn detect() -> Features {
    cpufeatures::new!(avx2, "avx2", "bmi1", "bmi2", "popcnt", "aes");
    cpufeatures::new!(vaes, "vaes");
    let bit = |present, bit| if present { bit } else { 0 };
    bit(avx2::get(), AVX2) | bit(vaes::get(), VAES)
}

pub(super) fn allowed_by(cap: Backend) -> Features {
    match cap {
        Backend::Portable | Backend::Neon => 0,
        Backend::Avx2 => AVX2,
        Backend::Avx2Vaes | Backend::Avx512 => AVX2 | VAES,
    }
}

/// `features` must be among those that [`detect`] found.
#[inline]
pub(super) fn best(features: Features) -> Cpu {
    if features & AVX2 == 0 {
        return Cpu::Portable(Portable);
    }
    Cpu::Avx2(Avx2 {
        vaes: features & VAES != 0,
    })
}
