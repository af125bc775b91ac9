//! ML-KEM's matrix and noise, from their seeds.
//!
//! Each comes in two steps, hashing and sampling, so that a caller can put every hash of an
//! operation into one batch and keep the Keccak lanes full.

use alloc::vec::Vec;
use core::ops::Range;

use latkex_arith::keccak::{Job, SHAKE128, SHAKE256, run_batch};
use latkex_arith::ring::{Order::BitReversed, Uniform};
use latkex_arith::secret::Wiped;

use super::{ETA2, MlKem, N, Poly, Q, Unwiped};

/// Runs the jobs, which should come longest first.
#[inline]
pub(super) fn hash_all<'a>(jobs: impl Iterator<Item = Job<'a>>) {
    let mut list = Vec::with_capacity(jobs.size_hint().0);
    jobs.for_each(|job| list.push(job));
    run_batch(&mut list);
}

/// The start of the XOF's output for each entry of `Â`, row by row.
pub(super) struct MatrixBytes<'a, const K: usize> {
    rho: &'a [u8],
    entries: [[[u8; USUAL + SPARE]; K]; K],
    sampler: Uniform<N>,
}

/// Three blocks serve 99 % of entries.
const USUAL: usize = 3 * 168;
/// Lets the sampler load whole vectors to the end.
const SPARE: usize = 8;

impl<'a, const K: usize> MatrixBytes<'a, K> {
    #[inline]
    pub(super) fn new(rho: &'a [u8]) -> Self {
        Self {
            rho,
            entries: [[[0; USUAL + SPARE]; K]; K],
            sampler: Uniform::default(),
        }
    }

    /// `XOF(ρ ‖ j ‖ i)` for the given entries.
    pub(super) fn jobs(&mut self, entries: Range<usize>) -> impl Iterator<Item = Job<'_>> {
        let (rho, outputs) = (
            self.rho,
            &mut self.entries.as_flattened_mut()[entries.clone()],
        );
        entries.zip(outputs).map(move |(entry, bytes)| {
            Job::new(SHAKE128, [rho, Self::position(entry)], &mut bytes[..USUAL])
        })
    }

    /// Algorithm 7, `SampleNTT`, for the entries from `first` on, whose jobs must have run. Their
    /// values are in `[0, q)`. The time depends on `ρ`, which is public.
    pub(super) fn sample(&mut self, first: usize, a: &mut [Unwiped]) {
        for (entry, a) in (first..).zip(a) {
            // A job keeps no state, so the rare entry that runs short starts its stream again.
            let mut reader = None;
            let resume = || {
                let mut reader = SHAKE128.reader(&[self.rho, Self::position(entry)]);
                reader.read(&mut [0; USUAL]);
                reader
            };
            let more = |more: &mut [u8]| reader.get_or_insert_with(resume).read(more);
            let bytes = &self.entries.as_flattened()[entry];
            self.sampler
                .fill_vartime::<Q, 12>(a, BitReversed, bytes, more);
        }
    }

    /// The bytes `j, i` that select entry `i, j`.
    fn position(entry: usize) -> &'static [u8] {
        const fn row(i: u8) -> [[u8; 2]; 4] {
            [[0, i], [1, i], [2, i], [3, i]]
        }
        static POSITIONS: [[[u8; 2]; 4]; 4] = [row(0), row(1), row(2), row(3)];
        &POSITIONS[entry / K][entry % K]
    }
}

/// The PRF's output for each noise polynomial of one operation.
#[derive(Default)]
pub(super) struct NoiseBytes<const K: usize>(Wiped<u8, { 9 * 64 * 2 }>);

impl<const K: usize> NoiseBytes<K> {
    const STRIDE: usize = 64 * MlKem::<K>::ETA1;

    /// For `s` and `e`.
    pub(super) fn key_jobs<'a>(&'a mut self, sigma: &'a [u8]) -> impl Iterator<Item = Job<'a>> {
        self.jobs(sigma, 2 * K, 2 * K)
    }

    /// For `y`, `e₁` and `e₂`.
    pub(super) fn encryption_jobs<'a>(&'a mut self, r: &'a [u8]) -> impl Iterator<Item = Job<'a>> {
        self.jobs(r, K, 2 * K + 1)
    }

    /// Algorithm 8, `SamplePolyCBD`, of `PRF(seed, index)`: coefficients within `±eta`.
    #[inline]
    pub(super) fn sample(&self, index: usize, eta: usize) -> Poly {
        Poly::narrow_binomial(eta, &self.0[index * Self::STRIDE..])
    }

    /// The first `wide` of `count` polynomials take η₁, and the others η₂.
    fn jobs<'a>(
        &'a mut self,
        seed: &'a [u8],
        wide: usize,
        count: usize,
    ) -> impl Iterator<Item = Job<'a>> {
        static COUNTERS: [u8; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        // Not `chunks_mut`, whose length is a division that the check for divisions would find.
        let mut rest = &mut self.0[..];
        (0..count).map(move |i| {
            let bytes = rest.split_off_mut(..Self::STRIDE).unwrap_or_default();
            let eta = if i < wide { MlKem::<K>::ETA1 } else { ETA2 };
            Job::new(SHAKE256, [seed, &COUNTERS[i..=i]], &mut bytes[..64 * eta])
        })
    }
}
