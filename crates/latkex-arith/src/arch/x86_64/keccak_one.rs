//! Keccak-f\[1600\] on one state in seven AVX2 registers.
//!
//! It takes under half the instructions of scalar code, so it keeps its speed on a core that another
//! thread shares. The layout is the one of OpenSSL's AVX2 code: apart from the origin, the 5 × 5
//! positions are six lines through the origin, of four words each, and the linear map π takes each
//! line to another. Lanes are in the order 1, 2, 4, 3, the powers of 2 modulo 5.

use core::arch::x86_64::*;

use crate::simd::keccak::{ROTATIONS, ROUND_CONSTANTS};

const COORDINATES: [usize; 4] = [1, 2, 4, 3];

/// The index in the state of each word of each line: slopes 0 to 4, with lanes by `x`, then the column
/// `x = 0`, with lanes by `y`.
const LINES: [[usize; 4]; 6] = {
    let (mut lines, mut i) = ([[0; 4]; 6], 0);
    while i < 24 {
        let (slope, v) = (i / 4, COORDINATES[i % 4]);
        lines[slope][i % 4] = if slope == COLUMN {
            5 * v
        } else {
            v + 5 * (slope * v % 5)
        };
        i += 1;
    }
    lines
};
const COLUMN: usize = 5;

/// The lane for coordinate `v` takes the one for `times·v + plus`. Where that is 0, it takes junk.
macro_rules! moved {
    ($words:expr, $times:literal, $plus:literal) => {
        _mm256_permute4x64_epi64::<{ lane_order($times, $plus) }>($words)
    };
}

/// Takes the lanes for the listed coordinates from `$b`, and the others from `$a`.
macro_rules! blended {
    ($a:expr, $b:expr, $($v:literal),*) => {
        _mm256_blend_epi32::<{ 0 $(| 3 << (2 * lane_of($v)))* }>($a, $b)
    };
}

/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
pub(super) unsafe fn permute(state: &mut [[u64; 1]; 25]) {
    // SAFETY: the caller vouches for AVX2, and any 32 bytes are valid as a register or as four words.
    unsafe {
        let mut origin = _mm256_set1_epi64x(state[0][0] as i64);
        let mut lines = [origin; 6];
        for (line, [a, b, c, d]) in lines.iter_mut().zip(LINES) {
            *line = register([state[a][0], state[b][0], state[c][0], state[d][0]]);
        }
        for &constant in &ROUND_CONSTANTS {
            theta_rho(&mut origin, &mut lines);
            pi_chi(&mut origin, &mut lines);
            // ι
            origin = _mm256_xor_si256(origin, _mm256_set1_epi64x(constant as i64));
        }
        state[0] = [_mm256_extract_epi64::<0>(origin) as u64];
        for (line, indices) in lines.into_iter().zip(LINES) {
            for (word, index) in core::mem::transmute::<__m256i, [u64; 4]>(line)
                .into_iter()
                .zip(indices)
            {
                state[index] = [word];
            }
        }
    }
}

/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
unsafe fn theta_rho(origin: &mut __m256i, lines: &mut [__m256i; 6]) {
    // SAFETY: the caller vouches for AVX2.
    unsafe {
        let xor = _mm256_xor_si256;
        // The parities of columns 1 to 4, and that of column 0 in every lane.
        let c = xor(
            xor(xor(lines[0], lines[1]), lines[2]),
            xor(lines[3], lines[4]),
        );
        let halves = xor(
            lines[COLUMN],
            _mm256_shuffle_epi32::<0b01_00_11_10>(lines[COLUMN]),
        );
        let c0 = xor(xor(*origin, halves), moved!(halves, 4, 0));
        // Column x takes the parity of x − 1, and the rotated parity of x + 1.
        let (r, r0) = (rotated(c, [1; 4]), rotated(c0, [1; 4]));
        let d = xor(
            blended!(moved!(c, 1, 4), c0, 1),
            blended!(moved!(r, 1, 1), r0, 4),
        );
        let d0 = xor(moved!(c, 0, 4), moved!(r, 0, 1));
        *origin = xor(*origin, d0);
        for (slope, (line, [a, b, c, e])) in lines.iter_mut().zip(LINES).enumerate() {
            let bits = [ROTATIONS[a], ROTATIONS[b], ROTATIONS[c], ROTATIONS[e]];
            *line = rotated(xor(*line, if slope == COLUMN { d0 } else { d }), bits);
        }
    }
}

/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
unsafe fn pi_chi(origin: &mut __m256i, lines: &mut [__m256i; 6]) {
    // SAFETY: the caller vouches for AVX2.
    unsafe {
        // π sends (x, y) to (y, 2x + 3y). Slope 1 becomes row 0, and the others get lanes by `y`.
        let (row, x0) = (lines[1], moved!(lines[0], 3, 0));
        let slopes = [
            moved!(lines[4], 4, 0),
            lines[3],
            moved!(lines[2], 2, 0),
            moved!(lines[COLUMN], 2, 0),
        ];

        // χ on row 0, whose neighbours are in other lanes.
        let (next, after) = (moved!(row, 1, 1), moved!(row, 1, 2));
        lines[0] = chi(row, blended!(next, *origin, 4), blended!(after, *origin, 3));
        *origin = _mm256_xor_si256(*origin, moved!(_mm256_andnot_si256(row, next), 0, 1));

        // χ on the other rows, with a register for each column.
        let [x1, x2, x4, x3] = regrouped(slopes);
        lines[COLUMN] = chi(x0, x1, x2);
        let [s1, s2, s4, s3] = regrouped([
            chi(x1, x2, x3),
            chi(x2, x3, x4),
            chi(x4, x0, x1),
            chi(x3, x4, x0),
        ]);
        [lines[1], lines[2], lines[3], lines[4]] =
            [s1, moved!(s2, 2, 0), moved!(s3, 3, 0), moved!(s4, 4, 0)];
    }
}

/// Turns the lines of slopes 1, 2, 4, 3 into the columns 1, 2, 4, 3, or back, with lanes by `y`. As
/// `y = slope·x`, lane `j` of output `k` comes from input `j − k`, and no word changes its lane.
///
/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
unsafe fn regrouped([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    // SAFETY: the caller vouches for AVX2.
    unsafe {
        let (ab, bc) = (blended!(a, b, 2, 3), blended!(b, c, 2, 3));
        let (cd, da) = (blended!(c, d, 2, 3), blended!(d, a, 2, 3));
        [
            blended!(ab, cd, 4, 3),
            blended!(da, bc, 4, 3),
            blended!(cd, ab, 4, 3),
            blended!(bc, da, 4, 3),
        ]
    }
}

/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
unsafe fn chi(word: __m256i, next: __m256i, after: __m256i) -> __m256i {
    // SAFETY: the caller vouches for AVX2.
    unsafe { _mm256_xor_si256(word, _mm256_andnot_si256(next, after)) }
}

/// # Safety
/// The CPU must have AVX2.
#[inline(always)]
unsafe fn rotated(words: __m256i, [a, b, c, d]: [u32; 4]) -> __m256i {
    // SAFETY: the caller vouches for AVX2.
    unsafe {
        let left = register([a.into(), b.into(), c.into(), d.into()]);
        let right = _mm256_sub_epi64(_mm256_set1_epi64x(64), left);
        _mm256_or_si256(
            _mm256_sllv_epi64(words, left),
            _mm256_srlv_epi64(words, right),
        )
    }
}

#[inline(always)]
fn register(words: [u64; 4]) -> __m256i {
    // SAFETY: any 32 bytes are valid in both types.
    unsafe { core::mem::transmute(words) }
}

const fn lane_of(coordinate: usize) -> usize {
    [0, 0, 1, 3, 2][coordinate]
}

const fn lane_order(times: usize, plus: usize) -> i32 {
    let (mut order, mut lane) = (0, 0);
    while lane < 4 {
        order |= lane_of((times * COORDINATES[lane] + plus) % 5) << (2 * lane);
        lane += 1;
    }
    order as i32
}
