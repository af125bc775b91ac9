//! Lane-wise arithmetic modulo an odd `Q` below 2¹⁴, with the bound of each result.

use crate::simd::{Scaling, Simd, Vector, inverse};

pub(super) struct Modulus<const Q: i16>;

/// A constant ready for [`Modulus::scale`], as [`Modulus::factor`] prepares it.
pub(super) type Factor<T> = [T; 2];

impl<const Q: i16> Modulus<Q> {
    /// `⌊2¹⁵/Q⌉`
    const RECIPROCAL: i16 = (((1 << 15) + Q as i32 / 2) / Q as i32) as i16;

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

    /// `x·c`. Takes any `x`; the result is within [`Self::scaled_bound`].
    #[inline(always)]
    pub(super) fn scale<S: Simd>(simd: S, x: S::Vector, factor: Factor<S::Vector>) -> S::Vector {
        Self::scale_by(S::SCALING, x, factor, simd.splat(Q))
    }

    #[inline(always)]
    fn scale_by<V: Vector>(scaling: Scaling, x: V, factor: Factor<V>, q: V) -> V {
        match scaling {
            // The two products have equal low halves, so their high halves differ by the exact
            // quotient by 2¹⁶.
            Scaling::Montgomery => x.mul_high(factor[0]) - (x * factor[1]).mul_high(q),
            // The true difference fits a lane, so the low halves are enough.
            Scaling::Barrett => x * factor[0] - x.mul_rounded(factor[1]) * q,
        }
    }

    pub(super) const fn reduced_bound(input: i32) -> i32 {
        let drift = (Self::RECIPROCAL as i32 * Q as i32 - (1 << 15)).abs();
        Q as i32 / 2 + ((input * drift) >> 15) + 2
    }

    pub(super) const fn scaled_bound(scaling: Scaling, input: i32) -> i32 {
        let growth = match scaling {
            Scaling::Montgomery => Q as i32 / 2,
            Scaling::Barrett => Q as i32,
        };
        Q as i32 / 2 + ((input * growth) >> 16) + 2
    }

    /// Takes `c` in `[0, Q)`. For constants only.
    pub(super) const fn factor(scaling: Scaling, c: i32) -> Factor<i16> {
        let q = Q as i32;
        match scaling {
            // `c·2¹⁶` centred, and that times `Q⁻¹` modulo 2¹⁶.
            Scaling::Montgomery => {
                let centred = (((c << 16) + q / 2) % q - q / 2) as i16;
                [centred, centred.wrapping_mul(inverse(Q))]
            }
            // `c` centred, and `⌊c·2¹⁵/Q⌉`.
            Scaling::Barrett => {
                let centred = (c + q / 2) % q - q / 2;
                [
                    centred as i16,
                    ((centred << 15) + q / 2).div_euclid(q) as i16,
                ]
            }
        }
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

    fn whole_domain<const Q: i16>(scaling: Scaling) {
        let q = i32::from(Q);
        // The middle two are the worst for Montgomery's method and for Barrett's.
        for constant in [
            1,
            q / 2 * Modulus::<Q>::power(65536 % q, Q as usize - 2) % q,
            q / 2 * Modulus::<Q>::power(32768 % q, Q as usize - 2) % q,
            q - 1,
        ] {
            for start in (i16::MIN..=i16::MAX).step_by(16) {
                let inputs = core::array::from_fn(|i| start + i as i16);
                let [mut reduced, mut canonical, mut scaled] = [[0; 16]; 3];
                dispatch!(|simd| {
                    let (x, factor) = (
                        simd.load(&inputs),
                        splat_factor(simd, Modulus::<Q>::factor(scaling, constant)),
                    );
                    Modulus::<Q>::reduce(simd, x).store(&mut reduced);
                    Modulus::<Q>::canonical(simd, x).store(&mut canonical);
                    Modulus::<Q>::scale_by(scaling, x, factor, simd.splat(Q)).store(&mut scaled);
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
                            && scaled.abs() <= Modulus::<Q>::scaled_bound(scaling, x.abs())
                    );
                }
            }
        }
    }

    #[test]
    fn every_input_reduces_within_its_bound() {
        for scaling in [Scaling::Montgomery, Scaling::Barrett] {
            on_each_backend(|| whole_domain::<3329>(scaling));
            on_each_backend(|| whole_domain::<12289>(scaling));
        }
    }
}
