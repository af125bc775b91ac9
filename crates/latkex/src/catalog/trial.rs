//! Running all parties of a scheme in one process, step by step.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;

use super::{Entry, KemFunctions};
use crate::Result;
use crate::exchange::ExchangeCore;
use crate::kem::KemCore;
use crate::random::Random;

/// A scheme that is ready to be run many times, for timing it or counting its failures.
pub struct Trial(Round);

/// What happened in one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Whether both parties got the same key, or the signature verified.
    pub agreed: bool,
    /// The size of each message that was sent.
    pub message_bytes: Vec<usize>,
}

impl Entry {
    /// Prepares to run the scheme. An authenticated exchange makes its identity keys here.
    pub fn trial(&self, mut rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Trial> {
        (self.prepare)(&mut rng).map(Trial)
    }
}

impl Trial {
    /// Runs every step from bytes to bytes, and calls `lap` after each of [`Entry::steps`].
    pub fn run(
        &mut self,
        mut rng: &mut (impl TryCryptoRng + ?Sized),
        mut lap: impl FnMut(),
    ) -> Result<Report> {
        self.0(&mut rng, &mut lap)
    }
}

impl fmt::Debug for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Trial")
    }
}

pub(crate) type Round = Box<dyn FnMut(&mut dyn Random, &mut dyn FnMut()) -> Result<Report> + Send>;
pub(super) type Prepare = fn(&mut dyn Random) -> Result<Round>;

pub(super) fn exchange<E: ExchangeCore>(_: &mut dyn Random) -> Result<Round> {
    Ok(Box::new(|random, lap| {
        let (first, state) = E::start(random)?;
        lap();
        let (reply, responder) = E::answer(&first, random)?;
        lap();
        let initiator = E::complete(state, &reply)?;
        lap();
        Ok(Report {
            agreed: initiator == responder,
            message_bytes: vec![first.len(), reply.len()],
        })
    }))
}

pub(super) fn kem<K: KemCore>(_: &mut dyn Random) -> Result<Round> {
    let kem = KemFunctions::of::<K>();
    Ok(Box::new(move |random, lap| {
        let (public, secret) = (kem.derive)(random.bytes(kem.seed_bytes)?.as_bytes())?;
        lap();
        let (ciphertext, sent) =
            (kem.encapsulate)(&public, random.bytes(kem.coin_bytes)?.as_bytes())?;
        lap();
        let received = (kem.decapsulate)(secret.as_bytes(), &ciphertext)?;
        lap();
        Ok(Report {
            agreed: sent == received,
            message_bytes: vec![public.len(), ciphertext.len()],
        })
    }))
}
