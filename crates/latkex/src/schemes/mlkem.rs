//! ML-KEM (FIPS 203), for module rank `K`.

use alloc::vec;
use alloc::vec::Vec;
use core::array::from_fn;
use core::iter::once;

use latkex_arith::keccak::{Job, SHA3_256, SHA3_512, SHAKE256};
use latkex_arith::ring::Order::BitReversed;
use latkex_arith::secret::{Wiped, assign_if, declassify, equal};

use crate::model::kem::{HASH_MISMATCH, KemCore, KeyPair, PUBLIC_KEY};
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::{Error, Result, SecretBytes};

mod expand;

use expand::{MatrixBytes, NoiseBytes, hash_all};

const Q: i16 = 3329;
const N: usize = 256;
const ETA2: usize = 2;
type Poly = latkex_arith::ring::Poly<Q, N>;
type NttPoly = latkex_arith::ring::NttPoly<Q, N>;

/// Public data, whose drop is skipped since all it does is wipe.
type Unwiped = core::mem::ManuallyDrop<NttPoly>;

pub(crate) struct MlKem<const K: usize>;

pub(crate) struct Public {
    ek: Vec<u8>,
    /// `H(ek)`
    hash: [u8; 32],
    /// The rows of `Â`, then `t̂`.
    a_and_t: Vec<Unwiped>,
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
    const PARAMETERS: Option<Parameters> = Some(Parameters {
        dimension: K * N,
        modulus: Q as u64,
        samples: (K + 1) * N,
        noise: Noise::Binomial { k: Self::ETA1 },
        decoding: Decoding::Compressed {
            error_k: ETA2,
            u_bits: Self::DU,
            v_bits: Self::DV,
        },
    });

    /// Algorithms 13 and 16.
    fn derive(seed: &[u8]) -> Result<KeyPair<Self>> {
        let (d, z) = seed.split_at(32);
        let mut seeds = g(d, &[K as u8]);
        let (rho, sigma) = seeds.split_at_mut(32);
        declassify(rho, "the matrix seed is part of the public key");

        let (mut matrix, mut noise) = (MatrixBytes::<K>::new(), NoiseBytes::<K>::default());
        hash_all(matrix.jobs(rho).chain(noise.key_jobs(sigma)));
        let mut a_and_t = matrix.sample(rho);
        let s: Vec<NttPoly> = (0..K).map(|i| noise.sample(i, Self::ETA1).ntt()).collect();
        let (mut ek, mut hash) = (vec![0; Self::PUBLIC_BYTES], [0; 32]);
        for (i, bytes) in ek.chunks_exact_mut(NttPoly::BYTES).enumerate() {
            let mut t = NttPoly::dot::<K>(from_fn(|j| &*a_and_t[i * K + j]), from_fn(|j| &s[j]));
            t += &noise.sample(K + i, Self::ETA1).ntt();
            declassify(&mut t, "it is the public key");
            t.encode(BitReversed, bytes);
            a_and_t.push(Unwiped::new(t));
        }
        ek[Self::VECTOR_BYTES..].copy_from_slice(rho);

        SHA3_256.hash(&[&ek], &mut hash);
        Ok((
            Public { ek, hash, a_and_t },
            Secret {
                s,
                z: SecretBytes::joined(&[z]),
            },
        ))
    }

    fn parse_public(ek: &[u8]) -> Result<Public> {
        let (mut hash, mut matrix) = ([0; 32], MatrixBytes::new());
        hash_all(
            once(Job::new(SHA3_256, [ek, &[]], &mut hash))
                .chain(matrix.jobs(&ek[Self::VECTOR_BYTES..])),
        );
        Ok(Public {
            a_and_t: Self::decode_public(ek, &matrix)?,
            ek: ek.to_vec(),
            hash,
        })
    }

    /// With the hash check of section 7.3.
    fn parse_secret(dk: &[u8]) -> Result<KeyPair<Self>> {
        let [s, ek, hash, z] = Self::split_secret(dk);
        let public = Self::parse_public(ek)?;
        if public.hash != hash {
            return Err(HASH_MISMATCH);
        }
        Ok((
            public,
            Secret {
                s: Self::decode_secret(s).collect(),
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
        for (s, bytes) in secret
            .s
            .iter()
            .zip(dk.as_mut().chunks_exact_mut(NttPoly::BYTES))
        {
            s.encode(BitReversed, bytes);
        }
        dk
    }

    /// Algorithm 17.
    fn encapsulate(public: &Public, m: &[u8], c: &mut [u8]) -> Result<SecretBytes> {
        let key_and_r = g(m, &public.hash);
        let (key, r) = key_and_r.split_at(32);
        let mut noise = NoiseBytes::default();
        hash_all(noise.encryption_jobs(r));
        Self::encrypt(&public.a_and_t, m, &noise, c);
        declassify(c, "it is the ciphertext");
        Ok(SecretBytes::joined(&[key]))
    }

    /// Algorithm 18.
    fn decapsulate(public: &Public, secret: &Secret, c: &[u8]) -> Result<SecretBytes> {
        let m = Self::decrypt(&secret.s, c);
        let key_and_r = g(&*m, &public.hash);
        let (key, r) = key_and_r.split_at(32);

        let (mut result, mut noise) = (SecretBytes::zeroed(32), NoiseBytes::default());
        hash_all(
            once(Job::new(
                SHAKE256,
                [secret.z.as_bytes(), c],
                result.as_mut(),
            ))
            .chain(noise.encryption_jobs(r)),
        );
        Self::accept_if_genuine(&public.a_and_t, &*m, &noise, c, key, &mut result);
        Ok(result)
    }

    /// Parsing and Algorithm 18 together, with all of their long hashes in one batch.
    fn decapsulate_unparsed(dk: &[u8], c: &[u8]) -> Result<SecretBytes> {
        let [s, ek, stored_hash, z] = Self::split_secret(dk);
        let m = Self::decrypt(&Self::decode_secret(s).collect::<Vec<_>>(), c);
        let key_and_r = g(&*m, stored_hash);
        let (key, r) = key_and_r.split_at(32);

        let (mut hash, mut result) = ([0; 32], SecretBytes::zeroed(32));
        let (mut matrix, mut noise) = (MatrixBytes::new(), NoiseBytes::default());
        let long = [
            Job::new(SHA3_256, [ek, &[]], &mut hash),
            Job::new(SHAKE256, [z, c], result.as_mut()),
        ];
        hash_all(
            long.into_iter()
                .chain(matrix.jobs(&ek[Self::VECTOR_BYTES..]))
                .chain(noise.encryption_jobs(r)),
        );
        let a_and_t = Self::decode_public(ek, &matrix)?;
        if hash != stored_hash {
            return Err(HASH_MISMATCH);
        }
        Self::accept_if_genuine(&a_and_t, &*m, &noise, c, key, &mut result);
        Ok(result)
    }
}

impl<const K: usize> MlKem<K> {
    const ETA1: usize = if K == 2 { 3 } else { 2 };
    const DU: usize = if K == 4 { 11 } else { 10 };
    const DV: usize = if K == 4 { 5 } else { 4 };
    const VECTOR_BYTES: usize = K * NttPoly::BYTES;

    /// `s`, `ek`, `H(ek)` and `z`.
    fn split_secret(dk: &[u8]) -> [&[u8]; 4] {
        let (s, rest) = dk.split_at(Self::VECTOR_BYTES);
        let (ek, rest) = rest.split_at(Self::PUBLIC_BYTES);
        [s, ek, &rest[..32], &rest[32..]]
    }

    fn decode_secret(s: &[u8]) -> impl Iterator<Item = NttPoly> {
        let encoded = s.as_chunks::<{ NttPoly::BYTES }>().0;
        encoded
            .iter()
            .map(|bytes| NttPoly::decode_reducing(BitReversed, bytes))
    }

    /// The rows of `Â`, then `t̂`, with the modulus check of section 7.2.
    fn decode_public(ek: &[u8], matrix: &MatrixBytes<K>) -> Result<Vec<Unwiped>> {
        let (encoded, rho) = ek.split_at(Self::VECTOR_BYTES);
        let mut a_and_t = matrix.sample(rho);
        for bytes in encoded.chunks_exact(NttPoly::BYTES) {
            let t = NttPoly::decode_vartime(BitReversed, bytes);
            a_and_t.push(Unwiped::new(
                t.ok_or(Error::OutOfRange { what: PUBLIC_KEY })?,
            ));
        }
        Ok(a_and_t)
    }

    /// The end of Algorithm 18: `key` replaces the rejection key if `m` encrypts to `c`.
    fn accept_if_genuine(
        a_and_t: &[Unwiped],
        m: &[u8],
        noise: &NoiseBytes<K>,
        c: &[u8],
        key: &[u8],
        result: &mut SecretBytes,
    ) {
        let mut expected = Wiped::<u8, { MlKem::<4>::CIPHERTEXT_BYTES }>::default();
        let expected = &mut expected[..c.len()];
        Self::encrypt(a_and_t, m, noise, expected);
        assign_if(equal(c, expected), result.as_mut(), key);
    }

    /// Algorithm 14.
    fn encrypt(a_and_t: &[Unwiped], m: &[u8], noise: &NoiseBytes<K>, c: &mut [u8]) {
        let y: [NttPoly; K] = from_fn(|i| noise.sample(i, Self::ETA1).ntt());

        let (c1, c2) = c.split_at_mut(32 * K * Self::DU);
        for (i, bytes) in c1.chunks_exact_mut(32 * Self::DU).enumerate() {
            let mut u = NttPoly::dot(from_fn(|j| &*a_and_t[j * K + i]), y.each_ref()).inverse_ntt();
            u += &noise.sample(K + i, ETA2);
            u.compress(Self::DU, bytes);
        }
        let mut v = NttPoly::dot(from_fn(|j| &*a_and_t[K * K + j]), y.each_ref()).inverse_ntt();
        v += &noise.sample(2 * K, ETA2);
        v += &Poly::decompress(1, m);
        v.compress(Self::DV, c2);
    }

    /// Algorithm 15.
    fn decrypt(s: &[NttPoly], c: &[u8]) -> Wiped<u8, 32> {
        let u: [NttPoly; K] =
            from_fn(|i| Poly::decompress(Self::DU, &c[32 * Self::DU * i..]).ntt());
        let mut w = Poly::decompress(Self::DV, &c[32 * Self::DU * K..]);
        w -= &NttPoly::dot(from_fn(|j| &s[j]), u.each_ref()).inverse_ntt();
        let mut m = Wiped::default();
        w.compress(1, &mut *m);
        m
    }
}

fn g(first: &[u8], second: &[u8]) -> Wiped<u8, 64> {
    let mut output = Wiped::default();
    SHA3_512.hash(&[first, second], &mut *output);
    output
}
