//! Frodo's matrix products and noise, modulo 2¹⁶.
//!
//! Matrices are flat and row by row. A *wide* one is 8 × n and a *tall* one n × 8, with n a multiple
//! of 16.

use crate::pack::Layout;
use crate::secret::{Buffer, Wiped};
use crate::simd::{LANES, Simd, Vector, dispatch, vectors, vectors_mut};

mod public;
#[cfg(feature = "study")]
mod stored;

pub use public::{Generator, PublicMatrix};
#[cfg(feature = "study")]
pub use stored::{StoredMatrix, generate_and_discard};

/// The short side of every matrix but `A`.
pub const SHORT: usize = 8;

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
    let (n, mut wide) = (tall.len() / SHORT, Buffer::zeroed(tall.len()));
    assert!(n.is_multiple_of(LANES));
    dispatch!(|simd| {
        for (index, rows) in tall.as_chunks::<{ LANES * SHORT }>().0.iter().enumerate() {
            // Each vector starts with one row. What follows it goes to the half that is dropped.
            let mut padded = [0; LANES * SHORT + SHORT];
            padded[..rows.len()].copy_from_slice(rows);
            let mut tile = [simd.splat(0); LANES];
            for (i, vector) in tile.iter_mut().enumerate() {
                *vector = simd.load(&vectors(&padded[i * SHORT..][..LANES])[0]);
            }
            for (j, column) in Vector::transpose(tile)[..SHORT].iter().enumerate() {
                column.store(&mut vectors_mut(&mut wide[j * n..])[index]);
            }
        }
    });
    wide
}

/// The `len` entries in `bytes`.
pub fn unpacked(layout: Layout, bytes: &[u8], len: usize) -> Buffer<i16> {
    let mut entries = Buffer::zeroed(len);
    layout.unpack(bytes, &mut entries);
    entries
}

/// `len` samples of [`add_noise`], from the bytes that `random` supplies.
pub fn noise(cdf: &[i16], len: usize, mut random: impl FnMut(&mut [u8])) -> Buffer<i16> {
    let (mut samples, mut words) = (Buffer::zeroed(len), Wiped::<u8, 2048>::default());
    for samples in samples.chunks_mut(words.len() / 2) {
        let words = &mut words[..2 * samples.len()];
        random(words);
        add_noise(cdf, words, samples);
    }
    samples
}

/// Adds a sample within `±cdf.len()` to each entry, from a little-endian word of `random`. Its top 15
/// bits pick the magnitude, as the number of entries of `cdf` below them, and its low bit the sign.
pub fn add_noise(cdf: &[i16], random: &[u8], samples: &mut [i16]) {
    assert_eq!(random.len(), 2 * samples.len());
    dispatch!(|simd| {
        for (random, samples) in random.as_chunks().0.iter().zip(vectors_mut(samples)) {
            let word = simd.load_bytes(random);
            let (level, sign) = (word >> 1, (word << 15).is_negative());
            let mut magnitude = simd.splat(0);
            for &threshold in cdf {
                magnitude = magnitude - level.is_greater(simd.splat(threshold));
            }
            (simd.load(samples) + (magnitude ^ sign) - sign).store(samples);
        }
    });
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use aes::cipher::{BlockCipherEncrypt, KeyInit};
    use proptest::prelude::*;
    use shake::digest::ExtendableOutput;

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

    /// `A` by the draft's definition, from outside libraries.
    fn plain_matrix(generator: Generator, seed: [u8; 16], n: usize) -> Vec<i16> {
        let (mut bytes, cipher) = (vec![0; 2 * n * n], aes::Aes128Enc::new(&seed.into()));
        for (row, i) in bytes.chunks_mut(2 * n).zip(0u16..) {
            match generator {
                Generator::Shake => {
                    shake::Shake128::digest_xof([&i.to_le_bytes()[..], &seed].concat(), row)
                }
                Generator::Aes => {
                    for (block, j) in row.as_chunks_mut().0.iter_mut().zip((0..).step_by(8)) {
                        *block = (u128::from(i) | j << 16).to_le_bytes();
                        cipher.encrypt_block(block.into());
                    }
                }
            }
        }
        let words = bytes.as_chunks().0.iter();
        words.copied().map(i16::from_le_bytes).collect()
    }

    #[test]
    fn products_match_the_schoolbook() {
        const MOST: usize = SHORT * 19 * LANES;
        let inputs = (
            any::<[u8; 16]>(),
            1..=19usize,
            any::<bool>(),
            words(MOST),
            words(MOST),
        );
        for_all(48, inputs, |(seed, vectors, small, s, e)| {
            let (n, bound) = (LANES * vectors, if small { 127 } else { 1 << 15 });
            let s: Vec<i16> = s[..SHORT * n]
                .iter()
                .map(|&s| if small { s % 128 } else { s })
                .collect();
            let e = &e[..SHORT * n];
            for generator in [Generator::Aes, Generator::Shake] {
                let matrix = PublicMatrix::new(generator, seed, n).for_secrets_within(bound);
                let a = plain_matrix(generator, seed, n);
                let (mut right, mut left) = (e.to_vec(), e.to_vec());
                matrix.add_right_product(&transposed(&s), &mut right);
                assert_eq!(right, schoolbook(&a, &s, n, e));
                matrix.add_left_product(&s, &mut left);
                assert_eq!(left, schoolbook(&s, &a, n, e));
            }
            let mut square = e[..64].to_vec();
            add_product(e, &s, &mut square);
            assert_eq!(square, schoolbook(e, &s, n, &e[..64]));
        });
    }

    #[test]
    #[cfg(not(miri))]
    fn every_word_gives_its_sample() {
        let cdf = [0, 9142, 23462, 32766];
        let random: Vec<u8> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
        on_each_backend(|| {
            let mut samples = vec![0; 1 << 16];
            add_noise(&cdf, &random, &mut samples);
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
