//! Text that lists keys: age's, one a line, and PEM blocks.

use zeroize::Zeroizing;

use super::age::keys::is_key;

/// A key, or a line that is neither a key nor a comment.
pub(crate) struct Item {
    pub(crate) line: usize,
    pub(crate) text: Zeroizing<String>,
    has_ended: bool,
}

impl Item {
    pub(crate) fn is_pem(&self) -> bool {
        self.text.starts_with("-----BEGIN")
    }

    /// Mail programs wrap a long age key. Its checksum shows whether the pieces belong together.
    fn continues_with(&self, line: &str) -> bool {
        let is_digit = |c| bech32::Fe32::from_char(c).is_ok();
        match self.is_pem() {
            true => !self.has_ended,
            false => is_key(&self.text) && line.chars().all(is_digit),
        }
    }
}

/// The items of `text`, without the quoting of a mail or a string.
pub(crate) fn items(text: &str) -> Vec<Item> {
    let is_padding = |c: char| c.is_whitespace() || "\u{feff}\u{200b}\u{1a}>\"'".contains(c);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut items: Vec<Item> = Vec::new();
    for (number, line) in (1..).zip(lines) {
        let line = line.trim_matches(is_padding).trim_end_matches("\\n");
        match items.last_mut() {
            _ if line.is_empty() || line.starts_with('#') => {}
            Some(item) if item.continues_with(line) => {
                append(&mut item.text, line);
                item.has_ended = line.contains("-----END");
            }
            _ => items.push(Item {
                line: number,
                text: Zeroizing::new(line.into()),
                has_ended: line.contains("-----END"),
            }),
        }
    }
    items
}

/// Growing in place would leave copies of a secret behind.
fn append(text: &mut Zeroizing<String>, more: &str) {
    if text.len() + more.len() > text.capacity() {
        let mut larger = Zeroizing::new(String::with_capacity(2 * (text.len() + more.len())));
        larger.push_str(text);
        *text = larger;
    }
    text.push_str(more);
}
