//! One party's side of an exchange that is under way.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;
use sync_wrapper::SyncWrapper;
use zeroize::ZeroizeOnDrop;

use super::AnyPublicIdentity;
use crate::model::random::Random;
use crate::{Error, Result, SecretBytes, SharedSecret};

/// One party's side of an exchange. It cannot be cloned or saved.
///
/// Send its [`message`](Self::message) unless that is empty. Then [`finish`](Self::finish) if it
/// [`is_done`](Self::is_done), or else give the peer's answer to [`step_with_rng`](Self::step_with_rng).
#[must_use]
pub struct Handshake {
    message: Vec<u8>,
    state: State,
}

enum State {
    /// The step may hold a lookup that is not `Sync`, and is reached only by value.
    Waiting(SyncWrapper<Box<Next>>),
    Done {
        peer: AnyPublicIdentity,
        confirmed: bool,
        key: SharedSecret,
    },
}

type Next = dyn FnOnce(&[u8], &mut dyn Random) -> Result<Handshake> + Send;

impl Handshake {
    /// What to send now. It is empty when the peer had the last word.
    pub fn message(&self) -> &[u8] {
        &self.message
    }

    /// Whether the key is ready. That does not say that anyone else has it.
    pub fn is_done(&self) -> bool {
        self.claimed_peer().is_some()
    }

    /// The only other party who can have the key, once it is ready.
    ///
    /// Under FSXY and ZZDSD anyone can have sent the messages, and then nobody else has the key.
    /// Grant nothing until the peer has used it, as [`agree`](crate::ake::agree) makes it do.
    pub fn claimed_peer(&self) -> Option<&AnyPublicIdentity> {
        match &self.state {
            State::Waiting(_) => None,
            State::Done { peer, .. } => Some(peer),
        }
    }

    /// The peer, once it has proved that it took part in this exchange. Only Peikert's exchange
    /// has that proof: under FSXY and ZZDSD this is always `None`.
    pub fn confirmed_peer(&self) -> Option<&AnyPublicIdentity> {
        match &self.state {
            State::Done {
                peer,
                confirmed: true,
                ..
            } => Some(peer),
            _ => None,
        }
    }

    /// The same as [`Self::claimed_peer`].
    #[deprecated(note = "it may be only a claim: use `confirmed_peer` or `claimed_peer`")]
    pub fn peer(&self) -> Option<&AnyPublicIdentity> {
        self.claimed_peer()
    }

    /// Takes the peer's next message. An error ends the exchange.
    #[cfg(feature = "getrandom")]
    pub fn step(self, message: &[u8]) -> Result<Self> {
        self.step_with_rng(message, &mut getrandom::SysRng)
    }

    /// `step` with the caller's generator.
    pub fn step_with_rng(
        self,
        message: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self> {
        self.advance(message, &mut rng)
    }

    /// The 32-byte key.
    pub fn finish(self) -> Result<SharedSecret> {
        self.outcome().map(|(_, key)| key)
    }

    pub(crate) fn outcome(self) -> Result<(AnyPublicIdentity, SharedSecret)> {
        match self.state {
            State::Waiting(_) => Err(out_of_turn("it still awaits a message")),
            State::Done { peer, key, .. } => Ok((peer, key)),
        }
    }

    /// Sends `message`, and gives the peer's answer, of any length, to `next`.
    pub(crate) fn waiting(
        message: Vec<u8>,
        next: impl FnOnce(&[u8], &mut dyn Random) -> Result<Self> + Send + 'static,
    ) -> Self {
        Self {
            message,
            state: State::Waiting(SyncWrapper::new(Box::new(next))),
        }
    }

    /// Sends `message`, which may be empty, and holds a key that only `peer` can share.
    pub(crate) fn done(message: Vec<u8>, peer: &AnyPublicIdentity, key: &[u8; 32]) -> Self {
        let state = State::Done {
            peer: peer.clone(),
            confirmed: false,
            key: SharedSecret(SecretBytes::joined(&[key])),
        };
        Self { message, state }
    }

    /// Notes that the peer's signature and MAC have verified.
    pub(crate) fn confirmed(mut self) -> Self {
        if let State::Done { confirmed, .. } = &mut self.state {
            *confirmed = true;
        }
        self
    }

    pub(crate) fn advance(self, message: &[u8], random: &mut dyn Random) -> Result<Self> {
        match self.state {
            State::Waiting(next) => next.into_inner()(message, random),
            State::Done { .. } => Err(out_of_turn("it is done, and takes no more messages")),
        }
    }
}

impl ZeroizeOnDrop for Handshake {}

impl fmt::Debug for Handshake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.is_done() { "done" } else { "waiting" };
        write!(f, "Handshake({state})")
    }
}

fn out_of_turn(why: &'static str) -> Error {
    Error::Invalid {
        what: "use of the handshake",
        why,
    }
}
