//! What both parties hold once the key is agreed: RFC 9180 §5.2 and §5.3.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use super::aead::{Cipher, NONCE_BYTES, Nonce, TAG_BYTES};
use super::kdf::{Kdf, Labelled};
use crate::{Error, Result, SecretBytes};

/// Seals a series of messages, from [`Setup::sender_with_rng`](super::Setup::sender_with_rng).
///
/// It cannot be cloned, since two copies would use the same nonces.
#[derive(Debug)]
pub struct Sender(pub(super) Context);

impl Sender {
    /// Encrypts the next message. `aad` is checked with it, but is not sent.
    ///
    /// After 2⁶⁴ − 1 messages this fails, so a nonce never repeats.
    pub fn seal(&mut self, plaintext: &[u8], aad: &[u8]) -> Result<Vec<u8>> {
        let mut ciphertext = Vec::with_capacity(plaintext.len() + TAG_BYTES);
        self.seal_onto(&mut ciphertext, plaintext, aad)?;
        Ok(ciphertext)
    }

    /// A secret of `len` bytes, which the receiver gets from the same `context`.
    pub fn export(&self, context: &[u8], len: usize) -> Result<SecretBytes> {
        self.0.export(context, len)
    }

    pub(super) fn seal_onto(&mut self, out: &mut Vec<u8>, text: &[u8], aad: &[u8]) -> Result<()> {
        let ((cipher, nonce), start) = (self.0.next()?, out.len());
        out.extend(text);
        let tag = cipher.seal(nonce, aad, &mut out[start..]);
        out.extend(tag.ok_or(Error::Invalid {
            what: "plaintext",
            why: "it is longer than the cipher allows",
        })?);
        self.0.sequence += 1;
        Ok(())
    }
}

/// Opens a [`Sender`]'s messages, from [`Setup::receiver`](super::Setup::receiver).
#[derive(Debug)]
pub struct Receiver(pub(super) Context);

impl Receiver {
    /// Decrypts the next message. They must come in the order in which they were sealed. After an
    /// error, the right message still opens.
    pub fn open(&mut self, ciphertext: &[u8], aad: &[u8]) -> Result<Vec<u8>> {
        let (cipher, nonce) = self.0.next()?;
        let (text, tag) = ciphertext.split_last_chunk().ok_or(TOO_SHORT)?;
        let mut text = text.to_vec();
        if !cipher.open(nonce, aad, &mut text, *tag) {
            return Err(Error::Authentication {
                why: "the message was altered, or was sealed for another key or with other settings",
            });
        }
        self.0.sequence += 1;
        Ok(text)
    }

    /// A secret of `len` bytes, which the sender gets from the same `context`. Until a message has
    /// opened, nothing shows that the two agree.
    pub fn export(&self, context: &[u8], len: usize) -> Result<SecretBytes> {
        self.0.export(context, len)
    }
}

pub(super) const TOO_SHORT: Error = Error::Invalid {
    what: "message",
    why: "it is too short, so it is truncated or is for another KEM",
};

pub(super) struct Context {
    pub(super) kdf: Kdf,
    pub(super) suite_id: [u8; 10],
    pub(super) cipher: Option<Box<dyn Cipher>>,
    pub(super) base_nonce: SecretBytes,
    pub(super) exporter_secret: SecretBytes,
    pub(super) sequence: u64,
}

impl Context {
    /// The cipher, and `ComputeNonce` of the sequence number, which is then safe to raise.
    fn next(&self) -> Result<(&dyn Cipher, Nonce)> {
        let refusal = |why| Error::Invalid {
            what: "context",
            why,
        };
        let cipher = self.cipher.as_deref();
        let cipher = cipher.ok_or(refusal("an export-only suite has no cipher"))?;
        if self.sequence == u64::MAX {
            return Err(refusal("it has reached its limit of messages"));
        }
        let mut nonce = [0; NONCE_BYTES];
        nonce[NONCE_BYTES - 8..].copy_from_slice(&self.sequence.to_be_bytes());
        for (byte, base) in nonce.iter_mut().zip(self.base_nonce.as_bytes()) {
            *byte ^= base;
        }
        Ok((cipher, nonce))
    }

    fn export(&self, context: &[u8], len: usize) -> Result<SecretBytes> {
        let labelled = Labelled::new(self.kdf, &self.suite_id);
        let secret = self.exporter_secret.as_bytes();
        match self.kdf.is_hkdf() {
            true => labelled.expand(secret, "sec", context, len),
            false => labelled.derive(&[secret], "sec", &[context], len),
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at message {}", self.sequence)
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;
    use crate::hpke::Aead;

    fn at(sequence: u64) -> Context {
        Context {
            kdf: Kdf::HkdfSha256,
            suite_id: [0; 10],
            cipher: Aead::Aes256Gcm.keyed(&[7; 32]),
            base_nonce: SecretBytes::zeroed(NONCE_BYTES),
            exporter_secret: SecretBytes::zeroed(32),
            sequence,
        }
    }

    #[test]
    fn a_context_stops_at_its_limit() {
        let (mut sender, mut receiver) = (Sender(at(u64::MAX - 1)), Receiver(at(u64::MAX - 1)));
        let last = sender.seal(b"last", b"").unwrap();
        assert_eq!(receiver.open(&last, b"").unwrap(), b"last");
        let first = Sender(at(0)).seal(b"first", b"").unwrap();
        for _ in 0..2 {
            for outcome in [sender.seal(b"more", b""), receiver.open(&first, b"")] {
                assert!(outcome.unwrap_err().to_string().contains("limit"));
            }
        }
    }
}
