//! Entry points that take coins or noise, for known-answer tests.
//!
//! Coins that are guessable, or used twice, give away the shared secret.

use alloc::vec::Vec;

use crate::catalog::{Entry, KemFunctions};
use crate::{Error, Result, SecretBytes};

/// A KEM's deterministic algorithms, on raw bytes.
#[derive(Clone, Copy)]
pub struct RawKem(KemFunctions);

impl RawKem {
    /// The algorithms of a KEM or of eFrodoKEM; `None` for any other scheme.
    pub fn of(entry: &Entry) -> Option<Self> {
        entry.kem.map(Self)
    }

    /// The public and secret keys for `seed`.
    pub fn keygen(&self, seed: &[u8]) -> Result<(Vec<u8>, SecretBytes)> {
        (self.0.derive)(seed)
    }

    /// The ciphertext and shared secret for `coins`.
    pub fn encapsulate(&self, public_key: &[u8], coins: &[u8]) -> Result<(Vec<u8>, SecretBytes)> {
        (self.0.encapsulate)(public_key, coins)
    }

    /// The shared secret in `ciphertext`.
    pub fn decapsulate(&self, secret_key: &[u8], ciphertext: &[u8]) -> Result<SecretBytes> {
        (self.0.decapsulate)(secret_key, ciphertext)
    }

    /// Runs the checks of a public key.
    pub fn check_public_key(&self, public_key: &[u8]) -> Result<()> {
        (self.0.check_public)(public_key)
    }

    /// Runs the checks of a secret key.
    pub fn check_secret_key(&self, secret_key: &[u8]) -> Result<()> {
        (self.0.public_of)(secret_key).map(drop)
    }
}

/// Everything random in one exchange of NewHope, Frodo or BCNS. A scheme ignores what it lacks.
///
/// Polynomials start with the constant term, and matrices go row by row.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Noise<'a> {
    /// The public seed.
    pub seed: &'a [u8],
    /// The initiator's secret.
    pub s: &'a [i16],
    /// The initiator's error.
    pub e: &'a [i16],
    /// The responder's secret, `s′`.
    pub sp: &'a [i16],
    /// The responder's error in its message, `e′`.
    pub ep: &'a [i16],
    /// The responder's error in the shared value, `e″`.
    pub epp: &'a [i16],
    /// NewHope's random bits for HelpRec.
    pub rbits: &'a [u8],
    /// BCNS's doubling noise.
    pub dbl: &'a [i16],
}

impl Noise<'_> {
    /// Runs both parties of `entry` on this noise.
    pub fn replay(&self, entry: &Entry) -> Result<Transcript> {
        entry.replay.ok_or(Error::Invalid {
            what: "scheme",
            why: "it cannot run on given noise",
        })?(self)
    }

    /// `s`, `e`, `sp`, `ep` and `epp`, if they have these sizes.
    #[cfg(feature = "study")]
    pub(crate) fn checked(&self, sizes: [usize; 5]) -> Result<[&[i16]; 5]> {
        let lists = [self.s, self.e, self.sp, self.ep, self.epp];
        let names = ["noise s", "noise e", "noise sp", "noise ep", "noise epp"];
        match (0..5).find(|&i| lists[i].len() != sizes[i]) {
            Some(i) => Err(Error::Invalid {
                what: names[i],
                why: "it has the wrong number of entries",
            }),
            None => Ok(lists),
        }
    }
}

/// The messages and keys of one exchange.
#[derive(Debug)]
#[non_exhaustive]
pub struct Transcript {
    /// The first message; for Frodo, the part after the seed.
    pub ek: Vec<u8>,
    /// The reply.
    pub ct: Vec<u8>,
    /// The responder's key.
    pub responder: SecretBytes,
    /// The initiator's key.
    pub initiator: SecretBytes,
}
