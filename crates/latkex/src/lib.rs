//! Lattice key exchange: ML-KEM, FrodoKEM, their hybrids, and authenticated exchanges.
//!
//! ```
//! use latkex::{Kem, MlKem768, PublicKey};
//!
//! let alice = MlKem768::generate()?;
//! let published = alice.public_key().as_bytes();
//!
//! let (ciphertext, bobs_secret) = PublicKey::<MlKem768>::from_bytes(published)?.encapsulate()?;
//!
//! assert_eq!(alice.decapsulate(&ciphertext)?, bobs_secret);
//! # Ok::<(), latkex::Error>(())
//! ```
//!
//! | Trait | Keys | Authenticates |
//! | --- | --- | --- |
//! | [`Exchange`] | serve one exchange | nobody |
//! | [`Kem`] | are reusable | nobody |
//! | [`Ake`](ake::Ake) | are identities | both parties |
//!
//! The [`catalog`] describes every scheme, and runs one by name.
//!
//! # Features
//!
//! - `std` (default): the variable `LATKEX_BACKEND` can cap the kernels. The rest needs only `alloc`.
//! - `getrandom` (default): the functions without `_with_rng`, which ask the operating system.
//! - `hpke`: the module of that name, which encrypts messages to a public key.
//! - `kem`: the standard KEMs implement the traits of RustCrypto's `kem` crate. Those return secrets
//!   as plain arrays, which are not wiped.
//! - `study`: the parameter sets of 2015-17. Many are weak and some are broken.
//! - `hazmat`: entry points that take coins or noise, for known-answer tests.
//!
//! This code has had no outside audit, and does not defend against power or fault attacks.

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod ake;
pub mod catalog;
#[cfg(feature = "hazmat")]
pub mod hazmat;
#[cfg(feature = "hpke")]
pub mod hpke;
pub mod keyfile;
#[cfg(feature = "study")]
pub mod study;
pub mod tls;

mod model;
#[cfg(feature = "kem")]
mod rustcrypto;
mod schemes;
mod sets;

pub use model::error::{Error, Result};
pub use model::exchange::{Exchange, Initiator};
pub use model::kem::{AnyPublicKey, AnySecretKey, Kem, PublicKey, SecretKey};
pub use model::secret::{SecretBytes, SharedSecret};
pub use rand_core;
pub use sets::frodokem::*;
pub use sets::hybrids::*;
pub use sets::mlkem::*;
