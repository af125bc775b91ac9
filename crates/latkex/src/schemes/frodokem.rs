//! FrodoKEM and eFrodoKEM (draft-longa-cfrg-frodokem), which differ only in two lengths.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::keccak::{Function, SHAKE128, SHAKE256};
use latkex_arith::matrix::{self, Generator, PublicMatrix, SHORT};
use latkex_arith::pack::Layout;
use latkex_arith::secret::{Buffer, Wiped, assign_if, declassify, equal};

use crate::model::Given;
use crate::model::hash::derive;
use crate::model::kem::{HASH_MISMATCH, KemCore, KeyPair};
use crate::model::parameters::{Decoding, Noise, Parameters};
use crate::{Result, SecretBytes};

/// One column of the draft's parameter table.
pub(crate) struct Size {
    n: usize,
    /// `log₂ q`
    d: usize,
    /// Message bits an entry.
    b: usize,
    xof: Function,
    cdf: &'static [i16],
    sigma: f64,
}

pub(crate) struct Set {
    pub(crate) size: Size,
    pub(crate) generator: Generator,
    /// Only eFrodoKEM has no salt.
    pub(crate) salted: bool,
}

pub(crate) struct FrodoKem<V>(PhantomData<V>);

pub(crate) struct Public {
    ek: Vec<u8>,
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
        dimension: V::SET.size.n,
        modulus: 1 << V::SET.size.d,
        samples: V::SET.size.n + SHORT,
        noise: Noise::Table {
            cdf: V::SET.size.cdf,
            sigma: V::SET.size.sigma,
        },
        decoding: Decoding::MatrixRounding {
            bits: V::SET.size.b,
        },
    });

    fn derive(seed: &[u8]) -> Result<KeyPair<Self>> {
        let (s, rest) = seed.split_at(Self::L);
        let (seed_se, z) = rest.split_at(Self::SEED_SE_BYTES);
        let mut ek = vec![0; Self::PUBLIC_BYTES];
        V::SET.size.xof.hash(&[z], &mut ek[..SEED_A_BYTES]);
        declassify(
            &mut ek[..SEED_A_BYTES],
            "the matrix seed is part of the public key",
        );

        let [s_transposed, mut b] = Self::sample(0x5f, seed_se, [Self::ENTRIES; 2]);
        Self::matrix(&ek).add_right_product(&s_transposed, &mut b);
        Self::PACKED.pack(&b, &mut ek[SEED_A_BYTES..]);
        declassify(&mut ek[..], "it is the public key");
        Ok((
            Self::hashed(ek),
            Secret {
                s: SecretBytes::joined(&[s]),
                s_transposed,
            },
        ))
    }

    /// Every string of the right length is a public key.
    fn parse_public(ek: &[u8]) -> Result<Public> {
        Ok(Self::hashed(ek.to_vec()))
    }

    fn parse_secret(dk: &[u8]) -> Result<KeyPair<Self>> {
        let (s, rest) = dk.split_at(Self::L);
        let (ek, rest) = rest.split_at(Self::PUBLIC_BYTES);
        let (words, pkh) = rest.split_at(WORDS.bytes(Self::ENTRIES));
        let public = Self::hashed(ek.to_vec());
        if public.pkh != pkh {
            return Err(HASH_MISMATCH);
        }
        Ok((
            public,
            Secret {
                s: SecretBytes::joined(&[s]),
                s_transposed: matrix::unpacked(WORDS, words, Self::ENTRIES),
            },
        ))
    }

    fn public_bytes(public: &Public) -> &[u8] {
        &public.ek
    }

    fn secret_bytes(public: &Public, secret: &Secret) -> SecretBytes {
        let mut words = SecretBytes::zeroed(WORDS.bytes(Self::ENTRIES));
        WORDS.pack(&secret.s_transposed, words.as_mut());
        SecretBytes::joined(&[
            secret.s.as_bytes(),
            &public.ek,
            words.as_bytes(),
            &public.pkh,
        ])
    }

    fn encapsulate(public: &Public, coins: &[u8], ct: &mut [u8]) -> Result<SecretBytes> {
        let (mu, salt) = coins.split_at(Self::L);
        let k = Self::encrypt(public, mu, salt, ct);
        declassify(ct, "it is the ciphertext");
        Ok(derive(V::SET.size.xof, &[ct, k.as_bytes()], Self::L))
    }

    fn decapsulate(public: &Public, secret: &Secret, ct: &[u8]) -> Result<SecretBytes> {
        let (packed, salt) = ct.split_at(ct.len() - Self::SALT_BYTES);
        let mu = Self::decrypt(&secret.s_transposed, packed);
        let mut expected = SecretBytes::zeroed(ct.len());
        let mut k = Self::encrypt(public, mu.as_bytes(), salt, expected.as_mut());
        assign_if(
            !equal(ct, expected.as_bytes()),
            k.as_mut(),
            secret.s.as_bytes(),
        );
        Ok(derive(V::SET.size.xof, &[ct, k.as_bytes()], Self::L))
    }
}

impl<V: Given<Set>> FrodoKem<V> {
    /// The size of the message and of every key and hash.
    const L: usize = Self::MESSAGE.bytes(SQUARE);
    const SALT_BYTES: usize = if V::SET.salted { 2 * Self::L } else { 0 };
    const SEED_SE_BYTES: usize = if V::SET.salted { 2 * Self::L } else { Self::L };
    const ENTRIES: usize = SHORT * V::SET.size.n;
    /// Packing drops the bits above `d`, which reduces modulo `q`.
    const PACKED: Layout = Layout::big_endian(V::SET.size.d);
    const MESSAGE: Layout = Layout::little_endian(V::SET.size.b);
    const SCALE_BITS: usize = V::SET.size.d - V::SET.size.b;

    fn hashed(ek: Vec<u8>) -> Public {
        let mut pkh = vec![0; Self::L];
        V::SET.size.xof.hash(&[&ek], &mut pkh);
        Public { ek, pkh }
    }

    fn matrix(ek: &[u8]) -> PublicMatrix {
        PublicMatrix::new(
            V::SET.generator,
            core::array::from_fn(|i| ek[i]),
            V::SET.size.n,
        )
    }

    /// Noise matrices of the given sizes, from one stream.
    fn sample<const COUNT: usize>(
        domain: u8,
        seed_se: &[u8],
        sizes: [usize; COUNT],
    ) -> [Buffer<i16>; COUNT] {
        let mut reader = V::SET.size.xof.reader(&[&[domain], seed_se]);
        sizes.map(|size| matrix::noise(V::SET.size.cdf, size, |random| reader.read(random)))
    }

    /// Writes the ciphertext and returns `k`.
    fn encrypt(public: &Public, mu: &[u8], salt: &[u8], ct: &mut [u8]) -> SecretBytes {
        let seeds = derive(
            V::SET.size.xof,
            &[&public.pkh, mu, salt],
            Self::SEED_SE_BYTES + Self::L,
        );
        let (seed_se, k) = seeds.as_bytes().split_at(Self::SEED_SE_BYTES);
        let [s, mut u, mut c] = Self::sample(0x96, seed_se, [Self::ENTRIES, Self::ENTRIES, SQUARE]);

        Self::matrix(&public.ek).add_left_product(&s, &mut u);
        matrix::add_product(
            &s,
            &matrix::unpacked(Self::PACKED, &public.ek[SEED_A_BYTES..], Self::ENTRIES),
            &mut c,
        );
        for (c, value) in c
            .iter_mut()
            .zip(&*matrix::unpacked(Self::MESSAGE, mu, SQUARE))
        {
            *c = c.wrapping_add(value << Self::SCALE_BITS);
        }

        let (c1, rest) = ct.split_at_mut(Self::PACKED.bytes(Self::ENTRIES));
        let (c2, rest) = rest.split_at_mut(Self::PACKED.bytes(SQUARE));
        Self::PACKED.pack(&u, c1);
        Self::PACKED.pack(&c, c2);
        rest.copy_from_slice(salt);
        SecretBytes::joined(&[k])
    }

    /// `Decode(C − U·S)`
    fn decrypt(s_transposed: &[i16], packed: &[u8]) -> SecretBytes {
        let entries = matrix::unpacked(Self::PACKED, packed, Self::ENTRIES + SQUARE);
        let (u, c) = entries.split_at(Self::ENTRIES);
        let mut m = Wiped::<i16, SQUARE>::default();
        matrix::add_product_transposed(u, s_transposed, &mut *m);
        for (m, c) in m.iter_mut().zip(c) {
            *m = c.wrapping_sub(*m).wrapping_add(1 << (Self::SCALE_BITS - 1)) >> Self::SCALE_BITS;
        }
        let mut mu = SecretBytes::zeroed(Self::L);
        Self::MESSAGE.pack(&*m, mu.as_mut());
        mu
    }
}

// The draft's tables end in 32767, which no 15-bit value exceeds, so that entry is left out.
pub(crate) const SIZE_640: Size = Size {
    n: 640,
    d: 15,
    b: 2,
    sigma: 2.8,
    xof: SHAKE128,
    cdf: &[
        4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766,
    ],
};
pub(crate) const SIZE_976: Size = Size {
    n: 976,
    d: 16,
    b: 3,
    sigma: 2.3,
    xof: SHAKE256,
    cdf: &[
        5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766,
    ],
};
pub(crate) const SIZE_1344: Size = Size {
    n: 1344,
    d: 16,
    b: 4,
    sigma: 1.4,
    xof: SHAKE256,
    cdf: &[9142, 23462, 30338, 32361, 32725, 32765],
};
