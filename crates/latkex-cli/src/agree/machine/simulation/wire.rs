//! The path between the hosts, and the frames of its connections. A key is its connection's number.

use std::time::Duration;

use base64ct::{Base64, Encoding};

use super::node::News;
use super::setup::Identity;
use super::world::{Happening, World};
use crate::agree::keyring::Pair;
use crate::agree::machine::{Caller, Event, LinkId, Time};
use crate::agree::sink::Key;
use crate::agree::timing::HANDSHAKE;

/// The most by which trouble delays a frame.
pub(super) const LATEST: Duration = Duration::from_secs(12);

#[derive(Default)]
pub(super) struct Wire {
    pub(super) round_trip: Duration,
    pub(super) jitter: Duration,
    /// How often a frame is lost, and how often one is late, in percent. Nothing follows a lost one.
    pub(super) trouble: u64,
    /// Whether a listener answers with its first key, and learns only later who calls.
    pub(super) signed: bool,
    connections: Vec<Connection>,
}

struct Connection {
    dialler: usize,
    /// As the dialler sees it.
    pair: Pair,
    /// By host.
    ends: [End; 2],
}

#[derive(Default)]
struct End {
    link: Option<LinkId>,
    open: bool,
    began: Time,
    /// Whether it has sent its confirmation or its acknowledgement.
    confirmed: bool,
    /// When its last frame arrives, which the next cannot overtake.
    arrives: Time,
    muted: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Frame {
    Connect,
    Accept,
    Hello,
    Reply,
    Confirm,
    Acknowledge,
    Ping,
    Refuse,
    Close,
}

impl Wire {
    pub(super) fn new(round_trip: Duration, jitter: Duration) -> Self {
        Self {
            round_trip,
            jitter,
            ..Self::default()
        }
    }

    pub(super) fn connection_of(key: &Key) -> usize {
        usize::from_le_bytes(Base64::decode_vec(key.text()).unwrap().try_into().unwrap())
    }

    pub(super) fn began(&self, connection: usize, host: usize) -> Time {
        self.connections[connection].ends[host].began
    }

    fn find(&self, host: usize, link: LinkId) -> Option<usize> {
        let is_it = |end: &End| end.open && end.link == Some(link);
        (self.connections.iter()).rposition(|connection| is_it(&connection.ends[host]))
    }
}

impl World {
    pub(super) fn dial(&mut self, dialler: usize, link: LinkId) {
        let mut ends = <[End; 2]>::default();
        let end = &mut ends[dialler];
        (end.link, end.open, end.began) = (Some(link), true, self.now);
        let pair = link.pair;
        self.wire.connections.push(Connection {
            dialler,
            pair,
            ends,
        });
        self.send(self.wire.connections.len() - 1, dialler, Frame::Connect);
    }

    pub(super) fn send_next(&mut self, host: usize, link: LinkId) {
        let number = self
            .wire
            .find(host, link)
            .expect("a frame for a closed link");
        let Connection { dialler, ends, .. } = &mut self.wire.connections[number];
        let frame = match std::mem::replace(&mut ends[host].confirmed, true) {
            true => Frame::Ping,
            false if host == *dialler => Frame::Confirm,
            false => Frame::Acknowledge,
        };
        self.send(number, host, frame);
    }

    pub(super) fn close(&mut self, host: usize, link: LinkId) {
        let number = self.wire.find(host, link).expect("a link is closed twice");
        self.hang_up(number, host, Frame::Close);
    }

    pub(super) fn close_all(&mut self, host: usize, silently: bool) {
        for number in 0..self.wire.connections.len() {
            let end = &mut self.wire.connections[number].ends[host];
            if end.open {
                end.muted |= silently;
                self.hang_up(number, host, Frame::Close);
            }
        }
    }

    pub(super) fn arrive(&mut self, number: usize, host: usize, frame: Frame) {
        let Connection { pair, ends, .. } = &mut self.wire.connections[number];
        let (end, dialled, setup) = (&mut ends[host], *pair, &self.hosts[host].setup);
        let key = || Key::new(&number.to_le_bytes());
        let is_listed = || {
            setup
                .listed
                .iter()
                .any(|key| key.fingerprint == dialled.own)
        };
        let event = match frame {
            Frame::Connect if self.hosts[host].node.is_none() => {
                return self.hang_up(number, host, Frame::Close);
            }
            Frame::Connect => {
                end.open = true;
                return self.send(number, host, Frame::Accept);
            }
            _ if !end.open => return,
            Frame::Accept => {
                self.send(number, host, Frame::Hello);
                Event::Connected
            }
            Frame::Hello => {
                end.began = self.now;
                let own = setup.own.iter().find(|key| key.fingerprint == dialled.peer);
                let is_first = |own: &Identity| {
                    setup.own.iter().find(|key| key.protocol == own.protocol) == Some(own)
                };
                return match own.is_some_and(|own| {
                    if self.wire.signed {
                        is_first(own)
                    } else {
                        is_listed()
                    }
                }) {
                    true => self.send(number, host, Frame::Reply),
                    false => self.hang_up(number, host, Frame::Refuse),
                };
            }
            Frame::Confirm if self.now > end.began + HANDSHAKE => {
                return self.hang_up(number, host, Frame::Close);
            }
            Frame::Confirm if self.wire.signed && !is_listed() => {
                return self.hang_up(number, host, Frame::Refuse);
            }
            Frame::Confirm => {
                let caller = Caller {
                    pair: Pair {
                        own: dialled.peer,
                        peer: dialled.own,
                    },
                    key: key(),
                    began: end.began,
                    address: String::new(),
                };
                end.link = self.hosts[host]
                    .node
                    .as_mut()
                    .unwrap()
                    .called(self.now, caller);
                if end.link.is_none() {
                    self.hang_up(number, host, Frame::Close);
                }
                return self.tell(host, News::Time);
            }
            Frame::Reply => Event::Replied,
            Frame::Acknowledge => Event::Acknowledged(key()),
            Frame::Ping => Event::Pinged,
            Frame::Refuse => Event::Rejected("refused".into()),
            Frame::Close => Event::Broke("closed".into()),
        };
        if let Some(link) = self.wire.connections[number].ends[host].link {
            self.tell(host, News::On(link, event));
        }
    }

    fn hang_up(&mut self, number: usize, host: usize, last: Frame) {
        self.send(number, host, last);
        self.wire.connections[number].ends[host].open = false;
    }

    fn send(&mut self, number: usize, from: usize, frame: Frame) {
        let [lost, late] =
            [(); 2].map(|()| self.wire.trouble > 0 && self.below(100) < self.wire.trouble);
        let extra = self.up_to(if late { LATEST } else { self.wire.jitter });
        let end = &mut self.wire.connections[number].ends[from];
        end.arrives = end.arrives.max(self.now + self.wire.round_trip / 2 + extra);
        end.muted |= lost;
        if !end.muted {
            let arrives = end.arrives;
            self.schedule(arrives, Happening::Arrival(number, 1 - from, frame));
        }
    }
}
