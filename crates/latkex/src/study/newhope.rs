//! NewHope and JarJar (Alkim, Ducas, Pöppelmann and Schwabe 2016, Protocol 3).
//!
//! The bytes are those of the authors' program where it departs from the paper.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::keccak::{SHA3_256, SHAKE128};
use latkex_arith::ring::{Order::Natural, Uniform};
use latkex_arith::secret::{Wiped, declassify};

use super::kept::KeepsElement;
use crate::model::Given;
use crate::model::exchange::{ExchangeCore, FIRST, REPLY};
use crate::model::hash::derive;
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
#[cfg(feature = "hazmat")]
use crate::model::replay::{GivenNoise, Transcript};
use crate::{Error, Result, SecretBytes};

mod sets;

pub use sets::*;

const Q: i16 = 12289;
const SEED_BYTES: usize = 32;
type Poly<const N: usize> = latkex_arith::ring::Poly<Q, N>;
pub(super) type NttPoly<const N: usize> = latkex_arith::ring::NttPoly<Q, N>;

pub(crate) struct Set<const N: usize> {
    /// The noise is `ψk`.
    k: usize,
    /// Coefficients a key bit.
    group: usize,
    /// Expands the public `â` from its seed.
    parse: fn(&[u8]) -> NttPoly<N>,
}

pub(crate) struct Reconciled<V, const N: usize>(PhantomData<V>);

/// A party's randomness: `s`, `e` and the public seed; or `s′`, `e′`, `e″` and the bits of HelpRec.
///
/// The seed comes from the stream too, so the generator's own output stays hidden.
pub(super) trait Draws<const N: usize> {
    fn noise(&mut self, k: usize) -> Poly<N>;
    fn bytes(&mut self, bytes: &mut [u8]);
}

impl<const N: usize> Draws<N> for Stream {
    #[inline]
    fn noise(&mut self, k: usize) -> Poly<N> {
        Poly::wide_binomial(k, |random| self.fill(random))
    }

    fn bytes(&mut self, bytes: &mut [u8]) {
        self.fill(bytes);
    }
}

/// Values that are given.
#[cfg(feature = "hazmat")]
impl<const N: usize> Draws<N> for (core::slice::Iter<'_, Poly<N>>, &[u8; 32]) {
    fn noise(&mut self, _: usize) -> Poly<N> {
        self.0.next().cloned().unwrap_or_default()
    }

    fn bytes(&mut self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.1[..bytes.len()]);
    }
}

impl<V: Given<Set<N>>, const N: usize> ExchangeCore for Reconciled<V, N> {
    type State = Box<NttPoly<N>>;
    const MESSAGE_BYTES: [usize; 2] = [
        NttPoly::<N>::BYTES + SEED_BYTES,
        NttPoly::<N>::BYTES + N / 4,
    ];
    const SHARED_BYTES: usize = 32;
    const PARAMETERS: Option<Parameters> = Some(Parameters {
        dimension: N,
        modulus: Q as u64,
        samples: 2 * N,
        noise: Noise::Binomial { k: V::SET.k },
        decoding: Decoding::Groups { size: V::SET.group },
    });

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        Ok(Self::first_message(&mut random.stream()?, |_, _| ()))
    }

    fn check(first: &[u8]) -> Result<()> {
        decode::<N>(FIRST, first).map(drop)
    }

    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        Self::reply_to(first, &mut random.stream()?)
    }

    fn finish(s: &Self::State, reply: &[u8]) -> Result<SecretBytes> {
        Ok(derive(
            SHA3_256,
            &[Self::recover(s, REPLY, reply)?.as_bytes()],
            32,
        ))
    }

    #[cfg(feature = "hazmat")]
    fn replay(given: &GivenNoise) -> Result<Transcript> {
        use crate::model::error::sized;
        let noise = given.checked([N; 5])?.map(Poly::from_coefficients);

        let seed = sized::<SEED_BYTES>("seed", given.seed)?;
        let (first, s) = Self::first_message(&mut (noise[..2].iter(), seed), |_, _| ());
        let rbits = sized::<32>("rbits", given.rbits)?;
        let (reply, responder) = Self::reply_to(&first, &mut (noise[2..].iter(), rbits))?;
        let initiator = Self::finish(&s, &reply)?;
        Ok(Transcript {
            ek: first,
            ct: reply,
            responder,
            initiator,
        })
    }
}

impl<V: Given<Set<N>>, const N: usize> KeepsElement for Reconciled<V, N> {
    type Kept = ([u8; SEED_BYTES], NttPoly<N>);

    fn initiate_keeping(
        kept: &mut Option<Self::Kept>,
        stream: &mut Stream,
    ) -> (Vec<u8>, Self::State) {
        let s = Box::new(stream.noise(V::SET.k).ntt());
        let mut b = stream.noise(V::SET.k).ntt();
        let seed = Self::draw_seed(stream);
        let (seed, a) = kept.get_or_insert_with(|| (seed, (V::SET.parse)(&seed)));
        (Self::publish(a, seed, &s, &mut b), s)
    }
}

impl<V: Given<Set<N>>, const N: usize> Reconciled<V, N> {
    const KEY_BYTES: usize = N / V::SET.group / 8;

    /// The first message and `ŝ`. `keep` may copy `â` and `b̂`, which saves parsing the message.
    pub(super) fn first_message(
        coins: &mut impl Draws<N>,
        keep: impl FnOnce(&NttPoly<N>, &NttPoly<N>),
    ) -> (Vec<u8>, Box<NttPoly<N>>) {
        let s = Box::new(coins.noise(V::SET.k).ntt());
        let mut b = coins.noise(V::SET.k).ntt();
        let seed = Self::draw_seed(coins);
        let a = (V::SET.parse)(&seed);
        let first = Self::publish(&a, &seed, &s, &mut b);
        keep(&a, &b);
        (first, s)
    }

    fn draw_seed(coins: &mut impl Draws<N>) -> [u8; SEED_BYTES] {
        let mut seed = [0; SEED_BYTES];
        coins.bytes(&mut seed);
        declassify(&mut seed, "it is sent in the first message");
        seed
    }

    /// Turns `ê` into `b̂ = â∘ŝ + ê`, and gives the first message.
    fn publish(a: &NttPoly<N>, seed: &[u8], s: &NttPoly<N>, b: &mut NttPoly<N>) -> Vec<u8> {
        *b += &(a * s);
        declassify(b, "it is sent in the first message");
        let mut first = vec![0; Self::MESSAGE_BYTES[0]];
        b.encode(Natural, &mut first[..NttPoly::<N>::BYTES]);
        first[NttPoly::<N>::BYTES..].copy_from_slice(seed);
        first
    }

    /// The `â` of a first message.
    #[inline]
    pub(super) fn expand(first: &[u8]) -> NttPoly<N> {
        (V::SET.parse)(&first[NttPoly::<N>::BYTES..])
    }

    /// Writes `û` and the hint, and returns the raw key `ν`.
    pub(super) fn encrypt(
        a: &NttPoly<N>,
        b: &NttPoly<N>,
        coins: &mut impl Draws<N>,
        reply: &mut [u8],
    ) -> SecretBytes {
        let s = coins.noise(V::SET.k).ntt();
        let mut u = a * &s;
        u += &coins.noise(V::SET.k).ntt();
        let mut v = (b * &s).inverse_ntt();
        v += &coins.noise(V::SET.k);
        let mut dither = Wiped::<u8, 32>::default();
        coins.bytes(&mut dither[..Self::KEY_BYTES]);

        let (encoded, hint) = reply.split_at_mut(NttPoly::<N>::BYTES);
        u.encode(Natural, encoded);
        match V::SET.group {
            2 => v.help_rec::<2>(&dither[..Self::KEY_BYTES], hint),
            _ => v.help_rec::<4>(&dither[..Self::KEY_BYTES], hint),
        }
        Self::rec(&v, hint)
    }

    /// The raw key `ν`, as the initiator sees it.
    pub(super) fn recover(s: &NttPoly<N>, what: &'static str, reply: &[u8]) -> Result<SecretBytes> {
        let v = (&decode(what, reply)? * s).inverse_ntt();
        Ok(Self::rec(&v, &reply[NttPoly::<N>::BYTES..]))
    }

    fn reply_to(first: &[u8], coins: &mut impl Draws<N>) -> Result<(Vec<u8>, SecretBytes)> {
        let mut reply = vec![0; Self::MESSAGE_BYTES[1]];
        let key = Self::encrypt(
            &Self::expand(first),
            &decode(FIRST, first)?,
            coins,
            &mut reply,
        );
        declassify(&mut reply[..], "it is the reply");
        Ok((reply, derive(SHA3_256, &[key.as_bytes()], 32)))
    }

    fn rec(v: &Poly<N>, hint: &[u8]) -> SecretBytes {
        let mut key = SecretBytes::zeroed(Self::KEY_BYTES);
        match V::SET.group {
            2 => v.rec::<2>(hint, key.as_mut()),
            _ => v.rec::<4>(hint, key.as_mut()),
        }
        key
    }
}

/// The polynomial at the start of `message`.
#[inline]
pub(super) fn decode<const N: usize>(what: &'static str, message: &[u8]) -> Result<NttPoly<N>> {
    NttPoly::decode_vartime(Natural, &message[..NttPoly::<N>::BYTES])
        .ok_or(Error::OutOfRange { what })
}

fn parse_by_rejection<const N: usize>(seed: &[u8]) -> NttPoly<N> {
    // One word in sixteen is skipped, so this is about what it takes.
    let (mut reader, mut words) = (SHAKE128.reader(&[seed]), [0; 2176]);
    let words = &mut words[..2 * (N + N / 16)];
    reader.read(words);
    let mut a = NttPoly::default();
    Uniform::default().fill_vartime::<Q, 16>(&mut a, Natural, words, |more| reader.read(more));
    a
}

/// A sorting network discards the skipped words, so the time tells nothing of the seed.
fn parse_by_network(seed: &[u8]) -> NttPoly<1024> {
    let (mut reader, mut batch) = (SHAKE128.reader(&[seed]), [0; NttPoly::NETWORK_BYTES]);
    loop {
        reader.read(&mut batch);
        if let Some(a) = NttPoly::uniform_by_network(&batch) {
            return a;
        }
    }
}
