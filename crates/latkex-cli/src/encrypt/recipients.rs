//! Whom a file is encrypted to.

use std::path::{Path, PathBuf};

use age::tagpq;
use anyhow::{Context, Result, anyhow, bail, ensure};
use latkex::AnyPublicKey;
use latkex::catalog::Entry;

use super::stanza::Recipient;
use crate::files::age::container::MAX_HEADER_BYTES;
use crate::files::age::keys::{self, CLASSICAL, Key};
use crate::files::{self, KeySource, Limit};

const LIST: Limit = Limit {
    what: "a recipients file",
    mebibytes: 16,
};

/// More than the first and last lines of a header, and the decoy stanza that the crate adds.
const FRAME_BYTES: usize = 512;
/// More than the stanza of age's post-quantum hardware keys.
const TAGGED_BYTES: usize = 1700;

#[derive(Default)]
pub(super) struct Recipients {
    all: Vec<Box<dyn age::Recipient>>,
    stanza_bytes: usize,
}

impl Recipients {
    /// `singles` are key files or age's recipients, and `lists` are files of them.
    pub(super) fn gather(
        singles: &[PathBuf],
        lists: &[PathBuf],
        scheme: Option<&'static Entry>,
    ) -> Result<Self> {
        let mut recipients = Self::default();
        for (number, single) in (1..).zip(singles) {
            match single
                .to_str()
                .map(str::trim)
                .filter(|text| is_literal(text))
            {
                Some(text) => (recipients.add_text(text)).context(format!("recipient {number}"))?,
                None => recipients.add_file(&files::key_source(single, scheme)?)?,
            }
        }
        for list in lists {
            recipients.add_list(list, scheme)?;
        }
        ensure!(!recipients.all.is_empty(), "there is no recipient");
        Ok(recipients)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &dyn age::Recipient> {
        self.all.iter().map(|one| &**one)
    }

    /// A line that is not understood is an error: passing over it could leave somebody out.
    fn add_list(&mut self, path: &Path, scheme: Option<&'static Entry>) -> Result<()> {
        let source = KeySource::new(files::name(path), &files::read(path, LIST)?, scheme)?;
        let items = source.items();
        if !items.iter().any(|item| item.is_pem() || is_key(&item.text)) {
            return self.add_file(&source);
        }
        for item in items {
            let place = format!("{}:{}", source.name(), item.line);
            match item.is_pem() {
                true => self.add_file(&KeySource::new(place, item.text.as_bytes(), None)?)?,
                false => self.add_text(&item.text).context(place)?,
            }
        }
        Ok(())
    }

    fn add_file(&mut self, source: &KeySource) -> Result<()> {
        let (items, name) = (source.items(), source.name());
        let is_recipient = |text: &&str| is_whole_key(text) && !text.starts_with("AGE-");
        let lines = Vec::from_iter(items.iter().map(|item| &**item.text).filter(is_recipient));
        ensure!(
            lines.len() + usize::from(items.iter().any(|item| item.is_pem())) <= 1,
            "{name}: the file holds more than one key; pass a list with -R"
        );
        match lines[..] {
            [line] => self.add_text(line),
            _ => self.add_key(source.public_kem_key()?),
        }
        .context(name.to_owned())
    }

    fn add_text(&mut self, text: &str) -> Result<()> {
        if is_tagged(text) {
            let recipient: tagpq::Recipient = text.parse().map_err(|why: &str| anyhow!("{why}"))?;
            return self.add(Box::new(recipient), TAGGED_BYTES);
        }
        ensure!(!text.starts_with("ssh-"), CLASSICAL);
        ensure!(keys::is_key(text), "this is not a public key or a comment");
        match Key::parse(text)? {
            Key::Public(key) => self.add_key(key),
            Key::Secret(_) => bail!("it is a private key, but a public key is needed"),
        }
    }

    fn add_key(&mut self, key: AnyPublicKey) -> Result<()> {
        let recipient = Recipient::new(key)?;
        let bytes = recipient.stanza_bytes();
        self.add(Box::new(recipient), bytes)
    }

    fn add(&mut self, recipient: Box<dyn age::Recipient>, stanza_bytes: usize) -> Result<()> {
        self.stanza_bytes += stanza_bytes;
        ensure!(
            FRAME_BYTES + self.stanza_bytes <= MAX_HEADER_BYTES,
            "too many recipients; the limit for an age header is {} MiB",
            MAX_HEADER_BYTES >> 20
        );
        self.all.push(recipient);
        Ok(())
    }
}

/// Whether `-r` was given a key itself, rather than the name of a file.
fn is_literal(text: &str) -> bool {
    is_whole_key(text) && !Path::new(text).exists()
}

/// No key is as short as a word or a file's name that happens to start like one.
fn is_whole_key(text: &str) -> bool {
    is_key(text) && text.len() >= 50
}

fn is_key(text: &str) -> bool {
    keys::is_key(text) || text.starts_with("ssh-")
}

fn is_tagged(text: &str) -> bool {
    text.starts_with("age1tagpq1")
}
