//! Arithmetic modulo an odd number below 2⁵¹. Only the `const` constructors divide.

use core::hint::black_box;

use crate::simd::dispatch;

#[derive(Clone, Copy)]
pub(super) struct Modulus {
    pub(super) value: i64,
    pub(super) bits: u32,
    /// `⌊2^(62 + bits) / q⌋`
    reciprocal: u64,
    one: Factor,
    /// Always 63.
    sign_shift: u32,
}

/// A constant `w`, centred, with `w·2⁶⁴/q` for Shoup's multiplication.
#[derive(Clone, Copy)]
pub(super) struct Factor {
    value: i64,
    quotient: i64,
}

impl Modulus {
    pub(super) const fn new(value: i64) -> Self {
        assert!(value % 2 == 1 && 4 < value && value < 1 << 51);
        let bits = value.ilog2() + 1;
        Self {
            value,
            bits,
            reciprocal: ((1 << (62 + bits)) / value as u128) as u64,
            one: Factor::new(1, value),
            sign_shift: 63,
        }
    }

    /// A copy for use on secrets. The compiler cannot see that its masks are comparisons, so it
    /// cannot turn them into branches.
    #[inline(always)]
    pub(super) fn opaque(self) -> Self {
        Self {
            sign_shift: black_box(self.sign_shift),
            ..self
        }
    }

    /// 1 if `x` is negative, else 0.
    #[inline(always)]
    pub(super) fn is_negative(self, x: i64) -> i64 {
        (x as u64).wrapping_shr(self.sign_shift) as i64
    }

    /// From `[−q, q)` to `[0, q)`.
    #[inline(always)]
    pub(super) fn lift(self, x: i64) -> i64 {
        x + (self.is_negative(x).wrapping_neg() & self.value)
    }

    /// From `[0, q)` to `(−q/2, q/2)`.
    #[inline(always)]
    pub(super) fn centre(self, x: i64) -> i64 {
        x - (self.is_negative((self.value >> 1) - x).wrapping_neg() & self.value)
    }

    #[inline(always)]
    pub(super) fn add(self, a: i64, b: i64) -> i64 {
        self.lift(a + b - self.value)
    }

    /// Barrett's product. Its estimate is the true quotient or one below it.
    #[inline(always)]
    pub(super) fn multiply(self, a: i64, b: i64) -> i64 {
        let product = u128::from(a as u64) * u128::from(b as u64);
        let top = (product >> ((self.bits - 2) & 63)) as u64;
        let estimate = ((u128::from(top) * u128::from(self.reciprocal)) >> 64) as i64;
        self.lift((product as i64).wrapping_sub((estimate + 1).wrapping_mul(self.value)))
    }

    /// `x·w` in `[0, q)`, for any `x`.
    #[inline(always)]
    pub(super) fn scale(self, x: i64, w: Factor) -> i64 {
        self.lift(self.lift(w.times(x, self.value)) - self.value)
    }

    /// From any values to `[0, q)`.
    pub(super) fn reduce_all(self, values: &mut [i64]) {
        let q = self.opaque();
        dispatch!(|_| for value in values {
            *value = q.scale(*value, q.one);
        });
    }

    pub(super) fn centre_all(self, values: &mut [i64]) {
        let q = self.opaque();
        dispatch!(|_| for value in values {
            *value = q.centre(*value);
        });
    }
}

impl Factor {
    pub(super) const fn new(w: i64, q: i64) -> Self {
        let value = if w > q / 2 { w - q } else { w };
        Self {
            value,
            quotient: (((value as i128) << 64) / q as i128) as i64,
        }
    }

    /// `x·w` in `(−q/2, 3q/2)`, for any `x`.
    #[inline(always)]
    pub(super) fn times(self, x: i64, q: i64) -> i64 {
        let estimate = ((i128::from(x) * i128::from(self.quotient)) >> 64) as i64;
        x.wrapping_mul(self.value)
            .wrapping_sub(estimate.wrapping_mul(q))
    }
}
