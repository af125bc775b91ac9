//! Keccak in AVX2 and AVX-512 registers.

use core::arch::x86_64::*;

use super::keccak_one;
use crate::cpu::native::{Avx2, Avx512, X86};
use crate::simd::Simd;
use crate::simd::keccak::{Batch, Keccak, Permute, States, Word, permute};

impl Keccak for Avx2 {
    const LANES: usize = 4;

    fn run_batch(self, batch: impl Batch) {
        batch.run::<4>(self);
    }
}

impl Keccak for Avx512 {
    const LANES: usize = 8;

    fn run_batch(self, batch: impl Batch) {
        // Eight states take up to twice as long as four, so idle lanes soon cost what they gain.
        if batch.keeps_busy(7) {
            batch.run::<8>(self);
        } else {
            batch.run::<4>(self);
        }
    }
}

impl Permute<1> for Avx2 {
    #[inline(never)]
    fn permute(self, state: &mut States<1>) {
        if self.crosses_halves_quickly() {
            self.run(
                #[inline(always)]
                // SAFETY: `self` proves AVX2.
                || unsafe { keccak_one::permute(&mut state.0) },
            );
        } else {
            // The portable code gains three-operand rotations and `andn` here.
            self.run(
                #[inline(always)]
                || permute(&mut state.0),
            );
        }
    }
}

impl Permute<1> for Avx512 {
    /// Thirty-two registers hold the whole state, and one instruction does χ, so a word to a
    /// register is the fastest layout even with a single lane in use.
    #[inline(never)]
    fn permute(self, state: &mut States<1>) {
        self.run(
            #[inline(always)]
            || {
                // SAFETY: `self` proves AVX-512.
                unsafe {
                    let mut words = [Two(_mm_setzero_si128()); 25];
                    for (word, &[stored]) in words.iter_mut().zip(&state.0) {
                        word.0 = _mm_cvtsi64_si128(stored as i64);
                    }
                    permute(&mut words);
                    for (word, stored) in words.iter().zip(&mut state.0) {
                        *stored = [_mm_cvtsi128_si64(word.0) as u64];
                    }
                }
            },
        );
    }
}

impl<const EVEX: bool> Permute<4> for X86<EVEX> {
    #[inline(never)]
    fn permute(self, states: &mut States<4>) {
        // SAFETY: the states are 25 aligned words of 32 bytes, and any bits are valid in both types.
        // `self` allows a `Four` to exist.
        let words = unsafe { &mut *core::ptr::from_mut(states).cast::<[Four; 25]>() };
        self.run(
            #[inline(always)]
            || permute(words),
        );
    }
}

impl Permute<8> for Avx512 {
    #[inline(never)]
    fn permute(self, states: &mut States<8>) {
        // SAFETY: the states are 25 aligned words of 64 bytes, and any bits are valid in both types.
        // `self` allows an `Eight` to exist.
        let words = unsafe { &mut *core::ptr::from_mut(states).cast::<[Eight; 25]>() };
        self.run(
            #[inline(always)]
            || permute(words),
        );
    }
}

/// Defines a word of several states. Where there is AVX-512, the compiler makes one rotation of the
/// two shifts, and one instruction of any logic on three words.
macro_rules! word {
    ($(#[$doc:meta])* $name:ident($register:ty): $xor:ident $and_not:ident $or:ident $left:ident $right:ident $splat:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name($register);

        impl Word for $name {
            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $xor(self.0, other.0) })
            }

            #[inline(always)]
            fn and_not(self, other: Self) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe { $and_not(self.0, other.0) })
            }

            #[inline(always)]
            fn rotate(self, bits: u32) -> Self {
                // SAFETY: `self` proves the features.
                Self(unsafe {
                    let left = $left(self.0, _mm_cvtsi32_si128(bits as i32));
                    $or(left, $right(self.0, _mm_cvtsi32_si128(64 - bits as i32)))
                })
            }

            #[inline(always)]
            fn xor_constant(self, constant: u64) -> Self {
                // SAFETY: `self` proves the features.
                self.xor(Self(unsafe { $splat(constant as i64) }))
            }
        }
    };
}

word! {
    /// Needs only SSE2, which all of x86-64 has.
    Two(__m128i): _mm_xor_si128 _mm_andnot_si128 _mm_or_si128
        _mm_sll_epi64 _mm_srl_epi64 _mm_set1_epi64x
}
word! {
    /// Exists only on a CPU with AVX2.
    Four(__m256i): _mm256_xor_si256 _mm256_andnot_si256 _mm256_or_si256
        _mm256_sll_epi64 _mm256_srl_epi64 _mm256_set1_epi64x
}
word! {
    /// Exists only on a CPU with AVX-512.
    Eight(__m512i): _mm512_xor_si512 _mm512_andnot_si512 _mm512_or_si512
        _mm512_sll_epi64 _mm512_srl_epi64 _mm512_set1_epi64
}
