//! FrodoKEM and eFrodoKEM (draft-longa-cfrg-frodokem), which differ only in two lengths.
//!
//! Comments quote the draft's pseudocode, whose lines have no numbers. Entries are held modulo 2¹⁶,
//! which `q` divides, and packing drops the bits above `q`. Noise is within `±d`, the length of the
//! size's table: 12, 10 or 6.
//!
//! Beside the matrix, the time goes to three long SHAKE streams: the noise, the public key's hash and
//! the ciphertext's. Wherever one does not wait for another, they share a batch.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::keccak::Sponge;
use latkex_arith::matrix::{self, Generator, PublicMatrix, SHORT};
use latkex_arith::pack::Layout;
use latkex_arith::secret::{Buffer, Wiped, assign_if, declassify, equal};

use crate::model::Given;
use crate::model::hash::derive;
use crate::model::kem::{HASH_MISMATCH, KemCore, KeyPair};
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::{Result, SecretBytes};

mod sampler;
mod sizes;

use sampler::{Rider, Sampler};
pub(crate) use sizes::{SIZE_640, SIZE_976, SIZE_1344, Size};

pub(crate) struct Set {
    pub(crate) size: Size,
    pub(crate) generator: Generator,
    /// Only eFrodoKEM has no salt.
    pub(crate) salted: bool,
}

pub(crate) struct FrodoKem<V>(PhantomData<V>);

pub(crate) struct Public {
    /// `seedA ‖ b`
    pk: Vec<u8>,
    pkh: Vec<u8>,
}

pub(crate) struct Secret {
    s: SecretBytes,
    s_transposed: Buffer<i16>,
}

const SEED_A_BYTES: usize = 16;
const SQUARE: usize = SHORT * SHORT;
const WORDS: Layout = Layout::little_endian(16);

impl<V: Given<Set>> KemCore for FrodoKem<V> {
    type Public = Public;
    type Secret = Secret;
    const SEED_BYTES: usize = Self::L + Self::SEED_SE_BYTES + SEED_A_BYTES;
    const COIN_BYTES: usize = Self::L + Self::SALT_BYTES;
    const PUBLIC_BYTES: usize = SEED_A_BYTES + Self::PACKED.bytes(Self::ENTRIES);
    const SECRET_BYTES: usize = Self::L + Self::PUBLIC_BYTES + WORDS.bytes(Self::ENTRIES) + Self::L;
    const CIPHERTEXT_BYTES: usize = Self::PACKED.bytes(Self::ENTRIES + SQUARE) + Self::SALT_BYTES;
    const KEY_BYTES: usize = Self::L;
    const PARAMETERS: Option<Parameters> = Some(Parameters {
        dimension: Self::SIZE.n,
        modulus: 1 << Self::SIZE.log_q,
        samples: Self::SIZE.n + SHORT,
        noise: Noise::Table {
            cdf: Self::SIZE.cdf,
            sigma: Self::SIZE.sigma,
        },
        decoding: Decoding::MatrixRounding { bits: Self::SIZE.b },
    });

    /// "Key Generation", from `s ‖ seedSE ‖ z`.
    fn derive(seed: &[u8]) -> Result<KeyPair<Self>> {
        let (s, rest) = seed.split_at(Self::L);
        let (seed_se, z) = rest.split_at(Self::SEED_SE_BYTES);
        let (mut pk, mut pkh) = (vec![0; Self::PUBLIC_BYTES], vec![0; Self::L]);
        // seedA = SHAKE(z)
        let (seed_a, mut packed) = pk.split_at_mut(SEED_A_BYTES);
        Self::SIZE.xof.hash(&[z], seed_a);
        declassify(seed_a, "the matrix seed is part of the public key");
        // Sᵀ = SampleMatrix(SHAKE(0x5F ‖ seedSE)), 8 × n
        let mut sampler = Sampler::new(Self::SIZE, 0x5f, seed_se);
        let s_transposed = sampler.matrix(Self::ENTRIES, &mut []);
        // B = A·S + E, n × 8; b = Pack(B); pkh = SHAKE(seedA ‖ b)
        let mut b = Buffer::zeroed(Self::ENTRIES);
        Self::matrix(seed_a).add_right_product(&s_transposed, &mut b);
        // E comes last and in pieces, so that each is drawn while the one before it is hashed.
        let (mut sponge, mut unhashed) = (Self::SIZE.xof.sponge(), &*seed_a);
        for piece in b.chunks_mut(Sampler::PIECE) {
            sampler.add(piece, &mut [Rider::new(&mut sponge, unhashed)]);
            let bytes;
            (bytes, packed) = packed.split_at_mut(Self::PACKED.bytes(piece.len()));
            Self::PACKED.pack(piece, bytes);
            declassify(bytes, "it is the public key");
            unhashed = bytes;
        }
        sponge.absorb(unhashed);
        sponge.finish().read(&mut pkh);
        let s = SecretBytes::joined(&[s]);
        Ok((Public { pk, pkh }, Secret { s, s_transposed }))
    }

    /// Every string of the right length is a public key.
    fn parse_public(pk: &[u8]) -> Result<Public> {
        let (pk, mut pkh) = (pk.to_vec(), vec![0; Self::L]);
        Self::SIZE.xof.hash(&[&pk], &mut pkh);
        Ok(Public { pk, pkh })
    }

    /// The draft trusts the stored `pkh`. We check it, to notice a damaged key.
    fn parse_secret(sk: &[u8]) -> Result<KeyPair<Self>> {
        let (secret, pk, pkh) = Self::split_secret(sk);
        let public = Self::parse_public(pk)?;
        if public.pkh != pkh {
            return Err(HASH_MISMATCH);
        }
        Ok((public, secret))
    }

    fn public_bytes(public: &Public) -> &[u8] {
        &public.pk
    }

    /// `sk = s ‖ pk ‖ Sᵀ ‖ pkh`, with `Sᵀ` as signed words.
    fn secret_bytes(public: &Public, secret: &Secret) -> SecretBytes {
        let mut words = SecretBytes::zeroed(WORDS.bytes(Self::ENTRIES));
        WORDS.pack(&secret.s_transposed, words.as_mut());
        SecretBytes::joined(&[
            secret.s.as_bytes(),
            &public.pk,
            words.as_bytes(),
            &public.pkh,
        ])
    }

    /// "Encapsulation", from `u ‖ salt`. Here each stream waits for the one before it.
    fn encapsulate(public: &Public, coins: &[u8], c: &mut [u8]) -> Result<SecretBytes> {
        let (u, salt) = coins.split_at(Self::L);
        let k = Self::encrypt(&public.pk, &public.pkh, u, salt, c, &mut []);
        declassify(c, "it is the ciphertext");
        // ss = SHAKE(c₁ ‖ c₂ ‖ salt ‖ k)
        Ok(derive(Self::SIZE.xof, &[c, k.as_bytes()], Self::L))
    }

    /// "Decapsulation". The ciphertext is hashed beside the noise.
    fn decapsulate(public: &Public, secret: &Secret, c: &[u8]) -> Result<SecretBytes> {
        let mut sponge = Self::SIZE.xof.sponge();
        let riders = &mut [Rider::new(&mut sponge, c)];
        let k_hat = Self::recover(&public.pk, &public.pkh, secret, c, riders);
        Ok(Self::shared_secret(sponge, &k_hat))
    }

    /// The same, with the check of `pkh` as a third stream. Nothing is returned unless it passes.
    fn decapsulate_unparsed(sk: &[u8], c: &[u8]) -> Result<SecretBytes> {
        let (secret, pk, pkh) = Self::split_secret(sk);
        let (mut sponge, mut pk_sponge) = (Self::SIZE.xof.sponge(), Self::SIZE.xof.sponge());
        let riders = &mut [Rider::new(&mut sponge, c), Rider::new(&mut pk_sponge, pk)];
        let k_hat = Self::recover(pk, pkh, &secret, c, riders);
        let mut true_pkh = vec![0; Self::L];
        pk_sponge.finish().read(&mut true_pkh);
        if true_pkh != pkh {
            return Err(HASH_MISMATCH);
        }
        Ok(Self::shared_secret(sponge, &k_hat))
    }
}

impl<V: Given<Set>> FrodoKem<V> {
    const SIZE: &'static Size = &V::SET.size;
    /// The draft's `lensec` in bytes: the size of the message and of every key and hash.
    const L: usize = Self::MESSAGE.bytes(SQUARE);
    const SALT_BYTES: usize = if V::SET.salted { 2 * Self::L } else { 0 };
    const SEED_SE_BYTES: usize = if V::SET.salted { 2 * Self::L } else { Self::L };
    const ENTRIES: usize = SHORT * Self::SIZE.n;
    /// `Pack` and `Unpack`.
    const PACKED: Layout = Layout::big_endian(Self::SIZE.log_q);
    const MESSAGE: Layout = Layout::little_endian(Self::SIZE.b);
    /// `Encode` multiplies by `q/2^B`.
    const SCALE_BITS: usize = Self::SIZE.log_q - Self::SIZE.b;

    /// The secrets, `pk` and `pkh`.
    fn split_secret(sk: &[u8]) -> (Secret, &[u8], &[u8]) {
        let (s, rest) = sk.split_at(Self::L);
        let (pk, rest) = rest.split_at(Self::PUBLIC_BYTES);
        let (words, pkh) = rest.split_at(WORDS.bytes(Self::ENTRIES));
        let s_transposed = matrix::unpacked(WORDS, words, Self::ENTRIES);
        (
            Secret {
                s: SecretBytes::joined(&[s]),
                s_transposed,
            },
            pk,
            pkh,
        )
    }

    /// `A = Gen(seedA)`, which is generated only as it is multiplied.
    fn matrix(seed_a: &[u8]) -> PublicMatrix {
        let seed_a = core::array::from_fn(|i| seed_a[i]);
        PublicMatrix::new(V::SET.generator, seed_a, Self::SIZE.n)
            .for_secrets_within(Self::SIZE.cdf.len())
    }

    /// What encapsulation and decapsulation share. Writes `c₁ ‖ c₂ ‖ salt`, takes the riders to their
    /// ends, and returns `k`.
    fn encrypt(
        pk: &[u8],
        pkh: &[u8],
        u: &[u8],
        salt: &[u8],
        c: &mut [u8],
        riders: &mut [Rider],
    ) -> SecretBytes {
        let (seed_a, packed_b) = pk.split_at(SEED_A_BYTES);
        let (c1, rest) = c.split_at_mut(Self::PACKED.bytes(Self::ENTRIES));
        let (c2, c_salt) = rest.split_at_mut(Self::PACKED.bytes(SQUARE));
        // seedSE ‖ k = SHAKE(pkh ‖ u ‖ salt)
        let seeds = derive(
            Self::SIZE.xof,
            &[pkh, u, salt],
            Self::SEED_SE_BYTES + Self::L,
        );
        let (seed_se, k) = seeds.as_bytes().split_at(Self::SEED_SE_BYTES);
        // S′, E′ (8 × n) and E″ (8 × 8) = SampleMatrix(SHAKE(0x96 ‖ seedSE)). The sums start as the errors.
        let mut sampler = Sampler::new(Self::SIZE, 0x96, seed_se);
        let [s_prime, mut b_prime, mut v] =
            [Self::ENTRIES, Self::ENTRIES, SQUARE].map(|len| sampler.matrix(len, riders));
        riders.iter_mut().for_each(Rider::finish);
        // B′ = S′·A + E′; c₁ = Pack(B′)
        Self::matrix(seed_a).add_left_product(&s_prime, &mut b_prime);
        Self::PACKED.pack(&b_prime, c1);
        // V = S′·Unpack(b) + E″
        matrix::add_product(
            &s_prime,
            &matrix::unpacked(Self::PACKED, packed_b, Self::ENTRIES),
            &mut v,
        );
        // C = V + Encode(u), where each value of u is in [0, 2^B); c₂ = Pack(C)
        for (v, value) in v
            .iter_mut()
            .zip(&*matrix::unpacked(Self::MESSAGE, u, SQUARE))
        {
            *v = v.wrapping_add(value << Self::SCALE_BITS);
        }
        Self::PACKED.pack(&v, c2);
        c_salt.copy_from_slice(salt);
        SecretBytes::joined(&[k])
    }

    /// "Decapsulation" up to `kHat`, which is `k′` if `c` encrypts what it decrypts to, and else `s`.
    /// Which of the two it is stays secret.
    fn recover(
        pk: &[u8],
        pkh: &[u8],
        secret: &Secret,
        c: &[u8],
        riders: &mut [Rider],
    ) -> SecretBytes {
        let (packed, salt) = c.split_at(c.len() - Self::SALT_BYTES);
        let u = Self::decrypt(&secret.s_transposed, packed);
        let mut expected = SecretBytes::zeroed(c.len());
        let mut k = Self::encrypt(pk, pkh, u.as_bytes(), salt, expected.as_mut(), riders);
        // Packing is one to one modulo q, so this is the draft's comparison of matrices.
        assign_if(
            !equal(c, expected.as_bytes()),
            k.as_mut(),
            secret.s.as_bytes(),
        );
        k
    }

    /// `u′ = Decode(C − B′·S)`
    fn decrypt(s_transposed: &[i16], packed: &[u8]) -> SecretBytes {
        let entries = matrix::unpacked(Self::PACKED, packed, Self::ENTRIES + SQUARE);
        let (b_prime, c) = entries.split_at(Self::ENTRIES);
        let mut m = Wiped::<i16, SQUARE>::default();
        matrix::add_product_transposed(b_prime, s_transposed, &mut *m);
        // Rounds to the top B bits of q. Packing then takes each value modulo 2^B.
        for (m, c) in m.iter_mut().zip(c) {
            *m = c.wrapping_sub(*m).wrapping_add(1 << (Self::SCALE_BITS - 1)) >> Self::SCALE_BITS;
        }
        let mut u = SecretBytes::zeroed(Self::L);
        Self::MESSAGE.pack(&*m, u.as_mut());
        u
    }

    /// `ss = SHAKE(c₁ ‖ c₂ ‖ salt ‖ kHat)`, from a sponge that has taken the ciphertext.
    fn shared_secret(mut sponge: Sponge, k_hat: &SecretBytes) -> SecretBytes {
        let mut ss = SecretBytes::zeroed(Self::L);
        sponge.absorb(k_hat.as_bytes());
        sponge.finish().read(ss.as_mut());
        ss
    }
}
