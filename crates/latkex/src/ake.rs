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

pub(crate) mod fsxy;
mod handshake;
mod identity;
pub(crate) mod peikert;
pub(crate) mod protocol;
mod typed;

pub use handshake::Handshake;
pub use identity::{AnyIdentity, AnyPublicIdentity, Fingerprint};
pub use typed::{Ake, Identity, PublicIdentity};

use crate::signature::ml_dsa::{MlDsa65, MlDsa87};
use crate::{FrodoKem976Aes, MlKem768, MlKem1024, XWing};
use fsxy::Fsxy;
use peikert::Peikert;

protocol::protocols! {
    /// FSXY on X-Wing: safe while either ML-KEM-768 or X25519 is. Take this one unless you have a reason.
    FsxyXWing: Fsxy<XWing, XWing> = "fsxy-x-wing"
        .fsxy(&[MlKem768::ENTRY; 3]).in_category(3);
    /// FSXY on ML-KEM-768.
    FsxyMlKem768: Fsxy<MlKem768, MlKem768> = "fsxy-ml-kem-768"
        .fsxy(&[MlKem768::ENTRY; 3]).in_category(3);
    /// FSXY on ML-KEM-1024.
    FsxyMlKem1024: Fsxy<MlKem1024, MlKem1024> = "fsxy-ml-kem-1024"
        .fsxy(&[MlKem1024::ENTRY; 3]).in_category(5);
    /// FSXY on FrodoKEM-976-AES, which needs no structured lattice.
    FsxyFrodoKem976Aes: Fsxy<FrodoKem976Aes, FrodoKem976Aes> = "fsxy-frodokem-976-aes"
        .fsxy(&[FrodoKem976Aes::ENTRY; 3]).in_category(3);
    /// Peikert's exchange on X-Wing, signed with ML-DSA-65.
    PeikertMlDsa65: Peikert<XWing, MlDsa65> = "peikert-ml-dsa-65"
        .peikert(&[MlKem768::ENTRY, MlDsa65::ENTRY, MlDsa65::ENTRY]).in_category(3);
    /// Peikert's exchange on ML-KEM-1024, signed with ML-DSA-87.
    PeikertMlDsa87: Peikert<MlKem1024, MlDsa87> = "peikert-ml-dsa-87"
        .peikert(&[MlKem1024::ENTRY, MlDsa87::ENTRY, MlDsa87::ENTRY]).in_category(5);
}
