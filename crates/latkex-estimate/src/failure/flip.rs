//! The chance that a given difference changes a key bit.

use num_complex::Complex64;

/// A function `w` of the integer difference that rises from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Flip {
    /// Certain from this integer on, impossible below it.
    From(f64),
    /// Piecewise linear: `Σ slope·max(0, x − knot)` over `(knot, slope)`, knots ascending.
    Hinges(Vec<(f64, f64)>),
}

impl Flip {
    /// Rises linearly from `low` to `high`.
    pub(super) fn ramp(low: f64, high: f64) -> Self {
        Self::through(low, high, 1, |fraction| fraction)
    }

    /// The share of a 24-cell that a plane has passed, moving from one facet at `low` to the
    /// opposite one at `high`.
    pub(super) fn across_24_cell(low: f64, high: f64) -> Self {
        // At depth v, from 0 at the facet to 1 at the centre, the slice is an octahedron with its
        // tips cut off, of relative volume ((1 + v)³ − 3v³)/6. This is the integral of that.
        let passed = |v: f64| ((1.0 + v).powi(4) - 1.0 - 3.0 * v.powi(4)) / 24.0;
        // Chords of 1/128 are within 0.01 bit of the curve.
        Self::through(low, high, 128, |fraction| match 2.0 * fraction {
            depth @ ..=1.0 => passed(depth),
            depth => 1.0 - passed(2.0 - depth),
        })
    }

    /// The largest integer at which `w` is 0.
    pub(super) fn safe_up_to(&self) -> f64 {
        match self {
            Self::From(first) => first - 1.0,
            Self::Hinges(hinges) => hinges[0].0.floor(),
        }
    }

    /// `ln Σ w(x)·e^(−zx)` over the integers, for `Re z > 0`.
    pub(super) fn ln_transform(&self, z: Complex64) -> Complex64 {
        let first = self.safe_up_to() + 1.0;
        // Σ e^(−zj) and Σ j·e^(−zj) over j ≥ 0, by sinh because 1 − e^(−z) cancels for a tiny z.
        let gap = 2.0 * (z / 2.0).sinh();
        let (flat, rising) = ((z / 2.0).exp() / gap, (gap * gap).inv());
        let from_first = match self {
            Self::From(_) => flat,
            Self::Hinges(hinges) => (hinges.iter())
                .map(|&(knot, slope)| {
                    let start = knot.floor() + 1.0;
                    slope * (z * (first - start)).exp() * ((start - knot) * flat + rising)
                })
                .sum(),
        };
        from_first.ln() - z * first
    }

    /// Joins equally spaced points of `curve`, which maps `[0, 1]` onto itself.
    fn through(low: f64, high: f64, pieces: u32, curve: impl Fn(f64) -> f64) -> Self {
        let height = |i: f64| curve((i / f64::from(pieces)).clamp(0.0, 1.0));
        let width = (high - low) / f64::from(pieces);
        let hinge = |i: f64| {
            let bend = height(i + 1.0) - 2.0 * height(i) + height(i - 1.0);
            (low + i * width, bend / width)
        };
        Self::Hinges((0..=pieces).map(f64::from).map(hinge).collect())
    }
}
