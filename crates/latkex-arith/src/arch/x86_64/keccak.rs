//! Keccak on four states in AVX2 registers, or on one in scalar registers.

use core::arch::x86_64::*;

use crate::cpu::native::Avx2;
use crate::simd::Simd;
use crate::simd::keccak::{Batch, Keccak, Permute, States, Word, permute};

impl Keccak for Avx2 {
    const LANES: usize = 4;

    fn run_batch(self, batch: impl Batch) {
        batch.run::<4>(self);
    }
}

impl Permute<1> for Avx2 {
    #[inline(never)]
    fn permute(self, state: &mut States<1>) {
        // The portable code gains three-operand rotations and `andn` here.
        self.run(
            #[inline(always)]
            || permute(&mut state.0),
        );
    }
}

impl Permute<4> for Avx2 {
    #[inline(never)]
    fn permute(self, states: &mut States<4>) {
        // SAFETY: the states are 25 aligned words of 32 bytes, and any bits are valid in both types.
        // `self` allows a `Quad` to exist.
        let words = unsafe { &mut *core::ptr::from_mut(states).cast::<[Quad; 25]>() };
        self.run(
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
