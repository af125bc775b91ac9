//! Knuth and Yao's walk down the binary digits of the probabilities.

use alloc::vec;
use alloc::vec::Vec;

use super::{Coins, Density, Sigma, VartimeSampler, with_sign};

/// The sampler that uses the fewest random bits. Its table takes 17 bytes for each magnitude.
pub struct KnuthYao {
    /// One for each binary digit, the highest first.
    columns: Vec<Column>,
}

/// One digit of every magnitude's probability.
#[derive(Clone)]
struct Column {
    blocks: Vec<[u64; BLOCK_WORDS]>,
    /// The ones up to the end of each block, so that a walk need not read millions of rows.
    totals: Vec<u32>,
}

const BLOCK_WORDS: usize = 8;
const BLOCK_ROWS: usize = 64 * BLOCK_WORDS;

impl KnuthYao {
    /// Builds the table for `sigma`, which takes twice its size for a moment.
    pub fn new(sigma: Sigma) -> Self {
        let mut chances = vec![0; sigma.bound() as usize + 1];
        Density::new(sigma).tabulate(&mut chances);

        let blocks = chances.len().div_ceil(BLOCK_ROWS);
        let empty = Column {
            blocks: vec![[0; BLOCK_WORDS]; blocks],
            totals: vec![0; blocks],
        };
        let mut columns = vec![empty; 127];
        for (block, rows) in chances.chunks(BLOCK_ROWS).enumerate() {
            for (column, digit) in columns.iter_mut().zip((0..127).rev()) {
                let mut total = column.totals[block.saturating_sub(1)];
                for (word, rows) in column.blocks[block].iter_mut().zip(rows.chunks(64)) {
                    *word = rows
                        .iter()
                        .rfold(0, |word, row| word << 1 | (row >> digit) as u64 & 1);
                    total += word.count_ones();
                }
                column.totals[block] = total;
            }
        }
        Self { columns }
    }
}

impl VartimeSampler for KnuthYao {
    fn sample_vartime(&self, coins: &mut Coins) -> i32 {
        loop {
            let mut t = 0u64;
            for column in &self.columns {
                t = t.saturating_mul(2) | u64::from(coins.bit());
                match t.checked_sub(column.ones()) {
                    Some(rest) => t = rest,
                    None => return with_sign(column.row_vartime(t as u32), coins.bits(1) as i32),
                }
            }
        }
    }
}

impl Column {
    fn ones(&self) -> u64 {
        self.totals[self.totals.len() - 1].into()
    }

    /// The row of the one that has `rank` ones before it.
    fn row_vartime(&self, mut rank: u32) -> i32 {
        let block = self.totals.partition_point(|&total| total <= rank);
        rank -= self.totals[..block].last().unwrap_or(&0);
        let (words, mut at) = (&self.blocks[block], 0);
        while let Some(rest) = rank.checked_sub(words[at].count_ones()) {
            (rank, at) = (rest, at + 1);
        }
        let word = (0..rank).fold(words[at], |word, _| word & (word - 1));
        (block * BLOCK_ROWS + 64 * at) as i32 + word.trailing_zeros() as i32
    }
}
