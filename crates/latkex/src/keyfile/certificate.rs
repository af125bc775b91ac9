//! The public key in an X.509 certificate (RFC 5280). Nothing else in it is checked.

use alloc::format;
use alloc::vec::Vec;

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{Tag, Tagged};

use super::error::{Error, bad_der, unsupported};
use super::pkix;
use super::record::Record;
use crate::catalog::Entry;

/// `signed` is the `TBSCertificate`.
pub(super) fn decode(signed: AnyRef, schemes: &[&'static Entry]) -> Result<Record, Error> {
    let fields: Vec<AnyRef> = signed.decode_as().map_err(bad_der)?;
    // After the version, which may be absent: serial number, signature, issuer, validity, subject.
    let mut fields = (fields.into_iter()).skip_while(|field| field.tag().is_context_specific());
    match (fields.next().map(|serial| serial.tag()), fields.nth(4)) {
        (Some(Tag::Integer), Some(key)) => {
            pkix::decode_public(key, schemes).map_err(|error| match error {
                Error::Unsupported { found } => unsupported(format!("a certificate for {found}")),
                error => error,
            })
        }
        _ => Err(unsupported("a certificate request or a revocation list")),
    }
}
