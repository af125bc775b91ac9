//! Keys as files, in PEM or DER.
//!
//! ```
//! use latkex::keyfile::{AnyKey, KeyFile};
//! use latkex::{Kem, MlKem768, SecretKey};
//!
//! let file = MlKem768::generate()?.to_pem();
//!
//! let typed = SecretKey::<MlKem768>::decode(file.as_bytes())?;
//! let any = AnyKey::decode(file.as_bytes())?;
//! assert_eq!(any.entry().name(), "ml-kem-768");
//! assert_eq!(any.public_bytes(), typed.public_key().as_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A scheme that has an object identifier is stored as PKCS#8 and SubjectPublicKeyInfo. Any other,
//! and every identity key, is stored in a versioned format that names the scheme. An identity
//! keeps the name that it was given.

mod any;
mod asn1;
mod certificate;
mod error;
mod format;
mod named;
mod pem;
mod pkix;
mod record;
mod typed;

use alloc::string::String;
use alloc::vec::Vec;

pub use any::AnyKey;
pub use error::Error;

use crate::ake::{Ake, AnyPublicIdentity, PublicIdentity};
use crate::catalog::{self, Entry};
use crate::{AnyPublicKey, Kem, PublicKey, SecretBytes};
use record::Record;
use typed::Stored;

/// No key file needs to be larger. A program that reads files should refuse one that is.
pub const MAX_BYTES: usize = 1 << 20;

/// A key that can be stored. Only this crate implements it.
#[expect(private_bounds, reason = "seals the trait")]
pub trait KeyFile: Stored {
    /// Reads and checks a key in PEM, DER or bare base64, or the public key in an X.509
    /// certificate. The certificate's signature, dates and names are not checked.
    ///
    /// PEM may be in UTF-8 or UTF-16, be spaced in any way, be quoted in a mail or a JSON string,
    /// and stand among other text. A private key may stand beside its own public key only. A type
    /// that takes its scheme from the file accepts only [`catalog::standard`].
    fn decode(file: &[u8]) -> Result<Self, Error> {
        Self::decode_among(catalog::standard().chain(Self::WANTED.entry), file)
    }

    /// `decode`, for a key of one of these schemes.
    fn decode_among(
        schemes: impl IntoIterator<Item = &'static Entry>,
        file: &[u8],
    ) -> Result<Self, Error> {
        let records = Record::all_in(file, &Vec::from_iter(schemes))?;
        let key = AnyKey::among(records, Self::WANTED.secret)?;
        Self::WANTED.check(&key)?;
        Ok(Self::from_any(key).expect("the key is of the wanted sort"))
    }

    /// The key as ASCII text. A secret key is not encrypted.
    fn to_pem(&self) -> SecretBytes {
        let record = self.to_record();
        pem::encode(&record.label(), record.to_der().as_bytes())
    }

    /// The key in binary. A secret key is not encrypted.
    fn to_der(&self) -> SecretBytes {
        self.to_record().to_der()
    }
}

impl<T: Stored> KeyFile for T {}

impl<K: Kem> PublicKey<K> {
    /// The key's file, as text to print or send.
    pub fn to_pem_string(&self) -> String {
        printable(self)
    }
}

impl<A: Ake> PublicIdentity<A> {
    /// The key's file, as text to print or send.
    pub fn to_pem_string(&self) -> String {
        printable(self)
    }
}

impl AnyPublicKey {
    /// The key's file, as text to print or send.
    pub fn to_pem_string(&self) -> String {
        printable(self)
    }
}

impl AnyPublicIdentity {
    /// The key's file, as text to print or send.
    pub fn to_pem_string(&self) -> String {
        printable(self)
    }
}

fn printable(public_key: &impl KeyFile) -> String {
    String::from_utf8_lossy(public_key.to_pem().as_bytes()).into()
}
