//! AES from the `aes` crate, which is constant time with or without AES instructions.

use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use aes::{Aes128Enc, Aes256Enc};
use alloc::boxed::Box;

use crate::cpu::Portable;
use crate::simd::frodo::{Aes, CHUNK, Counter, Rows};

impl Aes for Portable {
    fn aes_rows(self, key: &[u8; 16], n: usize) -> Box<dyn Rows> {
        let cipher = Aes128Enc::new(key.into());
        Box::new(AesRows { cipher, n })
    }

    fn aes_counter(self, key: &[u8; 32]) -> Box<dyn Counter> {
        Box::new(Aes256Enc::new(key.into()))
    }
}

struct AesRows {
    cipher: Aes128Enc,
    n: usize,
}

impl Rows for AesRows {
    fn generate(&self, first: usize, mut rows: &mut [u8]) {
        let mut i = first;
        while let Some(row) = rows.split_off_mut(..2 * self.n) {
            let blocks = row.as_chunks_mut().0;
            for (index, block) in blocks.iter_mut().enumerate() {
                *block = ((i | (8 * index) << 16) as u128).to_le_bytes();
            }
            self.cipher
                .encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
            i += 1;
        }
    }
}

impl Counter for Aes256Enc {
    fn encrypt(&self, first: u64, chunks: &mut [[u8; CHUNK]]) {
        let blocks = chunks.as_flattened_mut().as_chunks_mut().0;
        for (block, counter) in blocks.iter_mut().zip(first..) {
            *block = u128::from(counter).to_le_bytes();
        }
        self.encrypt_blocks(Array::cast_slice_from_core_mut(blocks));
    }
}
