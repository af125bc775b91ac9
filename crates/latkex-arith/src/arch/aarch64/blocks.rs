//! Frodo's matrix as its products read it: line by line, four blocks of eight entries at a time.

use core::arch::aarch64::*;

use super::cast;
use crate::simd::frodo::Side;

/// Eight neighbouring entries of a row.
pub(super) type Block = uint8x16_t;

/// A product leaves this many pieces of work to be done while its next blocks are made.
pub(super) const STEPS: usize = 8;

/// A line runs the way that the product adds up. For [`Side::Right`] it is a row, and for
/// [`Side::Left`] a column of blocks.
pub(super) trait Blocks {
    type Line: Copy;

    fn line(&self, number: usize) -> Self::Line;

    /// Blocks `4·index` to `4·index + 3` of the line; past its end, any bytes. Calls `work` for each
    /// of the [`STEPS`] in order, at points where vector units would stand idle.
    fn four(&self, line: Self::Line, index: usize, work: impl FnMut(usize)) -> [Block; 4];
}

/// The steps from one line to the next and from one block to the next, given those from one row to
/// the next and along a row.
pub(super) fn strides(side: Side, down: usize, across: usize) -> (usize, usize) {
    match side {
        Side::Right => (down, across),
        Side::Left => (across, down),
    }
}

/// Rows that are already in memory, with a mask to XOR into each block.
pub(super) struct Stored<'a> {
    /// Has two blocks to spare, for rows whose blocks do not come in fours.
    pub(super) blocks: &'a [[u8; 16]],
    pub(super) strides: (usize, usize),
    pub(super) mask: Block,
}

impl Blocks for Stored<'_> {
    type Line = usize;

    #[inline(always)]
    fn line(&self, number: usize) -> usize {
        number * self.strides.0
    }

    #[inline(always)]
    fn four(&self, line: usize, index: usize, mut work: impl FnMut(usize)) -> [Block; 4] {
        unrolled!(STEP in [0 1 2 3 4 5 6 7] { work(STEP) });
        let mut four = [self.mask; 4];
        for (i, block) in four.iter_mut().enumerate() {
            *block = xor(
                *block,
                cast(self.blocks[line + (4 * index + i) * self.strides.1]),
            );
        }
        four
    }
}

#[inline(always)]
pub(super) fn xor(a: Block, b: Block) -> Block {
    // SAFETY: the target has NEON.
    unsafe { veorq_u8(a, b) }
}
