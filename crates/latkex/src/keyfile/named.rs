//! This project's format, for schemes that have no object identifier.
//!
//! ```text
//! SEQUENCE {
//!     version  INTEGER (1),
//!     scheme   UTF8String,
//!     key      CHOICE { seed [0], expanded [1], public [2] } -- each an IMPLICIT OCTET STRING
//! }
//! ```

use alloc::format;
use alloc::string::String;

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{self, Tag, TagNumber, Tagged};

use super::error::{Error, bad_der, malformed, unsupported};
use super::record::{Part, Record, der_of};
use crate::SecretBytes;
use crate::catalog::Entry;

pub(super) const PREFIX: &str = "LATKEX";
const VERSION: u8 = 1;
pub(super) const SEED: Tag = implicit(0);
const EXPANDED: Tag = implicit(1);
const PUBLIC: Tag = implicit(2);

pub(super) fn label(entry: &Entry, sort: &str) -> String {
    format!("{PREFIX} {} {sort}", entry.name().to_ascii_uppercase())
}

pub(super) fn encode(entry: &Entry, part: Part) -> der::Result<SecretBytes> {
    let key = match part {
        Part::Seed(bytes) => AnyRef::new(SEED, bytes),
        Part::Expanded(bytes) => AnyRef::new(EXPANDED, bytes),
        Part::Public(bytes) => AnyRef::new(PUBLIC, bytes),
    };
    der_of(&alloc::vec![
        AnyRef::new(Tag::Integer, &[VERSION])?,
        AnyRef::new(Tag::Utf8String, entry.name().as_bytes())?,
        key?,
    ])
}

pub(super) fn decode(fields: &[AnyRef], schemes: &[&'static Entry]) -> Result<Record, Error> {
    let (name, key) = match fields {
        [version, ..] if version.value() != [VERSION] => {
            return Err(unsupported("a key in a later version of the format"));
        }
        [_, name, key] => (<&str>::try_from(*name).map_err(bad_der)?, key),
        _ => return Err(malformed("the key has the wrong number of fields")),
    };
    let part = match key.tag() {
        SEED => Part::Seed(key.value()),
        EXPANDED => Part::Expanded(key.value()),
        PUBLIC => Part::Public(key.value()),
        _ => return Err(malformed("the key is neither public nor private")),
    };
    Ok(Record::of(scheme(name, schemes)?, &[part]))
}

/// A file gives the exact name, unlike a person.
pub(super) fn scheme(name: &str, schemes: &[&'static Entry]) -> Result<&'static Entry, Error> {
    let found = schemes.iter().find(|entry| entry.name() == name);
    found.copied().ok_or_else(|| {
        let shown: String = name.chars().take(64).collect();
        unsupported(format!("a key of the scheme {shown:?}"))
    })
}

const fn implicit(number: u32) -> Tag {
    Tag::ContextSpecific {
        constructed: false,
        number: TagNumber(number),
    }
}
