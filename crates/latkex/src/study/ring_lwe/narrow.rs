//! DXL in NewHope's ring and with its noise (Gao et al. 2017, P14), on the 16-bit kernels.
//!
//! Its steps and bytes are those of [`RingLwe`](super::RingLwe) under a signal.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use latkex_arith::aes::Stream;
use latkex_arith::ring::Order::BitReversed;
use latkex_arith::secret::{Wiped, declassify};

use super::{SEED_BYTES, hashed_key, stream_for_a};
use crate::model::exchange::{ExchangeCore, FIRST, REPLY};
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
use crate::{Error, Result, SecretBytes};

const N: usize = 1024;
const Q: i16 = 12289;
/// The root that the wide rings would pick, `11^((q−1)/2n)`.
const PSI: i32 = 1945;
type Poly = latkex_arith::ring::Poly<Q, N>;
type NttPoly = latkex_arith::ring::NttPoly<Q, N>;

pub(crate) struct NarrowDxl;

impl ExchangeCore for NarrowDxl {
    /// `ŝ`, and the error for `u·s`.
    type State = Box<(NttPoly, Poly)>;
    const MESSAGE_BYTES: [usize; 2] = [NttPoly::BYTES + SEED_BYTES, NttPoly::BYTES + N / 8];
    const SHARED_BYTES: usize = 32;
    const PARAMETERS: Option<Parameters> = Some(Parameters {
        dimension: N,
        modulus: Q as u64,
        samples: 2 * N,
        noise: Noise::Binomial { k: 16 },
        decoding: Decoding::Signal,
    });

    fn initiate(random: &mut dyn Random) -> Result<(Vec<u8>, Self::State)> {
        let (stream, mut first) = (&mut random.stream()?, vec![0; Self::MESSAGE_BYTES[0]]);
        let (b, seed) = first.split_at_mut(NttPoly::BYTES);
        stream.fill(seed);
        declassify(seed, "it is sent in the first message");
        let state = Box::new((publish(seed, stream, b), error(stream)));
        declassify(&mut first[..], "it is the first message");
        Ok((first, state))
    }

    fn check(first: &[u8]) -> Result<()> {
        decode(FIRST, first).map(drop)
    }

    fn respond(first: &[u8], random: &mut dyn Random) -> Result<(Vec<u8>, SecretBytes)> {
        let (stream, mut reply) = (&mut random.stream()?, vec![0; Self::MESSAGE_BYTES[1]]);
        let (b, (u, signal)) = (decode(FIRST, first)?, reply.split_at_mut(NttPoly::BYTES));
        let s = publish(&first[NttPoly::BYTES..], stream, u);
        let mut v = (&b * &s).inverse_ntt_at::<PSI>();
        v += &error(stream);

        let mut dither = Wiped::<u8, { N / 8 }>::default();
        stream.fill(&mut *dither);
        v.signal(&*dither, signal);
        let key = key(&v, signal);
        declassify(&mut reply[..], "it is the reply");
        Ok((reply, key))
    }

    fn finish(state: &Self::State, reply: &[u8]) -> Result<SecretBytes> {
        let (s, error) = &**state;
        let mut w = (&decode(REPLY, reply)? * s).inverse_ntt_at::<PSI>();
        w += error;
        Ok(key(&w, &reply[NttPoly::BYTES..]))
    }
}

/// Draws `s` and `e`, writes `a·s + 2e`, and returns `ŝ`.
fn publish(seed: &[u8], stream: &mut Stream, bytes: &mut [u8]) -> NttPoly {
    let s = Poly::word_binomial(1, stream).ntt_at::<PSI>();
    let mut sum = &NttPoly::uniform_from_long_words_vartime(stream_for_a(seed)) * &s;
    sum += &error(stream).ntt_at::<PSI>();
    sum.encode(BitReversed, bytes);
    s
}

/// `2e`
fn error(stream: &mut Stream) -> Poly {
    Poly::word_binomial(2, stream)
}

fn key(v: &Poly, signal: &[u8]) -> SecretBytes {
    let mut bits = Wiped::<u8, { N / 8 }>::default();
    v.parity(signal, &mut *bits);
    hashed_key(&*bits)
}

/// The element at the start of `message`.
fn decode(what: &'static str, message: &[u8]) -> Result<NttPoly> {
    NttPoly::decode_vartime(BitReversed, &message[..NttPoly::BYTES])
        .ok_or(Error::OutOfRange { what })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::ring_lwe::tests::assert_deviation;

    #[test]
    fn the_secret_and_the_error_have_their_stated_variance() {
        let (stream, mut found) = (&mut Stream::new(&[3; 32]), [Vec::new(), Vec::new()]);
        for seed in 0..64 {
            let mut bytes = [0; NttPoly::BYTES];
            let s = publish(&[seed], stream, &mut bytes);
            let a = NttPoly::uniform_from_long_words_vartime(stream_for_a(&[seed]));
            let mut e = decode("", &bytes).unwrap().inverse_ntt_at::<PSI>();
            e -= &(&a * &s).inverse_ntt_at::<PSI>();
            for (found, poly) in found.iter_mut().zip([s.inverse_ntt_at::<PSI>(), e]) {
                found.extend(
                    poly.coefficients()
                        .map(|x| i64::from((x + Q / 2) % Q - Q / 2)),
                );
            }
        }
        assert_deviation(&found[0], 2.828);
        assert_deviation(&found[1], 2.0 * 2.828);
    }
}
