//! Byte strings that are wiped on drop, compared in constant time and hidden from `Debug`.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use latkex_arith::secret::{declassify, equal, wipe};
use zeroize::ZeroizeOnDrop;

use super::error::{Error, Result, sized};

/// Secret bytes, such as an encoded secret key.
#[derive(Clone)]
pub struct SecretBytes(Vec<u8>);

impl SecretBytes {
    /// The bytes. Copies of them are not wiped.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// `length` bytes for the purpose that `label` names. Other labels and lengths give unrelated
    /// bytes. They are no harder to guess than this secret is.
    pub fn derive(&self, label: impl AsRef<[u8]>, length: usize) -> Self {
        let inputs = [&self.0, label.as_ref(), &(length as u64).to_be_bytes()];
        super::hash::expand("derive", &inputs, length)
    }

    pub(crate) fn zeroed(len: usize) -> Self {
        Self(vec![0; len])
    }

    pub(crate) fn joined(parts: &[&[u8]]) -> Self {
        Self(parts.concat())
    }

    pub(crate) fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl AsRef<[u8]> for SecretBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl PartialEq for SecretBytes {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && equal(&self.0, &other.0).into()
    }
}

impl Eq for SecretBytes {}

impl fmt::Debug for SecretBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{} secret bytes]", self.0.len())
    }
}

impl Drop for SecretBytes {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

impl ZeroizeOnDrop for SecretBytes {}

/// The key that two parties agreed on. It is wiped on drop, and `==` takes constant time.
#[derive(Debug, PartialEq, Eq)]
pub struct SharedSecret(pub(crate) SecretBytes);

impl SharedSecret {
    /// The bytes. Copies of them are not wiped.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The bytes as an array, if that is their size: 32 for all standard schemes but the smaller
    /// sets of FrodoKEM, which have 16 or 24. [`Self::derive`] gives any size.
    pub fn as_array<const N: usize>(&self) -> Result<&[u8; N]> {
        sized("shared secret", self.as_bytes())
    }

    /// A key of `length` bytes for the purpose that `label` names, as [`SecretBytes::derive`].
    ///
    /// ```
    /// use latkex::{FrodoKem976Aes, Kem};
    ///
    /// let (_, secret) = FrodoKem976Aes::generate()?.public_key().encapsulate()?;
    /// assert_eq!(secret.derive("example.org file key", 32).as_bytes().len(), 32);
    /// # Ok::<(), latkex::Error>(())
    /// ```
    pub fn derive(&self, label: impl AsRef<[u8]>, length: usize) -> SecretBytes {
        self.0.derive(label, length)
    }
}

/// A copy, which is not wiped.
impl<const N: usize> TryFrom<&SharedSecret> for [u8; N] {
    type Error = Error;

    fn try_from(secret: &SharedSecret) -> Result<Self> {
        secret.as_array().copied()
    }
}

impl ZeroizeOnDrop for SharedSecret {}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// The two secrets of a TLS hybrid, one after the other. It is wiped on drop.
///
/// It is input for the key schedule of TLS, not a key: each part of it rests on one scheme alone.
#[derive(Debug, PartialEq, Eq)]
pub struct JoinedSecrets(SecretBytes);

impl JoinedSecrets {
    /// The bytes. Copies of them are not wiped.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// A key of `length` bytes that rests on both secrets, as [`SecretBytes::derive`].
    pub fn derive(&self, label: impl AsRef<[u8]>, length: usize) -> SecretBytes {
        self.0.derive(label, length)
    }
}

impl AsRef<[u8]> for JoinedSecrets {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl ZeroizeOnDrop for JoinedSecrets {}

/// A public type for the outcome of an exchange.
pub(crate) trait Outcome {
    fn wrap(bytes: SecretBytes) -> Self;
}

impl Outcome for SharedSecret {
    fn wrap(bytes: SecretBytes) -> Self {
        Self(bytes)
    }
}

impl Outcome for JoinedSecrets {
    fn wrap(bytes: SecretBytes) -> Self {
        Self(bytes)
    }
}

/// Whether two secrets are equal, where the answer is reported.
pub(crate) fn openly_equal(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && {
        let mut verdict = equal(a, b).unwrap_u8();
        declassify(&mut verdict, "a wrong MAC or an unsound key is an error");
        verdict == 1
    }
}
