//! The back ends by name, and the cap that `LATKEX_BACKEND` sets.

use core::fmt;

/// A set of kernels. Every back end computes the same bytes.
///
/// This is only a name. What lets a kernel run is a token from the CPU check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Plain Rust, for any CPU.
    Portable,
    /// AVX2, BMI and AES-NI.
    Avx2,
    /// The same with 256-bit AES.
    Avx2Vaes,
    /// The same with AVX-512 F, BW, VL, VBMI2 and VNNI.
    Avx512,
    /// Arm's NEON, with the extensions that the CPU has.
    Neon,
}

impl Backend {
    /// Every back end, of every kind of CPU.
    pub const ALL: [Self; 5] = [
        Self::Portable,
        Self::Avx2,
        Self::Avx2Vaes,
        Self::Avx512,
        Self::Neon,
    ];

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
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

/// `LATKEX_BACKEND` names no back end.
#[derive(Clone, Copy, Debug)]
pub struct UnknownBackend;

impl fmt::Display for UnknownBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LATKEX_BACKEND must be portable, avx2, avx2-vaes, avx512 or neon")
    }
}
