//! Counting the running totals that a uniform number reaches.

use alloc::vec;
use alloc::vec::Vec;

use super::{Coins, Density, Sigma, VartimeSampler, with_sign};
use crate::aes::Stream;
use crate::secret::Wiped;
use crate::simd::dispatch;

/// The constant-time sampler. Its table takes 16 bytes for each magnitude.
pub struct InverseCdf(pub(super) Vec<u128>);

impl InverseCdf {
    /// Builds the table for `sigma`.
    pub fn new(sigma: Sigma) -> Self {
        let mut totals = vec![0; sigma.bound() as usize + 1];
        accumulate(sigma, &mut totals);
        totals.pop();
        Self(totals)
    }

    /// Reads the whole table for each sample. The count must be a multiple of 16.
    pub fn fill(&self, stream: &mut Stream, samples: &mut [i32]) {
        scan(&self.0, stream, samples);
    }
}

/// The same samples by binary search.
impl VartimeSampler for InverseCdf {
    fn sample_vartime(&self, coins: &mut Coins) -> i32 {
        let drawn = coins.double_word();
        let magnitude = self.0.partition_point(|&total| total <= drawn >> 1);
        with_sign(magnitude as i32, drawn as i32 & 1)
    }
}

/// [`InverseCdf`] for `σ ≤ 3.6`, with a table that the compiler builds.
pub struct NarrowCdf {
    sigma: Sigma,
    totals: [u128; 48],
}

impl NarrowCdf {
    /// The sampler for `sigma`.
    pub const fn new(sigma: Sigma) -> Self {
        let mut totals = [0; 48];
        accumulate(sigma, totals.split_at_mut(sigma.bound() as usize + 1).0);
        Self { sigma, totals }
    }

    /// Its standard deviation.
    pub const fn sigma(&self) -> Sigma {
        self.sigma
    }

    /// As [`InverseCdf::fill`].
    pub fn fill(&self, stream: &mut Stream, samples: &mut [i32]) {
        scan(&self.totals[..self.sigma.bound() as usize], stream, samples);
    }
}

const fn accumulate(sigma: Sigma, totals: &mut [u128]) {
    Density::new(sigma).tabulate(totals);
    let mut x = 1;
    while x < totals.len() {
        totals[x] += totals[x - 1];
        x += 1;
    }
}

/// Samples that share one pass over the table.
const BATCH: usize = 16;

/// A sample takes a 128-bit little-endian number: bit 0 is its sign, and the rest meets the table.
fn scan(totals: &[u128], stream: &mut Stream, samples: &mut [i32]) {
    assert!(samples.len().is_multiple_of(BATCH));
    let mut random = Wiped::<[u8; 16], 128>::default();
    for samples in samples.chunks_mut(random.len()) {
        let random = &mut random[..samples.len()];
        stream.fill(random.as_flattened_mut());
        let batches = samples
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(random.as_chunks().0);
        dispatch!(|_| for (samples, random) in batches {
            scan_batch(totals, random, samples);
        });
    }
}

/// Subtracts in two limbs, which vectorises. Both numbers are below 2¹²⁷, so the sign tells.
#[inline(always)]
pub(super) fn scan_batch(totals: &[u128], random: &[[u8; 16]; BATCH], samples: &mut [i32; BATCH]) {
    let (mut high, mut low, mut above) = ([0; BATCH], [0; BATCH], [0u64; BATCH]);
    for i in 0..BATCH {
        let drawn = u128::from_le_bytes(random[i]) >> 1;
        (high[i], low[i]) = ((drawn >> 64) as u64, drawn as u64);
    }
    for &total in totals {
        let (total_high, total_low) = ((total >> 64) as u64, total as u64);
        for i in 0..BATCH {
            let borrow = u64::from(low[i] < total_low);
            above[i] += high[i].wrapping_sub(total_high).wrapping_sub(borrow) >> 63;
        }
    }
    for i in 0..BATCH {
        let magnitude = totals.len() as u64 - above[i];
        samples[i] = with_sign(magnitude as i32, i32::from(random[i][0] & 1));
    }
}
