//! Products of transformed polynomials.

use super::NttPoly;
use super::modular::{Modulus, splat_factor};
use super::plan::Plan;
use crate::simd::{LANES, Simd, Vector, dispatch, vectors, vectors_mut};

impl<const Q: i16, const N: usize> NttPoly<Q, N> {
    /// `Σ aᵢ·bᵢ`
    #[inline]
    pub fn dot<const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        let mut result = Self::default();
        let (a, b) = (a.map(|a| &*a.0), b.map(|b| &*b.0));
        dispatch!(|simd| Plan::<_, Q, N>::dot(simd, a, b, &mut result.0));
        result
    }
}

impl<S: Simd, const Q: i16, const N: usize> Plan<S, Q, N> {
    #[inline(always)]
    fn dot<const K: usize>(simd: S, a: [&[i16; N]; K], b: [&[i16; N]; K], output: &mut [i16; N]) {
        // Each product is within 3Q/4, and they are added without reduction.
        const { assert!(K * Self::DEGREE * Q as usize <= i16::MAX as usize) };
        // Sums of products come divided by 2¹⁶. Undoing that also brings them within Q.
        let undo = splat_factor(simd, Self::UNDO_MONTGOMERY);
        let (output, half) = (vectors_mut(output), N / LANES / 2);
        if Self::DEGREE == 1 {
            for (i, output) in output.iter_mut().enumerate() {
                let sum = simd.montgomery_sum::<Q>(&terms(simd, a, i, b, i));
                Modulus::<Q>::scale(simd, sum, undo).store(output);
            }
            return;
        }
        // FIPS 203, Algorithms 11 and 12: (a₀ + a₁X)(b₀ + b₁X), where X² = γ.
        for (even, odd) in (0..half).zip(half..) {
            let cross = [terms(simd, a, even, b, odd), terms(simd, a, odd, b, even)];
            let linear = simd.montgomery_sum::<Q>(cross.as_flattened());
            let square = simd.montgomery_sum::<Q>(&terms(simd, a, odd, b, odd));
            let constant = simd.montgomery_sum::<Q>(&terms(simd, a, even, b, even))
                + Modulus::<Q>::scale(simd, square, Self::FORWARD.load(simd, odd));
            Modulus::<Q>::scale(simd, constant, undo).store(&mut output[even]);
            Modulus::<Q>::scale(simd, linear, undo).store(&mut output[odd]);
        }
    }
}

/// Vector `i` of each `a`, beside vector `j` of its `b`.
#[inline(always)]
fn terms<S: Simd, const N: usize, const K: usize>(
    simd: S,
    a: [&[i16; N]; K],
    i: usize,
    b: [&[i16; N]; K],
    j: usize,
) -> [[S::Vector; 2]; K] {
    let mut terms = [[simd.splat(0); 2]; K];
    for (k, term) in terms.iter_mut().enumerate() {
        *term = [simd.load(&vectors(a[k])[i]), simd.load(&vectors(b[k])[j])];
    }
    terms
}
