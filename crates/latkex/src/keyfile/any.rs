//! A key whose scheme is known only from its file.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use latkex_arith::secret::{declassify, equal};
use rand_core::TryCryptoRng;

use super::error::Error as FileError;
use super::record::{Part, Record};
use crate::ake::{AnyIdentity, AnyPublicIdentity, Fingerprint};
use crate::catalog::{Entry, KemFunctions, Kind};
use crate::kem::SECRET_KEY;
use crate::random::Random;
use crate::{Error, Result, SecretBytes, SharedSecret};

/// A checked key, public or secret, of any KEM or authenticated exchange.
///
/// It parses the key anew for each use, so the typed keys are faster.
#[derive(Clone)]
pub struct AnyKey(pub(super) Record);

impl AnyKey {
    /// Makes a secret key. `entry` must be a KEM or an authenticated exchange.
    pub fn generate(
        entry: &'static Entry,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Self> {
        let seed = match entry.kind() {
            Kind::Ake => AnyIdentity::generate(entry, rng)?.to_bytes(),
            _ => (&mut rng as &mut dyn Random).bytes(reusable(entry)?.seed_bytes)?,
        };
        Self::checked(Record::of(entry, &[Part::Seed(seed.as_bytes())]))
    }

    /// Its scheme.
    pub fn entry(&self) -> &'static Entry {
        self.0.entry
    }

    /// Whether it is a secret key.
    pub fn is_secret(&self) -> bool {
        self.0.is_secret()
    }

    /// The key to publish.
    #[must_use]
    pub fn public_key(&self) -> Self {
        Self(Record::of(
            self.entry(),
            &[Part::Public(self.public_bytes())],
        ))
    }

    /// The raw public key.
    pub fn public_bytes(&self) -> &[u8] {
        self.0.public.as_deref().unwrap_or_default()
    }

    /// A hash of the scheme's name and the public key. It is the same for both halves of a pair.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self.entry(), self.public_bytes())
    }

    /// Makes a fresh secret, and the ciphertext that gives it to the owner of this KEM key.
    pub fn encapsulate(
        &self,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<(Vec<u8>, SharedSecret)> {
        let kem = reusable(self.entry())?;
        let coins = (&mut rng as &mut dyn Random).bytes(kem.coin_bytes)?;
        let (ciphertext, shared) = (kem.encapsulate)(self.public_bytes(), coins.as_bytes())?;
        Ok((ciphertext, SharedSecret(shared)))
    }

    /// The secret in `ciphertext`, if this is the secret key of a KEM.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret> {
        let kem = reusable(self.entry())?;
        let secret = self.0.expanded.as_ref();
        let secret = secret.ok_or(refusal("a public key cannot decapsulate"))?;
        (kem.decapsulate)(secret.as_bytes(), ciphertext).map(SharedSecret)
    }

    /// The key that a file's records give. Those of the other sort must be its other half.
    pub(super) fn among(records: Vec<Record>, secret: Option<bool>) -> Result<Self, FileError> {
        let key = Self::checked(Record::choose(records.clone(), secret)?)?;
        for record in records {
            if record.is_secret() != key.is_secret()
                && Self::checked(record)?.fingerprint() != key.fingerprint()
            {
                return Err(FileError::Mismatched);
            }
        }
        Ok(key)
    }

    /// Computes the parts that follow from the others, and compares them with any that were stored.
    pub(super) fn checked(mut record: Record) -> Result<Self> {
        let public = match record.entry.kind() {
            Kind::Ake => identity_public(&record)?,
            _ => complete_kem(&mut record)?,
        };
        match record.public.replace(public) {
            Some(stored) if Some(&stored) != record.public.as_ref() => Err(MISMATCHED_PUBLIC),
            _ => Ok(Self(record)),
        }
    }
}

impl fmt::Debug for AnyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sort = if self.is_secret() { "secret" } else { "public" };
        write!(f, "AnyKey({}, {sort})", self.entry().name())
    }
}

const MISMATCHED_PUBLIC: Error = Error::Invalid {
    what: SECRET_KEY,
    why: "it does not match the public key stored with it",
};

const MISMATCHED_SEED: Error = Error::Invalid {
    what: SECRET_KEY,
    why: "its seed and its expanded key disagree",
};

fn identity_public(record: &Record) -> Result<Vec<u8>> {
    let public = match (&record.seed, &record.public) {
        (Some(seed), _) => {
            let identity = AnyIdentity::from_bytes(record.entry, seed.as_bytes())?;
            identity.public().clone()
        }
        (None, Some(public)) => AnyPublicIdentity::from_bytes(record.entry, public)?,
        (None, None) => return Err(refusal("an identity key is stored only as its seed")),
    };
    Ok(public.as_bytes().to_vec())
}

/// Expands the seed, and returns the public key.
fn complete_kem(record: &mut Record) -> Result<Vec<u8>> {
    let kem = reusable(record.entry)?;
    match (&record.seed, &record.expanded) {
        (Some(seed), stored) => {
            let (public, expanded) = (kem.derive)(seed.as_bytes())?;
            if stored.as_ref().is_some_and(|key| !agree(key, &expanded)) {
                return Err(MISMATCHED_SEED);
            }
            record.expanded = Some(expanded);
            Ok(public)
        }
        // The stored hash covers only the public half. Damage to the other would go unseen, and
        // make every shared secret wrong.
        (None, Some(expanded)) => {
            let public = (kem.public_of)(expanded.as_bytes())?;
            let (ciphertext, sent) = (kem.encapsulate)(&public, &vec![0; kem.coin_bytes])?;
            let received = (kem.decapsulate)(expanded.as_bytes(), &ciphertext)?;
            agree(&sent, &received)
                .then_some(public)
                .ok_or(MISMATCHED_PUBLIC)
        }
        (None, None) => {
            let public = record.public.take().unwrap_or_default();
            (kem.check_public)(&public).map(|()| public)
        }
    }
}

fn agree(a: &SecretBytes, b: &SecretBytes) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len() && {
        let mut same = equal(a, b);
        declassify(&mut same, "whether a stored key is sound is reported");
        same.into()
    }
}

fn reusable(entry: &Entry) -> Result<KemFunctions> {
    match (entry.kind(), entry.kem) {
        (Kind::Kem, Some(kem)) => Ok(kem),
        (Kind::Ake, _) => Err(refusal("an identity key serves only its own protocol")),
        _ => Err(refusal("its scheme has no keys that may be stored")),
    }
}

const fn refusal(why: &'static str) -> Error {
    Error::Invalid { what: "key", why }
}
