//! Code written against the `kem` crate gets the same bytes as our own interface.

#![cfg(feature = "kem")]

use chacha20::ChaCha20Rng;
use kem::{Decapsulate, Encapsulate, FromSeed, KeyExport, TryKeyInit};
use latkex::rand_core::SeedableRng;
use latkex::*;

fn seeded() -> ChaCha20Rng {
    ChaCha20Rng::from_seed([7; 32])
}

fn check<K: Kem + FromSeed<DecapsulationKey: Decapsulate>>() {
    let own = K::generate_with_rng(&mut seeded()).unwrap();
    let (secret, public) = K::generate_keypair_from_rng(&mut seeded());
    assert_eq!(&public.to_bytes()[..], own.public_key().as_bytes());
    let seed = own.seed().unwrap().as_bytes().try_into().unwrap();
    assert_eq!(<K as FromSeed>::from_seed(seed).1, public);

    let public = K::EncapsulationKey::new(&public.to_bytes()).unwrap();
    let (mut ciphertext, sent) = public.encapsulate_with_rng(&mut seeded());
    assert_eq!(secret.decapsulate(&ciphertext), sent);
    assert_eq!(own.decapsulate(&ciphertext).unwrap().as_bytes(), &sent[..]);

    ciphertext.fill(0xff);
    let rejection = own.decapsulate(&ciphertext).unwrap();
    assert_eq!(&secret.decapsulate(&ciphertext)[..], rejection.as_bytes());
}

#[test]
fn every_standard_kem_works_through_the_traits() {
    check::<MlKem512>();
    check::<MlKem768>();
    check::<MlKem1024>();
    check::<XWing>();
    check::<FrodoKem640Aes>();
    check::<FrodoKem640Shake>();
    check::<FrodoKem976Aes>();
    check::<FrodoKem976Shake>();
    check::<FrodoKem1344Aes>();
    check::<FrodoKem1344Shake>();
}

#[test]
fn a_public_key_out_of_range_is_invalid() {
    assert!(PublicKey::<MlKem768>::new_from_slice(&[0; 1184]).is_ok());
    assert!(PublicKey::<MlKem768>::new_from_slice(&[0xff; 1184]).is_err());
}
