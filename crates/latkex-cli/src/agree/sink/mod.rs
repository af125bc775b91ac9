//! Putting keys where they belong, and noticing when they are no longer there.

mod file;
mod key;
mod program;
mod target;
mod wireguard;

use std::cell::RefCell;
use std::collections::HashMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use tokio::process::Command;
use tokio::select;
use tokio::task::{spawn_blocking, spawn_local};
use tokio::time::sleep;

use super::turns::Turns;
pub(super) use file::{is_key_file, replace, sweep};
use key::Digest;
pub(super) use key::Key;
pub(super) use program::locate;
pub(super) use target::{Record, Sink, Target, interface_name, wireguard_key};
pub(super) use wireguard::Interface;

const AUDIT_EVERY: Duration = Duration::from_secs(4);

/// One key for one sink. The caller gives a sink its next only when this one is done.
pub(super) struct Delivery {
    pub(super) target: Arc<Target>,
    pub(super) name: Arc<str>,
    /// The agreed key. Without one, the sink gets a random key.
    pub(super) key: Option<Key>,
    /// Whether this sink's last delivery worked.
    pub(super) proven: bool,
}

pub(super) enum Delivered {
    Installed,
    /// The WireGuard peer or the folder does not exist, so no key is there either.
    Absent(String),
    Failed(String),
}

pub(super) struct Sinks {
    /// Where programs run.
    folder: PathBuf,
    disk: Turns,
    wg: Turns,
    programs: Turns,
    interfaces: RefCell<HashMap<String, Rc<Interface>>>,
    written: RefCell<HashMap<Arc<Target>, Written>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Written {
    key: Digest,
    at: Instant,
}

impl Sinks {
    pub(super) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            disk: Turns::new(Duration::from_secs(1)),
            wg: Turns::new(Duration::from_secs(1)),
            programs: Turns::new(Duration::from_millis(100)),
            interfaces: RefCell::default(),
            written: RefCell::default(),
        }
    }

    pub(super) async fn deliver(&self, delivery: &Delivery) -> Delivered {
        self.forget(&delivery.target);
        let turns = match delivery.target.sink {
            Sink::File(_) => &self.disk,
            Sink::WireGuard { .. } => &self.wg,
            Sink::Program(_) => &self.programs,
        };
        // Boxed only when its turn comes, so that thousands can wait in little memory.
        let write = async { Box::pin(self.write(delivery)).await };
        let outcome = turns.run(delivery.proven, write).await;
        outcome.unwrap_or_else(|cause| Delivered::Failed(format!("{cause:#}")))
    }

    /// Stops watching a sink.
    pub(super) fn forget(&self, target: &Target) {
        self.written.borrow_mut().remove(target);
    }

    /// Tells `lost` of each sink that no longer holds its key. A program cannot be asked.
    pub(super) async fn watch(self: Rc<Self>, lost: impl Fn(&Target) + 'static) -> Infallible {
        let sinks = Rc::clone(&self);
        let report = Rc::new(move |(target, written): (Arc<Target>, Written)| {
            // A delivery may have begun since the sink was looked at.
            if sinks.written.borrow().get(&target) == Some(&written) {
                sinks.forget(&target);
                lost(&target);
            }
        });
        let files = async {
            loop {
                sleep(AUDIT_EVERY).await;
                let mut files = self.written(|sink| matches!(sink, Sink::File(_)));
                let lacking = spawn_blocking(move || {
                    files.retain(|(target, written)| {
                        matches!(&target.sink, Sink::File(path) if !file::holds(path, &written.key))
                    });
                    files
                });
                lacking.await.into_iter().flatten().for_each(&*report);
            }
        };
        let interfaces = async {
            loop {
                sleep(AUDIT_EVERY).await;
                for name in self.interfaces.borrow().keys() {
                    let name = name.clone();
                    let (sinks, report) = (Rc::clone(&self), Rc::clone(&report));
                    spawn_local(async move { sinks.audit(&name, &*report).await });
                }
            }
        };
        select! { never = files => never, never = interfaces => never }
    }

    async fn audit(&self, name: &str, lost: impl Fn((Arc<Target>, Written))) {
        let peers = self
            .written(|sink| matches!(sink, Sink::WireGuard { interface, .. } if interface == name));
        if peers.is_empty() {
            return;
        }
        let listing = self.interface(name).list().await;
        for (target, written) in peers {
            if let Sink::WireGuard { peer, .. } = &target.sink
                && written.at < listing.began
                && !listing.holds(peer, &written.key)
            {
                lost((target, written));
            }
        }
    }

    async fn write(&self, delivery: &Delivery) -> Result<Delivered> {
        let Delivery { target, name, .. } = delivery;
        let key = delivery.key.clone().map_or_else(Key::random, Ok)?;
        match &target.sink {
            Sink::File(path) => {
                // No deadline: a write that was given up on could still land after a newer one.
                let (path, line) = (path.clone(), key.line());
                let write = move || match file::write(&path, &line) {
                    Err(cause) if matches!(path.with_file_name("").try_exists(), Ok(false)) => {
                        Ok(Some(format!("{cause:#}")))
                    }
                    outcome => outcome.map(|()| None),
                };
                if let Some(why) = spawn_blocking(write).await?? {
                    return Ok(Delivered::Absent(why));
                }
            }
            Sink::WireGuard { interface, peer } => {
                if !self.interface(interface).set(peer, &key).await? {
                    return Ok(Delivered::Absent(format!("{interface} has no peer {peer}")));
                }
            }
            Sink::Program(words) => {
                let (program, arguments) = words.split_first().ok_or(anyhow!("no program"))?;
                let state = delivery.key.as_ref().map_or("random", |_| "agreed");
                let mut command = Command::new(locate(program, &self.folder));
                command.args(arguments).current_dir(&self.folder).envs([
                    ("LATKEX_PEER", target.fingerprint.as_deref().unwrap_or("")),
                    ("LATKEX_PEER_NAME", name),
                    ("LATKEX_KEY_STATE", state),
                ]);
                command.env_remove("NOTIFY_SOCKET");
                program::feed(&mut command, &key, name).await?;
                return Ok(Delivered::Installed);
            }
        }
        let (key, at) = (key::digest(key.text().as_bytes()), Instant::now());
        (self.written.borrow_mut()).insert(Arc::clone(target), Written { key, at });
        Ok(Delivered::Installed)
    }

    fn written(&self, wanted: impl Fn(&Sink) -> bool) -> Vec<(Arc<Target>, Written)> {
        let written = self.written.borrow();
        let chosen = written.iter().filter(|(target, _)| wanted(&target.sink));
        chosen
            .map(|(target, written)| (Arc::clone(target), *written))
            .collect()
    }

    fn interface(&self, name: &str) -> Rc<Interface> {
        let mut interfaces = self.interfaces.borrow_mut();
        let known = interfaces.entry(name.into());
        Rc::clone(known.or_insert_with(|| Interface::new(name).into()))
    }
}
