//! An exchange chosen at run time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use super::{ExchangeCore, FIRST, REPLY};
use crate::model::Parsed;
use crate::model::error::check_length;
use crate::model::random::Random;
#[cfg(feature = "hazmat")]
use crate::model::replay::{GivenNoise, Transcript};
use crate::{Result, SecretBytes};

/// A message to send, and what its sender keeps.
type Sent<T> = Result<(Vec<u8>, T)>;

/// An [`Exchange`](crate::Exchange) chosen at run time, from
/// [`Entry::exchange`](crate::catalog::Entry::exchange).
///
/// It yields the scheme's raw secret, which for a TLS hybrid is only two secrets joined.
#[derive(Clone, Copy, Debug)]
pub struct AnyExchange {
    initiate: fn(&mut dyn Random) -> Sent<AnyInitiator>,
    check: fn(&[u8]) -> Result<()>,
    respond: fn(&[u8], &mut dyn Random) -> Sent<SecretBytes>,
    #[cfg(feature = "hazmat")]
    pub(crate) replay: fn(&GivenNoise) -> Result<Transcript>,
    first_bytes: usize,
    shared_bytes: usize,
}

impl AnyExchange {
    /// Makes the first message, and the secret that awaits the reply.
    pub fn initiate(
        &self,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, AnyInitiator)> {
        (self.initiate)(&mut rng)
    }

    /// Whether [`Self::respond`] would accept `first`.
    pub fn check(&self, first: &[u8]) -> Result<()> {
        check_length(FIRST, first, self.first_bytes)?;
        (self.check)(first)
    }

    /// Answers a first message, giving the reply and the shared secret.
    pub fn respond(
        &self,
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SecretBytes)> {
        check_length(FIRST, first, self.first_bytes)?;
        (self.respond)(first, &mut rng)
    }

    /// The size of the shared secret.
    pub const fn shared_bytes(&self) -> usize {
        self.shared_bytes
    }

    pub(crate) const fn of<E: ExchangeCore>() -> Self {
        Self {
            initiate: |random| {
                let (first, state) = E::initiate(random)?;
                Ok((first, AnyInitiator::of::<E>(state)))
            },
            check: E::check,
            respond: E::respond,
            #[cfg(feature = "hazmat")]
            replay: E::replay,
            first_bytes: E::MESSAGE_BYTES[0],
            shared_bytes: E::SHARED_BYTES,
        }
    }
}

/// The initiator's secret between the two messages. It cannot be cloned or saved.
pub struct AnyInitiator(Box<Finish>);

type Finish = dyn Fn(&[u8]) -> Result<SecretBytes> + Send + Sync + UnwindSafe + RefUnwindSafe;

impl AnyInitiator {
    /// The shared secret.
    pub fn finish(self, reply: &[u8]) -> Result<SecretBytes> {
        self.0(reply)
    }

    pub(crate) fn of<E: ExchangeCore>(state: E::State) -> Self {
        Self::new(E::MESSAGE_BYTES[1], move |reply| E::finish(&state, reply))
    }

    /// `finish` gets only a reply of `reply_bytes`.
    pub(crate) fn new(
        reply_bytes: usize,
        finish: impl Fn(&[u8]) -> Result<SecretBytes> + Parsed,
    ) -> Self {
        Self(Box::new(move |reply| {
            check_length(REPLY, reply, reply_bytes)?;
            finish(reply)
        }))
    }

    /// Sound only for a scheme that resists chosen ciphertexts.
    pub(crate) fn finish_and_keep(&self, reply: &[u8]) -> Result<SecretBytes> {
        self.0(reply)
    }
}

impl ZeroizeOnDrop for AnyInitiator {}

impl fmt::Debug for AnyInitiator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AnyInitiator")
    }
}
