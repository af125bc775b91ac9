//! Frodo's matrix products and noise, modulo 2¹⁶.
//!
//! Matrices are flat and row by row. A *wide* one is 8 × n and a *tall* one n × 8, with n a multiple
//! of 16.

use crate::aes;
use crate::keccak::{Job, SHAKE128, run_batch};
use crate::pack::Layout;
use crate::secret::{Buffer, Wiped};
use crate::simd::{LANES, Simd, Vector, dispatch, vectors, vectors_mut};

/// The short side of every matrix but `A`.
pub const SHORT: usize = 8;

/// How the public matrix grows from its seed.
#[derive(Clone, Copy, Debug)]
pub enum Generator {
    /// AES-128 of each position.
    Aes,
    /// SHAKE128 of each row number and the seed.
    Shake,
}

/// The public n × n matrix `A`. It is never held whole: four rows are used while still in L1.
pub struct PublicMatrix {
    seed: [u8; 16],
    n: usize,
    cipher: Option<aes::Rows>,
}

impl PublicMatrix {
    /// The matrix for `seed`.
    pub fn new(generator: Generator, seed: [u8; 16], n: usize) -> Self {
        assert!(n.is_multiple_of(LANES));
        let cipher = matches!(generator, Generator::Aes).then(|| aes::Rows::new(&seed, n));
        Self { seed, n, cipher }
    }

    /// Adds `A·S` to the tall `sum`, given the wide transpose of `S`.
    pub fn add_right_product(&self, s_transposed: &[i16], sum: &mut [i16]) {
        assert!(s_transposed.len() == SHORT * self.n && sum.len() == SHORT * self.n);
        self.for_each_band(|first, band| {
            dispatch!(|simd| add_band_times_tall(
                simd,
                band,
                s_transposed,
                &mut sum[first * SHORT..]
            ));
        });
    }

    /// Adds `S·A` to `sum`. Both are wide.
    pub fn add_left_product(&self, s: &[i16], sum: &mut [i16]) {
        assert!(s.len() == SHORT * self.n && sum.len() == SHORT * self.n);
        self.for_each_band(|first, band| {
            dispatch!(|simd| add_wide_times_band(simd, &s[first..], band, sum));
        });
    }

    fn for_each_band(&self, mut consume: impl FnMut(usize, Band)) {
        let mut buffer = Buffer::<u8>::zeroed(BAND * 2 * self.n);
        let mut rest = &mut *buffer;
        let mut rows: [_; BAND] =
            core::array::from_fn(|_| rest.split_off_mut(..2 * self.n).unwrap_or_default());
        for first in (0..self.n).step_by(BAND) {
            let band = rows.each_mut().map(|row| &mut **row);
            if let Some(cipher) = &self.cipher {
                cipher.generate(first, band);
            } else {
                let numbers: [_; BAND] =
                    core::array::from_fn(|i| ((first + i) as u16).to_le_bytes());
                let mut numbers = numbers.iter().map(|number| &number[..]);
                run_batch(&mut band.map(|row| {
                    Job::new(
                        SHAKE128,
                        [numbers.next().unwrap_or_default(), &self.seed],
                        row,
                    )
                }));
            }
            consume(first, rows.each_ref().map(|row| row.as_chunks().0));
        }
    }
}

/// Adds `wide·tall` to the 8 × 8 `sum`.
pub fn add_product(wide: &[i16], tall: &[i16], sum: &mut [i16]) {
    add_product_transposed(wide, &transposed(tall), sum);
}

/// Adds `a·bᵀ` to the 8 × 8 `sum`. Both are wide.
pub fn add_product_transposed(a: &[i16], b: &[i16], sum: &mut [i16]) {
    assert!(a.len() == b.len() && sum.len() == SHORT * SHORT);
    let (a, b, len) = (vectors(a), vectors(b), a.len() / SHORT / LANES);
    dispatch!(|simd| {
        for (i, sum) in sum.chunks_exact_mut(SHORT).enumerate() {
            let mut dots = [simd.splat(0); SHORT];
            for (j, dot) in dots.iter_mut().enumerate() {
                for (a, b) in a[i * len..][..len].iter().zip(&b[j * len..]) {
                    *dot = *dot + simd.load(a) * simd.load(b);
                }
            }
            for (sum, dot) in sum.iter_mut().zip(Vector::sums(dots)) {
                *sum = sum.wrapping_add(dot);
            }
        }
    });
}

/// The wide transpose of `tall`.
pub fn transposed(tall: &[i16]) -> Buffer<i16> {
    let (rows, mut wide) = (tall.as_chunks::<SHORT>().0, Buffer::zeroed(tall.len()));
    for j in 0..SHORT {
        for (entry, row) in wide[j * rows.len()..].iter_mut().zip(rows) {
            *entry = row[j];
        }
    }
    wide
}

/// The `len` entries in `bytes`.
pub fn unpacked(layout: Layout, bytes: &[u8], len: usize) -> Buffer<i16> {
    let mut entries = Buffer::zeroed(len);
    layout.unpack(bytes, &mut entries);
    entries
}

/// `len` samples, each from a little-endian word that `random` supplies. Its top 15 bits pick the
/// magnitude, as the number of entries of `cdf` below them, and its low bit picks the sign.
pub fn noise(cdf: &[i16], len: usize, mut random: impl FnMut(&mut [u8])) -> Buffer<i16> {
    let (mut samples, mut words) = (Buffer::zeroed(len), Wiped::<u8, 2048>::default());
    for samples in samples.chunks_mut(words.len() / 2) {
        let words = &mut words[..2 * samples.len()];
        random(words);
        sample(cdf, words, samples);
    }
    samples
}

fn sample(cdf: &[i16], random: &[u8], samples: &mut [i16]) {
    assert_eq!(random.len(), 2 * samples.len());
    dispatch!(|simd| {
        for (random, samples) in random.as_chunks().0.iter().zip(vectors_mut(samples)) {
            let word = simd.load_bytes(random);
            let (level, sign) = (word >> 1, (word << 15).is_negative());
            let mut magnitude = simd.splat(0);
            for &threshold in cdf {
                magnitude = magnitude - level.is_greater(simd.splat(threshold));
            }
            ((magnitude ^ sign) - sign).store(samples);
        }
    });
}

const BAND: usize = 4;

/// Consecutive rows of `A`, as little-endian words.
type Band<'a> = [&'a [[u8; 2 * LANES]]; BAND];

// Both products work on four rows of `A` and two of `S` at once. That is eight multiplications for
// six loads, which keeps the multipliers busier than the load ports.

#[inline(always)]
fn add_band_times_tall<S: Simd>(simd: S, band: Band, s_transposed: &[i16], sum: &mut [i16]) {
    let len = band[0].len();
    let band = [band[0], &band[1][..len], &band[2][..len], &band[3][..len]];
    for pair in (0..SHORT).step_by(2) {
        let s = &vectors(s_transposed)[pair * len..];
        let (s0, s1) = (&s[..len], &s[len..][..len]);
        let mut dots = [simd.splat(0); 2 * BAND];
        for k in 0..len {
            let (s0, s1) = (simd.load(&s0[k]), simd.load(&s1[k]));
            for i in 0..BAND {
                let a = simd.load_bytes(&band[i][k]);
                dots[2 * i] = dots[2 * i] + a * s0;
                dots[2 * i + 1] = dots[2 * i + 1] + a * s1;
            }
        }
        for (index, dot) in S::Vector::sums(dots).into_iter().enumerate() {
            let sum = &mut sum[index / 2 * SHORT + pair + index % 2];
            *sum = sum.wrapping_add(dot);
        }
    }
}

/// `s` starts at the column that meets the band's first row.
#[inline(always)]
fn add_wide_times_band(simd: impl Simd, s: &[i16], band: Band, sum: &mut [i16]) {
    let len = band[0].len();
    let band = [band[0], &band[1][..len], &band[2][..len], &band[3][..len]];
    for pair in (0..SHORT).step_by(2) {
        let mut factors = [[simd.splat(0); 2]; BAND];
        for (i, factors) in factors.iter_mut().enumerate() {
            let at = pair * len * LANES + i;
            *factors = [simd.splat(s[at]), simd.splat(s[at + len * LANES])];
        }
        let (sum0, sum1) = vectors_mut(sum)[pair * len..].split_at_mut(len);
        let sum1 = &mut sum1[..len];
        for k in 0..len {
            let (mut total0, mut total1) = (simd.load(&sum0[k]), simd.load(&sum1[k]));
            for i in 0..BAND {
                let a = simd.load_bytes(&band[i][k]);
                total0 = total0 + a * factors[i][0];
                total1 = total1 + a * factors[i][1];
            }
            total0.store(&mut sum0[k]);
            total1.store(&mut sum1[k]);
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::{for_all, on_each_backend, words};

    /// `sum + a·b`, where `a` has `inner` columns.
    fn schoolbook(a: &[i16], b: &[i16], inner: usize, sum: &[i16]) -> Vec<i16> {
        let columns = b.len() / inner;
        let entry = |(at, &start): (usize, &i16)| {
            let terms = (0..inner)
                .map(|k| a[at / columns * inner + k].wrapping_mul(b[k * columns + at % columns]));
            terms.fold(start, i16::wrapping_add)
        };
        sum.iter().enumerate().map(entry).collect()
    }

    #[test]
    fn products_match_the_schoolbook() {
        const N: usize = 48;
        for_all(
            16,
            (any::<[u8; 16]>(), words(SHORT * N), words(SHORT * N)),
            |(seed, s, e)| {
                let s_transposed = transposed(&s);
                for generator in [Generator::Aes, Generator::Shake] {
                    let (matrix, mut a) = (PublicMatrix::new(generator, seed, N), Vec::new());
                    matrix.for_each_band(|_, band| {
                        a.extend(
                            band.concat()
                                .as_flattened()
                                .as_chunks()
                                .0
                                .iter()
                                .copied()
                                .map(i16::from_le_bytes),
                        );
                    });
                    let (mut right, mut left) = (e.clone(), e.clone());
                    matrix.add_right_product(&s_transposed, &mut right);
                    assert_eq!(right, schoolbook(&a, &s, N, &e));
                    matrix.add_left_product(&s, &mut left);
                    assert_eq!(left, schoolbook(&s, &a, N, &e));
                }
                let mut small = e[..64].to_vec();
                add_product(&e, &s, &mut small);
                assert_eq!(small, schoolbook(&e, &s, N, &e[..64]));
            },
        );
    }

    #[test]
    #[cfg(not(miri))]
    fn every_word_gives_its_sample() {
        let cdf = [0, 9142, 23462, 32766];
        let random: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
        on_each_backend(|| {
            let mut samples = vec![0; 1 << 16];
            sample(&cdf, &random, &mut samples);
            for (word, &sample) in samples.iter().enumerate() {
                let magnitude = cdf
                    .iter()
                    .filter(|&&threshold| (threshold as usize) < word / 2)
                    .count() as i16;
                assert_eq!(sample, if word % 2 == 1 { -magnitude } else { magnitude });
            }
        });
    }
}
