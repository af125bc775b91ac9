//! The peers that a config lists, and the key files that `peer add` keeps for them.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use latkex::ake::{AnyPublicIdentity, Fingerprint};

use super::edit;
use crate::agree::config::{Peer, Source, Sources};
use crate::agree::control::{self, Request};
use crate::{files, output};

/// Each with its file, and its number there.
pub(super) fn peers(sources: &Sources) -> impl Iterator<Item = (&Source, usize, &Peer)> {
    (sources.files.iter()).flat_map(|file| {
        (0..)
            .zip(&file.peers)
            .map(move |(index, peer)| (file, index, peer))
    })
}

/// Of those of the peer's keys that can be read.
pub(super) fn fingerprints(sources: &Sources, peer: &Peer) -> Vec<Fingerprint> {
    let paths = peer.public_key.get_ref().0.iter();
    paths
        .filter_map(|path| fingerprint(&sources.folder.join(path)))
        .collect()
}

pub(super) fn key_file_name(config_stem: &str, peer: &str, key: &Fingerprint) -> String {
    format!(
        "{config_stem}-{peer}-{}.pub",
        hex::encode(&key.as_bytes()[..4])
    )
}

/// Deletes the key files that `peer add` made for `former`, unless the config still names them.
pub(super) fn tidy(config: &Path, before: &Sources, former: &Peer) {
    let (Ok(stem), Ok(after)) = (edit::stem(config), Sources::read(config)) else {
        return;
    };
    for file in &former.public_key.get_ref().0 {
        let path = before.folder.join(file);
        let made = fingerprint(&path).map(|key| key_file_name(stem, &former.name(), &key));
        let is_listed = peers(&after).any(|(.., peer)| peer.public_key.get_ref().0.contains(file));
        if !is_listed && made.is_some_and(|made| file.as_os_str() == &*made) {
            let _ = fs::remove_file(path);
        }
    }
}

/// Reloads the config's daemon, and says whether there is one.
pub(super) async fn apply(config: &Path) -> Result<bool> {
    match control::ask::<Option<String>>(config, Request::Reload).await? {
        Some(Some(why)) => bail!("the file was changed, but the running daemon refused it: {why}"),
        Some(None) => output::note("the running daemon has reloaded the config"),
        None => return Ok(false),
    }
    Ok(true)
}

fn fingerprint(path: &Path) -> Option<Fingerprint> {
    let key = files::read_key::<AnyPublicIdentity>(path);
    key.ok().map(|key| key.fingerprint())
}
