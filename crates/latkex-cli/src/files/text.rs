//! Text as editors and shells save it.

use std::io::{self, Cursor, Read};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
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
    let marked = Encoding::for_bom(missing_mark(bytes).unwrap_or(bytes));
    let encoding = marked.map_or(UTF_8, |(encoding, _)| encoding);
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    let text = text.context("the file is not text in UTF-8 or UTF-16")?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// Without a mark, UTF-16 shows in the zero half of a first ASCII character. Users hold such files.
fn missing_mark(start: &[u8]) -> Option<&'static [u8]> {
    match start {
        [1..=0x7f, 0, ..] => Some(&[0xff, 0xfe]),
        [0, 1..=0x7f, ..] => Some(&[0xfe, 0xff]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::decode_text;

    #[test]
    fn each_encoding_is_read_with_or_without_its_mark() {
        for text in ["Zoë \u{fffd}🔑", "\u{feff}Zoë \u{fffd}🔑"] {
            let [little, big] = [u16::to_le_bytes, u16::to_be_bytes]
                .map(|unit| Vec::from_iter(text.encode_utf16().flat_map(unit)));
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode_text(bytes).unwrap(), "Zoë \u{fffd}🔑");
            }
        }
    }

    #[test]
    fn damaged_text_is_refused() {
        assert!(decode_text(b"Zo\xeb").is_err());
        assert!(decode_text(b"\xff\xfea\0b").is_err());
        assert!(decode_text(b"\xff\xfea\0\0\xd8b\0").is_err());
    }
}
