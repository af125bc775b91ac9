//! Frodo's products for any `n`, any short side, and any modulus that divides 2³².
//!
//! Matrices are flat and row by row. A *wide* one has rows of `n`, and a *tall* one has `n` rows.

use crate::matrix::{Generator, PublicMatrix, SHORT};
use crate::secret::Buffer;
use crate::simd::frodo::{Aes, BAND, Side};
use crate::simd::{LANES, dispatch, with_token};

/// The public n × n matrix `A`. Its entries are the 16-bit words of Frodo's, or pairs of them.
///
/// An entry does not depend on `n`, so a product may run on the next multiple of 16, with zeros
/// in the rest of the secret.
pub struct Matrix {
    seed: [u8; 16],
    n: usize,
    log_q: usize,
    secret_bound: usize,
}

impl Matrix {
    /// The matrix modulo `2^log_q`, for `n ≤ 2¹⁵` and secrets within `±secret_bound`.
    pub fn new(seed: [u8; 16], n: usize, log_q: usize, secret_bound: usize) -> Self {
        assert!(n <= 1 << 15 && log_q <= 32);
        Self {
            seed,
            n,
            log_q,
            secret_bound,
        }
    }

    /// Whether a secret with this short side runs on the kernels of the named sets.
    pub fn has_named_kernels(log_q: usize, side: usize) -> bool {
        log_q <= 16 && side.is_multiple_of(SHORT)
    }

    /// Adds `A·S` to the tall `sum`, given the wide transpose of `S`.
    pub fn add_right_product(&self, s_transposed: &[i32], sum: &mut [i32]) {
        self.add_product(Side::Right, s_transposed, sum);
    }

    /// Adds `S·A` to `sum`. Both are wide.
    pub fn add_left_product(&self, s: &[i32], sum: &mut [i32]) {
        self.add_product(Side::Left, s, sum);
    }

    fn padded(&self) -> usize {
        self.n.next_multiple_of(LANES)
    }

    fn add_product(&self, side: Side, secret: &[i32], sum: &mut [i32]) {
        assert!(secret.len() == sum.len() && secret.len().is_multiple_of(self.n));
        let short = secret.len() / self.n;
        if Self::has_named_kernels(self.log_q, short) {
            let a = PublicMatrix::new(Generator::Aes, self.seed, self.padded());
            let a = a.for_secrets_within(self.secret_bound);
            self.in_groups(side, SHORT, secret, sum, |s, product| match side {
                Side::Left => a.add_left_product(s, product),
                Side::Right => a.add_right_product(s, product),
            });
        } else if self.log_q <= 16 {
            self.in_groups::<i16>(side, short, secret, sum, |s, out| {
                self.multiply(side, s, out)
            });
        } else {
            self.in_groups::<i32>(side, short, secret, sum, |s, out| {
                self.multiply(side, s, out)
            });
        }
    }

    /// Gives `kernel` the secret's rows, `group` at a time and padded, and adds up its products.
    fn in_groups<W: Word>(
        &self,
        side: Side,
        group: usize,
        secret: &[i32],
        sum: &mut [i32],
        kernel: impl Fn(&[W], &mut [W]),
    ) {
        let (n, padded, short) = (self.n, self.padded(), secret.len() / self.n);
        for first in (0..short).step_by(group) {
            let [mut s, mut product] = [(); 2].map(|()| Buffer::<W>::zeroed(group * padded));
            for (narrow, row) in s.chunks_mut(padded).zip(secret[first * n..].chunks(n)) {
                for (narrow, &entry) in narrow.iter_mut().zip(row) {
                    *narrow = W::low(entry);
                }
            }
            kernel(&s, &mut product);
            // The lengths of a row of the sum and of the product, and where the product starts.
            let (long, len, start) = match side {
                Side::Left => (n, padded, first * n),
                Side::Right => (short, group, first),
            };
            for (sum, product) in sum[start..].chunks_mut(long).zip(product.chunks(len)) {
                for (sum, &entry) in sum.iter_mut().zip(product) {
                    *sum = sum.wrapping_add(entry.into());
                }
            }
        }
    }

    /// Plain loops for the compiler to vectorise, on four rows of `A` at a time.
    fn multiply<W: Word>(&self, side: Side, secret: &[W], product: &mut [W]) {
        let (n, short) = (self.padded(), secret.len() / self.padded());
        let a = with_token!(|cpu| cpu.aes_rows(&self.seed, n * size_of::<W>() / 2));
        let mut rows = Buffer::<u8>::zeroed(BAND * n * size_of::<W>());
        for first in (0..n).step_by(BAND) {
            a.generate(first, &mut rows);
            let band: [_; BAND] = core::array::from_fn(|i| &W::split(&rows)[i * n..][..n]);
            dispatch!(|_| for (j, s) in secret.chunks_exact(n).enumerate() {
                match side {
                    Side::Left => {
                        add_multiples(band, &s[first..][..BAND], &mut product[j * n..][..n])
                    }
                    Side::Right => {
                        for (i, dot) in dots(band, s).into_iter().enumerate() {
                            product[(first + i) * short + j] = dot;
                        }
                    }
                }
            });
        }
    }
}

/// Adds `a·bᵀ` to `sum`. Both have rows of `n`.
pub fn add_dots(a: &[i32], b: &[i32], n: usize, sum: &mut [i32]) {
    assert_eq!(sum.len(), (a.len() / n) * (b.len() / n));
    dispatch!(
        |_| for (a, sums) in a.chunks(n).zip(sum.chunks_mut(b.len() / n)) {
            for (b, sum) in b.chunks(n).zip(sums) {
                let mut dot = *sum;
                for (&a, &b) in a.iter().zip(b) {
                    dot = dot.add_product(a, b);
                }
                *sum = dot;
            }
        }
    );
}

/// The wide transpose of `tall`, which has `n` rows.
pub fn transposed(tall: &[i32], n: usize) -> Buffer<i32> {
    let mut wide = Buffer::zeroed(tall.len());
    for (j, row) in wide.chunks_mut(n).enumerate() {
        for (entry, tall) in row.iter_mut().zip(tall.chunks_exact(tall.len() / n)) {
            *entry = tall[j];
        }
    }
    wide
}

#[inline(always)]
fn dots<W: Word>([a, b, c, d]: [&[W::Bytes]; BAND], s: &[W]) -> [W; BAND] {
    let mut dots = [W::default(); BAND];
    for ((((&s, &a), &b), &c), &d) in s.iter().zip(a).zip(b).zip(c).zip(d) {
        for (dot, entry) in dots.iter_mut().zip([a, b, c, d]) {
            *dot = dot.add_product(W::read(entry), s);
        }
    }
    dots
}

#[inline(always)]
fn add_multiples<W: Word>([a, b, c, d]: [&[W::Bytes]; BAND], factors: &[W], sums: &mut [W]) {
    let [p, q, r, s] = [factors[0], factors[1], factors[2], factors[3]];
    for ((((sum, &a), &b), &c), &d) in sums.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        // Written out, since an inner loop is unrolled too late for a build of one codegen unit.
        let half = sum.add_product(W::read(a), p).add_product(W::read(b), q);
        *sum = half.add_product(W::read(c), r).add_product(W::read(d), s);
    }
}

/// An entry, modulo 2¹⁶ or 2³².
trait Word: Copy + Default + Into<i32> {
    type Bytes: Copy;

    fn low(value: i32) -> Self;
    fn split(bytes: &[u8]) -> &[Self::Bytes];
    fn read(bytes: Self::Bytes) -> Self;
    /// `self + a·b`
    fn add_product(self, a: Self, b: Self) -> Self;
}

macro_rules! words {
    ($($type:ty),*) => {$(
        impl Word for $type {
            type Bytes = [u8; size_of::<$type>()];

            #[inline(always)]
            fn low(value: i32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn split(bytes: &[u8]) -> &[Self::Bytes] {
                bytes.as_chunks().0
            }

            #[inline(always)]
            fn read(bytes: Self::Bytes) -> Self {
                Self::from_le_bytes(bytes)
            }

            #[inline(always)]
            fn add_product(self, a: Self, b: Self) -> Self {
                self.wrapping_add(a.wrapping_mul(b))
            }
        }
    )*};
}
words!(i16, i32);
