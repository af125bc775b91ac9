//! AES as a stream of secret bytes.

use alloc::boxed::Box;

use crate::secret::Wiped;
use crate::simd::frodo::{Aes, CHUNK, Counter};
use crate::simd::with_token;

/// Secret bytes from a 32-byte key: AES-256 of a little-endian block counter.
pub struct Stream {
    cipher: Box<dyn Counter>,
    next_block: u64,
    spare: Wiped<u8, CHUNK>,
    spare_used: usize,
}

impl Stream {
    /// The stream for `key`, from its first byte.
    pub fn new(key: &[u8; 32]) -> Self {
        Self {
            cipher: with_token!(|cpu| cpu.aes_counter(key)),
            next_block: 0,
            spare: Wiped::default(),
            spare_used: CHUNK,
        }
    }

    /// Fills `output` with the next bytes.
    pub fn fill(&mut self, output: &mut [u8]) {
        const BLOCKS: u64 = CHUNK as u64 / 16;
        let spare = &self.spare[self.spare_used..];
        let (head, rest) = output.split_at_mut(spare.len().min(output.len()));
        head.copy_from_slice(&spare[..head.len()]);
        self.spare_used += head.len();

        let (chunks, tail) = rest.as_chunks_mut();
        if !chunks.is_empty() {
            self.cipher.encrypt(self.next_block, chunks);
            self.next_block += BLOCKS * chunks.len() as u64;
        }
        if !tail.is_empty() {
            self.cipher
                .encrypt(self.next_block, core::slice::from_mut(&mut self.spare));
            self.next_block += BLOCKS;
            tail.copy_from_slice(&self.spare[..tail.len()]);
            self.spare_used = tail.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
    use aes::{Aes128Enc, Aes256Enc};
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
                let first = first % (n - 7);
                let mut rows = vec![0; 8 * 2 * n];
                with_token!(|cpu| cpu.aes_rows(&key, n)).generate(first, &mut rows);
                let cipher = Aes128Enc::new(&key.into());
                for (row, i) in rows.chunks(2 * n).zip(first as u128..) {
                    let expected = (0..n as u128)
                        .step_by(8)
                        .flat_map(|j| encrypt(&cipher, i + (j << 16)));
                    assert_eq!(*row, expected.collect::<Vec<_>>());
                }
            },
        );
    }
}
