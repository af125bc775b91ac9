//! The ring exchanges that came before NewHope: DXL (Ding, Xie and Lin 2012), BCNS (Bos, Costello,
//! Naehrig and Stebila 2015) and LPR (Lyubashevsky, Peikert and Regev 2010).
//!
//! All three send `b = a·s + e` and `u = a·s′ + e′`, and differ in how they turn the close values
//! `u·s` and `v = b·s′ + e″` into one key.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::gaussian::NarrowCdf;
use latkex_arith::secret::{Buffer, declassify};
use latkex_arith::wide::{NttPoly, Poly, Ring};

use crate::model::Given;
use crate::model::exchange::{ExchangeCore, FIRST, REPLY};
use crate::model::hash::labelled;
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
#[cfg(feature = "hazmat")]
use crate::model::replay::{GivenNoise, NO_REPLAY, Transcript};
use crate::{Error, Result, SecretBytes};

mod narrow;
mod sets;
#[cfg(test)]
pub(super) mod tests;

pub use sets::*;

const SEED_BYTES: usize = 32;

pub(crate) struct Set {
    ring: Ring,
    noise: &'static NarrowCdf,
    method: Method,
    /// The encoding of a constant `a`. Such a set also follows its authors in not hashing the key.
    fixed_a: Option<&'static [u8]>,
}

#[derive(Clone, Copy)]
enum Method {
    /// DXL: errors are doubled, and the key is a parity.
    Signal,
    /// BCNS: the key is the top bit.
    CrossRounding,
    /// LPR: the responder picks the key and adds it to `v`.
    Encryption,
}

pub(crate) struct RingLwe<V>(PhantomData<V>);

/// The initiator's `s`, and the error that DXL adds to `u·s`.
pub(crate) struct State {
    s: NttPoly,
    error: Option<Box<Buffer<i32>>>,
}

/// The responder's `s′`, `e′`, `e″`, and two random bits for each coefficient.
struct ResponderNoise {
    noise: [Buffer<i32>; 3],
    bits: [SecretBytes; 2],
}

impl<V: Given<Set>> ExchangeCore for RingLwe<V> {
    type State = State;
    const MESSAGE_BYTES: [usize; 2] = V::SET.message_bytes();
    const SHARED_BYTES: usize = match V::SET.fixed_a {
        Some(_) => V::SET.key_bytes(),
        None => 32,
    };
    const PARAMETERS: Option<Parameters> = Some(V::SET.parameters());

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, State)> {
        Ok(V::SET.generate(&mut random.stream()?))
    }

    fn check(first: &[u8]) -> Result<()> {
        V::SET.decode(FIRST, first).map(drop)
    }

    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        V::SET.respond(first, &V::SET.coins(&mut random.stream()?))
    }

    fn finish(state: &State, reply: &[u8]) -> Result<SecretBytes> {
        V::SET.finish(state, reply)
    }

    #[cfg(feature = "hazmat")]
    fn replay(given: &GivenNoise) -> Result<Transcript> {
        V::SET.replay(given)
    }
}

impl Set {
    const fn key_bytes(&self) -> usize {
        self.ring.degree() / 8
    }

    const fn message_bytes(&self) -> [usize; 2] {
        let seed = if self.fixed_a.is_some() {
            0
        } else {
            SEED_BYTES
        };
        let hint = match self.method {
            Method::Encryption => self.ring.bytes(),
            _ => self.key_bytes(),
        };
        [self.ring.bytes() + seed, self.ring.bytes() + hint]
    }

    const fn parameters(&self) -> Parameters {
        Parameters {
            dimension: self.ring.degree(),
            modulus: self.ring.modulus(),
            samples: 2 * self.ring.degree(),
            noise: Noise::Gaussian {
                sigma: self.noise.sigma().value(),
            },
            decoding: match self.method {
                Method::Signal => Decoding::Signal,
                Method::CrossRounding => Decoding::CrossRounding,
                Method::Encryption => Decoding::HalfModulus,
            },
        }
    }

    fn generate(&'static self, stream: &mut Stream) -> (Vec<u8>, State) {
        let mut first = vec![0; self.message_bytes()[0]];
        let seed = &mut first[self.ring.bytes()..];
        stream.fill(seed);
        declassify(seed, "it is sent in the first message");
        let s = self.publish(&self.noise(stream), &self.noise(stream), &mut first);
        let error = matches!(self.method, Method::Signal).then(|| Box::new(self.noise(stream)));
        (first, State { s, error })
    }

    /// Writes `b` before the seed in `first`, and returns `ŝ`.
    fn publish(&'static self, s: &[i32], e: &[i32], first: &mut [u8]) -> NttPoly {
        let (s, a) = (self.ring.ntt(1, s), self.a(first));
        (&a * &s).encode_with_error(self.error_factor(), e, &mut first[..self.ring.bytes()]);
        declassify(first, "it is the first message");
        s
    }

    fn coins(&self, stream: &mut Stream) -> ResponderNoise {
        ResponderNoise {
            noise: core::array::from_fn(|_| self.noise(stream)),
            bits: core::array::from_fn(|_| {
                let mut bits = SecretBytes::zeroed(self.key_bytes());
                stream.fill(bits.as_mut());
                bits
            }),
        }
    }

    fn respond(
        &'static self,
        first: &[u8],
        coins: &ResponderNoise,
    ) -> Result<(Vec<u8>, SecretBytes)> {
        let mut reply = vec![0; self.message_bytes()[1]];
        let (u, hint) = reply.split_at_mut(self.ring.bytes());
        let mut v = self.responders_value(first, coins, u)?;

        let bits = coins.bits.each_ref().map(SecretBytes::as_bytes);
        let mut key = SecretBytes::zeroed(self.key_bytes());
        match self.method {
            Method::Signal => {
                v.signal(bits[0], hint);
                v.parity(hint, key.as_mut());
            }
            Method::CrossRounding => v.cross_round(bits, hint, key.as_mut()),
            Method::Encryption => {
                key.as_mut().copy_from_slice(bits[0]);
                v.add_message(bits[0]);
                v.encode(hint);
            }
        }
        declassify(&mut reply[..], "it is the reply");
        Ok((reply, self.shared(key)))
    }

    /// Writes `u`, and returns `v`.
    fn responders_value(
        &'static self,
        first: &[u8],
        coins: &ResponderNoise,
        u: &mut [u8],
    ) -> Result<Poly> {
        let [s, e, e2] = &coins.noise;
        let (b, s) = (self.decode(FIRST, first)?, self.ring.ntt(1, s));
        (&self.a(first) * &s).encode_with_error(self.error_factor(), e, u);
        let mut v = (&b * &s).inverse_ntt();
        v.add_small(self.error_factor(), e2);
        Ok(v)
    }

    fn finish(&'static self, state: &State, reply: &[u8]) -> Result<SecretBytes> {
        let (w, hint) = (
            self.initiators_value(state, reply)?,
            &reply[self.ring.bytes()..],
        );
        let mut key = SecretBytes::zeroed(self.key_bytes());
        match self.method {
            Method::Signal => w.parity(hint, key.as_mut()),
            Method::CrossRounding => w.reconcile(hint, key.as_mut()),
            Method::Encryption => (self.ring.decode_coefficients_vartime(hint))
                .ok_or(Error::OutOfRange { what: REPLY })?
                .read_message(&w, key.as_mut()),
        }
        Ok(self.shared(key))
    }

    fn initiators_value(&'static self, state: &State, reply: &[u8]) -> Result<Poly> {
        let mut w = (&self.decode(REPLY, reply)? * &state.s).inverse_ntt();
        if let Some(error) = &state.error {
            w.add_small(self.error_factor(), error);
        }
        Ok(w)
    }

    fn shared(&self, key: SecretBytes) -> SecretBytes {
        match self.fixed_a {
            Some(_) => key,
            None => hashed_key(key.as_bytes()),
        }
    }

    fn a(&'static self, first: &[u8]) -> NttPoly {
        match self.fixed_a {
            Some(a) => self
                .ring
                .decode_vartime(a)
                .expect("the constant is in range"),
            None => (self.ring).uniform_vartime(stream_for_a(&first[self.ring.bytes()..])),
        }
    }

    /// The element at the start of `message`.
    fn decode(&'static self, what: &'static str, message: &[u8]) -> Result<NttPoly> {
        (self.ring.decode_vartime(&message[..self.ring.bytes()])).ok_or(Error::OutOfRange { what })
    }

    fn error_factor(&self) -> i16 {
        match self.method {
            Method::Signal => 2,
            _ => 1,
        }
    }

    fn noise(&self, stream: &mut Stream) -> Buffer<i32> {
        let mut noise = Buffer::zeroed(self.ring.degree());
        self.noise.fill(stream, &mut noise);
        noise
    }
}

#[cfg(feature = "hazmat")]
impl Set {
    /// Only BCNS as published has recorded runs, and only it has a constant `a`.
    fn replay(&'static self, given: &GivenNoise) -> Result<Transcript> {
        self.fixed_a.ok_or(NO_REPLAY)?;
        let n = self.ring.degree();
        let lists = given.checked([n; 5])?;
        if lists
            .iter()
            .copied()
            .flatten()
            .any(|&x| i32::from(x).abs() > Ring::SMALL)
        {
            return Err(Error::Invalid {
                what: "noise",
                why: "an entry is beyond ±255",
            });
        }
        if given.dbl.len() != n || given.dbl.iter().any(|x| !(-1..=1).contains(x)) {
            return Err(Error::Invalid {
                what: "noise dbl",
                why: "it must be 1024 entries of -1, 0 or 1",
            });
        }
        let [s, e, sp, ep, epp] = lists
            .map(|list| Buffer::copied(&list.iter().map(|&x| i32::from(x)).collect::<Vec<_>>()));
        let bits = [1, -1].map(|sign| {
            let mut bits = SecretBytes::zeroed(self.key_bytes());
            for (i, &x) in given.dbl.iter().enumerate() {
                bits.as_mut()[i / 8] |= u8::from(x == sign) << (i % 8);
            }
            bits
        });

        let mut ek = vec![0; self.message_bytes()[0]];
        let state = State {
            s: self.publish(&s, &e, &mut ek),
            error: None,
        };
        let (ct, responder) = self.respond(
            &ek,
            &ResponderNoise {
                noise: [sp, ep, epp],
                bits,
            },
        )?;
        let initiator = self.finish(&state, &ct)?;
        Ok(Transcript {
            ek,
            ct,
            responder,
            initiator,
        })
    }
}

fn stream_for_a(seed: &[u8]) -> Stream {
    Stream::new(&labelled("ring-lwe/a", &[seed]))
}

fn hashed_key(raw: &[u8]) -> SecretBytes {
    SecretBytes::joined(&[&*labelled("ring-lwe/key", &[raw])])
}
