//! Lanes in pairs of NEON registers.

use core::arch::aarch64::*;
use core::arch::asm;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use super::cast;
use crate::arch::shuffles;
use crate::cpu::native::Neon;
use crate::layout::Layout;
use crate::simd::{LANES, Scaling, Simd, Vector, inverse};

/// Lanes 0 to 7, and 8 to 15.
#[derive(Clone, Copy)]
pub(crate) struct Halves([int16x8_t; 2]);

/// Evaluates `$body` for each half of the named vectors.
macro_rules! each_half {
    ($($half:ident = $vector:expr),+ => $body:expr) => {{
        $(let $half = $vector.0;)+
        // SAFETY: the target has NEON, and these intrinsics touch no memory.
        Halves(unsafe { [{ $(let $half = $half[0];)+ $body }, { $(let $half = $half[1];)+ $body }] })
    }};
}

impl Simd for Neon {
    type Vector = Halves;
    const SCALING: Scaling = Scaling::Barrett;

    #[inline]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: i16) -> Halves {
        // SAFETY: the target has NEON.
        Halves([unsafe { vdupq_n_s16(value) }; 2])
    }

    #[inline(always)]
    fn load(self, values: &[i16; LANES]) -> Halves {
        Halves(cast(*values))
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 2 * LANES]) -> Halves {
        Halves(cast(*bytes))
    }

    #[inline(always)]
    fn unpack(self, layout: Layout, window: &[u8; 2 * LANES]) -> Halves {
        let table = shuffles::for_layout(layout);
        let halves = Halves([first_half(window), first_half(&window[layout.width()..])]);
        let bytes = |indices| halves.shuffle(Halves::twice(indices));
        // Each value starts at bit `s` of its first byte.
        let s = each_half!(scale = self.load(&table.scale) => vclzq_s16(scale)) - self.splat(7);
        let values = if shuffles::spans_two_bytes(layout.width()) {
            bytes(table.both_bytes).shift(self.splat(0) - s)
        } else {
            let start = bytes(table.first_byte).shift(self.splat(0) - s);
            start | bytes(table.next_bytes).shift(self.splat(8) - s)
        };
        values & self.splat(layout.mask())
    }

    /// Adds the products up in 32 bits, and reduces once.
    #[inline(always)]
    fn montgomery_sum<const Q: i16>(self, terms: &[[Halves; 2]]) -> Halves {
        let mut result = self.splat(0);
        for (half, result) in result.0.iter_mut().enumerate() {
            // SAFETY: the target has NEON.
            *result = unsafe {
                let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
                for [a, b] in terms {
                    low = vmlal_s16(low, vget_low_s16(a.0[half]), vget_low_s16(b.0[half]));
                    high = vmlal_high_s16(high, a.0[half], b.0[half]);
                }
                // Taking away this multiple of `Q` clears the low 16 bits.
                let bottoms = vuzp1q_s16(cast(low), cast(high));
                let multiple = vmulq_s16(bottoms, vdupq_n_s16(const { inverse(Q) }));
                low = vmlsl_s16(low, vget_low_s16(multiple), vdup_n_s16(Q));
                high = vmlsl_high_s16(high, multiple, vdupq_n_s16(Q));
                vuzp2q_s16(cast(low), cast(high))
            };
        }
        result
    }
}

impl Halves {
    /// Picks bytes within each half; an index of 0x80 gives zero.
    #[inline(always)]
    fn shuffle(self, indices: Self) -> Self {
        each_half!(x = self, indices = indices => cast(vqtbl1q_u8(cast(x), cast(indices))))
    }

    #[inline(always)]
    fn twice(bytes: [u8; 16]) -> Self {
        Self([cast(bytes); 2])
    }

    /// Shifts each lane left by its own count, or right if that is negative, bringing in zeros.
    #[inline(always)]
    fn shift(self, counts: Self) -> Self {
        each_half!(x = self, count = counts => cast(vshlq_u16(cast(x), count)))
    }
}

/// Defines methods that are one expression of the halves `a` and `b` of two vectors.
macro_rules! binary {
    ($($method:ident |$a:ident, $b:ident| $body:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            each_half!($a = self, $b = other => $body)
        }
    )*};
}

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident;)*) => {$(
        impl $name for Halves {
            type Output = Self;
            binary!($method |a, b| $intrinsic(a, b););
        }
    )*};
}

operators! {
    Add add vaddq_s16;
    Sub sub vsubq_s16;
    Mul mul vmulq_s16;
    BitAnd bitand vandq_s16;
    BitOr bitor vorrq_s16;
    BitXor bitxor veorq_s16;
}

impl Shl<u32> for Halves {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self.shift(Self(cast([bits as i16; LANES])))
    }
}

impl Shr<u32> for Halves {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self.shift(Self(cast([-(bits as i16); LANES])))
    }
}

impl Vector for Halves {
    binary! {
        mul_high |a, b| {
            let low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
            vuzp2q_s16(cast(low), cast(vmull_high_s16(a, b)))
        };
        mul_high_unsigned |a, b| {
            let low = vmull_u16(vget_low_u16(cast(a)), vget_low_u16(cast(b)));
            vuzp2q_s16(cast(low), cast(vmull_high_u16(cast(a), cast(b))))
        };
        // This saturates at (−2¹⁵)², which no kernel forms: one factor is always a smaller constant.
        mul_rounded |a, b| vqrdmulhq_s16(a, b);
        is_greater |a, b| cast(vcgtq_s16(a, b));
    }

    #[inline(always)]
    fn store(self, values: &mut [i16; LANES]) {
        *values = cast(self.0);
    }

    #[inline(always)]
    fn pack(self, layout: Layout, window: &mut [u8; 2 * LANES]) {
        let (table, w) = (shuffles::for_layout(layout), layout.width() as i64);
        let ones = |count: i64| u64::MAX >> (64 - count);
        // Close the gap between neighbours of 16, then 32, then 64 bits. Each step keeps only the
        // wanted bits of the first neighbour, so what is left over lies past the end.
        let joined = each_half!(x = self.shuffle(Self::twice(table.value_order)) => {
            let odd = vshlq_u32(cast(x), vdupq_n_s32(w as i32 - 16));
            let x = select(cast([ones(w) as u32; 4]), cast(x), cast(odd));

            let odd = vshlq_u64(x, vdupq_n_s64(2 * w - 32));
            let x = select([ones(2 * w); 2], x, odd);

            let odd = vshlq_u64(vdupq_laneq_u64::<1>(x), cast([4 * w, 4 * w - 64]));
            cast(select([ones(4 * w), 0], x, odd))
        });
        let [low, high] = joined.shuffle(Self::twice(table.byte_order)).0;
        window[..16].copy_from_slice(&cast::<_, [u8; 16]>(low));
        window[layout.width()..][..16].copy_from_slice(&cast::<_, [u8; 16]>(high));
    }

    #[inline(always)]
    fn is_negative(self) -> Self {
        each_half!(x = self => cast(vcltzq_s16(x)))
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        each_half!(x = self => cast(vpaddlq_u8(vcntq_u8(cast(x)))))
    }

    #[inline(always)]
    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        let mut columns = rows;
        unrolled!(QUARTER in [0 1 2 3] {
            let (down, across) = (QUARTER % 2, QUARTER / 2);
            let quarter = transpose_quarter(core::array::from_fn(|i| rows[8 * down + i].0[across]));
            for i in 0..8 {
                columns[8 * across + i].0[down] = quarter[i];
            }
        });
        columns
    }

    #[inline(always)]
    fn sums(vectors: [Self; 8]) -> [i16; 8] {
        // SAFETY: the target has NEON.
        cast(unsafe {
            let (v, add) = (vectors.map(|v| vaddq_s16(v.0[0], v.0[1])), vpaddq_s16);
            let first = add(add(v[0], v[1]), add(v[2], v[3]));
            add(first, add(add(v[4], v[5]), add(v[6], v[7])))
        })
    }

    #[inline(always)]
    fn keep_vartime(self, mask: Self, out: &mut [i16; LANES]) -> usize {
        // The sum of a half has a bit for each kept lane in one byte, and their count in the other.
        const WEIGHTS: [i16; 8] = [0x101, 0x102, 0x104, 0x108, 0x110, 0x120, 0x140, 0x180];
        let mut count = 0;
        for (values, mask) in self.0.into_iter().zip(mask.0) {
            // SAFETY: the target has NEON.
            let sum = unsafe { vaddvq_s16(vandq_s16(mask, cast(WEIGHTS))) };
            // No count is above 8. Saying so spares the checks of the store.
            let (lanes, kept) = (usize::from(sum as u8), (sum as u16 as usize >> 8).min(8));
            let front = Self([values; 2])
                .shuffle(Self::twice(shuffles::KEEP[lanes]))
                .0[0];
            out[count..][..8].copy_from_slice(&cast::<_, [i16; 8]>(front));
            count += kept;
        }
        count
    }
}

/// Transposes eight rows of eight as 2 × 2 squares of one lane, of two, and of four.
#[inline(always)]
fn transpose_quarter(mut rows: [int16x8_t; 8]) -> [int16x8_t; 8] {
    unrolled!(SIZE in [1 2 4] {
        unrolled!(PAIR in [0 1 2 3] {
            let top = 2 * PAIR - (PAIR & (SIZE - 1));
            let (a, b) = (rows[top], rows[top + SIZE]);
            // SAFETY: the target has NEON.
            [rows[top], rows[top + SIZE]] = unsafe {
                match SIZE {
                    1 => [vtrn1q_s16(a, b), vtrn2q_s16(a, b)],
                    2 => cast([vtrn1q_s32(cast(a), cast(b)), vtrn2q_s32(cast(a), cast(b))]),
                    _ => cast([vtrn1q_s64(cast(a), cast(b)), vtrn2q_s64(cast(a), cast(b))]),
                }
            };
        });
    });
    rows
}

/// The bits of `a` where `mask` has ones, and those of `b` elsewhere. From the intrinsic, the
/// compiler makes three instructions.
#[inline(always)]
fn select(mask: [u64; 2], mut a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
    // SAFETY: it only computes one register from three.
    unsafe {
        asm!(
            "bif {:v}.16b, {:v}.16b, {:v}.16b",
            inout(vreg) a, in(vreg) b, in(vreg) cast::<_, uint64x2_t>(mask),
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    a
}

#[inline(always)]
fn first_half(bytes: &[u8]) -> int16x8_t {
    let mut half = [0; 16];
    half.copy_from_slice(&bytes[..16]);
    cast(half)
}
