//! The authenticated exchanges of Zhang, Zhang, Ding, Snook and Dagdelen (2015), in two passes and
//! in one. They follow HMQV: a hash `d` ties each ephemeral key `x` to its sender's static key `p`.
//!
//! Drawing an ephemeral key branches on secrets.
//!
//! | Item | Bytes |
//! | --- | --- |
//! | Public key | `p` |
//! | First of two messages | `x` |
//! | Reply, or only message | `x`, then `n` signal bits |

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::gaussian::{LazyZiggurat, NarrowCdf, Sigma};
use latkex_arith::secret::Buffer;
use latkex_arith::wide::{NttPoly, Poly, Ring};

use crate::model::Given;
use crate::model::ake::{AkeCore, AnyPublicIdentity, Caller, Derived, Handshake, Run};
use crate::model::error::check_length;
use crate::model::exchange::{FIRST, REPLY};
use crate::model::hash::labelled;
use crate::model::kem::PUBLIC_KEY;
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
use crate::model::signature::SEED_BYTES;
use crate::{Error, Result, SecretBytes};

mod ephemeral;
mod offline;
mod sets;
#[cfg(test)]
mod tests;

use ephemeral::{Ephemeral, Source, Stock};
pub use offline::Presampled;
pub use sets::*;

pub(crate) struct Set {
    passes: usize,
    ring: Ring,
    /// At `σ₁`.
    static_noise: &'static NarrowCdf,
    /// At `σ₂`.
    ephemeral_noise: WideNoise,
    /// At `σ₃`.
    hash_noise: &'static NarrowCdf,
    tau: u32,
}

struct WideNoise {
    sigma: Sigma,
    /// A function, since a constant cannot point to a table that is built on first use.
    sampler: fn() -> &'static LazyZiggurat,
}

pub(crate) struct Zzdsd<V>(PhantomData<V>);

/// The `s` and `e` of `p = a·s + 2e`, with the `a` that all keys of a set share.
pub(crate) struct Secret {
    a: NttPoly,
    s: NttPoly,
    e: NttPoly,
}

/// What follows from the peer's ephemeral key.
struct Received {
    /// `p·d + x`, which is close to `a·r̂`.
    key: NttPoly,
    d: NttPoly,
    transcript: Transcript,
}

/// A running hash of the parties and the ephemeral keys so far.
#[derive(Clone, Copy)]
struct Transcript([u8; 32]);

impl<V: Given<Set>> AkeCore for Zzdsd<V> {
    type Public = NttPoly;
    type Secret = Secret;
    const PUBLIC_BYTES: usize = V::SET.ring.bytes();
    const MESSAGE_BYTES: &'static [usize] = match V::SET.passes {
        1 => &[V::SET.signalled_bytes()],
        _ => &[V::SET.ring.bytes(), V::SET.signalled_bytes()],
    };
    const PARAMETERS: Option<Parameters> = Some(V::SET.parameters());

    fn derive(domain: &str, seed: &[u8; SEED_BYTES]) -> Derived<NttPoly, Secret> {
        Ok(V::SET.derive(domain, seed))
    }

    fn parse_public(bytes: &[u8]) -> Result<NttPoly> {
        V::SET.decode(PUBLIC_KEY, bytes)
    }

    fn start(
        run: Run<Self>,
        peer: AnyPublicIdentity,
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        Self::start_from(&mut Stock::default(), run, peer, random)
    }

    fn accept(
        run: Run<Self>,
        caller: Caller,
        message: &[u8],
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        Self::accept_from(&mut Stock::default(), run, caller, message, random)
    }
}

impl<V: Given<Set>> Zzdsd<V> {
    fn start_from(
        stock: &mut Stock,
        run: Run<Self>,
        peer: AnyPublicIdentity,
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        let set = V::SET;
        let mut source = Source::new(set, run.secret(), stock, random.stream()?);
        let own = source.ephemeral_vartime(Self::transcript(&run, run.own(), &peer));
        let g = source.error_vartime();

        if set.passes == 1 {
            let k = set.senders_value(run.public(&peer), &own, &g);
            let (message, bits) = set.signal(&k, own.x);
            let key = run.key(run.own(), &peer, &[bits.as_bytes(), &message]);
            return Ok(Handshake::done(run.introduce(message, &[]), &peer, &key));
        }
        Ok(Handshake::waiting(
            run.introduce(own.x.clone(), &[]),
            move |reply, _| {
                check_length(REPLY, reply, set.signalled_bytes())?;
                let theirs = set.read(REPLY, reply, own.transcript, run.public(&peer))?;
                let k = set.shared_value(&theirs, &own.r_hat, &g);
                let key = run.key(
                    run.own(),
                    &peer,
                    &[set.bits(&k, reply).as_bytes(), &own.x, reply],
                );
                Ok(Handshake::done(Vec::new(), &peer, &key))
            },
        ))
    }

    fn accept_from(
        stock: &mut Stock,
        run: Run<Self>,
        caller: Caller,
        message: &[u8],
        random: &mut dyn Random,
    ) -> Result<Handshake> {
        let (set, first) = (V::SET, caller.body(FIRST, message, Self::MESSAGE_BYTES[0])?);
        let peer = run.identify(caller, message, &[])?;
        let transcript = Self::transcript(&run, &peer, run.own());
        let theirs = set.read(FIRST, first, transcript, run.public(&peer))?;

        if set.passes == 1 {
            let g = set.narrow_noise(set.static_noise, &mut random.stream()?);
            let bits = set.bits(&set.shared_value(&theirs, &run.secret().s, &g), first);
            let key = run.key(&peer, run.own(), &[bits.as_bytes(), first]);
            return Ok(Handshake::done(Vec::new(), &peer, &key));
        }
        let mut source = Source::new(set, run.secret(), stock, random.stream()?);
        let (own, g) = (
            source.ephemeral_vartime(theirs.transcript),
            source.error_vartime(),
        );
        let (reply, bits) = set.signal(&set.shared_value(&theirs, &own.r_hat, &g), own.x);
        let key = run.key(&peer, run.own(), &[bits.as_bytes(), first, &reply]);
        Ok(Handshake::done(reply, &peer, &key))
    }

    fn transcript(
        run: &Run<Self>,
        initiator: &AnyPublicIdentity,
        responder: &AnyPublicIdentity,
    ) -> Transcript {
        let (first, second) = (initiator.fingerprint(), responder.fingerprint());
        let parties = [
            initiator.name(),
            responder.name(),
            first.as_bytes(),
            second.as_bytes(),
        ];
        Transcript(*run.hash("zzdsd/parties", &parties))
    }
}

impl Set {
    const fn parameters(&self) -> Parameters {
        Parameters {
            dimension: self.ring.degree(),
            modulus: self.ring.modulus(),
            samples: 2 * self.ring.degree(),
            noise: Noise::Gaussian {
                sigma: self.static_noise.sigma().value(),
            },
            decoding: Decoding::WideSignal {
                sigma: self.ephemeral_noise.sigma.value(),
                passes: self.passes,
            },
        }
    }

    const fn signalled_bytes(&self) -> usize {
        self.ring.bytes() + self.ring.degree() / 8
    }

    fn derive(&'static self, domain: &str, seed: &[u8]) -> (Vec<u8>, NttPoly, Secret) {
        let a = self
            .ring
            .uniform_vartime(Stream::new(&labelled("zzdsd/a", &[domain.as_bytes()])));
        let mut stream = Stream::new(&labelled("zzdsd/key", &[domain.as_bytes(), seed]));
        let [s, e] = [(); 2].map(|()| self.narrow_noise(self.static_noise, &mut stream));
        let (s, mut bytes) = (self.ring.ntt(1, &s), vec![0; self.ring.bytes()]);
        (&a * &s).encode_with_error(2, &e, &mut bytes);
        let p = self
            .ring
            .decode_vartime(&bytes)
            .expect("an encoding is in range");
        (
            bytes,
            p,
            Secret {
                a,
                s,
                e: self.ring.ntt(1, &e),
            },
        )
    }

    /// Adds `x` to the transcript, and expands the result into an invertible `d`.
    fn challenge(&'static self, transcript: Transcript, x: &[u8]) -> (Transcript, NttPoly) {
        let digest = *labelled("zzdsd/d", &[&transcript.0, x]);
        let mut stream = Stream::new(&digest);
        loop {
            let d = self
                .ring
                .ntt(1, &self.narrow_noise(self.hash_noise, &mut stream));
            if d.is_invertible_vartime() {
                return (Transcript(digest), d);
            }
        }
    }

    /// Reads the `x` at the start of a message from the owner of `p`.
    fn read(
        &'static self,
        what: &'static str,
        message: &[u8],
        transcript: Transcript,
        p: &NttPoly,
    ) -> Result<Received> {
        let x = &message[..self.ring.bytes()];
        let (mut key, (transcript, d)) = (self.decode(what, x)?, self.challenge(transcript, x));
        key += &(p * &d);
        Ok(Received { key, d, transcript })
    }

    /// `(p·d + x)·secret + 2d·g`
    fn shared_value(&'static self, theirs: &Received, secret: &NttPoly, g: &[i32]) -> Poly {
        let mut k = &theirs.key * secret;
        k += &(&theirs.d * &self.ring.ntt(2, g));
        k.inverse_ntt()
    }

    /// `p·r̂ + 2g`, in one pass.
    fn senders_value(&self, p: &NttPoly, own: &Ephemeral, g: &[i32]) -> Poly {
        let mut k = (p * &own.r_hat).inverse_ntt();
        k.add_small(2, g);
        k
    }

    /// Appends `Cha(k)` to `x`, and returns that message and its `Mod₂` bits.
    fn signal(&self, k: &Poly, mut x: Vec<u8>) -> (Vec<u8>, SecretBytes) {
        x.resize(self.signalled_bytes(), 0);
        k.signal(
            &vec![0; self.ring.degree() / 8],
            &mut x[self.ring.bytes()..],
        );
        let bits = self.bits(k, &x);
        (x, bits)
    }

    /// `Mod₂`, under the signal at the end of `message`.
    fn bits(&self, k: &Poly, message: &[u8]) -> SecretBytes {
        let mut bits = SecretBytes::zeroed(self.ring.degree() / 8);
        k.parity(&message[self.ring.bytes()..], bits.as_mut());
        bits
    }

    fn decode(&'static self, what: &'static str, bytes: &[u8]) -> Result<NttPoly> {
        self.ring
            .decode_vartime(bytes)
            .ok_or(Error::OutOfRange { what })
    }

    fn narrow_noise(&self, table: &NarrowCdf, stream: &mut Stream) -> Buffer<i32> {
        let mut noise = Buffer::zeroed(self.ring.degree());
        table.fill(stream, &mut noise);
        noise
    }
}
