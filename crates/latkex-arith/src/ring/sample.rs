//! Polynomials from random bytes: binomial noise and uniform public elements.

use super::{NttPoly, Order, Poly};
use crate::pack::Layout;
use crate::secret::Wiped;
use crate::simd::{LANES, Simd, Vector, dispatch, vectors_mut};

impl<const Q: i16, const N: usize> Poly<Q, N> {
    /// Each coefficient is `k` bits of `random` minus the next `k`, for `k ≤ 8` (FIPS 203,
    /// Algorithm 8).
    pub fn narrow_binomial(k: usize, random: &[u8]) -> Self {
        let mut poly = Self::default();
        Layout::little_endian(2 * k).unpack(random, &mut *poly.0);
        dispatch!(|simd| {
            for bits in vectors_mut(&mut *poly.0) {
                // A subtracted bit is its complement, less one.
                let complemented = simd.load(bits) ^ simd.splat(((1 << k) - 1) << k);
                (complemented.count_ones() - simd.splat(k as i16)).store(bits);
            }
        });
        poly
    }

    /// The same distribution for `k` a multiple of 8: the ones among `2k` bits, less `k`. The
    /// coefficients take one word from each run of `2N` bytes of `random`.
    pub fn wide_binomial(k: usize, random: &[u8]) -> Self {
        assert!(k.is_multiple_of(8) && random.len() == N * k / 4);
        let mut poly = Self(Wiped([-(k as i16); N]));
        dispatch!(|simd| {
            for run in random.chunks_exact(2 * N) {
                for (sum, bits) in vectors_mut(&mut *poly.0).iter_mut().zip(run.as_chunks().0) {
                    (simd.load(sum) + simd.load_bytes(bits).count_ones()).store(sum);
                }
            }
        });
        poly
    }
}

impl<const Q: i16, const N: usize> NttPoly<Q, N> {
    /// Reads little-endian values of `WIDTH` bits, skips those past the last multiple of `q`, and
    /// takes the others modulo `q`. If `random` runs out, `more` is asked for what follows it.
    pub fn uniform_vartime<const WIDTH: usize>(
        order: Order,
        random: &[u8],
        mut more: impl FnMut(&mut [u8]),
    ) -> Self {
        // One vector of slack, since rejection writes whole vectors.
        let mut kept = [[0; N]; 2];
        let kept = &mut kept.as_flattened_mut()[..N + LANES];
        let mut count = keep_uniform::<Q, WIDTH>(random, kept, 0);
        while count < N {
            let next = &mut [0; 2 * LANES][..2 * WIDTH];
            more(next);
            count = keep_uniform::<Q, WIDTH>(next, kept, count);
        }
        let mut entries = Wiped::default();
        entries.copy_from_slice(&kept[..N]);
        Self(order.apply(entries))
    }
}

/// Appends to the `count` values in `kept`, until less than a vector of room is left.
fn keep_uniform<const Q: i16, const WIDTH: usize>(
    random: &[u8],
    kept: &mut [i16],
    count: usize,
) -> usize {
    assert!(random.len().is_multiple_of(2 * WIDTH));
    dispatch!(|simd| {
        let (mut random, mut count) = (random, count);
        while let (false, Some(room)) = (random.is_empty(), kept[count..].first_chunk_mut()) {
            let mut padded = [0; 2 * LANES];
            let window = match random.first_chunk() {
                Some(window) => window,
                None => {
                    padded[..2 * WIDTH].copy_from_slice(&random[..2 * WIDTH]);
                    &padded
                }
            };
            let values = match WIDTH {
                16 => simd.load_bytes(window),
                _ => simd.unpack(Layout::little_endian(WIDTH), window),
            };
            count += reduce_word::<Q, WIDTH, _>(simd, values)
                .keep_vartime(is_uniform::<Q, WIDTH, _>(simd, values), room);
            random = &random[2 * WIDTH..];
        }
        count
    })
}

/// −1 where an unsigned value is below the last multiple of `Q` that `WIDTH` bits reach.
#[inline(always)]
fn is_uniform<const Q: i16, const WIDTH: usize, S: Simd>(simd: S, values: S::Vector) -> S::Vector {
    let bound = const { ((1 << WIDTH) / Q as u32 * Q as u32) as i16 };
    simd.splat(bound ^ i16::MIN)
        .is_greater(values ^ simd.splat(i16::MIN))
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
