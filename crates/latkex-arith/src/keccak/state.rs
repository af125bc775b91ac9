//! Moves bytes into and out of the lanes of Keccak states.

use core::ops::Range;

use crate::secret::wipe;
use crate::simd::keccak::{Permute, States};
use crate::simd::with_token;

/// States that are wiped on drop.
#[derive(Clone)]
pub(super) struct State<const LANES: usize>(pub(super) States<LANES>);

impl State<1> {
    pub(super) fn permute(&mut self) {
        with_token!(|cpu| cpu.permute(&mut self.0));
    }
}

impl<const LANES: usize> State<LANES> {
    /// XORs the front of `input` into the bytes `room` of a lane, and returns how many it took.
    #[inline(always)]
    pub(super) fn absorb(&mut self, lane: usize, room: Range<usize>, input: &mut &[u8]) -> usize {
        let taken;
        (taken, *input) = input.split_at(room.len().min(input.len()));
        let (head, aligned) = taken.split_at(taken.len().min(room.start.wrapping_neg() % 8));
        let (words, tail) = aligned.as_chunks();
        for (i, &byte) in head.iter().enumerate() {
            self.xor_byte(lane, room.start + i, byte);
        }
        for (state, &word) in self.0.0[room.start.div_ceil(8)..].iter_mut().zip(words) {
            state[lane] ^= u64::from_le_bytes(word);
        }
        for (i, &byte) in tail.iter().enumerate() {
            self.xor_byte(lane, room.start + taken.len() - tail.len() + i, byte);
        }
        taken.len()
    }

    /// Copies the bytes `ready` of a lane to the front of `output`, and returns how many it gave.
    #[inline(always)]
    pub(super) fn squeeze(
        &self,
        lane: usize,
        ready: Range<usize>,
        output: &mut &mut [u8],
    ) -> usize {
        let count = ready.len().min(output.len());
        let given;
        (given, *output) = core::mem::take(output).split_at_mut(count);
        let (head, aligned) = given.split_at_mut(count.min(ready.start.wrapping_neg() % 8));
        let (words, tail) = aligned.as_chunks_mut();
        for (i, byte) in head.iter_mut().enumerate() {
            *byte = self.byte(lane, ready.start + i);
        }
        for (state, word) in self.0.0[ready.start.div_ceil(8)..].iter().zip(words) {
            *word = state[lane].to_le_bytes();
        }
        let tail_start = ready.start + count - tail.len();
        for (i, byte) in tail.iter_mut().enumerate() {
            *byte = self.byte(lane, tail_start + i);
        }
        count
    }

    #[inline(always)]
    pub(super) fn pad(&mut self, lane: usize, position: usize, rate: usize, suffix: u8) {
        self.xor_byte(lane, position, suffix);
        self.xor_byte(lane, rate - 1, 0x80);
    }

    #[inline(always)]
    pub(super) fn clear_lane(&mut self, lane: usize) {
        self.0.0.iter_mut().for_each(|word| word[lane] = 0);
    }

    #[inline(always)]
    pub(super) fn copy_lane<const OTHER: usize>(
        &mut self,
        lane: usize,
        source: &State<OTHER>,
        source_lane: usize,
    ) {
        for (word, source) in self.0.0.iter_mut().zip(&source.0.0) {
            word[lane] = source[source_lane];
        }
    }

    #[inline(always)]
    fn byte(&self, lane: usize, position: usize) -> u8 {
        (self.0.0[position / 8][lane] >> (position % 8 * 8)) as u8
    }

    #[inline(always)]
    fn xor_byte(&mut self, lane: usize, position: usize, byte: u8) {
        self.0.0[position / 8][lane] ^= u64::from(byte) << (position % 8 * 8);
    }
}

impl<const LANES: usize> Default for State<LANES> {
    fn default() -> Self {
        Self(States([[0; LANES]; 25]))
    }
}

impl<const LANES: usize> Drop for State<LANES> {
    fn drop(&mut self) {
        wipe(self.0.0.as_flattened_mut());
    }
}
