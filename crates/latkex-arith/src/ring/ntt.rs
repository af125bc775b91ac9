//! The number-theoretic transform, and products of transformed polynomials.
//!
//! This is the textbook transform that bit-reverses its input and then merges blocks of doubling
//! size. Its first four layers would pair lanes of one vector, so they run before the reversal,
//! where they pair whole vectors. The reversal itself is a transposition of 16 × 16 tiles.

use super::modular::{Factor, Modulus, splat_factor};
use super::{NttPoly, Poly};

use crate::simd::{LANES, Simd, Vector, dispatch, vectors, vectors_mut};

/// Repeats a statement for each listed layer, so that strides and bounds are constants.
macro_rules! for_layers {
    ($layer:ident in [$($value:literal),*] $body:block) => {$({
        let $layer: usize = $value;
        $body
    })*};
}

impl<const Q: i16, const N: usize> Poly<Q, N> {
    /// The forward transform.
    #[inline]
    pub fn ntt(&self) -> NttPoly<Q, N> {
        let mut result = NttPoly::default();
        dispatch!(|simd| Plan::<Q, N>::forward(simd, &self.0, &mut result.0));
        result
    }
}

impl<const Q: i16, const N: usize> NttPoly<Q, N> {
    /// The inverse transform.
    #[inline]
    pub fn inverse_ntt(mut self) -> Poly<Q, N> {
        let mut result = Poly::default();
        dispatch!(|simd| Plan::<Q, N>::inverse(simd, &mut self.0, &mut result.0));
        result
    }

    /// `Σ aᵢ·bᵢ`
    #[inline]
    pub fn dot<const K: usize>(a: [&Self; K], b: [&Self; K]) -> Self {
        // Each product is within 3Q/4, and they are added without reduction.
        const { assert!(K * Plan::<Q, N>::DEGREE * Q as usize <= i16::MAX as usize) };
        let mut result = Self::default();
        let (a, b) = (a.map(|a| &*a.0), b.map(|b| &*b.0));
        dispatch!(|simd| match Plan::<Q, N>::DEGREE {
            1 => Plan::<Q, N>::dot_of_values(simd, a, b, &mut result.0),
            _ => Plan::<Q, N>::dot_of_pairs(simd, a, b, &mut result.0),
        });
        result
    }
}

pub(super) fn bit_reverse<const N: usize>(from: &[i16; N], to: &mut [i16; N]) {
    dispatch!(|simd| {
        for index in 0..N / TILE {
            store_tile(Vector::transpose(load_tile(simd, from, index)), to, index);
        }
    });
}

const TILE: usize = LANES * LANES;
const LIMIT: i32 = i16::MAX as i32;

/// Every `N/256`-th vector from `index` on, in bit-reversed order.
#[inline(always)]
fn load_tile<S: Simd, const N: usize>(
    simd: S,
    values: &[i16; N],
    index: usize,
) -> [S::Vector; LANES] {
    let mut tile = [simd.splat(0); LANES];
    for (row, vector) in tile.iter_mut().enumerate() {
        *vector = simd.load(&vectors(values)[REVERSED[row] * (N / TILE) + index]);
    }
    tile
}

/// Puts a transposed tile where bit reversal sends tile `index`.
#[inline(always)]
fn store_tile<const N: usize>(tile: [impl Vector; LANES], values: &mut [i16; N], index: usize) {
    for (row, vector) in tile.iter().enumerate() {
        vector.store(&mut vectors_mut(values)[REVERSED[row] * (N / TILE) + mirror::<N>(index)]);
    }
}

#[inline(always)]
const fn mirror<const N: usize>(tile: usize) -> usize {
    REVERSED[tile] * (N / TILE) / LANES
}

const REVERSED: [usize; LANES] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];

/// One factor for each entry of a polynomial.
#[repr(align(32))]
struct Factors<const N: usize>(Factor<[i16; N]>);

impl<const N: usize> Factors<N> {
    #[inline(always)]
    fn splat<S: Simd>(&self, simd: S, entry: usize) -> Factor<S::Vector> {
        splat_factor(simd, [self.0[0][entry], self.0[1][entry]])
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vector: usize) -> Factor<S::Vector> {
        [
            simd.load(&vectors(&self.0[0])[vector]),
            simd.load(&vectors(&self.0[1])[vector]),
        ]
    }
}

/// The constants of one ring's transform.
struct Plan<const Q: i16, const N: usize>;

impl<const Q: i16, const N: usize> Plan<Q, N> {
    /// `ψ`, of order `2^(LAYERS+1)`. The formats fix the choice.
    const ROOT: i32 = match (Q, N) {
        (3329, 256) => 17,
        (12289, 512) => 49,
        (12289, 1024) => 7,
        _ => panic!("no root of unity is listed for this ring"),
    };
    /// The degree of the factors of `Xᴺ + 1`.
    const DEGREE: usize = if (Q as usize - 1).is_multiple_of(2 * N) {
        1
    } else {
        2
    };
    const LAYERS: usize = (N / Self::DEGREE).ilog2() as usize;

    const FORWARD: &'static Factors<N> = &Self::twiddles(Self::ROOT);
    const INVERSE: &'static Factors<N> =
        &Self::twiddles(Modulus::<Q>::power(Self::ROOT, Q as usize - 2));
    const UNDO_DOUBLING: Factor<i16> =
        Modulus::<Q>::factor(Modulus::<Q>::power(1 << Self::LAYERS, Q as usize - 2));
    const UNDO_MONTGOMERY: Factor<i16> = Modulus::<Q>::factor((1 << 16) % Q as i32);

    /// The forward layers that would overflow unless they first reduce their unscaled input.
    const FORWARD_REDUCES: [bool; 10] = {
        let (mut reduces, mut bound, mut layer) = ([false; 10], Q as i32, 0);
        while layer < Self::LAYERS {
            let scaled = Modulus::<Q>::scaled_bound(bound);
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
    const INVERSE_REDUCES: [bool; 10] = {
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
            let scaled = Modulus::<Q>::scaled_bound(2 * bound);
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
                Modulus::<Q>::factor(Modulus::<Q>::power(root, exponent));
            entry += 1;
        }
        Factors(table)
    }

    #[inline(always)]
    fn forward<S: Simd>(simd: S, input: &[i16; N], output: &mut [i16; N]) {
        for index in 0..N / TILE {
            let mut tile = load_tile(simd, input, index);
            for_layers!(layer in [0, 1, 2, 3] {
                for pair in 0..LANES / 2 {
                    let (low, high, twiddle) = partners(pair, layer);
                    let twiddle = Self::FORWARD.splat(simd, twiddle);
                    (tile[low], tile[high]) = Self::merge(simd, layer, tile[low], tile[high], twiddle);
                }
            });
            store_tile(Vector::transpose(tile), output, index);
        }
        Self::later_layers::<S, true>(simd, output, 4);
        Self::later_layers::<S, true>(simd, output, 7);
    }

    /// Uses `input` as scratch space.
    #[inline(always)]
    fn inverse<S: Simd>(simd: S, input: &mut [i16; N], output: &mut [i16; N]) {
        Self::later_layers::<S, false>(simd, input, 7);
        Self::later_layers::<S, false>(simd, input, 4);
        for index in 0..N / TILE {
            let mut tile = S::Vector::transpose(load_tile(simd, input, index));
            for_layers!(layer in [3, 2, 1, 0] {
                for pair in 0..LANES / 2 {
                    let (low, high, twiddle) = partners(pair, layer);
                    let twiddle = Self::INVERSE.splat(simd, twiddle);
                    (tile[low], tile[high]) = Self::split(simd, layer, tile[low], tile[high], twiddle);
                }
            });
            for vector in &mut tile {
                *vector =
                    Modulus::<Q>::scale(simd, *vector, splat_factor(simd, Self::UNDO_DOUBLING));
            }
            store_tile(tile, output, index);
        }
    }

    /// Up to three layers from `first` on, eight vectors at a time so that they stay in registers.
    #[inline(always)]
    fn later_layers<S: Simd, const FORWARD: bool>(simd: S, values: &mut [i16; N], first: usize) {
        let (values, stride) = (vectors_mut(values), 1 << (first - 4));
        let layers = Self::LAYERS.saturating_sub(first).min(3);
        for index in 0..if layers > 0 {
            values.len() >> layers
        } else {
            0
        } {
            let position = index & (stride - 1);
            let start = ((index - position) << layers) + position;
            let mut group = [simd.splat(0); 8];
            for (i, vector) in group[..1 << layers].iter_mut().enumerate() {
                *vector = simd.load(&values[start + i * stride]);
            }
            for_layers!(step in [0, 1, 2] {
                let bit = if FORWARD { step } else { 2 - step };
                for pair in 0..if bit < layers { 1 << (layers - 1) } else { 0 } {
                    let (low, high, twiddle) = partners(pair, bit);
                    let (a, b, twiddle) = (group[low], group[high], twiddle * stride + position);
                    (group[low], group[high]) = match FORWARD {
                        true => Self::merge(simd, first + bit, a, b, Self::FORWARD.load(simd, twiddle)),
                        false => Self::split(simd, first + bit, a, b, Self::INVERSE.load(simd, twiddle)),
                    };
                }
            });
            for (i, &vector) in group[..1 << layers].iter().enumerate() {
                let is_result = FORWARD && first + layers == Self::LAYERS;
                let vector = if is_result {
                    Modulus::<Q>::reduce(simd, vector)
                } else {
                    vector
                };
                vector.store(&mut values[start + i * stride]);
            }
        }
    }

    /// `(a + wb, a − wb)`
    #[inline(always)]
    fn merge<S: Simd>(
        simd: S,
        layer: usize,
        a: S::Vector,
        b: S::Vector,
        w: Factor<S::Vector>,
    ) -> (S::Vector, S::Vector) {
        let a = if Self::FORWARD_REDUCES[layer] {
            Modulus::<Q>::reduce(simd, a)
        } else {
            a
        };
        let scaled = Modulus::<Q>::scale(simd, b, w);
        (a + scaled, a - scaled)
    }

    /// `(a + b, w(a − b))`
    #[inline(always)]
    fn split<S: Simd>(
        simd: S,
        layer: usize,
        a: S::Vector,
        b: S::Vector,
        w: Factor<S::Vector>,
    ) -> (S::Vector, S::Vector) {
        let sum = if Self::INVERSE_REDUCES[layer] {
            Modulus::<Q>::reduce(simd, a + b)
        } else {
            a + b
        };
        (sum, Modulus::<Q>::scale(simd, a - b, w))
    }

    #[inline(always)]
    fn dot_of_values<S: Simd, const K: usize>(
        simd: S,
        a: [&[i16; N]; K],
        b: [&[i16; N]; K],
        output: &mut [i16; N],
    ) {
        for (i, output) in vectors_mut(output).iter_mut().enumerate() {
            let mut sum = simd.splat(0);
            for k in 0..K {
                sum = sum
                    + Modulus::<Q>::montgomery_product(
                        simd,
                        simd.load(&vectors(a[k])[i]),
                        simd.load(&vectors(b[k])[i]),
                    );
            }
            Modulus::<Q>::scale(simd, sum, splat_factor(simd, Self::UNDO_MONTGOMERY)).store(output);
        }
    }

    /// FIPS 203, Algorithms 11 and 12.
    #[inline(always)]
    fn dot_of_pairs<S: Simd, const K: usize>(
        simd: S,
        a: [&[i16; N]; K],
        b: [&[i16; N]; K],
        output: &mut [i16; N],
    ) {
        let half = N / LANES / 2;
        for i in 0..half {
            let [mut constant, mut linear, mut square] = [simd.splat(0); 3];
            for k in 0..K {
                let (a0, a1) = (
                    simd.load(&vectors(a[k])[i]),
                    simd.load(&vectors(a[k])[half + i]),
                );
                let (b0, b1) = (
                    simd.load(&vectors(b[k])[i]),
                    simd.load(&vectors(b[k])[half + i]),
                );
                constant = constant + Modulus::<Q>::montgomery_product(simd, a0, b0);
                linear = linear
                    + Modulus::<Q>::montgomery_product(simd, a0, b1)
                    + Modulus::<Q>::montgomery_product(simd, a1, b0);
                square = square + Modulus::<Q>::montgomery_product(simd, a1, b1);
            }
            constant =
                constant + Modulus::<Q>::scale(simd, square, Self::FORWARD.load(simd, half + i));
            let undo = splat_factor(simd, Self::UNDO_MONTGOMERY);
            Modulus::<Q>::scale(simd, constant, undo).store(&mut vectors_mut(output)[i]);
            Modulus::<Q>::scale(simd, linear, undo).store(&mut vectors_mut(output)[half + i]);
        }
    }
}

/// The two indices of butterfly number `pair`, which differ in `bit`, and the index of its twiddle.
#[inline(always)]
const fn partners(pair: usize, bit: usize) -> (usize, usize, usize) {
    let (stride, position) = (1 << bit, pair & ((1 << bit) - 1));
    let low = 2 * pair - position;
    (low, low + stride, stride + position)
}
