//! Which KEMs HPKE can name.

use core::borrow::Borrow;

use super::kdf::{Kdf, Labelled};
use crate::catalog::{AnyKem, Entry};
use crate::{AnyPublicKey, AnySecretKey, Error, Kem, PublicKey, Result, SecretKey};

const IDS: [(&str, u16); 10] = [
    ("ml-kem-512", 0x0040),
    ("ml-kem-768", 0x0041),
    ("ml-kem-1024", 0x0042),
    ("mlkem768-p256", 0x0050),
    ("mlkem1024-p384", 0x0051),
    ("x-wing", 0x647a),
    // No registry has these.
    ("frodo976aes-p384", 0xff01),
    ("frodo976shake-p384", 0xff02),
    ("frodo1344aes-p384", 0xff03),
    ("frodo1344shake-p384", 0xff04),
];

/// The scheme's id in HPKE. ML-KEM and the hybrid KEMs have one; FrodoKEM alone has none.
pub fn kem_id(entry: &Entry) -> Option<u16> {
    let found = IDS.iter().find(|(name, _)| *name == entry.name());
    found.map(|&(_, id)| id)
}

/// `DeriveKeyPair`: the key for secret material of any length. It is as strong as that material,
/// so a password will not do.
pub fn derive_key(kem: AnyKem, material: &[u8]) -> Result<AnySecretKey> {
    let [high, low] = required_id(kem)?.to_be_bytes();
    let suite_id = [b'K', b'E', b'M', high, low];
    let labelled = Labelled::new(Kdf::Shake256, &suite_id);
    let seed = labelled.derive(&[material], "DeriveKeyPair", &[], kem.seed_bytes())?;
    kem.secret_key_from_seed(seed.as_bytes())
}

pub(super) fn required_id(kem: AnyKem) -> Result<u16> {
    kem_id(kem.entry()).ok_or(Error::Invalid {
        what: "key",
        why: "its KEM has no id in HPKE; use a hybrid, such as x-wing or frodo976aes-p384",
    })
}

impl<K: Kem> Borrow<AnyPublicKey> for PublicKey<K> {
    fn borrow(&self) -> &AnyPublicKey {
        &self.0
    }
}

impl<K: Kem> Borrow<AnySecretKey> for SecretKey<K> {
    fn borrow(&self) -> &AnySecretKey {
        &self.0
    }
}
