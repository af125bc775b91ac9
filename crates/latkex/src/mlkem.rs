//! ML-KEM (FIPS 203), for module rank `K`.
//!
//! Hashes that do not depend on each other go into one batch, which fills the Keccak lanes.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;

use latkex_arith::keccak::{Job, SHA3_256, SHA3_512, SHAKE128, SHAKE256, run_batch};
use latkex_arith::ring::Order::BitReversed;
use latkex_arith::secret::{Wiped, assign_if, declassify, equal};

use crate::catalog::{Decoding, Noise, Parameters};
use crate::kem::{HASH_MISMATCH, KemCore, KeyPair, PUBLIC_KEY};
use crate::{Error, Result, SecretBytes};

pub(crate) mod sets {
    use super::MlKem;

    crate::exchange::parameter_sets! {
        /// ML-KEM-512 (FIPS 203), NIST category 1.
        MlKem512: reusable<MlKem<2>> = "ml-kem-512".on(MlKem::<2>::PARAMETERS).in_category(1);
        /// ML-KEM-768 (FIPS 203), NIST category 3.
        MlKem768: reusable<MlKem<3>> = "ml-kem-768".on(MlKem::<3>::PARAMETERS).in_category(3);
        /// ML-KEM-1024 (FIPS 203), NIST category 5.
        MlKem1024: reusable<MlKem<4>> = "ml-kem-1024".on(MlKem::<4>::PARAMETERS).in_category(5);
    }
}

const Q: i16 = 3329;
const N: usize = 256;
const ETA2: usize = 2;
type Poly = latkex_arith::ring::Poly<Q, N>;
type NttPoly = latkex_arith::ring::NttPoly<Q, N>;

pub(crate) struct MlKem<const K: usize>;

#[derive(Clone)]
pub(crate) struct Public {
    ek: Vec<u8>,
    /// `H(ek)`
    hash: [u8; 32],
    /// `Â`, row by row.
    a: Vec<NttPoly>,
    t: Vec<NttPoly>,
}

pub(crate) struct Secret {
    s: Vec<NttPoly>,
    z: SecretBytes,
}

impl<const K: usize> KemCore for MlKem<K> {
    type Public = Public;
    type Secret = Secret;
    const SEED_BYTES: usize = 64;
    const COIN_BYTES: usize = 32;
    const PUBLIC_BYTES: usize = Self::VECTOR_BYTES + 32;
    const SECRET_BYTES: usize = Self::VECTOR_BYTES + Self::PUBLIC_BYTES + 64;
    const CIPHERTEXT_BYTES: usize = 32 * (K * Self::DU + Self::DV);
    const KEY_BYTES: usize = 32;

    /// Algorithms 13 and 16.
    fn derive_sized(seed: &[u8]) -> KeyPair<Self> {
        let (d, z) = seed.split_at(32);
        let mut seeds = g(d, &[K as u8]);
        let (rho, sigma) = seeds.split_at_mut(32);
        declassify(rho, "the matrix seed is part of the public key");

        let mut random = NoiseBytes::<K>::default();
        let a = Self::expand_matrix(rho, None, random.jobs(sigma, 2 * K, 2 * K));
        let s: Vec<NttPoly> = (0..K).map(|i| random.sample(i, Self::ETA1).ntt()).collect();
        let mut t: Vec<NttPoly> = (0..K)
            .map(|i| NttPoly::dot::<K>(from_fn(|j| &a[i * K + j]), from_fn(|j| &s[j])))
            .collect();
        for (i, t) in t.iter_mut().enumerate() {
            *t += &random.sample(K + i, Self::ETA1).ntt();
        }

        let (mut ek, mut hash) = (vec![0; Self::PUBLIC_BYTES], [0; 32]);
        encode_vector(&t, &mut ek);
        ek[Self::VECTOR_BYTES..].copy_from_slice(rho);
        declassify(&mut ek[..], "it is the public key");
        SHA3_256.hash(&[&ek], &mut hash);
        (
            Public { ek, hash, a, t },
            Secret {
                s,
                z: SecretBytes::joined(&[z]),
            },
        )
    }

    /// With the modulus check of section 7.2.
    fn parse_public_sized(ek: &[u8]) -> Result<Public> {
        let (encoded, rho) = ek.split_at(Self::VECTOR_BYTES);
        let mut t = Vec::with_capacity(K);
        for bytes in encoded.chunks_exact(NttPoly::BYTES) {
            t.push(
                NttPoly::decode_vartime(BitReversed, bytes)
                    .ok_or(Error::OutOfRange { what: PUBLIC_KEY })?,
            );
        }
        let mut hash = [0; 32];
        let a = Self::expand_matrix(
            rho,
            Some(Job::new(SHA3_256, [ek, &[]], &mut hash)),
            core::iter::empty(),
        );
        Ok(Public {
            ek: ek.to_vec(),
            hash,
            a,
            t,
        })
    }

    /// With the hash check of section 7.3.
    fn parse_secret_sized(dk: &[u8]) -> Result<KeyPair<Self>> {
        let (s, rest) = dk.split_at(Self::VECTOR_BYTES);
        let (ek, rest) = rest.split_at(Self::PUBLIC_BYTES);
        let (hash, z) = rest.split_at(32);
        let public = Self::parse_public_sized(ek)?;
        if public.hash != hash {
            return Err(HASH_MISMATCH);
        }
        let s = s
            .chunks_exact(NttPoly::BYTES)
            .map(|bytes| NttPoly::decode_reducing(BitReversed, bytes))
            .collect();
        Ok((
            public,
            Secret {
                s,
                z: SecretBytes::joined(&[z]),
            },
        ))
    }

    fn public_bytes(public: &Public) -> &[u8] {
        &public.ek
    }

    fn secret_bytes(public: &Public, secret: &Secret) -> SecretBytes {
        let room = &[0; 4 * NttPoly::BYTES][..Self::VECTOR_BYTES];
        let mut dk = SecretBytes::joined(&[room, &public.ek, &public.hash, secret.z.as_bytes()]);
        encode_vector(&secret.s, dk.as_mut());
        dk
    }

    /// Algorithm 17.
    fn encapsulate_sized(public: &Public, m: &[u8]) -> (Vec<u8>, SecretBytes) {
        let key_and_r = g(m, &public.hash);
        let (key, r) = key_and_r.split_at(32);
        let mut c = vec![0; Self::CIPHERTEXT_BYTES];
        Self::encrypt(public, m, r, None, &mut c);
        declassify(&mut c[..], "it is the ciphertext");
        (c, SecretBytes::joined(&[key]))
    }

    /// Algorithm 18.
    fn decapsulate_sized(public: &Public, secret: &Secret, c: &[u8]) -> Result<SecretBytes> {
        let m = Self::decrypt(&secret.s, c);
        let key_and_r = g(&*m, &public.hash);
        let (key, r) = key_and_r.split_at(32);

        let (mut result, mut expected) = (SecretBytes::zeroed(32), SecretBytes::zeroed(c.len()));
        let rejection_key = Job::new(SHAKE256, [secret.z.as_bytes(), c], result.as_mut());
        Self::encrypt(public, &*m, r, Some(rejection_key), expected.as_mut());
        assign_if(equal(c, expected.as_bytes()), result.as_mut(), key);
        Ok(result)
    }
}

impl<const K: usize> MlKem<K> {
    const ETA1: usize = if K == 2 { 3 } else { 2 };
    const DU: usize = if K == 4 { 11 } else { 10 };
    const DV: usize = if K == 4 { 5 } else { 4 };
    const VECTOR_BYTES: usize = K * NttPoly::BYTES;
    const PARAMETERS: Parameters = Parameters {
        dimension: K * N,
        modulus: Q as u64,
        samples: (K + 1) * N,
        noise: Noise::Binomial { k: Self::ETA1 },
        decoding: Decoding::Compressed {
            error_k: ETA2,
            u_bits: Self::DU,
            v_bits: Self::DV,
        },
    };

    /// Algorithm 7 for each entry of `Â`. The other jobs share its batch.
    fn expand_matrix<'a>(
        rho: &[u8],
        long: Option<Job<'a>>,
        short: impl Iterator<Item = Job<'a>>,
    ) -> Vec<NttPoly> {
        // Three blocks serve 99 % of entries.
        const USUAL: usize = 3 * 168;
        let position = |entry: usize| &POSITIONS[entry / K][entry % K][..];
        let mut random = [[[0; USUAL]; K]; K];
        let entries = random.as_flattened_mut().iter_mut().enumerate();
        let entries =
            entries.map(|(entry, bytes)| Job::new(SHAKE128, [rho, position(entry)], bytes));
        // The closure shortens the jobs' lifetime to that of `random`.
        #[expect(clippy::map_identity)]
        run_batch(long.into_iter().chain(entries).chain(short.map(|job| job)));

        let sample = |(entry, bytes): (usize, &[u8; USUAL])| {
            let mut reader = None;
            let resume = || {
                let mut reader = SHAKE128.reader(&[rho, position(entry)]);
                reader.read(&mut [0; USUAL]);
                reader
            };
            NttPoly::uniform_vartime::<12>(BitReversed, bytes, |more| {
                reader.get_or_insert_with(resume).read(more)
            })
        };
        random
            .as_flattened()
            .iter()
            .enumerate()
            .map(sample)
            .collect()
    }

    /// Algorithm 14. The `long` job shares the noise's batch.
    fn encrypt(public: &Public, m: &[u8], r: &[u8], long: Option<Job>, c: &mut [u8]) {
        let mut random = NoiseBytes::<K>::default();
        run_batch(long.into_iter().chain(random.jobs(r, K, 2 * K + 1)));
        let y: [NttPoly; K] = from_fn(|i| random.sample(i, Self::ETA1).ntt());

        let (c1, c2) = c.split_at_mut(32 * K * Self::DU);
        for (i, bytes) in c1.chunks_exact_mut(32 * Self::DU).enumerate() {
            let mut u = NttPoly::dot(from_fn(|j| &public.a[j * K + i]), y.each_ref()).inverse_ntt();
            u += &random.sample(K + i, ETA2);
            u.compress(Self::DU, bytes);
        }
        let mut v = NttPoly::dot(from_fn(|j| &public.t[j]), y.each_ref()).inverse_ntt();
        v += &random.sample(2 * K, ETA2);
        v += &Poly::decompress(1, m);
        v.compress(Self::DV, c2);
    }

    /// Algorithm 15.
    fn decrypt(s: &[NttPoly], c: &[u8]) -> Wiped<u8, 32> {
        let (c1, c2) = c.split_at(32 * K * Self::DU);
        let u: [NttPoly; K] = from_fn(|i| {
            Poly::decompress(Self::DU, &c1[32 * Self::DU * i..][..32 * Self::DU]).ntt()
        });
        let mut w = Poly::decompress(Self::DV, c2);
        w -= &NttPoly::dot(from_fn(|j| &s[j]), u.each_ref()).inverse_ntt();
        let mut m = Wiped::default();
        w.compress(1, &mut *m);
        m
    }
}

/// The two bytes `j, i` that select entry `i, j` of the matrix.
static POSITIONS: [[[u8; 2]; 4]; 4] = {
    const fn row(i: u8) -> [[u8; 2]; 4] {
        [[0, i], [1, i], [2, i], [3, i]]
    }
    [row(0), row(1), row(2), row(3)]
};

/// The PRF's output for each noise polynomial of one operation.
#[derive(Default)]
struct NoiseBytes<const K: usize>([Wiped<u8, { 64 * 3 }>; 9]);

impl<const K: usize> NoiseBytes<K> {
    /// Jobs for `count` polynomials, of which the first `secrets` take η₁ and the others η₂.
    fn jobs<'a>(
        &'a mut self,
        seed: &'a [u8],
        secrets: usize,
        count: usize,
    ) -> impl Iterator<Item = Job<'a>> {
        static COUNTERS: [u8; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        self.0[..count]
            .iter_mut()
            .enumerate()
            .map(move |(i, bytes)| {
                let eta = if i < secrets { MlKem::<K>::ETA1 } else { ETA2 };
                Job::new(SHAKE256, [seed, &COUNTERS[i..=i]], &mut bytes[..64 * eta])
            })
    }

    fn sample(&self, index: usize, eta: usize) -> Poly {
        Poly::narrow_binomial(eta, &self.0[index][..64 * eta])
    }
}

fn g(first: &[u8], second: &[u8]) -> Wiped<u8, 64> {
    let mut output = Wiped::default();
    SHA3_512.hash(&[first, second], &mut *output);
    output
}

/// Fills the start of `bytes`.
fn encode_vector(vector: &[NttPoly], bytes: &mut [u8]) {
    for (poly, bytes) in vector.iter().zip(bytes.chunks_exact_mut(NttPoly::BYTES)) {
        poly.encode(BitReversed, bytes);
    }
}
