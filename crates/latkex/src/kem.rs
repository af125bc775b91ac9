//! Key encapsulation with reusable keys.

use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;

use crate::error::check_length;
use crate::exchange::{ExchangeCore, Named};
use crate::random::Random;
use crate::{Exchange, Result, SecretBytes, SharedSecret};

/// A scheme that resists chosen ciphertexts, so that a key may be kept and used many times. Only
/// this crate implements it. The [crate's front page](crate) has an example.
///
/// A one-time scheme is not a `Kem`:
///
/// ```compile_fail,E0277
/// let key = <latkex::EFrodoKem640Aes as latkex::Kem>::generate();
/// ```
#[expect(private_bounds, reason = "seals the trait")]
pub trait Kem: Exchange<Shared = SharedSecret> + Named<Core: KemCore> {
    /// The size of the seed that [`Kem::from_seed`] takes.
    const SEED_BYTES: usize = <Self::Core as KemCore>::SEED_BYTES;

    /// Makes a key.
    #[cfg(feature = "getrandom")]
    fn generate() -> Result<SecretKey<Self>> {
        Self::generate_with_rng(&mut getrandom::SysRng)
    }

    /// `generate` with the caller's generator.
    fn generate_with_rng(mut rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<SecretKey<Self>> {
        let random: &mut dyn Random = &mut rng;
        Self::from_seed(random.bytes(Self::SEED_BYTES)?.as_bytes())
    }

    /// The key for a secret, uniformly random seed: `d ‖ z` for ML-KEM, `s ‖ seedSE ‖ z` for FrodoKEM.
    fn from_seed(seed: &[u8]) -> Result<SecretKey<Self>> {
        let (public, secret) = Self::Core::derive(seed)?;
        Ok(SecretKey {
            public: PublicKey(public),
            secret,
            seed: Some(SecretBytes::joined(&[seed])),
        })
    }

    /// [`SecretKey::from_bytes`] and [`SecretKey::decapsulate`] in one call, with the same checks.
    /// For a key that is read to be used once, this is a little faster.
    fn decapsulate(secret_key: &[u8], ciphertext: &[u8]) -> Result<SharedSecret> {
        Self::Core::decapsulate_unparsed(secret_key, ciphertext).map(SharedSecret)
    }
}

/// A checked public key. It keeps what parsing computed, so using it again is faster.
pub struct PublicKey<K: Kem>(pub(crate) <K::Core as KemCore>::Public);

impl<K: Kem> PublicKey<K> {
    /// Reads the raw key, with the checks of its standard.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        K::Core::parse_public(bytes).map(Self)
    }

    /// The raw key.
    pub fn as_bytes(&self) -> &[u8] {
        K::Core::public_bytes(&self.0)
    }

    /// Makes a fresh secret, and the ciphertext that gives it to the key's owner.
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(&self) -> Result<(Vec<u8>, SharedSecret)> {
        self.encapsulate_with_rng(&mut getrandom::SysRng)
    }

    /// `encapsulate` with the caller's generator.
    pub fn encapsulate_with_rng(
        &self,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SharedSecret)> {
        K::Core::encapsulate_freshly(&self.0, &mut rng)
            .map(|(ciphertext, shared)| (ciphertext, SharedSecret(shared)))
    }
}

impl<K: Kem> Clone for PublicKey<K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: Kem> PartialEq for PublicKey<K> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<K: Kem> Eq for PublicKey<K> {}

impl<K: Kem> fmt::Debug for PublicKey<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({})", K::ENTRY.name())
    }
}

/// A secret key, with its public key. It is wiped on drop.
pub struct SecretKey<K: Kem> {
    public: PublicKey<K>,
    secret: <K::Core as KemCore>::Secret,
    seed: Option<SecretBytes>,
}

impl<K: Kem> SecretKey<K> {
    /// Reads the raw key that its standard calls `dk`, and checks the hash that it holds.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (public, secret) = K::Core::parse_secret(bytes)?;
        Ok(Self {
            public: PublicKey(public),
            secret,
            seed: None,
        })
    }

    /// The raw key.
    pub fn to_bytes(&self) -> SecretBytes {
        K::Core::secret_bytes(&self.public.0, &self.secret)
    }

    /// The seed that gives this key, unless it was read with [`Self::from_bytes`].
    pub fn seed(&self) -> Option<&SecretBytes> {
        self.seed.as_ref()
    }

    /// The key to publish.
    pub fn public_key(&self) -> &PublicKey<K> {
        &self.public
    }

    /// The secret in `ciphertext`. An altered one gives an unrelated secret, not an error.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
        K::Core::decapsulate(&self.public.0, &self.secret, ciphertext).map(SharedSecret)
    }
}

impl<K: Kem> fmt::Debug for SecretKey<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SecretKey({})", K::ENTRY.name())
    }
}

pub(crate) type KeyPair<K> = (<K as KemCore>::Public, <K as KemCore>::Secret);

/// What a scheme supplies to be a [`Kem`]. The `_sized` functions may rely on the length of their
/// input; callers use the ones that check it.
pub(crate) trait KemCore: 'static {
    type Public: Clone + Send + Sync;
    type Secret: Send + Sync;
    const SEED_BYTES: usize;
    const COIN_BYTES: usize;
    const PUBLIC_BYTES: usize;
    const SECRET_BYTES: usize;
    const CIPHERTEXT_BYTES: usize;
    const KEY_BYTES: usize;

    fn derive_sized(seed: &[u8]) -> KeyPair<Self>;
    fn parse_public_sized(bytes: &[u8]) -> Result<Self::Public>;
    fn parse_secret_sized(bytes: &[u8]) -> Result<KeyPair<Self>>;
    fn public_bytes(public: &Self::Public) -> &[u8];
    fn secret_bytes(public: &Self::Public, secret: &Self::Secret) -> SecretBytes;
    fn encapsulate_sized(public: &Self::Public, coins: &[u8]) -> (Vec<u8>, SecretBytes);
    fn decapsulate_sized(
        public: &Self::Public,
        secret: &Self::Secret,
        ciphertext: &[u8],
    ) -> Result<SecretBytes>;

    /// A scheme overrides this if it gains by doing both at once.
    fn decapsulate_unparsed_sized(secret_key: &[u8], ciphertext: &[u8]) -> Result<SecretBytes> {
        let (public, secret) = Self::parse_secret_sized(secret_key)?;
        Self::decapsulate_sized(&public, &secret, ciphertext)
    }

    fn decapsulate_unparsed(secret_key: &[u8], ciphertext: &[u8]) -> Result<SecretBytes> {
        check_length(SECRET_KEY, secret_key, Self::SECRET_BYTES)?;
        check_length(CIPHERTEXT, ciphertext, Self::CIPHERTEXT_BYTES)?;
        Self::decapsulate_unparsed_sized(secret_key, ciphertext)
    }

    fn derive(seed: &[u8]) -> Result<KeyPair<Self>> {
        check_length("seed", seed, Self::SEED_BYTES)?;
        Ok(Self::derive_sized(seed))
    }

    fn derive_freshly(random: &mut dyn Random) -> Result<KeyPair<Self>> {
        Ok(Self::derive_sized(
            random.bytes(Self::SEED_BYTES)?.as_bytes(),
        ))
    }

    fn parse_public(bytes: &[u8]) -> Result<Self::Public> {
        check_length(PUBLIC_KEY, bytes, Self::PUBLIC_BYTES)?;
        Self::parse_public_sized(bytes)
    }

    fn parse_secret(bytes: &[u8]) -> Result<KeyPair<Self>> {
        check_length(SECRET_KEY, bytes, Self::SECRET_BYTES)?;
        Self::parse_secret_sized(bytes)
    }

    fn encapsulate_freshly(
        public: &Self::Public,
        random: &mut dyn Random,
    ) -> Result<(Vec<u8>, SecretBytes)> {
        Ok(Self::encapsulate_sized(
            public,
            random.bytes(Self::COIN_BYTES)?.as_bytes(),
        ))
    }

    fn decapsulate(
        public: &Self::Public,
        secret: &Self::Secret,
        ciphertext: &[u8],
    ) -> Result<SecretBytes> {
        check_length(CIPHERTEXT, ciphertext, Self::CIPHERTEXT_BYTES)?;
        Self::decapsulate_sized(public, secret, ciphertext)
    }
}

pub(crate) const PUBLIC_KEY: &str = "public key";
pub(crate) const SECRET_KEY: &str = "secret key";
pub(crate) const CIPHERTEXT: &str = "ciphertext";
pub(crate) const HASH_MISMATCH: crate::Error = crate::Error::Invalid {
    what: SECRET_KEY,
    why: "its stored hash does not match its public key",
};

impl<K: KemCore> ExchangeCore for K {
    type State = KeyPair<K>;
    const MESSAGE_BYTES: [usize; 2] = [K::PUBLIC_BYTES, K::CIPHERTEXT_BYTES];
    const SHARED_BYTES: usize = K::KEY_BYTES;

    fn start(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let pair = K::derive_freshly(random)?;
        Ok((K::public_bytes(&pair.0).to_vec(), pair))
    }

    fn check_sized(first: &[u8]) -> Result<()> {
        K::parse_public_sized(first).map(drop)
    }

    fn answer_sized(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        K::encapsulate_freshly(&K::parse_public_sized(first)?, random)
    }

    fn complete_sized((public, secret): Self::State, reply: &[u8]) -> Result<SecretBytes> {
        K::decapsulate_sized(&public, &secret, reply)
    }
}
