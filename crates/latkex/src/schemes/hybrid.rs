//! A lattice KEM `L` and a curve `T` as one KEM, which is safe while either is
//! (draft-irtf-cfrg-hybrid-kems). Every string is `L`'s part, then `T`'s.

use alloc::vec::Vec;
use core::marker::PhantomData;

use latkex_arith::keccak::{SHA3_256, SHAKE256};

use super::curve::Curve;
use crate::model::kem::{CIPHERTEXT, KemCore, KeyPair, PUBLIC_KEY};
use crate::model::{Given, hash};
use crate::{Error, Result, SecretBytes};

pub(crate) struct Set {
    pub(crate) label: &'static [u8],
    pub(crate) combiner: Combiner,
    /// How many strings are tried for a scalar: enough that one is all but sure to be in range.
    pub(crate) candidates: usize,
}

/// What is hashed between the two secrets and the label.
pub(crate) enum Combiner {
    /// `ctT ‖ ekT`. It is sound only for ML-KEM, whose ciphertexts are proved hard to collide.
    Short,
    /// `ctL ‖ ctT ‖ ekL ‖ ekT`, which asks nothing of either part but CCA security.
    Full,
}

pub(crate) struct Hybrid<L, T, V>(PhantomData<(L, T, V)>);

pub(crate) struct Public<L: KemCore> {
    ek: Vec<u8>,
    lattice: L::Public,
}

pub(crate) struct Secret<L: KemCore> {
    seed: SecretBytes,
    lattice: L::Secret,
    scalar: SecretBytes,
}

impl<L: KemCore, T: Curve, V: Given<Set>> KemCore for Hybrid<L, T, V> {
    type Public = Public<L>;
    type Secret = Secret<L>;
    const SEED_BYTES: usize = 32;
    const COIN_BYTES: usize = L::COIN_BYTES + Self::CANDIDATE_BYTES;
    const PUBLIC_BYTES: usize = L::PUBLIC_BYTES + T::POINT_BYTES;
    const SECRET_BYTES: usize = Self::SEED_BYTES;
    const CIPHERTEXT_BYTES: usize = L::CIPHERTEXT_BYTES + T::POINT_BYTES;
    const KEY_BYTES: usize = 32;

    fn derive(seed: &[u8]) -> Result<KeyPair<Self>> {
        let expanded = Self::expand(seed);
        let (lattice_seed, candidates) = expanded.as_bytes().split_at(L::SEED_BYTES);
        let (lattice_public, lattice_secret) = L::derive(lattice_seed)?;
        let (ek_t, scalar) = Self::curve_pair("seed", candidates)?;
        let public = Public {
            ek: [L::public_bytes(&lattice_public), &ek_t].concat(),
            lattice: lattice_public,
        };
        let secret = Secret {
            seed: SecretBytes::joined(&[seed]),
            lattice: lattice_secret,
            scalar: SecretBytes::joined(&[scalar]),
        };
        Ok((public, secret))
    }

    fn parse_public(ek: &[u8]) -> Result<Public<L>> {
        let (ek_l, ek_t) = ek.split_at(L::PUBLIC_BYTES);
        T::check_point(PUBLIC_KEY, ek_t)?;
        Ok(Public {
            ek: ek.to_vec(),
            lattice: L::parse_public(ek_l)?,
        })
    }

    fn parse_secret(seed: &[u8]) -> Result<KeyPair<Self>> {
        Self::derive(seed)
    }

    fn public_bytes(public: &Public<L>) -> &[u8] {
        &public.ek
    }

    fn secret_bytes(_: &Public<L>, secret: &Secret<L>) -> SecretBytes {
        secret.seed.clone()
    }

    fn encapsulate(public: &Public<L>, coins: &[u8], ct: &mut [u8]) -> Result<SecretBytes> {
        let (ek_l, ek_t) = public.ek.split_at(L::PUBLIC_BYTES);
        let (lattice_coins, candidates) = coins.split_at(L::COIN_BYTES);
        let (point, scalar) = Self::curve_pair("coin string", candidates)?;
        let (ct_l, ct_t) = ct.split_at_mut(L::CIPHERTEXT_BYTES);
        let ss_l = L::encapsulate(&public.lattice, lattice_coins, ct_l)?;
        ct_t.copy_from_slice(&point);
        Ok(Self::combine(
            [ss_l, T::agree(scalar, ek_t)],
            ct,
            ek_l,
            ek_t,
        ))
    }

    fn decapsulate(public: &Public<L>, secret: &Secret<L>, ct: &[u8]) -> Result<SecretBytes> {
        let (ek_l, ek_t) = public.ek.split_at(L::PUBLIC_BYTES);
        let (ct_l, ct_t) = ct.split_at(L::CIPHERTEXT_BYTES);
        T::check_point(CIPHERTEXT, ct_t)?;
        let ss_l = L::decapsulate(&public.lattice, &secret.lattice, ct_l)?;
        let ss_t = T::agree(secret.scalar.as_bytes(), ct_t);
        Ok(Self::combine([ss_l, ss_t], ct, ek_l, ek_t))
    }

    /// `L` hashes its key and the ciphertext in one batch, and no key is put together.
    fn decapsulate_unparsed(seed: &[u8], ct: &[u8]) -> Result<SecretBytes> {
        let (ct_l, ct_t) = ct.split_at(L::CIPHERTEXT_BYTES);
        T::check_point(CIPHERTEXT, ct_t)?;
        let expanded = Self::expand(seed);
        let (lattice_seed, candidates) = expanded.as_bytes().split_at(L::SEED_BYTES);
        let (lattice, ss_l) = L::decapsulate_from_seed(lattice_seed, ct_l)?;
        let (ek_t, scalar) = Self::curve_pair("seed", candidates)?;
        let secrets = [ss_l, T::agree(scalar, ct_t)];
        Ok(Self::combine(secrets, ct, L::public_bytes(&lattice), &ek_t))
    }

    /// The scheme itself allows points of low order, since it hashes both points.
    fn check_order(what: &'static str, bytes: &[u8]) -> Result<()> {
        let point = bytes.rchunks_exact(T::POINT_BYTES).next();
        point.map_or(Ok(()), |point| T::check_order(what, point))
    }
}

impl<L: KemCore, T: Curve, V: Given<Set>> Hybrid<L, T, V> {
    const CANDIDATE_BYTES: usize = V::SET.candidates * T::SCALAR_BYTES;

    /// `L`'s seed, then the candidates for the scalar.
    fn expand(seed: &[u8]) -> SecretBytes {
        hash::derive(SHAKE256, &[seed], L::SEED_BYTES + Self::CANDIDATE_BYTES)
    }

    /// The point and the scalar of the first candidate in range. The ones before it are not used,
    /// so their number tells nothing.
    fn curve_pair<'a>(what: &'static str, candidates: &'a [u8]) -> Result<(Vec<u8>, &'a [u8])> {
        let mut scalars = candidates.chunks_exact(T::SCALAR_BYTES);
        let pair = scalars.find_map(|scalar| Some((T::public_point(scalar)?, scalar)));
        pair.ok_or(Error::Invalid {
            what,
            why: "it gives no scalar of the curve",
        })
    }

    fn combine([ss_l, ss_t]: [SecretBytes; 2], ct: &[u8], ek_l: &[u8], ek_t: &[u8]) -> SecretBytes {
        let (ct, ek_l) = match V::SET.combiner {
            Combiner::Short => (&ct[L::CIPHERTEXT_BYTES..], &[][..]),
            Combiner::Full => (ct, ek_l),
        };
        let parts = [
            ss_l.as_bytes(),
            ss_t.as_bytes(),
            ct,
            ek_l,
            ek_t,
            V::SET.label,
        ];
        hash::derive(SHA3_256, &parts, Self::KEY_BYTES)
    }
}
