//! ML-KEM (FIPS 203), for module rank `K`. Algorithms and lines have the standard's numbers.
//!
//! Half of the time is Keccak, and a CPU permutes several states for little more than the price of
//! one. So hashes that do not depend on each other run as one batch, ahead of the lines that use them.

use alloc::vec;
use alloc::vec::Vec;
use core::iter::once;

use latkex_arith::keccak::{Job, SHA3_256, SHA3_512, SHAKE256, run_batch};
use latkex_arith::secret::{Wiped, assign_if, declassify, equal};

use crate::model::kem::{HASH_MISMATCH, KemCore, KeyPair};
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::{Result, SecretBytes};

mod expand;
mod pke;

use expand::{MatrixBytes, NoiseBytes, hash_all};
use pke::{DecryptionKey, EncryptionKey};

const Q: i16 = 3329;
const N: usize = 256;
const ETA2: usize = 2;

/// Coefficients within `±q`.
type Poly = latkex_arith::ring::Poly<Q, N>;
/// The standard's values with a hat. Entries within `±q`.
type NttPoly = latkex_arith::ring::NttPoly<Q, N>;
/// Public data, whose drop is skipped since all it does is wipe.
type Unwiped = core::mem::ManuallyDrop<NttPoly>;

pub(crate) struct MlKem<const K: usize>;

pub(crate) struct Public<const K: usize> {
    ek: Vec<u8>,
    /// `H(ek)`
    h: [u8; 32],
    pke: EncryptionKey<K>,
}

pub(crate) struct Secret<const K: usize> {
    pke: DecryptionKey<K>,
    z: SecretBytes,
}

impl<const K: usize> KemCore for MlKem<K> {
    type Public = Public<K>;
    type Secret = Secret<K>;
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

    /// Algorithm 16, lines 1 and 2, and the `H(ek)` of line 3. The seed is `d ‖ z`.
    fn derive(seed: &[u8]) -> Result<KeyPair<Self>> {
        let (d, z) = seed.split_at(32);
        let (mut ek, mut hash, mut h) = (vec![0; Self::PUBLIC_BYTES], SHA3_256.sponge(), [0; 32]);
        let (encryption, decryption) = pke::generate(d, &mut ek, &mut hash);
        hash.absorb(pke::last_row(&ek));
        hash.finish().read(&mut h);
        let z = SecretBytes::joined(&[z]);
        Ok((
            Public {
                ek,
                h,
                pke: encryption,
            },
            Secret { pke: decryption, z },
        ))
    }

    /// With the modulus check of section 7.2. `Â` and `H(ek)` depend on the key alone, so they are
    /// made here, side by side, and kept.
    fn parse_public(ek: &[u8]) -> Result<Public<K>> {
        let (mut h, mut matrix) = ([0; 32], MatrixBytes::new(&ek[Self::VECTOR_BYTES..]));
        hash_all(once(Job::new(SHA3_256, [ek, &[]], &mut h)).chain(matrix.jobs(0..K * K)));
        Ok(Public {
            pke: EncryptionKey::decode(ek, &mut matrix)?,
            ek: ek.to_vec(),
            h,
        })
    }

    /// With the hash check of section 7.3.
    fn parse_secret(dk: &[u8]) -> Result<KeyPair<Self>> {
        let [dk_pke, ek, h, z] = Self::split_secret(dk);
        let public = Self::parse_public(ek)?;
        if public.h != h {
            return Err(HASH_MISMATCH);
        }
        let (pke, z) = (DecryptionKey::decode(dk_pke), SecretBytes::joined(&[z]));
        Ok((public, Secret { pke, z }))
    }

    fn public_bytes(public: &Public<K>) -> &[u8] {
        &public.ek
    }

    /// Algorithm 16, line 3.
    fn secret_bytes(public: &Public<K>, secret: &Secret<K>) -> SecretBytes {
        let room = &[0; MlKem::<4>::VECTOR_BYTES][..Self::VECTOR_BYTES];
        let mut dk = SecretBytes::joined(&[room, &public.ek, &public.h, secret.z.as_bytes()]);
        secret.pke.encode(&mut dk.as_mut()[..Self::VECTOR_BYTES]);
        dk
    }

    /// Algorithm 17.
    fn encapsulate(public: &Public<K>, m: &[u8], c: &mut [u8]) -> Result<SecretBytes> {
        // 1: (K, r) ← G(m ‖ H(ek))
        let key_and_r = g(m, &public.h);
        let (key, r) = key_and_r.split_at(32);
        // 2: c ← K-PKE.Encrypt(ek, m, r)
        let mut noise = NoiseBytes::default();
        hash_all(noise.encryption_jobs(r));
        public.pke.encrypt(m, &noise, c);
        declassify(c, "it is the ciphertext");
        Ok(SecretBytes::joined(&[key]))
    }

    /// Algorithm 18, from line 5: the keys are parsed.
    fn decapsulate(public: &Public<K>, secret: &Secret<K>, c: &[u8]) -> Result<SecretBytes> {
        // 5: m′ ← K-PKE.Decrypt(dk, c)
        let m = secret.pke.decrypt(c);
        // 6: (K′, r′) ← G(m′ ‖ h)
        let key_and_r = g(&*m, &public.h);
        let (key, r) = key_and_r.split_at(32);
        // 7: K̄ ← J(z ‖ c), beside the noise of line 8
        let (mut result, mut noise) = (SecretBytes::zeroed(32), NoiseBytes::default());
        let j = Job::new(SHAKE256, [secret.z.as_bytes(), c], result.as_mut());
        hash_all(once(j).chain(noise.encryption_jobs(r)));
        Self::accept_if_genuine(&public.pke, &*m, &noise, c, key, &mut result);
        Ok(result)
    }

    /// All of Algorithm 18. The key checks wait until `r′` is known, so that the two long hashes, the
    /// matrix and the noise are one batch. Nothing is returned unless the checks pass.
    fn decapsulate_unparsed(dk: &[u8], c: &[u8]) -> Result<SecretBytes> {
        // 1-4
        let [dk_pke, ek, h, z] = Self::split_secret(dk);
        // 5: m′ ← K-PKE.Decrypt(dk, c)
        let m = DecryptionKey::<K>::decode(dk_pke).decrypt(c);
        // 6: (K′, r′) ← G(m′ ‖ h)
        let key_and_r = g(&*m, h);
        let (key, r) = key_and_r.split_at(32);
        // 7: K̄ ← J(z ‖ c)
        let (mut true_h, mut result) = ([0; 32], SecretBytes::zeroed(32));
        let mut matrix = MatrixBytes::new(&ek[Self::VECTOR_BYTES..]);
        let mut noise = NoiseBytes::default();
        let long = [
            Job::new(SHA3_256, [ek, &[]], &mut true_h),
            Job::new(SHAKE256, [z, c], result.as_mut()),
        ];
        hash_all(
            long.into_iter()
                .chain(matrix.jobs(0..K * K))
                .chain(noise.encryption_jobs(r)),
        );
        // Sections 7.2 and 7.3
        let pke = EncryptionKey::decode(ek, &mut matrix)?;
        if true_h != h {
            return Err(HASH_MISMATCH);
        }
        Self::accept_if_genuine(&pke, &*m, &noise, c, key, &mut result);
        Ok(result)
    }

    /// Algorithms 16 and 18. `J(z ‖ c)` runs in two parts, each in a lane that would be idle.
    fn decapsulate_from_seed(seed: &[u8], c: &[u8]) -> Result<(Public<K>, SecretBytes)> {
        let (d, z) = seed.split_at(32);
        let (mut ek, mut hash, mut h) = (vec![0; Self::PUBLIC_BYTES], SHA3_256.sponge(), [0; 32]);
        let (pke, decryption) = pke::generate::<K>(d, &mut ek, &mut hash);
        let (mut j, (early, late)) = (SHAKE256.sponge(), c.split_at(pke::last_row(&ek).len()));
        j.absorb(z);
        run_batch(&mut [
            Job::absorb(&mut hash, pke::last_row(&ek)),
            Job::absorb(&mut j, early),
        ]);
        hash.finish().read(&mut h);
        // 5 and 6
        let m = decryption.decrypt(c);
        let key_and_r = g(&*m, &h);
        let (key, r) = key_and_r.split_at(32);
        // 7
        let (mut result, mut noise) = (SecretBytes::zeroed(32), NoiseBytes::default());
        hash_all(once(Job::absorb(&mut j, late)).chain(noise.encryption_jobs(r)));
        j.finish().read(result.as_mut());
        Self::accept_if_genuine(&pke, &*m, &noise, c, key, &mut result);
        Ok((Public { ek, h, pke }, result))
    }
}

impl<const K: usize> MlKem<K> {
    // Table 2
    const ETA1: usize = if K == 2 { 3 } else { 2 };
    const DU: usize = if K == 4 { 11 } else { 10 };
    const DV: usize = if K == 4 { 5 } else { 4 };
    const VECTOR_BYTES: usize = K * NttPoly::BYTES;

    /// `dk_PKE`, `ek`, `h` and `z`.
    fn split_secret(dk: &[u8]) -> [&[u8]; 4] {
        let (dk_pke, rest) = dk.split_at(Self::VECTOR_BYTES);
        let (ek, rest) = rest.split_at(Self::PUBLIC_BYTES);
        [dk_pke, ek, &rest[..32], &rest[32..]]
    }

    /// Algorithm 18, lines 8 to 11. `result` holds `K̄`, and `key` replaces it if `m` encrypts to `c`.
    /// Which of the two it ends as is secret.
    fn accept_if_genuine(
        pke: &EncryptionKey<K>,
        m: &[u8],
        noise: &NoiseBytes<K>,
        c: &[u8],
        key: &[u8],
        result: &mut SecretBytes,
    ) {
        let mut expected = Wiped::<u8, { MlKem::<4>::CIPHERTEXT_BYTES }>::default();
        let expected = &mut expected[..c.len()];
        pke.encrypt(m, noise, expected);
        assign_if(equal(c, expected), result.as_mut(), key);
    }
}

/// `G`, of section 4.1.
fn g(first: &[u8], second: &[u8]) -> Wiped<u8, 64> {
    let mut output = Wiped::default();
    SHA3_512.hash(&[first, second], &mut *output);
    output
}
