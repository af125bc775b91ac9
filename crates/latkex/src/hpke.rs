//! Encryption to a public key: HPKE (RFC 9180) with the KEMs of draft-ietf-hpke-pq.
//!
//! ```
//! use latkex::{Kem, XWing, hpke};
//!
//! let alice = XWing::generate()?;
//! let message = hpke::seal(alice.public_key(), b"meet at noon", b"my app v1")?;
//! assert_eq!(hpke::open(&alice, &message, b"my app v1")?, b"meet at noon");
//! # Ok::<(), latkex::Error>(())
//! ```
//!
//! Keys may be typed, or an [`AnyPublicKey`] and [`AnySecretKey`] chosen by name. [`Setup`] has the
//! other algorithms, associated data, a pre-shared key, and contexts for many messages.
//!
//! - Anyone can seal a message to a public key: it does not show who sent it.
//! - Use a key for nothing else. Whoever is shown what it decapsulates can open its messages.
//! - The FrodoKEM hybrids and their ids are this crate's own, and no other library reads them.

mod aead;
mod context;
mod kdf;
mod kem;
mod setup;

use alloc::vec::Vec;
use core::borrow::Borrow;

pub use aead::Aead;
pub use context::{Receiver, Sender};
pub use kdf::Kdf;
pub use kem::{derive_key, kem_id};
pub use setup::Setup;

#[cfg(feature = "getrandom")]
use crate::AnyPublicKey;
use crate::{AnySecretKey, Result};

/// Encrypts one message, with HKDF-SHA256 and AES-256-GCM.
///
/// `info` names the purpose. It is not sent, and [`open`] needs the same.
#[cfg(feature = "getrandom")]
pub fn seal(to: &impl Borrow<AnyPublicKey>, plaintext: &[u8], info: &[u8]) -> Result<Vec<u8>> {
    Setup::new().info(info).seal(to, plaintext, b"")
}

/// Decrypts a message of [`seal`]. An altered one, or another key or `info`, is an error.
pub fn open(key: &impl Borrow<AnySecretKey>, message: &[u8], info: &[u8]) -> Result<Vec<u8>> {
    Setup::new().info(info).open(key, message, b"")
}
