//! Entry points that take coins or noise, for known-answer tests.
//!
//! Coins that are guessable, or used twice, give away the shared secret.

use alloc::vec;
use alloc::vec::Vec;

use crate::model::entry::{Entry, Form};
use crate::model::kem::AnyKem;
pub use crate::model::replay::{GivenNoise as Noise, Transcript};
use crate::{Result, SecretBytes};

/// A KEM's deterministic algorithms, on raw bytes.
#[derive(Clone, Copy)]
pub struct RawKem(AnyKem);

impl RawKem {
    /// The algorithms of a KEM or of eFrodoKEM; `None` for any other scheme.
    pub fn of(entry: &Entry) -> Option<Self> {
        match entry.form {
            Form::Kem(_, functions) => Some(Self(AnyKem::new(entry.home, functions))),
            _ => None,
        }
    }

    /// The public and secret keys for `seed`.
    pub fn keygen(&self, seed: &[u8]) -> Result<(Vec<u8>, SecretBytes)> {
        let key = self.0.secret_key_from_seed(seed)?;
        Ok((key.public_key().as_bytes().to_vec(), key.to_bytes()))
    }

    /// The ciphertext and shared secret for `coins`.
    pub fn encapsulate(&self, public_key: &[u8], coins: &[u8]) -> Result<(Vec<u8>, SecretBytes)> {
        let key = self.0.public_key_from_bytes(public_key)?;
        let mut ciphertext = vec![0; self.0.ciphertext_bytes()];
        let shared = key.encapsulate_with_coins(coins, &mut ciphertext)?;
        Ok((ciphertext, shared.0))
    }

    /// The shared secret in `ciphertext`.
    pub fn decapsulate(&self, secret_key: &[u8], ciphertext: &[u8]) -> Result<SecretBytes> {
        Ok(self.0.decapsulate(secret_key, ciphertext)?.0)
    }

    /// Runs the checks of a public key.
    pub fn check_public_key(&self, public_key: &[u8]) -> Result<()> {
        self.0.public_key_from_bytes(public_key).map(drop)
    }

    /// Runs the checks of a secret key.
    pub fn check_secret_key(&self, secret_key: &[u8]) -> Result<()> {
        self.0.secret_key_from_bytes(secret_key).map(drop)
    }
}
