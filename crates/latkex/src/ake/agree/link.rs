//! One connection's state, and the MACs on its frames.

use alloc::vec::Vec;
use core::fmt;

use latkex_arith::secret::{Wiped, declassify};

use super::NONCE_BYTES;
use super::frame::{self, Kind};
use crate::ake::{Fingerprint, Handshake};
use crate::catalog::Entry;
use crate::model::ake::{TAG_BYTES, check_tag};
use crate::model::error::sized;
use crate::model::hash::labelled;
use crate::{Result, SecretBytes, SharedSecret};

/// One connection, which carries one exchange and then pings. It belongs to one [`Host`](super::Host).
pub struct Link {
    pub(super) state: State,
    /// The host's clock when the exchange began, and later when its key was installed.
    pub(super) since: u64,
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
            State::Confirmed(channel) => Some(channel.peer),
            _ => None,
        }
    }

    /// A frame that the listener answers for as long as it holds this link's key. Only a dialler
    /// whose key is confirmed has one.
    pub fn ping(&mut self) -> Option<Vec<u8>> {
        match &mut self.state {
            State::Confirmed(channel) if channel.side == Side::Dialler => {
                Some(channel.seal(Kind::Ping, &[]))
            }
            _ => None,
        }
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Link").field(&self.peer()).finish()
    }
}

pub(super) enum State {
    /// The dialler awaits the reply.
    Dialled(Fingerprint, Handshake),
    /// The dialler awaits the acknowledgement.
    Confirming(Channel),
    Listening,
    /// The listener has the key, and awaits the confirmation.
    Replied(Channel),
    /// The listener awaits a confirmation that holds the exchange's third message.
    Proving(Handshake, [u8; NONCE_BYTES]),
    Confirmed(Channel),
    Closed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Dialler,
    Listener,
}

/// The keys that come of a finished exchange.
pub(super) struct Channel {
    pub(super) peer: Fingerprint,
    pub(super) side: Side,
    /// The output, until it is installed.
    pub(super) key: Option<SharedSecret>,
    protocol: &'static Entry,
    mac_key: Wiped<u8, 32>,
    /// How many MACs each side has made, so that none serves twice.
    counts: [u64; 2],
}

impl Channel {
    pub(super) fn new(handshake: Handshake, nonce: &[u8; NONCE_BYTES], side: Side) -> Result<Self> {
        let (peer, secret) = handshake.outcome()?;
        let derive = |label| labelled(label, &[secret.as_bytes(), nonce]);
        Ok(Self {
            peer: peer.fingerprint(),
            side,
            key: Some(SharedSecret(SecretBytes::joined(&[&*derive("agree-key")]))),
            protocol: peer.entry(),
            mac_key: derive("agree-mac"),
            counts: [0; 2],
        })
    }

    /// A frame of `message`, which the keys already depend on, and this side's next MAC.
    pub(super) fn seal(&mut self, kind: Kind, message: &[u8]) -> Vec<u8> {
        let mut tag = self.next_tag(self.side, kind);
        declassify(&mut *tag, "it is sent");
        frame::encode(self.protocol, kind, &[message, &*tag])
    }

    pub(super) fn check(&mut self, kind: Kind, tag: &[u8]) -> Result<()> {
        let sender = match self.side {
            Side::Dialler => Side::Listener,
            Side::Listener => Side::Dialler,
        };
        check_tag(&self.next_tag(sender, kind), sized("MAC", tag)?)
    }

    fn next_tag(&mut self, sender: Side, kind: Kind) -> Wiped<u8, TAG_BYTES> {
        let label = match sender {
            Side::Dialler => "agree-dialler",
            Side::Listener => "agree-listener",
        };
        let count = self.counts[sender as usize].to_be_bytes();
        self.counts[sender as usize] += 1;
        labelled(label, &[&*self.mac_key, &[kind as u8], &count])
    }
}
