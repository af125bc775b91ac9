//! FSXY's encapsulations use separate coins. Shared ones would still agree, and lose forward secrecy.

use std::convert::Infallible;

use latkex::catalog::{Entry, Kind, Tier};
use latkex::rand_core::{Rng, TryCryptoRng, TryRng};

use crate::{identities, of_kind, rng};

#[test]
fn each_field_has_a_draw_of_its_own() {
    for entry in fsxy() {
        let [alice, bob] = identities(entry);
        let first = |changed| {
            let hers = alice.start(bob.public(), b"", &mut Draws::changing(changed));
            hers.unwrap().message().to_vec()
        };
        let reply = |changed| {
            let his = bob.accept(
                alice.public(),
                b"",
                &first(9),
                &mut Draws::changing(changed),
            );
            his.unwrap().message().to_vec()
        };
        let (key_bytes, ct_bytes) = field_sizes(entry);
        let changes = |make: &dyn Fn(u64) -> Vec<u8>, at| {
            [0, 1, 2].map(|draw| differences(&make(9), &make(draw), at))
        };
        let one_each = [[true, false], [false, true], [false, false]];
        assert_eq!(changes(&first, key_bytes), one_each, "{entry:?}");
        assert_eq!(changes(&reply, ct_bytes), one_each, "{entry:?}");
    }
}

#[test]
fn a_leaked_generator_does_not_give_the_static_coins() {
    for entry in fsxy() {
        let [alice, bob, carol] = identities(entry);
        let (key_bytes, ct_bytes) = field_sizes(entry);
        let firsts = [&alice, &carol].map(|own| own.start(bob.public(), b"", &mut rng(1)).unwrap());
        let [hers, other] = firsts.each_ref().map(|first| first.message());
        assert_eq!(
            differences(hers, other, key_bytes),
            [false, true],
            "{entry:?}"
        );

        let [his, other] =
            [&bob, &carol].map(|own| own.accept(alice.public(), b"", hers, &mut rng(2)).unwrap());
        assert_eq!(
            differences(his.message(), other.message(), ct_bytes),
            [true, false],
            "{entry:?}"
        );
    }
}

#[test]
fn two_encapsulations_to_one_key_differ() {
    for entry in fsxy().filter(|entry| entry.tier() == Tier::Standard) {
        let ([alice, bob], rng) = (identities(entry), &mut rng(3));
        let mut first = alice
            .start(bob.public(), b"", rng)
            .unwrap()
            .message()
            .to_vec();
        let (key_bytes, ct_bytes) = field_sizes(entry);
        first[..key_bytes].copy_from_slice(alice.public().as_bytes());
        let his = bob.accept(alice.public(), b"", &first, rng).unwrap();
        let (to_static, to_ephemeral) = his.message().split_at(ct_bytes);
        let mut blocks = to_static.chunks(32).zip(to_ephemeral.chunks(32));
        assert!(blocks.all(|(a, b)| a != b), "{entry:?}");
    }
}

fn fsxy() -> impl Iterator<Item = &'static Entry> {
    of_kind(Kind::Ake).filter(|entry| entry.name().starts_with("fsxy"))
}

/// The sizes of the ephemeral key, which is that of a static one, and of a static ciphertext.
fn field_sizes(entry: &Entry) -> (usize, usize) {
    let key_bytes = entry.public_key_bytes().unwrap();
    (key_bytes, entry.message_bytes()[0] - key_bytes)
}

/// Whether two messages differ before `at`, and after.
fn differences(a: &[u8], b: &[u8], at: usize) -> [bool; 2] {
    [a[..at] != b[..at], a[at..] != b[at..]]
}

/// A generator whose answers are fixed, except for one.
struct Draws {
    count: u64,
    changed: u64,
}

impl Draws {
    fn changing(changed: u64) -> Self {
        Self { count: 0, changed }
    }

    fn next(&mut self) -> impl Rng {
        let seed = 2 * self.count + u64::from(self.count == self.changed);
        self.count += 1;
        rng(seed)
    }
}

impl TryRng for Draws {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.next().try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.next().try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.next().try_fill_bytes(bytes)
    }
}

impl TryCryptoRng for Draws {}
