//! What a scheme supplies to be a [`Kem`](super::Kem).

use alloc::vec;
use alloc::vec::Vec;

use crate::model::Parsed;
use crate::model::exchange::ExchangeCore;
use crate::model::parameters::Parameters;
use crate::model::random::Random;
use crate::{Error, Result, SecretBytes};

pub(crate) const PUBLIC_KEY: &str = "public key";
pub(crate) const SECRET_KEY: &str = "secret key";
pub(crate) const CIPHERTEXT: &str = "ciphertext";
pub(crate) const HASH_MISMATCH: Error = Error::Invalid {
    what: SECRET_KEY,
    why: "its stored hash does not match its public key",
};

pub(crate) type KeyPair<K> = (<K as KemCore>::Public, <K as KemCore>::Secret);

/// Every string that these functions get has its size in the constants.
pub(crate) trait KemCore: 'static {
    type Public: Parsed;
    type Secret: Parsed;
    const SEED_BYTES: usize;
    const COIN_BYTES: usize;
    const PUBLIC_BYTES: usize;
    const SECRET_BYTES: usize;
    const CIPHERTEXT_BYTES: usize;
    const KEY_BYTES: usize;
    const PARAMETERS: Option<Parameters> = None;

    fn derive(seed: &[u8]) -> Result<KeyPair<Self>>;
    fn parse_public(bytes: &[u8]) -> Result<Self::Public>;
    fn parse_secret(bytes: &[u8]) -> Result<KeyPair<Self>>;
    fn public_bytes(public: &Self::Public) -> &[u8];
    fn secret_bytes(public: &Self::Public, secret: &Self::Secret) -> SecretBytes;
    /// Overwrites `ciphertext`, and returns the shared secret.
    fn encapsulate(
        public: &Self::Public,
        coins: &[u8],
        ciphertext: &mut [u8],
    ) -> Result<SecretBytes>;
    fn decapsulate(
        public: &Self::Public,
        secret: &Self::Secret,
        ciphertext: &[u8],
    ) -> Result<SecretBytes>;

    /// A scheme overrides this if it gains by parsing and decapsulating at once.
    fn decapsulate_unparsed(secret_key: &[u8], ciphertext: &[u8]) -> Result<SecretBytes> {
        let (public, secret) = Self::parse_secret(secret_key)?;
        Self::decapsulate(&public, &secret, ciphertext)
    }

    /// The same for deriving and decapsulating, which a hybrid does whenever it reads its key.
    fn decapsulate_from_seed(
        seed: &[u8],
        ciphertext: &[u8],
    ) -> Result<(Self::Public, SecretBytes)> {
        let (public, secret) = Self::derive(seed)?;
        let shared = Self::decapsulate(&public, &secret, ciphertext)?;
        Ok((public, shared))
    }

    /// Refuses a public key or a ciphertext whose curve half would add nothing to the secret.
    fn check_order(_what: &'static str, _bytes: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// A KEM is an exchange whose first message is a fresh public key.
impl<K: KemCore> ExchangeCore for K {
    type State = KeyPair<K>;
    const MESSAGE_BYTES: [usize; 2] = [K::PUBLIC_BYTES, K::CIPHERTEXT_BYTES];
    const SHARED_BYTES: usize = K::KEY_BYTES;
    const PARAMETERS: Option<Parameters> = <K as KemCore>::PARAMETERS;

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let pair = K::derive(random.bytes(K::SEED_BYTES)?.as_bytes())?;
        Ok((K::public_bytes(&pair.0).to_vec(), pair))
    }

    fn check(first: &[u8]) -> Result<()> {
        K::parse_public(first).map(drop)
    }

    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        let (public, mut reply) = (K::parse_public(first)?, vec![0; K::CIPHERTEXT_BYTES]);
        let shared = K::encapsulate(&public, random.bytes(K::COIN_BYTES)?.as_bytes(), &mut reply)?;
        Ok((reply, shared))
    }

    fn finish((public, secret): &Self::State, reply: &[u8]) -> Result<SecretBytes> {
        K::decapsulate(public, secret, reply)
    }
}
