//! Which format a file is in, and which one a key gets.

use alloc::string::String;
use alloc::vec::Vec;

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{Tag, Tagged};

use super::asn1::sequence;
use super::error::{Error, NOT_A_KEY, bad_der, malformed, unsupported};
use super::pem::{Block, Text};
use super::record::{Part, Record};
use super::{certificate, named, pkix};
use crate::SecretBytes;
use crate::catalog::Entry;

impl Record {
    pub(super) fn all_in(file: &[u8], schemes: &[&'static Entry]) -> Result<Vec<Self>, Error> {
        // DER comes first, since a public key's bytes could spell out a PEM block.
        let as_der = sequence(file);
        if as_der.is_ok() {
            return Ok(alloc::vec![Self::from_der(file, schemes)?]);
        }
        let text = Text::of(file);
        let blocks = text.blocks()?;
        // As `latkex keygen --passphrase` writes it, or `age --passphrase`.
        let is_armour = |block: &Block| block.has_label("AGE ENCRYPTED FILE");
        if file.starts_with(b"age-encryption.org/v1")
            || matches!(&blocks[..], [only] if is_armour(only))
        {
            return Err(Error::Encrypted);
        }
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
            None => named::encode(self.entry, part, &self.owner),
        }
        .expect("every key is far below DER's limit")
    }

    /// Other blocks are passed over, as are certificates without a key of these schemes.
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
        let mut refusal = None;
        for block in blocks.iter().filter(|block| block.has_label("CERTIFICATE")) {
            match block
                .der()
                .and_then(|der| Self::from_der(der.as_bytes(), schemes))
            {
                Ok(record) if !record.is_secret() => records.push(record),
                outcome => refusal = refusal.or(outcome.err()),
            }
        }
        match refusal {
            Some(error) if records.is_empty() => Err(error),
            _ => Ok(records),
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
            [Tag::Sequence, Tag::Sequence, Tag::BitString] => {
                certificate::decode(fields[0], schemes)
            }
            _ => Err(NOT_A_KEY),
        }
    }
}
