//! AES as a generator: the rows of Frodo's matrix, and a stream of secret bytes.

use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use aes::{Aes128Enc, Aes256Enc};
use alloc::boxed::Box;

use crate::secret::Wiped;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

/// Secret bytes from a 32-byte key: AES-256 of a little-endian block counter.
pub struct Stream {
    cipher: StreamCipher,
    next_block: u64,
    spare: Wiped<u8, CHUNK>,
    spare_used: usize,
}

impl Stream {
    /// The stream for `key`, from its first byte.
    pub fn new(key: &[u8; 32]) -> Self {
        Self {
            cipher: StreamCipher::new(key),
            next_block: 0,
            spare: Wiped::default(),
            spare_used: CHUNK,
        }
    }

    /// Fills `output` with the next bytes.
    pub fn fill(&mut self, output: &mut [u8]) {
        let spare = &self.spare[self.spare_used..];
        let (head, rest) = output.split_at_mut(spare.len().min(output.len()));
        head.copy_from_slice(&spare[..head.len()]);
        self.spare_used += head.len();

        let (chunks, tail) = rest.as_chunks_mut();
        if !chunks.is_empty() {
            self.cipher.encrypt_counters(&mut self.next_block, chunks);
        }
        if !tail.is_empty() {
            self.cipher
                .encrypt_counters(&mut self.next_block, core::slice::from_mut(&mut self.spare));
            tail.copy_from_slice(&self.spare[..tail.len()]);
            self.spare_used = tail.len();
        }
    }
}

/// Sixteen blocks: enough in flight to hide the latency of a round.
const CHUNK: usize = 256;

enum StreamCipher {
    Portable(Box<Aes256Enc>),
    #[cfg(target_arch = "x86_64")]
    X86(Box<x86::Counter>),
}

impl StreamCipher {
    fn new(key: &[u8; 32]) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = crate::simd::avx2::Avx2::if_active() {
            return Self::X86(Box::new(x86::Counter::new(avx2, key)));
        }
        Self::Portable(Box::new(Aes256Enc::new(key.into())))
    }

    fn encrypt_counters(&self, next_block: &mut u64, chunks: &mut [[u8; CHUNK]]) {
        match self {
            Self::Portable(cipher) => {
                let blocks = chunks.as_flattened_mut().as_chunks_mut().0;
                for (block, counter) in blocks.iter_mut().zip(*next_block..) {
                    *block = u128::from(counter).to_le_bytes();
                }
                cipher.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
            }
            #[cfg(target_arch = "x86_64")]
            Self::X86(cipher) => cipher.encrypt(*next_block, chunks),
        }
        *next_block += (chunks.len() * CHUNK / 16) as u64;
    }
}

/// Frodo's matrix: entries `j..j + 8` of row `i` are AES-128 of the 16-bit words `i, j, 0, …, 0`.
pub(crate) enum Rows {
    Portable(Box<Aes128Enc>),
    #[cfg(target_arch = "x86_64")]
    X86(Box<x86::Rows>),
}

impl Rows {
    pub(crate) fn new(key: &[u8; 16], n: usize) -> Self {
        debug_assert!(n.is_multiple_of(16) && n <= 1 << 16);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = crate::simd::avx2::Avx2::if_active() {
            return Self::X86(Box::new(x86::Rows::new(avx2, key, n)));
        }
        Self::Portable(Box::new(Aes128Enc::new(key.into())))
    }

    /// Writes four rows, starting with row `first`.
    pub(crate) fn generate(&self, first: usize, rows: [&mut [u8]; 4]) {
        match self {
            Self::Portable(cipher) => {
                for (row, i) in rows.into_iter().zip(first..) {
                    let blocks = row.as_chunks_mut().0;
                    for (index, block) in blocks.iter_mut().enumerate() {
                        *block = ((i | (8 * index) << 16) as u128).to_le_bytes();
                    }
                    cipher.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
                }
            }
            #[cfg(target_arch = "x86_64")]
            Self::X86(cipher) => cipher.generate(first, rows),
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::for_all;

    fn encrypt(cipher: &impl BlockCipherEncrypt, input: u128) -> Vec<u8> {
        let mut block = Array::try_from(&input.to_le_bytes()[..]).unwrap();
        cipher.encrypt_block(&mut block);
        block.to_vec()
    }

    #[test]
    fn stream_is_the_encrypted_counter_however_it_is_read() {
        for_all(64, (any::<[u8; 32]>(), 1..400usize), |(key, piece)| {
            let (mut stream, mut output) = (Stream::new(&key), vec![0; 1024]);
            output
                .chunks_mut(piece)
                .for_each(|piece| stream.fill(piece));
            let cipher = Aes256Enc::new(&key.into());
            assert_eq!(
                output,
                (0..64)
                    .flat_map(|counter| encrypt(&cipher, counter))
                    .collect::<Vec<_>>()
            );
        });
    }

    #[test]
    fn rows_are_the_encrypted_positions() {
        for_all(
            32,
            (any::<[u8; 16]>(), 1..=84usize, 0..1340usize),
            |(key, vectors, first)| {
                let n = 16 * vectors;
                let mut rows = [(); 4].map(|()| vec![0; 2 * n]);
                Rows::new(&key, n).generate(first, rows.each_mut().map(|row| &mut row[..]));
                let cipher = Aes128Enc::new(&key.into());
                for (row, i) in rows.iter().zip(first as u128..) {
                    let expected = (0..n as u128)
                        .step_by(8)
                        .flat_map(|j| encrypt(&cipher, i + (j << 16)));
                    assert_eq!(*row, expected.collect::<Vec<_>>());
                }
            },
        );
    }
}
