//! Signatures, which serve only as parts of Peikert's exchange.

pub(crate) mod ml_dsa;

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use crate::Result;
use crate::catalog::{Entry, Kind, Report, Round};
use crate::error::check_length;
use crate::exchange::Named;
use crate::kem::PUBLIC_KEY;
use crate::random::Random;

pub(crate) const ENTRIES: &[&Entry] = &[ml_dsa::MlDsa65::ENTRY, ml_dsa::MlDsa87::ENTRY];

/// The size of every signing key and identity key: each is kept as the seed that gives it.
pub(crate) const SEED_BYTES: usize = 32;

/// What a signature scheme supplies. `context` keeps one use of a key apart from another, and has
/// at most 255 bytes.
pub(crate) trait SignatureCore: 'static {
    type Public: Send + Sync;
    type Secret: Send + Sync;
    const PUBLIC_BYTES: usize;
    /// The most, if signatures vary in length.
    const SIGNATURE_BYTES: usize;

    /// The encoded public key, the parsed one, and the secret key.
    fn derive(seed: &[u8; SEED_BYTES]) -> (Vec<u8>, Self::Public, Self::Secret);
    fn parse_public_sized(bytes: &[u8]) -> Result<Self::Public>;
    fn sign(
        public: &Self::Public,
        secret: &Self::Secret,
        context: &[u8],
        message: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>>;
    /// `signature` may have any length. Only the exact bytes that `sign` gave are accepted.
    fn verify(public: &Self::Public, context: &[u8], message: &[u8], signature: &[u8]) -> bool;

    fn parse_public(bytes: &[u8]) -> Result<Self::Public> {
        check_length(PUBLIC_KEY, bytes, Self::PUBLIC_BYTES)?;
        Self::parse_public_sized(bytes)
    }
}

impl Entry {
    pub(crate) const fn signature<S: SignatureCore>(name: &'static str) -> Self {
        Self::new(
            name,
            Kind::Signature,
            const { &[S::SIGNATURE_BYTES] },
            &["keygen", "sign", "verify"],
            trial::<S>,
        )
        .with_key_sizes(S::PUBLIC_BYTES, SEED_BYTES)
        .retrying()
    }
}

fn trial<S: SignatureCore>(_: &mut dyn Random) -> Result<Round> {
    Ok(Box::new(|random, lap| {
        let (published, public, secret) = S::derive(&*random.array()?);
        lap();
        let signature = S::sign(&public, &secret, b"trial", b"message", random)?;
        lap();
        let agreed = S::verify(
            &S::parse_public(&published)?,
            b"trial",
            b"message",
            &signature,
        );
        lap();
        Ok(Report {
            agreed,
            message_bytes: vec![signature.len()],
        })
    }))
}
