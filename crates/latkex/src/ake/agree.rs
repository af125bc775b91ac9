//! The protocol of `latkex agree`, without sockets or clocks: four frames that confirm a key.
//!
//! ```
//! use latkex::ake::agree::{Host, Link};
//! use latkex::ake::{Ake, FsxyXWing};
//! # let rng = &mut getrandom::SysRng;
//!
//! let (a, b) = (FsxyXWing::generate()?, FsxyXWing::generate()?);
//! let (mut alice, mut bob) = (Host::new(a.clone().into()), Host::new(b.clone().into()));
//! alice.add_peer(b.public().into())?;
//! bob.add_peer(a.public().into())?;
//!
//! let (mut dialled, hello) = alice.dial(&b.public().fingerprint(), rng)?;
//! let mut accepted = Link::listening();
//! let reply = bob.receive(&mut accepted, &hello, rng)?;
//! let confirm = alice.receive(&mut dialled, &reply.frame, rng)?;
//! let acknowledge = bob.receive(&mut accepted, &confirm.frame, rng)?;
//! let last = alice.receive(&mut dialled, &acknowledge.frame, rng)?;
//!
//! assert!(last.key.is_some() && last.key == acknowledge.key);
//! # Ok::<(), latkex::ake::agree::Failure>(())
//! ```
//!
//! Two hosts converge on one key if the caller installs keys in the order that they come, closes a
//! link once it is not [current](Host::is_current), and dials again, after a random pause, whenever
//! a peer has no link that answers [pings](Link::ping).

mod failure;
mod frame;
mod link;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::{fmt, mem};

use latkex_arith::secret::declassify;
use rand_core::TryCryptoRng;

use super::{AnyIdentity, AnyPublicIdentity, Fingerprint, Handshake};
use crate::model::ake::Caller;
use crate::model::random::Random;
use crate::{Error, SharedSecret};
pub use failure::Failure;
use frame::Kind;
pub use frame::{HEADER_BYTES, MAX_FRAME_BYTES};
pub use link::Link;
use link::{Channel, Side, State};

/// The context of every exchange. It ends in the frames' version; the exchange adds the protocol's name.
const CONTEXT: &[u8] = b"latkex agree 1";
/// The listener's nonce makes a key fresh even where the exchange can be replayed.
const NONCE_BYTES: usize = 32;

/// One identity, its peers, and the order in which their keys were installed.
pub struct Host {
    own: AnyIdentity,
    peers: Arc<BTreeMap<Fingerprint, AnyPublicIdentity>>,
    /// How many keys have been installed or revoked. An exchange notes this when it starts.
    clock: u64,
    /// The clock after each peer's latest key. Exchanges that started before that are dead.
    installed: BTreeMap<Fingerprint, u64>,
}

/// What to do about a frame.
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub struct Response {
    /// A confirmed key for the link's [peer](Link::peer). Install it before sending the frame.
    pub key: Option<SharedSecret>,
    /// The frame to send, unless it is empty.
    pub frame: Vec<u8>,
}

impl Host {
    /// A host with no peers.
    pub fn new(own: AnyIdentity) -> Self {
        Self {
            own,
            peers: Arc::default(),
            clock: 0,
            installed: BTreeMap::new(),
        }
    }

    /// Refuses a key of another protocol, this host's own, and one that it has already.
    pub fn add_peer(&mut self, peer: AnyPublicIdentity) -> Result<(), Error> {
        self.own.check_peer(&peer)?;
        if self.peers.contains_key(&peer.fingerprint()) {
            return Err(Error::Invalid {
                what: "peer's key",
                why: "it is listed twice",
            });
        }
        Arc::make_mut(&mut self.peers).insert(peer.fingerprint(), peer);
        Ok(())
    }

    /// Starts an exchange, giving its link and its first frame.
    pub fn dial(
        &self,
        peer: &Fingerprint,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Link, Vec<u8>), Failure> {
        let public = self.peers.get(peer).ok_or(Error::UnknownPeer)?;
        let handshake = self.own.call(public, CONTEXT, rng)?;
        let hello = frame::encode(self.own.entry(), Kind::Hello, &[handshake.message()]);
        let link = Link {
            state: State::Dialled(*peer, handshake),
            since: self.clock,
        };
        Ok((link, hello))
    }

    /// The size of the frame that starts with `header`: at most what this host's protocol can need.
    pub fn frame_bytes(&self, header: &[u8; HEADER_BYTES]) -> Result<usize, Failure> {
        frame::parse_header(self.own.entry(), header).map(|(_, body)| HEADER_BYTES + body)
    }

    /// Takes one whole frame. A failure closes the link, and changes nothing else.
    pub fn receive(
        &mut self,
        link: &mut Link,
        frame: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Response, Failure> {
        let state = mem::replace(&mut link.state, State::Closed);
        let (kind, body) = frame::parse(self.own.entry(), frame)?;
        let (state, response) = self.advance(state, &mut link.since, kind, body, &mut rng)?;
        link.state = state;
        Ok(response)
    }

    /// Whether `link` confirmed the key that its peer has now.
    pub fn is_current(&self, link: &Link) -> bool {
        link.peer()
            .is_some_and(|peer| self.check_fresh(&peer, link.since).is_ok())
    }

    /// Notes that the caller dropped the peer's key, which ends its link and its exchanges in flight.
    pub fn revoke(&mut self, peer: &Fingerprint) {
        self.clock += 1;
        self.installed.insert(*peer, self.clock);
    }

    /// The frame that tells a dialler that it failed. It proves nothing, and gives no reason.
    pub fn refusal(&self) -> Vec<u8> {
        frame::encode(self.own.entry(), Kind::Refuse, &[])
    }

    fn advance(
        &mut self,
        state: State,
        since: &mut u64,
        kind: Kind,
        body: &[u8],
        random: &mut dyn Random,
    ) -> Result<(State, Response), Failure> {
        let send = |frame| Response { key: None, frame };
        match (state, kind) {
            (State::Dialled(..) | State::Confirming(_), Kind::Refuse) => Err(Failure::Refused),
            (State::Listening, Kind::Hello) => {
                *since = self.clock;
                self.on_hello(body, random)
                    .map(|(state, reply)| (state, send(reply)))
            }
            (State::Dialled(peer, handshake), Kind::Reply) => {
                self.check_fresh(&peer, *since)?;
                let (channel, confirm) = self.on_reply(handshake, body, random)?;
                Ok((State::Confirming(channel), send(confirm)))
            }
            (State::Replied(channel), Kind::Confirm) => self.on_confirm(channel, since, body, 0),
            (State::Proving(handshake, nonce), Kind::Confirm) => {
                let third = frame::before_tag(body)?;
                let channel =
                    Channel::new(handshake.advance(third, random)?, &nonce, Side::Listener)?;
                self.on_confirm(channel, since, body, third.len())
            }
            (State::Confirming(mut channel), Kind::Acknowledge) => {
                channel.check(kind, body)?;
                self.install(channel, since, Vec::new())
            }
            (State::Confirmed(mut channel), Kind::Ping) => {
                channel.check(kind, body)?;
                self.check_fresh(&channel.peer, *since)?;
                let echo = match channel.side {
                    Side::Listener => channel.seal(Kind::Ping, &[]),
                    Side::Dialler => Vec::new(),
                };
                Ok((State::Confirmed(channel), send(echo)))
            }
            _ => Err(frame::invalid("it comes out of turn")),
        }
    }

    fn on_hello(&self, body: &[u8], random: &mut dyn Random) -> Result<(State, Vec<u8>), Failure> {
        let peers = Arc::clone(&self.peers);
        let caller = Caller::Introduced(Box::new(move |claimed| peers.get(claimed).cloned()));
        let handshake = self.own.accept_from(caller, CONTEXT, body, random)?;
        let mut nonce = *random.array::<NONCE_BYTES>()?;
        declassify(&mut nonce, "it is sent");
        let reply = [&nonce, handshake.message()].concat();
        if handshake.is_done() {
            let mut channel = Channel::new(handshake, &nonce, Side::Listener)?;
            let reply = channel.seal(Kind::Reply, &reply);
            Ok((State::Replied(channel), reply))
        } else {
            let reply = frame::encode(self.own.entry(), Kind::Reply, &[&reply]);
            Ok((State::Proving(handshake, nonce), reply))
        }
    }

    fn on_reply(
        &self,
        mut handshake: Handshake,
        body: &[u8],
        random: &mut dyn Random,
    ) -> Result<(Channel, Vec<u8>), Failure> {
        let (nonce, rest) = body.split_first_chunk().ok_or_else(frame::too_short)?;
        // With three passes the listener has no key yet, and the exchange's own MAC stands in.
        let tagged = self.own.entry().message_bytes().len() < 3;
        let mut second = if tagged {
            frame::before_tag(rest)?
        } else {
            rest
        };
        let mut third = Vec::new();
        if handshake.is_done() {
            // One pass: whatever follows the nonce must be the MAC.
            second = &[];
        } else {
            handshake = handshake.advance(second, random)?;
            third.extend_from_slice(handshake.message());
        }
        let mut channel = Channel::new(handshake, nonce, Side::Dialler)?;
        if tagged {
            channel.check(Kind::Reply, &rest[second.len()..])?;
        }
        let confirm = channel.seal(Kind::Confirm, &third);
        Ok((channel, confirm))
    }

    fn on_confirm(
        &mut self,
        mut channel: Channel,
        since: &mut u64,
        body: &[u8],
        tag_at: usize,
    ) -> Result<(State, Response), Failure> {
        channel.check(Kind::Confirm, &body[tag_at..])?;
        let acknowledge = channel.seal(Kind::Acknowledge, &[]);
        self.install(channel, since, acknowledge)
    }

    fn install(
        &mut self,
        mut channel: Channel,
        since: &mut u64,
        frame: Vec<u8>,
    ) -> Result<(State, Response), Failure> {
        self.check_fresh(&channel.peer, *since)?;
        self.revoke(&channel.peer);
        *since = self.clock;
        let key = channel.key.take();
        Ok((State::Confirmed(channel), Response { key, frame }))
    }

    fn check_fresh(&self, peer: &Fingerprint, since: u64) -> Result<(), Failure> {
        match self.installed.get(peer) {
            Some(&installed) if installed > since => Err(Failure::Superseded),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Host({:?}, {} peers)", self.own, self.peers.len())
    }
}
