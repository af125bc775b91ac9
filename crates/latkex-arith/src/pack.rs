//! Lists of values of up to 16 bits, as bytes.

pub use crate::layout::Layout;
use crate::secret::Wiped;
use crate::simd::{Simd, Vector, dispatch, vectors, vectors_mut};

const WINDOW: usize = 32;

impl Layout {
    /// Writes the low bits of each value. The count must be a multiple of 16.
    pub fn pack(self, values: &[i16], bytes: &mut [u8]) {
        dispatch!(|simd| self.pack_mapped(
            simd,
            values,
            bytes,
            #[inline(always)]
            |vector| vector
        ));
    }

    /// Reads unsigned values. The count must be a multiple of 16.
    pub fn unpack(self, bytes: &[u8], values: &mut [i16]) {
        assert_eq!(bytes.len(), self.bytes(values.len()));
        dispatch!(|simd| self.unpack_mapped(
            simd,
            bytes,
            values,
            #[inline(always)]
            |vector| vector
        ));
    }

    /// Packs `map` of each vector.
    #[inline(always)]
    pub(crate) fn pack_mapped<S: Simd>(
        self,
        simd: S,
        values: &[i16],
        mut bytes: &mut [u8],
        map: impl Fn(S::Vector) -> S::Vector,
    ) {
        assert_eq!(bytes.len(), self.bytes(values.len()));
        let mut values = vectors(values).iter();
        while let Some(window) = bytes.first_chunk_mut() {
            let Some(values) = values.next() else { break };
            map(simd.load(values)).pack(self, window);
            bytes = &mut bytes[2 * self.width()..];
        }
        // A vector touches a whole window whatever its width, so the last ones need more room.
        let mut roomy = Wiped::<u8, { 2 * WINDOW }>::default();
        for (i, values) in values.enumerate() {
            let Some(window) = roomy[2 * self.width() * i..].first_chunk_mut() else {
                break;
            };
            map(simd.load(values)).pack(self, window);
        }
        bytes.copy_from_slice(&roomy[..bytes.len()]);
    }

    /// Stores `map` of each vector at the start of `bytes`. Bytes to spare make it faster.
    #[inline(always)]
    pub(crate) fn unpack_mapped<S: Simd>(
        self,
        simd: S,
        bytes: &[u8],
        values: &mut [i16],
        map: impl Fn(S::Vector) -> S::Vector,
    ) {
        assert!(bytes.len() >= self.bytes(values.len()));
        let (mut rest, mut values) = (bytes, vectors_mut(values).iter_mut());
        while let Some(window) = rest.first_chunk() {
            let Some(values) = values.next() else { return };
            map(simd.unpack(self, window)).store(values);
            rest = &rest[2 * self.width()..];
        }
        let mut roomy = Wiped::<u8, { 2 * WINDOW }>::default();
        match bytes.last_chunk::<WINDOW>() {
            Some(last) => roomy[..WINDOW].copy_from_slice(last),
            None => roomy[WINDOW - bytes.len()..WINDOW].copy_from_slice(bytes),
        }
        for (i, values) in values.enumerate() {
            let Some(window) = roomy[WINDOW - rest.len() + 2 * self.width() * i..].first_chunk()
            else {
                break;
            };
            map(simd.unpack(self, window)).store(values);
        }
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
            let (mut from, mut to) = (at % layout.width(), at % 8);
            if layout.is_big_endian() {
                (from, to) = (layout.width() - 1 - from, 7 - to);
            }
            bytes[at / 8] |= ((values[at / layout.width()] >> from & 1) as u8) << to;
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
