//! The mean of a flip chance over the far tail of a sum.
//!
//! A plain Fourier inversion is good to 10⁻¹⁶ of the law's peak, so it loses a tail of 2⁻²⁰⁰. Here
//! the law is first tilted by `e^(θx)`, with `θ` chosen to move the peak onto the differences that
//! cause most failures. With `M` and `W` the transforms of the sum and of the flip chance `w`,
//!
//! `E[w(S)] = (1/N)·Σₖ M(zₖ)·W(zₖ)`, where `zₖ = θ + 2πik/N`,
//!
//! exactly, but for the law wrapping around with period `N`, which Chernoff's bound keeps small.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::flip::Flip;
use super::sum::Sum;

/// A probability or, if not `exact`, an upper bound on it.
pub(super) struct Tail {
    pub(super) ln: f64,
    pub(super) exact: bool,
}

/// `E[w(S)]`.
pub(super) fn mean(sum: &Sum, flip: &Flip) -> Tail {
    let first_unsafe = flip.safe_up_to() + 1.0;
    let at_most = |ln: f64| Tail {
        ln: ln.min(0.0),
        exact: false,
    };
    if sum.spread() > HOPELESS_SPREAD * first_unsafe {
        return at_most(0.0);
    }
    let integrand = Integrand { sum, flip };
    let tilt = integrand.best_tilt(LEAST_TILT / first_unsafe);
    let chernoff = sum.ln_transform(tilt.into()).re - tilt * first_unsafe;
    match integrand.invert(tilt) {
        Some(ln) => Tail { ln, exact: true },
        None => at_most(chernoff),
    }
}

/// A sum this many times wider than the tolerance wraps around `q`, and the key is lost anyway.
const HOPELESS_SPREAD: f64 = 8.0;

/// The best tilt is about 1/spread or more, so this over the tolerance is below it.
const LEAST_TILT: f64 = 0.5 / HOPELESS_SPREAD;
const GREATEST_TILT: f64 = 64.0;

/// Wrapping around and cutting the series short each cost about `e^(−this)` of the result.
const PRECISION: f64 = 28.0;

/// Up to this period every frequency is summed. Beyond it the law is smooth, and the series is cut
/// where it has died away.
const NARROW_PERIOD: f64 = 512.0;

/// A series that has not died away within either limit gives way to Chernoff's bound.
const MAX_FREQUENCIES: u64 = 1 << 13;
const MAX_WORK: u64 = 1 << 29;

/// `M(z)·W(z)`.
struct Integrand<'a> {
    sum: &'a Sum,
    flip: &'a Flip,
}

impl Integrand<'_> {
    fn ln(&self, z: Complex64) -> Complex64 {
        self.sum.ln_transform(z) + self.flip.ln_transform(z)
    }

    /// The logarithm on the real axis, where it is convex and bounds `ln E[w(S)]` from above.
    fn height(&self, tilt: f64) -> f64 {
        let height = self.ln(tilt.into()).re;
        if height.is_finite() {
            height
        } else {
            f64::INFINITY
        }
    }

    /// The saddle point, by golden section over `ln θ`. Any tilt near it gives the same result.
    fn best_tilt(&self, least: f64) -> f64 {
        let golden = (5f64.sqrt() - 1.0) / 2.0;
        let probe = |ln_tilt: f64| (ln_tilt, self.height(ln_tilt.exp()));
        let (mut low, mut high) = (least.ln(), GREATEST_TILT.ln());
        let mut left = probe(high - golden * (high - low));
        let mut right = probe(low + golden * (high - low));
        while high - low > 1e-4 {
            // Two infinite heights also lead left, away from the divergence.
            if left.1 <= right.1 {
                (high, right) = (right.0, left);
                left = probe(high - golden * (high - low));
            } else {
                (low, left) = (left.0, right);
                right = probe(low + golden * (high - low));
            }
        }
        low.exp()
    }

    /// A period at which the wrapped copies of the law are negligible, from above and from below.
    ///
    /// By Chernoff's bound at another tilt `θ′`, a copy adds at most `M(θ′)·W(θ′)·e^(−N·|θ′ − θ|)`.
    fn period(&self, tilt: f64) -> f64 {
        // The result is below the height by about the width of the tilted law.
        let negligible = self.height(tilt) - PRECISION - (1.0 / tilt).ln_1p();
        let enough = |direction: f64| {
            let mut least = f64::INFINITY;
            for halvings in 1..=12 {
                let shift = tilt / f64::from(1 << halvings);
                let period = (self.height(tilt + direction * shift) - negligible) / shift;
                if period > least {
                    break;
                }
                least = period;
            }
            least
        };
        enough(1.0).max(enough(-1.0))
    }

    /// `ln E[w(S)]`, unless the series is too long or cancels down to rounding errors.
    fn invert(&self, tilt: f64) -> Option<f64> {
        // An odd period pairs every frequency but 0 with its conjugate.
        let last = (self.period(tilt) / 2.0).ceil();
        let period = 2.0 * last + 1.0;
        if !period.is_finite() {
            return None;
        }
        let height = self.height(tilt);
        let mut total = 1.0;
        for k in (1..=MAX_FREQUENCIES.min(MAX_WORK / self.sum.work())).map(|k| k as f64) {
            let ln_term = self.ln(Complex64::new(tilt, TAU * k / period)) - height;
            total += 2.0 * ln_term.exp().re;
            if k >= last || (period > NARROW_PERIOD && ln_term.re < -PRECISION) {
                return (total > 1e-4).then(|| height + (total / period).ln());
            }
        }
        None
    }
}
