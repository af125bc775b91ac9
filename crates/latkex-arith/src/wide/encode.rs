//! Elements as bytes: `n` values, little-endian, in as few bits as hold `q`.
//!
//! An [`NttPoly`] of a prime ring travels as its values, which saves both parties a transform. One
//! of a composite ring has no values modulo `q`, and travels as its coefficients.

use super::{NttPoly, Poly, Ring};
use crate::aes::Stream;
use crate::secret::Buffer;

impl Ring {
    /// The size of an encoding.
    pub const fn bytes(&self) -> usize {
        self.degree() * self.q.bits as usize / 8
    }

    /// Reads public data; `None` if a value is out of range.
    pub fn decode_vartime(&'static self, bytes: &[u8]) -> Option<NttPoly> {
        self.unpack_vartime(bytes)
            .map(|values| self.received(values))
    }

    /// Reads public coefficients; `None` if one is out of range.
    pub fn decode_coefficients_vartime(&'static self, bytes: &[u8]) -> Option<Poly> {
        self.unpack_vartime(bytes)
            .map(|values| Poly { ring: self, values })
    }

    /// Whether [`Self::decode_vartime`] takes `bytes`.
    pub fn is_encoding_vartime(&self, bytes: &[u8]) -> bool {
        self.unpack_vartime(bytes).is_some()
    }

    /// A uniform public element. Its encoding lists the low bits of the 64-bit little-endian words
    /// of `stream`, without the values of `q` or more.
    pub fn uniform_vartime(&'static self, mut stream: Stream) -> NttPoly {
        self.received(self.uniform_values_vartime(|words| stream.fill(words)))
    }

    pub(super) fn uniform_values_vartime(&self, mut random: impl FnMut(&mut [u8])) -> Buffer<i64> {
        let (mut values, mut count) = (Buffer::zeroed(self.degree()), 0);
        let (mut words, mask) = ([[0; 8]; 128], (1 << self.q.bits) - 1);
        while count < values.len() {
            random(words.as_flattened_mut());
            for word in words {
                let Some(slot) = values.get_mut(count) else {
                    break;
                };
                *slot = i64::from_le_bytes(word) & mask;
                count += usize::from(*slot < self.q.value);
            }
        }
        values
    }

    fn received(&'static self, values: Buffer<i64>) -> NttPoly {
        if self.is_composite() {
            Poly { ring: self, values }.ntt()
        } else {
            NttPoly { ring: self, values }
        }
    }

    fn pack(&self, values: &[i64], bytes: &mut [u8]) {
        assert_eq!(bytes.len(), self.bytes());
        let (words, width) = (bytes.as_chunks_mut().0, self.q.bits);
        let (mut pending, mut held, mut written) = (0, 0, 0);
        for &value in values {
            pending |= (value as u64) << held;
            held += width;
            if held >= 64 {
                words[written] = pending.to_le_bytes();
                (held, written) = (held - 64, written + 1);
                pending = value as u64 >> (width - held);
            }
        }
    }

    fn unpack_vartime(&self, bytes: &[u8]) -> Option<Buffer<i64>> {
        assert_eq!(bytes.len(), self.bytes());
        let (q, width) = (self.q.value, self.q.bits as usize);
        let (mask, last_window) = ((1 << width) - 1, bytes.len() - 8);
        let (mut values, mut largest) = (Buffer::zeroed(self.degree()), 0);
        for (i, value) in values.iter_mut().enumerate() {
            let start = (i * width / 8).min(last_window);
            let window = u64::from_le_bytes(*bytes[start..].first_chunk()?);
            *value = (window >> (i * width - 8 * start)) as i64 & mask;
            largest = largest.max(*value);
        }
        if largest == q && q == mask {
            // BCNS's program computes in ones' complement, where zero has two forms.
            self.q.reduce_all(&mut values);
        } else if largest >= q {
            return None;
        }
        Some(values)
    }
}

impl Poly {
    /// Writes the coefficients.
    pub fn encode(&self, bytes: &mut [u8]) {
        self.ring.pack(&self.values, bytes);
    }
}

impl NttPoly {
    /// Writes `self + factor·error`, as [`Ring::decode_vartime`] reads it.
    pub fn encode_with_error(mut self, factor: i16, error: &[i32], bytes: &mut [u8]) {
        if self.ring.is_composite() {
            let mut sum = self.inverse_ntt();
            sum.add_small(factor, error);
            sum.encode(bytes);
        } else {
            self += &self.ring.ntt(factor, error);
            self.ring.pack(&self.values, bytes);
        }
    }
}
