//! What a file says about a key, before the key is checked.

use alloc::string::String;
use alloc::vec::Vec;

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{self, Decode, Encode, ErrorKind, Tag, Tagged};

use super::error::{Error, NOT_A_KEY, bad_der, malformed, unsupported};
use super::pem::{Block, Text};
use super::{named, pkix};
use crate::SecretBytes;
use crate::catalog::Entry;

/// At least one part is present.
#[derive(Clone, PartialEq)]
pub(super) struct Record {
    pub(super) entry: &'static Entry,
    pub(super) public: Option<Vec<u8>>,
    pub(super) seed: Option<SecretBytes>,
    pub(super) expanded: Option<SecretBytes>,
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

    pub(super) fn all_in(file: &[u8], schemes: &[&'static Entry]) -> Result<Vec<Self>, Error> {
        // DER comes first, since a public key's bytes could spell out a PEM block.
        let as_der = sequence(file);
        if as_der.is_ok() {
            return Ok(alloc::vec![Self::from_der(file, schemes)?]);
        }
        let text = Text::of(file);
        let blocks = text.blocks()?;
        if !blocks.is_empty() {
            return Self::from_blocks(&blocks, schemes);
        }
        if text.is_empty() {
            return Err(malformed("the file is empty or blank"));
        }
        // The printable bytes of truncated DER can pass for base64.
        match (as_der, text.as_base64()) {
            (Err(Error::Truncated), _) => Err(Error::Truncated),
            (_, Some(der)) => Ok(alloc::vec![Self::from_der(der.as_bytes(), schemes)?]),
            (_, None) => Err(NOT_A_KEY),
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

    pub(super) fn label(&self) -> String {
        let sort = match self.is_secret() {
            true => "PRIVATE KEY",
            false => "PUBLIC KEY",
        };
        match pkix::Algorithm::of(self.entry) {
            Some(_) => sort.into(),
            None => named::label(self.entry, sort),
        }
    }

    pub(super) fn to_der(&self) -> SecretBytes {
        let algorithm = pkix::Algorithm::of(self.entry);
        let stores_seed = algorithm.is_none_or(pkix::Algorithm::stores_seed);
        let part = match (&self.seed, &self.expanded) {
            (Some(seed), _) if stores_seed => Part::Seed(seed.as_bytes()),
            (_, Some(expanded)) => Part::Expanded(expanded.as_bytes()),
            _ => Part::Public(self.public.as_deref().unwrap_or_default()),
        };
        match algorithm {
            Some(algorithm) => algorithm.encode(part),
            None => named::encode(self.entry, part),
        }
        .expect("every key is far below DER's limit")
    }

    /// Blocks that are not keys, such as certificates, are passed over.
    fn from_blocks(blocks: &[Block], schemes: &[&'static Entry]) -> Result<Vec<Self>, Error> {
        let mut records = Vec::new();
        for block in blocks.iter().filter(|block| block.label.ends_with(b"KEY")) {
            if block.has_label("ENCRYPTED PRIVATE KEY") {
                return Err(Error::Encrypted);
            }
            let is_pkix = block.has_label("PRIVATE KEY") || block.has_label("PUBLIC KEY");
            if !is_pkix && !block.label.starts_with(named::PREFIX.as_bytes()) {
                return Err(unsupported("a classical key, such as RSA's or SSH's"));
            }
            let record = Self::from_der(block.der()?.as_bytes(), schemes)?;
            if !block.has_label(&record.label()) {
                return Err(malformed("the file's BEGIN line does not match its key"));
            }
            records.push(record);
        }
        match records.is_empty() && blocks.iter().any(|block| block.has_label("CERTIFICATE")) {
            true => Err(unsupported("a certificate")),
            false => Ok(records),
        }
    }

    /// The formats differ in the types of their first two fields.
    fn from_der(der: &[u8], schemes: &[&'static Entry]) -> Result<Self, Error> {
        let outer = sequence(der)?;
        let fields: Vec<AnyRef> = outer.decode_as().map_err(bad_der)?;
        match *Vec::from_iter(fields.iter().map(Tagged::tag)) {
            [Tag::Sequence, Tag::BitString] => pkix::decode_public(outer, schemes),
            [Tag::Integer, Tag::Sequence, ..] => pkix::decode_secret(outer, schemes),
            [Tag::Integer, Tag::Utf8String, ..] => named::decode(&fields, schemes),
            [Tag::Sequence, Tag::OctetString] => Err(Error::Encrypted),
            [Tag::Sequence, Tag::Sequence, Tag::BitString] => Err(unsupported("a certificate")),
            _ => Err(NOT_A_KEY),
        }
    }
}

/// The DER of `value`, in a buffer that is wiped.
pub(super) fn der_of(value: &impl Encode) -> der::Result<SecretBytes> {
    let mut der = SecretBytes::zeroed(value.encoded_len()?.try_into()?);
    value.encode_to_slice(der.as_mut())?;
    Ok(der)
}

/// The SEQUENCE that fills `der`, but for a line end that an editor added.
fn sequence(der: &[u8]) -> Result<AnyRef<'_>, Error> {
    if der.first() != Some(&0x30) {
        return Err(NOT_A_KEY);
    }
    match AnyRef::from_der_partial(der) {
        Ok((outer, rest)) if rest.trim_ascii().is_empty() => Ok(outer),
        Ok(_) => Err(NOT_A_KEY),
        Err(error) if matches!(error.kind(), ErrorKind::Incomplete { .. }) => Err(Error::Truncated),
        Err(_) => Err(NOT_A_KEY),
    }
}
