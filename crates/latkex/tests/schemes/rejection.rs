//! A well-formed but altered ciphertext gives exactly the rejection key.
//!
//! Flips of low bits leave the message intact, so only the comparison can catch them.

use latkex::{Error, Kem};
use shake::{Shake128, Shake256};

use crate::{seeded, xof};

/// Flips every `step`-th bit, the last, and one in each of the last 66 bytes, which reach past
/// FrodoKEM's salt. `LATKEX_EVERY_BIT` names schemes whose step is 1.
/// `expected` maps the secret key and the ciphertext to the rejection key.
fn flips<K: Kem>(step: usize, expected: impl Fn(&[u8], &[u8]) -> Vec<u8>) {
    let name = K::entry().name();
    let every_bit = std::env::var("LATKEX_EVERY_BIT")
        .is_ok_and(|names| names.split(',').any(|prefix| name.starts_with(prefix)));
    let key = K::generate_with_rng(&mut seeded()).unwrap();
    let (mut ciphertext, sent) = key
        .public_key()
        .encapsulate_with_rng(&mut seeded())
        .unwrap();
    assert_eq!(key.decapsulate(&ciphertext).unwrap(), sent);

    let (secret, bits) = (key.to_bytes(), 8 * ciphertext.len());
    let (mut tried, mut malformed) = (0, 0);
    for bit in (0..bits)
        .step_by(if every_bit { 1 } else { step })
        .chain((bits - 8 * 66..bits).step_by(8))
        .chain([bits - 1])
    {
        ciphertext[bit / 8] ^= 1 << (bit % 8);
        let received = key.decapsulate(&ciphertext);
        if name.starts_with("ml-kem") {
            // The one scheme with a path of its own for unparsed keys.
            assert_eq!(K::decapsulate(secret.as_bytes(), &ciphertext), received);
        }
        match received {
            Err(Error::OutOfRange { .. }) if name.ends_with("cca") => malformed += 1,
            received => assert_eq!(
                received.unwrap().as_bytes(),
                expected(secret.as_bytes(), &ciphertext),
                "{name}, bit {bit}"
            ),
        }
        ciphertext[bit / 8] ^= 1 << (bit % 8);
        tried += 1;
    }
    assert!(malformed < tried / 10);
}

#[test]
fn ml_kem_rejects_every_bit() {
    let expected = |dk: &[u8], ct: &[u8]| xof::<Shake256>(&[&dk[dk.len() - 32..], ct], 32);
    flips::<latkex::MlKem512>(1, expected);
    flips::<latkex::MlKem768>(1, expected);
    flips::<latkex::MlKem1024>(1, expected);
}

#[test]
fn frodokem_rejects_throughout_its_ciphertext() {
    let small = |dk: &[u8], ct: &[u8]| xof::<Shake128>(&[ct, &dk[..16]], 16);
    let large = |len| move |dk: &[u8], ct: &[u8]| xof::<Shake256>(&[ct, &dk[..len]], len);
    flips::<latkex::FrodoKem640Aes>(127, small);
    flips::<latkex::FrodoKem976Aes>(499, large(24));
    flips::<latkex::FrodoKem1344Aes>(997, large(32));
    flips::<latkex::FrodoKem640Shake>(1999, small);
    flips::<latkex::FrodoKem976Shake>(4001, large(24));
    flips::<latkex::FrodoKem1344Shake>(8009, large(32));
}

#[test]
#[cfg(feature = "study")]
fn the_cca_forms_reject_every_bit() {
    let expected = |seed: &[u8], ct: &[u8]| {
        let lengths = [32, ct.len() as u64].map(u64::to_be_bytes);
        xof::<Shake256>(
            &[
                b"latkex/1/reject",
                &lengths[0],
                &seed[32..],
                &lengths[1],
                ct,
            ],
            32,
        )
    };
    flips::<latkex::study::NewHopeCca>(1, expected);
    flips::<latkex::study::JarJarCca>(1, expected);
}
