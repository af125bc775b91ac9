//! Running an exchange on given noise, which is how the programs of 2015-16 were recorded.

use alloc::vec::Vec;

use super::entry::Entry;
use crate::{Error, Result, SecretBytes};

pub(crate) const NO_REPLAY: Error = Error::Invalid {
    what: "scheme",
    why: "it cannot run on given noise",
};

/// Everything random in one exchange of NewHope, Frodo or BCNS. A scheme ignores what it lacks.
///
/// Polynomials start with the constant term, and matrices go row by row.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct GivenNoise<'a> {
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

impl GivenNoise<'_> {
    /// Runs both parties of `entry` on this noise.
    pub fn replay(&self, entry: &Entry) -> Result<Transcript> {
        (entry.exchange().ok_or(NO_REPLAY)?.replay)(self)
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
