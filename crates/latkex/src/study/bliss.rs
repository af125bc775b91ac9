//! BLISS (Ducas, Durmus, Lepoint and Lyubashevsky 2013).
//!
//! Making a key and signing both branch on secrets. The challenge hash and the bytes are our own.

use alloc::vec;
use alloc::vec::Vec;
use core::array;
use core::marker::PhantomData;

use latkex_arith::aes::Stream;
use latkex_arith::gaussian::{Coins, LazyZiggurat, VartimeSampler, Ziggurat};
use latkex_arith::ring::Order::Natural;
use latkex_arith::secret::Wiped;

use crate::model::Given;
use crate::model::hash::{labelled, labelled_reader};
use crate::model::kem::PUBLIC_KEY;
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::model::random::Random;
use crate::model::signature::{SEED_BYTES, SignatureCore};
use crate::{Error, Result};

mod encoding;
mod key;
mod sets;
#[cfg(test)]
mod tests;

pub(crate) use sets::{Bliss1, Bliss4, ENTRIES};

const N: usize = 512;
const Q: i32 = 12289;
/// `(q − 2)⁻¹ mod 2q`
const ZETA: i16 = 18433;
type Poly = latkex_arith::ring::Poly<{ Q as i16 }, N>;
type NttPoly = latkex_arith::ring::NttPoly<{ Q as i16 }, N>;

pub(crate) struct Set {
    /// The ones in a challenge.
    kappa: usize,
    /// The entries of `f`, and of `g`, that are ±1 and ±2.
    weights: [usize; 2],
    /// A key is kept if no challenge can make `‖S·c‖²` reach this.
    n_max: i64,
    /// The low bits dropped from `u`.
    d: u32,
    b_2: i64,
    b_infinity: i32,
    /// Ten standard deviations above the mean size. A longer signature is drawn again.
    max_bytes: usize,
    sampler: fn() -> &'static LazyZiggurat,
}

pub(crate) struct Bliss<V>(PhantomData<V>);

pub(crate) struct Public {
    zeta_a: NttPoly,
    digest: [u8; 32],
}

/// `s₁` and `s₂`, each after its own negation, so that a slice is a product with a power of `X`.
pub(crate) struct Secret([Wiped<i16, { 2 * N }>; 2]);

#[derive(Clone, Debug, PartialEq)]
struct Signature {
    z1: [i16; N],
    z_dagger: [i16; N],
    /// The positions of the ones, in increasing order.
    c: Vec<usize>,
}

impl<V: Given<Set>> SignatureCore for Bliss<V> {
    type Public = Public;
    type Secret = Secret;
    const PUBLIC_BYTES: usize = NttPoly::BYTES;
    const SIGNATURE_BYTES: usize = V::SET.max_bytes;
    const PARAMETERS: Parameters = Parameters {
        dimension: N,
        modulus: Q as u64,
        samples: N,
        noise: Noise::Sparse {
            ones: V::SET.weights[0],
            twos: V::SET.weights[1],
        },
        decoding: Decoding::None,
    };

    fn derive(seed: &[u8; SEED_BYTES]) -> (Vec<u8>, Public, Secret) {
        let key = labelled("bliss/key", &[&[V::SET.kappa as u8], seed]);
        let (a, secret) = key::generate_vartime::<V>(&mut Coins::new(Stream::new(&key)));
        let mut bytes = vec![0; Self::PUBLIC_BYTES];
        a.encode(Natural, &mut bytes);
        let public = Public::new(&a, &bytes);
        (bytes, public, secret)
    }

    fn parse_public(bytes: &[u8]) -> Result<Public> {
        let a = NttPoly::decode_vartime(Natural, bytes)
            .ok_or(Error::OutOfRange { what: PUBLIC_KEY })?;
        Ok(Public::new(&a, bytes))
    }

    fn sign(
        public: &Public,
        secret: &Secret,
        context: &[u8],
        message: &[u8],
        random: &mut dyn Random,
    ) -> Result<Vec<u8>> {
        let (mu, sampler) = (public.bind(context, message), (V::SET.sampler)().get());
        let mut coins = Coins::new(random.stream()?);
        loop {
            if let Some(signature) =
                Self::try_sign_vartime(public, secret, &mu, &sampler, &mut coins)
            {
                return Ok(signature);
            }
        }
    }

    fn verify(public: &Public, context: &[u8], message: &[u8], signature: &[u8]) -> bool {
        let Some(signature) = Signature::decode::<V>(signature).filter(Self::is_short) else {
            return false;
        };
        // ζ is odd, so ζq·c is q·c modulo 2q.
        let mut u = public.times(&signature.z1);
        for &at in &signature.c {
            u[at] += Q;
        }
        let w = array::from_fn(|i| {
            (Self::high_bits(u[i]) + i32::from(signature.z_dagger[i])).rem_euclid(Self::P) as u8
        });
        Self::challenge(&public.bind(context, message), &w) == signature.c
    }
}

impl<V: Given<Set>> Bliss<V> {
    const P: i32 = (2 * Q) >> V::SET.d;

    /// One pass of Algorithm 2; `None` where it restarts.
    fn try_sign_vartime(
        public: &Public,
        secret: &Secret,
        mu: &[u8; 32],
        sampler: &Ziggurat,
        coins: &mut Coins,
    ) -> Option<Vec<u8>> {
        let mut z = Wiped::<i16, { 2 * N }>::default();
        z.fill_with(|| sampler.sample_vartime(coins) as i16);
        let mut u = public.times(&z[..N]);
        for (u, &y2) in u.iter_mut().zip(&z[N..]) {
            *u += i32::from(y2);
        }
        let w = array::from_fn(|i| Self::high_bits(u[i]) as u8);
        let c = Self::challenge(mu, &w);

        let (v, sign) = (secret.times(&c), if coins.bit() { -1 } else { 1 });
        for (z, v) in z.iter_mut().zip(v.iter()) {
            *z += sign * v;
        }
        let (slack, overlap) = (V::SET.n_max - dot(&*v, &*v), dot(&*z, &*v));
        let density = sampler.density();
        if !density.exp_coin_vartime(slack as u64, coins)
            || !density.cosh_coin_vartime(2 * overlap.unsigned_abs(), coins)
        {
            return None;
        }

        let signature = Signature {
            z1: array::from_fn(|i| z[i]),
            z_dagger: array::from_fn(|i| {
                let carry = i32::from(w[i]) - Self::high_bits(u[i] - i32::from(z[N + i]));
                (Self::P / 2 - (Self::P / 2 - carry).rem_euclid(Self::P)) as i16
            }),
            c,
        };
        (Self::is_short(&signature).then(|| signature.encode()))
            .filter(|bytes| bytes.len() <= V::SET.max_bytes)
    }

    /// `⌊(x mod 2q) / 2^d⌉ mod p`
    fn high_bits(x: i32) -> i32 {
        let rounded = (x.rem_euclid(2 * Q) + (1 << (V::SET.d - 1))) >> V::SET.d;
        if rounded == Self::P { 0 } else { rounded }
    }

    fn is_short(signature: &Signature) -> bool {
        let scaled = signature.z_dagger.iter().map(|&z| i64::from(z) << V::SET.d);
        let entries = signature.z1.iter().map(|&z| i64::from(z)).chain(scaled);
        let (largest, squares) = entries.fold((0, 0), |(largest, sum), z| {
            (z.abs().max(largest), sum + z * z)
        });
        largest <= V::SET.b_infinity.into() && squares <= V::SET.b_2 * V::SET.b_2
    }

    fn challenge(mu: &[u8; 32], w: &[u8; N]) -> Vec<usize> {
        let mut reader = labelled_reader("bliss/challenge", &[mu, w]);
        let (mut c, mut taken) = (Vec::with_capacity(V::SET.kappa), [false; N]);
        while c.len() < V::SET.kappa {
            let mut word = [0; 2];
            reader.read(&mut word);
            let at = position(word);
            if !core::mem::replace(&mut taken[at], true) {
                c.push(at);
            }
        }
        c.sort_unstable();
        c
    }
}

impl Public {
    fn new(a: &NttPoly, bytes: &[u8]) -> Self {
        Self {
            zeta_a: a * &NttPoly::from_entries(&[ZETA; N]),
            digest: *labelled("bliss/public", &[bytes]),
        }
    }

    /// `μ`, hashed once however many tries follow.
    fn bind(&self, context: &[u8], message: &[u8]) -> [u8; 32] {
        *labelled("bliss/message", &[&self.digest, context, message])
    }

    /// `2ζ·a·y mod 2q`
    fn times(&self, y: &[i16]) -> Wiped<i32, N> {
        let product = (&self.zeta_a * &Poly::from_coefficients(y).ntt()).inverse_ntt();
        Wiped(product.coefficients().map(|x| 2 * i32::from(x)))
    }
}

impl Secret {
    /// `s₁·c`, then `s₂·c`.
    fn times(&self, c: &[usize]) -> Wiped<i16, { 2 * N }> {
        let mut v = Wiped::<i16, { 2 * N }>::default();
        for (v, s) in v.chunks_exact_mut(N).zip(&self.0) {
            for &at in c {
                for (v, s) in v.iter_mut().zip(&s[N - at..]) {
                    *v += s;
                }
            }
        }
        v
    }
}

/// Uniform, since `N` divides 2¹⁶.
fn position(word: [u8; 2]) -> usize {
    usize::from(u16::from_le_bytes(word)) % N
}

/// The norm of a key or of `S·c` is under 500, so the sums here fit 32 bits.
fn dot(a: &[i16], b: &[i16]) -> i64 {
    let products = a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b));
    products.fold(0, i32::wrapping_add).into()
}
