//! Sealing the payload of an age file.
//!
//! The `age` crate makes the header, and opens whole files. Its own writer copies and wipes every
//! chunk, and runs at half of age's speed; this one seals in place, with `ring`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Read};

use age::{EncryptError, Encryptor, Recipient};
use age_core::format::{FILE_KEY_BYTES, FileKey, Stanza};
use age_core::secrecy::ExposeSecret;
use anyhow::Result;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce};
use ring::hkdf::{HKDF_SHA256, Salt};
use zeroize::Zeroizing;

use super::stanza::LABEL;

pub(super) const CHUNK_BYTES: usize = 64 << 10;
const TAG_BYTES: usize = 16;
const SALT_BYTES: usize = 16;

/// The chunks of one file, in order.
pub(super) struct Payload {
    key: LessSafeKey,
    /// The number of the next chunk, or `None` after the last.
    counter: Option<u64>,
    buffer: Zeroizing<Vec<u8>>,
    /// The first byte of the next chunk, which showed that the one before was not the last.
    ahead: Option<u8>,
}

impl Payload {
    /// Makes a fresh file key. Gives what comes before the chunks too: the header, then a salt.
    pub(super) fn start<'a>(
        recipients: impl Iterator<Item = &'a dyn Recipient>,
    ) -> Result<(Vec<u8>, Self)> {
        let (witness, mut start) = (Witness::default(), Vec::new());
        let recipients = recipients
            .map(|one| one as &dyn Recipient)
            .chain([&witness as _]);
        Encryptor::with_recipients(recipients)?.wrap_output(&mut start)?;

        let salt = Salt::new(HKDF_SHA256, &start[start.len() - SALT_BYTES..]);
        let secret = salt.extract(&**witness.0.borrow());
        let key = secret.expand(&[b"payload"], &CHACHA20_POLY1305);
        let payload = Self {
            key: LessSafeKey::new(key.expect("HKDF can give 32 bytes").into()),
            counter: Some(0),
            buffer: Zeroizing::new(vec![0; CHUNK_BYTES + TAG_BYTES]),
            ahead: None,
        };
        Ok((start, payload))
    }

    /// Reads and seals a chunk. Only the last may be short, and only that of an empty file empty.
    pub(super) fn next(&mut self, input: &mut impl Read) -> io::Result<Option<&[u8]>> {
        let Some(counter) = self.counter else {
            return Ok(None);
        };
        let mut len = 0;
        if let Some(byte) = self.ahead {
            (self.buffer[0], len) = (byte, 1);
        }
        while len <= CHUNK_BYTES {
            match input.read(&mut self.buffer[len..=CHUNK_BYTES]) {
                Ok(0) => break,
                Ok(more) => len += more,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.ahead = (len > CHUNK_BYTES).then_some(self.buffer[CHUNK_BYTES]);
        self.counter = self.ahead.map(|_| counter + 1);

        // The counter in 11 big-endian bytes, then whether this chunk is the last.
        let mut nonce = [0; NONCE_LEN];
        nonce[3..11].copy_from_slice(&counter.to_be_bytes());
        nonce[11] = u8::from(self.ahead.is_none());
        let nonce = Nonce::assume_unique_for_key(nonce);

        let sealed = &mut self.buffer[..len.min(CHUNK_BYTES) + TAG_BYTES];
        let (text, room) = sealed.split_at_mut(len.min(CHUNK_BYTES));
        let tag = self
            .key
            .seal_in_place_separate_tag(nonce, Aad::empty(), text);
        room.copy_from_slice(
            tag.expect("a chunk is far below the cipher's limit")
                .as_ref(),
        );
        Ok(Some(sealed))
    }
}

/// A recipient that adds no stanza, and keeps the file key.
#[derive(Default)]
struct Witness(RefCell<Zeroizing<[u8; FILE_KEY_BYTES]>>);

impl Recipient for Witness {
    fn wrap_file_key(&self, key: &FileKey) -> Result<(Vec<Stanza>, HashSet<String>), EncryptError> {
        self.0.borrow_mut().copy_from_slice(key.expose_secret());
        Ok((Vec::new(), [LABEL.into()].into()))
    }
}
