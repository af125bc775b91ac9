//! Frodo's products on VAES, with each vector of `A` multiplied in the register that encrypted it.
//!
//! AES and multiplication each leave some of the vector units idle, so the rounds of one group of
//! vectors alternate with the multiplications of the group before. `A` never reaches memory.

use core::arch::x86_64::*;

use super::aes::{Halves, ROUNDS_LEFT};
use super::align_frame;
use super::lanes::sums;
use super::register::Register;
use crate::cpu::native::{Avx2, Avx512};
use crate::secret::Buffer;
use crate::simd::LANES;
use crate::simd::frodo::{Product, Products, Side};

impl Products for Avx2 {
    fn try_aes_product(self, key: &[u8; 16], product: &mut Product) -> bool {
        #[target_feature(enable = "avx2,vaes")]
        fn with_features(a: &Halves, product: &mut Product) {
            // SAFETY: this function has the register's features.
            unsafe { multiply::<__m256i>(a, product) }
        }
        if self.has_vaes() {
            // SAFETY: `self` proves the features.
            unsafe { with_features(&Halves::new(self, key, product.n), product) };
        }
        self.has_vaes()
    }
}

impl Products for Avx512 {
    fn try_aes_product(self, key: &[u8; 16], product: &mut Product) -> bool {
        #[target_feature(enable = "avx512f,avx512bw,avx512vnni,vaes")]
        fn with_features(a: &Halves, product: &mut Product) {
            // SAFETY: this function has the register's features.
            unsafe { multiply::<__m512i>(a, product) }
        }
        // SAFETY: `self` proves the features.
        unsafe { with_features(&Halves::new(self.avx2(), key, product.n), product) };
        true
    }
}

/// The rows of the secret: as many as there are rounds, so each round is paired with one.
const SECRETS: usize = ROUNDS_LEFT;

/// Vectors in flight, which hide the latency of a round.
const GROUP: usize = 4;

/// Rows of `A` to a sweep of the left product, so that its steps stay in L1.
const SWEEP_ROWS: usize = 64;

/// # Safety
/// The CPU must have the features of `R`.
#[inline(always)]
unsafe fn multiply<R: Register>(a: &Halves, product: &mut Product) {
    align_frame();
    let Product { n, secret, .. } = *product;
    match product.side {
        // Each row of `A` is swept from left to right, and meets vectors of the secret.
        Side::Right => {
            // The steps that fill up the last group multiply by zero.
            let groups = n.div_ceil(R::WORDS * GROUP);
            let mut steps = Buffer::zeroed(groups * GROUP * Step::<R, false>::LEN);
            let rows = (0..SECRETS).map(|j| &secret[j * n..][..n]);
            for (place, source) in core::iter::once(&a.columns[..]).chain(rows).enumerate() {
                for (k, words) in source.as_chunks::<LANES>().0.iter().enumerate() {
                    let (step, offset) = (k * LANES / R::WORDS, k * LANES % R::WORDS);
                    let at = step * Step::<R, false>::LEN + place * R::WORDS + offset;
                    steps[at..][..LANES].copy_from_slice(words);
                }
            }
            // SAFETY: the caller vouches for the features.
            unsafe { Step::<R, false>::sweep(a, &a.rows, &steps, product.sum) };
        }
        // Each strip of 16 columns is swept from top to bottom, and meets single entries.
        Side::Left => {
            let (rows_a_step, step_len) = (R::WORDS / LANES, Step::<R, true>::LEN);
            let mut steps = Buffer::zeroed(SWEEP_ROWS / rows_a_step * step_len);
            for (block, halves) in a.rows.chunks(8 * SWEEP_ROWS).enumerate() {
                let halves = halves.chunks_exact(8 * rows_a_step);
                let steps = &mut steps[..halves.len() * step_len];
                for (k, (step, half)) in steps.chunks_exact_mut(step_len).zip(halves).enumerate() {
                    let i = block * SWEEP_ROWS + k * rows_a_step;
                    // SAFETY: the caller vouches for the features.
                    unsafe {
                        R::repeat(half).store(step);
                        for j in 0..SECRETS {
                            // With one row to a step, this is the same entry twice.
                            let entries = &secret[j * n + i..][..rows_a_step];
                            R::repeat(&[entries[0], entries[rows_a_step - 1]])
                                .store(&mut step[(1 + j) * R::WORDS..]);
                        }
                    }
                }
                // SAFETY: the caller vouches for the features.
                unsafe { Step::<R, true>::sweep(a, &a.columns, steps, product.sum) };
            }
        }
    }
}

/// What one register of `A` needs: its half of the AES state, then a multiplier for each row of the
/// secret. The other half comes from its line, which is a strip of columns if `LEFT`, and else a row.
struct Step<R, const LEFT: bool>(core::marker::PhantomData<R>);

impl<R: Register, const LEFT: bool> Step<R, LEFT> {
    // Lengths, in words.
    const LINE: usize = if LEFT { LANES } else { 8 };
    const LEN: usize = (1 + SECRETS) * R::WORDS;

    /// Takes each line through all of the `steps`, which are whole groups, and adds to `sum`.
    ///
    /// # Safety
    /// The CPU must have the features of `R`.
    #[inline(always)]
    unsafe fn sweep(a: &Halves, lines: &[i16], steps: &[i16], sum: &mut [i16]) {
        let group_len = GROUP * Self::LEN;
        // SAFETY: the caller vouches for the features.
        unsafe {
            let zero = R::repeat(&[0; 2]);
            let mut keys = [zero; ROUNDS_LEFT];
            for (key, words) in keys.iter_mut().zip(&a.keys) {
                *key = R::repeat(words);
            }
            // Rounds run one group ahead of the multiplications. So the first pass only encrypts,
            // and each line's last pass starts the next line.
            let (mut ready, first) = ([zero; GROUP], &steps[..group_len]);
            let mut line = R::line(&lines[..Self::LINE]);
            Self::pass(
                &keys,
                line,
                [first, first],
                &mut ready,
                &mut [zero; SECRETS],
            );
            for index in 0..lines.len() / Self::LINE {
                let (mut totals, mut rest) = ([zero; SECRETS], steps);
                while let Some(both) = rest.get(..2 * group_len) {
                    let groups = both.split_at(group_len).into();
                    Self::pass(&keys, line, groups, &mut ready, &mut totals);
                    rest = &rest[group_len..];
                }
                if let Some(next) = lines[(index + 1) * Self::LINE..].get(..Self::LINE) {
                    line = R::line(next);
                }
                Self::pass(
                    &keys,
                    line,
                    [&rest[..group_len], first],
                    &mut ready,
                    &mut totals,
                );
                Self::add_line(totals, index, sum);
            }
        }
    }

    /// Adds `ready` times the multipliers of one group to `totals`, while it encrypts the next group
    /// of `line` to take its place.
    ///
    /// # Safety
    /// The CPU must have the features of `R`.
    #[inline(always)]
    unsafe fn pass(
        keys: &[R; ROUNDS_LEFT],
        line: R,
        [group, next]: [&[i16]; 2],
        ready: &mut [R; GROUP],
        totals: &mut [R; SECRETS],
    ) {
        // SAFETY: the caller vouches for the features.
        unsafe {
            let mut states = [line; GROUP];
            for (k, state) in states.iter_mut().enumerate() {
                *state = line.xor(R::repeat(&next[k * Self::LEN..][..R::WORDS]));
            }
            // Unpinned, the compiler puts all of the rounds together, which takes half as long again.
            for j in 0..SECRETS {
                for k in 0..GROUP {
                    let at = k * Self::LEN + (1 + j) * R::WORDS;
                    states[k] = states[k].round(keys[j], j == ROUNDS_LEFT - 1).pin();
                    let multiplier = R::repeat(&group[at..][..R::WORDS]);
                    totals[j] = totals[j].add_product(ready[k], multiplier).pin();
                }
            }
            for (ready, state) in ready.iter_mut().zip(states) {
                *ready = if LEFT { state.pair_rows() } else { state };
            }
        }
    }

    /// Adds the totals of line `index` to its entries of `sum`.
    ///
    /// # Safety
    /// The CPU must have the features of `R`.
    #[inline(always)]
    unsafe fn add_line(totals: [R; SECRETS], index: usize, sum: &mut [i16]) {
        // SAFETY: the caller vouches for the features, and `entries` is 32 bytes.
        unsafe {
            let mut narrow = [_mm256_setzero_si256(); SECRETS];
            for (narrow, total) in narrow.iter_mut().zip(totals) {
                *narrow = total.narrow();
            }
            if LEFT {
                let n = sum.len() / SECRETS;
                for (j, total) in narrow.into_iter().enumerate() {
                    let entries = sum[j * n + index * LANES..][..LANES].as_mut_ptr().cast();
                    _mm256_storeu_si256(
                        entries,
                        _mm256_add_epi16(_mm256_loadu_si256(entries), total),
                    );
                }
            } else {
                for (entry, total) in sum[index * SECRETS..][..SECRETS]
                    .iter_mut()
                    .zip(sums(narrow))
                {
                    *entry = entry.wrapping_add(total);
                }
            }
        }
    }
}
