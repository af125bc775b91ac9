//! Every decision of `agree run`, without sockets, files or clocks: it is told what happened and
//! when, and says what to do. So a simulation can run it as the daemon does.

mod heirs;
mod link;
mod peer;
mod roster;
#[cfg(test)]
mod simulation;
mod slot;
mod terms;

use std::sync::Arc;

use chacha20::ChaCha8Rng;
use latkex::ake::Fingerprint;
use latkex::rand_core::SeedableRng;

use super::sink::{Delivered, Record, Target};
use super::status::{PeerStatus, Revocation, State, Status};
use roster::{Entry, Roster, Tenant};
use terms::Context;
pub(super) use terms::{Action, Caller, Event, LinkId, Settings, Time};

pub(super) struct Machine {
    roster: Roster,
    cx: Context,
}

impl Machine {
    /// `earlier` are the sinks of the last run. `seed` serves only to vary pauses.
    pub(super) fn new(seed: u64, earlier: Vec<Record>) -> Self {
        let cx = Context {
            now: Time::ZERO,
            actions: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(seed),
            links: 0,
        };
        let roster = Roster::new(earlier);
        Self { roster, cx }
    }

    /// Moves the clock on, and does what has come due. It goes before every other call.
    pub(super) fn at(&mut self, now: Time) -> &mut Self {
        self.cx.now = now;
        self.roster.wake(&mut self.cx);
        self
    }

    /// When [`Self::at`] next has something to do.
    pub(super) fn deadline(&self) -> Option<Time> {
        self.roster.deadline()
    }

    pub(super) fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.cx.actions)
    }

    /// Makes these the peers. A sink that none of them uses gets a random key, unless it is
    /// among `aliases`: other names for files that are still in use.
    pub(super) fn configure(&mut self, peers: &[Arc<Settings>], aliases: &[Target]) {
        self.roster.configure(peers, aliases, &mut self.cx);
    }

    /// Without an answer, the connection is to be closed.
    pub(super) fn called(&mut self, caller: Caller) -> Option<LinkId> {
        let key = caller.pair.peer;
        (self.roster).with_peer(&key, &mut self.cx, |peer, _, cx| peer.called(caller, cx))?
    }

    pub(super) fn on(&mut self, link: LinkId, event: Event) {
        (self.roster).with_peer(&link.pair.peer, &mut self.cx, |peer, slot, cx| {
            peer.on(link, event, slot, cx);
        });
    }

    pub(super) fn delivered(&mut self, target: &Target, outcome: Delivered) {
        self.roster.delivered(target, outcome, &mut self.cx);
    }

    /// The sink no longer holds the key that was delivered to it.
    pub(super) fn lost(&mut self, target: &Target) {
        self.roster.lost(target, &mut self.cx);
    }

    /// The sinks that may hold an agreed key.
    pub(super) fn records(&self) -> Vec<Record> {
        let record = |Entry { slot, .. }: &Entry| Record {
            name: slot.name.to_string(),
            target: Target::clone(&slot.target),
        };
        self.roster.entries().map(record).collect()
    }

    pub(super) fn status(&self) -> Status {
        let mut status = Status::default();
        for Entry { slot, tenant, .. } in self.roster.entries() {
            let name = slot.name.to_string();
            let Tenant::Present(peer) = tenant else {
                status.revoking.push(Revocation {
                    name,
                    sink: slot.target.sink.to_string(),
                    last_error: slot.error.clone(),
                });
                continue;
            };
            let (pair, address) = peer.last.clone().unzip();
            let endpoint = || peer.settings.endpoint.as_ref().map(ToString::to_string);
            let keys = &peer.settings.keys;
            status.peers.push(PeerStatus {
                name,
                fingerprint: hex(&pair.map_or(keys[0], |pair| pair.peer)),
                state: match slot.holds {
                    Some(key) if key.agreed => State::Agreed,
                    _ => State::Random,
                },
                key_age_seconds: slot.holds.map(|key| (self.cx.now - key.since).as_secs()),
                last_error: slot.error.clone().or_else(|| peer.error.clone()),
                address: address.or_else(endpoint),
                own_fingerprint: pair.map(|pair| hex(&pair.own)),
            });
        }
        status
    }
}

fn hex(fingerprint: &Fingerprint) -> String {
    hex::encode(fingerprint.as_bytes())
}
