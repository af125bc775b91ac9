//! The ciphers.

use alloc::boxed::Box;
use core::str::FromStr;

use aes_gcm::aead::consts::{U12, U16};
use aes_gcm::{AeadInOut, Aes128Gcm, Aes256Gcm, KeyInit};
use chacha20poly1305::ChaCha20Poly1305;

use crate::{Error, Result};

/// `Nn` and `Nt`, the same for all three ciphers.
pub(super) const NONCE_BYTES: usize = 12;
pub(super) const TAG_BYTES: usize = 16;

/// A cipher. `parse` takes its [name](Self::name), in either case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aead {
    /// `aes-128-gcm`
    Aes128Gcm = 0x0001,
    /// `aes-256-gcm`
    #[default]
    Aes256Gcm = 0x0002,
    /// `chacha20-poly1305`
    ChaCha20Poly1305 = 0x0003,
    /// `export-only`: no cipher. The contexts only export secrets.
    ExportOnly = 0xffff,
}

impl Aead {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::Aes128Gcm,
        Self::Aes256Gcm,
        Self::ChaCha20Poly1305,
        Self::ExportOnly,
    ];

    /// Its id in HPKE.
    pub const fn id(self) -> u16 {
        self as u16
    }

    /// Its name, such as `aes-256-gcm`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Aes128Gcm => "aes-128-gcm",
            Self::Aes256Gcm => "aes-256-gcm",
            Self::ChaCha20Poly1305 => "chacha20-poly1305",
            Self::ExportOnly => "export-only",
        }
    }

    /// How much longer a ciphertext is than its plaintext.
    pub const fn tag_bytes(self) -> usize {
        match self {
            Self::ExportOnly => 0,
            _ => TAG_BYTES,
        }
    }

    /// `Nk` and `Nn`.
    pub(super) const fn key_and_nonce_bytes(self) -> (usize, usize) {
        match self {
            Self::Aes128Gcm => (16, NONCE_BYTES),
            Self::Aes256Gcm | Self::ChaCha20Poly1305 => (32, NONCE_BYTES),
            Self::ExportOnly => (0, 0),
        }
    }

    /// `key` has `Nk` bytes.
    pub(super) fn keyed(self, key: &[u8]) -> Option<Box<dyn Cipher>> {
        fn boxed<C: Cipher + KeyInit + 'static>(key: &[u8]) -> Box<dyn Cipher> {
            Box::new(C::new_from_slice(key).expect("the key has the cipher's size"))
        }
        match self {
            Self::Aes128Gcm => Some(boxed::<Aes128Gcm>(key)),
            Self::Aes256Gcm => Some(boxed::<Aes256Gcm>(key)),
            Self::ChaCha20Poly1305 => Some(boxed::<ChaCha20Poly1305>(key)),
            Self::ExportOnly => None,
        }
    }
}

impl FromStr for Aead {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = (Self::ALL.iter()).find(|aead| aead.name().eq_ignore_ascii_case(name));
        found.copied().ok_or(Error::Invalid {
            what: "AEAD's name",
            why: "use aes-128-gcm, aes-256-gcm, chacha20-poly1305 or export-only",
        })
    }
}

pub(super) type Nonce = [u8; NONCE_BYTES];
pub(super) type Tag = [u8; TAG_BYTES];

/// A cipher with its key, which works in place.
pub(super) trait Cipher: Send + Sync {
    /// `None` if the text is longer than the cipher allows.
    fn seal(&self, nonce: Nonce, aad: &[u8], text: &mut [u8]) -> Option<Tag>;
    /// Whether the tag is right.
    fn open(&self, nonce: Nonce, aad: &[u8], text: &mut [u8], tag: Tag) -> bool;
}

impl<C: AeadInOut<NonceSize = U12, TagSize = U16> + Send + Sync> Cipher for C {
    fn seal(&self, nonce: Nonce, aad: &[u8], text: &mut [u8]) -> Option<Tag> {
        let tag = self.encrypt_inout_detached(&nonce.into(), aad, text.into());
        tag.ok().map(Into::into)
    }

    fn open(&self, nonce: Nonce, aad: &[u8], text: &mut [u8], tag: Tag) -> bool {
        (self.decrypt_inout_detached(&nonce.into(), aad, text.into(), &tag.into())).is_ok()
    }
}
