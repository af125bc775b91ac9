//! `agree listen` and `agree connect`, which print their keys.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use latkex::ake::agree::Failure;
use tokio::select;
use tokio::sync::mpsc;
use tokio::time::sleep;
use zeroize::Zeroizing;

use super::connection::{Confirmed, Connection, within};
use super::keyring::{Keyring, Pair};
use super::sink::Key;
use super::timing::{self, ECHO_WITHIN, HANDSHAKE, PING_EVERY};
use super::{listener, log};
use crate::files::{Access, Staged};
use crate::net::Address;

pub(super) async fn listen(
    address: &Address,
    key: &Path,
    peers: &[PathBuf],
    once: bool,
    allow_study: bool,
) -> Result<()> {
    let (keyring, _) = load(key, peers, allow_study)?;
    let socket = address.listen().await?;
    log::line(format_args!("listening on {}", socket.local_addr()?));
    let (end, mut ended) = mpsc::unbounded_channel();
    let ending = Rc::new(Cell::new(false));
    // When each peer's key last changed. An exchange that began before that is dead.
    let changed = Rc::new(RefCell::new(HashMap::new()));
    let adopt = move |confirmed: Confirmed, _| {
        let (end, ending, changed) = (end.clone(), Rc::clone(&ending), Rc::clone(&changed));
        async move {
            let Confirmed {
                mut connection,
                pair: Pair { peer, .. },
                key,
                began,
            } = confirmed;
            let latest = || changed.borrow().get(&peer).copied();
            if latest() >= Some(began) || ending.replace(once) {
                return;
            }
            let now = Instant::now();
            changed.borrow_mut().insert(peer, now);
            let printed = print_secret(&[&peer.to_string(), " ", key.text()]);
            drop(key);
            // A key that nobody got is not acknowledged.
            let mut answered = printed.is_ok() && connection.send().await.is_ok();
            if once || printed.is_err() {
                let _ = end.send(printed);
                return;
            }
            while answered {
                let ping = within(PING_EVERY + ECHO_WITHIN, connection.receive()).await;
                answered = ping.is_ok()
                    && latest() == Some(now)
                    && within(ECHO_WITHIN, connection.send()).await.is_ok();
            }
        }
    };
    select! {
        never = listener::serve(socket, move || Arc::clone(&keyring), adopt) => match never {},
        Some(outcome) = ended.recv() => outcome,
    }
}

pub(super) async fn connect(
    address: &Address,
    key: &Path,
    peer: PathBuf,
    allow_study: bool,
) -> Result<()> {
    let (keyring, pairs) = load(key, &[peer], allow_study)?;
    let key = dial(address, &keyring, pairs[0]).await;
    print_secret(&[key
        .with_context(|| format!("no key with {address}"))?
        .text()])
}

/// Dials again while the listener may hold a key that it could not acknowledge.
async fn dial(address: &Address, keyring: &Arc<Keyring>, pair: Pair) -> Result<Key> {
    let deadline = Instant::now() + HANDSHAKE;
    loop {
        let mut confirmed = false;
        let attempt = within(HANDSHAKE, async {
            let addresses = address.resolve().await?;
            let mut connection = Connection::dial(&addresses, Arc::clone(keyring), pair).await?;
            loop {
                connection.send().await?;
                match connection.receive().await? {
                    Some(key) => return Ok(key),
                    None => confirmed = true,
                }
            }
        });
        let cause = match attempt.await {
            Ok(key) => return Ok(key),
            Err(cause) => cause,
        };
        let pause = timing::pause(getrandom::u64().unwrap_or_default());
        let refused = cause.downcast_ref() == Some(&Failure::Refused);
        if !confirmed || refused || Instant::now() + pause > deadline {
            return Err(cause);
        }
        log::line(format_args!(
            "no acknowledgement ({cause:#}); dialling again"
        ));
        sleep(pause).await;
    }
}

fn load(key: &Path, peers: &[PathBuf], allow_study: bool) -> Result<(Arc<Keyring>, Vec<Pair>)> {
    let (mut keyring, none, mut pairs) = (Keyring::default(), Keyring::default(), Vec::new());
    keyring.add_own(key, allow_study, &none)?;
    for peer in peers {
        pairs.extend(keyring.add_peer(&[peer], &none)?.1);
    }
    Ok((keyring.into(), pairs))
}

/// A line that nobody reads is an error, since it is the only copy of its key.
pub(super) fn print_secret(parts: &[&str]) -> Result<()> {
    let line = Zeroizing::new([parts, &["\n"]].concat().concat());
    Staged::new("-".as_ref(), line.as_bytes(), Access::Owner)?.replace()
}
