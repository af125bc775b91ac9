//! The start of a new age file.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::Read;

use age::{EncryptError, Encryptor, Recipient};
use age_core::format::{FILE_KEY_BYTES, FileKey, Stanza};
use age_core::secrecy::ExposeSecret;
use anyhow::Result;
use zeroize::Zeroizing;

use super::stanza::LABEL;
use crate::files::age::payload::{Payload, SALT_BYTES};

/// Makes a fresh file key. Gives the header with the salt, and then the chunks of `input`.
pub(super) fn start<'a, R: Read>(
    recipients: impl Iterator<Item = &'a dyn Recipient>,
    input: R,
) -> Result<(Vec<u8>, Payload<R>)> {
    let (witness, mut start) = (Witness::default(), Vec::new());
    let recipients = recipients
        .map(|one| one as &dyn Recipient)
        .chain([&witness as _]);
    Encryptor::with_recipients(recipients)?.wrap_output(&mut start)?;
    let salt = &start[start.len() - SALT_BYTES..];
    let payload = Payload::new(&witness.0.borrow(), salt, input);
    Ok((start, payload))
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
