//! Ciphertexts as raw bytes, hex or base64.

use anyhow::{Result, bail};
use base64ct::{Base64, Encoding};
use latkex::catalog::{Entry, Kind};
use latkex::keyfile::{AnyKey, KeyFile};

use crate::{files, schemes};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    Raw,
    Hex,
    Base64,
}

impl Format {
    pub(super) fn encode(self, ciphertext: Vec<u8>) -> Vec<u8> {
        let text = match self {
            Self::Raw => return ciphertext,
            Self::Hex => hex::encode(ciphertext),
            Self::Base64 => Base64::encode_string(&ciphertext),
        };
        (text + "\n").into()
    }
}

/// The ciphertext of `entry` that `file` holds, in any format.
pub(super) fn decode(file: &[u8], entry: &Entry) -> Result<Vec<u8>> {
    let (name, expected) = (entry.name(), size(entry));
    let decoded =
        files::digits::decode(file, "ciphertext", &[expected]).map(|bytes| bytes.to_vec());
    if decoded.as_ref().is_ok_and(|bytes| bytes.len() == expected) {
        return decoded;
    }
    if AnyKey::decode_among(schemes::all(), file).is_ok() {
        bail!("the file holds a key, but a ciphertext is needed");
    }
    let actual = decoded?.len();
    let others: Vec<_> = schemes::all()
        .filter(|other| other.kind() == Kind::Kem && size(other) == actual)
        .map(Entry::name)
        .collect();
    let cause = match actual {
        0 => "the file is empty".into(),
        _ if !others.is_empty() => format!("it has the size of one for {}", others.join(" or ")),
        _ if actual < expected => "it may be truncated".into(),
        _ => "it may be another scheme's, or have been saved as text".into(),
    };
    bail!("the ciphertext has {actual} bytes, but {name} takes {expected}; {cause}")
}

fn size(kem: &Entry) -> usize {
    kem.message_bytes()[1]
}
