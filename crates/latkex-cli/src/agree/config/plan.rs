//! A config with its keys read and its sinks checked: everything that the daemon needs.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::sources::{Source, Sources};
use super::syntax::Peer;
use crate::agree::keyring::Keyring;
use crate::agree::machine::Settings;
use crate::agree::sink::{Sink, Target};
use crate::agree::timing::PING_EVERY;
use crate::files::{self, Place};
use crate::net::Address;
use crate::output;

const DEFAULT_INTERVAL: Duration = Duration::from_secs(120);

pub(in crate::agree) struct Plan {
    pub(in crate::agree) folder: PathBuf,
    pub(in crate::agree) key_files: Vec<PathBuf>,
    pub(in crate::agree) listen: Option<Address>,
    pub(in crate::agree) metrics: Option<Address>,
    pub(in crate::agree) keyring: Keyring,
    pub(in crate::agree) peers: Vec<Arc<Settings>>,
    inputs: Files,
    sinks: Files,
}

/// Files, by what they are.
#[derive(Default)]
struct Files(HashMap<Place, PathBuf>);

impl Plan {
    /// `earlier` is the keyring of the plan that this one replaces, or an empty one.
    pub(in crate::agree) fn new(
        sources: Sources,
        allow_study: bool,
        earlier: &Keyring,
    ) -> Result<Self> {
        let Sources {
            folder,
            config,
            files,
        } = sources;
        let mut plan = Self {
            key_files: (config.key.get_ref().0.iter())
                .map(|key| folder.join(key))
                .collect(),
            folder,
            listen: config.listen,
            metrics: config.metrics,
            keyring: Keyring::default(),
            peers: Vec::new(),
            inputs: Files::default(),
            sinks: Files::default(),
        };
        for key in &plan.key_files {
            (plan.keyring.add_own(key, allow_study, earlier))
                .with_context(|| files[0].text.blame(&config.key, "own key").to_string())
                .with_context(|| files::name(&files[0].path))?;
            plan.inputs.insert(key);
        }
        for file in &files {
            plan.inputs.insert(&file.path);
        }
        for_each_peer(&files, |_, peer| plan.add(peer, earlier))?;
        let (mut names, mut tunnels) = (HashSet::new(), HashSet::new());
        for_each_peer(&files, |index, _| {
            let Settings { name, target, .. } = &*plan.peers[index];
            ensure!(names.insert(name), "an earlier peer is named {name:?} too");
            let is_new = match &target.sink {
                // A program can tell its peers apart.
                Sink::Program(_) => true,
                Sink::WireGuard { .. } => tunnels.insert(target),
                Sink::File(path) => {
                    let in_folder = !path.is_dir() && path.parent().is_some_and(Path::is_dir);
                    ensure!(
                        in_folder,
                        "this peer's sink must be a file in a folder that exists"
                    );
                    let place = Place::of(path).context("this peer's sink leads nowhere")?;
                    let destroys = plan.inputs.has(&place, path);
                    ensure!(
                        !destroys,
                        "this peer's sink would overwrite a key or the config file"
                    );
                    let is_new = !plan.sinks.has(&place, path);
                    plan.sinks.0.insert(place, path.clone());
                    is_new
                }
            };
            ensure!(is_new, "this peer has the same sink as an earlier one");
            Ok(())
        })?;
        Ok(plan)
    }

    /// Those of the `earlier` sinks that this plan does not name, but that are files which it uses.
    pub(in crate::agree) fn aliases<'a>(
        &self,
        earlier: impl Iterator<Item = &'a Target>,
    ) -> Vec<Target> {
        let named: HashSet<_> = self.peers.iter().map(|peer| &*peer.target).collect();
        let is_used = |path: &Path| {
            Place::of(path)
                .is_some_and(|place| self.sinks.has(&place, path) || self.inputs.has(&place, path))
        };
        earlier
            .filter(|target| !named.contains(target))
            .filter(|target| matches!(&target.sink, Sink::File(path) if is_used(path)))
            .cloned()
            .collect()
    }

    fn add(&mut self, peer: &Peer, earlier: &Keyring) -> Result<()> {
        ensure!(
            peer.endpoint.is_some() || self.listen.is_some(),
            "this peer needs an endpoint, since there is no listen address"
        );
        let sink = peer.sink.clone().checked()?;
        let paths: Vec<_> = (peer.public_key.get_ref().0.iter())
            .map(|key| self.folder.join(key))
            .collect();
        let (keys, pairs) = self.keyring.add_peer(&paths, earlier)?;
        paths.iter().for_each(|path| self.inputs.insert(path));
        self.peers.push(Arc::new(Settings {
            name: peer.name().into(),
            target: Target::new(&sink, &self.folder, &keys[0])?.into(),
            keys,
            pairs,
            endpoint: peer.endpoint.clone(),
            interval: peer.interval.map_or(DEFAULT_INTERVAL, |seconds| seconds.0),
            ping: peer.ping.map_or(PING_EVERY, |seconds| seconds.0),
        }));
        Ok(())
    }
}

/// What `--check` prints.
impl Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.listen {
            Some(address) => write!(f, "listens on {address}")?,
            None => write!(f, "does not listen")?,
        }
        if let Some(address) = &self.metrics {
            write!(f, "; serves metrics on {address}")?;
        }
        self.peers.iter().try_for_each(|peer| {
            write!(
                f,
                "\n{} ({}): ",
                peer.name,
                output::joined(&peer.keys, ", ")
            )?;
            if let Some(endpoint) = &peer.endpoint {
                write!(f, "dials {endpoint}; ")?;
            }
            if peer.ping != PING_EVERY {
                write!(f, "a ping every {} s; ", peer.ping.as_secs())?;
            }
            let (seconds, sink) = (peer.interval.as_secs(), &peer.target.sink);
            write!(f, "a key every {seconds} s to {sink}")
        })
    }
}

impl Files {
    fn insert(&mut self, path: &Path) {
        self.0
            .extend(Place::of(path).map(|place| (place, path.into())));
    }

    /// A running daemon replaces files, and a new one may take an old one's number. So a match is
    /// looked at again.
    fn has(&self, place: &Place, path: &Path) -> bool {
        (self.0.get(place)).is_some_and(|known| known == path || files::is_same_file(known, path))
    }
}

/// Names the file and the line of a peer that fails.
fn for_each_peer(
    files: &[Source],
    mut visit: impl FnMut(usize, &Peer) -> Result<()>,
) -> Result<()> {
    let peers = files
        .iter()
        .flat_map(|file| file.peers.iter().map(move |peer| (file, peer)));
    peers.enumerate().try_for_each(|(index, (file, peer))| {
        visit(index, peer)
            .map_err(|problem| file.text.blame(&peer.public_key, problem))
            .with_context(|| files::name(&file.path))
    })
}
