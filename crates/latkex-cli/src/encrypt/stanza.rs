//! The stanzas of an age header that wrap its file key for our KEMs, by HPKE.

use std::collections::HashSet;

use age_core::format::{FILE_KEY_BYTES, FileKey, Stanza};
use age_core::secrecy::ExposeSecret;
use anyhow::{Result, bail};
use base64ct::{Base64Unpadded, Encoding};
use latkex::catalog::Entry;
use latkex::hpke::{Aead, Kdf, Setup};
use latkex::{AnyPublicKey, AnySecretKey};
use zeroize::Zeroizing;

use crate::files::age::keys::{is_native, required_id};

pub(super) const NATIVE_TAG: &str = "mlkem768x25519";
pub(super) const PLUGIN_TAG: &str = "latkex";
/// age refuses to mix recipients whose labels differ.
pub(super) const LABEL: &str = "postquantum";

const AEAD: Aead = Aead::ChaCha20Poly1305;
const BODY_BYTES: usize = FILE_KEY_BYTES + AEAD.tag_bytes();

/// A key that files can be encrypted to.
pub(super) struct Recipient(AnyPublicKey);

impl Recipient {
    pub(super) fn new(key: AnyPublicKey) -> Result<Self> {
        required_id(key.entry())?;
        Ok(Self(key))
    }

    /// What its stanza adds to a header.
    pub(super) fn stanza_bytes(&self) -> usize {
        let digits = |bytes: usize| (4 * bytes).div_ceil(3);
        let words = words(self.0.entry()).join(" ").len();
        "->  \n\n".len() + words + digits(self.0.kem().ciphertext_bytes()) + digits(BODY_BYTES)
    }

    pub(super) fn wrap(&self, file_key: &FileKey) -> latkex::Result<Stanza> {
        let (enc, mut sender) = setup(self.0.entry()).sender(&self.0)?;
        let mut args = Vec::from_iter(words(self.0.entry()).into_iter().map(String::from));
        args.push(Base64Unpadded::encode_string(&enc));
        Ok(Stanza {
            tag: args.remove(0),
            args,
            body: sender.seal(file_key.expose_secret(), b"")?,
        })
    }
}

impl age::Recipient for Recipient {
    fn wrap_file_key(
        &self,
        file_key: &FileKey,
    ) -> Result<(Vec<Stanza>, HashSet<String>), age::EncryptError> {
        let stanza = self.wrap(file_key).map_err(std::io::Error::other)?;
        Ok((vec![stanza], [LABEL.into()].into()))
    }
}

/// A key that files can be decrypted with.
pub(super) struct Identity(AnySecretKey);

impl Identity {
    pub(super) fn new(key: AnySecretKey) -> Result<Self> {
        required_id(key.entry())?;
        Ok(Self(key))
    }

    pub(super) fn entry(&self) -> &'static Entry {
        self.0.entry()
    }

    /// `None` if the stanza is for another key.
    pub(super) fn unwrap(&self, stanza: &Stanza) -> Result<Option<FileKey>> {
        let mut given = [&stanza.tag].into_iter().chain(&stanza.args);
        let is_next = |word| given.next().is_some_and(|given| given == word);
        if !words(self.entry()).into_iter().all(is_next) {
            return Ok(None);
        }
        let (Some(Ok(enc)), None, BODY_BYTES) = (
            given.next().map(|enc| Base64Unpadded::decode_vec(enc)),
            given.next(),
            stanza.body.len(),
        ) else {
            bail!("the stanza is malformed");
        };
        let opened = setup(self.entry())
            .receiver(&self.0, &enc)?
            .open(&stanza.body, b"");
        let file_key =
            |bytes: Zeroizing<Vec<u8>>| FileKey::init_with_mut(|key| key.copy_from_slice(&bytes));
        Ok(opened.ok().map(Zeroizing::new).map(file_key))
    }
}

impl age::Identity for Identity {
    fn unwrap_stanza(&self, stanza: &Stanza) -> Option<Result<FileKey, age::DecryptError>> {
        let outcome = self.unwrap(stanza);
        outcome
            .map_err(|_| age::DecryptError::InvalidHeader)
            .transpose()
    }
}

/// What stands before the KEM's ciphertext.
fn words(kem: &Entry) -> Vec<&'static str> {
    match is_native(kem) {
        true => vec![NATIVE_TAG],
        false => vec![PLUGIN_TAG, kem.name()],
    }
}

fn setup(kem: &Entry) -> Setup<'static> {
    let info: &[u8] = match is_native(kem) {
        true => b"age-encryption.org/mlkem768x25519",
        false => b"latkex/1/age",
    };
    Setup::new().kdf(Kdf::HkdfSha256).aead(AEAD).info(info)
}
