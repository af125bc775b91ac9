//! Lanes as plain arrays, which the compiler vectorises where it can.

use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use crate::cpu::Portable;
use crate::layout::Layout;
use crate::simd::{LANES, Simd, Vector};

impl Simd for Portable {
    type Vector = Array;
    const IN_REGISTERS: bool = false;

    /// Out of line, so that its stack frame does not burden the other back ends.
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: i16) -> Array {
        Array([value; LANES])
    }

    #[inline(always)]
    fn load(self, values: &[i16; LANES]) -> Array {
        Array(*values)
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 2 * LANES]) -> Array {
        Array(core::array::from_fn(|i| {
            i16::from_le_bytes([bytes[2 * i], bytes[2 * i + 1]])
        }))
    }

    #[inline(always)]
    fn unpack(self, layout: Layout, window: &[u8; 2 * LANES]) -> Array {
        let width = layout.width();
        let mut lanes = [0; LANES];
        // Eight values fill `width` whole bytes.
        for (half, values) in lanes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut bytes = [0; 16];
            bytes.copy_from_slice(&window[half * width..][..16]);
            if layout.is_big_endian() {
                let mut bits = u128::from_be_bytes(bytes);
                for value in values {
                    *value = ((bits >> 112) as u16 >> (16 - width)) as i16;
                    bits <<= width;
                }
            } else {
                let mut bits = u128::from_le_bytes(bytes);
                for value in values {
                    *value = bits as i16 & layout.mask();
                    bits >>= width;
                }
            }
        }
        Array(lanes)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Array([i16; LANES]);

impl Array {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(i16, i16) -> i16) -> Self {
        for (a, b) in self.0.iter_mut().zip(other.0) {
            *a = combine(*a, b);
        }
        self
    }

    /// Hides that each lane is 0 or −1. A compiler that knows it may turn `mask & x` into a branch.
    #[inline(always)]
    fn opaque(self) -> Self {
        core::hint::black_box(self)
    }

    #[inline(always)]
    fn map(self, change: impl Fn(i16) -> i16) -> Self {
        self.zip(self, |a, _| change(a))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $lane:path;)*) => {$(
        impl $name for Array {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $lane)
            }
        }
    )*};
}

operators! {
    Add add i16::wrapping_add;
    Sub sub i16::wrapping_sub;
    Mul mul i16::wrapping_mul;
    BitAnd bitand i16::bitand;
    BitOr bitor i16::bitor;
    BitXor bitxor i16::bitxor;
}

impl Shl<u32> for Array {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self.map(|a| a << bits)
    }
}

impl Shr<u32> for Array {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self.map(|a| (a as u16 >> bits) as i16)
    }
}

impl Vector for Array {
    #[inline(always)]
    fn store(self, values: &mut [i16; LANES]) {
        *values = self.0;
    }

    #[inline(always)]
    fn pack(self, layout: Layout, window: &mut [u8; 2 * LANES]) {
        let width = layout.width();
        let append =
            |bits: u128, value: &i16| bits << width | u128::from((value & layout.mask()) as u16);
        for (half, values) in self.0.as_chunks::<8>().0.iter().enumerate() {
            let bytes = if layout.is_big_endian() {
                (values.iter().fold(0, append) << (128 - 8 * width)).to_be_bytes()
            } else {
                values.iter().rev().fold(0, append).to_le_bytes()
            };
            window[half * width..][..16].copy_from_slice(&bytes);
        }
    }

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        self.zip(other, |a, b| ((i32::from(a) * i32::from(b)) >> 16) as i16)
    }

    #[inline(always)]
    fn mul_high_unsigned(self, other: Self) -> Self {
        self.zip(other, |a, b| {
            ((u32::from(a as u16) * u32::from(b as u16)) >> 16) as i16
        })
    }

    #[inline(always)]
    fn mul_rounded(self, other: Self) -> Self {
        self.zip(other, |a, b| {
            ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16
        })
    }

    #[inline(always)]
    fn is_negative(self) -> Self {
        self.map(|a| a >> 15).opaque()
    }

    #[inline(always)]
    fn is_greater(self, other: Self) -> Self {
        self.zip(other, |a, b| ((i32::from(b) - i32::from(a)) >> 16) as i16)
            .opaque()
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        self.map(|a| a.count_ones() as i16)
    }

    #[inline]
    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        core::array::from_fn(|column| Self(rows.each_ref().map(|row| row.0[column])))
    }

    #[inline(always)]
    fn sums(vectors: [Self; 8]) -> [i16; 8] {
        vectors.map(|vector| vector.0.into_iter().fold(0, i16::wrapping_add))
    }

    #[inline(always)]
    fn keep_vartime(self, mask: Self, out: &mut [i16; LANES]) -> usize {
        let mut kept = 0;
        for (value, mask) in self.0.into_iter().zip(mask.0) {
            out[kept] = value;
            kept += (mask & 1) as usize;
        }
        kept
    }
}
