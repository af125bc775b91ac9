//! ML-KEM, FrodoKEM and X-Wing give the same bytes as RustCrypto's crates, which need no vectors.

#![cfg(feature = "hazmat")]

use chacha20::ChaCha8Rng;
use latkex::catalog;
use latkex::hazmat::RawKem;
use latkex::rand_core::{Rng, SeedableRng};
use ml_kem::{Decapsulate, KeyExport};
use x_wing::Decapsulator;

fn ours(name: &str) -> RawKem {
    RawKem::of(catalog::find(catalog::standard(), name).unwrap()).unwrap()
}

fn random<const N: usize>(rng: &mut ChaCha8Rng) -> [u8; N] {
    let mut bytes = [0; N];
    rng.fill_bytes(&mut bytes);
    bytes
}

/// The ciphertext, and one with a bit changed, which must be rejected in the same way.
fn with_altered(ciphertext: Vec<u8>, rng: &mut ChaCha8Rng) -> [Vec<u8>; 2] {
    let mut altered = ciphertext.clone();
    altered[rng.next_u32() as usize % ciphertext.len()] ^= 1 << (rng.next_u32() % 8);
    [ciphertext, altered]
}

/// `$key` makes the other crate's key from a seed of `$seed` bytes.
macro_rules! same_bytes {
    ($test:ident, $name:literal, $seed:literal, $coins:literal, $key:expr) => {
        #[test]
        fn $test() {
            let (kem, rng) = (ours($name), &mut ChaCha8Rng::seed_from_u64(1));
            for _ in 0..20 {
                let (seed, coins) = (random::<$seed>(rng), random::<$coins>(rng));
                let (theirs, (ek, dk)) = ($key(seed.into()), kem.keygen(&seed).unwrap());
                assert_eq!(ek, theirs.encapsulation_key().to_bytes()[..]);

                let (ciphertext, sent) = kem.encapsulate(&ek, &coins).unwrap();
                let expected =
                    (theirs.encapsulation_key()).encapsulate_deterministic(&coins.into());
                assert_eq!(
                    (&*ciphertext, sent.as_bytes()),
                    (&*expected.0, &*expected.1)
                );

                for ciphertext in with_altered(ciphertext, rng) {
                    let received = kem.decapsulate(dk.as_bytes(), &ciphertext).unwrap();
                    let expected = theirs.decapsulate_slice(&ciphertext).unwrap();
                    assert_eq!(received.as_bytes(), &*expected);
                }
            }
        }
    };
}

same_bytes!(
    ml_kem_512,
    "ml-kem-512",
    64,
    32,
    ml_kem::DecapsulationKey512::from_seed
);
same_bytes!(
    ml_kem_768,
    "ml-kem-768",
    64,
    32,
    ml_kem::DecapsulationKey768::from_seed
);
same_bytes!(
    ml_kem_1024,
    "ml-kem-1024",
    64,
    32,
    ml_kem::DecapsulationKey1024::from_seed
);
same_bytes!(
    x_wing,
    "x-wing",
    32,
    64,
    <x_wing::DecapsulationKey as From<[u8; 32]>>::from
);

#[test]
fn frodokem() {
    let algorithms = frodo_kem::Algorithm::enabled_algorithms();
    assert_eq!(algorithms.len(), 12);
    for theirs in algorithms {
        let name = format!("{theirs:?}").replace("Ephemeral", "e");
        let sizes = theirs.params();
        let (kem, rng) = (ours(&name), &mut ChaCha8Rng::seed_from_u64(1));
        let seed_se = sizes.salt_length.max(sizes.message_length);
        let seed_bytes = sizes.shared_secret_length + seed_se + sizes.bytes_seed_a;
        // Their key generation draws the seed in one piece, from a generator in this state.
        let seed = &random::<112>(rng)[..seed_bytes];
        let (their_ek, their_dk) = theirs.generate_keypair(&mut ChaCha8Rng::seed_from_u64(1));
        let (ek, dk) = kem.keygen(seed).unwrap();
        assert!(
            ek == their_ek.value() && dk.as_bytes() == their_dk.value(),
            "{name}"
        );

        let coins = &random::<96>(rng)[..sizes.message_length + sizes.salt_length];
        let (message, salt) = coins.split_at(sizes.message_length);
        let expected = theirs.encapsulate(&their_ek, message, salt).unwrap();
        let (ciphertext, sent) = kem.encapsulate(&ek, coins).unwrap();
        assert!(ciphertext == expected.0.value(), "{name}");
        assert_eq!(sent.as_bytes(), expected.1.value(), "{name}");

        for ciphertext in with_altered(ciphertext, rng) {
            let received = kem.decapsulate(dk.as_bytes(), &ciphertext).unwrap();
            let ciphertext = theirs.ciphertext_from_bytes(&ciphertext).unwrap();
            let (expected, _) = theirs.decapsulate(&their_dk, &ciphertext).unwrap();
            assert_eq!(received.as_bytes(), expected.value(), "{name}");
        }
    }
}
