//! The draft's `SampleMatrix`, on a SHAKE stream that other hashes can ride beside.

use alloc::vec::Vec;

use latkex_arith::keccak::{Job, Reader, Sponge, run_batch};
use latkex_arith::matrix;
use latkex_arith::secret::{Buffer, Wiped};

use super::Size;

/// Draws noise from one stream, in the order in which it is asked for.
pub(super) struct Sampler {
    cdf: &'static [i16],
    stream: Reader,
    words: Wiped<u8, { 2 * Self::PIECE }>,
}

/// Input on its way into a sponge, in a Keccak lane that the noise leaves free.
pub(super) struct Rider<'a> {
    sponge: &'a mut Sponge,
    input: &'a [u8],
}

impl Sampler {
    /// Entries a batch: eight blocks of SHAKE256, and a whole number of vectors.
    pub(super) const PIECE: usize = 544;

    pub(super) fn new(size: &Size, domain: u8, seed_se: &[u8]) -> Self {
        Self {
            cdf: size.cdf,
            stream: size.xof.reader(&[&[domain], seed_se]),
            words: Wiped::default(),
        }
    }

    /// The next `len` samples.
    pub(super) fn matrix(&mut self, len: usize, riders: &mut [Rider]) -> Buffer<i16> {
        let mut entries = Buffer::zeroed(len);
        for piece in entries.chunks_mut(Self::PIECE) {
            self.add(piece, riders);
        }
        entries
    }

    /// Adds the next samples to at most [`Self::PIECE`] entries. Each rider goes a piece further.
    pub(super) fn add(&mut self, entries: &mut [i16], riders: &mut [Rider]) {
        let words = &mut self.words[..2 * entries.len()];
        let mut jobs = Vec::with_capacity(1 + riders.len());
        jobs.push(Job::read(&mut self.stream, words));
        for Rider { sponge, input } in riders {
            let piece;
            (piece, *input) = input.split_at(input.len().min(2 * Self::PIECE));
            jobs.push(Job::absorb(sponge, piece));
        }
        run_batch(&mut jobs);
        matrix::add_noise(self.cdf, words, entries);
    }
}

impl<'a> Rider<'a> {
    pub(super) fn new(sponge: &'a mut Sponge, input: &'a [u8]) -> Self {
        Self { sponge, input }
    }

    /// Absorbs whatever is left.
    pub(super) fn finish(&mut self) {
        self.sponge.absorb(core::mem::take(&mut self.input));
    }
}
