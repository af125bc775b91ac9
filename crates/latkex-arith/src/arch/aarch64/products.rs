//! Frodo's products on the dot products of bytes, which do sixteen multiplications at a time.
//!
//! The secret fits signed bytes. An entry of `A` is taken as two of them: once the top bit of its
//! low byte is flipped, it is `256·high + low + 128` modulo 2¹⁶.

use alloc::vec;
use core::arch::aarch64::*;
use core::arch::asm;

use super::aes::Encrypted;
use super::blocks::{Block, Blocks, STEPS, Stored, strides};
use super::cast;
use crate::cpu::native::{DotProduct, Neon};
use crate::secret::Buffer;
use crate::simd::frodo::{Product, Products, Rows, Side};

const FLIP: [u16; 8] = [0x80; 8];

/// Four neighbouring entries from each of the secret's eight rows: a row in each 32-bit lane.
type Group = [[[i8; 4]; 4]; 2];

impl Products for Neon {
    fn try_aes_product(self, key: &[u8; 16], product: &mut Product) -> bool {
        let (Some(aes), Some(cpu), true) = (self.aes(), self.dot_product(), product.fits_bytes)
        else {
            return false;
        };
        let a = Encrypted::new(aes, key, product.n, product.side, cast(FLIP));
        let groups = start(product);
        match product.side {
            Side::Right => add_right(cpu, &a, &groups, product.sum),
            Side::Left => add_left(cpu, &a, &groups[..product.n / 4], product.sum),
        }
        true
    }

    fn try_product(self, a: &dyn Rows, product: &mut Product) -> bool {
        /// Rows at a time: enough that the sums of the left product seldom go through memory.
        const HEIGHT: usize = 16;
        let (Some(cpu), true) = (self.dot_product(), product.fits_bytes) else {
            return false;
        };
        let (n, groups) = (product.n, start(product));
        let mut blocks = vec![[0; 16]; HEIGHT * n / 8 + 2];
        for first in (0..n / HEIGHT).map(|band| band * HEIGHT) {
            a.generate(first, blocks[..HEIGHT * n / 8].as_flattened_mut());
            let band = Stored {
                blocks: &blocks,
                strides: strides(product.side, n / 8, 1),
                mask: cast(FLIP),
            };
            match product.side {
                Side::Right => add_right(
                    cpu,
                    &band,
                    &groups,
                    &mut product.sum[8 * first..][..8 * HEIGHT],
                ),
                Side::Left => add_left(cpu, &band, &groups[first / 4..][..HEIGHT / 4], product.sum),
            }
        }
        true
    }
}

/// Adds the part of the product that comes from the 128 in each entry of `A`. Returns the secret as
/// bytes, filled up with zeros to a multiple of 32 columns.
fn start(product: &mut Product) -> Buffer<Group> {
    let n = product.n;
    let mut groups = Buffer::<Group>::zeroed(n.next_multiple_of(32) / 4);
    let mut parts = Buffer::<i16>::zeroed(8);
    for (k, part) in parts.iter_mut().enumerate() {
        let row = &product.secret[k * n..][..n];
        for (groups, &entries) in groups
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(row.as_chunks::<16>().0)
        {
            let [a, b] = cast(entries);
            let bytes: [[i8; 4]; 4] = cast(split(a, b)[0]);
            for (group, bytes) in groups.iter_mut().zip(bytes) {
                group[k / 4][k % 4] = bytes;
            }
        }
        *part = row.iter().copied().fold(0, i16::wrapping_add) << 7;
    }
    match product.side {
        Side::Right => {
            let parts = cast(<[i16; 8]>::try_from(&parts[..]).unwrap_or_default());
            product
                .sum
                .as_chunks_mut()
                .0
                .iter_mut()
                .for_each(|sum| add_to(sum, parts));
        }
        Side::Left => {
            for (k, &part) in parts.iter().enumerate() {
                let row = product.sum[k * n..][..n].as_chunks_mut().0;
                row.iter_mut().for_each(|sum| add_to(sum, cast([part; 8])));
            }
        }
    }
    groups
}

/// Adds each row of `a` times the secret to eight entries of `sum`.
#[inline(never)]
fn add_right(cpu: DotProduct, a: &impl Blocks, groups: &[Group], sum: &mut [i16]) {
    let runs = groups.as_chunks::<STEPS>().0;
    for (row, sum) in sum.as_chunks_mut().0.iter_mut().enumerate() {
        // The sums of the low bytes and of the high ones, with a lane for each row of the secret.
        let [mut low, mut high] = [[cast(0u128); 2]; 2];
        pipeline(
            a,
            row,
            runs.len(),
            #[inline(always)]
            |_, [b0, b1, b2, b3]| [split(b0, b1), split(b2, b3)],
            #[inline(always)]
            |index, bytes, step| {
                let [low_bytes, high_bytes] = bytes[step / 4];
                for (half, &secret) in runs[index][step].iter().enumerate() {
                    low[half] = cpu.dot(low[half], cast(secret), low_bytes, step % 4);
                    high[half] = cpu.dot(high[half], cast(secret), high_bytes, step % 4);
                }
            },
        );
        add_to(sum, narrow(low));
        add_to(sum, narrow(times_256(high)));
    }
}

/// Adds the secret's columns in `groups`, times as many rows of `a`, to the eight rows of `sum`.
///
/// Eight columns of eight sums fill half of the registers. So the high bytes go first, and the low
/// ones wait in memory.
#[inline(never)]
fn add_left(cpu: DotProduct, a: &impl Blocks, groups: &[Group], sum: &mut [i16]) {
    let (sum, mut waiting) = (sum.as_chunks_mut().0, vec![[cast(0u128); 2]; groups.len()]);
    let columns = sum.len() / 8;
    for column in 0..columns {
        // For each row of the secret, a lane for each of the block's entries.
        let mut sums = [[cast(0u128); 2]; 8];
        pipeline(
            a,
            column,
            groups.len(),
            #[inline(always)]
            |index, blocks| {
                let high_bytes;
                [waiting[index], high_bytes] = transpose(blocks);
                high_bytes
            },
            #[inline(always)]
            |index, bytes, k| add_row(cpu, &mut sums[k], bytes, &groups[index], k),
        );
        unrolled!(K in [0 1 2 3 4 5 6 7] { sums[K] = times_256(sums[K]) });
        for (&bytes, group) in waiting.iter().zip(groups) {
            unrolled!(K in [0 1 2 3 4 5 6 7] { add_row(cpu, &mut sums[K], bytes, group, K) });
        }
        unrolled!(K in [0 1 2 3 4 5 6 7] { add_to(&mut sum[K * columns + column], interleave(sums[K])) });
    }
}

#[inline(always)]
fn add_row(cpu: DotProduct, sums: &mut [int32x4_t; 2], bytes: [Block; 2], group: &Group, k: usize) {
    for (sum, bytes) in sums.iter_mut().zip(bytes) {
        *sum = cpu.dot(*sum, bytes, cast(group[k / 4]), k % 4);
    }
}

/// Takes `count` fours of blocks from a line. Each is arranged, and then multiplied in [`STEPS`]
/// while the next is made.
#[inline(always)]
fn pipeline<T: Copy>(
    a: &impl Blocks,
    line: usize,
    count: usize,
    mut arrange: impl FnMut(usize, [Block; 4]) -> T,
    mut multiply: impl FnMut(usize, T, usize),
) {
    let line = a.line(line);
    let mut bytes = arrange(0, a.four(line, 0, |_| ()));
    for index in 1..count {
        let blocks = a.four(
            line,
            index,
            #[inline(always)]
            |step| multiply(index - 1, bytes, step),
        );
        bytes = arrange(index, blocks);
    }
    unrolled!(STEP in [0 1 2 3 4 5 6 7] { multiply(count - 1, bytes, STEP) });
}

/// The low bytes of two blocks, and their high bytes.
#[inline(always)]
fn split(a: Block, b: Block) -> [Block; 2] {
    // SAFETY: the target has NEON.
    unsafe { [vuzp1q_u8(a, b), vuzp2q_u8(a, b)] }
}

/// The low bytes of four blocks, and their high bytes, with a 32-bit lane for each of the eight
/// entries: first the even ones, then the odd ones.
#[inline(always)]
fn transpose([b0, b1, b2, b3]: [Block; 4]) -> [[Block; 2]; 2] {
    // SAFETY: the target has NEON.
    unsafe {
        let low = [cast(vtrn1q_u8(b0, b1)), cast(vtrn1q_u8(b2, b3))];
        let high = [cast(vtrn2q_u8(b0, b1)), cast(vtrn2q_u8(b2, b3))];
        [low, high].map(|[a, b]| cast([vtrn1q_u16(a, b), vtrn2q_u16(a, b)]))
    }
}

#[inline(always)]
fn times_256([a, b]: [int32x4_t; 2]) -> [int32x4_t; 2] {
    // SAFETY: the target has NEON.
    unsafe { [vshlq_n_s32::<8>(a), vshlq_n_s32::<8>(b)] }
}

/// The low 16 bits of each lane.
#[inline(always)]
fn narrow([a, b]: [int32x4_t; 2]) -> int16x8_t {
    // SAFETY: the target has NEON.
    unsafe { vuzp1q_s16(cast(a), cast(b)) }
}

/// The same, from even lanes and odd ones.
#[inline(always)]
fn interleave([even, odd]: [int32x4_t; 2]) -> int16x8_t {
    // SAFETY: the target has NEON.
    unsafe { vtrn1q_s16(cast(even), cast(odd)) }
}

#[inline(always)]
fn add_to(sum: &mut [i16; 8], terms: int16x8_t) {
    // SAFETY: the target has NEON.
    *sum = cast(unsafe { vaddq_s16(cast(*sum), terms) });
}

impl DotProduct {
    /// Adds to each lane of `sum` its four signed bytes of `a`, times the four in one lane of `b`.
    /// The intrinsic for this is not stable.
    #[inline(always)]
    fn dot(self, mut sum: int32x4_t, a: Block, b: Block, lane: usize) -> int32x4_t {
        unrolled!(LANE in [0 1 2 3] {
            if lane == LANE {
                // SAFETY: `self` proves the instruction, which changes only `sum`.
                unsafe {
                    asm!(
                        ".arch_extension dotprod",
                        "sdot {:v}.4s, {:v}.16b, {:v}.4b[{}]",
                        inout(vreg) sum, in(vreg) a, in(vreg) b, const LANE,
                        options(nomem, nostack, preserves_flags),
                    );
                }
            }
        });
        sum
    }
}
