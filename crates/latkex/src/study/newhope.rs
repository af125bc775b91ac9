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

use crate::catalog::{Decoding, Noise, Parameters};
use crate::exchange::{ExchangeCore, FIRST, REPLY};
use crate::hash::derive;
use crate::random::Random;
use crate::{Error, Result, SecretBytes};

pub(crate) mod sets {
    use super::{NttPoly, Scheme, Variant};
    use crate::study::ONE_TIME;

    crate::exchange::parameter_sets! {
        /// NewHope as published in 2016, not the later NIST submission.
        NewHope: one_time<Scheme<NewHope, 1024>> = "newhope"
            .on(Scheme::<NewHope, 1024>::PARAMETERS).study(ONE_TIME), replay;
        /// NewHope whose time does not depend on the public seed either.
        NewHopeTor: one_time<Scheme<NewHopeTor, 1024>> = "newhope-tor"
            .on(Scheme::<NewHopeTor, 1024>::PARAMETERS).study(ONE_TIME), replay;
        /// Bindel et al.'s NewHope at n = 512, with a 128-bit raw key.
        NewHope106: one_time<Scheme<NewHope106, 512>> = "newhope-106"
            .on(Scheme::<NewHope106, 512>::PARAMETERS).study(ONE_TIME).with_key_bits(128);
        /// NewHope's smaller sibling, which reconciles pairs of coefficients.
        JarJar: one_time<Scheme<JarJar, 512>> = "jarjar".on(Scheme::<JarJar, 512>::PARAMETERS).study(ONE_TIME);
    }

    impl Variant<1024> for NewHope {
        const K: usize = 16;
    }

    impl Variant<1024> for NewHopeTor {
        const K: usize = 16;

        fn parse(seed: &[u8]) -> NttPoly<1024> {
            let (mut reader, mut batch) =
                (super::SHAKE128.reader(&[seed]), [0; NttPoly::NETWORK_BYTES]);
            loop {
                reader.read(&mut batch);
                if let Some(a) = NttPoly::uniform_by_network(&batch) {
                    return a;
                }
            }
        }
    }

    impl Variant<512> for NewHope106 {
        const K: usize = 24;
    }

    impl Variant<512> for JarJar {
        const K: usize = 24;
        const GROUP: usize = 2;
    }
}

const Q: i16 = 12289;
const SEED_BYTES: usize = 32;
type Poly<const N: usize> = latkex_arith::ring::Poly<Q, N>;
pub(super) type NttPoly<const N: usize> = latkex_arith::ring::NttPoly<Q, N>;

pub(crate) trait Variant<const N: usize>: 'static {
    /// The noise is `ψk`.
    const K: usize;
    /// Coefficients a key bit.
    const GROUP: usize = 4;

    /// Expands the public `â`.
    fn parse(seed: &[u8]) -> NttPoly<N> {
        // One word in sixteen is skipped, so this is about what it takes.
        let (mut reader, mut words) = (SHAKE128.reader(&[seed]), [0; 2176]);
        let words = &mut words[..2 * (N + N / 16)];
        reader.read(words);
        let mut a = NttPoly::default();
        Uniform::default().fill_vartime::<Q, 16>(&mut a, Natural, words, |more| reader.read(more));
        a
    }
}

pub(crate) struct Scheme<V, const N: usize>(PhantomData<V>);

/// A party's randomness: `s`, `e` and the public seed; or `s′`, `e′`, `e″` and the bits of HelpRec.
///
/// The seed comes from the stream too, so the generator's own output stays hidden.
pub(super) trait Coins<const N: usize> {
    fn noise(&mut self, k: usize) -> Poly<N>;
    fn bytes(&mut self, bytes: &mut [u8]);
}

impl<const N: usize> Coins<N> for Stream {
    #[inline]
    fn noise(&mut self, k: usize) -> Poly<N> {
        Poly::wide_binomial(k, |random| self.fill(random))
    }

    fn bytes(&mut self, bytes: &mut [u8]) {
        self.fill(bytes);
    }
}

/// Coins that are given.
#[cfg(feature = "hazmat")]
impl<const N: usize> Coins<N> for (core::slice::Iter<'_, Poly<N>>, &[u8; 32]) {
    fn noise(&mut self, _: usize) -> Poly<N> {
        self.0.next().cloned().unwrap_or_default()
    }

    fn bytes(&mut self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.1[..bytes.len()]);
    }
}

impl<V: Variant<N>, const N: usize> ExchangeCore for Scheme<V, N> {
    type State = Box<NttPoly<N>>;
    const MESSAGE_BYTES: [usize; 2] = [
        NttPoly::<N>::BYTES + SEED_BYTES,
        NttPoly::<N>::BYTES + N / 4,
    ];
    const SHARED_BYTES: usize = 32;

    fn start(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        Ok(Self::initiate(&mut random.stream()?, |_, _| ()))
    }

    fn check_sized(first: &[u8]) -> Result<()> {
        decode::<N>(FIRST, first).map(drop)
    }

    fn answer_sized(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        Self::respond(first, &mut random.stream()?)
    }

    fn complete_sized(s: Self::State, reply: &[u8]) -> Result<SecretBytes> {
        Ok(derive(
            SHA3_256,
            &[Self::recover(&s, REPLY, reply)?.as_bytes()],
            32,
        ))
    }
}

impl<V: Variant<N>, const N: usize> Scheme<V, N> {
    const KEY_BYTES: usize = N / V::GROUP / 8;
    pub(super) const PARAMETERS: Parameters = Parameters {
        dimension: N,
        modulus: Q as u64,
        samples: 2 * N,
        noise: Noise::Binomial { k: V::K },
        decoding: Decoding::Groups { size: V::GROUP },
    };

    /// The first message and `ŝ`. `keep` may copy `â` and `b̂`, which saves parsing the message.
    pub(super) fn initiate(
        coins: &mut impl Coins<N>,
        keep: impl FnOnce(&NttPoly<N>, &NttPoly<N>),
    ) -> (Vec<u8>, Box<NttPoly<N>>) {
        let (s, mut b) = (Box::new(coins.noise(V::K).ntt()), coins.noise(V::K).ntt());
        let mut first = vec![0; Self::MESSAGE_BYTES[0]];
        let (encoded, seed) = first.split_at_mut(NttPoly::<N>::BYTES);
        coins.bytes(seed);
        declassify(seed, "it is sent in the first message");

        let a = V::parse(seed);
        b += &(&a * &s);
        declassify(&mut b, "it is sent in the first message");
        b.encode(Natural, encoded);
        keep(&a, &b);
        (first, s)
    }

    /// The `â` of a first message.
    #[inline]
    pub(super) fn expand(first: &[u8]) -> NttPoly<N> {
        V::parse(&first[NttPoly::<N>::BYTES..])
    }

    /// Writes `û` and the hint, and returns the raw key `ν`.
    pub(super) fn encrypt(
        a: &NttPoly<N>,
        b: &NttPoly<N>,
        coins: &mut impl Coins<N>,
        reply: &mut [u8],
    ) -> SecretBytes {
        let s = coins.noise(V::K).ntt();
        let mut u = a * &s;
        u += &coins.noise(V::K).ntt();
        let mut v = (b * &s).inverse_ntt();
        v += &coins.noise(V::K);
        let mut dither = Wiped::<u8, 32>::default();
        coins.bytes(&mut dither[..Self::KEY_BYTES]);

        let (encoded, hint) = reply.split_at_mut(NttPoly::<N>::BYTES);
        u.encode(Natural, encoded);
        match V::GROUP {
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

    fn respond(first: &[u8], coins: &mut impl Coins<N>) -> Result<(Vec<u8>, SecretBytes)> {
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
        match V::GROUP {
            2 => v.rec::<2>(hint, key.as_mut()),
            _ => v.rec::<4>(hint, key.as_mut()),
        }
        key
    }

    #[cfg(feature = "hazmat")]
    fn replay(given: &crate::hazmat::Noise) -> Result<crate::hazmat::Transcript> {
        use crate::error::sized;
        let noise = given.checked([N; 5])?.map(Poly::from_coefficients);

        let seed = sized::<SEED_BYTES>("seed", given.seed)?;
        let (first, s) = Self::initiate(&mut (noise[..2].iter(), seed), |_, _| ());
        let rbits = sized::<32>("rbits", given.rbits)?;
        let (reply, responder) = Self::respond(&first, &mut (noise[2..].iter(), rbits))?;
        let initiator = Self::complete(s, &reply)?;
        Ok(crate::hazmat::Transcript {
            ek: first,
            ct: reply,
            responder,
            initiator,
        })
    }
}

/// The polynomial at the start of `message`.
#[inline]
pub(super) fn decode<const N: usize>(what: &'static str, message: &[u8]) -> Result<NttPoly<N>> {
    NttPoly::decode_vartime(Natural, &message[..NttPoly::<N>::BYTES])
        .ok_or(Error::OutOfRange { what })
}
