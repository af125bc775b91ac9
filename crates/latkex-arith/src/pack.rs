//! Lists of values of up to 16 bits, as bytes.

use crate::secret::Wiped;
use crate::simd::{Simd, Vector, dispatch, vectors, vectors_mut};

/// The width of each value, and the order of its bits.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    width: usize,
    big_endian: bool,
}

impl Layout {
    /// The list is the integer `Σ xᵢ·2^(width·i)`, written low byte first.
    pub const fn little_endian(width: usize) -> Self {
        assert!(1 <= width && width <= 16);
        Self {
            width,
            big_endian: false,
        }
    }

    /// Each value is written high bit first, and each byte fills from its high bit.
    pub const fn big_endian(width: usize) -> Self {
        Self {
            big_endian: true,
            ..Self::little_endian(width)
        }
    }

    /// The size of `count` values.
    pub const fn bytes(self, count: usize) -> usize {
        count * self.width / 8
    }

    /// Writes the low bits of each value. The count must be a multiple of 16.
    pub fn pack(self, values: &[i16], bytes: &mut [u8]) {
        assert_eq!(bytes.len(), self.bytes(values.len()));
        dispatch!(|simd| {
            let done = self.pack_while_roomy(simd, vectors(values), bytes);
            let rest = &mut bytes[2 * self.width * done..];
            let mut roomy = Wiped::<u8, 64>::default();
            self.pack_while_roomy(simd, &vectors(values)[done..], &mut *roomy);
            rest.copy_from_slice(&roomy[..rest.len()]);
        });
    }

    /// Reads unsigned values. The count must be a multiple of 16.
    pub fn unpack(self, bytes: &[u8], values: &mut [i16]) {
        assert_eq!(bytes.len(), self.bytes(values.len()));
        dispatch!(|simd| {
            let done = self.unpack_while_roomy(simd, bytes, vectors_mut(values));
            let rest = &bytes[2 * self.width * done..];
            let mut roomy = Wiped::<u8, 64>::default();
            roomy[..rest.len()].copy_from_slice(rest);
            self.unpack_while_roomy(simd, &*roomy, &mut vectors_mut(values)[done..]);
        });
    }

    #[inline(always)]
    pub(crate) const fn width(self) -> usize {
        self.width
    }

    #[inline(always)]
    pub(crate) const fn is_big_endian(self) -> bool {
        self.big_endian
    }

    #[inline(always)]
    pub(crate) const fn mask(self) -> i16 {
        (u16::MAX >> (16 - self.width)) as i16
    }

    /// A vector touches 32 bytes whatever its width, so this stops short of the end of `bytes`.
    /// Returns the number of vectors done.
    #[inline(always)]
    fn pack_while_roomy(
        self,
        simd: impl Simd,
        values: &[[i16; 16]],
        mut bytes: &mut [u8],
    ) -> usize {
        for (done, values) in values.iter().enumerate() {
            let Some(window) = bytes.first_chunk_mut() else {
                return done;
            };
            simd.load(values).pack(self, window);
            bytes = &mut bytes[2 * self.width..];
        }
        values.len()
    }

    #[inline(always)]
    fn unpack_while_roomy(
        self,
        simd: impl Simd,
        mut bytes: &[u8],
        values: &mut [[i16; 16]],
    ) -> usize {
        for (done, values) in values.iter_mut().enumerate() {
            let Some(window) = bytes.first_chunk() else {
                return done;
            };
            simd.unpack(self, window).store(values);
            bytes = &bytes[2 * self.width..];
        }
        values.len()
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::*;
    use crate::testing::{for_all, words};

    fn pack_bit_by_bit(layout: Layout, values: &[i16]) -> Vec<u8> {
        let mut bytes = vec![0; layout.bytes(values.len())];
        for at in 0..8 * bytes.len() {
            let (mut from, mut to) = (at % layout.width, at % 8);
            if layout.big_endian {
                (from, to) = (layout.width - 1 - from, 7 - to);
            }
            bytes[at / 8] |= ((values[at / layout.width] >> from & 1) as u8) << to;
        }
        bytes
    }

    #[test]
    fn every_layout_matches_bit_by_bit_packing() {
        for_all(16, (words(320), 0..=20usize), |(values, vectors)| {
            let values = &values[..16 * vectors];
            for layout in
                (1..=16).flat_map(|width| [Layout::little_endian(width), Layout::big_endian(width)])
            {
                let mut bytes = vec![0xaa; layout.bytes(values.len())];
                layout.pack(values, &mut bytes);
                assert_eq!(bytes, pack_bit_by_bit(layout, values), "{layout:?}");

                let mut unpacked = vec![-1; values.len()];
                layout.unpack(&bytes, &mut unpacked);
                let low_bits: Vec<i16> = values.iter().map(|value| value & layout.mask()).collect();
                assert_eq!(unpacked, low_bits, "{layout:?}");
            }
        });
    }
}
