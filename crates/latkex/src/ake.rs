//! Exchanges between two parties who hold each other's public keys.
//!
//! ```
//! use latkex::ake::{Ake, FsxyXWing as Protocol};
//!
//! let (alice, bob) = (Protocol::generate()?, Protocol::generate()?);
//!
//! let hers = Protocol::start(&alice, &bob.public(), b"backups")?;
//! let his = Protocol::accept(&bob, &alice.public(), b"backups", hers.message())?;
//! let hers = hers.step(his.message())?;
//!
//! assert_eq!(hers.finish()?, his.finish()?);
//! # Ok::<(), latkex::Error>(())
//! ```
//!
//! | Family | Messages | A wrong peer or an altered message gives | Forward secrecy |
//! | --- | --- | --- | --- |
//! | FSXY | 2 | a different key, silently | if the attacker only listened at the time |
//! | Peikert | 3 | an error | full |
//!
//! So under FSXY a finished exchange says only who *can* have the key: see
//! [`Handshake::claimed_peer`] and [`Handshake::confirmed_peer`]. [`agree`] adds framing and key
//! confirmation to either family.
//!
//! An identity key is not a KEM key, and serves only its own protocol:
//!
//! ```compile_fail,E0308
//! # use latkex::ake::{Ake, FsxyMlKem768, FsxyXWing};
//! let (alice, bob) = (FsxyXWing::generate().unwrap(), FsxyMlKem768::generate().unwrap());
//! FsxyXWing::start(&alice, &bob.public(), b"");
//! ```

pub mod agree;

pub use crate::model::ake::{
    Ake, AnyIdentity, AnyPublicIdentity, Handshake, Identity, PublicIdentity,
};
pub use crate::model::fingerprint::Fingerprint;
pub use crate::sets::authenticated::*;
