//! PKCS#8 (RFC 5958) and SubjectPublicKeyInfo (RFC 5280).

use alloc::format;

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{self, Decode, Reader, Tag, Tagged};
use pkcs8::spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef};

use super::asn1::{SEED, der_of};
use super::error::{Error, bad_der, malformed, unsupported};
use super::record::{Part, Record, scheme};
use crate::SecretBytes;
use crate::catalog::Entry;

pub(super) struct Algorithm {
    name: &'static str,
    oid: ObjectIdentifier,
    form: Form,
}

/// What is written into `privateKey`.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The seed under the tag `[0]`, or else as `Expanded`.
    TaggedSeed,
    BareSeed,
    /// The whole key in an OCTET STRING. No other form is agreed on.
    Expanded,
}

const ALGORITHMS: &[Algorithm] = &[
    algorithm("ml-kem-512", "2.16.840.1.101.3.4.4.1", Form::TaggedSeed),
    algorithm("ml-kem-768", "2.16.840.1.101.3.4.4.2", Form::TaggedSeed),
    algorithm("ml-kem-1024", "2.16.840.1.101.3.4.4.3", Form::TaggedSeed),
    algorithm("x-wing", "1.3.6.1.4.1.62253.25722", Form::BareSeed),
    algorithm("frodokem-976-shake", "1.0.18033.2.2.7.1", Form::Expanded),
    algorithm("frodokem-1344-shake", "1.0.18033.2.2.7.2", Form::Expanded),
    algorithm("frodokem-976-aes", "1.0.18033.2.2.7.5", Form::Expanded),
    algorithm("frodokem-1344-aes", "1.0.18033.2.2.7.6", Form::Expanded),
];

/// Keys that people are likely to offer by mistake.
const FOREIGN: &[(&str, &[&str])] = &[
    ("an RSA key", &["1.2.840.113549.1.1.1"]),
    ("an elliptic-curve key", &["1.2.840.10045.2.1"]),
    ("an X25519 key", &["1.3.101.110"]),
    ("an Ed25519 key", &["1.3.101.112"]),
    (
        "an ML-DSA signing key",
        &[
            "2.16.840.1.101.3.4.3.17",
            "2.16.840.1.101.3.4.3.18",
            "2.16.840.1.101.3.4.3.19",
        ],
    ),
    (
        "a one-time eFrodoKEM key",
        &[
            "1.0.18033.2.2.7.3",
            "1.0.18033.2.2.7.4",
            "1.0.18033.2.2.7.7",
            "1.0.18033.2.2.7.8",
        ],
    ),
];

impl Algorithm {
    pub(super) fn of(entry: &Entry) -> Option<&'static Self> {
        ALGORITHMS.iter().find(|known| known.name == entry.name())
    }

    pub(super) fn stores_seed(&self) -> bool {
        self.form != Form::Expanded
    }

    pub(super) fn encode(&self, part: Part) -> der::Result<SecretBytes> {
        let algorithm = AlgorithmIdentifierRef {
            oid: self.oid,
            parameters: None,
        };
        let inner = match part {
            Part::Public(key) => {
                return der_of(&SubjectPublicKeyInfoRef {
                    algorithm,
                    subject_public_key: BitStringRef::from_bytes(key)?,
                });
            }
            Part::Seed(key) | Part::Expanded(key) if self.form == Form::BareSeed => {
                SecretBytes::joined(&[key])
            }
            Part::Seed(seed) => der_of(&AnyRef::new(SEED, seed)?)?,
            Part::Expanded(key) => der_of(&OctetStringRef::new(key)?)?,
        };
        let inner = OctetStringRef::new(inner.as_bytes())?;
        der_of(&PrivateKeyInfoRef::new(algorithm, inner))
    }

    fn identified(identifier: &AlgorithmIdentifierRef) -> Result<&'static Self, Error> {
        let Some(known) = ALGORITHMS.iter().find(|known| known.oid == identifier.oid) else {
            let oid = format!("{}", identifier.oid);
            return Err(
                match FOREIGN.iter().find(|(_, oids)| oids.contains(&&*oid)) {
                    Some((name, _)) => unsupported(*name),
                    None => unsupported(format!("a key of the algorithm {oid}")),
                },
            );
        };
        match identifier.parameters {
            None => Ok(known),
            Some(_) => Err(malformed("the key's algorithm must have no parameters")),
        }
    }

    /// Forms without a tag are known by their size, which no tagged form has.
    fn decode_inner(&self, entry: &'static Entry, inner: &[u8]) -> Result<Record, Error> {
        let record = |parts: &[Part]| Ok(Record::of(entry, parts));
        let size = |bytes: Option<usize>| bytes.unwrap_or_default();
        let (secret, public) = (
            size(entry.secret_key_bytes()),
            size(entry.public_key_bytes()),
        );
        let seed_bytes = entry.kem().map(|kem| kem.seed_bytes());
        let is_seed = |bytes: &[u8]| self.stores_seed() && Some(bytes.len()) == seed_bytes;
        if is_seed(inner) {
            return record(&[Part::Seed(inner)]);
        }
        if inner.len() == secret {
            return record(&[Part::Expanded(inner)]);
        }
        let value = AnyRef::from_der(inner).map_err(bad_der)?;
        match (value.tag(), value.value()) {
            // oqs-provider appends the public key.
            (Tag::OctetString, pair) if pair.len() == secret + public => {
                let (secret, public) = pair.split_at(secret);
                record(&[Part::Expanded(secret), Part::Public(public)])
            }
            // Bouncy Castle 1.79 wrote this.
            (Tag::OctetString, seed) if is_seed(seed) => record(&[Part::Seed(seed)]),
            (Tag::OctetString, key) => record(&[Part::Expanded(key)]),
            (SEED, seed) if self.stores_seed() => record(&[Part::Seed(seed)]),
            (Tag::Sequence, _) if self.stores_seed() => {
                let [seed, key] = value
                    .sequence(|fields| {
                        der::Result::Ok([fields.decode::<&OctetStringRef>()?, fields.decode()?])
                    })
                    .map_err(bad_der)?;
                record(&[Part::Seed(seed.as_bytes()), Part::Expanded(key.as_bytes())])
            }
            _ => Err(unsupported("a private key in an unknown form")),
        }
    }
}

pub(super) fn decode_public(outer: AnyRef, schemes: &[&'static Entry]) -> Result<Record, Error> {
    let info: SubjectPublicKeyInfoRef = outer.decode_as().map_err(bad_der)?;
    let entry = scheme(Algorithm::identified(&info.algorithm)?.name, schemes)?;
    let key = whole_bytes(info.subject_public_key)?;
    Ok(Record::of(entry, &[Part::Public(key)]))
}

pub(super) fn decode_secret(outer: AnyRef, schemes: &[&'static Entry]) -> Result<Record, Error> {
    let info: PrivateKeyInfoRef = outer.decode_as().map_err(bad_der)?;
    let algorithm = Algorithm::identified(&info.algorithm)?;
    let entry = scheme(algorithm.name, schemes)?;
    let mut record = algorithm.decode_inner(entry, info.private_key.as_bytes())?;
    if let Some(public) = info.public_key {
        record.public = Some(whole_bytes(public)?.to_vec());
    }
    Ok(record)
}

fn whole_bytes(bits: BitStringRef<'_>) -> Result<&[u8], Error> {
    bits.as_bytes()
        .ok_or(malformed("the public key is not a whole number of bytes"))
}

const fn algorithm(name: &'static str, oid: &str, form: Form) -> Algorithm {
    Algorithm {
        name,
        oid: ObjectIdentifier::new_unwrap(oid),
        form,
    }
}
