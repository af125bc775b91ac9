//! Text as editors and shells save it.

use std::io::{self, Cursor, Read};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A stream of UTF-8 or UTF-16, as UTF-8 without its byte-order mark. Damaged UTF-16 becomes U+FFFD.
pub(crate) fn as_utf8(mut input: impl Read) -> io::Result<impl Read> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    let mark = missing_mark(&start).unwrap_or_default();
    Ok(DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(mark.chain(Cursor::new(start)).chain(input)))
}

/// A whole file in the same encodings. Damage is an error, since a config may name a path.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    let text = match missing_mark(bytes).unwrap_or(bytes) {
        [0xff, 0xfe, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok(),
    };
    let text = text.context("the file is not text in UTF-8 or UTF-16")?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// Without a mark, UTF-16 shows in the zero half of a first ASCII character.
fn missing_mark(start: &[u8]) -> Option<&'static [u8]> {
    match start {
        [1..=0x7f, 0, ..] => Some(&[0xff, 0xfe]),
        [0, 1..=0x7f, ..] => Some(&[0xfe, 0xff]),
        _ => None,
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(Result::ok)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::decode_text;

    #[test]
    fn damaged_utf16_is_refused() {
        assert_eq!(decode_text(b"\xff\xfea\0b\0").unwrap(), "ab");
        assert!(decode_text(b"\xff\xfea\0b").is_err());
        assert!(decode_text(b"\xff\xfea\0\0\xd8b\0").is_err());
    }
}
