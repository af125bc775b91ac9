//! Bad messages, bad keys and a bad generator are errors.

use latkex::rand_core::{Rng, TryCryptoRng, TryRng};
use latkex::{Error, FrodoKem640Aes, Kem, MlKem768, PublicKey, SecretKey};

use crate::{entries, exchanges, seeded};

#[test]
fn a_message_of_any_other_length_is_a_length_error() {
    for (entry, exchange) in exchanges() {
        let mut rng = seeded();
        let (mut first, _) = exchange.initiate(&mut rng).unwrap();
        let (mut reply, _) = exchange.respond(&first, &mut rng).unwrap();
        let [first_len, reply_len] = [first.len(), reply.len()];
        first.push(0);
        reply.push(0);
        for len in (0..first_len).chain([first_len + 1]) {
            let error = exchange.respond(&first[..len], &mut rng).unwrap_err();
            assert!(
                matches!(error, Error::Length { expected, actual, .. } if (expected, actual) == (first_len, len)),
                "{entry:?}"
            );
            assert_eq!(exchange.check(&first[..len]), Err(error));
        }
        // Each try uses up a key, and one check serves every scheme, so the smallest tries them all.
        let all = entry.name() == "ml-kem-512";
        for len in (0..=reply_len + 1)
            .filter(|&len| len != reply_len && (all || len == 0 || len + 1 >= reply_len))
        {
            let error = exchange
                .initiate(&mut rng)
                .unwrap()
                .1
                .finish(&reply[..len])
                .unwrap_err();
            assert!(matches!(error, Error::Length { .. }), "{entry:?}");
        }
    }
}

#[test]
fn coefficients_out_of_range_are_refused() {
    let mut checked = 0;
    for (entry, exchange) in exchanges() {
        // All ones is out of range unless q is a power of two, or one below.
        if entry
            .parameters()
            .is_none_or(|set| set.modulus.is_power_of_two() || (set.modulus + 1).is_power_of_two())
        {
            continue;
        }
        let (mut first, initiator) = exchange.initiate(&mut seeded()).unwrap();
        let (mut reply, _) = exchange.respond(&first, &mut seeded()).unwrap();
        first[64..80].fill(0xff);
        reply[64..80].fill(0xff);
        assert!(
            matches!(
                exchange.respond(&first, &mut seeded()),
                Err(Error::OutOfRange { .. })
            ),
            "{entry:?}"
        );
        assert!(
            matches!(exchange.check(&first), Err(Error::OutOfRange { .. })),
            "{entry:?}"
        );
        // A compressed ciphertext has no range to leave.
        let refused = matches!(initiator.finish(&reply), Err(Error::OutOfRange { .. }));
        assert_eq!(refused, !entry.name().starts_with("ml-kem"), "{entry:?}");
        checked += 1;
    }
    assert!(checked >= 3);
}

#[test]
fn noise_in_place_of_a_message_never_gives_the_key() {
    for (entry, exchange) in exchanges() {
        let mut rng = seeded();
        let (mut first, initiator) = exchange.initiate(&mut rng).unwrap();
        let (mut reply, sent) = exchange.respond(&first, &mut rng).unwrap();
        rng.fill_bytes(&mut first);
        rng.fill_bytes(&mut reply);
        assert_eq!(
            exchange.check(&first).err(),
            exchange.respond(&first, &mut rng).err(),
            "{entry:?}"
        );
        assert_ne!(initiator.finish(&reply).ok(), Some(sent), "{entry:?}");
    }
}

fn keys_round_trip_and_are_checked<K: Kem>(stored_hash_from_end: usize) {
    let key = K::generate_with_rng(&mut seeded()).unwrap();
    let (public, mut secret) = (
        key.public_key().as_bytes(),
        key.to_bytes().as_bytes().to_vec(),
    );
    let (ciphertext, sent) = PublicKey::<K>::from_bytes(public)
        .unwrap()
        .encapsulate_with_rng(&mut seeded())
        .unwrap();
    assert_eq!(
        SecretKey::<K>::from_bytes(&secret)
            .unwrap()
            .decapsulate(&ciphertext)
            .unwrap(),
        sent
    );
    assert_eq!(
        K::from_seed(key.seed().unwrap().as_bytes())
            .unwrap()
            .to_bytes(),
        key.to_bytes()
    );

    assert!((0..public.len()).all(|len| PublicKey::<K>::from_bytes(&public[..len]).is_err()));
    assert!((0..secret.len()).all(|len| SecretKey::<K>::from_bytes(&secret[..len]).is_err()));
    assert!((0..ciphertext.len()).all(|len| key.decapsulate(&ciphertext[..len]).is_err()));
    assert!(K::from_seed(&[0; 31]).is_err());

    let at = secret.len() - stored_hash_from_end;
    secret[at] ^= 1;
    assert!(
        SecretKey::<K>::from_bytes(&secret)
            .unwrap_err()
            .to_string()
            .contains("stored hash")
    );
    assert_eq!(
        K::decapsulate(&secret, &ciphertext).err(),
        SecretKey::<K>::from_bytes(&secret).err()
    );
    let shown = format!("{key:?} {sent:?}");
    assert_eq!(
        shown,
        format!(
            "SecretKey({}) SharedSecret([{} secret bytes])",
            K::entry().name(),
            sent.as_bytes().len()
        )
    );
}

#[test]
fn keys_round_trip_and_damaged_ones_are_refused() {
    keys_round_trip_and_are_checked::<MlKem768>(33);
    keys_round_trip_and_are_checked::<FrodoKem640Aes>(1);
}

/// Fails its call number `fails_at` alone, so that a swallowed failure shows as a success.
struct Faulty {
    rng: chacha20::ChaCha20Rng,
    calls: usize,
    fails_at: usize,
}

impl TryRng for Faulty {
    type Error = std::io::Error;

    fn try_next_u32(&mut self) -> std::io::Result<u32> {
        latkex::rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> std::io::Result<u64> {
        latkex::rand_core::utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> std::io::Result<()> {
        self.calls += 1;
        if self.calls == self.fails_at {
            return Err(std::io::Error::other("no entropy"));
        }
        self.rng.fill_bytes(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Faulty {}

#[test]
fn a_generator_that_fails_at_any_call_gives_an_error() {
    for entry in entries() {
        for fails_at in 1.. {
            let mut rng = Faulty {
                rng: seeded(),
                calls: 0,
                fails_at,
            };
            let outcome = entry
                .trial(&mut rng)
                .and_then(|mut trial| trial.run(&mut rng, || ()));
            if rng.calls < fails_at {
                assert!(fails_at > 1 && outcome.is_ok(), "{entry:?}");
                break;
            }
            assert_eq!(
                outcome.unwrap_err().to_string(),
                "the random generator failed: no entropy",
                "{entry:?}"
            );
        }
    }
}
