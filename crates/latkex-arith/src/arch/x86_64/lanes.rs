//! Lanes in 256-bit registers.
//!
//! AVX-512 shares them. The compiler gives it the extra registers and the three-input logic, and
//! only rejection needs an instruction of its own.

use core::arch::x86_64::*;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::align_frame;
use crate::arch::shuffles;
use crate::cpu::native::X86;
use crate::layout::Layout;
use crate::simd::{LANES, Simd, Vector};

impl<const EVEX: bool> Simd for X86<EVEX> {
    type Vector = Ymm<EVEX>;

    #[inline]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,aes")]
        fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
            align_frame();
            kernel()
        }
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,avx512vnni,bmi1,bmi2,popcnt,vaes"
        )]
        fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
            align_frame();
            kernel()
        }
        // SAFETY: `self` proves the features.
        unsafe {
            if EVEX {
                with_avx512(kernel)
            } else {
                with_avx2(kernel)
            }
        }
    }

    #[inline(always)]
    fn splat(self, value: i16) -> Ymm<EVEX> {
        // SAFETY: `self` proves AVX2.
        Ymm(unsafe { _mm256_set1_epi16(value) })
    }

    #[inline(always)]
    fn load(self, values: &[i16; LANES]) -> Ymm<EVEX> {
        // SAFETY: `self` proves AVX2, and `values` is 32 bytes.
        Ymm(unsafe { _mm256_loadu_si256(values.as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 2 * LANES]) -> Ymm<EVEX> {
        // SAFETY: `self` proves AVX2, and `bytes` is 32 bytes.
        Ymm(unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn unpack(self, layout: Layout, window: &[u8; 2 * LANES]) -> Ymm<EVEX> {
        let table = shuffles::for_layout(layout);
        let second_half = &window[layout.width()..][..16];
        // SAFETY: `self` proves AVX2, and each load reads from at least 16 bytes.
        let halves = Ymm(unsafe {
            _mm256_loadu2_m128i(second_half.as_ptr().cast(), window.as_ptr().cast())
        });
        // Lanes cannot shift by different amounts, so they multiply.
        if shuffles::spans_two_bytes(layout.width()) {
            let lifted = halves.shuffle(&table.both_bytes) * self.load(&table.lift);
            return lifted >> (16 - layout.width() as u32);
        }
        // A value starts in one byte and may spill into two more.
        let scale = self.load(&table.scale);
        let start = (halves.shuffle(&table.first_byte) * scale) >> 8;
        let spill = halves.shuffle(&table.next_bytes) * scale;
        (start | spill) & self.splat(layout.mask())
    }
}

/// Comes only from an `X86<EVEX>`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Ymm<const EVEX: bool>(__m256i);

impl<const EVEX: bool> Ymm<EVEX> {
    /// Picks bytes within each half; an index of 0x80 gives zero.
    #[inline(always)]
    fn shuffle(self, indices: &[u8; 16]) -> Self {
        // SAFETY: `self` proves AVX2, and `indices` is 16 bytes.
        Self(unsafe {
            let indices = _mm256_broadcastsi128_si256(_mm_loadu_si128(indices.as_ptr().cast()));
            _mm256_shuffle_epi8(self.0, indices)
        })
    }

    /// Writes the low half, then the high half, at the given offsets.
    #[inline(always)]
    fn store_halves<T>(self, out: &mut [T], high_at: usize) {
        let (low, high) = (
            0..16 / size_of::<T>(),
            high_at..high_at + 16 / size_of::<T>(),
        );
        // SAFETY: `self` proves AVX2, and each store goes to a slice of 16 bytes of plain integers.
        unsafe {
            _mm_storeu_si128(out[low].as_mut_ptr().cast(), _mm256_castsi256_si128(self.0));
            _mm_storeu_si128(
                out[high].as_mut_ptr().cast(),
                _mm256_extracti128_si256::<1>(self.0),
            );
        }
    }
}

/// Defines methods that are one instruction on two vectors.
macro_rules! binary {
    ($($method:ident $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: `self` proves AVX2.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident;)*) => {$(
        impl<const EVEX: bool> $name for Ymm<EVEX> {
            type Output = Self;
            binary!($method $intrinsic;);
        }
    )*};
}

operators! {
    Add add _mm256_add_epi16;
    Sub sub _mm256_sub_epi16;
    Mul mul _mm256_mullo_epi16;
    BitAnd bitand _mm256_and_si256;
    BitOr bitor _mm256_or_si256;
    BitXor bitxor _mm256_xor_si256;
}

impl<const EVEX: bool> Shl<u32> for Ymm<EVEX> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sll_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }
}

impl<const EVEX: bool> Shr<u32> for Ymm<EVEX> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }
}

impl<const EVEX: bool> Vector for Ymm<EVEX> {
    binary! {
        mul_high _mm256_mulhi_epi16;
        mul_high_unsigned _mm256_mulhi_epu16;
        mul_rounded _mm256_mulhrs_epi16;
        is_greater _mm256_cmpgt_epi16;
    }

    #[inline(always)]
    fn store(self, values: &mut [i16; LANES]) {
        // SAFETY: `self` proves AVX2, and `values` is 32 bytes.
        unsafe { _mm256_storeu_si256(values.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn pack(self, layout: Layout, window: &mut [u8; 2 * LANES]) {
        if layout.width() == 12 && !layout.is_big_endian() {
            // ML-KEM's keys: two values are three whole bytes, so one shuffle closes the gaps.
            const THREE_OF_FOUR: [u8; 16] = [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0];
            // SAFETY: `self` proves AVX2.
            let pairs = Self(unsafe {
                let values = _mm256_and_si256(self.0, _mm256_set1_epi16(layout.mask()));
                _mm256_madd_epi16(values, _mm256_set1_epi32(1 << (16 + 12) | 1))
            });
            return pairs.shuffle(&THREE_OF_FOUR).store_halves(window, 12);
        }
        let table = shuffles::for_layout(layout);
        let (x, w) = (self.shuffle(&table.value_order).0, layout.width() as i64);
        // SAFETY: `self` proves AVX2.
        let joined = Self(unsafe {
            // Close the gap between neighbours of 16, then 32, then 64 bits.
            let mask = _mm256_set1_epi32(i32::from(layout.mask() as u16));
            let odd = _mm256_and_si256(_mm256_srli_epi32::<16>(x), mask);
            let odd = _mm256_sllv_epi32(odd, _mm256_set1_epi32(w as i32));
            let x = _mm256_or_si256(_mm256_and_si256(x, mask), odd);

            let odd = _mm256_sllv_epi64(_mm256_srli_epi64::<32>(x), _mm256_set1_epi64x(2 * w));
            let x = _mm256_or_si256(_mm256_and_si256(x, _mm256_set1_epi64x(0xffff_ffff)), odd);

            let odd_low = _mm256_sllv_epi64(_mm256_bsrli_epi128::<8>(x), _mm256_set1_epi64x(4 * w));
            let rest = _mm256_srlv_epi64(x, _mm256_setr_epi64x(0, 64 - 4 * w, 0, 64 - 4 * w));
            _mm256_or_si256(odd_low, rest)
        });
        joined
            .shuffle(&table.byte_order)
            .store_halves(window, layout.width());
    }

    #[inline(always)]
    fn is_negative(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srai_epi16::<15>(self.0) })
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            // The table sits in a register, so the look-up touches no memory.
            let table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let (table, nibble) = (_mm256_broadcastsi128_si256(table), _mm256_set1_epi8(15));
            let low = _mm256_shuffle_epi8(table, _mm256_and_si256(self.0, nibble));
            let high = _mm256_shuffle_epi8(table, _mm256_and_si256((self >> 4).0, nibble));
            _mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1))
        })
    }

    #[inline(always)]
    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        // Three perfect shuffles transpose each 8 × 8 quarter; then two quarters trade places.
        let mut rows = rows;
        for _ in 0..3 {
            let before = rows;
            for i in 0..8 {
                let first = (i & 4) * 2 + (i & 3);
                let (a, b) = (before[first].0, before[first + 4].0);
                // SAFETY: the rows prove AVX2.
                unsafe {
                    rows[2 * i] = Self(_mm256_unpacklo_epi16(a, b));
                    rows[2 * i + 1] = Self(_mm256_unpackhi_epi16(a, b));
                }
            }
        }
        for i in 0..8 {
            let (a, b) = (rows[i].0, rows[i + 8].0);
            // SAFETY: the rows prove AVX2.
            unsafe {
                rows[i] = Self(_mm256_permute2x128_si256::<0x20>(a, b));
                rows[i + 8] = Self(_mm256_permute2x128_si256::<0x31>(a, b));
            }
        }
        rows
    }

    #[inline(always)]
    fn sums(v: [Self; 8]) -> [i16; 8] {
        // SAFETY: the vectors prove AVX2, and each is one register.
        unsafe { sums(core::mem::transmute::<[Self; 8], [__m256i; 8]>(v)) }
    }

    #[inline(always)]
    fn keep_vartime(self, mask: Self, out: &mut [i16; LANES]) -> usize {
        if EVEX {
            // SAFETY: `self` proves AVX-512.
            let (kept, bits) = unsafe {
                // In a register: the form that compresses into memory is microcoded on AMD's CPUs.
                let bits = _mm256_movepi16_mask(mask.0);
                (Self(_mm256_maskz_compress_epi16(bits, self.0)), bits)
            };
            kept.store(out);
            return bits.count_ones() as usize;
        }
        // SAFETY: `self` proves AVX2.
        let bits = unsafe { _mm256_movemask_epi8(_mm256_packs_epi16(mask.0, mask.0)) };
        let (low, high) = (bits as u8, (bits >> 16) as u8);
        // SAFETY: `self` proves AVX2, and each table entry is 16 bytes.
        let kept = Self(unsafe {
            let (low, high) = (
                &shuffles::KEEP[usize::from(low)],
                &shuffles::KEEP[usize::from(high)],
            );
            _mm256_shuffle_epi8(
                self.0,
                _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()),
            )
        });
        kept.store_halves(out, low.count_ones() as usize);
        (low.count_ones() + high.count_ones()) as usize
    }
}

/// Adds up the lanes of each register.
///
/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
pub(super) unsafe fn sums(v: [__m256i; 8]) -> [i16; 8] {
    // SAFETY: the caller vouches for AVX2, and any 16 bytes are eight valid `i16`.
    unsafe {
        let add = _mm256_hadd_epi16;
        let first = add(add(v[0], v[1]), add(v[2], v[3]));
        let second = add(add(v[4], v[5]), add(v[6], v[7]));
        let halves = add(first, second);
        let total = _mm_add_epi16(
            _mm256_castsi256_si128(halves),
            _mm256_extracti128_si256::<1>(halves),
        );
        core::mem::transmute(total)
    }
}
