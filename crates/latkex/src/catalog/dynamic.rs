//! Schemes chosen at run time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;

use crate::error::check_length;
use crate::exchange::ExchangeCore;
use crate::kem::KemCore;
use crate::random::Random;
use crate::{Result, SecretBytes};

/// A message to send, and what its sender keeps.
type Sent<T> = Result<(Vec<u8>, T)>;

/// An [`Exchange`](crate::Exchange) chosen at run time, from [`Entry::exchange`](super::Entry::exchange).
///
/// It yields the scheme's raw secret, which for a TLS hybrid is only two secrets joined.
#[derive(Clone, Copy, Debug)]
pub struct AnyExchange {
    start: fn(&mut dyn Random) -> Sent<AnyInitiator>,
    check: fn(&[u8]) -> Result<()>,
    answer: fn(&[u8], &mut dyn Random) -> Sent<SecretBytes>,
    shared_bytes: usize,
}

impl AnyExchange {
    /// Makes the first message, and the secret that awaits the reply.
    pub fn initiate(
        &self,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, AnyInitiator)> {
        (self.start)(&mut rng)
    }

    /// Whether [`Self::respond`] would accept `first`.
    pub fn check(&self, first: &[u8]) -> Result<()> {
        (self.check)(first)
    }

    /// Answers a first message, giving the reply and the shared secret.
    pub fn respond(
        &self,
        first: &[u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SecretBytes)> {
        (self.answer)(first, &mut rng)
    }

    /// The size of the shared secret.
    pub const fn shared_bytes(&self) -> usize {
        self.shared_bytes
    }

    pub(crate) const fn of<E: ExchangeCore>() -> Self {
        Self {
            start: |random| {
                let (first, state) = E::start(random)?;
                Ok((
                    first,
                    AnyInitiator(Box::new(|reply| E::complete(state, reply))),
                ))
            },
            check: E::check,
            answer: E::answer,
            shared_bytes: E::SHARED_BYTES,
        }
    }
}

/// The initiator's secret between the two messages. It cannot be cloned or saved.
pub struct AnyInitiator(Box<Finish>);

type Finish = dyn FnOnce(&[u8]) -> Result<SecretBytes> + Send + Sync;

impl AnyInitiator {
    /// The shared secret.
    pub fn finish(self, reply: &[u8]) -> Result<SecretBytes> {
        self.0(reply)
    }
}

impl fmt::Debug for AnyInitiator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AnyInitiator")
    }
}

/// A KEM's deterministic algorithms, from bytes to bytes, with every check.
#[derive(Clone, Copy)]
pub(crate) struct KemFunctions {
    pub(crate) seed_bytes: usize,
    pub(crate) coin_bytes: usize,
    /// A seed to the public and secret keys.
    pub(crate) derive: fn(&[u8]) -> Sent<SecretBytes>,
    pub(crate) check_public: fn(&[u8]) -> Result<()>,
    /// A secret key to its public key.
    pub(crate) public_of: fn(&[u8]) -> Result<Vec<u8>>,
    /// A public key and coins to the ciphertext and shared secret.
    pub(crate) encapsulate: fn(&[u8], &[u8]) -> Sent<SecretBytes>,
    /// A secret key and a ciphertext to the shared secret.
    pub(crate) decapsulate: fn(&[u8], &[u8]) -> Result<SecretBytes>,
}

impl KemFunctions {
    pub(crate) const fn of<K: KemCore>() -> Self {
        Self {
            seed_bytes: K::SEED_BYTES,
            coin_bytes: K::COIN_BYTES,
            derive: |seed| {
                let (public, secret) = K::derive(seed)?;
                Ok((
                    K::public_bytes(&public).to_vec(),
                    K::secret_bytes(&public, &secret),
                ))
            },
            check_public: |bytes| K::parse_public(bytes).map(drop),
            public_of: |bytes| Ok(K::public_bytes(&K::parse_secret(bytes)?.0).to_vec()),
            encapsulate: |bytes, coins| {
                check_length("coin string", coins, K::COIN_BYTES)?;
                Ok(K::encapsulate_sized(&K::parse_public(bytes)?, coins))
            },
            decapsulate: K::decapsulate_unparsed,
        }
    }
}
