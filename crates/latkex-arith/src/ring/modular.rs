//! Lane-wise arithmetic modulo an odd `Q` below 2¹⁴, with the bound of each result.

use crate::simd::{Simd, Vector};

pub(super) struct Modulus<const Q: i16>;

/// A constant ready for [`Modulus::scale`]: `c·2¹⁶` centred, and that times `Q⁻¹` modulo 2¹⁶.
pub(super) type Factor<T> = [T; 2];

impl<const Q: i16> Modulus<Q> {
    /// `⌊2¹⁵/Q⌉`
    const RECIPROCAL: i16 = (((1 << 15) + Q as i32 / 2) / Q as i32) as i16;
    /// `Q⁻¹` modulo 2¹⁶: odd numbers there have an order that divides 2¹⁴.
    const INVERSE: i16 = Q.wrapping_pow((1 << 14) - 1);

    /// Takes any `x`; the result is within [`Self::reduced_bound`], which is below `Q`.
    #[inline(always)]
    pub(super) fn reduce<S: Simd>(simd: S, x: S::Vector) -> S::Vector {
        x - x.mul_rounded(simd.splat(Self::RECIPROCAL)) * simd.splat(Q)
    }

    /// Takes any `x`; the result is in `[0, Q)`.
    #[inline(always)]
    pub(super) fn canonical<S: Simd>(simd: S, x: S::Vector) -> S::Vector {
        let x = Self::reduce(simd, x);
        x + (x.is_negative() & simd.splat(Q))
    }

    /// `x·c` by Montgomery's method. Takes any `x`; the result is within [`Self::scaled_bound`].
    #[inline(always)]
    pub(super) fn scale<S: Simd>(simd: S, x: S::Vector, factor: Factor<S::Vector>) -> S::Vector {
        x.mul_high(factor[0]) - (x * factor[1]).mul_high(simd.splat(Q))
    }

    /// `a·b / 2¹⁶`. Takes both within `Q`; the result is within `3Q/4`.
    #[inline(always)]
    pub(super) fn montgomery_product<S: Simd>(simd: S, a: S::Vector, b: S::Vector) -> S::Vector {
        Self::scale(simd, a, [b, b * simd.splat(Self::INVERSE)])
    }

    pub(super) const fn reduced_bound(input: i32) -> i32 {
        let drift = (Self::RECIPROCAL as i32 * Q as i32 - (1 << 15)).abs();
        Q as i32 / 2 + ((input * drift) >> 15) + 2
    }

    pub(super) const fn scaled_bound(input: i32) -> i32 {
        Q as i32 / 2 + ((input * (Q as i32 / 2)) >> 16) + 2
    }

    pub(super) const fn factor(constant: i32) -> Factor<i16> {
        let value = (((constant as i64) << 16) % Q as i64) as i16;
        let centred = if value > Q / 2 { value - Q } else { value };
        [centred, centred.wrapping_mul(Self::INVERSE)]
    }

    /// For constants only.
    pub(super) const fn power(base: i32, mut exponent: usize) -> i32 {
        let (mut result, mut square) = (1, base);
        while exponent > 0 {
            if exponent % 2 == 1 {
                result = result * square % Q as i32;
            }
            (square, exponent) = (square * square % Q as i32, exponent / 2);
        }
        result
    }
}

#[inline(always)]
pub(super) fn splat_factor<S: Simd>(simd: S, factor: Factor<i16>) -> Factor<S::Vector> {
    [simd.splat(factor[0]), simd.splat(factor[1])]
}

#[cfg(all(test, not(miri)))]
mod tests {
    use super::*;
    use crate::simd::dispatch;
    use crate::testing::on_each_backend;

    fn whole_domain<const Q: i16>() {
        let q = i32::from(Q);
        // The second constant's factor is the largest there is.
        for constant in [
            1,
            q / 2 * Modulus::<Q>::power(65536 % q, Q as usize - 2) % q,
            q - 1,
        ] {
            for start in (i16::MIN..=i16::MAX).step_by(16) {
                let inputs = core::array::from_fn(|i| start + i as i16);
                let [mut reduced, mut canonical, mut scaled] = [[0; 16]; 3];
                dispatch!(|simd| {
                    let (x, factor) = (
                        simd.load(&inputs),
                        splat_factor(simd, Modulus::<Q>::factor(constant)),
                    );
                    Modulus::<Q>::reduce(simd, x).store(&mut reduced);
                    Modulus::<Q>::canonical(simd, x).store(&mut canonical);
                    Modulus::<Q>::scale(simd, x, factor).store(&mut scaled);
                });
                for i in 0..16 {
                    let [x, reduced, canonical, scaled] =
                        [inputs, reduced, canonical, scaled].map(|v| i32::from(v[i]));
                    assert_eq!(canonical, x.rem_euclid(q));
                    assert!(
                        (x - reduced) % q == 0
                            && reduced.abs() <= Modulus::<Q>::reduced_bound(x.abs())
                    );
                    assert!(
                        (x * constant - scaled) % q == 0
                            && scaled.abs() <= Modulus::<Q>::scaled_bound(x.abs())
                    );
                }
            }
        }
    }

    #[test]
    fn every_input_reduces_within_its_bound() {
        on_each_backend(whole_domain::<3329>);
        on_each_backend(whole_domain::<12289>);
    }
}
