//! The features and tokens of x86-64.

use super::{Cpu, Features, Portable};
use crate::backend::Backend;

const AVX2: Features = 1;
const VAES: Features = 2;
const AVX512: Features = 4;

/// Exists only on a CPU with AVX2, BMI1, BMI2, POPCNT and AES-NI. With `EVEX`, the CPU also has VAES
/// and AVX-512 F, BW, VL, VBMI2 and VNNI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct X86<const EVEX: bool> {
    vaes: bool,
}

pub(crate) type Avx2 = X86<false>;
pub(crate) type Avx512 = X86<true>;

impl<const EVEX: bool> X86<EVEX> {
    /// True only on a CPU with 256-bit AES.
    #[inline]
    pub(crate) fn has_vaes(self) -> bool {
        self.vaes
    }

    /// The token for a subset of these features.
    #[inline]
    pub(crate) fn avx2(self) -> Avx2 {
        X86 { vaes: self.vaes }
    }
}

pub(super) fn detect() -> Features {
    cpufeatures::new!(avx2, "avx2", "bmi1", "bmi2", "popcnt", "aes");
    cpufeatures::new!(vaes, "vaes");
    cpufeatures::new!(
        avx512,
        "avx512f",
        "avx512bw",
        "avx512vl",
        "avx512vbmi2",
        "avx512vnni"
    );
    let bit = |present, bit| if present { bit } else { 0 };
    bit(avx2::get(), AVX2) | bit(vaes::get(), VAES) | bit(avx512::get(), AVX512)
}

pub(super) fn allowed_by(cap: Backend) -> Features {
    match cap {
        Backend::Portable | Backend::Neon => 0,
        Backend::Avx2 => AVX2,
        Backend::Avx2Vaes => AVX2 | VAES,
        Backend::Avx512 => AVX2 | VAES | AVX512,
    }
}

/// `features` must be among those that [`detect`] found.
#[inline]
pub(super) fn best(features: Features) -> Cpu {
    let vaes = features & VAES != 0;
    if features == AVX2 | VAES | AVX512 {
        Cpu::Avx512(X86 { vaes })
    } else if features & AVX2 != 0 {
        Cpu::Avx2(X86 { vaes })
    } else {
        Cpu::Portable(Portable)
    }
}
