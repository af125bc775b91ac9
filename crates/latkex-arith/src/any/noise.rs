//! Noise from any table or binomial.

use alloc::vec::Vec;

use crate::matrix;
use crate::secret::Buffer;
use crate::simd::{LANES, dispatch};

/// A distribution that is symmetric about zero.
#[derive(Clone, Debug)]
pub struct Sampler(Method);

#[derive(Clone, Debug)]
enum Method {
    Binomial(usize),
    /// The thresholds of [`matrix::noise`].
    Short(Vec<i16>),
    /// The magnitude is the number of these that a uniform 63-bit value reaches.
    Long(Vec<u64>),
}

impl Sampler {
    /// `ψk`, from the words that `Poly::wide_binomial` would take.
    pub fn binomial(k: usize) -> Self {
        Self(Method::Binomial(k))
    }

    /// From the weights of 0, ±1, ±2, …, not all zero. A sample takes 16 bits if those give the
    /// chances exactly; otherwise 64, and each chance is right to within 2⁻⁶³.
    pub fn table(weights: &[u32]) -> Self {
        let mut total = 0;
        let sums = weights.iter().enumerate().map(|(x, &weight)| {
            total += u128::from(weight) << u32::from(x > 0);
            total
        });
        let mut sums: Vec<_> = sums.collect();
        sums.retain(|&sum| sum < total);
        Self(if sums.iter().all(|sum| (sum << 15) % total == 0) {
            Method::Short((sums.iter().map(|sum| ((sum << 15) / total) as i16 - 1)).collect())
        } else {
            Method::Long((sums.iter().map(|sum| ((sum << 63) / total) as u64)).collect())
        })
    }

    /// No sample has a larger magnitude.
    pub fn bound(&self) -> usize {
        match &self.0 {
            Method::Binomial(k) => *k,
            Method::Short(thresholds) => thresholds.len(),
            Method::Long(thresholds) => thresholds.len(),
        }
    }

    /// `len` samples from the bytes that `random` supplies.
    pub fn draw(&self, len: usize, random: impl FnMut(&mut [u8])) -> Buffer<i32> {
        let mut samples = Buffer::zeroed(len);
        match &self.0 {
            Method::Binomial(k) => count_bits(*k, &mut samples, random),
            Method::Short(thresholds) => {
                let narrow = matrix::noise(thresholds, len.next_multiple_of(LANES), random);
                for (sample, &narrow) in samples.iter_mut().zip(narrow.iter()) {
                    *sample = narrow.into();
                }
            }
            Method::Long(thresholds) => scan(thresholds, &mut samples, random),
        }
        samples
    }
}

/// Samples whose random bytes are held at once.
const RUN: usize = 256;

/// The ones among `2k` bits, less `k`. Each 16 samples take `⌈k/8⌉` times 16 words.
fn count_bits(k: usize, samples: &mut [i32], mut random: impl FnMut(&mut [u8])) {
    let depth = k.div_ceil(8);
    let mut words = Buffer::<[u8; 2]>::zeroed(RUN * depth);
    for run in samples.chunks_mut(RUN) {
        let words = &mut words[..run.len().next_multiple_of(LANES) * depth];
        random(words.as_flattened_mut());
        dispatch!(
            |_| for (samples, words) in run.chunks_mut(LANES).zip(words.chunks(LANES * depth)) {
                let mut sums = [-(k as i16); LANES];
                for (i, words) in words.as_chunks::<LANES>().0.iter().enumerate() {
                    let mask = u16::MAX >> (16 * (i + 1)).saturating_sub(2 * k);
                    for (sum, &word) in sums.iter_mut().zip(words) {
                        *sum =
                            sum.wrapping_add((u16::from_le_bytes(word) & mask).count_ones() as i16);
                    }
                }
                for (sample, sum) in samples.iter_mut().zip(sums) {
                    *sample = sum.into();
                }
            }
        );
    }
}

/// A word's low bit is the sign, and the rest meets every threshold.
fn scan(thresholds: &[u64], samples: &mut [i32], mut random: impl FnMut(&mut [u8])) {
    let mut words = Buffer::<[u8; 8]>::zeroed(RUN);
    for run in samples.chunks_mut(RUN) {
        let words = &mut words[..run.len()];
        random(words.as_flattened_mut());
        dispatch!(|_| {
            for &threshold in thresholds {
                for (magnitude, &word) in run.iter_mut().zip(&*words) {
                    let below = (u64::from_le_bytes(word) >> 1).wrapping_sub(threshold) >> 63;
                    *magnitude = magnitude.wrapping_add(below as i32 ^ 1);
                }
            }
            for (sample, word) in run.iter_mut().zip(&*words) {
                let negative = i32::from(word[0] & 1);
                *sample = (*sample ^ -negative) + negative;
            }
        });
    }
}
