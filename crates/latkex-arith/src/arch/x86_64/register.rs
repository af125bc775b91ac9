//! Registers that hold AES blocks and then, as 16-bit words, entries of Frodo's matrix.

use core::arch::asm;
use core::arch::x86_64::*;

/// Every method needs AVX2 and VAES, and on `__m512i` also AVX-512 F, BW and VNNI.
pub(super) trait Register: Copy {
    const WORDS: usize = size_of::<Self>() / 2;

    /// Copies of 2, 8, 16 or `WORDS` words.
    unsafe fn repeat(words: &[i16]) -> Self;
    /// Each of one or two blocks, repeated to fill an equal share.
    unsafe fn line(blocks: &[i16]) -> Self;
    unsafe fn xor(self, other: Self) -> Self;
    unsafe fn round(self, key: Self, is_last: bool) -> Self;
    /// Where the blocks come from two rows in turn, puts the two entries of each column side by side.
    unsafe fn pair_rows(self) -> Self;
    /// Adds `a·b` to sixteen totals. Where there are 32 words, each total takes two neighbours.
    unsafe fn add_product(self, a: Self, b: Self) -> Self;
    /// The totals modulo 2¹⁶.
    unsafe fn narrow(self) -> __m256i;

    /// Writes to the start of `words`.
    #[inline(always)]
    fn store(self, words: &mut [i16]) {
        // SAFETY: the slice has the size of the register, which is plain data.
        unsafe {
            words[..Self::WORDS]
                .as_mut_ptr()
                .cast::<Self>()
                .write_unaligned(self)
        }
    }

    /// Emits nothing, but values are computed in the order in which they are pinned.
    unsafe fn pin(self) -> Self;
}

/// Defines methods from one expression each.
macro_rules! methods {
    ($($method:ident($($argument:tt)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        unsafe fn $method($($argument)*) -> $result {
            // SAFETY: the caller vouches for the features, and each load follows a check of its length.
            #[allow(unused_unsafe)]
            unsafe { $body }
        }
    )*};
}

impl Register for __m256i {
    methods! {
        repeat(words: &[i16]) -> Self {
            match words.len() {
                2 => _mm256_set1_epi32(words.as_ptr().cast::<i32>().read_unaligned()),
                8 => _mm256_broadcastsi128_si256(_mm_loadu_si128(words.as_ptr().cast())),
                _ => _mm256_loadu_si256(words[..16].as_ptr().cast()),
            }
        }
        line(blocks: &[i16]) -> Self { Self::repeat(blocks) }
        xor(self, other: Self) -> Self { _mm256_xor_si256(self, other) }
        round(self, key: Self, is_last: bool) -> Self {
            if is_last { _mm256_aesenclast_epi128(self, key) } else { _mm256_aesenc_epi128(self, key) }
        }
        pair_rows(self) -> Self { self }
        add_product(self, a: Self, b: Self) -> Self { _mm256_add_epi16(self, _mm256_mullo_epi16(a, b)) }
        narrow(self) -> __m256i { self }
    }

    #[inline]
    #[target_feature(enable = "avx")]
    unsafe fn pin(mut self) -> Self {
        // SAFETY: the assembly is empty.
        unsafe { asm!("/* {} */", inout(ymm_reg) self, options(nomem, nostack, preserves_flags)) };
        self
    }
}

impl Register for __m512i {
    methods! {
        repeat(words: &[i16]) -> Self {
            match words.len() {
                2 => _mm512_set1_epi32(words.as_ptr().cast::<i32>().read_unaligned()),
                8 => _mm512_broadcast_i32x4(_mm_loadu_si128(words.as_ptr().cast())),
                16 => _mm512_broadcast_i64x4(_mm256_loadu_si256(words.as_ptr().cast())),
                _ => _mm512_loadu_si512(words[..32].as_ptr().cast()),
            }
        }
        line(blocks: &[i16]) -> Self {
            let repeated = Self::repeat(blocks);
            _mm512_shuffle_i32x4::<0b01_01_00_00>(repeated, repeated)
        }
        xor(self, other: Self) -> Self { _mm512_xor_si512(self, other) }
        round(self, key: Self, is_last: bool) -> Self {
            if is_last { _mm512_aesenclast_epi128(self, key) } else { _mm512_aesenc_epi128(self, key) }
        }
        pair_rows(self) -> Self { _mm512_permutexvar_epi16(Self::repeat(&PAIRED), self) }
        add_product(self, a: Self, b: Self) -> Self { _mm512_dpwssd_epi32(self, a, b) }
        narrow(self) -> __m256i { _mm512_cvtepi32_epi16(self) }
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    unsafe fn pin(mut self) -> Self {
        // SAFETY: the assembly is empty.
        unsafe { asm!("/* {} */", inout(zmm_reg) self, options(nomem, nostack, preserves_flags)) };
        self
    }
}

/// Interleaves block 0 with block 1, and block 2 with block 3.
const PAIRED: [i16; 32] = {
    let (mut order, mut word) = ([0; 32], 0);
    while word < 32 {
        order[word as usize] = word / 16 * 16 + word % 2 * 8 + word % 16 / 2;
        word += 1;
    }
    order
};
