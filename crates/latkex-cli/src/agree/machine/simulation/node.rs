//! What the world can run: the machine, or a model of version 0.1.0.

use std::sync::Arc;
use std::time::Duration;

use chacha20::ChaCha8Rng;
use latkex::rand_core::SeedableRng;

use crate::agree::machine::slot::Slot;
use crate::agree::machine::terms::Context;
use crate::agree::machine::{Action, Caller, Event, LinkId, Machine, Settings, Time};
use crate::agree::sink::{Delivered, Key, Record, Target};
use crate::agree::timing::{ECHO_WITHIN, HANDSHAKE, LIFETIME, PING_EVERY};

pub(super) enum Node {
    Current(Box<Machine>),
    Released(Box<Released>),
}

pub(super) enum News {
    On(LinkId, Event),
    Delivered(Arc<Target>, Delivered),
    Lost(Arc<Target>),
    Time,
}

impl Node {
    pub(super) fn tell(&mut self, now: Time, news: News) {
        match self {
            Self::Current(machine) => {
                let machine = machine.at(now);
                match news {
                    News::On(link, event) => machine.on(link, event),
                    News::Delivered(target, outcome) => machine.delivered(&target, outcome),
                    News::Lost(target) => machine.lost(&target),
                    News::Time => {}
                }
            }
            Self::Released(model) => model.tell(now, news),
        }
    }

    pub(super) fn called(&mut self, now: Time, caller: Caller) -> Option<LinkId> {
        match self {
            Self::Current(machine) => machine.at(now).called(caller),
            Self::Released(model) => model.called(now, caller),
        }
    }

    /// Its actions, and its next deadline.
    pub(super) fn poll(&mut self) -> (Vec<Action>, Option<Time>) {
        match self {
            Self::Current(machine) => (machine.take_actions(), machine.deadline()),
            Self::Released(model) => (std::mem::take(&mut model.cx.actions), model.deadline()),
        }
    }

    pub(super) fn records(&self) -> Vec<Record> {
        match self {
            Self::Current(machine) => machine.records(),
            Self::Released(_) => Vec::new(),
        }
    }
}

/// Version 0.1.0 takes every fresh confirmation at once, allows nothing for the path, closes its
/// link before it renews, and as a dialler finds a closed link only when it pings.
pub(super) struct Released {
    settings: Arc<Settings>,
    cx: Context,
    slot: Slot,
    changed: Time,
    expires: Option<Time>,
    /// With its deadline.
    dial: Option<(LinkId, Time)>,
    link: Option<Link>,
    redial: Time,
}

struct Link {
    id: LinkId,
    dialled: bool,
    /// It is set once the sink has the key.
    due: Option<Time>,
    /// For the next ping, or for giving up on one.
    deadline: Time,
    awaiting: bool,
    broken: bool,
}

impl Released {
    pub(super) fn new(settings: Arc<Settings>, seed: u64, now: Time) -> Self {
        let (actions, rng) = (Vec::new(), ChaCha8Rng::seed_from_u64(seed));
        Self {
            slot: Slot::new(
                Arc::clone(&settings.target),
                Arc::clone(&settings.name),
                now,
            ),
            cx: Context {
                now,
                actions,
                rng,
                links: 0,
            },
            settings,
            changed: now,
            expires: None,
            dial: None,
            link: None,
            redial: now,
        }
    }

    fn called(&mut self, now: Time, caller: Caller) -> Option<LinkId> {
        self.cx.now = now;
        let id = (caller.began > self.changed).then(|| self.cx.new_link(caller.pair))?;
        self.agree(id, false, caller.key);
        self.step();
        Some(id)
    }

    fn tell(&mut self, now: Time, news: News) {
        self.cx.now = now;
        match news {
            News::On(id, event) if self.dial.is_some_and(|(dial, _)| dial == id) => match event {
                Event::Connected | Event::Pinged => {}
                Event::Replied => self.cx.send(id),
                Event::Acknowledged(key) => {
                    self.dial = None;
                    self.agree(id, true, key);
                }
                Event::Rejected(_) | Event::Broke(_) => self.hang_up(),
            },
            News::On(id, event) => match (self.link.as_mut().filter(|link| link.id == id), event) {
                (Some(link), Event::Pinged) if link.dialled => {
                    (link.awaiting, link.deadline) = (false, now + PING_EVERY);
                }
                (Some(link), Event::Pinged) => {
                    link.deadline = now + PING_EVERY + ECHO_WITHIN;
                    self.cx.send(id);
                }
                (Some(link), _) => link.broken = true,
                (None, _) => {}
            },
            News::Delivered(_, outcome) => self.slot.delivered(outcome, false, &mut self.cx),
            News::Lost(_) | News::Time => {}
        }
        self.step();
    }

    fn step(&mut self) {
        let (now, interval) = (self.cx.now, self.settings.interval);
        if self.expires.take_if(|expires| *expires <= now).is_some() {
            self.hang_up();
            self.changed = now;
            self.slot.want(None, now);
        }
        if let Some(link) = &mut self.link {
            if link.due.is_none() && self.slot.is_settled() {
                link.due = Some(
                    now + if link.dialled {
                        interval
                    } else {
                        interval * 3 / 2
                    },
                );
                if !link.dialled {
                    (link.awaiting, link.deadline) = (true, now + PING_EVERY + ECHO_WITHIN);
                    self.cx.send(link.id);
                }
            }
            let (is_due, is_late) = (link.due.is_some_and(|due| due <= now), link.deadline <= now);
            if is_late && link.dialled && !link.awaiting && !link.broken && !is_due {
                (link.awaiting, link.deadline) = (true, now + ECHO_WITHIN);
                self.cx.send(link.id);
            } else if is_due || is_late || link.broken && link.awaiting {
                let renews = is_due && link.dialled;
                self.hang_up();
                self.redial = if renews { now } else { self.redial };
            }
        }
        if self.dial.is_some_and(|(_, deadline)| deadline <= now) {
            self.hang_up();
        }
        if self.next_dial().is_some_and(|redial| redial <= now)
            && let Some(endpoint) = &self.settings.endpoint
        {
            let id = self.cx.new_link(self.settings.pairs[0]);
            self.cx.actions.push(Action::Dial(id, endpoint.clone()));
            self.dial = Some((id, now + HANDSHAKE));
        }
        self.slot.step(&mut self.cx);
    }

    fn deadline(&self) -> Option<Time> {
        let link = self.link.as_ref();
        let deadlines = [
            self.expires,
            self.dial.map(|(_, deadline)| deadline),
            link.map(|link| link.deadline),
            link.and_then(|link| link.due),
            self.next_dial(),
            self.slot.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn next_dial(&self) -> Option<Time> {
        let is_idle = self.dial.is_none() && self.link.is_none();
        (is_idle && self.settings.endpoint.is_some()).then_some(self.redial)
    }

    fn agree(&mut self, id: LinkId, dialled: bool, key: Key) {
        let now = self.cx.now;
        let wait: Duration = if dialled { PING_EVERY } else { HANDSHAKE };
        self.hang_up();
        self.link = Some(Link {
            id,
            dialled,
            due: None,
            deadline: now + wait,
            awaiting: false,
            broken: false,
        });
        (self.changed, self.expires) = (now, Some(now + LIFETIME * self.settings.interval));
        self.slot.want(Some(key), now);
    }

    fn hang_up(&mut self) {
        self.cx.close(self.dial.take().map(|(id, _)| id));
        self.cx.close(self.link.take().map(|link| link.id));
        self.redial = self.cx.now + self.cx.pause();
    }
}
