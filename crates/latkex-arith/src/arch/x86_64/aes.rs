//! AES on AES-NI and on 256-bit VAES.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::arch::x86_64::*;

use zeroize::Zeroize;

use super::align_frame;
use crate::cpu::native::{Avx2, X86};
use crate::simd::frodo::{self, Aes, BAND, CHUNK};

impl<const EVEX: bool> Aes for X86<EVEX> {
    fn aes_rows(self, key: &[u8; 16], n: usize) -> Box<dyn frodo::Rows> {
        Box::new(Halves::new(self.avx2(), key, n))
    }

    fn aes_counter(self, key: &[u8; 32]) -> Box<dyn frodo::Counter> {
        // SAFETY: `self` proves the features.
        let keys = unsafe { expand_key(key.as_chunks().0) };
        Box::new(Counter {
            cpu: self.avx2(),
            keys,
        })
    }
}

/// AES-256 in counter mode.
struct Counter {
    cpu: Avx2,
    keys: [__m128i; 15],
}

impl frodo::Counter for Counter {
    fn encrypt(&self, first: u64, chunks: &mut [[u8; CHUNK]]) {
        #[target_feature(enable = "avx2,aes,vaes")]
        fn wide(cipher: &Counter, first: u64, chunks: &mut [[u8; CHUNK]]) {
            // SAFETY: this function has the features of the pair.
            unsafe { cipher.encrypt_as::<__m256i>(first, chunks) }
        }
        #[target_feature(enable = "avx2,aes")]
        fn narrow(cipher: &Counter, first: u64, chunks: &mut [[u8; CHUNK]]) {
            // SAFETY: this function has the features of the pair.
            unsafe { cipher.encrypt_as::<[__m128i; 2]>(first, chunks) }
        }
        // SAFETY: the token proves the features of the function that it picks.
        unsafe { (if self.cpu.has_vaes() { wide } else { narrow })(self, first, chunks) }
    }
}

impl Counter {
    /// # Safety
    /// The CPU must have the features of `P`.
    #[inline(always)]
    unsafe fn encrypt_as<P: Pair>(&self, first: u64, chunks: &mut [[u8; CHUNK]]) {
        align_frame();
        // SAFETY: the caller vouches for the features.
        unsafe {
            let mut counters = _mm256_setr_epi64x(first as i64, 0, first as i64 + 1, 0);
            for chunk in chunks {
                let mut pairs = [P::repeat(self.keys[0]); CHUNK / 32];
                for pair in &mut pairs {
                    *pair = pair.xor(P::from_vector(counters));
                    counters = _mm256_add_epi64(counters, _mm256_setr_epi64x(2, 0, 2, 0));
                }
                finish_rounds(&mut pairs, &self.keys[1..]);
                for (pair, out) in pairs.iter().zip(chunk.as_chunks_mut().0) {
                    pair.store(out);
                }
            }
        }
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        self.keys.zeroize();
    }
}

/// Frodo's matrix from eight rounds of AES-128 a block, not ten.
///
/// A block holds `i` in bytes 0 and 1, `j` in bytes 2 and 3, and zeros. The first ShiftRows sends
/// those four bytes to four different columns, so after the first round each byte of the state
/// depends on `i` or on `j`, never on both. The second round's S-boxes keep that, and the rest of it
/// is linear. So the state after two rounds is `R(i, j) = R(i, 0) ⊕ R(0, j) ⊕ R(0, 0)`: one value
/// for the row, and one from a table that serves every row.
pub(super) struct Halves {
    cpu: Avx2,
    /// The keys of the rounds that are left.
    pub(super) keys: [Block; ROUNDS_LEFT],
    /// `R(i, 0)` for each row: `8n` words.
    pub(super) rows: Vec<i16>,
    /// `R(0, j) ⊕ R(0, 0)` for each block of a row: `n` words.
    pub(super) columns: Vec<i16>,
}

pub(super) const ROUNDS_LEFT: usize = 8;

type Block = [i16; 8];

impl Halves {
    pub(super) fn new(cpu: Avx2, key: &[u8; 16], n: usize) -> Self {
        #[target_feature(enable = "avx2,aes")]
        fn tabulate(cpu: Avx2, key: &[u8; 16], n: usize) -> Halves {
            let keys: [_; 11] = expand_key(core::slice::from_ref(key));
            let r = |i: usize, j: usize| {
                let block = _mm_xor_si128(_mm_cvtsi32_si128((i | j << 16) as i32), keys[0]);
                _mm_aesenc_si128(_mm_aesenc_si128(block, keys[1]), keys[2])
            };
            let (mut rows, mut columns) = (vec![[0; 8]; n], vec![[0; 8]; n / 8]);
            for (i, row) in rows.iter_mut().enumerate() {
                *row = words(r(i, 0));
            }
            for (index, column) in columns.iter_mut().enumerate() {
                *column = words(_mm_xor_si128(r(0, 8 * index), r(0, 0)));
            }
            Halves {
                cpu,
                keys: core::array::from_fn(|round| words(keys[3 + round])),
                rows: rows.into_flattened(),
                columns: columns.into_flattened(),
            }
        }
        // SAFETY: `cpu` proves the features.
        unsafe { tabulate(cpu, key, n) }
    }

    /// Writes one band.
    ///
    /// # Safety
    /// The CPU must have the features of `P`.
    #[inline(always)]
    unsafe fn generate_as<P: Pair>(&self, first: usize, rows: &mut [u8]) {
        align_frame();
        let (keys, columns) = (self.keys.map(register), self.columns.as_chunks::<16>().0);
        let (low, high) = rows.as_chunks_mut().0.split_at_mut(2 * columns.len());
        let (low, high) = (
            low.split_at_mut(columns.len()),
            high.split_at_mut(columns.len()),
        );
        let mut rows = [low.0, low.1, high.0, &mut high.1[..columns.len()]];
        // SAFETY: the caller vouches for the features, and each column is 32 bytes.
        unsafe {
            let mut starts = [P::repeat(keys[0]); BAND];
            for (start, &row) in starts
                .iter_mut()
                .zip(&self.rows.as_chunks().0[first..][..BAND])
            {
                *start = P::repeat(register(row));
            }
            for (index, column) in columns.iter().enumerate() {
                let (mut pairs, column) = (starts, _mm256_loadu_si256(column.as_ptr().cast()));
                for pair in &mut pairs {
                    *pair = pair.xor(P::from_vector(column));
                }
                finish_rounds(&mut pairs, &keys);
                for (pair, row) in pairs.iter().zip(&mut rows) {
                    pair.store(&mut row[index]);
                }
            }
        }
    }
}

impl frodo::Rows for Halves {
    fn generate(&self, first: usize, rows: &mut [u8]) {
        #[target_feature(enable = "avx2,aes,vaes")]
        fn wide(a: &Halves, first: usize, rows: &mut [u8]) {
            // SAFETY: this function has the features of the pair.
            unsafe { a.generate_as::<__m256i>(first, rows) }
        }
        #[target_feature(enable = "avx2,aes")]
        fn narrow(a: &Halves, first: usize, rows: &mut [u8]) {
            // SAFETY: this function has the features of the pair.
            unsafe { a.generate_as::<[__m128i; 2]>(first, rows) }
        }
        let generate = if self.cpu.has_vaes() { wide } else { narrow };
        let (mut first, mut rest) = (first, rows);
        while let Some(band) = rest.split_off_mut(..BAND * 2 * self.columns.len()) {
            // SAFETY: the token proves the features of the function that it picked.
            unsafe { generate(self, first, band) };
            first += BAND;
        }
    }
}

#[inline(always)]
fn words(block: __m128i) -> Block {
    // SAFETY: any 16 bytes are valid in both types.
    unsafe { core::mem::transmute(block) }
}

#[inline(always)]
fn register(block: Block) -> __m128i {
    // SAFETY: any 16 bytes are valid in both types.
    unsafe { core::mem::transmute(block) }
}

/// Runs a round for each key, the last one without MixColumns.
///
/// # Safety
/// The CPU must have the features of `P`.
#[inline(always)]
unsafe fn finish_rounds<P: Pair, const COUNT: usize>(pairs: &mut [P; COUNT], keys: &[__m128i]) {
    // SAFETY: the caller vouches for the features.
    unsafe {
        for &key in &keys[..keys.len() - 1] {
            for pair in &mut *pairs {
                *pair = pair.round(key);
            }
        }
        for pair in pairs {
            *pair = pair.last_round(keys[keys.len() - 1]);
        }
    }
}

/// The key schedule of FIPS 197 for a key of one or two blocks.
#[inline]
#[target_feature(enable = "avx2,aes")]
fn expand_key<const KEYS: usize>(key: &[[u8; 16]]) -> [__m128i; KEYS] {
    const ROUND_CONSTANTS: [i32; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 27, 54];
    let (mut keys, blocks) = ([_mm_setzero_si128(); KEYS], KEYS / 7);
    for (round_key, block) in keys.iter_mut().zip(key) {
        // SAFETY: `block` is 16 bytes.
        *round_key = unsafe { _mm_loadu_si128(block.as_ptr().cast()) };
    }
    for i in blocks..KEYS {
        // With four equal columns ShiftRows does nothing, so a last round is SubWord and an XOR.
        let (last_word, constant) = match i % blocks {
            0 => (0x0c0f_0e0d, ROUND_CONSTANTS[i / blocks - 1]),
            _ => (0x0f0e_0d0c, 0),
        };
        let word = _mm_shuffle_epi8(keys[i - 1], _mm_set1_epi32(last_word));
        let word = _mm_aesenclast_si128(word, _mm_set1_epi32(constant));
        let running = _mm_xor_si128(keys[i - blocks], _mm_slli_si128::<4>(keys[i - blocks]));
        keys[i] = _mm_xor_si128(_mm_xor_si128(running, _mm_slli_si128::<8>(running)), word);
    }
    keys
}

/// Two AES blocks. Every method needs AVX2 and AES-NI, and on `__m256i` also VAES.
trait Pair: Copy {
    unsafe fn repeat(block: __m128i) -> Self;
    unsafe fn from_vector(blocks: __m256i) -> Self;
    unsafe fn xor(self, other: Self) -> Self;
    unsafe fn round(self, key: __m128i) -> Self;
    unsafe fn last_round(self, key: __m128i) -> Self;

    #[inline(always)]
    fn store(self, out: &mut [u8; 32]) {
        const { assert!(size_of::<Self>() == 32) };
        // SAFETY: both pairs are 32 bytes of plain data.
        unsafe { out.as_mut_ptr().cast::<Self>().write_unaligned(self) }
    }
}

/// Implements [`Pair`] from one expression a method.
macro_rules! pair {
    ($type:ty: $($method:ident($($argument:tt)*) $body:block)*) => {
        impl Pair for $type {$(
            #[inline(always)]
            unsafe fn $method($($argument)*) -> Self {
                // SAFETY: the caller vouches for the features.
                #[allow(unused_unsafe)]
                unsafe { $body }
            }
        )*}
    };
}

pair! { __m256i:
    repeat(block: __m128i) { _mm256_broadcastsi128_si256(block) }
    from_vector(blocks: __m256i) { blocks }
    xor(self, other: Self) { _mm256_xor_si256(self, other) }
    round(self, key: __m128i) { _mm256_aesenc_epi128(self, Self::repeat(key)) }
    last_round(self, key: __m128i) { _mm256_aesenclast_epi128(self, Self::repeat(key)) }
}

pair! { [__m128i; 2]:
    repeat(block: __m128i) { [block; 2] }
    from_vector(blocks: __m256i) { [_mm256_castsi256_si128(blocks), _mm256_extracti128_si256::<1>(blocks)] }
    xor(self, other: Self) { [_mm_xor_si128(self[0], other[0]), _mm_xor_si128(self[1], other[1])] }
    round(self, key: __m128i) { [_mm_aesenc_si128(self[0], key), _mm_aesenc_si128(self[1], key)] }
    last_round(self, key: __m128i) { [_mm_aesenclast_si128(self[0], key), _mm_aesenclast_si128(self[1], key)] }
}
