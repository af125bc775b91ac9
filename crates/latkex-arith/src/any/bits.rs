//! Any number of values of up to 32 bits, as bytes.

use crate::pack::Layout;
use crate::secret::Buffer;
use crate::simd::LANES;

/// A [`Layout`] for any count and width. Zeros fill the last byte.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    width: usize,
    big_endian: bool,
}

impl Packing {
    /// As [`Layout::little_endian`].
    pub const fn little_endian(width: usize) -> Self {
        assert!(1 <= width && width <= 32);
        Self {
            width,
            big_endian: false,
        }
    }

    /// As [`Layout::big_endian`].
    pub const fn big_endian(width: usize) -> Self {
        Self {
            big_endian: true,
            ..Self::little_endian(width)
        }
    }

    /// The size of `count` values.
    pub const fn bytes(self, count: usize) -> usize {
        (count * self.width).div_ceil(8)
    }

    /// Writes the low bits of each value.
    pub fn pack(self, values: &[i32], bytes: &mut [u8]) {
        assert_eq!(bytes.len(), self.bytes(values.len()));
        let Some(layout) = self.layout() else {
            return self.pack_wide(values, bytes);
        };
        let mut narrow = Buffer::<i16>::zeroed(values.len().next_multiple_of(LANES));
        for (narrow, &value) in narrow.iter_mut().zip(values) {
            *narrow = value as i16;
        }
        let mut padded = Buffer::zeroed(layout.bytes(narrow.len()));
        layout.pack(&narrow, &mut padded);
        bytes.copy_from_slice(&padded[..bytes.len()]);
    }

    /// Reads `count` unsigned values.
    pub fn unpack(self, bytes: &[u8], count: usize) -> Buffer<i32> {
        assert_eq!(bytes.len(), self.bytes(count));
        let mut values = Buffer::zeroed(count);
        let Some(layout) = self.layout() else {
            self.unpack_wide(bytes, &mut values);
            return values;
        };
        let mut narrow = Buffer::<i16>::zeroed(count.next_multiple_of(LANES));
        let mut padded = Buffer::zeroed(layout.bytes(narrow.len()));
        padded[..bytes.len()].copy_from_slice(bytes);
        layout.unpack(&padded, &mut narrow);
        for (value, &narrow) in values.iter_mut().zip(narrow.iter()) {
            *value = (narrow as u16).into();
        }
        values
    }

    fn layout(self) -> Option<Layout> {
        (self.width <= 16).then(|| match self.big_endian {
            true => Layout::big_endian(self.width),
            false => Layout::little_endian(self.width),
        })
    }

    /// A value lies within the 64-bit word at this byte, this far above its lowest bit.
    fn place(self, index: usize) -> (usize, usize) {
        let (byte, bit) = (index * self.width / 8, index * self.width % 8);
        (
            byte,
            if self.big_endian {
                64 - self.width - bit
            } else {
                bit
            },
        )
    }

    /// Turns a little-endian word into this order, or back.
    fn ordered(self, word: u64) -> u64 {
        if self.big_endian {
            word.swap_bytes()
        } else {
            word
        }
    }

    fn pack_wide(self, values: &[i32], bytes: &mut [u8]) {
        bytes.fill(0);
        for (index, &value) in values.iter().enumerate() {
            let (start, shift) = self.place(index);
            let word = self.ordered((value as u64 & ((1 << self.width) - 1)) << shift);
            for (byte, bits) in bytes[start..].iter_mut().zip(word.to_le_bytes()) {
                *byte |= bits;
            }
        }
    }

    fn unpack_wide(self, bytes: &[u8], values: &mut [i32]) {
        for (index, value) in values.iter_mut().enumerate() {
            let (start, shift) = self.place(index);
            let word = core::array::from_fn(|i| bytes.get(start + i).copied().unwrap_or(0));
            let word = self.ordered(u64::from_le_bytes(word));
            *value = (word >> shift & ((1 << self.width) - 1)) as i32;
        }
    }
}
