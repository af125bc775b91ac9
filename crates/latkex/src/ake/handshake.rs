//! One party's side of an exchange that is under way.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;

use super::AnyPublicIdentity;
use crate::random::Random;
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
    Waiting(Box<Next>),
    Done(AnyPublicIdentity, SharedSecret),
}

type Next = dyn FnOnce(&[u8], &mut dyn Random) -> Result<Handshake> + Send;

impl Handshake {
    /// What to send now. It is empty when the peer had the last word.
    pub fn message(&self) -> &[u8] {
        &self.message
    }

    /// Whether the key is ready.
    pub fn is_done(&self) -> bool {
        self.peer().is_some()
    }

    /// Whom the key is shared with, once it is ready.
    pub fn peer(&self) -> Option<&AnyPublicIdentity> {
        match &self.state {
            State::Waiting(_) => None,
            State::Done(peer, _) => Some(peer),
        }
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

    pub(super) fn outcome(self) -> Result<(AnyPublicIdentity, SharedSecret)> {
        match self.state {
            State::Waiting(_) => Err(out_of_turn("it still awaits a message")),
            State::Done(peer, key) => Ok((peer, key)),
        }
    }

    /// Sends `message`, and gives the peer's answer, of any length, to `next`.
    pub(crate) fn waiting(
        message: Vec<u8>,
        next: impl FnOnce(&[u8], &mut dyn Random) -> Result<Self> + Send + 'static,
    ) -> Self {
        Self {
            message,
            state: State::Waiting(Box::new(next)),
        }
    }

    /// Sends `message`, which may be empty, and holds the key.
    pub(crate) fn done(message: Vec<u8>, peer: &AnyPublicIdentity, key: &[u8; 32]) -> Self {
        Self {
            message,
            state: State::Done(peer.clone(), SharedSecret(SecretBytes::joined(&[key]))),
        }
    }

    pub(super) fn advance(self, message: &[u8], random: &mut dyn Random) -> Result<Self> {
        match self.state {
            State::Waiting(next) => next(message, random),
            State::Done(..) => Err(out_of_turn("it is done, and takes no more messages")),
        }
    }
}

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
