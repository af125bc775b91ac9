//! Frodo's matrix on Arm's AES instructions.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::arch::asm;

use super::blocks::{Block, Blocks, STEPS, strides, xor};
use super::cast;
use crate::cpu::Portable;
use crate::cpu::native::{Neon, NeonAes};
use crate::simd::frodo::{Aes, Counter, Rows, Side};

impl Aes for Neon {
    fn aes_rows(self, key: &[u8; 16], n: usize) -> Box<dyn Rows> {
        match self.aes() {
            Some(cpu) => Box::new(Encrypted::new(cpu, key, n, Side::Right, cast(0u128))),
            None => Portable.aes_rows(key, n),
        }
    }

    /// A counter has no rounds to save, and the `aes` crate uses the same instructions.
    fn aes_counter(self, key: &[u8; 32]) -> Box<dyn Counter> {
        Portable.aes_counter(key)
    }
}

/// The matrix from eight rounds of AES-128 a block, not ten.
///
/// The state after two rounds is `R(i, 0) ⊕ R(0, j) ⊕ R(0, 0)`, as `x86_64::aes` explains: a part
/// for the line, and a part from a table that serves every line. Arm's round begins by adding a key,
/// so joining the two parts costs nothing.
pub(super) struct Encrypted {
    cpu: NeonAes,
    keys: [Block; 11],
    n: usize,
    line_stride: usize,
    table: Vec<[Block; 4]>,
}

impl Encrypted {
    /// The n × n matrix for `key`, with `mask` XORed into each block.
    pub(super) fn new(cpu: NeonAes, key: &[u8; 16], n: usize, side: Side, mask: Block) -> Self {
        let mut keys = expand_key(cpu, key);
        keys[10] = xor(keys[10], mask);
        // A block's plaintext is the number `i + 2¹⁶·j`.
        let (line_stride, block_stride) = strides(side, 1, 8 << 16);
        let (_, blocks) = strides(side, n, n / 8);
        let origin = two_rounds(cpu, &keys, 0);
        let part = |block| xor(two_rounds(cpu, &keys, block * block_stride), origin);
        let table = (0..blocks.div_ceil(4))
            .map(|index| core::array::from_fn(|i| part(4 * index + i)))
            .collect();
        Self {
            cpu,
            keys,
            n,
            line_stride,
            table,
        }
    }
}

impl Blocks for Encrypted {
    type Line = Block;

    #[inline(always)]
    fn line(&self, number: usize) -> Block {
        two_rounds(self.cpu, &self.keys, number * self.line_stride)
    }

    #[inline(always)]
    fn four(&self, line: Block, index: usize, mut work: impl FnMut(usize)) -> [Block; 4] {
        let (cpu, mut blocks) = (self.cpu, self.table[index]);
        unrolled!(STEP in [0 1 2 3 4 5 6 7] {
            let key = if STEP == 0 { line } else { self.keys[STEP + 2] };
            for block in &mut blocks {
                *block = match STEP + 1 {
                    STEPS => xor(cpu.last_round(*block, key), self.keys[10]),
                    _ => cpu.round(*block, key),
                };
            }
            work(STEP);
        });
        blocks
    }
}

impl Rows for Encrypted {
    fn generate(&self, first: usize, rows: &mut [u8]) {
        let (mut i, mut rest) = (first, rows);
        while let Some(row) = rest.split_off_mut(..2 * self.n) {
            let (line, (fours, tail)) = (self.line(i), row.as_chunks_mut::<64>());
            for (index, four) in fours.iter_mut().enumerate() {
                *four = cast(self.four(line, index, |_| ()));
            }
            if !tail.is_empty() {
                let last: [u8; 64] = cast(self.four(line, fours.len(), |_| ()));
                tail.copy_from_slice(&last[..tail.len()]);
            }
            i += 1;
        }
    }
}

/// `R(i, j)`
#[inline(always)]
fn two_rounds(cpu: NeonAes, keys: &[Block; 11], plaintext: usize) -> Block {
    let state = cpu.round(cast(plaintext as u128), keys[0]);
    xor(cpu.round(state, keys[1]), keys[2])
}

/// The key schedule of FIPS 197.
fn expand_key(cpu: NeonAes, key: &[u8; 16]) -> [Block; 11] {
    let mut keys = [cast(*key); 11];
    for (i, constant) in [1, 2, 4, 8, 16, 32, 64, 128, 27, 54]
        .into_iter()
        .enumerate()
    {
        let mut words: [u32; 4] = cast(keys[i]);
        // With four equal columns ShiftRows does nothing, which leaves SubWord.
        let [substituted, ..]: [u32; 4] = cast(cpu.last_round(cast([words[3]; 4]), cast(0u128)));
        let mut running = substituted.rotate_right(8) ^ constant;
        for word in &mut words {
            running ^= *word;
            *word = running;
        }
        keys[i + 1] = cast(words);
    }
    keys
}

// As `asm!`, these stay in order with the work of a product, and each pair stays where cores fuse it.
impl NeonAes {
    /// AddRoundKey, SubBytes, ShiftRows and MixColumns.
    #[inline(always)]
    fn round(self, mut state: Block, key: Block) -> Block {
        // SAFETY: `self` proves the instructions, which change only `state`.
        unsafe {
            asm!(
                ".arch_extension aes",
                "aese {0:v}.16b, {1:v}.16b",
                "aesmc {0:v}.16b, {0:v}.16b",
                inout(vreg) state, in(vreg) key,
                options(nomem, nostack, preserves_flags),
            );
        }
        state
    }

    /// The same without MixColumns.
    #[inline(always)]
    fn last_round(self, mut state: Block, key: Block) -> Block {
        // SAFETY: `self` proves the instruction, which changes only `state`.
        unsafe {
            asm!(
                ".arch_extension aes",
                "aese {0:v}.16b, {1:v}.16b",
                inout(vreg) state, in(vreg) key,
                options(nomem, nostack, preserves_flags),
            );
        }
        state
    }
}
