//! How often Babai's nearest plane must be tried (Wunderer 2019).

use super::cost::NEVER;

/// log₂ of the runs that succeed with probability 0.99 on `w` directions, whose Gram-Schmidt
/// `lengths` rise, and are in units of the error's deviation.
pub(super) fn log2_repeats(w: u32, lengths: impl Iterator<Item = f64>) -> f64 {
    let mut lengths = lengths.peekable();
    if lengths
        .peek()
        .is_none_or(|&shortest| shortest > SAFE_LENGTH)
    {
        return 0.0;
    }
    // The error lies on a sphere of radius √w, and must be within half of each length.
    let w = f64::from(w);
    let within_half =
        |length: f64| incomplete_beta(length * length / (4.0 * w), 0.5, (w - 1.0) / 2.0);
    let success: f64 = lengths
        .take_while(|&length| length <= CERTAIN_LENGTH)
        .map(within_half)
        .product();
    match success {
        ..=0.0 => NEVER,
        ..=0.99 => (0.01_f64.ln() / (-success).ln_1p()).ceil().log2(),
        _ => 0.0,
    }
}

/// A direction this long is missed with a chance under 2·10⁻⁹, so a million of them need one run.
const SAFE_LENGTH: f64 = 12.0;

/// One this long is missed with a chance that an `f64` cannot tell from 0.
const CERTAIN_LENGTH: f64 = 20.0;

/// The regularised incomplete beta function `I(x; a, b)`, and 1 for any `x ≥ 1`.
fn incomplete_beta(x: f64, a: f64, b: f64) -> f64 {
    if x >= 1.0 {
        return 1.0;
    }
    if x > 0.5 {
        return 1.0 - incomplete_beta(1.0 - x, b, a);
    }
    // The hypergeometric series. Its terms are positive, and their ratio tends to x ≤ ½.
    let (mut sum, mut term, mut k) = (0.0, 1.0, 0.0);
    while term > sum * f64::EPSILON {
        sum += term;
        term *= x * (a + b + k) / (a + 1.0 + k);
        k += 1.0;
    }
    let ln_scale = libm::lgamma(a + b) - libm::lgamma(a + 1.0) - libm::lgamma(b);
    (a * x.ln() + b * (-x).ln_1p() + ln_scale).exp() * sum
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::{NEVER, incomplete_beta, log2_repeats};

    #[test]
    fn the_incomplete_beta_function_has_its_closed_forms() {
        for x in [0.001_f64, 0.2, 0.5, 0.51, 0.9, 0.999] {
            // One coordinate of a point on a circle, on a sphere, and on one of very many dimensions.
            for (x, b, expected) in [
                (x, 0.0, 0.0),
                (x, 0.5, 2.0 / PI * x.sqrt().asin()),
                (x, 1.0, x.sqrt()),
                (x * 1e-5, 1e6, libm::erf((10.0 * x).sqrt())),
            ] {
                let computed = incomplete_beta(x, 0.5, b);
                assert!((computed - expected).abs() < 1e-6, "{x}, {b}: {computed}");
            }
        }
    }

    #[test]
    fn short_directions_take_several_runs() {
        // On a sphere, each of these three is hit with probability ½; 35 runs at ⅛ reach 0.99.
        assert_eq!(
            log2_repeats(3, [3_f64.sqrt(); 3].into_iter()),
            35_f64.log2()
        );
        assert_eq!(log2_repeats(3, [4.0; 3].into_iter()), 0.0);
        assert_eq!(log2_repeats(1, [1.0].into_iter()), NEVER);
        assert_eq!(log2_repeats(0, [].into_iter()), 0.0);
    }
}
