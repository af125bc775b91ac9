//! The public matrix `A`, held whole for a party that uses it many times.

use super::SHORT;
use super::public::multiply;
use crate::secret::Buffer;
use crate::simd::frodo::{Aes, Product, Rows, Side};
use crate::simd::with_token;

/// The matrix of [`Generator::Aes`](super::Generator::Aes), in `2n²` bytes.
pub struct StoredMatrix {
    n: usize,
    entries: Buffer<u8>,
}

impl StoredMatrix {
    /// The matrix for `seed`.
    pub fn new(seed: &[u8; 16], n: usize) -> Self {
        let mut entries = Buffer::zeroed(2 * n * n);
        with_token!(|cpu| cpu.aes_rows(seed, n)).generate(0, &mut entries);
        Self { n, entries }
    }

    /// Adds `A·S` to the tall `sum`, given the wide transpose of `S`, which is within `±127`.
    pub fn add_right_product(&self, s_transposed: &[i16], sum: &mut [i16]) {
        assert!(s_transposed.len() == SHORT * self.n && sum.len() == SHORT * self.n);
        let mut product = Product {
            side: Side::Right,
            n: self.n,
            secret: s_transposed,
            fits_bytes: true,
            sum,
        };
        multiply(self, &mut product);
    }
}

impl Rows for StoredMatrix {
    fn generate(&self, first: usize, rows: &mut [u8]) {
        rows.copy_from_slice(&self.entries[2 * self.n * first..][..rows.len()]);
    }
}

/// Generates the AES matrix a few rows at a time, as a product would, and only to be timed.
pub fn generate_and_discard(seed: &[u8; 16], n: usize) {
    let a = with_token!(|cpu| cpu.aes_rows(seed, n));
    let mut buffer = Buffer::<u8>::zeroed(a.height() * 2 * n);
    for first in (0..n).step_by(a.height()) {
        a.generate(first, &mut buffer[..a.height().min(n - first) * 2 * n]);
    }
}
