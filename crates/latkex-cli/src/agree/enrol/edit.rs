//! Changing a config's text, and nothing in it but the lines that have to change.

use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml::de::{DeTable, DeValue};

use crate::agree::config::{self, LIMIT, Text};
use crate::agree::system;
use crate::failure::usage;
use crate::files::{self, Access, Staged};

/// While the result lives, other commands wait to edit a config in that folder. The file itself
/// cannot be locked, since an edit replaces it.
pub(super) fn lock(config: &Path) -> Result<Option<File>> {
    // Not every system or file system can lock a folder.
    let folder = File::open(config::folder_of(config)?);
    Ok(folder
        .and_then(|folder| folder.lock().map(|()| folder))
        .ok())
}

/// The config's name without its extension.
pub(super) fn stem(config: &Path) -> Result<&str> {
    let stem = config.file_stem().filter(|_| !files::is_stream(config));
    (stem.and_then(|stem| stem.to_str()))
        .ok_or_else(|| usage("the config must be a file, with a name in UTF-8"))
}

/// A TOML string, for which JSON's escapes serve.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The text without the settings of its peer number `index`. Comments on their lines stay.
pub(in crate::agree) fn without_peer(text: &str, index: usize) -> Result<String> {
    let document = DeTable::parse(text)?.into_inner();
    let section = match document.get("peer").map(|peers| peers.get_ref()) {
        Some(DeValue::Array(peers)) => peers.get(index),
        _ => None,
    };
    let section = section.filter(|section| text[section.span()].starts_with("[["));
    let section = section.context("the peer is not in a [[peer]] section: delete it by hand")?;
    let mut spans = vec![section.span()];
    collect_spans(section.get_ref(), &mut spans);
    spans.sort_by_key(|span| span.start);

    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let mut cuts: Vec<Range<usize>> = Vec::new();
    for span in spans {
        let start = line_start(span.start);
        match cuts.last_mut() {
            Some(cut) if start < cut.end => cut.end = cut.end.max(span.end),
            _ => cuts.push(start..span.end),
        }
    }
    let (mut kept, mut next) = (String::new(), 0);
    for cut in cuts {
        kept += &text[next..cut.start];
        // The empty line that set the section off goes with it.
        if next == 0 && kept.ends_with("\n\n") {
            kept.pop();
        }
        let rest = text[cut.end..].trim_start_matches([' ', '\t']);
        next = text.len() - rest.strip_prefix('\n').unwrap_or(rest).len();
    }
    Ok(kept + &text[next..])
}

/// Replaces the file, and keeps its line ends, its mode and its owner.
pub(super) fn save(path: &Path, Text { text, newline }: &Text) -> Result<()> {
    let (text, before) = (text.replace('\n', newline), fs::metadata(path)?);
    let limit = LIMIT.mebibytes;
    ensure!(
        text.len() <= limit << 20,
        "{} would pass the limit of {limit} MiB",
        files::name(path)
    );
    Staged::over_anything(path, text.as_bytes(), Access::Owner)?.replace()?;
    system::copy_owner(&before, path)
        .and_then(|()| fs::set_permissions(path, before.permissions()))
        .with_context(|| {
            format!(
                "changed {}, but could not keep its owner",
                files::name(path)
            )
        })
}

/// Of each key with its value, and of each table's header.
fn collect_spans(value: &DeValue<'_>, spans: &mut Vec<Range<usize>>) {
    if let DeValue::Table(table) = value {
        for (key, value) in table {
            spans.push(key.span().start.min(value.span().start)..value.span().end);
            collect_spans(value.get_ref(), spans);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::without_peer;

    #[test]
    fn a_peer_goes_and_every_comment_stays() {
        let first = "key = 'k'\n\n# Bob\n[[peer]] # desk 4\npublic_key = [\n  'a',\n  'b']\n  sink.wireguard.interface = 'w'\n# soon\nsink.wireguard.peer = '#'  # his\n";
        let second =
            "\n[[ peer ]]\npublic_key = 'c'\n[peer.sink.wireguard]\npeer = '''\n[[peer]]'''\n";
        let last = "\n[host]\nname = 'n'\n[[peer]]\nsink = { file = 'f' }";
        let whole = [first, second, last].concat();
        let comments = "key = 'k'\n\n# Bob\n# desk 4\n# soon\n# his\n";
        assert_eq!(
            without_peer(&whole, 0).unwrap(),
            [comments, second, last].concat()
        );
        assert_eq!(without_peer(&whole, 1).unwrap(), [first, last].concat());
        assert_eq!(
            without_peer(&whole, 2).unwrap(),
            [first, second, "\n[host]\nname = 'n'\n"].concat()
        );
        assert!(without_peer("peer = [{ public_key = 'a' }]", 0).is_err());
    }
}
