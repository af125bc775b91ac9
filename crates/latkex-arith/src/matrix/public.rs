//! The public matrix `A`, and its products with a secret.

use alloc::vec::Vec;

use super::SHORT;
use crate::keccak::{Job, SHAKE128, run_batch};
use crate::secret::Buffer;
use crate::simd::frodo::{Aes, BAND, Product, Products, Rows, Side};
use crate::simd::keccak::Keccak;
use crate::simd::{LANES, Simd, Vector, dispatch, vectors, vectors_mut, with_token};

/// How the public matrix grows from its seed.
#[derive(Clone, Copy, Debug)]
pub enum Generator {
    /// AES-128 of each position.
    Aes,
    /// SHAKE128 of each row number and the seed.
    Shake,
}

/// The public n × n matrix `A`. It is never held whole: a few rows are used while still in L1.
pub struct PublicMatrix {
    generator: Generator,
    seed: [u8; 16],
    n: usize,
    fits_bytes: bool,
}

impl PublicMatrix {
    /// The matrix for `seed`.
    pub fn new(generator: Generator, seed: [u8; 16], n: usize) -> Self {
        assert!(n.is_multiple_of(LANES) && n <= 1 << 16);
        Self {
            generator,
            seed,
            n,
            fits_bytes: false,
        }
    }

    /// Promises that every entry of `S` will be within `±bound`, which may allow a faster kernel.
    pub fn for_secrets_within(self, bound: usize) -> Self {
        Self {
            fits_bytes: bound <= i8::MAX as usize,
            ..self
        }
    }

    /// Adds `A·S` to the tall `sum`, given the wide transpose of `S`.
    pub fn add_right_product(&self, s_transposed: &[i16], sum: &mut [i16]) {
        self.add_product(Side::Right, s_transposed, sum);
    }

    /// Adds `S·A` to `sum`. Both are wide.
    pub fn add_left_product(&self, s: &[i16], sum: &mut [i16]) {
        self.add_product(Side::Left, s, sum);
    }

    fn add_product(&self, side: Side, secret: &[i16], sum: &mut [i16]) {
        let Self {
            seed,
            n,
            fits_bytes,
            ..
        } = *self;
        assert!(secret.len() == SHORT * n && sum.len() == SHORT * n);
        let product = &mut Product {
            side,
            n,
            secret,
            fits_bytes,
            sum,
        };
        with_token!(|cpu| match self.generator {
            Generator::Aes if cpu.try_aes_product(&seed, product) => {}
            Generator::Aes => multiply(&*cpu.aes_rows(&seed, n), product),
            Generator::Shake => multiply(&ShakeRows::new(cpu, seed, n), product),
        });
    }
}

/// Row `i` is SHAKE128 of the 16-bit word `i` and the seed.
struct ShakeRows {
    seed: [u8; 16],
    n: usize,
    height: usize,
}

impl ShakeRows {
    fn new<K: Keccak>(_: K, seed: [u8; 16], n: usize) -> Self {
        // The fewest bands that leave no Keccak lane idle.
        let height = const {
            let mut height = BAND;
            while !height.is_multiple_of(K::LANES) {
                height += BAND;
            }
            height
        };
        Self { seed, n, height }
    }
}

impl Rows for ShakeRows {
    fn generate(&self, first: usize, mut rows: &mut [u8]) {
        let mut numbered = Vec::with_capacity(self.height);
        while let Some(row) = rows.split_off_mut(..2 * self.n) {
            numbered.push((((first + numbered.len()) as u16).to_le_bytes(), row));
        }
        let jobs = numbered
            .iter_mut()
            .map(|(i, row)| Job::new(SHAKE128, [i, &self.seed], row));
        run_batch(&mut jobs.collect::<Vec<_>>());
    }

    fn height(&self) -> usize {
        self.height
    }
}

pub(super) fn multiply(a: &dyn Rows, product: &mut Product) {
    if with_token!(|cpu| cpu.try_product(a, product)) {
        return;
    }
    let Product {
        side, n, secret, ..
    } = *product;
    let (mut buffer, mut first) = (Buffer::<u8>::zeroed(a.height() * 2 * n), 0);
    while first < n {
        let rows = &mut buffer[..a.height().min(n - first) * 2 * n];
        a.generate(first, rows);
        let mut rows = rows.as_chunks().0;
        while !rows.is_empty() {
            let band = core::array::from_fn(|_| rows.split_off(..n / LANES).unwrap_or_default());
            let sum = &mut *product.sum;
            match side {
                Side::Left => {
                    dispatch!(|simd| add_wide_times_band(simd, &secret[first..], band, sum))
                }
                Side::Right => dispatch!(|simd| add_band_times_tall(
                    simd,
                    band,
                    secret,
                    &mut sum[first * SHORT..]
                )),
            }
            first += BAND;
        }
    }
}

/// Consecutive rows of `A`, as little-endian words.
type Band<'a> = [&'a [[u8; 2 * LANES]]; BAND];

// Both products work on four rows of `A` and two of `S` at once. That is eight multiplications for
// six loads, which keeps the multipliers busier than the load ports.

#[inline(always)]
fn add_band_times_tall<S: Simd>(simd: S, band: Band, s_transposed: &[i16], sum: &mut [i16]) {
    let len = band[0].len();
    let band = [band[0], &band[1][..len], &band[2][..len], &band[3][..len]];
    for pair in (0..SHORT).step_by(2) {
        let s = &vectors(s_transposed)[pair * len..];
        let (s0, s1) = (&s[..len], &s[len..][..len]);
        let mut dots = [simd.splat(0); 2 * BAND];
        for k in 0..len {
            let (s0, s1) = (simd.load(&s0[k]), simd.load(&s1[k]));
            for i in 0..BAND {
                let a = simd.load_bytes(&band[i][k]);
                dots[2 * i] = dots[2 * i] + a * s0;
                dots[2 * i + 1] = dots[2 * i + 1] + a * s1;
            }
        }
        for (index, dot) in S::Vector::sums(dots).into_iter().enumerate() {
            let sum = &mut sum[index / 2 * SHORT + pair + index % 2];
            *sum = sum.wrapping_add(dot);
        }
    }
}

/// `s` starts at the column that meets the band's first row.
#[inline(always)]
fn add_wide_times_band(simd: impl Simd, s: &[i16], band: Band, sum: &mut [i16]) {
    let len = band[0].len();
    let band = [band[0], &band[1][..len], &band[2][..len], &band[3][..len]];
    for pair in (0..SHORT).step_by(2) {
        let mut factors = [[simd.splat(0); 2]; BAND];
        for (i, factors) in factors.iter_mut().enumerate() {
            let at = pair * len * LANES + i;
            *factors = [simd.splat(s[at]), simd.splat(s[at + len * LANES])];
        }
        let (sum0, sum1) = vectors_mut(sum)[pair * len..].split_at_mut(len);
        let sum1 = &mut sum1[..len];
        for k in 0..len {
            let (mut total0, mut total1) = (simd.load(&sum0[k]), simd.load(&sum1[k]));
            for i in 0..BAND {
                let a = simd.load_bytes(&band[i][k]);
                total0 = total0 + a * factors[i][0];
                total1 = total1 + a * factors[i][1];
            }
            total0.store(&mut sum0[k]);
            total1.store(&mut sum1[k]);
        }
    }
}
