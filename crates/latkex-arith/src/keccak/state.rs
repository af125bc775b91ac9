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
        let first = room.start.div_ceil(8);
        if !head.is_empty() {
            self.0.0[room.start / 8][lane] ^= short_word(head) << (room.start % 8 * 8);
        }
        for (state, &word) in self.0.0[first..].iter_mut().zip(words) {
            state[lane] ^= u64::from_le_bytes(word);
        }
        if !tail.is_empty() {
            self.0.0[first + words.len()][lane] ^= short_word(tail);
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

    /// Absorbs and pads a whole input, of a seed and fewer than eight bytes more, in a cleared lane.
    #[inline(always)]
    pub(super) fn absorb_seed(
        &mut self,
        lane: usize,
        seed: &[u8; 32],
        more: &[u8],
        rate: usize,
        suffix: u8,
    ) {
        for (state, &word) in self.0.0.iter_mut().zip(seed.as_chunks().0) {
            state[lane] = u64::from_le_bytes(word);
        }
        self.0.0[4][lane] = short_word(more) | u64::from(suffix) << (8 * more.len());
        self.0.0[rate / 8 - 1][lane] = 1 << 63;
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

/// Fewer than eight bytes, little-endian.
#[inline(always)]
fn short_word(bytes: &[u8]) -> u64 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        _ => bytes
            .iter()
            .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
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
