//! Text as editors and shells save it.

/// The text in UTF-8 or UTF-16, without its byte-order mark.
pub(crate) fn decode_text(bytes: &[u8]) -> anyhow::Result<String> {
    // Without a mark, UTF-16 shows in the zero half of a first ASCII character.
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok(),
    };
    let text = text.ok_or_else(|| anyhow::anyhow!("the file is not text in UTF-8 or UTF-16"))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(Result::ok)
        .collect()
}
