//! X-Wing (draft-connolly-cfrg-xwing-kem): ML-KEM-768 and X25519, safe while either one is.

use alloc::boxed::Box;
use alloc::vec::Vec;

use latkex_arith::keccak::{SHA3_256, SHAKE256};
use latkex_arith::secret::declassify;
use x25519_dalek::{PublicKey as Point, StaticSecret as Scalar};

use crate::kem::{KemCore, KeyPair};
use crate::mlkem::{self, MlKem};
use crate::{MlKem768, Result, SecretBytes, hash};

crate::exchange::parameter_sets! {
    /// X-Wing, the hybrid of ML-KEM-768 and X25519. Its secret key is its 32-byte seed.
    XWing: reusable<Hybrid> = "x-wing".made_of(&[MlKem768::ENTRY]).in_category(3);
}

type Lattice = MlKem<3>;
const CURVE_BYTES: usize = 32;
const LABEL: &[u8] = br"\.//^\";

pub(crate) struct Hybrid;

#[derive(Clone)]
pub(crate) struct Public {
    ek: Vec<u8>,
    lattice: mlkem::Public,
    point: Point,
}

pub(crate) struct Secret {
    seed: SecretBytes,
    lattice: mlkem::Secret,
    scalar: Box<Scalar>,
}

impl KemCore for Hybrid {
    type Public = Public;
    type Secret = Secret;
    const SEED_BYTES: usize = 32;
    const COIN_BYTES: usize = Lattice::COIN_BYTES + CURVE_BYTES;
    const PUBLIC_BYTES: usize = Lattice::PUBLIC_BYTES + CURVE_BYTES;
    const SECRET_BYTES: usize = Self::SEED_BYTES;
    const CIPHERTEXT_BYTES: usize = Lattice::CIPHERTEXT_BYTES + CURVE_BYTES;
    const KEY_BYTES: usize = 32;

    fn derive_sized(seed: &[u8]) -> KeyPair<Self> {
        let expanded = hash::derive(SHAKE256, &[seed], Lattice::SEED_BYTES + CURVE_BYTES);
        let (lattice_seed, scalar) = split(expanded.as_bytes());
        let (public, secret) = Lattice::derive_sized(lattice_seed);
        let (point, scalar) = curve_pair(scalar);
        (
            Public {
                ek: [Lattice::public_bytes(&public), point.as_bytes()].concat(),
                lattice: public,
                point,
            },
            Secret {
                seed: SecretBytes::joined(&[seed]),
                lattice: secret,
                scalar: Box::new(scalar),
            },
        )
    }

    fn parse_public_sized(ek: &[u8]) -> Result<Public> {
        let (lattice, point) = split(ek);
        Ok(Public {
            ek: ek.to_vec(),
            lattice: Lattice::parse_public_sized(lattice)?,
            point: Point::from(*point),
        })
    }

    fn parse_secret_sized(dk: &[u8]) -> Result<KeyPair<Self>> {
        Ok(Self::derive_sized(dk))
    }

    fn public_bytes(public: &Public) -> &[u8] {
        &public.ek
    }

    fn secret_bytes(_: &Public, secret: &Secret) -> SecretBytes {
        secret.seed.clone()
    }

    fn encapsulate_sized(public: &Public, coins: &[u8]) -> (Vec<u8>, SecretBytes) {
        let (m, scalar) = split(coins);
        let (mut ct, ss_m) = Lattice::encapsulate_sized(&public.lattice, m);
        let (ct_x, scalar) = curve_pair(scalar);
        let ss_x = scalar.diffie_hellman(&public.point);
        ct.extend_from_slice(ct_x.as_bytes());
        (ct, combine(&ss_m, &ss_x, &ct_x, &public.point))
    }

    fn decapsulate_sized(public: &Public, secret: &Secret, ct: &[u8]) -> Result<SecretBytes> {
        let (ct_m, ct_x) = split(ct);
        let ct_x = Point::from(*ct_x);
        let ss_m = Lattice::decapsulate_sized(&public.lattice, &secret.lattice, ct_m)?;
        let ss_x = secret.scalar.diffie_hellman(&ct_x);
        Ok(combine(&ss_m, &ss_x, &ct_x, &public.point))
    }
}

/// Every string of the scheme is ML-KEM's part, then X25519's.
fn split(bytes: &[u8]) -> (&[u8], &[u8; CURVE_BYTES]) {
    bytes
        .split_last_chunk()
        .expect("the caller checked the length")
}

fn curve_pair(scalar: &[u8; CURVE_BYTES]) -> (Point, Scalar) {
    let scalar = Scalar::from(*scalar);
    let mut point = Point::from(&scalar);
    declassify(&mut point, "it is part of a public key or a ciphertext");
    (point, scalar)
}

/// The draft allows points of low order, since both points are hashed.
fn combine(
    ss_m: &SecretBytes,
    ss_x: &x25519_dalek::SharedSecret,
    ct_x: &Point,
    pk_x: &Point,
) -> SecretBytes {
    let parts = [
        ss_m.as_bytes(),
        ss_x.as_bytes(),
        ct_x.as_bytes(),
        pk_x.as_bytes(),
        LABEL,
    ];
    hash::derive(SHA3_256, &parts, Hybrid::KEY_BYTES)
}
