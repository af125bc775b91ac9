//! Signatures, which serve only as parts of Peikert's exchange.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Parsed;
use super::parameters::Parameters;
use super::random::Random;
use crate::Result;

/// The size of every signing key and identity key: each is kept as the seed that gives it.
pub(crate) const SEED_BYTES: usize = 32;

/// What a signature scheme supplies. `context` keeps one use of a key apart from another, and has
/// at most 255 bytes.
pub(crate) trait SignatureCore: 'static {
    type Public: Parsed;
    type Secret: Parsed;
    const PUBLIC_BYTES: usize;
    /// The most, if signatures vary in length.
    const SIGNATURE_BYTES: usize;
    /// The problem of recovering a key.
    const PARAMETERS: Parameters;

    /// The encoded public key, the parsed one, and the secret key.
    fn derive(seed: &[u8; SEED_BYTES]) -> (Vec<u8>, Self::Public, Self::Secret);
    /// `bytes` has `PUBLIC_BYTES`.
    fn parse_public(bytes: &[u8]) -> Result<Self::Public>;
    fn sign(
        public: &Self::Public,
        secret: &Self::Secret,
        context: &[u8],
        message: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>>;
    /// `signature` may have any length. Only the exact bytes that `sign` gave are accepted.
    fn verify(public: &Self::Public, context: &[u8], message: &[u8], signature: &[u8]) -> bool;
}

/// A signature scheme chosen at run time, with an empty context.
#[derive(Clone, Copy)]
pub(crate) struct AnySignature {
    pub(crate) derive: fn(&[u8; SEED_BYTES]) -> KeyAndSigner,
    pub(crate) verify: Verifier,
}

/// Takes a public key that `derive` gave, a message and a signature.
type Verifier = fn(&[u8], &[u8], &[u8]) -> Result<bool>;
type KeyAndSigner = (Vec<u8>, Box<Signer>);
type Signer = dyn Fn(&[u8], &mut dyn Random) -> Result<Vec<u8>>;

impl AnySignature {
    pub(crate) const fn of<S: SignatureCore>() -> Self {
        Self {
            derive: |seed| {
                let (encoded, public, secret) = S::derive(seed);
                let sign = move |message: &[u8], random: &mut dyn Random| {
                    S::sign(&public, &secret, b"", message, random)
                };
                (encoded, Box::new(sign))
            },
            verify: |public, message, signature| {
                Ok(S::verify(
                    &S::parse_public(public)?,
                    b"",
                    message,
                    signature,
                ))
            },
        }
    }
}
