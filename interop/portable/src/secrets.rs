//! One exchange whose secrets come from a digit, and whose path through the code must not.

use std::hint::black_box;

use anyhow::{Context, Result};
use chacha20::ChaCha8Rng;
use latkex::catalog;
use latkex::rand_core::SeedableRng;

/// An odd `digit` also damages the ciphertext. `leak` plants the fault that a check must find.
pub fn exchange(scheme: &str, digit: u8, leak: bool) -> Result<()> {
    let entry = catalog::find(catalog::standard(), scheme)?;
    let kem = entry.kem().context("it is not a KEM")?;
    // ML-KEM's seed also gives the public matrix, whose sampling may branch.
    let seed = if scheme.contains("frodo") { digit } else { 0 };
    let key = kem.secret_key_from_seed(&vec![seed; kem.seed_bytes()])?;

    let mut rng = ChaCha8Rng::from_seed([digit; 32]);
    let (mut ciphertext, _) = key.public_key().encapsulate(&mut rng)?;
    ciphertext[0] ^= digit & 1;
    let shared = key.decapsulate(&ciphertext)?;
    if leak {
        for step in 0..shared.as_bytes()[0] {
            black_box(step);
        }
    }
    Ok(())
}
