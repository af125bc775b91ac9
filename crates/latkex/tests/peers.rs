//! A handshake vouches for a peer only once that peer has proved itself.

use chacha20::ChaCha8Rng;
use latkex::ake::{AnyIdentity, Handshake};
use latkex::catalog::{self, Entry, Kind};
use latkex::rand_core::SeedableRng;

#[test]
fn a_stranger_is_never_confirmed_as_the_expected_peer() {
    for entry in protocols() {
        let [alice, bob, mallory] = identities(entry);
        match run(&mallory, &bob, &alice) {
            Ok([_, his]) => {
                assert_eq!(his.claimed_peer(), Some(alice.public()), "{entry:?}");
                assert_eq!(his.confirmed_peer(), None, "{entry:?}");
            }
            Err(error) => assert!(is_signed(entry), "{entry:?}: {error}"),
        }
    }
}

#[test]
fn only_the_signed_exchanges_confirm_an_honest_peer() {
    for entry in protocols() {
        let [alice, bob, _] = identities(entry);
        let [hers, his] = run(&alice, &bob, &alice).unwrap();
        for (side, peer) in [(hers, bob.public()), (his, alice.public())] {
            assert_eq!(side.claimed_peer(), Some(peer), "{entry:?}");
            let confirmed = is_signed(entry).then_some(peer);
            assert_eq!(side.confirmed_peer(), confirmed, "{entry:?}");
        }
    }
}

fn protocols() -> impl Iterator<Item = &'static Entry> {
    let entries = catalog::standard();
    #[cfg(feature = "study")]
    let entries = entries.chain(catalog::study());
    entries.filter(|entry| entry.kind() == Kind::Ake)
}

fn is_signed(entry: &Entry) -> bool {
    entry.name().starts_with("peikert")
}

fn identities(entry: &Entry) -> [AnyIdentity; 3] {
    [1, 2, 3].map(|seed| AnyIdentity::from_bytes(entry, &[seed; 32]).unwrap())
}

/// Both sides at the end of an exchange in which `responder` takes `caller` for `expected`.
fn run(
    caller: &AnyIdentity,
    responder: &AnyIdentity,
    expected: &AnyIdentity,
) -> latkex::Result<[Handshake; 2]> {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut hers = caller.start(responder.public(), b"", rng)?;
    let mut his = responder.accept(expected.public(), b"", hers.message(), rng)?;
    if !hers.is_done() {
        assert!(hers.claimed_peer().is_none() && hers.confirmed_peer().is_none());
        hers = hers.step_with_rng(his.message(), rng)?;
    }
    if !his.is_done() {
        his = his.step_with_rng(hers.message(), rng)?;
    }
    Ok([hers, his])
}
