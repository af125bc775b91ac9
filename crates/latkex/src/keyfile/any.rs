//! A key whose scheme is known only from its file.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use super::error::Error as FileError;
use super::record::{Part, Record};
use crate::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint};
use crate::catalog::{AnyKem, Entry, Kind};
use crate::model::kem::SECRET_KEY;
use crate::model::secret::openly_equal;
use crate::{AnyPublicKey, AnySecretKey, Error, Result, SecretBytes, SharedSecret};

/// A checked key, public or secret, of any KEM or authenticated exchange.
#[derive(Clone)]
pub struct AnyKey(pub(super) Key);

#[derive(Clone)]
pub(super) enum Key {
    Public(AnyPublicKey),
    Secret(AnySecretKey),
    PublicIdentity(AnyPublicIdentity),
    Identity(AnyIdentity),
}

impl AnyKey {
    /// Makes a secret key. `entry` must be a KEM or an authenticated exchange.
    pub fn generate(entry: &'static Entry, rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Self> {
        Ok(Self(match entry.kind() {
            Kind::Ake => Key::Identity(AnyIdentity::generate(entry, rng)?),
            _ => Key::Secret(reusable(entry)?.generate(rng)?),
        }))
    }

    /// Its scheme.
    pub fn entry(&self) -> &'static Entry {
        match &self.0 {
            Key::Public(key) => key.entry(),
            Key::Secret(key) => key.entry(),
            Key::PublicIdentity(key) => key.entry(),
            Key::Identity(key) => key.entry(),
        }
    }

    /// Whether it is a secret key.
    pub fn is_secret(&self) -> bool {
        matches!(self.0, Key::Secret(_) | Key::Identity(_))
    }

    /// The key to publish.
    #[must_use]
    pub fn public_key(&self) -> Self {
        Self(match &self.0 {
            Key::Secret(key) => Key::Public(key.public_key().clone()),
            Key::Identity(key) => Key::PublicIdentity(key.public().clone()),
            public => public.clone(),
        })
    }

    /// The raw public key.
    pub fn public_bytes(&self) -> &[u8] {
        match &self.0 {
            Key::Public(key) => key.as_bytes(),
            Key::Secret(key) => key.public_key().as_bytes(),
            Key::PublicIdentity(key) => key.as_bytes(),
            Key::Identity(key) => key.public().as_bytes(),
        }
    }

    /// The name that an identity was given. It is empty for any other key.
    pub fn name(&self) -> &[u8] {
        match &self.0 {
            Key::Public(_) | Key::Secret(_) => &[],
            Key::PublicIdentity(key) => key.name(),
            Key::Identity(key) => key.public().name(),
        }
    }

    /// A hash of the scheme's name and the public key. It is the same for both halves of a pair.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.entry(), self.public_bytes())
    }

    /// The public half, if this is a key of a KEM.
    pub fn kem_public_key(&self) -> Result<&AnyPublicKey> {
        match &self.0 {
            Key::Public(key) => Ok(key),
            Key::Secret(key) => Ok(key.public_key()),
            Key::PublicIdentity(_) | Key::Identity(_) => Err(NOT_A_KEM_KEY),
        }
    }

    /// The key itself, if it is the secret key of a KEM.
    pub fn kem_secret_key(&self) -> Result<&AnySecretKey> {
        match &self.0 {
            Key::Public(_) => Err(refusal("a public key cannot decapsulate")),
            Key::Secret(key) => Ok(key),
            Key::PublicIdentity(_) | Key::Identity(_) => Err(NOT_A_KEM_KEY),
        }
    }

    /// Makes a fresh secret, and the ciphertext that gives it to the owner of this KEM key.
    pub fn encapsulate(
        &self,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SharedSecret)> {
        self.kem_public_key()?.encapsulate(rng)
    }

    /// The secret in `ciphertext`, if this is the secret key of a KEM.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
        self.kem_secret_key()?.decapsulate(ciphertext)
    }

    /// The key that a file's records give. Those of the other sort must be its other half.
    pub(super) fn among(records: Vec<Record>, secret: Option<bool>) -> Result<Self, FileError> {
        let key = Self::checked(&Record::choose(records.clone(), secret)?)?;
        for record in records {
            if record.is_secret() != key.is_secret() {
                let half = Self::checked(&record)?;
                if (half.fingerprint(), half.name()) != (key.fingerprint(), key.name()) {
                    return Err(FileError::Mismatched);
                }
            }
        }
        Ok(key)
    }

    pub(super) fn record(&self) -> Record {
        let entry = self.entry();
        match &self.0 {
            Key::Secret(key) => Record {
                seed: key.seed().cloned(),
                expanded: Some(key.to_bytes()),
                ..Record::of(entry, &[])
            },
            Key::Identity(key) => Record::of(entry, &[Part::Seed(key.to_bytes().as_bytes())]),
            _ => Record::of(entry, &[Part::Public(self.public_bytes())]),
        }
        .owned_by(self.name())
    }

    /// Computes the parts that follow from the others, and compares them with any that were stored.
    fn checked(record: &Record) -> Result<Self> {
        let key = Self(match record.entry.kind() {
            Kind::Ake => identity(record)?,
            _ => kem_key(record)?,
        });
        match &record.public {
            Some(stored) if stored != key.public_bytes() => Err(MISMATCHED_PUBLIC),
            _ => Ok(key),
        }
    }
}

impl ZeroizeOnDrop for AnyKey {}

impl fmt::Debug for AnyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sort = if self.is_secret() { "secret" } else { "public" };
        write!(f, "AnyKey({}, {sort})", self.entry().name())
    }
}

const NOT_A_KEM_KEY: Error = refusal("an identity key serves only its own protocol");

const MISMATCHED_PUBLIC: Error = Error::Invalid {
    what: SECRET_KEY,
    why: "it does not match the public key stored with it",
};

const MISMATCHED_SEED: Error = Error::Invalid {
    what: SECRET_KEY,
    why: "its seed and its expanded key disagree",
};

fn identity(record: &Record) -> Result<Key> {
    let Record { entry, owner, .. } = record;
    Ok(match (&record.seed, &record.public) {
        (Some(seed), _) => {
            Key::Identity(AnyIdentity::from_bytes(entry, seed.as_bytes())?.named(owner))
        }
        (None, Some(public)) => {
            Key::PublicIdentity(AnyPublicIdentity::from_bytes(entry, public)?.named(owner))
        }
        (None, None) => return Err(refusal("an identity key is stored only as its seed")),
    })
}

fn kem_key(record: &Record) -> Result<Key> {
    let kem = reusable(record.entry)?;
    let same = |a: &SecretBytes, b: &SecretBytes| openly_equal(a.as_bytes(), b.as_bytes());
    match (&record.seed, &record.expanded) {
        (Some(seed), stored) => {
            let key = kem.secret_key_from_seed(seed.as_bytes())?;
            match stored {
                Some(stored) if !same(stored, &key.to_bytes()) => Err(MISMATCHED_SEED),
                _ => Ok(Key::Secret(key)),
            }
        }
        // The stored hash covers only the public half. Damage to the other would go unseen, and
        // make every shared secret wrong.
        (None, Some(expanded)) => {
            let key = kem.secret_key_from_bytes(expanded.as_bytes())?;
            // Unlike zeros, these coins are a scalar of every curve.
            let (coins, mut ciphertext) =
                (vec![1; kem.coin_bytes()], vec![0; kem.ciphertext_bytes()]);
            let sent = (key.public_key()).encapsulate_with_coins(&coins, &mut ciphertext)?;
            match same(&sent.0, &key.decapsulate(&ciphertext)?.0) {
                true => Ok(Key::Secret(key)),
                false => Err(MISMATCHED_PUBLIC),
            }
        }
        (None, None) => {
            let public = record.public.as_deref().unwrap_or_default();
            kem.public_key_from_bytes(public).map(Key::Public)
        }
    }
}

fn reusable(entry: &Entry) -> Result<AnyKem> {
    (entry.kem()).ok_or(refusal("its scheme has no keys that may be stored"))
}

const fn refusal(why: &'static str) -> Error {
    Error::Invalid { what: "key", why }
}
