//! A config file and the files in its peer folder, parsed.

use std::fs;
use std::io;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::syntax::{Config, LIMIT, Peer, PeerFile, Text};
use crate::files;

pub(in crate::agree) struct Sources {
    /// Where every path starts from, in a file of peers too.
    pub(in crate::agree) folder: PathBuf,
    /// Without its peers, which are in `files`.
    pub(in crate::agree) config: Config,
    /// The config itself comes first.
    pub(in crate::agree) files: Vec<Source>,
}

pub(in crate::agree) struct Source {
    pub(in crate::agree) path: PathBuf,
    pub(in crate::agree) text: Text,
    pub(in crate::agree) peers: Vec<Peer>,
}

impl Sources {
    pub(in crate::agree) fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, read_text)
    }

    /// `read` gives each file's text.
    pub(in crate::agree) fn read_with(
        path: &Path,
        read: impl Fn(&Path) -> Result<Text>,
    ) -> Result<Self> {
        let folder = folder_of(path)?;
        let text = read(path)?;
        let mut config: Config = text.parse().with_context(|| files::name(path))?;
        let mut others = Vec::new();
        if let Some(setting) = &config.peer_folder {
            // Taken for empty, it would revoke every peer in it.
            let place = folder.join(setting.get_ref());
            let unreadable =
                |error| format!("cannot read the folder {}: {error}", files::name(&place));
            others = peer_files(&place)
                .map_err(|error| text.blame(setting, unreadable(error)))
                .with_context(|| files::name(path))?;
        }
        let (path, peers) = (path.into(), std::mem::take(&mut config.peers));
        let mut files = vec![Source { path, text, peers }];
        for path in others {
            // Reading a pipe could take for ever.
            ensure!(
                !files::is_stream(&path),
                "{} is not a plain file",
                files::name(&path)
            );
            let text = read(&path)?;
            let PeerFile { peers } = text.parse().with_context(|| files::name(&path))?;
            files.push(Source { path, text, peers });
        }
        Ok(Self {
            folder,
            config,
            files,
        })
    }
}

pub(in crate::agree) fn read_text(path: &Path) -> Result<Text> {
    Text::decode(&files::read(path, LIMIT)?).with_context(|| files::name(path))
}

pub(in crate::agree) fn folder_of(config: &Path) -> Result<PathBuf> {
    let path = path::absolute(config).with_context(|| files::name(config))?;
    Ok(path.parent().map(Path::to_owned).unwrap_or_default())
}

/// `*.toml`, by name. Hidden files are the drafts of editors and tools.
fn peer_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let bytes = name.as_encoded_bytes();
        if bytes.ends_with(b".toml") && !bytes.starts_with(b".") {
            paths.push(folder.join(name));
        }
    }
    paths.sort();
    Ok(paths)
}
