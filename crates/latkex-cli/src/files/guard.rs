//! Recognising a key file, even a damaged one, before something else is written over it.

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

/// What a key in text has somewhere, once its spacing is gone.
const MARKS: [&str; 7] = [
    "KEY-----",
    "KEYBLOCK-----",
    "AGE-SECRET-KEY-",
    "AGE-PLUGIN-",
    // A key under a passphrase, in binary and in armour.
    "age-encryption.org/v1->scrypt",
    "YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IHNjcnlwd",
    "PuTTY-User-Key-File",
];

/// A random ciphertext or secret passes for a key less than once in 2^32 times.
pub(super) fn looks_like_key(file: &[u8]) -> bool {
    // This undoes UTF-16 too, and works on damaged text.
    let mut text = Zeroizing::new(String::with_capacity(file.len()));
    text.extend((file.iter().copied().map(char::from)).filter(char::is_ascii_graphic));
    let mut start = Zeroizing::new([0; 12]);
    let decoded = text
        .get(..16)
        .map(|digits| Base64::decode(digits, &mut *start));
    MARKS.iter().any(|mark| text.contains(mark))
        || starts_key(file)
        || matches!(decoded, Some(Ok(der)) if starts_key(der))
}

fn starts_key(der: &[u8]) -> bool {
    let ([0x30, 0..=0x7f, fields @ ..]
    | [0x30, 0x81, _, fields @ ..]
    | [0x30, 0x82, _, _, fields @ ..]
    | [0x30, 0x83, _, _, _, fields @ ..]) = der
    else {
        return false;
    };
    // A version and the next tag, or an algorithm's identifier.
    matches!(
        fields,
        [0x02, 0x01, 0..=3, 0x02 | 0x04 | 0x0c | 0x30, ..]
            | [0x30, _, 0x06, 3..=11, 0x28 | 0x2a | 0x2b | 0x60, ..]
            | [0x30, 0x81, _, 0x06, 9, 0x2a, ..]
    )
}
