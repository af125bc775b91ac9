//! Calls under one identity, kept in order.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::{fmt, mem};

use rand_core::TryCryptoRng;

use super::call::{Call, Response};
use super::failure::Failure;
use super::frame::{self, HEADER_BYTES};
use crate::Error;
use crate::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint};

/// One identity, its peers, and the order in which their keys were installed.
pub struct Host {
    own: AnyIdentity,
    peers: Arc<BTreeMap<Fingerprint, AnyPublicIdentity>>,
    /// How many keys have been installed or revoked. An exchange notes this when it starts.
    clock: u64,
    /// The clock after each peer's latest key. Exchanges that started before that are dead.
    installed: BTreeMap<Fingerprint, u64>,
}

/// One connection, which carries one exchange and then pings. It belongs to one [`Host`].
pub struct Link {
    state: State,
    /// The host's clock when the exchange began, and later when its key was installed.
    since: u64,
}

enum State {
    Listening,
    /// With the peer, if this host dialled it.
    Open(Box<Call>, Option<Fingerprint>),
    Closed,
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
        let (call, hello) = Call::dial(&self.own, public, rng)?;
        let link = Link {
            state: State::Open(call.into(), Some(*peer)),
            since: self.clock,
        };
        Ok((link, hello))
    }

    /// The size of the frame that starts with `header`: at most what this host's protocol can need.
    pub fn frame_bytes(&self, header: &[u8; HEADER_BYTES]) -> Result<usize, Failure> {
        Call::frame_bytes(self.own.entry(), header)
    }

    /// Takes one whole frame. A failure closes the link, and changes nothing else.
    pub fn receive(
        &mut self,
        link: &mut Link,
        frame: &[u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Response, Failure> {
        match mem::replace(&mut link.state, State::Closed) {
            State::Listening => {
                let peers = Arc::clone(&self.peers);
                let lookup = move |claimed: &Fingerprint| peers.get(claimed).cloned();
                let (call, frame) = Call::answer(&self.own, lookup, frame, rng)?;
                (link.state, link.since) = (State::Open(call.into(), None), self.clock);
                Ok(Response { key: None, frame })
            }
            State::Open(mut call, dialled) => {
                let response = call.receive(frame, rng)?;
                if let Some(peer) = dialled.or(call.peer()) {
                    self.check_fresh(&peer, link.since)?;
                    if response.key.is_some() {
                        self.revoke(&peer);
                        link.since = self.clock;
                    }
                }
                link.state = State::Open(call, dialled);
                Ok(response)
            }
            State::Closed => frame::parse(self.own.entry(), frame).and(Err(frame::out_of_turn())),
        }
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
        Call::refusal(self.own.entry())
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

impl Link {
    /// The link of a connection that has just been accepted.
    pub fn listening() -> Self {
        Self {
            state: State::Listening,
            since: 0,
        }
    }

    /// Who is at the other end, once the key is confirmed.
    pub fn peer(&self) -> Option<Fingerprint> {
        match &self.state {
            State::Open(call, _) => call.peer(),
            _ => None,
        }
    }

    /// A frame that the listener answers for as long as it holds this link's key. Only a dialler
    /// whose key is confirmed has one.
    pub fn ping(&mut self) -> Option<Vec<u8>> {
        match &mut self.state {
            State::Open(call, _) => call.ping(),
            _ => None,
        }
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Link").field(&self.peer()).finish()
    }
}
