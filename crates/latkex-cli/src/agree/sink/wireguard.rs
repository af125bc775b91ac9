//! A sink that is a WireGuard peer, through the `wg` program.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use tokio::process::Command;
use tokio::sync::Mutex;

use super::key::{Digest, Key, digest};
use super::program;

/// A listing serves again for this many times as long as it took to get. That is next to no time
/// on a small interface, and spares a large one a listing for each of its peers.
const REUSE: u32 = 4;
const LONGEST_REUSE: Duration = Duration::from_secs(1);

pub(in crate::agree) struct Interface {
    name: String,
    latest: Mutex<Option<Rc<Listing>>>,
}

pub(in crate::agree) struct Listing {
    pub(super) began: Instant,
    serves_until: Instant,
    /// The digest of each peer's pre-shared key.
    keys: Result<HashMap<String, Digest>, String>,
}

impl Interface {
    pub(in crate::agree) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            latest: Mutex::default(),
        }
    }

    pub(in crate::agree) async fn list(&self) -> Rc<Listing> {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        if let Some(listing) = latest.as_ref().filter(|old| asked <= old.serves_until) {
            return Rc::clone(listing);
        }
        let began = Instant::now();
        let keys = self.show("preshared-keys", |rest| digest(rest.as_bytes()));
        Rc::clone(latest.insert(Rc::new(Listing {
            keys: keys.await.map_err(|cause| format!("{cause:#}")),
            serves_until: began + LONGEST_REUSE.min(began.elapsed() * (1 + REUSE)),
            began,
        })))
    }

    /// Whether the interface has the peer. `wg set` would make one that it lacks.
    pub(super) async fn set(&self, peer: &str, key: &Key) -> Result<bool> {
        if !self.list().await.has(peer)? {
            return Ok(false);
        }
        let mut wg = Command::new("wg");
        wg.args(["set", &self.name, "peer", peer]);
        program::ask(wg.args(["preshared-key", "/dev/stdin"]), &key.line()).await?;
        Ok(true)
    }

    /// A table of `wg show`, by the first word of each line.
    pub(in crate::agree) async fn show<T>(
        &self,
        table: &str,
        read: impl Fn(&str) -> T,
    ) -> Result<HashMap<String, T>> {
        let text = program::ask(Command::new("wg").args(["show", &self.name, table]), "").await?;
        let rows = str::from_utf8(&text)?.lines().map(|line| {
            let (first, rest) = line.split_once('\t').unwrap_or((line, ""));
            (first.into(), read(rest))
        });
        Ok(rows.collect())
    }
}

impl Listing {
    pub(in crate::agree) fn has(&self, peer: &str) -> Result<bool> {
        let keys = self.keys.as_ref().map_err(|why| Error::msg(why.clone()))?;
        Ok(keys.contains_key(peer))
    }

    pub(super) fn holds(&self, peer: &str, key: &Digest) -> bool {
        (self.keys.as_ref()).is_ok_and(|keys| keys.get(peer) == Some(key))
    }
}
