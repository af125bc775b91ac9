//! What a back end supplies, as traits on its token. Kernels are written once against these.
//!
//! The lanes are sixteen of 16 bits. There are no 32-bit lanes: only sums of products want them,
//! and CPUs widen in ways too different to share, so each does it inside a method of its own
//! ([`Simd::montgomery_sum`], [`frodo::Products`]).
//!
//! Everything that a kernel calls must be `#[inline(always)]`, closures too: code that is left out
//! of line loses the CPU features of [`dispatch`] and runs many times slower.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use crate::layout::Layout;

pub(crate) mod frodo;
pub(crate) mod keccak;

pub(crate) const LANES: usize = 16;

/// Evaluates `$body` with `$token` bound to the token of the active back end.
macro_rules! with_token {
    (|$token:ident| $body:expr) => {
        match $crate::cpu::Cpu::active() {
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx512($token) => $body,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::cpu::Cpu::Neon($token) => $body,
            $crate::cpu::Cpu::Portable($token) => $body,
        }
    };
}
pub(crate) use with_token;

/// The same, with `$body` compiled for that back end's instructions.
macro_rules! dispatch {
    (|$simd:pat_param| $body:expr) => {
        $crate::simd::with_token!(|token| $crate::simd::Simd::run(
            token,
            #[inline(always)]
            || {
                let $simd = token;
                $body
            }
        ))
    };
}
pub(crate) use dispatch;

/// How a back end best multiplies by a constant modulo `q`. Both take three multiplications.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scaling {
    /// Two of them are [`Vector::mul_high`]. Its results are the smaller.
    Montgomery,
    /// One is [`Vector::mul_rounded`], and the last can fuse with a subtraction.
    #[allow(dead_code, reason = "only some kinds of CPU prefer it")]
    Barrett,
}

/// The only source of a back end's vectors.
pub(crate) trait Simd: Copy {
    type Vector: Vector;
    const SCALING: Scaling = Scaling::Montgomery;
    /// Whether vectors are registers. If they are arrays, unrolling gains nothing and is slow to compile.
    const IN_REGISTERS: bool = true;

    /// Compiles whatever is inlined into `kernel` for this CPU, and runs it.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn splat(self, value: i16) -> Self::Vector;
    fn load(self, values: &[i16; LANES]) -> Self::Vector;
    /// Little-endian words.
    fn load_bytes(self, bytes: &[u8; 2 * LANES]) -> Self::Vector;
    /// Reads sixteen values from the start of `window`.
    fn unpack(self, layout: Layout, window: &[u8; 2 * LANES]) -> Self::Vector;

    /// `Σ a·b / 2¹⁶` modulo an odd `Q` below 2¹⁴. Takes factors within `Q`, and at most `2¹⁵/Q`
    /// terms; the result is within `3Q/4` for each term.
    #[inline(always)]
    fn montgomery_sum<const Q: i16>(self, terms: &[[Self::Vector; 2]]) -> Self::Vector {
        let (q, inverse) = (self.splat(Q), self.splat(const { inverse(Q) }));
        let mut sum = self.splat(0);
        for &[a, b] in terms {
            sum = sum + a.mul_high(b) - (a * (b * inverse)).mul_high(q);
        }
        sum
    }
}

/// `q⁻¹` modulo 2¹⁶: odd numbers there have an order that divides 2¹⁴.
pub(crate) const fn inverse(q: i16) -> i16 {
    q.wrapping_pow((1 << 14) - 1)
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
