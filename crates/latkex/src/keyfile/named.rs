//! This project's format, for schemes that have no object identifier.
//!
//! ```text
//! SEQUENCE {
//!     version  INTEGER (1 or 2),
//!     scheme   UTF8String,
//!     key      CHOICE { seed [0], expanded [1], public [2] },
//!     owner    [3] -- in version 2, which serves only an identity that has a name
//! }
//! ```
//!
//! Each tagged field is an IMPLICIT OCTET STRING.

use alloc::format;
use alloc::string::String;

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{self, Tag, Tagged};

use super::asn1::{SEED, der_of, implicit};
use super::error::{Error, bad_der, malformed, unsupported};
use super::record::{Part, Record, scheme};
use crate::SecretBytes;
use crate::catalog::{Entry, Kind};

pub(super) const PREFIX: &str = "LATKEX";
const PLAIN: &[u8] = &[1];
const OWNED: &[u8] = &[2];
const EXPANDED: Tag = implicit(1);
const PUBLIC: Tag = implicit(2);
const OWNER: Tag = implicit(3);

pub(super) fn label(entry: &Entry, sort: &str) -> String {
    format!("{PREFIX} {} {sort}", entry.name().to_ascii_uppercase())
}

pub(super) fn encode(entry: &Entry, part: Part, owner: &[u8]) -> der::Result<SecretBytes> {
    let key = match part {
        Part::Seed(bytes) => AnyRef::new(SEED, bytes),
        Part::Expanded(bytes) => AnyRef::new(EXPANDED, bytes),
        Part::Public(bytes) => AnyRef::new(PUBLIC, bytes),
    };
    let mut fields = alloc::vec![
        AnyRef::new(Tag::Integer, if owner.is_empty() { PLAIN } else { OWNED })?,
        AnyRef::new(Tag::Utf8String, entry.name().as_bytes())?,
        key?,
    ];
    if !owner.is_empty() {
        fields.push(AnyRef::new(OWNER, owner)?);
    }
    der_of(&fields)
}

pub(super) fn decode(fields: &[AnyRef], schemes: &[&'static Entry]) -> Result<Record, Error> {
    let (name, key, owner) = match (fields.first().map(|version| version.value()), fields) {
        (Some(PLAIN), [_, name, key]) => (name, key, &[][..]),
        (Some(OWNED), [_, name, key, owner]) if owner.tag() == OWNER => (name, key, owner.value()),
        (Some(PLAIN), _) => return Err(malformed("the key has the wrong number of fields")),
        _ => return Err(unsupported("a key in a later version of the format")),
    };
    let name = <&str>::try_from(*name).map_err(bad_der)?;
    let part = match key.tag() {
        SEED => Part::Seed(key.value()),
        EXPANDED => Part::Expanded(key.value()),
        PUBLIC => Part::Public(key.value()),
        _ => return Err(malformed("the key is neither public nor private")),
    };
    let entry = scheme(name, schemes)?;
    if !owner.is_empty() && entry.kind() != Kind::Ake {
        return Err(malformed("only an identity key can have a name"));
    }
    Ok(Record::of(entry, &[part]).owned_by(owner))
}
