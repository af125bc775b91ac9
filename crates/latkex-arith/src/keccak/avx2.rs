//! Four Keccak permutations at once.

use core::arch::x86_64::*;

use super::State;
use super::permutation::{Word, permute};
use crate::simd::avx2::Avx2;

impl State<4> {
    #[inline(never)]
    pub(super) fn permute(&mut self, avx2: Avx2) {
        // SAFETY: the state is 25 words of 32 bytes, aligned to 32, and any bits are valid in both
        // types. `avx2` allows a `Quad` to exist.
        let words = unsafe { &mut *core::ptr::from_mut(self).cast::<[Quad; 25]>() };
        avx2.run(
            #[inline(always)]
            || permute(words),
        );
    }
}

/// Exists only on a CPU with AVX2.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Quad(__m256i);

impl Word for Quad {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_andnot_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            let left = _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32));
            _mm256_or_si256(
                left,
                _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(64 - bits as i32)),
            )
        })
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        // SAFETY: `self` proves AVX2.
        self.xor(Self(unsafe { _mm256_set1_epi64x(constant as i64) }))
    }
}
