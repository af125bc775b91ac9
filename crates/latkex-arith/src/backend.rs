//! Chooses the kernels for this CPU, once.

use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering};

/// A set of kernels. Every back end computes the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Backend {
    /// Plain Rust, for any CPU.
    Portable,
    /// AVX2, BMI and AES-NI.
    Avx2,
    /// The same with 256-bit AES.
    Avx2Vaes,
}

impl Backend {
    /// Every back end, slowest first.
    pub const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx2Vaes];

    /// The best back end that both the CPU and `LATKEX_BACKEND` allow.
    #[inline]
    pub fn active() -> Self {
        #[cfg(test)]
        if let Some(forced) = crate::testing::forced_backend() {
            return forced;
        }
        match Self::ALL.get(usize::from(ACTIVE.load(Ordering::Relaxed))) {
            Some(&backend) => backend,
            None => Self::choose(),
        }
    }

    /// The cap that `LATKEX_BACKEND` sets, if any. [`Self::active`] ignores an unknown value.
    pub fn cap() -> Result<Option<Self>, UnknownBackend> {
        #[cfg(feature = "std")]
        if let Some(value) = std::env::var_os("LATKEX_BACKEND").filter(|value| !value.is_empty()) {
            let named = Self::ALL
                .into_iter()
                .find(|backend| value.eq_ignore_ascii_case(backend.name()));
            return named.map(Some).ok_or(UnknownBackend);
        }
        Ok(None)
    }

    /// The value of `LATKEX_BACKEND` that selects this back end.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx2Vaes => "avx2-vaes",
        }
    }

    pub(crate) fn best_for_cpu() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            cpufeatures::new!(avx2, "avx2", "bmi1", "bmi2", "popcnt", "aes");
            cpufeatures::new!(vaes, "vaes");
            if avx2::get() {
                return if vaes::get() {
                    Self::Avx2Vaes
                } else {
                    Self::Avx2
                };
            }
        }
        Self::Portable
    }

    #[cold]
    fn choose() -> Self {
        let best = Self::best_for_cpu();
        let chosen = Self::cap().ok().flatten().map_or(best, |cap| cap.min(best));
        ACTIVE.store(chosen as u8, Ordering::Relaxed);
        chosen
    }
}

/// `LATKEX_BACKEND` names no back end.
#[derive(Clone, Copy, Debug)]
pub struct UnknownBackend;

impl fmt::Display for UnknownBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LATKEX_BACKEND must be portable, avx2 or avx2-vaes")
    }
}

/// An index into `Backend::ALL`; out of range until the first use.
static ACTIVE: AtomicU8 = AtomicU8::new(u8::MAX);
