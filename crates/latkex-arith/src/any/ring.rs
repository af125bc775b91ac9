//! The ring `Z_q[X]/(Xⁿ + 1)` for any prime `q < 2³⁰` that is 1 modulo `2n`.
//!
//! Entry `i` of a transform is the value at `ψ^(2i+1)`, where `ψ` is the least root of order `2n`.
//! Every stored value lies in `[0, q)`.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::successors;

use crate::secret::Buffer;
use crate::simd::dispatch;

/// A degree, a modulus, and the tables that multiply under them.
#[derive(Clone, Debug)]
pub struct Ring {
    pub(super) q: i32,
    /// `q⁻¹` modulo 2³².
    inverse: i32,
    /// Entry `m + j` serves position `j` of the blocks of `2m`. All are times 2³².
    forward: Vec<i32>,
    backward: Vec<i32>,
    /// `2³²/n` and `2⁶⁴`
    undo_doubling: i32,
    undo_montgomery: i32,
}

impl Ring {
    /// `n` must be a power of two, and `q` a prime as above.
    pub fn new(n: usize, q: u32) -> Self {
        let (q, order) = (u64::from(q), 2 * n as u64);
        assert!(n.is_power_of_two() && q < 1 << 30 && q % order == 1);
        let power = |base: u64, exponent: u64| {
            let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
            bits.fold(1, |x, bit| {
                x * x % q * base.pow((exponent >> bit & 1) as u32) % q
            })
        };
        let powers = |base: u64| successors(Some(1), move |x| Some(x * base % q)).take(2 * n);
        // The roots of order 2n are the odd powers of any one, which a non-square gives.
        let non_square = (2..q).find(|&x| power(x, q / 2) == q - 1).unwrap_or(0);
        let roots = powers(power(non_square, q / order)).skip(1).step_by(2);
        let psi = roots.min().unwrap_or(0);

        let scaled = |x: u64| ((x << 32) % q) as i32;
        let twiddles = |root: u64| {
            let powers: Vec<_> = powers(root).collect();
            let twiddle = |entry: usize| {
                let half = 1 << entry.max(1).ilog2();
                scaled(powers[(2 * (entry % half) + 1) * (n / half / 2)])
            };
            (0..n).map(twiddle).collect()
        };
        Self {
            q: q as i32,
            // Odd numbers modulo 2³² have an order that divides 2³⁰.
            inverse: (q as i32).wrapping_pow((1 << 30) - 1),
            forward: twiddles(psi),
            backward: twiddles(power(psi, q - 2)),
            undo_doubling: scaled(power(n as u64, q - 2)),
            undo_montgomery: scaled((1 << 32) % q),
        }
    }

    /// `n`
    pub fn degree(&self) -> usize {
        self.forward.len()
    }

    /// `q`
    pub fn modulus(&self) -> u32 {
        self.q as u32
    }

    /// The transform of `n` coefficients within `(−q, q)`.
    pub fn ntt(&self, coefficients: &[i32]) -> Buffer<i32> {
        let mut values = self.bit_reversed(coefficients);
        dispatch!(|_| {
            for value in values.iter_mut() {
                *value = self.lift(*value);
            }
            for layer in 0..self.degree().ilog2() {
                let twiddles = &self.forward[1 << layer..2 << layer];
                for block in values.chunks_exact_mut(2 << layer) {
                    let (low, high) = block.split_at_mut(1 << layer);
                    for ((a, b), &w) in low.iter_mut().zip(high).zip(twiddles) {
                        let scaled = self.montgomery(*b, w);
                        (*a, *b) = (self.sum(*a, scaled), self.lift(*a - scaled));
                    }
                }
            }
        });
        values
    }

    /// The inverse transform.
    pub fn inverse_ntt(&self, mut values: Buffer<i32>) -> Buffer<i32> {
        dispatch!(|_| {
            for layer in (0..self.degree().ilog2()).rev() {
                let twiddles = &self.backward[1 << layer..2 << layer];
                for block in values.chunks_exact_mut(2 << layer) {
                    let (low, high) = block.split_at_mut(1 << layer);
                    for ((a, b), &w) in low.iter_mut().zip(high).zip(twiddles) {
                        (*a, *b) = (self.sum(*a, *b), self.montgomery(*a - *b, w));
                    }
                }
            }
            for value in values.iter_mut() {
                *value = self.montgomery(*value, self.undo_doubling);
            }
        });
        self.bit_reversed(&values)
    }

    /// The product of two transforms.
    pub fn product(&self, a: &[i32], b: &[i32]) -> Buffer<i32> {
        let mut product = Buffer::copied(a);
        dispatch!(|_| for (a, &b) in product.iter_mut().zip(b) {
            *a = self.montgomery(self.montgomery(*a, b), self.undo_montgomery);
        });
        product
    }

    /// Adds values within `(−q, q)` to `sum`.
    pub fn add(&self, sum: &mut [i32], other: &[i32]) {
        dispatch!(|_| for (sum, &other) in sum.iter_mut().zip(other) {
            *sum = self.sum(*sum, self.lift(other));
        });
    }

    /// A uniform public element. It reads little-endian words of 16 bits, or of 32 if `q` needs
    /// them, skips those past the last multiple of `q`, and takes the others modulo `q`.
    pub fn uniform_vartime(&self, mut random: impl FnMut(&mut [u8])) -> Vec<i32> {
        let (n, q) = (self.degree(), self.modulus());
        let width = if q < 1 << 16 { 2 } else { 4 };
        let limit = ((1u64 << (8 * width)) / u64::from(q) * u64::from(q)) as u32;
        let mut values = Vec::with_capacity(n);
        while values.len() < n {
            let mut bytes = vec![0; width * (n - values.len())];
            random(&mut bytes);
            let word = |bytes: &[u8]| {
                bytes
                    .iter()
                    .rfold(0, |word, &byte| word << 8 | u32::from(byte))
            };
            let kept = bytes.chunks(width).map(word).filter(|&word| word < limit);
            values.extend(kept.map(|word| (word % q) as i32));
        }
        values
    }

    fn bit_reversed(&self, values: &[i32]) -> Buffer<i32> {
        assert_eq!(values.len(), self.degree());
        let (mut reversed, shift) = (
            Buffer::zeroed(values.len()),
            values.len().leading_zeros() + 1,
        );
        for (i, value) in reversed.iter_mut().enumerate() {
            *value = values[i.reverse_bits() >> shift];
        }
        reversed
    }

    /// From `[−q, q)` to `[0, q)`.
    #[inline(always)]
    fn lift(&self, x: i32) -> i32 {
        x.wrapping_add(x >> 31 & self.q)
    }

    #[inline(always)]
    fn sum(&self, a: i32, b: i32) -> i32 {
        self.lift(a.wrapping_add(b).wrapping_sub(self.q))
    }

    /// `a·b / 2³²` in `[0, q)`, for factors within `q`.
    #[inline(always)]
    fn montgomery(&self, a: i32, b: i32) -> i32 {
        let high = |a: i32, b: i32| (i64::from(a).wrapping_mul(b.into()) >> 32) as i32;
        let multiple = a.wrapping_mul(b).wrapping_mul(self.inverse);
        self.lift(high(a, b).wrapping_sub(high(multiple, self.q)))
    }
}
