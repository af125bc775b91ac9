//! Signatures as Rice codes. Each signature has exactly one encoding.
//!
//! Bits fill each byte from the low end, and a count in unary is that many zeros and then a one.

use alloc::vec::Vec;

use super::{N, Set, Signature};
use crate::model::Given;

const POSITION_BITS: u32 = N.ilog2();
const LOW_BITS: u32 = 7;
/// No count in a short signature comes near this.
const MAX_COUNT: u32 = 24;

impl Signature {
    /// The signature must be short.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut writer = Writer {
            bytes: Vec::with_capacity(2 * N),
            pending: 0,
            held: 0,
        };
        for &at in &self.c {
            writer.put(at as u32, POSITION_BITS);
        }
        for z in self.z1 {
            let magnitude = u32::from(z.unsigned_abs());
            writer.put(
                u32::from(z < 0) | (magnitude % (1 << LOW_BITS)) << 1,
                1 + LOW_BITS,
            );
            writer.put_count(magnitude >> LOW_BITS);
        }
        for z in self.z_dagger {
            writer.put_count(z.unsigned_abs().into());
            writer.put((z < 0).into(), (z != 0).into());
        }
        let tail = &writer.pending.to_le_bytes()[..writer.held.div_ceil(8) as usize];
        writer.bytes.extend_from_slice(tail);
        writer.bytes
    }

    pub(super) fn decode<V: Given<Set>>(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader { bytes, at: 0 };
        let mut signature = Self {
            c: (0..V::SET.kappa)
                .map(|_| reader.take(POSITION_BITS) as usize)
                .collect(),
            z1: [0; N],
            z_dagger: [0; N],
        };
        for z in &mut signature.z1 {
            let (negative, low) = (reader.take(1), reader.take(LOW_BITS));
            *z = signed(low | reader.take_count()? << LOW_BITS, negative)?;
        }
        for z in &mut signature.z_dagger {
            let magnitude = reader.take_count()?;
            *z = signed(magnitude, reader.take((magnitude != 0).into()))?;
        }
        let canonical = reader.at.div_ceil(8) == bytes.len()
            && bytes.len() <= V::SET.max_bytes
            && reader.peek() == 0
            && signature.c.is_sorted_by(|a, b| a < b);
        canonical.then_some(signature)
    }
}

/// `None` for −0.
fn signed(magnitude: u32, negative: u32) -> Option<i16> {
    (magnitude >= negative).then_some(magnitude as i16 * (1 - 2 * negative as i16))
}

struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    held: u32,
}

impl Writer {
    fn put(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.held;
        self.held += width;
        if self.held >= 32 {
            self.bytes
                .extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.held) = (self.pending >> 32, self.held - 32);
        }
    }

    fn put_count(&mut self, count: u32) {
        self.put(1 << count, count + 1);
    }
}

/// Reads zeros past the end.
struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Reader<'_> {
    /// At least the next 25 bits.
    fn peek(&self) -> u32 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(&word) => u32::from_le_bytes(word),
            None => rest
                .iter()
                .rfold(0, |word, &byte| word << 8 | u32::from(byte)),
        };
        word >> (self.at % 8)
    }

    fn take(&mut self, width: u32) -> u32 {
        let value = self.peek() & ((1 << width) - 1);
        self.at += width as usize;
        value
    }

    fn take_count(&mut self) -> Option<u32> {
        let count = self.peek().trailing_zeros();
        self.at += count as usize + 1;
        (count <= MAX_COUNT).then_some(count)
    }
}
