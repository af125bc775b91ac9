//! The authenticated exchanges, over the whole catalog.

mod agree;
mod coins;
mod formats;
mod tampering;

use chacha20::ChaCha8Rng;
use latkex::ake::{
    Ake, AnyIdentity, AnyPublicIdentity, FsxyMlKem768, FsxyXWing, Handshake, Identity,
    PeikertMlDsa65, PublicIdentity,
};
use latkex::catalog::{self, Entry, Kind};
use latkex::rand_core::{SeedableRng, TryCryptoRng, TryRng};
use latkex::{Error, Result};

#[test]
fn trials_agree_and_keep_to_the_stated_sizes() {
    for entry in of_kind(Kind::Ake).chain(of_kind(Kind::Signature)) {
        let rng = &mut rng(1);
        let mut laps = 0;
        let report = entry.trial(rng).unwrap().run(rng, || laps += 1).unwrap();
        assert!(report.agreed, "{entry:?}");
        assert_eq!(laps, entry.steps().len(), "{entry:?}");
        assert_eq!(report.message_bytes.len(), entry.message_bytes().len());
        for (sent, most) in report.message_bytes.iter().zip(entry.message_bytes()) {
            assert!(sent == most || entry.retries() && sent < most, "{entry:?}");
        }
    }
}

#[test]
fn sizes_are_those_of_the_parts() {
    let sizes: &[(&str, &[usize])] = &[
        ("fsxy-x-wing", &[1216 + 1120, 2 * 1120]),
        ("fsxy-ml-kem-1024", &[2 * 1568, 2 * 1568]),
        ("peikert-ml-dsa-65", &[1216, 1120 + 3309 + 32, 3309 + 32]),
        ("peikert-ml-dsa-87", &[1568, 1568 + 4627 + 32, 4627 + 32]),
        #[cfg(feature = "study")]
        ("fsxy-106", &[1984 + 32, 2112]),
        #[cfg(feature = "study")]
        ("fsxy-229", &[3904 + 32, 4160]),
    ];
    for (name, bytes) in sizes {
        assert_eq!(protocol(name).message_bytes(), *bytes, "{name}");
    }
}

#[test]
fn keys_survive_their_raw_form() {
    for entry in of_kind(Kind::Ake) {
        let [key] = identities(entry);
        let (seed, public) = (key.to_bytes(), key.public().as_bytes());
        let read = AnyIdentity::from_bytes(entry, seed.as_bytes()).unwrap();
        assert_eq!(read.public(), key.public());
        assert_eq!(
            &AnyPublicIdentity::from_bytes(entry, public).unwrap(),
            key.public()
        );
        assert_eq!(entry.public_key_bytes(), Some(public.len()));
        assert_eq!(entry.secret_key_bytes(), Some(seed.as_bytes().len()));
        assert!(AnyIdentity::from_bytes(entry, &seed.as_bytes()[1..]).is_err());
        assert!(AnyPublicIdentity::from_bytes(entry, &public[1..]).is_err());
        let fingerprint = key.public().fingerprint();
        assert_eq!(
            format!("{key:?}"),
            format!("Identity({}, {fingerprint})", entry.name())
        );
    }
}

#[test]
fn keys_serve_only_their_own_protocol() {
    let rng = &mut rng(2);
    let ([alice], [bob]) = (
        identities(FsxyXWing::entry()),
        identities(FsxyMlKem768::entry()),
    );
    let says =
        |result: Result<Handshake>, why| assert!(result.unwrap_err().to_string().contains(why));
    says(alice.start(bob.public(), b"", rng), "another protocol");
    says(
        alice.accept(bob.public(), b"", &[0; 2336], rng),
        "another protocol",
    );
    says(alice.start(alice.public(), b"", rng), "party's own");

    assert!(Identity::<FsxyXWing>::try_from(alice.clone()).is_ok());
    assert!(Identity::<FsxyXWing>::try_from(bob).is_err());
    assert!(PublicIdentity::<PeikertMlDsa65>::try_from(alice.public().clone()).is_err());
    let kem = catalog::find(catalog::standard(), "x-wing").unwrap();
    assert!(AnyIdentity::generate(kem, rng).is_err());
}

#[test]
fn a_handshake_refuses_to_be_used_out_of_turn() {
    let rng = &mut rng(3);
    let [alice, bob] = identities(FsxyMlKem768::entry());
    let hers = alice.start(bob.public(), b"", rng).unwrap();
    let his = bob
        .accept(alice.public(), b"", hers.message(), rng)
        .unwrap();
    assert!(his.step_with_rng(hers.message(), rng).is_err());
    assert!(hers.finish().is_err());
}

#[test]
fn a_failing_generator_is_an_error() {
    for entry in of_kind(Kind::Ake) {
        let [alice, bob] = identities(entry);
        let failed = |result: Result<_>| matches!(result, Err(Error::Random { .. }));
        assert!(failed(AnyIdentity::generate(entry, &mut Broken).map(drop)));
        assert!(failed(
            alice.start(bob.public(), b"", &mut Broken).map(drop)
        ));
        let first = alice.start(bob.public(), b"", &mut rng(4)).unwrap();
        let accepted = bob.accept(alice.public(), b"", first.message(), &mut Broken);
        assert!(failed(accepted.map(drop)), "{entry:?}");
    }
}

fn of_kind(kind: Kind) -> impl Iterator<Item = &'static Entry> + Clone {
    let entries = catalog::standard();
    #[cfg(feature = "study")]
    let entries = entries.chain(catalog::study());
    entries.filter(move |entry| entry.kind() == kind)
}

fn protocol(name: &str) -> &'static Entry {
    catalog::find(of_kind(Kind::Ake), name).unwrap()
}

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The keys whose seeds are all ones, all twos, and so on.
fn identities<const N: usize>(entry: &Entry) -> [AnyIdentity; N] {
    std::array::from_fn(|i| AnyIdentity::from_bytes(entry, &[i as u8 + 1; 32]).unwrap())
}

struct Broken;

impl TryRng for Broken {
    type Error = std::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(std::fmt::Error)
    }
}

impl TryCryptoRng for Broken {}
