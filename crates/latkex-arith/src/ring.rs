//! The rings `Z_q[X]/(Xᴺ + 1)` with 16-bit coefficients: ML-KEM's and NewHope's.
//!
//! Every stored coefficient lies in `[−q, q]`. Polynomials are wiped on drop.

use core::ops::{AddAssign, Mul, SubAssign};

use crate::pack::Layout;
use crate::secret::Wiped;
use crate::simd::{Simd, Vector, dispatch, vectors, vectors_mut};

mod compress;
#[cfg(feature = "study")]
mod ding;
mod dot;
mod modular;
mod ntt;
mod plan;
#[cfg(feature = "study")]
mod reconcile;
mod sample;
#[cfg(test)]
mod tests;

use modular::Modulus;
pub use sample::Uniform;

/// A polynomial as its coefficients, constant term first.
#[derive(Clone, Default)]
pub struct Poly<const Q: i16, const N: usize>(Wiped<i16, N>);

/// A polynomial as its values: entry `i` is its value at `ψ^(2i+1)`.
///
/// ML-KEM's ring only splits into quadratics. Its first half holds the values of the even
/// coefficients' polynomial, and its second half those of the odd ones'.
#[derive(Clone, Default)]
pub struct NttPoly<const Q: i16, const N: usize>(Wiped<i16, N>);

/// The order in which a format lists the entries of an [`NttPoly`].
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// NewHope's.
    Natural,
    /// ML-KEM's.
    BitReversed,
}

impl<const Q: i16, const N: usize> Poly<Q, N> {
    /// Takes `N` coefficients of any size.
    pub fn from_coefficients(coefficients: &[i16]) -> Self {
        let mut poly = Self::default();
        poly.0.copy_from_slice(coefficients);
        reduce::<Q>(&mut *poly.0);
        poly
    }

    /// The coefficients, in `[0, q)`.
    pub fn coefficients(&self) -> Wiped<i16, N> {
        canonical::<Q, N>(&self.0)
    }
}

impl<const Q: i16, const N: usize> NttPoly<Q, N> {
    /// The size of an encoding.
    pub const BYTES: usize = Self::LAYOUT.bytes(N);
    const LAYOUT: Layout = Layout::little_endian(Q.ilog2() as usize + 1);

    /// Takes `N` entries of any size.
    pub fn from_entries(entries: &[i16]) -> Self {
        Self(Poly::<Q, N>::from_coefficients(entries).0)
    }

    /// The entries, in `[0, q)`.
    pub fn entries(&self) -> Wiped<i16, N> {
        canonical::<Q, N>(&self.0)
    }

    /// Packs the entries, little-endian, in as few bits as hold `q`.
    pub fn encode(&self, order: Order, bytes: &mut [u8]) {
        let mut reversed;
        let listed = match order {
            Order::Natural => &self.0,
            Order::BitReversed => {
                reversed = Wiped::default();
                ntt::bit_reverse(&self.0, &mut reversed);
                &reversed
            }
        };
        dispatch!(|simd| Self::LAYOUT.pack_mapped(
            simd,
            &**listed,
            bytes,
            #[inline(always)]
            |x| Modulus::<Q>::canonical(simd, x)
        ));
    }

    /// Reads public data; `None` if an entry is `q` or more.
    #[inline]
    pub fn decode_vartime(order: Order, bytes: &[u8]) -> Option<Self> {
        let mut poly = Self::default();
        order.fill(&mut poly.0, |listed| Self::LAYOUT.unpack(bytes, listed));
        dispatch!(|_| poly.0.iter().fold(-1, |signs, entry| signs & (entry - Q)) < 0)
            .then_some(poly)
    }

    /// Reads secret data, taking each entry modulo `q`.
    #[inline]
    pub fn decode_reducing(order: Order, bytes: &[u8]) -> Self {
        let mut poly = Self::default();
        order.fill(&mut poly.0, |listed| Self::LAYOUT.unpack(bytes, listed));
        reduce::<Q>(&mut *poly.0);
        poly
    }
}

impl Order {
    /// Fills `entries` from what `list` writes in this order.
    #[inline]
    fn fill<const N: usize>(self, entries: &mut [i16; N], list: impl FnOnce(&mut [i16; N])) {
        match self {
            Self::Natural => list(entries),
            Self::BitReversed => {
                let mut listed = Wiped::default();
                list(&mut listed);
                ntt::bit_reverse(&listed, entries);
            }
        }
    }
}

impl<const Q: i16, const N: usize> Mul for &NttPoly<Q, N> {
    type Output = NttPoly<Q, N>;

    fn mul(self, other: Self) -> NttPoly<Q, N> {
        NttPoly::dot([self], [other])
    }
}

// A sum is left in `[0, q)`, so that a public one holds no trace of its secret terms.
macro_rules! assign_operators {
    ($($type:ident $name:ident $method:ident $operator:tt;)*) => {$(
        impl<const Q: i16, const N: usize> $name<&Self> for $type<Q, N> {
            fn $method(&mut self, other: &Self) {
                dispatch!(|simd| {
                    for (a, b) in vectors_mut(&mut *self.0).iter_mut().zip(vectors(&*other.0)) {
                        Modulus::<Q>::canonical(simd, simd.load(a) $operator simd.load(b)).store(a);
                    }
                });
            }
        }
    )*};
}

assign_operators! {
    Poly AddAssign add_assign +;
    Poly SubAssign sub_assign -;
    NttPoly AddAssign add_assign +;
}

fn reduce<const Q: i16>(values: &mut [i16]) {
    dispatch!(|simd| {
        for values in vectors_mut(values) {
            Modulus::<Q>::reduce(simd, simd.load(values)).store(values);
        }
    });
}

fn canonical<const Q: i16, const N: usize>(values: &[i16; N]) -> Wiped<i16, N> {
    let mut result = Wiped::default();
    dispatch!(|simd| {
        for (values, result) in vectors(values).iter().zip(vectors_mut(&mut *result)) {
            Modulus::<Q>::canonical(simd, simd.load(values)).store(result);
        }
    });
    result
}
