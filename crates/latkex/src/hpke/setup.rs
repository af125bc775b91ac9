//! The settings that both parties share, and the key schedule.

use alloc::vec;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;

use rand_core::TryCryptoRng;

use super::aead::{Aead, TAG_BYTES};
use super::context::{Context, Receiver, Sender, TOO_SHORT};
use super::kdf::{Kdf, Labelled, two_bytes};
use super::kem::required_id;
use crate::catalog::AnyKem;
use crate::{AnyPublicKey, AnySecretKey, Error, Result, SecretBytes};

/// The settings that sender and receiver must share. None of them is sent. The key gives the KEM.
///
/// ```
/// use latkex::hpke::{Aead, Setup};
/// use latkex::{Kem, MlKem768};
///
/// let key = MlKem768::generate()?;
/// let setup = Setup::new().kdf("shake256".parse()?).aead(Aead::ChaCha20Poly1305).info(b"logs v1");
///
/// let (enc, mut sender) = setup.sender(key.public_key())?;
/// let mut receiver = setup.receiver(&key, &enc)?;
/// for line in [b"one", b"two"] {
///     assert_eq!(receiver.open(&sender.seal(line, b"")?, b"")?, line);
/// }
/// assert_eq!(sender.export(b"reply key", 32)?, receiver.export(b"reply key", 32)?);
/// # Ok::<(), latkex::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Setup<'a> {
    kdf: Kdf,
    aead: Aead,
    info: &'a [u8],
    psk: Option<Psk<'a>>,
}

#[derive(Clone, Copy, Default)]
struct Psk<'a> {
    key: &'a [u8],
    id: &'a [u8],
}

impl<'a> Setup<'a> {
    /// The base mode, HKDF-SHA256, AES-256-GCM and an empty `info`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the key derivation function.
    pub fn kdf(self, kdf: Kdf) -> Self {
        Self { kdf, ..self }
    }

    /// Chooses the cipher.
    pub fn aead(self, aead: Aead) -> Self {
        Self { aead, ..self }
    }

    /// Names the purpose, so that a message for one cannot be opened for another.
    pub fn info(self, info: &'a [u8]) -> Self {
        Self { info, ..self }
    }

    /// The PSK mode: only a holder of `key` can seal or open. `key` must be at least 32 random
    /// bytes, never a password, and `id` must not be empty.
    pub fn psk(self, key: &'a [u8], id: &'a [u8]) -> Self {
        let psk = Some(Psk { key, id });
        Self { psk, ..self }
    }

    /// Encrypts one message: the KEM's ciphertext, then the cipher's. `aad` is checked with it, but
    /// is not sent.
    #[cfg(feature = "getrandom")]
    pub fn seal(
        &self,
        to: &impl Borrow<AnyPublicKey>,
        plaintext: &[u8],
        aad: &[u8],
    ) -> Result<Vec<u8>> {
        self.seal_with_rng(to, plaintext, aad, &mut getrandom::SysRng)
    }

    /// `seal` with the caller's generator.
    pub fn seal_with_rng(
        &self,
        to: &impl Borrow<AnyPublicKey>,
        plaintext: &[u8],
        aad: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Vec<u8>> {
        let (mut message, mut sender) = self.sender_with_rng(to, rng)?;
        message.reserve_exact(plaintext.len() + TAG_BYTES);
        sender.seal_onto(&mut message, plaintext, aad)?;
        Ok(message)
    }

    /// Decrypts one message.
    pub fn open(
        &self,
        key: &impl Borrow<AnySecretKey>,
        message: &[u8],
        aad: &[u8],
    ) -> Result<Vec<u8>> {
        let kem = key.borrow().public_key().kem();
        required_id(kem)?;
        let parts = message.split_at_checked(kem.ciphertext_bytes());
        let (enc, ciphertext) = parts.ok_or(TOO_SHORT)?;
        self.receiver(key, enc)?.open(ciphertext, aad)
    }

    /// Starts a series of messages. The receiver needs the bytes, which RFC 9180 calls `enc`.
    #[cfg(feature = "getrandom")]
    pub fn sender(&self, to: &impl Borrow<AnyPublicKey>) -> Result<(Vec<u8>, Sender)> {
        self.sender_with_rng(to, &mut getrandom::SysRng)
    }

    /// `sender` with the caller's generator.
    pub fn sender_with_rng(
        &self,
        to: &impl Borrow<AnyPublicKey>,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, Sender)> {
        let to: &AnyPublicKey = to.borrow();
        to.kem().check_order("public key", to.as_bytes())?;
        let mut enc = vec![0; to.kem().ciphertext_bytes()];
        let shared = to.encapsulate_into(&mut enc, rng)?;
        Ok((enc, Sender(self.schedule(to.kem(), shared.as_bytes())?)))
    }

    /// Starts to receive a series of messages. A wrong key shows only when one fails to open.
    pub fn receiver(&self, key: &impl Borrow<AnySecretKey>, enc: &[u8]) -> Result<Receiver> {
        let key: &AnySecretKey = key.borrow();
        let (kem, shared) = (key.public_key().kem(), key.decapsulate(enc)?);
        kem.check_order("ciphertext", enc)?;
        self.schedule(kem, shared.as_bytes()).map(Receiver)
    }

    /// `KeySchedule`, RFC 9180 §5.1.
    fn schedule(&self, kem: AnyKem, shared: &[u8]) -> Result<Context> {
        let mut suite_id = *b"HPKE......";
        let ids = [required_id(kem)?, self.kdf.id(), self.aead.id()].map(u16::to_be_bytes);
        suite_id[4..].copy_from_slice(ids.as_flattened());
        let labelled = Labelled::new(self.kdf, &suite_id);

        let (mode, psk) = ([u8::from(self.psk.is_some())], self.checked_psk()?);
        let (key_len, nonce_len) = self.aead.key_and_nonce_bytes();
        let exporter_len = self.kdf.secret_bytes();
        let [key, base_nonce, exporter_secret] = if self.kdf.is_hkdf() {
            let id_hash = labelled.extract(b"", "psk_id_hash", psk.id);
            let info_hash = labelled.extract(b"", "info_hash", self.info);
            let context = [&mode, id_hash.as_bytes(), info_hash.as_bytes()].concat();
            let secret = labelled.extract(shared, "secret", psk.key);
            let expand = |label, len| labelled.expand(secret.as_bytes(), label, &context, len);
            [
                expand("key", key_len)?,
                expand("base_nonce", nonce_len)?,
                expand("exp", exporter_len)?,
            ]
        } else {
            let psk_len = two_bytes(PSK, psk.key.len())?;
            let shared_len = two_bytes("shared secret", shared.len())?;
            let id_len = two_bytes(PSK_ID, psk.id.len())?;
            let info_len = two_bytes("info", self.info.len())?;
            let all = labelled.derive(
                &[&psk_len, psk.key, &shared_len, shared],
                "secret",
                &[&mode, &id_len, psk.id, &info_len, self.info],
                key_len + nonce_len + exporter_len,
            )?;
            let (key, rest) = all.as_bytes().split_at(key_len);
            let (nonce, exporter) = rest.split_at(nonce_len);
            [key, nonce, exporter].map(|part| SecretBytes::joined(&[part]))
        };
        Ok(Context {
            kdf: self.kdf,
            suite_id,
            cipher: self.aead.keyed(key.as_bytes()),
            base_nonce,
            exporter_secret,
            sequence: 0,
        })
    }

    /// `VerifyPSKInputs`, and the least size of §5.1.2. Both parts are empty in the base mode.
    fn checked_psk(&self) -> Result<Psk<'a>> {
        let (what, why) = match self.psk {
            Some(psk) if psk.key.len() < 32 => (PSK, "it must have at least 32 bytes"),
            Some(psk) if psk.id.is_empty() => (PSK_ID, "it is empty"),
            psk => return Ok(psk.unwrap_or_default()),
        };
        Err(Error::Invalid { what, why })
    }
}

const PSK: &str = "pre-shared key";
const PSK_ID: &str = "pre-shared key's id";

impl fmt::Debug for Setup<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = if self.psk.is_some() { "PSK" } else { "base" };
        write!(
            f,
            "Setup({}, {}, {mode})",
            self.kdf.name(),
            self.aead.name()
        )
    }
}
