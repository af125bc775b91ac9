//! Rounding coefficients to fewer bits (FIPS 203, section 4.2.1), without a division.

use super::Poly;
use super::modular::Modulus;
use crate::pack::Layout;
use crate::secret::Wiped;
use crate::simd::{Simd, Vector, dispatch, vectors, vectors_mut};

impl<const N: usize> Poly<3329, N> {
    /// Packs `⌊2^bits·x/q⌉ mod 2^bits` for each coefficient. `bits` is at most 11.
    pub fn compress(&self, bits: usize, bytes: &mut [u8]) {
        /// `⌊2²⁷/q⌋`
        const RECIPROCAL: u16 = ((1 << 27) / Q as u32) as u16;
        let mut rounded = Wiped::<i16, N>::default();
        dispatch!(|simd| {
            let reciprocal = simd.splat((RECIPROCAL >> (11 - bits)) as i16);
            for (x, rounded) in vectors(&*self.0).iter().zip(vectors_mut(&mut *rounded)) {
                let x = Modulus::<Q>::canonical(simd, simd.load(x));
                // The estimate is at most one below the answer, so the remainder fits a lane.
                let estimate = x.mul_high_unsigned(reciprocal);
                let remainder = (x << bits as u32) - estimate * simd.splat(Q);
                (estimate - remainder.is_greater(simd.splat(Q / 2))).store(rounded);
            }
        });
        Layout::little_endian(bits).pack(&*rounded, bytes);
    }

    /// Unpacks values `y` of `bits` bits into the coefficients `⌊q·y/2^bits⌉`.
    pub fn decompress(bits: usize, bytes: &[u8]) -> Self {
        let mut poly = Self::default();
        Layout::little_endian(bits).unpack(bytes, &mut *poly.0);
        dispatch!(|simd| {
            for y in vectors_mut(&mut *poly.0) {
                (simd.load(y) << (15 - bits as u32))
                    .mul_rounded(simd.splat(Q))
                    .store(y);
            }
        });
        poly
    }
}

const Q: i16 = 3329;
