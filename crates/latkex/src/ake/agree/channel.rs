//! The keys of a finished exchange, and the MACs on its frames.

use alloc::vec::Vec;

use latkex_arith::secret::{Wiped, declassify};

use super::frame::{self, Kind, NONCE_BYTES};
use crate::ake::{Fingerprint, Handshake};
use crate::catalog::Entry;
use crate::model::ake::{TAG_BYTES, check_tag};
use crate::model::error::sized;
use crate::model::hash::labelled;
use crate::{Result, SecretBytes, SharedSecret};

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
