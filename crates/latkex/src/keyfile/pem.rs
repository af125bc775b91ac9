//! PEM (RFC 7468), read more loosely than the `pem-rfc7468` crate allows.

use alloc::format;
use alloc::vec::Vec;

use base64ct::{Base64, Base64Unpadded, Encoding};
use zeroize::Zeroizing;

use super::error::{Error, malformed};
use crate::SecretBytes;

/// The printable ASCII of a file, unquoted. Dropping the rest undoes byte-order marks, UTF-16,
/// indentation and every kind of line end. All base64 digits take the same path through this
/// module.
pub(super) struct Text(Zeroizing<Vec<u8>>);

/// What stands between a BEGIN line and its END line. The label has lost its spaces.
pub(super) struct Block<'a> {
    pub(super) label: &'a [u8],
    body: &'a [u8],
}

const BEGIN: &[u8] = b"-----BEGIN";
const END: &[u8] = b"-----END";
const DASHES: &[u8] = b"-----";

impl Text {
    pub(super) fn of(file: &[u8]) -> Self {
        // Growing would leave copies behind.
        let mut text = Zeroizing::new(Vec::with_capacity(file.len()));
        text.extend(file.iter().filter(|byte| byte.is_ascii_graphic()));
        unquote(&mut text);
        Self(text)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn blocks(&self) -> Result<Vec<Block<'_>>, Error> {
        let (mut blocks, mut rest) = (Vec::new(), &self.0[..]);
        while let Some((_, begun)) = split(rest, BEGIN) {
            let (label, inside) = split(begun, DASHES).ok_or(Error::Truncated)?;
            let (body, ending) = split(inside, END).ok_or(Error::Truncated)?;
            let (end_label, after) = split(ending, DASHES).ok_or(Error::Truncated)?;
            if end_label != label {
                return Err(malformed("the file's BEGIN and END lines differ"));
            }
            blocks.push(Block { label, body });
            rest = after;
        }
        match blocks.is_empty() && split(rest, END).is_some() {
            true => Err(Error::Truncated),
            false => Ok(blocks),
        }
    }

    /// The text as the body of a block that has lost both its lines.
    pub(super) fn as_base64(&self) -> Option<SecretBytes> {
        from_base64(&self.0)
    }
}

impl Block<'_> {
    pub(super) fn has_label(&self, label: &str) -> bool {
        let wanted = label.bytes().filter(u8::is_ascii_graphic);
        wanted.eq(self.label.iter().copied())
    }

    pub(super) fn der(&self) -> Result<SecretBytes, Error> {
        from_base64(self.body).ok_or(malformed("the key's base64 is damaged or truncated"))
    }
}

pub(super) fn encode(label: &str, der: &[u8]) -> SecretBytes {
    let mut digits = SecretBytes::zeroed(Base64::encoded_len(der));
    Base64::encode(der, digits.as_mut()).expect("the buffer was measured");
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} {label}-----\n"));
    let mut parts = alloc::vec![begin.as_bytes()];
    parts.extend(digits.as_bytes().chunks(64).flat_map(|line| [line, b"\n"]));
    parts.push(end.as_bytes());
    SecretBytes::joined(&parts)
}

/// Drops the marks of a quoted mail and of a string, and undoes JSON's escapes.
fn unquote(text: &mut Vec<u8>) {
    let (mut read, mut kept) = (0, 0);
    while let Some(&byte) = text.get(read) {
        let (len, meaning) = match &text[read..] {
            [b'\\', b'n' | b'r' | b't', ..] => (2, None),
            [b'\\', b'u', b'0', b'0', high, low, ..] => {
                let mut escaped = [0];
                let is_hex = base16ct::mixed::decode([*high, *low], &mut escaped).is_ok();
                (if is_hex { 6 } else { 1 }, Some(escaped[0]))
            }
            _ => (1, Some(byte)),
        };
        read += len;
        let is_mark = |byte: u8| {
            b"\\>\"',"
                .iter()
                .fold(false, |found, &mark| found | (byte == mark))
        };
        if let Some(byte) = meaning.filter(|&byte| byte.is_ascii_graphic() && !is_mark(byte)) {
            text[kept] = byte;
            kept += 1;
        }
    }
    text.truncate(kept);
}

fn from_base64(mut digits: &[u8]) -> Option<SecretBytes> {
    while let [rest @ .., b'='] = digits {
        digits = rest;
    }
    let mut room = SecretBytes::zeroed(digits.len());
    let bytes = Base64Unpadded::decode(digits, room.as_mut()).ok()?;
    Some(SecretBytes::joined(&[bytes]))
}

/// What comes before and after the first `mark`, which starts with a dash.
fn split<'a>(text: &'a [u8], mark: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = (0..text.len()).find(|&at| text[at] == b'-' && text[at..].starts_with(mark))?;
    Some((&text[..at], &text[at + mark.len()..]))
}
