//! Text as editors and shells save it.

use std::io::{self, Cursor, Read};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A stream of UTF-8 or UTF-16, as UTF-8 without its byte-order mark.
pub(crate) fn as_utf8(mut input: impl Read) -> io::Result<impl Read> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    // Without a mark, UTF-16 shows in the zero half of a first ASCII character.
    let missing_mark: &[u8] = match start[..] {
        [1..=0x7f, 0] => &[0xff, 0xfe],
        [0, 1..=0x7f] => &[0xfe, 0xff],
        _ => &[],
    };
    Ok(DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(missing_mark.chain(Cursor::new(start)).chain(input)))
}

/// The same for a whole file.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String> {
    let text = as_utf8(bytes).and_then(io::read_to_string).ok();
    let text = text.context("the file is not text in UTF-8 or UTF-16")?;
    Ok(text.trim_start_matches('\u{feff}').into())
}
