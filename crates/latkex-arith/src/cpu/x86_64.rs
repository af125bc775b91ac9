//! The features and tokens of x86-64.

use super::{Cpu, Features, Portable};
use crate::backend::Backend;

const AVX2: Features = 1;
const VAES: Features = 2;
const AVX512: Features = 4;
/// No kernel uses GFNI. It marks the cores, from Ice Lake and Zen 4 on, that move words between the
/// halves of a register quickly.
const GFNI: Features = 8;

/// Exists only on a CPU with AVX2, BMI1, BMI2, POPCNT and AES-NI. With `EVEX`, the CPU also has VAES
/// and AVX-512 F, BW, VL, VBMI2 and VNNI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct X86<const EVEX: bool> {
    features: Features,
}

pub(crate) type Avx2 = X86<false>;
pub(crate) type Avx512 = X86<true>;

impl<const EVEX: bool> X86<EVEX> {
    /// True only on a CPU with 256-bit AES.
    #[inline]
    pub(crate) fn has_vaes(self) -> bool {
        self.features & VAES != 0
    }

    /// A guide to speed, which proves nothing.
    #[inline]
    pub(crate) fn crosses_halves_quickly(self) -> bool {
        self.features & GFNI != 0
    }

    /// The token for a subset of these features.
    #[inline]
    pub(crate) fn avx2(self) -> Avx2 {
        X86 {
            features: self.features,
        }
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
    cpufeatures::new!(gfni, "gfni");
    let bit = |present, bit| if present { bit } else { 0 };
    bit(avx2::get(), AVX2)
        | bit(vaes::get(), VAES)
        | bit(avx512::get(), AVX512)
        | bit(gfni::get(), GFNI)
}

pub(super) fn allowed_by(cap: Backend) -> Features {
    match cap {
        Backend::Portable | Backend::Neon => 0,
        Backend::Avx2 => AVX2 | GFNI,
        Backend::Avx2Vaes => AVX2 | GFNI | VAES,
        Backend::Avx512 => AVX2 | GFNI | VAES | AVX512,
    }
}

/// `features` must be among those that [`detect`] found.
#[inline]
pub(super) fn best(features: Features) -> Cpu {
    const ALL: Features = AVX2 | VAES | AVX512;
    if features & ALL == ALL {
        Cpu::Avx512(X86 { features: ALL })
    } else if features & AVX2 != 0 {
        Cpu::Avx2(X86 {
            features: features & !AVX512,
        })
    } else {
        Cpu::Portable(Portable)
    }
}
