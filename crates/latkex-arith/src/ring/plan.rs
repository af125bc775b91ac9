//! The constants of a transform, and where it must reduce, worked out at compile time.

use core::marker::PhantomData;

use super::modular::{Factor, Modulus, splat_factor};
use crate::simd::{Simd, vectors};

/// Stands for the root of unity that ML-KEM or NewHope uses in a ring.
pub(super) const USUAL_ROOT: i32 = 0;

const LIMIT: i32 = i16::MAX as i32;

/// One factor for each entry of a polynomial.
#[repr(align(32))]
pub(super) struct Factors<const N: usize>(Factor<[i16; N]>);

impl<const N: usize> Factors<N> {
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S, entry: usize) -> Factor<S::Vector> {
        splat_factor(simd, [self.0[0][entry], self.0[1][entry]])
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, vector: usize) -> Factor<S::Vector> {
        [
            simd.load(&vectors(&self.0[0])[vector]),
            simd.load(&vectors(&self.0[1])[vector]),
        ]
    }
}

/// The constants of one ring's transform on one back end.
pub(super) struct Plan<S, const Q: i16, const N: usize, const PSI: i32 = USUAL_ROOT>(
    PhantomData<S>,
);

impl<S: Simd, const Q: i16, const N: usize, const PSI: i32> Plan<S, Q, N, PSI> {
    /// `ψ`, of order `2^(LAYERS+1)`. The formats fix the choice.
    const ROOT: i32 = match (Q, N) {
        _ if PSI != USUAL_ROOT => {
            assert!(Modulus::<Q>::power(PSI, 1 << Self::LAYERS) == Q as i32 - 1);
            PSI
        }
        (3329, 256) => 17,
        (12289, 512) => 49,
        (12289, 1024) => 7,
        _ => panic!("no root of unity is listed for this ring"),
    };
    /// The degree of the factors of `Xᴺ + 1`.
    pub(super) const DEGREE: usize = if (Q as usize - 1).is_multiple_of(2 * N) {
        1
    } else {
        2
    };
    pub(super) const LAYERS: usize = (N / Self::DEGREE).ilog2() as usize;

    pub(super) const FORWARD: &'static Factors<N> = &Self::twiddles(Self::ROOT);
    pub(super) const INVERSE: &'static Factors<N> =
        &Self::twiddles(Modulus::<Q>::power(Self::ROOT, Q as usize - 2));
    pub(super) const UNDO_DOUBLING: Factor<i16> = Modulus::<Q>::factor(
        S::SCALING,
        Modulus::<Q>::power(1 << Self::LAYERS, Q as usize - 2),
    );
    pub(super) const UNDO_MONTGOMERY: Factor<i16> =
        Modulus::<Q>::factor(S::SCALING, (1 << 16) % Q as i32);

    /// The forward layers that would overflow unless they first reduce their unscaled input.
    pub(super) const FORWARD_REDUCES: [bool; 10] = {
        let (mut reduces, mut bound, mut layer) = ([false; 10], Q as i32, 0);
        while layer < Self::LAYERS {
            let scaled = Modulus::<Q>::scaled_bound(S::SCALING, bound);
            reduces[layer] = bound + scaled > LIMIT;
            bound = scaled
                + if reduces[layer] {
                    Modulus::<Q>::reduced_bound(bound)
                } else {
                    bound
                };
            assert!(bound <= LIMIT);
            layer += 1;
        }
        reduces
    };

    /// The inverse layers whose sums would overflow the next layer unless reduced.
    pub(super) const INVERSE_REDUCES: [bool; 10] = {
        let (mut reduces, mut bound, mut layer) = ([false; 10], Q as i32, Self::LAYERS);
        while layer > 0 {
            layer -= 1;
            assert!(2 * bound <= LIMIT);
            reduces[layer] = layer > 0 && 4 * bound > LIMIT;
            let sum = if reduces[layer] {
                Modulus::<Q>::reduced_bound(2 * bound)
            } else {
                2 * bound
            };
            let scaled = Modulus::<Q>::scaled_bound(S::SCALING, 2 * bound);
            bound = if sum > scaled { sum } else { scaled };
        }
        reduces
    };

    /// Entry `2^layer + i` serves position `i` of that layer's blocks. Where the last layer is
    /// missing, its place holds `ψ^(2i+1)`, the value of `X²` at entry `i`.
    const fn twiddles(root: i32) -> Factors<N> {
        let mut table = [[0; N]; 2];
        let mut entry = 1;
        while entry < N {
            let layer = entry.ilog2() as usize;
            let exponent =
                (2 * (entry - (1 << layer)) + 1) << Self::LAYERS.saturating_sub(layer + 1);
            [table[0][entry], table[1][entry]] =
                Modulus::<Q>::factor(S::SCALING, Modulus::<Q>::power(root, exponent));
            entry += 1;
        }
        Factors(table)
    }
}
