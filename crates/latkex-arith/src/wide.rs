//! The rings `Z_q[X]/(Xⁿ + 1)` with moduli of up to 51 bits.
//!
//! A ring is a value, not a type, so that some twenty parameter sets share one copy of the code.
//! Every stored coefficient lies in `[0, q)`. Polynomials are wiped on drop.

use core::ops::{AddAssign, Mul};

use crate::secret::Buffer;
use crate::simd::dispatch;

mod encode;
mod modular;
mod ntt;
mod reconcile;
#[cfg(test)]
mod tests;

use modular::{Factor, Modulus};

/// A modulus, a degree, and the tables that multiply under them.
pub struct Ring {
    q: Modulus,
    /// The prime of the transform: `q` itself, or [`EXACT_PRIME`].
    p: Modulus,
    roots: &'static [Factor],
    degree_inverse: Factor,
}

/// A polynomial as its coefficients, constant term first.
pub struct Poly {
    ring: &'static Ring,
    values: Buffer<i64>,
}

/// A polynomial as its values: entry `i` is its value at `ψ^(2·bitrev(i) + 1)`, where `ψ` is the
/// first of `2^((p−1)/2n), 3^((p−1)/2n), …` that has order `2n`.
pub struct NttPoly {
    ring: &'static Ring,
    values: Buffer<i64>,
}

/// Products under a composite modulus are taken over the integers, by way of this prime.
const EXACT_PRIME: i64 = 1_125_899_906_949_121;

impl Ring {
    /// The largest coefficient of the small factor of a product in a [`Self::composite`] ring.
    pub const SMALL: i32 = 255;

    /// The ring for a prime that is 1 modulo `2N`.
    pub const fn prime<const Q: i64, const N: usize>() -> Self {
        Self {
            q: Modulus::new(Q),
            p: Modulus::new(Q),
            roots: &const { ntt::roots::<N>(Q) },
            degree_inverse: Factor::new(Q - (Q - 1) / N as i64, Q),
        }
    }

    /// The ring for any odd modulus. A product may have two factors only, one of them
    /// [small](Self::SMALL).
    pub const fn composite<const Q: i64, const N: usize>() -> Self {
        assert!(Q * Self::SMALL as i64 * (N as i64) < EXACT_PRIME);
        Self {
            q: Modulus::new(Q),
            ..Self::prime::<EXACT_PRIME, N>()
        }
    }

    /// `n`
    pub const fn degree(&self) -> usize {
        self.roots.len()
    }

    /// `q`
    pub const fn modulus(&self) -> u64 {
        self.q.value as u64
    }

    /// Takes `n` coefficients of any size.
    pub fn poly(&'static self, coefficients: &[i64]) -> Poly {
        assert_eq!(coefficients.len(), self.degree());
        let mut values = Buffer::copied(coefficients);
        self.q.reduce_all(&mut values);
        Poly { ring: self, values }
    }

    /// The transform of `factor·small`.
    pub fn ntt(&'static self, factor: i16, small: &[i32]) -> NttPoly {
        assert_eq!(small.len(), self.degree());
        let mut values = Buffer::zeroed(small.len());
        dispatch!(|_| for (value, &small) in values.iter_mut().zip(small) {
            *value = i64::from(factor) * i64::from(small);
        });
        self.forward(values)
    }

    const fn is_composite(&self) -> bool {
        self.q.value != self.p.value
    }

    fn forward(&'static self, mut values: Buffer<i64>) -> NttPoly {
        ntt::forward(self, &mut values);
        NttPoly { ring: self, values }
    }
}

impl Poly {
    /// The coefficients, in `(−q/2, q/2)`.
    pub fn centred(mut self) -> Buffer<i64> {
        self.ring.q.centre_all(&mut self.values);
        self.values
    }

    /// The transform.
    pub fn ntt(self) -> NttPoly {
        self.ring.forward(self.centred())
    }

    /// Adds `factor·small`, whose coefficients must lie in `(−q, q)`.
    pub fn add_small(&mut self, factor: i16, small: &[i32]) {
        assert_eq!(small.len(), self.values.len());
        let q = self.ring.q.opaque();
        dispatch!(
            |_| for (value, &small) in self.values.iter_mut().zip(small) {
                *value = q.add(*value, q.lift(i64::from(factor) * i64::from(small)));
            }
        );
    }
}

impl NttPoly {
    /// The inverse transform.
    pub fn inverse_ntt(self) -> Poly {
        let Self { ring, mut values } = self;
        ntt::inverse(ring, &mut values);
        if ring.is_composite() {
            ring.p.centre_all(&mut values);
            ring.q.reduce_all(&mut values);
        }
        Poly { ring, values }
    }

    /// Whether this public element of a prime ring has an inverse.
    pub fn is_invertible_vartime(&self) -> bool {
        !self.values.contains(&0)
    }
}

impl Mul for &NttPoly {
    type Output = NttPoly;

    fn mul(self, other: Self) -> NttPoly {
        assert_eq!(self.values.len(), other.values.len());
        let (ring, mut values) = (self.ring, Buffer::copied(&self.values));
        let p = ring.p.opaque();
        dispatch!(
            |_| for (a, &b) in values.iter_mut().zip(other.values.iter()) {
                *a = p.multiply(*a, b);
            }
        );
        NttPoly { ring, values }
    }
}

impl AddAssign<&Self> for NttPoly {
    fn add_assign(&mut self, other: &Self) {
        assert_eq!(self.values.len(), other.values.len());
        let p = self.ring.p.opaque();
        dispatch!(
            |_| for (a, &b) in self.values.iter_mut().zip(other.values.iter()) {
                *a = p.add(*a, b);
            }
        );
    }
}
