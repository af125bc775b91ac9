//! One peer: its key, the exchanges that may replace it, and when to dial.
//!
//! A key comes with the link that confirmed it, and a new key closes that link and ends every
//! exchange that had begun, under any of the peer's identity keys. While a peer has no link,
//! whoever has an endpoint dials.
//!
//! Two exchanges *cross* when each host gets the other's confirmation after it has sent its own.
//! If both took the other's key, they would differ. So each holds the other's confirmation back,
//! and awaits its own acknowledgement. Version 0.1.0 holds nothing back, and that comes at once.
//! If it has not come after a round trip, the host whose fingerprint is the higher gives way.

use std::sync::Arc;
use std::time::Duration;

use super::link::{End, Link, Stage};
use super::slot::Slot;
use super::terms::{Action, Caller, Context, Event, LinkId, Settings, Time};
use crate::agree::keyring::Pair;
use crate::agree::sink::Key;
use crate::agree::timing::{HANDSHAKE, LIFETIME, LONGEST_PAUSE};

/// By how much one round trip may be longer than another.
const JITTER: Duration = Duration::from_millis(500);
/// For the higher host's acknowledgement. The lower one's must still come within its own limit.
const LONGEST_PATIENCE: Duration = Duration::from_secs(4);
/// A link that dies younger is not dialled again without a pause.
const SHORTEST_LIFE: Duration = Duration::from_secs(1);

pub(super) struct Peer {
    pub(super) settings: Arc<Settings>,
    /// The identity keys of the last agreement, and the other host's address.
    pub(super) last: Option<(Pair, String)>,
    pub(super) error: Option<String>,
    /// When the last key was agreed, or the peer was added. Exchanges from before are dead.
    changed: Time,
    /// The agreed key, and when it expires.
    key: Option<(Key, Time)>,
    link: Option<Link>,
    dial: Option<Dial>,
    held: Option<Confirmed>,
    /// No dial begins before this.
    redial: Time,
    /// Which pair of keys the next dial tries, and how many in a row have been rejected.
    pair: usize,
    rejected: usize,
    /// Whether this host gave way, and has not been pinged since.
    gave_way: bool,
}

struct Dial {
    id: LinkId,
    /// When its latest step began.
    since: Time,
    /// The round trip. It is known once the reply has come, and the confirmation has gone.
    path: Option<Duration>,
}

struct Confirmed {
    id: LinkId,
    caller: Caller,
    path: Duration,
}

impl Peer {
    pub(super) fn new(settings: Arc<Settings>, now: Time) -> Self {
        Self {
            settings,
            last: None,
            error: None,
            changed: now,
            key: None,
            link: None,
            dial: None,
            held: None,
            redial: now,
            pair: 0,
            rejected: 0,
            gave_way: false,
        }
    }

    /// Keeps whatever the new settings still allow.
    pub(super) fn reconfigure(&mut self, new: Arc<Settings>, cx: &mut Context) {
        let old = std::mem::replace(&mut self.settings, Arc::clone(&new));
        let is_gone = |id: LinkId| !new.pairs.contains(&id.pair);
        let moved = old.endpoint != new.endpoint;
        if moved || old.pairs != new.pairs {
            let dial = self.dial.take_if(|dial| moved || is_gone(dial.id));
            cx.close(dial.map(|dial| dial.id));
            let held = self.held.take_if(|held| is_gone(held.id));
            cx.close(held.map(|held| held.id));
            let link = (self.link).take_if(|link| is_gone(link.id) || moved && link.is_dialled());
            cx.close(link.map(|link| link.id));
            let same = new
                .pairs
                .iter()
                .position(|pair| *pair == old.pairs[self.pair]);
            (self.pair, self.rejected, self.redial) = (same.unwrap_or(0), 0, cx.now);
        }
        if let (Some((_, expires)), Some((pair, _))) = (&mut self.key, &self.last) {
            // Time enough to agree again, so that neither change causes an outage.
            let soon = (*expires).min(cx.now + HANDSHAKE);
            if !new.keys.contains(&pair.peer) {
                *expires = soon;
            } else if old.interval != new.interval {
                *expires = soon.max(self.changed + LIFETIME * new.interval);
            }
        }
    }

    pub(super) fn leave(mut self, cx: &mut Context) {
        self.close_all(cx);
    }

    /// Tells a sink, which may be a new one, what it should hold.
    pub(super) fn fill(&self, slot: &mut Slot, now: Time) {
        match &self.key {
            Some((key, _)) => slot.want(Some(key.clone()), self.changed),
            None => slot.want(None, now),
        }
    }

    /// Takes a caller's connection, unless its exchange is dead.
    pub(super) fn called(&mut self, caller: Caller, cx: &mut Context) -> Option<LinkId> {
        let newest = self
            .held
            .as_ref()
            .map_or(self.changed, |held| held.caller.began);
        if caller.began <= newest || !self.settings.pairs.contains(&caller.pair) {
            return None;
        }
        let (id, path) = (cx.new_link(caller.pair), cx.now - caller.began);
        let earlier = self.held.replace(Confirmed { id, caller, path });
        cx.close(earlier.map(|earlier| earlier.id));
        Some(id)
    }

    pub(super) fn on(&mut self, id: LinkId, event: Event, slot: &mut Slot, cx: &mut Context) {
        if let Some(dial) = self.dial.as_mut().filter(|dial| dial.id == id) {
            match event {
                Event::Connected => dial.since = cx.now,
                Event::Replied => {
                    (dial.path, dial.since) = (Some(cx.now - dial.since), cx.now);
                    cx.send(id);
                }
                Event::Acknowledged(key) => {
                    let path = self.dial.take().and_then(|dial| dial.path);
                    let link = Link::new(id, Stage::Resting, path.unwrap_or_default(), cx.now);
                    self.agree(link, key, self.endpoint(), slot, cx);
                }
                Event::Rejected(why) => self.try_next_pair(&why, cx),
                Event::Broke(why) => self.fail_dial(&why, cx),
                Event::Pinged => {}
            }
        } else if let Some(link) = self.link.as_mut().filter(|link| link.id == id) {
            match event {
                Event::Pinged => {
                    self.gave_way = false;
                    link.pinged(cx);
                }
                Event::Rejected(why) | Event::Broke(why) => self.unlink(End::Lost(why), cx),
                _ => {}
            }
        } else {
            // One that is held back has nothing to say until it is acknowledged.
            cx.close(self.held.take_if(|held| held.id == id).map(|held| held.id));
        }
    }

    /// Does whatever is due.
    pub(super) fn step(&mut self, slot: &mut Slot, cx: &mut Context) {
        let now = cx.now;
        let is_due = |deadline: Option<Time>| deadline.is_some_and(|deadline| deadline <= now);
        if is_due(self.dial_deadline()) {
            let why = format!("timed out at the limit of {} s", HANDSHAKE.as_secs());
            self.fail_dial(&why, cx);
        }
        if is_due(self.held_until())
            && let Some(Confirmed { id, caller, path }) = self.held.take()
        {
            let crossed = self.dial.as_ref().is_some_and(|dial| dial.path.is_some());
            let link = Link::new(id, Stage::Installing, path, now);
            self.agree(link, caller.key, caller.address, slot, cx);
            self.gave_way = crossed;
        }
        if self.key.take_if(|(_, expires)| *expires <= now).is_some() {
            let line = "the key was not renewed in time: replacing it with a random one";
            cx.log(&self.settings.name, line);
            self.error.get_or_insert_with(|| line.into());
            self.unlink(End::Due, cx);
            self.fill(slot, now);
        }
        if let Some(link) = &mut self.link
            && let Some(end) = link.step(&self.settings, slot.is_settled(), cx)
        {
            self.unlink(end, cx);
        }
        if is_due(self.next_dial(slot))
            && let Some(endpoint) = &self.settings.endpoint
        {
            // A renewal tries the earlier pairs again, if a quarter of the interval allows each its two round trips.
            let has_time = |link: &Link| 8 * self.pair as u32 * link.path <= self.settings.interval;
            if self.rejected == 0 && self.link.as_ref().is_some_and(has_time) {
                self.pair = 0;
            }
            let id = cx.new_link(self.settings.pairs[self.pair]);
            cx.actions.push(Action::Dial(id, endpoint.clone()));
            let (since, path) = (now, None);
            self.dial = Some(Dial { id, since, path });
        }
    }

    /// When `step` next has something to do, if nothing happens before.
    pub(super) fn deadline(&self, slot: &Slot) -> Option<Time> {
        let deadlines = [
            self.dial_deadline(),
            self.held_until(),
            self.key.as_ref().map(|&(_, expires)| expires),
            self.link.as_ref().map(|link| link.deadline(&self.settings)),
            self.next_dial(slot),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn dial_deadline(&self) -> Option<Time> {
        self.dial.as_ref().map(|dial| dial.since + HANDSHAKE)
    }

    /// The tie-break. Both hosts compare the same two keys: the one that each dialled with.
    fn held_until(&self) -> Option<Time> {
        let held = self.held.as_ref()?;
        let Some(Dial {
            id,
            since,
            path: Some(path),
        }) = self.dial
        else {
            return Some(Time::ZERO);
        };
        // Either measure may include a stall or a lost packet.
        let patience = (path.min(held.path) + JITTER).min(LONGEST_PATIENCE);
        (id.pair.own > held.id.pair.peer).then(|| since + patience)
    }

    /// A host whose sink does not work asks for no key: the listener would think it installed.
    fn next_dial(&self, slot: &Slot) -> Option<Time> {
        if self.settings.endpoint.is_none() || self.dial.is_some() || !slot.is_settled() {
            return None;
        }
        match &self.link {
            Some(link) => (link.is_dialled()).then(|| link.due(&self.settings).max(self.redial)),
            None => Some(self.redial),
        }
    }

    fn agree(&mut self, link: Link, key: Key, address: String, slot: &mut Slot, cx: &mut Context) {
        self.close_all(cx);
        self.key = Some((key, cx.now + LIFETIME * self.settings.interval));
        self.last = Some((link.id.pair, address));
        (self.link, self.error, self.gave_way) = (Some(link), None, false);
        (self.changed, self.redial, self.rejected) = (cx.now, cx.now, 0);
        self.fill(slot, cx.now);
    }

    fn try_next_pair(&mut self, why: &str, cx: &mut Context) {
        let pairs = self.settings.pairs.len();
        (self.pair, self.rejected) = ((self.pair + 1) % pairs, (self.rejected + 1) % pairs);
        match self.rejected {
            0 => self.fail_dial(why, cx),
            _ => cx.close(self.dial.take().map(|dial| dial.id)),
        }
    }

    fn fail_dial(&mut self, why: &str, cx: &mut Context) {
        cx.close(self.dial.take().map(|dial| dial.id));
        let line = format!("no key with {}: {why}", self.endpoint());
        cx.log_once(&self.settings.name, &mut self.error, line);
        self.redial = cx.now + cx.pause();
    }

    /// The link's dialler dials again at once, and its listener leaves it time to.
    fn unlink(&mut self, end: End, cx: &mut Context) {
        let Some(link) = self.link.take() else { return };
        cx.close(Some(link.id));
        let wait = match &end {
            _ if link.is_dialled() && link.since + SHORTEST_LIFE <= cx.now => Duration::ZERO,
            // The hosts crossed after all. The other one pauses as usual, and then goes first.
            _ if self.gave_way => cx.pause() + LONGEST_PAUSE + 2 * link.path,
            End::Due => cx.pause().min(self.settings.interval) + link.path,
            End::Lost(_) => cx.pause(),
        };
        self.redial = self.redial.max(cx.now + wait);
        // A renewal ends the old link, and the listener cannot tell that from a fault.
        if let (End::Lost(why), None) = (end, &self.dial) {
            let line = self.error.insert(format!("lost the link: {why}"));
            if link.is_dialled() {
                cx.log(&self.settings.name, line);
            }
        }
    }

    fn close_all(&mut self, cx: &mut Context) {
        cx.close(self.link.take().map(|link| link.id));
        cx.close(self.dial.take().map(|dial| dial.id));
        cx.close(self.held.take().map(|held| held.id));
    }

    fn endpoint(&self) -> String {
        crate::output::or_blank(self.settings.endpoint.as_ref())
    }
}
