//! `agree run`: keeping each peer's key fresh, and the same on both hosts.
//!
//! A key comes with the link that confirmed it, and any change of key closes that link. So while a
//! link answers, both hosts hold its key; and while a peer has none, whoever has an endpoint dials.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::fs;
use std::future::pending;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use latkex::ake::Fingerprint;
use tokio::select;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use zeroize::Zeroizing;

use super::address::Address;
use super::config::Config;
use super::connection::{self, Confirmed, Connection, HANDSHAKE, KeyText, SharedHost, within};
use super::listener::Listener;
use super::sink::Sink;
use crate::files::{self, Limit};
use crate::output;

const CONFIG: Limit = Limit {
    what: "a config file",
    mebibytes: 4,
};
/// A key lasts this many intervals.
const LIFETIME: u32 = 3;
const SINK_RETRY: Duration = Duration::from_secs(1);
/// Each costs a thread or a process.
const SINKS_AT_ONCE: usize = 32;

pub(super) struct Daemon {
    host: SharedHost,
    listen: Option<Address>,
    peers: Vec<Peer>,
    folder: PathBuf,
}

struct Peer {
    /// Its key file, as the config names it.
    name: String,
    fingerprint: Fingerprint,
    endpoint: Option<Address>,
    interval: Duration,
    sink: Sink,
    state: watch::Sender<State>,
}

#[derive(Default)]
struct State {
    key: KeyText,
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

    pub(super) async fn run(self) -> Result<()> {
        let listener = match &self.listen {
            Some(address) => Some(Listener::bind(address).await?),
            None => None,
        };
        let (turns, folder) = (Rc::new(Semaphore::new(SINKS_AT_ONCE)), Rc::new(self.folder));
        let (mut tasks, mut peers) = (JoinSet::new(), HashMap::new());
        for peer in self.peers.into_iter().map(Rc::new) {
            // Whatever the sink holds is of unknown age.
            peer.revoke(&self.host)?;
            peers.insert(peer.fingerprint, Rc::clone(&peer));
            let (host, turns, folder) =
                (Rc::clone(&self.host), Rc::clone(&turns), Rc::clone(&folder));
            tasks.spawn_local(async move {
                select! {
                    () = peer.feed_sink(&turns, &folder) => Ok(()),
                    () = peer.keep_dialling(&host) => Ok(()),
                    outcome = peer.expire(&host) => outcome,
                }
            });
        }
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
        let mut inputs = HashSet::from([resolved(path), resolved(&key)]);
        let mut peers = Vec::new();
        for peer in &config.peers {
            let key = folder.join(peer.public_key.get_ref());
            let fingerprint = super::add_peer(&mut host, &key);
            inputs.insert(resolved(&key));
            peers.push(Peer {
                name: files::name(peer.public_key.get_ref()),
                fingerprint: fingerprint.map_err(|error| config.blame(&peer.public_key, error))?,
                endpoint: peer.endpoint.clone(),
                interval: peer.interval.0,
                sink: peer.sink.clone(),
                state: watch::Sender::default(),
            });
        }
        check_sinks(config, &inputs)?;
        Ok(Self {
            host: super::share(host),
            listen: config.listen.clone(),
            peers,
            folder,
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
            let (seconds, sink) = (peer.interval.as_secs(), &peer.sink);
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
                self.revoke(host)?;
            }
        }
    }

    /// Writes the latest key until the sink takes it. One write at a time keeps them in order.
    async fn feed_sink(&self, turns: &Semaphore, folder: &Path) {
        let mut last_failure = None;
        loop {
            self.until(|state| state.installed != state.serial).await;
            let turn = turns.acquire().await;
            let (key, serial, agreed) = {
                let state = self.state.borrow();
                (state.key.clone(), state.serial, state.agreed.is_some())
            };
            let outcome = self.sink.install(&key, &self.fingerprint, folder).await;
            drop(turn);
            if let Err(cause) = outcome {
                self.note_once(
                    &mut last_failure,
                    format!("cannot install the key: {cause:#}"),
                );
                sleep(SINK_RETRY).await;
                continue;
            }
            last_failure = None;
            self.state.send_modify(|state| state.installed = serial);
            self.note(match agreed {
                true => "installed an agreed key",
                false => "installed a random key",
            });
        }
    }

    fn agree(&self, key: KeyText) -> u64 {
        self.replace(key, Some(Instant::now()))
    }

    fn revoke(&self, host: &SharedHost) -> Result<()> {
        let mut key = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *key)
            .map_err(|cause| anyhow!("the random generator failed: {cause}"))?;
        host.borrow_mut().revoke(&self.fingerprint);
        self.replace(connection::key_text(&*key), None);
        Ok(())
    }

    fn replace(&self, key: KeyText, agreed: Option<Instant>) -> u64 {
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
        output::note(format_args!("{}: {line}", self.name));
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
fn check_sinks(config: &Config, inputs: &HashSet<PathBuf>) -> Result<()> {
    let mut taken = HashSet::new();
    for peer in &config.peers {
        let blame = |problem| Err(config.blame(&peer.public_key, problem));
        let sink = match &peer.sink {
            // A program can tell its peers apart.
            Sink::Program(_) => continue,
            Sink::File(path) if inputs.contains(&resolved(path)) => {
                return blame("this peer's sink would overwrite a key or the config file");
            }
            Sink::File(path) if path.is_dir() || !path.parent().is_some_and(Path::is_dir) => {
                return blame("this peer's sink must be a file in a folder that exists");
            }
            Sink::File(path) => Sink::File(resolved(path)),
            wireguard @ Sink::WireGuard { .. } => wireguard.clone(),
        };
        if !taken.insert(sink) {
            return blame("this peer has the same sink as an earlier one");
        }
    }
    Ok(())
}

fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}
