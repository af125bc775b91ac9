//! Ciphertexts as raw bytes, hex or base64.

use anyhow::{Result, bail};
use base64ct::{Base64, Base64Unpadded, Encoding};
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
    // No real ciphertext is all text. Taking text for raw bytes would give a wrong secret silently.
    let decoded = match digits(file) {
        Some(digits) => from_digits(&digits),
        None => Ok(without_line_end(file, expected).to_vec()),
    };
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

/// The characters of a text file that are not spacing, if they are all printable ASCII.
fn digits(file: &[u8]) -> Option<String> {
    let mut text = files::decode_text(file).ok()?;
    text.retain(|c| !c.is_whitespace() && !matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}'));
    text.chars().all(|c| c.is_ascii_graphic()).then_some(text)
}

fn from_digits(digits: &str) -> Result<Vec<u8>> {
    let digits = digits.trim_matches(['"', '\'']);
    let as_hex = digits.trim_start_matches("0x").replace(':', "");
    if as_hex.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        let Ok(bytes) = hex::decode(as_hex) else {
            bail!("the ciphertext has an odd number of hex digits; it may be truncated");
        };
        return Ok(bytes);
    }
    let standard = digits
        .trim_end_matches('=')
        .replace('-', "+")
        .replace('_', "/");
    let Ok(bytes) = Base64Unpadded::decode_vec(&standard) else {
        bail!("the ciphertext is text, but not hex or base64; it may be damaged or truncated");
    };
    Ok(bytes)
}

fn without_line_end(file: &[u8], expected: usize) -> &[u8] {
    match file.split_at_checked(expected) {
        Some((ciphertext, b"\n" | b"\r\n")) => ciphertext,
        _ => file,
    }
}
