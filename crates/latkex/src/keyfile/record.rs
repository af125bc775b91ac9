//! What a file says about a key, before the key is checked.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::{Error, NOT_A_KEY, unsupported};
use crate::SecretBytes;
use crate::catalog::Entry;

/// At least one part is present.
#[derive(Clone, PartialEq)]
pub(super) struct Record {
    pub(super) entry: &'static Entry,
    pub(super) public: Option<Vec<u8>>,
    pub(super) seed: Option<SecretBytes>,
    pub(super) expanded: Option<SecretBytes>,
    /// The name of an identity's owner, or empty.
    pub(super) owner: Vec<u8>,
}

/// The one part that a file gets: the seed if there is one, as it is the shortest.
#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    Public(&'a [u8]),
    Seed(&'a [u8]),
    Expanded(&'a [u8]),
}

impl Record {
    pub(super) fn of(entry: &'static Entry, parts: &[Part]) -> Self {
        let mut record = Self {
            entry,
            public: None,
            seed: None,
            expanded: None,
            owner: Vec::new(),
        };
        for part in parts {
            match *part {
                Part::Public(bytes) => record.public = Some(bytes.to_vec()),
                Part::Seed(bytes) => record.seed = Some(SecretBytes::joined(&[bytes])),
                Part::Expanded(bytes) => record.expanded = Some(SecretBytes::joined(&[bytes])),
            }
        }
        record
    }

    pub(super) fn owned_by(self, owner: &[u8]) -> Self {
        Self {
            owner: owner.to_vec(),
            ..self
        }
    }

    /// A file may hold a secret key and its public key. Unless told, this takes the secret one.
    pub(super) fn choose(mut records: Vec<Self>, secret: Option<bool>) -> Result<Self, Error> {
        let fits = |record: &Self| record.is_secret() == secret.unwrap_or(true);
        if records.iter().any(fits) {
            records.retain(fits);
        }
        let chosen = records.pop().ok_or(NOT_A_KEY)?;
        match records.iter().all(|other| *other == chosen) {
            true => Ok(chosen),
            false => Err(Error::Ambiguous),
        }
    }

    pub(super) fn is_secret(&self) -> bool {
        self.seed.is_some() || self.expanded.is_some()
    }
}

/// A file gives the exact name, unlike a person.
pub(super) fn scheme(name: &str, schemes: &[&'static Entry]) -> Result<&'static Entry, Error> {
    let found = schemes.iter().find(|entry| entry.name() == name);
    found.copied().ok_or_else(|| {
        let shown: String = name.chars().take(64).collect();
        unsupported(format!("a key of the scheme {shown:?}"))
    })
}
