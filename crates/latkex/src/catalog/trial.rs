//! Running all parties of a scheme in one process, step by step.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;

use crate::Result;
use crate::model::ake::AnyIdentity;
use crate::model::entry::{Entry, Form, Kind};
use crate::model::exchange::AnyExchange;
use crate::model::kem::AnyKem;
use crate::model::random::Random;
use crate::model::signature::AnySignature;

/// A scheme that is ready to be run many times, for timing it or counting its failures.
pub struct Trial(Subject);

enum Subject {
    Exchange(AnyExchange),
    Kem(AnyKem),
    Ake([AnyIdentity; 2]),
    Signature(AnySignature),
}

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
    /// The names of the steps of a [`Trial`].
    pub const fn steps(&self) -> &'static [&'static str] {
        match (self.kind(), self.message_bytes().len()) {
            (Kind::Kem, _) => &["keygen", "encaps", "decaps"],
            (Kind::Signature, _) => &["keygen", "sign", "verify"],
            (_, 1) => &["initiate", "respond"],
            (_, 2) => &["initiate", "respond", "finish"],
            _ => &["initiate", "respond", "finish", "confirm"],
        }
    }

    /// Prepares to run the scheme. An authenticated exchange makes its identity keys here.
    pub fn trial(&self, rng: &mut (impl TryCryptoRng + ?Sized)) -> Result<Trial> {
        Ok(Trial(match self.form {
            Form::Exchange(exchange) | Form::Kem(exchange, _) => {
                (self.kem()).map_or(Subject::Exchange(exchange), Subject::Kem)
            }
            Form::Ake(_) => Subject::Ake([
                AnyIdentity::generate(self, rng)?,
                AnyIdentity::generate(self, rng)?,
            ]),
            Form::Signature(scheme) => Subject::Signature(scheme),
        }))
    }
}

impl Trial {
    /// Runs every step from bytes to bytes, and calls `lap` after each of [`Entry::steps`].
    pub fn run(
        &mut self,
        rng: &mut (impl TryCryptoRng + ?Sized),
        mut lap: impl FnMut(),
    ) -> Result<Report> {
        match &self.0 {
            Subject::Exchange(exchange) => run_exchange(exchange, rng, &mut lap),
            Subject::Kem(kem) => run_kem(kem, rng, &mut lap),
            Subject::Ake(parties) => run_ake(parties, rng, &mut lap),
            Subject::Signature(scheme) => run_signature(scheme, &mut &mut *rng, &mut lap),
        }
    }
}

impl fmt::Debug for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Trial")
    }
}

fn run_exchange(
    exchange: &AnyExchange,
    rng: &mut (impl TryCryptoRng + ?Sized),
    lap: &mut dyn FnMut(),
) -> Result<Report> {
    let (first, initiator) = exchange.initiate(rng)?;
    lap();
    let (reply, sent) = exchange.respond(&first, rng)?;
    lap();
    let received = initiator.finish(&reply)?;
    lap();
    Ok(Report {
        agreed: sent == received,
        message_bytes: vec![first.len(), reply.len()],
    })
}

fn run_kem(
    kem: &AnyKem,
    rng: &mut (impl TryCryptoRng + ?Sized),
    lap: &mut dyn FnMut(),
) -> Result<Report> {
    let (public, secret) = {
        let key = kem.generate(rng)?;
        (key.public_key().as_bytes().to_vec(), key.to_bytes())
    };
    lap();
    let (ciphertext, sent) = kem.public_key_from_bytes(&public)?.encapsulate(rng)?;
    lap();
    let received = kem.decapsulate(secret.as_bytes(), &ciphertext)?;
    lap();
    Ok(Report {
        agreed: sent == received,
        message_bytes: vec![public.len(), ciphertext.len()],
    })
}

fn run_ake(
    [alice, bob]: &[AnyIdentity; 2],
    rng: &mut (impl TryCryptoRng + ?Sized),
    lap: &mut dyn FnMut(),
) -> Result<Report> {
    let mut waiting = alice.start(bob.public(), b"trial", rng)?;
    lap();
    let mut speaking = bob.accept(alice.public(), b"trial", waiting.message(), rng)?;
    lap();
    let mut message_bytes = vec![waiting.message().len()];
    while !waiting.is_done() {
        message_bytes.push(speaking.message().len());
        let next = waiting.step_with_rng(speaking.message(), rng)?;
        (waiting, speaking) = (speaking, next);
        lap();
    }
    Ok(Report {
        agreed: waiting.finish()? == speaking.finish()?,
        message_bytes,
    })
}

fn run_signature(
    scheme: &AnySignature,
    random: &mut dyn Random,
    lap: &mut dyn FnMut(),
) -> Result<Report> {
    let (public, sign) = (scheme.derive)(&*random.array()?);
    lap();
    let signature = sign(b"message", random)?;
    lap();
    let agreed = (scheme.verify)(&public, b"message", &signature)?;
    lap();
    Ok(Report {
        agreed,
        message_bytes: vec![signature.len()],
    })
}
