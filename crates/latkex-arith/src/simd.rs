//! Sixteen 16-bit lanes. Kernels are written once against these traits.
//!
//! Everything that a kernel calls must be `#[inline(always)]`, and must not be a closure: code that
//! is left out of line loses the CPU features of [`dispatch`] and runs many times slower.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use crate::pack::Layout;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub(crate) mod avx2;
pub(crate) mod portable;

pub(crate) const LANES: usize = 16;

/// Runs `$body` with `$simd` bound to the active back end.
macro_rules! dispatch {
    (|$simd:pat_param| $body:expr) => {
        match $crate::simd::Active::get() {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Active::Avx2(avx2) => avx2.run(
                #[inline(always)]
                || {
                    let $simd = avx2;
                    $body
                },
            ),
            $crate::simd::Active::Portable(portable) => portable.run(|| {
                let $simd = portable;
                $body
            }),
        }
    };
}
pub(crate) use dispatch;

pub(crate) enum Active {
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    Portable(portable::Portable),
}

impl Active {
    #[inline]
    pub(crate) fn get() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::if_active() {
            return Self::Avx2(avx2);
        }
        Self::Portable(portable::Portable)
    }
}

/// Proof that a back end can run, and the only source of its vectors.
pub(crate) trait Simd: Copy {
    type Vector: Vector;

    fn splat(self, value: i16) -> Self::Vector;
    fn load(self, values: &[i16; LANES]) -> Self::Vector;
    /// Little-endian words.
    fn load_bytes(self, bytes: &[u8; 2 * LANES]) -> Self::Vector;
    /// Reads sixteen values from the start of `window`.
    fn unpack(self, layout: Layout, window: &[u8; 2 * LANES]) -> Self::Vector;
}

/// Arithmetic wraps, `*` keeps the low half, and `>>` shifts in zeros.
pub(crate) trait Vector:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn store(self, values: &mut [i16; LANES]);
    /// Writes each lane's low bits to the start of `window`, and may clobber the rest of it.
    fn pack(self, layout: Layout, window: &mut [u8; 2 * LANES]);

    /// `⌊ab / 2¹⁶⌋`
    fn mul_high(self, other: Self) -> Self;
    /// `⌊ab / 2¹⁶⌋` of unsigned lanes.
    fn mul_high_unsigned(self, other: Self) -> Self;
    /// `⌊ab / 2¹⁵⌉`
    fn mul_rounded(self, other: Self) -> Self;
    /// −1 in the negative lanes, 0 in the others.
    fn is_negative(self) -> Self;
    /// −1 where `self > other`, 0 elsewhere.
    fn is_greater(self, other: Self) -> Self;
    fn count_ones(self) -> Self;

    /// Transposes sixteen rows of sixteen.
    fn transpose(rows: [Self; LANES]) -> [Self; LANES];
    /// Adds up the lanes of each vector.
    fn sums(vectors: [Self; 8]) -> [i16; 8];
    /// Moves the lanes where `mask` is −1 to the start of `out`, and counts them.
    fn keep_vartime(self, mask: Self, out: &mut [i16; LANES]) -> usize;
}

/// Views `values` as whole vectors.
#[inline(always)]
pub(crate) fn vectors(values: &[i16]) -> &[[i16; LANES]] {
    debug_assert!(values.len().is_multiple_of(LANES));
    values.as_chunks().0
}

#[inline(always)]
pub(crate) fn vectors_mut(values: &mut [i16]) -> &mut [[i16; LANES]] {
    debug_assert!(values.len().is_multiple_of(LANES));
    values.as_chunks_mut().0
}

/// `a` where `mask` is −1, `b` where it is 0.
#[cfg(feature = "study")]
#[inline(always)]
pub(crate) fn select<V: Vector>(mask: V, a: V, b: V) -> V {
    b ^ (mask & (a ^ b))
}
