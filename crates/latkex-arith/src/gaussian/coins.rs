//! A stream, read a few bits at a time.

use crate::aes::Stream;
use crate::secret::Wiped;

/// Fair and biased coins.
pub struct Coins {
    stream: Stream,
    words: Wiped<[u8; 8], WORDS>,
    used: usize,
    /// Bits left over from a word, in its low `spare_count` places.
    spare: u64,
    spare_count: u32,
}

const WORDS: usize = 128;

impl Coins {
    /// The coins of `stream`.
    pub fn new(stream: Stream) -> Self {
        Self {
            stream,
            words: Wiped::default(),
            used: WORDS,
            spare: 0,
            spare_count: 0,
        }
    }

    /// A fair bit.
    #[inline]
    pub fn bit(&mut self) -> bool {
        self.bits(1) == 1
    }

    /// Uniform in `[0, bound)`, by Lemire's method.
    #[inline]
    pub fn below_vartime(&mut self, bound: u32) -> u32 {
        loop {
            if let Some(value) = scaled_vartime(self.bits(32), bound) {
                return value;
            }
        }
    }

    #[inline]
    pub(super) fn word(&mut self) -> u64 {
        if self.used >= WORDS {
            self.stream.fill(self.words.as_flattened_mut());
            self.used = 0;
        }
        self.used += 1;
        u64::from_le_bytes(self.words[self.used - 1])
    }

    #[inline]
    pub(super) fn double_word(&mut self) -> u128 {
        u128::from(self.word()) | u128::from(self.word()) << 64
    }

    /// Up to 32 fair bits.
    #[inline]
    pub(super) fn bits(&mut self, count: u32) -> u32 {
        if self.spare_count < count {
            (self.spare, self.spare_count) = (self.word(), 64);
        }
        let bits = self.spare & ((1 << count) - 1);
        (self.spare, self.spare_count) = (self.spare >> count, self.spare_count - count);
        bits as u32
    }

    /// True with probability `chance / 2¹²⁷`. The first 15 bits nearly always settle it.
    #[inline]
    pub(super) fn biased_vartime(&mut self, chance: u128) -> bool {
        let (drawn, top) = (self.bits(15), (chance >> 112) as u32);
        drawn < top || drawn == top && self.double_word() < chance << 16
    }
}

#[cfg(test)]
impl Coins {
    /// Makes `words` the next ones.
    pub(super) fn script(&mut self, words: &[u64]) {
        (self.used, self.spare_count) = (WORDS - words.len(), 0);
        for (slot, word) in self.words[self.used..].iter_mut().zip(words) {
            *slot = word.to_le_bytes();
        }
    }

    /// What is left of the script.
    pub(super) fn unread_bits(&self) -> usize {
        64 * (WORDS - self.used) + self.spare_count as usize
    }
}

impl Drop for Coins {
    fn drop(&mut self) {
        crate::secret::wipe(core::slice::from_mut(&mut self.spare));
    }
}

/// Maps a uniform word to `[0, bound)`; `None` for the few words that would bias it.
#[inline(always)]
pub(super) fn scaled_vartime(word: u32, bound: u32) -> Option<u32> {
    let product = u64::from(word) * u64::from(bound);
    let low = product as u32;
    (low >= bound || low >= bound.wrapping_neg() % bound).then_some((product >> 32) as u32)
}
