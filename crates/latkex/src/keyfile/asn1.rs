//! DER, as both formats need it.

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{self, Decode, Encode, ErrorKind, Tag, TagNumber};

use super::error::{Error, NOT_A_KEY};
use crate::SecretBytes;

/// The tag of a seed, in both formats.
pub(super) const SEED: Tag = implicit(0);

/// The DER of `value`, in a buffer that is wiped.
pub(super) fn der_of(value: &impl Encode) -> der::Result<SecretBytes> {
    let mut der = SecretBytes::zeroed(value.encoded_len()?.try_into()?);
    value.encode_to_slice(der.as_mut())?;
    Ok(der)
}

/// The SEQUENCE that fills `der`, but for a line end that an editor added.
pub(super) fn sequence(der: &[u8]) -> Result<AnyRef<'_>, Error> {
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

pub(super) const fn implicit(number: u32) -> Tag {
    Tag::ContextSpecific {
        constructed: false,
        number: TagNumber(number),
    }
}
