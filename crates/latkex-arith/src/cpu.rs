//! What this CPU can do, as tokens.
//!
//! A token can be made only here, from feature bits that a CPU check has set, so holding one proves
//! that its instructions may run. A cap only clears bits, and so cannot make that untrue.

use core::sync::atomic::{AtomicU8, Ordering};

use crate::backend::Backend;

// Each of these has `detect`, `allowed_by`, and the tokens of its kind of CPU.
#[cfg(target_arch = "x86_64")]
#[path = "cpu/x86_64.rs"]
pub(crate) mod native;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[path = "cpu/aarch64.rs"]
pub(crate) mod native;
#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon")
)))]
#[path = "cpu/other.rs"]
pub(crate) mod native;

/// The token that any CPU has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Portable;

/// The token of one back end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cpu {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(native::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(native::Avx512),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(native::Neon),
}

impl Backend {
    /// The best back end that both the CPU and `LATKEX_BACKEND` allow.
    #[inline]
    pub fn active() -> Self {
        Cpu::active().backend()
    }
}

impl Cpu {
    #[inline]
    pub(crate) fn active() -> Self {
        #[cfg(test)]
        if let Some(forced) = crate::testing::forced_cpu() {
            return forced;
        }
        native::best(match ACTIVE.load(Ordering::Relaxed) {
            UNKNOWN => choose(),
            features => features,
        })
    }

    /// This CPU with each subset of its features masked off, whatever the cap.
    #[cfg(test)]
    pub(crate) fn variants() -> alloc::vec::Vec<Self> {
        let (features, mut variants) = (native::detect(), alloc::vec::Vec::new());
        for cpu in (0..=features).map(|mask| native::best(features & mask)) {
            if !variants.contains(&cpu) {
                variants.push(cpu);
            }
        }
        variants
    }

    fn backend(self) -> Backend {
        match self {
            Self::Portable(_) => Backend::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) if avx2.has_vaes() => Backend::Avx2Vaes,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Backend::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Backend::Avx512,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Self::Neon(_) => Backend::Neon,
        }
    }
}

/// A set of the feature bits that `native` defines. The top bit is never one of them.
type Features = u8;

const UNKNOWN: Features = 1 << 7;

static ACTIVE: AtomicU8 = AtomicU8::new(UNKNOWN);

#[cold]
fn choose() -> Features {
    let cap = Backend::cap().ok().flatten();
    let features = native::detect() & cap.map_or(Features::MAX, native::allowed_by);
    ACTIVE.store(features, Ordering::Relaxed);
    features
}

#[cfg(test)]
mod tests {
    use super::Backend::{Avx2, Avx2Vaes, Avx512, Neon, Portable};
    use super::*;

    #[test]
    fn a_cap_gives_itself_or_the_best_back_end_below_it() {
        let present: alloc::vec::Vec<_> = Cpu::variants().into_iter().map(Cpu::backend).collect();
        for ladder in [&[Avx512, Avx2Vaes, Avx2, Portable][..], &[Neon, Portable]] {
            for (rung, &cap) in ladder.iter().enumerate() {
                let chosen = native::best(native::detect() & native::allowed_by(cap)).backend();
                let expected = ladder[rung..].iter().find(|&below| present.contains(below));
                assert_eq!(Some(&chosen), expected, "{cap:?}");
            }
        }
    }
}
