//! Bytes that may have been written as they are, in hex, or in base64.

use anyhow::{Result, anyhow, ensure};
use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use zeroize::Zeroizing;

use super::text::decode_text;

/// The bytes of `what`, such as "ciphertext". Raw bytes of one of the `sizes` may have gained a
/// line end. The caller checks the size.
pub(crate) fn decode(file: &[u8], what: &str, sizes: &[usize]) -> Result<Zeroizing<Vec<u8>>> {
    // No real key or ciphertext is all text. Taking text for raw bytes would be wrong silently.
    let Some(digits) = printable(file) else {
        let trimmed = sizes
            .iter()
            .find_map(|&size| match file.split_at_checked(size)? {
                (bytes, b"\n" | b"\r\n") => Some(bytes),
                _ => None,
            });
        return Ok(Zeroizing::new(trimmed.unwrap_or(file).to_vec()));
    };
    let mut room = Zeroizing::new(vec![0; digits.len()]);
    let hex = hex_digits(&digits);
    let bytes = if hex.iter().all(|&digit| is_hex(digit)) {
        ensure!(
            hex.len().is_multiple_of(2),
            "the {what} has an odd number of hex digits; it may be truncated"
        );
        base16ct::mixed::decode(&*hex, &mut room).ok()
    } else {
        let digits = digits.trim_end_matches('=');
        match digits.contains(['-', '_']) {
            true => Base64UrlUnpadded::decode(digits, &mut room).ok(),
            false => Base64Unpadded::decode(digits, &mut room).ok(),
        }
    };
    bytes
        .map(|bytes| Zeroizing::new(bytes.to_vec()))
        .ok_or_else(|| {
            anyhow!("the {what} is text, but not hex or base64; it may be damaged or truncated")
        })
}

/// The characters of a text file that are not spacing or quoting, if all are printable ASCII.
fn printable(file: &[u8]) -> Option<Zeroizing<String>> {
    let mut text = Zeroizing::new(decode_text(file).ok()?);
    if let Ok(unescaped) = serde_json::from_str(&text) {
        text = Zeroizing::new(unescaped);
    }
    text.retain(|c| !c.is_whitespace() && !"\u{200b}\u{feff}\u{1a}>\"'".contains(c));
    text.chars().all(|c| c.is_ascii_graphic()).then_some(text)
}

/// Without what hex dumpers put around bytes: `0x`, `\x`, separators and brackets.
fn hex_digits(text: &str) -> Zeroizing<Vec<u8>> {
    let mut digits = Zeroizing::new(Vec::with_capacity(text.len()));
    for byte in text.bytes() {
        match byte {
            b'x' | b'X' if matches!(digits.last(), Some(b'0' | b'\\')) => _ = digits.pop(),
            b':' | b'-' | b',' | b'{' | b'}' => {}
            _ => digits.push(byte),
        }
    }
    digits
}

/// Every hex digit takes the same path.
fn is_hex(digit: u8) -> bool {
    base16ct::mixed::decode([digit; 2], &mut [0]).is_ok()
}
