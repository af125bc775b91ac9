//! A KEM's functions and parsed keys, without their types.

use alloc::sync::Arc;

use super::{KemCore, KeyPair};
use crate::model::Parsed;
use crate::{Result, SecretBytes};

/// The sizes and functions of a [`KemCore`]. Callers check the sizes.
pub(crate) struct KemFunctions {
    pub(super) seed_bytes: usize,
    pub(super) coin_bytes: usize,
    pub(super) public_bytes: usize,
    pub(super) secret_bytes: usize,
    pub(super) ciphertext_bytes: usize,
    pub(super) shared_bytes: usize,
    pub(super) derive: fn(&[u8]) -> Result<ErasedPair>,
    pub(super) parse_public: fn(&[u8]) -> Result<Arc<dyn ErasedPublic>>,
    pub(super) parse_secret: fn(&[u8]) -> Result<ErasedPair>,
    pub(super) decapsulate_unparsed: fn(&[u8], &[u8]) -> Result<SecretBytes>,
    pub(super) check_order: fn(&'static str, &[u8]) -> Result<()>,
}

pub(super) type ErasedPair = (Arc<dyn ErasedPublic>, Arc<dyn ErasedSecret>);

pub(super) trait ErasedPublic: Parsed {
    fn as_bytes(&self) -> &[u8];
    fn encapsulate(&self, coins: &[u8], ciphertext: &mut [u8]) -> Result<SecretBytes>;
}

pub(super) trait ErasedSecret: Parsed {
    fn to_bytes(&self) -> SecretBytes;
    fn decapsulate(&self, ciphertext: &[u8]) -> Result<SecretBytes>;
}

impl KemFunctions {
    pub(crate) const fn of<K: KemCore>() -> Self {
        Self {
            seed_bytes: K::SEED_BYTES,
            coin_bytes: K::COIN_BYTES,
            public_bytes: K::PUBLIC_BYTES,
            secret_bytes: K::SECRET_BYTES,
            ciphertext_bytes: K::CIPHERTEXT_BYTES,
            shared_bytes: K::KEY_BYTES,
            derive: |seed| K::derive(seed).map(erase::<K>),
            parse_public: |bytes| Ok(Arc::new(PublicOf::<K>(K::parse_public(bytes)?))),
            parse_secret: |bytes| K::parse_secret(bytes).map(erase::<K>),
            decapsulate_unparsed: K::decapsulate_unparsed,
            check_order: K::check_order,
        }
    }
}

/// The halves are apart, so that a public key does not keep its secret key alive.
fn erase<K: KemCore>((public, secret): KeyPair<K>) -> ErasedPair {
    let public = Arc::new(PublicOf::<K>(public));
    (public.clone(), Arc::new(SecretOf { public, secret }))
}

struct PublicOf<K: KemCore>(K::Public);

struct SecretOf<K: KemCore> {
    public: Arc<PublicOf<K>>,
    secret: K::Secret,
}

impl<K: KemCore> ErasedPublic for PublicOf<K> {
    fn as_bytes(&self) -> &[u8] {
        K::public_bytes(&self.0)
    }

    fn encapsulate(&self, coins: &[u8], ciphertext: &mut [u8]) -> Result<SecretBytes> {
        K::encapsulate(&self.0, coins, ciphertext)
    }
}

impl<K: KemCore> ErasedSecret for SecretOf<K> {
    fn to_bytes(&self) -> SecretBytes {
        K::secret_bytes(&self.public.0, &self.secret)
    }

    fn decapsulate(&self, ciphertext: &[u8]) -> Result<SecretBytes> {
        K::decapsulate(&self.public.0, &self.secret, ciphertext)
    }
}
