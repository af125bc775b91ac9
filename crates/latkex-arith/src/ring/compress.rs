//! Rounding coefficients to fewer bits (FIPS 203, section 4.2.1), without a division.

use super::Poly;
use super::modular::Modulus;
use crate::pack::Layout;

use crate::simd::{Simd, Vector, dispatch};

impl<const N: usize> Poly<3329, N> {
    /// Packs `⌊2^bits·x/q⌉ mod 2^bits` for each coefficient. `bits` is at most 11.
    pub fn compress(&self, bits: usize, bytes: &mut [u8]) {
        /// `⌊2²⁷/q⌋`
        const RECIPROCAL: u16 = ((1 << 27) / Q as u32) as u16;
        dispatch!(|simd| {
            Layout::little_endian(bits).pack_mapped(
                simd,
                &*self.0,
                bytes,
                #[inline(always)]
                move |x| {
                    let x = Modulus::<Q>::canonical(simd, x);
                    // The estimate is at most one below the answer, so the remainder fits a lane.
                    let estimate =
                        x.mul_high_unsigned(simd.splat(RECIPROCAL as i16)) >> (11 - bits as u32);
                    let remainder = (x << bits as u32) - estimate * simd.splat(Q);
                    estimate - remainder.is_greater(simd.splat(Q / 2))
                },
            );
        });
    }

    /// Unpacks values `y` of `bits` bits, from the start of `bytes`, into
    /// the coefficients `⌊q·y/2^bits⌉`.
    #[inline]
    pub fn decompress(bits: usize, bytes: &[u8]) -> Self {
        let mut poly = Self::default();
        dispatch!(|simd| Layout::little_endian(bits).unpack_mapped(
            simd,
            bytes,
            &mut *poly.0,
            #[inline(always)]
            move |y| { (y << (15 - bits as u32)).mul_rounded(simd.splat(Q)) }
        ));
        poly
    }
}

const Q: i16 = 3329;
