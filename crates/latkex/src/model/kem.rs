//! Key encapsulation with reusable keys.

mod any;
mod erased;
mod scheme;

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

pub use any::{AnyKem, AnyPublicKey, AnySecretKey};
pub(crate) use erased::KemFunctions;
pub(crate) use scheme::{CIPHERTEXT, HASH_MISMATCH, KemCore, KeyPair, PUBLIC_KEY, SECRET_KEY};

use super::entry::Named;
use super::fingerprint::Fingerprint;
use crate::{Error, Exchange, Result, SecretBytes, SharedSecret};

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
    const SEED_BYTES: usize = Self::Core::SEED_BYTES;
    /// The size of a raw public key.
    const PUBLIC_KEY_BYTES: usize = Self::Core::PUBLIC_BYTES;
    /// The size of a raw secret key.
    const SECRET_KEY_BYTES: usize = Self::Core::SECRET_BYTES;
    /// The size of a ciphertext.
    const CIPHERTEXT_BYTES: usize = Self::Core::CIPHERTEXT_BYTES;

    /// Makes a key.
    #[cfg(feature = "getrandom")]
    fn generate() -> Result<SecretKey<Self>> {
        Self::generate_with_rng(&mut getrandom::SysRng)
    }

    /// `generate` with the caller's generator.
    fn generate_with_rng(rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<SecretKey<Self>> {
        erased::<Self>().generate(rng).map(SecretKey::wrap)
    }

    /// The key for a secret, uniformly random seed: `d ‖ z` for ML-KEM, `s ‖ seedSE ‖ z` for FrodoKEM.
    fn from_seed(seed: &[u8]) -> Result<SecretKey<Self>> {
        (erased::<Self>().secret_key_from_seed(seed)).map(SecretKey::wrap)
    }

    /// [`SecretKey::from_bytes`] and [`SecretKey::decapsulate`] in one call, with the same checks.
    /// For a key that is read to be used once, this is a little faster.
    fn decapsulate(secret_key: &[u8], ciphertext: &[u8]) -> Result<SharedSecret> {
        erased::<Self>().decapsulate(secret_key, ciphertext)
    }
}

/// A checked public key. It keeps what parsing computed, so using it again is faster.
pub struct PublicKey<K: Kem>(pub(crate) AnyPublicKey, PhantomData<fn() -> K>);

impl<K: Kem> PublicKey<K> {
    /// Reads the raw key, with the checks of its standard.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        erased::<K>().public_key_from_bytes(bytes).map(Self::wrap)
    }

    /// The raw key.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The hash by which people know the key.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint()
    }

    /// Makes a fresh secret, and the ciphertext that gives it to the key's owner.
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(&self) -> Result<(Vec<u8>, SharedSecret)> {
        self.encapsulate_with_rng(&mut getrandom::SysRng)
    }

    /// `encapsulate` with the caller's generator.
    pub fn encapsulate_with_rng(
        &self,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SharedSecret)> {
        self.0.encapsulate(rng)
    }

    /// `encapsulate` into the caller's buffer, which must have [`Kem::CIPHERTEXT_BYTES`].
    #[cfg(feature = "getrandom")]
    pub fn encapsulate_into(&self, ciphertext: &mut [u8]) -> Result<SharedSecret> {
        self.encapsulate_into_with_rng(ciphertext, &mut getrandom::SysRng)
    }

    /// `encapsulate_into` with the caller's generator.
    pub fn encapsulate_into_with_rng(
        &self,
        ciphertext: &mut [u8],
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<SharedSecret> {
        self.0.encapsulate_into(ciphertext, rng)
    }

    fn wrap(key: AnyPublicKey) -> Self {
        Self(key, PhantomData)
    }
}

impl<K: Kem> Clone for PublicKey<K> {
    fn clone(&self) -> Self {
        Self::wrap(self.0.clone())
    }
}

impl<K: Kem> PartialEq for PublicKey<K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K: Kem> Eq for PublicKey<K> {}

impl<K: Kem> Hash for PublicKey<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<K: Kem> AsRef<[u8]> for PublicKey<K> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// A secret key, with its public key. It is wiped on drop.
pub struct SecretKey<K: Kem>(pub(crate) AnySecretKey, PublicKey<K>);

impl<K: Kem> SecretKey<K> {
    /// Reads the raw key that its standard calls `dk`, and checks the hash that it holds.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        erased::<K>().secret_key_from_bytes(bytes).map(Self::wrap)
    }

    /// The raw key.
    pub fn to_bytes(&self) -> SecretBytes {
        self.0.to_bytes()
    }

    /// The seed that gives this key, unless it was read with [`Self::from_bytes`].
    pub fn seed(&self) -> Option<&SecretBytes> {
        self.0.seed()
    }

    /// The key to publish.
    pub fn public_key(&self) -> &PublicKey<K> {
        &self.1
    }

    /// The fingerprint of its public key.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint()
    }

    /// The secret in `ciphertext`. An altered one gives an unrelated secret, and an error only if
    /// its point is off a hybrid's curve.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
        self.0.decapsulate(ciphertext)
    }

    fn wrap(key: AnySecretKey) -> Self {
        let public = PublicKey::wrap(key.public_key().clone());
        Self(key, public)
    }
}

impl<K: Kem> ZeroizeOnDrop for SecretKey<K> {}

super::typed_front!(K: Kem, "key", "it belongs to another KEM": PublicKey(AnyPublicKey), SecretKey(AnySecretKey));

fn erased<K: Kem>() -> AnyKem {
    K::ENTRY.kem().expect("a Kem is defined with its functions")
}
