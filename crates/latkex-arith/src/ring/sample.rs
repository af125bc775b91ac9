//! Polynomials from random bytes: binomial noise and uniform public elements.

use super::{NttPoly, Order, Poly};
use crate::pack::Layout;
use crate::secret::Wiped;
use crate::simd::{LANES, Simd, Vector, dispatch, vectors_mut};

impl<const Q: i16, const N: usize> Poly<Q, N> {
    /// Each coefficient is `k` bits of `random` minus the next `k`, for `k ≤ 8` (FIPS 203,
    /// Algorithm 8). Only the start of `random` is used.
    #[inline]
    pub fn narrow_binomial(k: usize, random: &[u8]) -> Self {
        let mut poly = Self::default();
        // The commonest `k` gets code of its own, in which every shift and table is a constant.
        dispatch!(|simd| match k {
            2 => count_bits(simd, 2, random, &mut *poly.0),
            _ => count_bits(simd, k, random, &mut *poly.0),
        });
        poly
    }

    /// The same distribution for `k` a multiple of 8: the ones among `2k` bits, less `k`. Each vector of
    /// coefficients takes the next `k/8` vectors of words from `random`.
    #[inline]
    pub fn wide_binomial(k: usize, mut random: impl FnMut(&mut [u8])) -> Self {
        const RUN: usize = 256;
        assert!(k.is_multiple_of(8) && k <= 24);
        let (mut poly, mut bits) = (Self::default(), Wiped::<u8, { 3 * 2 * RUN }>::default());
        let bits = &mut bits[..k / 8 * 2 * RUN];
        for run in poly.0.chunks_exact_mut(RUN) {
            random(bits);
            dispatch!(|simd| {
                let (mut bits, words) = (bits.as_chunks().0.iter(), k / 8);
                for run in vectors_mut(run) {
                    let mut sum = simd.splat(-(k as i16));
                    for bits in bits.by_ref().take(words) {
                        sum = sum + simd.load_bytes(bits).count_ones();
                    }
                    sum.store(run);
                }
            });
        }
        poly
    }
}

#[inline(always)]
fn count_bits(simd: impl Simd, k: usize, random: &[u8], coefficients: &mut [i16]) {
    Layout::little_endian(2 * k).unpack_mapped(
        simd,
        random,
        coefficients,
        // A subtracted bit is its complement, less one.
        #[inline(always)]
        move |bits| (bits ^ simd.splat(((1 << k) - 1) << k)).count_ones() - simd.splat(k as i16),
    );
}

/// Samples public polynomials by rejection. It has room for twice the values that are wanted, so
/// that it need not look for the end.
#[repr(align(32))]
pub struct Uniform<const N: usize>([[i16; N]; 2]);

impl<const N: usize> Default for Uniform<N> {
    #[inline]
    fn default() -> Self {
        Self([[0; N]; 2])
    }
}

impl<const N: usize> Uniform<N> {
    /// Reads little-endian values of `WIDTH` bits, skips those past the last multiple of `q`, and
    /// takes the others modulo `q`. If `random` runs out, `more` is asked for what follows it.
    ///
    /// Bytes past the last whole vector of `random` are ignored, and a few of them make it faster.
    pub fn fill_vartime<const Q: i16, const WIDTH: usize>(
        &mut self,
        poly: &mut NttPoly<Q, N>,
        order: Order,
        random: &[u8],
        mut more: impl FnMut(&mut [u8]),
    ) {
        let mut count = self.append::<Q, WIDTH>(random, 0);
        while count < N {
            let next = &mut [0; 2 * LANES][..2 * WIDTH];
            more(next);
            count = self.append::<Q, WIDTH>(next, count);
        }
        match order {
            Order::Natural => *poly.0 = self.0[0],
            Order::BitReversed => super::ntt::bit_reverse(&self.0[0], &mut poly.0),
        }
    }

    /// Appends to the `count` values held, and returns the new count.
    fn append<const Q: i16, const WIDTH: usize>(&mut self, random: &[u8], count: usize) -> usize {
        // Where a store goes depends on the data, and later loads may have to wait to learn that.
        // So a group is loaded before any of it is stored.
        const GROUP: usize = 7;
        assert!(count + 8 * random.len() / WIDTH <= 2 * N);
        let kept = self.0.as_flattened_mut();
        dispatch!(|simd| {
            let (mut random, mut count) = (random, count);
            while random.len() >= (GROUP - 1) * 2 * WIDTH + 2 * LANES {
                let mut group = [simd.splat(0); GROUP];
                for (i, values) in group.iter_mut().enumerate() {
                    *values = read::<WIDTH, _>(simd, &random[i * 2 * WIDTH..][..2 * LANES]);
                }
                // One check of the room serves the whole group.
                let (room, mut added) = (&mut kept[count..][..GROUP * LANES], 0);
                for values in group {
                    added += keep::<Q, WIDTH, _>(simd, values, &mut room[added..][..LANES]);
                }
                count += added;
                random = &random[GROUP * 2 * WIDTH..];
            }
            for bytes in random.chunks_exact(2 * WIDTH) {
                count +=
                    keep::<Q, WIDTH, _>(simd, read::<WIDTH, _>(simd, bytes), &mut kept[count..]);
            }
            count
        })
    }
}

/// One vector from the start of `bytes`.
#[inline(always)]
fn read<const WIDTH: usize, S: Simd>(simd: S, bytes: &[u8]) -> S::Vector {
    let mut padded = [0; 2 * LANES];
    let window = match bytes.first_chunk() {
        Some(window) => window,
        None => {
            padded[..bytes.len()].copy_from_slice(bytes);
            &padded
        }
    };
    match WIDTH {
        16 => simd.load_bytes(window),
        _ => simd.unpack(Layout::little_endian(WIDTH), window),
    }
}

#[inline(always)]
fn keep<const Q: i16, const WIDTH: usize, S: Simd>(
    simd: S,
    values: S::Vector,
    room: &mut [i16],
) -> usize {
    let Some(room) = room.first_chunk_mut() else {
        return 0;
    };
    reduce_word::<Q, WIDTH, _>(simd, values)
        .keep_vartime(is_uniform::<Q, WIDTH, _>(simd, values), room)
}

/// −1 where an unsigned value is below the last multiple of `Q` that `WIDTH` bits reach.
#[inline(always)]
fn is_uniform<const Q: i16, const WIDTH: usize, S: Simd>(simd: S, values: S::Vector) -> S::Vector {
    let bound = const { ((1 << WIDTH) / Q as u32 * Q as u32) as i16 };
    // Lanes compare as signed, which matters only if the values reach the top bit.
    let flip = if WIDTH == 16 { i16::MIN } else { 0 };
    simd.splat(bound ^ flip)
        .is_greater(values ^ simd.splat(flip))
}

/// Brings the values that [`is_uniform`] accepts into `[−Q, Q]`.
#[inline(always)]
fn reduce_word<const Q: i16, const WIDTH: usize, S: Simd>(simd: S, values: S::Vector) -> S::Vector {
    if 1 << WIDTH < 2 * Q as u32 {
        return values;
    }
    // The estimate is the true quotient or one below it.
    let estimate = values.mul_high_unsigned(simd.splat(const { (65536 / Q as u32) as i16 }));
    values - estimate * simd.splat(Q) - simd.splat(Q)
}

#[cfg(feature = "study")]
mod network {
    use super::*;
    use crate::simd::select;

    const ROWS: usize = 84;

    impl NttPoly<12289, 1024> {
        /// The size of the input of [`Self::uniform_by_network`].
        pub const NETWORK_BYTES: usize = ROWS * 2 * LANES;

        /// NewHope's sampler for Tor, whose time does not depend on the seed: a sorting network
        /// moves the skipped words to the end of each of 16 columns. `None` if a column runs short.
        pub fn uniform_by_network(random: &[u8; Self::NETWORK_BYTES]) -> Option<Self> {
            let mut poly = Self::default();
            let mut accepted = [0; LANES];
            dispatch!(|simd| {
                let mut rows = [simd.splat(0); ROWS];
                for (row, bytes) in rows.iter_mut().zip(random.as_chunks().0) {
                    *row = simd.load_bytes(bytes);
                }
                for &(i, j) in &GATES {
                    let (a, b) = (rows[usize::from(i)], rows[usize::from(j)]);
                    let stay = is_uniform::<12289, 16, _>(simd, a);
                    (rows[usize::from(i)], rows[usize::from(j)]) =
                        (select(stay, a, b), select(stay, b, a));
                }
                is_uniform::<12289, 16, _>(simd, rows[63]).store(&mut accepted);
                for (&row, entries) in rows.iter().zip(vectors_mut(&mut *poly.0)) {
                    reduce_word::<12289, 16, _>(simd, row).store(entries);
                }
            });
            (accepted == [-1; LANES]).then_some(poly)
        }
    }

    /// Batcher's odd-even merge sort.
    static GATES: [(u8, u8); 904] = {
        let (mut gates, mut count) = ([(0, 0); 904], 0);
        let (mut p, mut k) = (1, 1);
        while p < ROWS {
            let mut i = 0;
            while i + k < ROWS {
                if i / (2 * p) == (i + k) / (2 * p) && (k == p || i / k % 2 == 1) {
                    gates[count] = (i as u8, (i + k) as u8);
                    count += 1;
                }
                i += 1;
            }
            (p, k) = if k == 1 { (2 * p, 2 * p) } else { (p, k / 2) };
        }
        assert!(count == gates.len());
        gates
    };
}
