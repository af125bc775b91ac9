//! What the machine is told, and what it asks for.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use chacha20::ChaCha8Rng;
use latkex::ake::Fingerprint;
use latkex::rand_core::Rng;

use crate::agree::keyring::Pair;
use crate::agree::sink::{Delivery, Key, Target};
use crate::agree::timing;
use crate::net::Address;

/// Since the machine was made.
pub(in crate::agree) type Time = Duration;

/// What the config says about one peer.
#[derive(PartialEq)]
pub(in crate::agree) struct Settings {
    pub(in crate::agree) name: Arc<str>,
    /// At least one. No two peers share a key.
    pub(in crate::agree) keys: Vec<Fingerprint>,
    /// At least one, in the order that a dialler tries them.
    pub(in crate::agree) pairs: Vec<Pair>,
    pub(in crate::agree) endpoint: Option<Address>,
    pub(in crate::agree) interval: Duration,
    pub(in crate::agree) ping: Duration,
    pub(in crate::agree) target: Arc<Target>,
}

/// One connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::agree) struct LinkId {
    pub(super) serial: u64,
    pub(in crate::agree) pair: Pair,
}

/// A connection whose dialler has proved who it is, and that it holds `key`.
pub(in crate::agree) struct Caller {
    pub(in crate::agree) pair: Pair,
    pub(in crate::agree) key: Key,
    /// When its hello came.
    pub(in crate::agree) began: Time,
    pub(in crate::agree) address: String,
}

/// What happened on a link. All but the first and the last two are authenticated.
pub(in crate::agree) enum Event {
    /// The hello is on its way.
    Connected,
    Replied,
    Acknowledged(Key),
    /// A ping came, or its echo.
    Pinged,
    /// The other end would not take this pair of keys. Another may do.
    Rejected(String),
    Broke(String),
}

pub(in crate::agree) enum Action {
    /// Connect, and send the hello.
    Dial(LinkId, Address),
    /// Send the link's next frame: its confirmation, its acknowledgement, a ping or an echo.
    Send(LinkId),
    Close(LinkId),
    /// Tell the machine when it is done.
    Deliver(Delivery),
    /// The sink is no longer this host's concern.
    Release(Arc<Target>),
    Log(String),
}

/// What every part of the machine shares.
pub(super) struct Context {
    pub(super) now: Time,
    pub(super) actions: Vec<Action>,
    pub(super) rng: ChaCha8Rng,
    pub(super) links: u64,
}

impl Context {
    pub(super) fn new_link(&mut self, pair: Pair) -> LinkId {
        self.links += 1;
        let serial = self.links;
        LinkId { serial, pair }
    }

    pub(super) fn pause(&mut self) -> Duration {
        timing::pause(self.rng.next_u64())
    }

    pub(super) fn send(&mut self, link: LinkId) {
        self.actions.push(Action::Send(link));
    }

    pub(super) fn close(&mut self, link: Option<LinkId>) {
        self.actions.extend(link.map(Action::Close));
    }

    pub(super) fn log(&mut self, name: &str, line: impl Display) {
        self.actions.push(Action::Log(format!("{name}: {line}")));
    }

    /// A failure that repeats is logged when it starts.
    pub(super) fn log_once(&mut self, name: &str, last: &mut Option<String>, line: String) {
        if last.as_ref() != Some(&line) {
            self.log(name, last.insert(line));
        }
    }
}
