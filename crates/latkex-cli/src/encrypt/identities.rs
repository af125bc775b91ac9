//! The keys that a file is decrypted with, and what to say when none fits.

use std::io::Read;
use std::path::PathBuf;

use age::DecryptError;
use anyhow::{Context, Result, anyhow, bail, ensure};
use latkex::catalog::Entry;

use super::stanza::{Identity, NATIVE_TAG, PLUGIN_TAG};
use crate::files::age::container::Container;
use crate::files::age::keys::{self, Key};
use crate::files::age::payload::Payload;
use crate::{files, output};

pub(super) struct Identities(Vec<Identity>);

impl Identities {
    /// Each file holds one key, or any number of age's identities.
    pub(super) fn gather(paths: &[PathBuf], scheme: Option<&'static Entry>) -> Result<Self> {
        let mut identities = Vec::new();
        for path in paths {
            ensure!(
                !path.to_str().is_some_and(|text| text.starts_with("AGE-")) || path.exists(),
                "-i takes the name of a file, not the private key itself"
            );
            let (source, before) = (files::key_source(path, scheme)?, identities.len());
            // age users keep classical identities in the same file.
            for item in source
                .items()
                .iter()
                .filter(|item| keys::is_ours(&item.text))
            {
                let place = || format!("{}:{}", source.name(), item.line);
                if let Key::Secret(key) = Key::parse(&item.text).with_context(place)? {
                    identities.push(Identity::new(key)?);
                }
            }
            if identities.len() == before {
                let identity = Identity::new(source.secret_kem_key()?);
                identities.push(identity.context(source.name().to_owned())?);
            }
        }
        Ok(Self(identities))
    }

    /// The file's chunks, which fail to open where it is altered or ends early.
    pub(super) fn open<'a>(&self, mut file: Container<'a>) -> Result<Payload<impl Read + use<'a>>> {
        if file.is_under_passphrase() {
            bail!("the file is under a passphrase, not for a key; `age -d` opens it");
        }
        let stanzas = std::mem::take(&mut file.stanzas);
        file.unlock(&self.0).map_err(|error| match error {
            DecryptError::NoMatchingKeys => self.mismatch(&stanzas),
            DecryptError::InvalidMac => anyhow!("the file's header is altered"),
            _ => anyhow!("the file's header is damaged"),
        })
    }

    fn mismatch(&self, stanzas: &[[String; 2]]) -> anyhow::Error {
        let needed = stanzas.iter().filter_map(|[tag, first]| match &**tag {
            NATIVE_TAG => Some("x-wing"),
            PLUGIN_TAG => Some(first),
            decoy if decoy.ends_with("-grease") => None,
            other => Some(other),
        });
        let (needed, given) = (
            distinct(needed),
            distinct(self.0.iter().map(|key| key.entry().name())),
        );
        let is_shared = needed.iter().any(|name| given.contains(name));
        let needed = output::joined(needed.iter().take(8), " or ");
        match is_shared {
            true => anyhow!(
                "no key fits: the file is for another {needed} key, or its header is altered. \
                 An age file does not name its recipients"
            ),
            false => anyhow!(
                "no key fits: the file is for a key of {needed}, not of {}",
                given.join(" or ")
            ),
        }
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(names))
}
