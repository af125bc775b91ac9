//! `agree run`: keeping each peer's key fresh, and the same on both hosts.
//!
//! A key comes with the link that confirmed it, and any change of key closes that link. So while a
//! link answers, both hosts hold its key; and while a peer has none, whoever has an endpoint dials.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::future::pending;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result};
use latkex::ake::Fingerprint;
use tokio::select;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::config::Config;
use super::connection::{self, Confirmed, Connection, HANDSHAKE, SharedHost, within};
use super::listener::Listener;
use super::sink::{self, Delivered, Delivery, Key, Sink, Sinks, Target};
use super::{log, warnings};
use crate::files::{self, Limit, Place};
use crate::net::Address;
use crate::output;

const CONFIG: Limit = Limit {
    what: "a config file",
    mebibytes: 4,
};
/// A key lasts this many intervals.
const LIFETIME: u32 = 3;
const SINK_RETRY: Duration = Duration::from_secs(1);

pub(super) struct Daemon {
    host: SharedHost,
    listen: Option<Address>,
    peers: Vec<Peer>,
    folder: PathBuf,
    key: PathBuf,
}

struct Peer {
    /// Its key file, as the config names it.
    name: String,
    fingerprint: Fingerprint,
    endpoint: Option<Address>,
    interval: Duration,
    target: Arc<Target>,
    state: watch::Sender<State>,
}

#[derive(Default)]
struct State {
    key: Option<Key>,
    /// Counts the keys.
    serial: u64,
    /// The serial of the key that the sink holds.
    installed: u64,
    /// When the key was agreed, unless it is a random one.
    agreed: Option<Instant>,
    /// Whether the link that confirmed the key is still open.
    linked: bool,
}

impl Daemon {
    pub(super) fn load(path: &Path, allow_study: bool) -> Result<Self> {
        let file = files::read(path, CONFIG)?;
        let folder = path::absolute(path)?
            .parent()
            .map(Path::to_owned)
            .unwrap_or_default();
        let config = Config::parse(&file, &folder).with_context(|| files::name(path))?;
        Self::new(&config, path, folder, allow_study).with_context(|| files::name(path))
    }

    pub(super) async fn check(self) -> Result<()> {
        let mut found = Vec::from_iter(warnings::of_key(&self.key));
        found.extend(
            self.listen
                .iter()
                .filter_map(|address| warnings::of_listening("listen", address)),
        );
        found.extend(
            self.peers
                .iter()
                .filter_map(|peer| warnings::of_endpoint(&peer.name, peer.endpoint.as_ref()?)),
        );
        let sinks = self
            .peers
            .iter()
            .map(|peer| (&*peer.name, &peer.target.sink));
        found.extend(warnings::of_sinks(sinks, &self.folder).await);
        for warning in found {
            output::note(format_args!("warning: {warning}"));
        }
        output::line(self)
    }

    pub(super) async fn run(self) -> Result<()> {
        let listener = match &self.listen {
            Some(address) => Some(Listener::bind(address).await?),
            None => None,
        };
        let folders = self
            .peers
            .iter()
            .filter_map(|peer| match &peer.target.sink {
                Sink::File(path) => path.parent(),
                _ => None,
            });
        folders
            .collect::<HashSet<_>>()
            .into_iter()
            .for_each(sink::sweep);
        let sinks = Rc::new(Sinks::new(&self.folder));
        let (mut tasks, mut peers) = (JoinSet::new(), HashMap::new());
        for peer in self.peers.into_iter().map(Rc::new) {
            // Whatever the sink holds is of unknown age.
            peer.revoke(&self.host);
            peers.insert(peer.fingerprint, Rc::clone(&peer));
            let (host, sinks) = (Rc::clone(&self.host), Rc::clone(&sinks));
            tasks.spawn_local(async move {
                select! {
                    () = peer.feed_sink(&sinks) => Ok(()),
                    () = peer.keep_dialling(&host) => Ok(()),
                    outcome = peer.expire(&host) => outcome,
                }
            });
        }
        let by_target: HashMap<_, _> = peers
            .values()
            .map(|peer| (Arc::clone(&peer.target), Rc::clone(peer)))
            .collect();
        let watch = sinks.watch(move |target| {
            by_target[target].note("its sink has lost the key");
            by_target[target]
                .state
                .send_modify(|state| state.installed = 0);
        });
        tasks.spawn_local(async { match watch.await {} });
        if let Some(listener) = listener {
            let peers = Rc::new(peers);
            let serve = listener.serve(self.host, move |connection, confirmed| {
                let peer = Rc::clone(&peers[&confirmed.peer]);
                async move { peer.adopt(connection, confirmed).await }
            });
            tasks.spawn_local(async { match serve.await {} });
        }
        tasks.join_next().await.unwrap_or(Ok(Ok(())))?
    }

    fn new(config: &Config, path: &Path, folder: PathBuf, allow_study: bool) -> Result<Self> {
        let key = folder.join(config.key.get_ref());
        let mut host = super::load_host(&key, allow_study)
            .with_context(|| config.blame(&config.key, "own key").to_string())?;
        let mut inputs = HashSet::from([Place::of(path), Place::of(&key)]);
        let mut peers = Vec::new();
        for peer in &config.peers {
            let key = folder.join(peer.public_key.get_ref());
            let fingerprint = super::add_peer(&mut host, &key)
                .map_err(|error| config.blame(&peer.public_key, error))?;
            let target = Target::new(&peer.sink, &folder, &fingerprint);
            inputs.insert(Place::of(&key));
            peers.push(Peer {
                name: files::name(peer.public_key.get_ref()),
                fingerprint,
                endpoint: peer.endpoint.clone(),
                interval: peer.interval.0,
                target: target
                    .map_err(|error| config.blame(&peer.public_key, error))?
                    .into(),
                state: watch::Sender::default(),
            });
        }
        check_sinks(config, &peers, &inputs)?;
        Ok(Self {
            host: super::share(host),
            listen: config.listen.clone(),
            peers,
            folder,
            key,
        })
    }
}

/// What `--check` prints.
impl Display for Daemon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.listen {
            Some(address) => write!(f, "listens on {address}")?,
            None => write!(f, "does not listen")?,
        }
        self.peers.iter().try_for_each(|peer| {
            let (seconds, sink) = (peer.interval.as_secs(), &peer.target.sink);
            write!(f, "\n{} ({}): ", peer.name, peer.fingerprint)?;
            if let Some(endpoint) = &peer.endpoint {
                write!(f, "dials {endpoint}; ")?;
            }
            write!(f, "a key every {seconds} s to {sink}")
        })
    }
}

impl Peer {
    async fn keep_dialling(&self, host: &SharedHost) {
        let Some(endpoint) = &self.endpoint else {
            return pending().await;
        };
        let mut last_failure = None;
        loop {
            let serial = self.state.borrow().serial;
            let outcome = select! {
                dialled = Connection::dial(endpoint, host, &self.fingerprint) => Some(dialled),
                () = self.until(|state| state.serial != serial) => None,
            };
            match outcome {
                Some(Ok((mut connection, confirmed))) => {
                    last_failure = None;
                    let serial = self.agree(confirmed.key);
                    match self
                        .hold(serial, self.interval, connection.send_pings())
                        .await
                    {
                        End::Due => continue,
                        End::Lost(cause) => self.note(format_args!("lost the link: {cause:#}")),
                        End::Replaced => {}
                    }
                }
                Some(Err(failed)) => {
                    self.note_once(
                        &mut last_failure,
                        format!("no key with {endpoint}: {:#}", failed.cause),
                    );
                }
                None => {}
            }
            self.until_unlinked_for_a_while().await;
        }
    }

    /// Takes over a connection that the listener confirmed.
    async fn adopt(&self, mut connection: Connection, confirmed: Confirmed) {
        let serial = self.agree(confirmed.key);
        let link = async {
            let acknowledged = within(HANDSHAKE, async {
                self.until(|state| state.installed == serial).await;
                connection.send(&confirmed.answer).await
            });
            match acknowledged.await {
                Ok(()) => connection.answer_pings().await,
                Err(cause) => cause,
            }
        };
        // The dialler renews first, unless its interval is the longer one.
        self.hold(serial, self.interval * 3 / 2, link).await;
    }

    /// Keeps a key's link open until the key is `due`, or is replaced, or the link dies.
    async fn hold(&self, serial: u64, due: Duration, link: impl Future<Output = Error>) -> End {
        let end = select! {
            () = self.until(|state| state.serial != serial) => End::Replaced,
            // A slow sink may need longer than a short interval, and the dialler still waits.
            () = async {
                let _ = timeout(HANDSHAKE, self.until(|state| state.installed == serial)).await;
                sleep(due).await;
            } => End::Due,
            cause = link => End::Lost(cause),
        };
        self.state
            .send_modify(|state| state.linked &= state.serial != serial);
        end
    }

    /// Gives the other host, which may be renewing the key itself, a moment to call.
    async fn until_unlinked_for_a_while(&self) {
        loop {
            self.until(|state| !state.linked).await;
            if timeout(connection::pause(), self.until(|state| state.linked))
                .await
                .is_err()
            {
                return;
            }
        }
    }

    async fn expire(&self, host: &SharedHost) -> Result<()> {
        loop {
            self.until(|state| state.agreed.is_some()).await;
            let agreed = self.state.borrow().agreed;
            sleep_until(agreed.unwrap_or_else(Instant::now) + LIFETIME * self.interval).await;
            if self.state.borrow().agreed == agreed {
                self.note("the key was not renewed in time: replacing it with a random one");
                self.revoke(host);
            }
        }
    }

    /// Writes the latest key until the sink takes it. One write at a time keeps them in order.
    async fn feed_sink(&self, sinks: &Sinks) {
        let mut last_failure = None;
        loop {
            self.until(|state| state.installed != state.serial).await;
            let serial = self.state.borrow().serial;
            let delivery = Delivery {
                target: Arc::clone(&self.target),
                name: self.name.as_str().into(),
                key: self.state.borrow().key.clone(),
                proven: serial > 1 && last_failure.is_none(),
            };
            if let Delivered::Absent(why) | Delivered::Failed(why) = sinks.deliver(&delivery).await
            {
                self.note_once(&mut last_failure, format!("cannot install the key: {why}"));
                sleep(SINK_RETRY).await;
                continue;
            }
            last_failure = None;
            self.state.send_modify(|state| state.installed = serial);
            self.note(match delivery.key {
                Some(_) => "installed an agreed key",
                None => "installed a random key",
            });
        }
    }

    fn agree(&self, key: Key) -> u64 {
        self.replace(Some(key))
    }

    fn revoke(&self, host: &SharedHost) {
        host.borrow_mut().revoke(&self.fingerprint);
        self.replace(None);
    }

    fn replace(&self, key: Option<Key>) -> u64 {
        let agreed = key.is_some().then(Instant::now);
        self.state.send_modify(|state| {
            (state.key, state.agreed, state.linked) = (key, agreed, agreed.is_some());
            state.serial += 1;
        });
        self.state.borrow().serial
    }

    async fn until(&self, condition: impl FnMut(&State) -> bool) {
        // It fails only without a sender, and this peer is one.
        let _ = self.state.subscribe().wait_for(condition).await;
    }

    fn note(&self, line: impl Display) {
        log::line(format_args!("{}: {line}", self.name));
    }

    /// A failure that repeats is logged when it starts.
    fn note_once(&self, last: &mut Option<String>, line: String) {
        if last.as_ref() != Some(&line) {
            self.note(last.insert(line));
        }
    }
}

enum End {
    Due,
    Replaced,
    Lost(Error),
}

/// Refuses a sink that would destroy one of the `inputs`, or that two peers would fight over.
fn check_sinks(config: &Config, peers: &[Peer], inputs: &HashSet<Option<Place>>) -> Result<()> {
    let (mut places, mut tunnels) = (HashSet::new(), HashSet::new());
    for (written, peer) in config.peers.iter().zip(peers) {
        let blame = |problem| Err(config.blame(&written.public_key, problem));
        let is_new = match &peer.target.sink {
            // A program can tell its peers apart.
            Sink::Program(_) => true,
            Sink::File(path) if inputs.contains(&Place::of(path)) => {
                return blame("this peer's sink would overwrite a key or the config file");
            }
            Sink::File(path) if path.is_dir() || !path.parent().is_some_and(Path::is_dir) => {
                return blame("this peer's sink must be a file in a folder that exists");
            }
            Sink::File(path) => places.insert(Place::of(path)),
            wireguard @ Sink::WireGuard { .. } => tunnels.insert(wireguard),
        };
        if !is_new {
            return blame("this peer has the same sink as an earlier one");
        }
    }
    Ok(())
}
