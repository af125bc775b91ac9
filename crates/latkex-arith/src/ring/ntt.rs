//! The number-theoretic transform, laid out so that no butterfly pairs two lanes of one vector.
//!
//! This is the textbook transform that bit-reverses its input and then merges blocks of doubling
//! size: layer `l` pairs the entries whose indices differ in bit `l`. For `N = 256`, write an index
//! as `vvvv llll`, a vector and a lane.
//!
//! 1. Layers 0 to 3 would pair lanes. But reversal takes their bits from `vvvv`, so they run before
//!    it, on whole vectors, with one twiddle for all lanes.
//! 2. Reversal swaps the two halves of the index and reverses each. The swap is a 16 × 16
//!    transposition, and reversing only renames the vectors before it and after it.
//! 3. Layers 4 and up now pair whole vectors too, with a twiddle for each lane.
//!
//! A longer polynomial is `N/256` such tiles. The result is in natural order, where FIPS 203
//! (Algorithms 9 and 10) has it bit-reversed, so ML-KEM transposes when it samples or encodes.

use super::modular::{Factor, Modulus, splat_factor};
use super::plan::{Plan, USUAL_ROOT};
use super::{NttPoly, Poly};
use crate::simd::{LANES, Simd, Vector, dispatch, vectors, vectors_mut};

/// Repeats a block for each listed value, so that strides and bounds are constants, and vectors can
/// stay in registers.
macro_rules! unrolled {
    ($name:ident in [$($value:literal),*] $body:block) => {$({
        let $name: usize = $value;
        $body
    })*};
}

/// The eight butterflies of one layer of a tile, unrolled only if that keeps the tile in registers.
macro_rules! each_pair {
    ($pair:ident, $simd:ident, $body:block) => {
        if $simd::IN_REGISTERS {
            unrolled!($pair in [0, 1, 2, 3, 4, 5, 6, 7] $body);
        } else {
            for $pair in 0..LANES / 2 $body
        }
    };
}

impl<const Q: i16, const N: usize> Poly<Q, N> {
    /// The forward transform. Takes coefficients within `q`, and gives entries within `q`.
    #[inline]
    pub fn ntt(&self) -> NttPoly<Q, N> {
        self.ntt_at::<USUAL_ROOT>()
    }

    /// The same for a format that fixes another `ψ`. Only where the ring splits fully may the results
    /// be multiplied.
    #[inline]
    pub fn ntt_at<const PSI: i32>(&self) -> NttPoly<Q, N> {
        let mut result = NttPoly::default();
        dispatch!(|simd| Plan::<_, Q, N, PSI>::forward(simd, &self.0, &mut result.0));
        result
    }
}

impl<const Q: i16, const N: usize> NttPoly<Q, N> {
    /// The inverse transform.
    #[inline]
    pub fn inverse_ntt(self) -> Poly<Q, N> {
        self.inverse_ntt_at::<USUAL_ROOT>()
    }

    /// Undoes [`Poly::ntt_at`].
    #[inline]
    pub fn inverse_ntt_at<const PSI: i32>(mut self) -> Poly<Q, N> {
        let mut result = Poly::default();
        dispatch!(|simd| Plan::<_, Q, N, PSI>::inverse(simd, &mut self.0, &mut result.0));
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

impl<S: Simd, const Q: i16, const N: usize, const PSI: i32> Plan<S, Q, N, PSI> {
    #[inline(always)]
    fn forward(simd: S, input: &[i16; N], output: &mut [i16; N]) {
        for index in 0..N / TILE {
            let mut tile = load_tile(simd, input, index);
            unrolled!(layer in [0, 1, 2, 3] {
                each_pair!(pair, S, {
                    let (low, high, twiddle) = partners(pair, layer);
                    let twiddle = Self::FORWARD.splat(simd, twiddle);
                    (tile[low], tile[high]) = Self::merge(simd, layer, tile[low], tile[high], twiddle);
                });
            });
            store_tile(Vector::transpose(tile), output, index);
        }
        Self::later_layers::<true>(simd, output, 4);
        Self::later_layers::<true>(simd, output, 7);
    }

    /// Uses `input` as scratch space.
    #[inline(always)]
    fn inverse(simd: S, input: &mut [i16; N], output: &mut [i16; N]) {
        Self::later_layers::<false>(simd, input, 7);
        Self::later_layers::<false>(simd, input, 4);
        for index in 0..N / TILE {
            let mut tile = S::Vector::transpose(load_tile(simd, input, index));
            unrolled!(layer in [3, 2, 1, 0] {
                each_pair!(pair, S, {
                    let (low, high, twiddle) = partners(pair, layer);
                    let twiddle = Self::INVERSE.splat(simd, twiddle);
                    (tile[low], tile[high]) = Self::split(simd, layer, tile[low], tile[high], twiddle);
                });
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
    fn later_layers<const FORWARD: bool>(simd: S, values: &mut [i16; N], first: usize) {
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
            unrolled!(step in [0, 1, 2] {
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
    fn merge(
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
    fn split(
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
}

/// The two indices of butterfly number `pair`, which differ in `bit`, and the index of its twiddle.
#[inline(always)]
const fn partners(pair: usize, bit: usize) -> (usize, usize, usize) {
    let (stride, position) = (1 << bit, pair & ((1 << bit) - 1));
    let low = 2 * pair - position;
    (low, low + stride, stride + position)
}
