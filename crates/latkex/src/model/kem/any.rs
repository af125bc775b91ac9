//! A KEM chosen at run time, and its keys, which are parsed once and used many times.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use super::erased::{ErasedPair, ErasedPublic, ErasedSecret, KemFunctions};
use super::{CIPHERTEXT, PUBLIC_KEY, SECRET_KEY};
use crate::model::entry::Entry;
use crate::model::error::check_length;
use crate::model::fingerprint::Fingerprint;
use crate::model::random::Random;
use crate::{Result, SecretBytes, SharedSecret};

/// A [`Kem`](crate::Kem) chosen at run time, from [`Entry::kem`].
///
/// ```
/// use latkex::catalog;
/// # let rng = &mut getrandom::SysRng;
///
/// let kem = catalog::find(catalog::standard(), "x-wing")?.kem().ok_or("not a KEM")?;
/// let alice = kem.generate(rng)?;
///
/// let published = kem.public_key_from_bytes(alice.public_key().as_bytes())?;
/// let (ciphertext, bobs_secret) = published.encapsulate(rng)?;
///
/// assert_eq!(alice.decapsulate(&ciphertext)?, bobs_secret);
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct AnyKem {
    entry: &'static Entry,
    functions: &'static KemFunctions,
}

impl AnyKem {
    /// Its name, key sizes and warning.
    pub const fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// The size of the seed that [`Self::secret_key_from_seed`] takes.
    pub const fn seed_bytes(&self) -> usize {
        self.functions.seed_bytes
    }

    /// The size of a ciphertext.
    pub const fn ciphertext_bytes(&self) -> usize {
        self.functions.ciphertext_bytes
    }

    /// The size of the shared secret.
    pub const fn shared_bytes(&self) -> usize {
        self.functions.shared_bytes
    }

    /// Makes a key.
    pub fn generate(&self, mut rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<AnySecretKey> {
        self.derive((&mut rng as &mut dyn Random).bytes(self.seed_bytes())?)
    }

    /// The key for a secret, uniformly random seed.
    pub fn secret_key_from_seed(&self, seed: &[u8]) -> Result<AnySecretKey> {
        check_length("seed", seed, self.seed_bytes())?;
        self.derive(SecretBytes::joined(&[seed]))
    }

    /// Reads the raw key that its standard calls `dk`, and checks the hash that it holds.
    pub fn secret_key_from_bytes(&self, bytes: &[u8]) -> Result<AnySecretKey> {
        check_length(SECRET_KEY, bytes, self.functions.secret_bytes)?;
        Ok(self.secret_key((self.functions.parse_secret)(bytes)?, None))
    }

    /// Reads a raw public key, with the checks of its standard.
    pub fn public_key_from_bytes(&self, bytes: &[u8]) -> Result<AnyPublicKey> {
        check_length(PUBLIC_KEY, bytes, self.functions.public_bytes)?;
        let parsed = (self.functions.parse_public)(bytes)?;
        Ok(AnyPublicKey { kem: *self, parsed })
    }

    /// [`Self::secret_key_from_bytes`] and [`AnySecretKey::decapsulate`] in one call, with the same
    /// checks. For a key that is read to be used once, this is a little faster.
    pub fn decapsulate(&self, secret_key: &[u8], ciphertext: &[u8]) -> Result<SharedSecret> {
        check_length(SECRET_KEY, secret_key, self.functions.secret_bytes)?;
        check_length(CIPHERTEXT, ciphertext, self.ciphertext_bytes())?;
        (self.functions.decapsulate_unparsed)(secret_key, ciphertext).map(SharedSecret)
    }

    pub(crate) const fn new(entry: &'static Entry, functions: &'static KemFunctions) -> Self {
        Self { entry, functions }
    }

    pub(crate) const fn coin_bytes(&self) -> usize {
        self.functions.coin_bytes
    }

    /// Refuses a public key or a ciphertext whose X25519 point would give zero. X-Wing allows
    /// those, and HPKE does not.
    #[cfg_attr(
        not(feature = "hpke"),
        allow(dead_code, reason = "only HPKE refuses them")
    )]
    pub(crate) fn check_order(&self, what: &'static str, bytes: &[u8]) -> Result<()> {
        (self.functions.check_order)(what, bytes)
    }

    fn derive(&self, seed: SecretBytes) -> Result<AnySecretKey> {
        Ok(self.secret_key((self.functions.derive)(seed.as_bytes())?, Some(seed)))
    }

    fn secret_key(&self, (parsed, secret): ErasedPair, seed: Option<SecretBytes>) -> AnySecretKey {
        AnySecretKey {
            public: AnyPublicKey { kem: *self, parsed },
            parsed: secret,
            seed,
        }
    }
}

impl fmt::Debug for AnyKem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyKem({})", self.entry.name())
    }
}

/// A [`PublicKey`](crate::PublicKey) whose KEM is chosen at run time. Clones share the key.
#[derive(Clone)]
pub struct AnyPublicKey {
    kem: AnyKem,
    parsed: Arc<dyn ErasedPublic>,
}

impl AnyPublicKey {
    /// Its KEM.
    pub fn kem(&self) -> AnyKem {
        self.kem
    }

    /// Its KEM's name, sizes and warning.
    pub fn entry(&self) -> &'static Entry {
        self.kem.entry
    }

    /// The raw key.
    pub fn as_bytes(&self) -> &[u8] {
        self.parsed.as_bytes()
    }

    /// The hash by which people know the key.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.entry(), self.as_bytes())
    }

    /// Makes a fresh secret, and the ciphertext that gives it to the key's owner.
    pub fn encapsulate(
        &self,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SharedSecret)> {
        let mut ciphertext = vec![0; self.kem.ciphertext_bytes()];
        let shared = self.encapsulate_into(&mut ciphertext, rng)?;
        Ok((ciphertext, shared))
    }

    /// The same into the caller's buffer, which must have the size of a ciphertext.
    pub fn encapsulate_into(
        &self,
        ciphertext: &mut [u8],
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<SharedSecret> {
        let coins = (&mut rng as &mut dyn Random).bytes(self.kem.coin_bytes())?;
        self.encapsulate_with_coins(coins.as_bytes(), ciphertext)
    }

    pub(crate) fn encapsulate_with_coins(
        &self,
        coins: &[u8],
        ciphertext: &mut [u8],
    ) -> Result<SharedSecret> {
        check_length("coin string", coins, self.kem.coin_bytes())?;
        check_length("ciphertext buffer", ciphertext, self.kem.ciphertext_bytes())?;
        self.parsed.encapsulate(coins, ciphertext).map(SharedSecret)
    }
}

impl AsRef<[u8]> for AnyPublicKey {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq for AnyPublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.entry() == other.entry() && self.as_bytes() == other.as_bytes()
    }
}

impl Eq for AnyPublicKey {}

impl Hash for AnyPublicKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl fmt::Debug for AnyPublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({})", self.entry().name())
    }
}

/// A [`SecretKey`](crate::SecretKey) whose KEM is chosen at run time. Clones share the key, and the
/// last one wipes it.
#[derive(Clone)]
pub struct AnySecretKey {
    public: AnyPublicKey,
    parsed: Arc<dyn ErasedSecret>,
    seed: Option<SecretBytes>,
}

impl AnySecretKey {
    /// Its KEM's name, sizes and warning.
    pub fn entry(&self) -> &'static Entry {
        self.public.entry()
    }

    /// The raw key.
    pub fn to_bytes(&self) -> SecretBytes {
        self.parsed.to_bytes()
    }

    /// The seed that gives this key, unless it was read from its raw bytes.
    pub fn seed(&self) -> Option<&SecretBytes> {
        self.seed.as_ref()
    }

    /// The key to publish.
    pub fn public_key(&self) -> &AnyPublicKey {
        &self.public
    }

    /// The fingerprint of its public key.
    pub fn fingerprint(&self) -> Fingerprint {
        self.public.fingerprint()
    }

    /// The secret in `ciphertext`. An altered one gives an unrelated secret, and an error only if
    /// its point is off a hybrid's curve.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
        check_length(CIPHERTEXT, ciphertext, self.public.kem.ciphertext_bytes())?;
        self.parsed.decapsulate(ciphertext).map(SharedSecret)
    }
}

impl ZeroizeOnDrop for AnySecretKey {}

impl fmt::Debug for AnySecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SecretKey({})", self.entry().name())
    }
}
