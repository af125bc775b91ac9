//! Byte strings that are wiped on drop, compared in constant time and hidden from `Debug`.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use latkex_arith::secret::{equal, wipe};

/// Secret bytes, such as an encoded secret key.
#[derive(Clone)]
pub struct SecretBytes(Vec<u8>);

impl SecretBytes {
    /// The bytes. Copies of them are not wiped.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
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

/// The key that two parties agreed on. It is wiped on drop, and `==` takes constant time.
#[derive(Debug, PartialEq, Eq)]
pub struct SharedSecret(pub(crate) SecretBytes);

impl SharedSecret {
    /// The bytes. Copies of them are not wiped.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// A public type for the outcome of an exchange.
pub(crate) trait Outcome {
    fn wrap(bytes: SecretBytes) -> Self;
}

impl Outcome for SharedSecret {
    fn wrap(bytes: SecretBytes) -> Self {
        Self(bytes)
    }
}
