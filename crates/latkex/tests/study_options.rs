//! Parameters of one's own, a kept public element, and sampling ahead.
#![cfg(feature = "study")]

use chacha20::ChaCha8Rng;
use latkex::ake::AnyIdentity;
use latkex::catalog::{self, Entry, Kind};
use latkex::rand_core::{Rng, SeedableRng};
use latkex::study::OwnNoise::{Binomial, Table};
use latkex::study::{CachingInitiator, FrodoOptions, OwnSet, Presampled};

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn find(name: &str) -> &'static Entry {
    catalog::find(catalog::standard().chain(catalog::study()), name).unwrap()
}

#[test]
fn a_named_sets_parameters_give_its_bytes() {
    let frodo =
        |n, d: u32, bits, table| OwnSet::frodo(n, 1 << d, Table(table), FrodoOptions::new(bits));
    let newhope = |n, k, group| OwnSet::newhope(n, 12289, Binomial(k), group);
    for (name, own) in [
        ("frodo16-challenge", frodo(352, 11, 1, &[88, 61, 20, 3])),
        (
            "frodo16-classical",
            frodo(592, 12, 2, &[1570, 990, 248, 24, 1]),
        ),
        (
            "frodo16-recommended",
            frodo(752, 15, 4, &[1206, 919, 406, 104, 15, 1]),
        ),
        (
            "frodo16-paranoid",
            frodo(864, 15, 4, &[19304, 14700, 6490, 1659, 245, 21, 1]),
        ),
        ("newhope", newhope(1024, 16, 4)),
        ("newhope-106", newhope(512, 24, 4)),
        ("jarjar", newhope(512, 24, 2)),
    ] {
        let (own, entry) = (own.unwrap(), find(name));
        assert_eq!(own.message_bytes(), entry.message_bytes());
        assert_eq!(Some(own.key_bits()), entry.key_bits());
        let (named, [ours, theirs]) = (entry.exchange().unwrap(), &mut [rng(1), rng(1)]);
        for _ in 0..if name.starts_with("frodo") { 4 } else { 200 } {
            let ((first, alice), named_start) =
                (own.initiate(ours).unwrap(), named.initiate(theirs).unwrap());
            assert!(first == named_start.0, "{name}");
            let (mut reply, key) = own.respond(&first, ours).unwrap();
            assert!(
                (reply.clone(), key) == named.respond(&first, theirs).unwrap(),
                "{name}"
            );
            // Random hints reach every corner of the reconciliation.
            let hints = reply.len() - if name.starts_with("frodo") { 8 } else { 128 };
            rng(first[0].into()).fill_bytes(&mut reply[hints..]);
            assert_eq!(
                alice.finish(&reply).unwrap(),
                named_start.1.finish(&reply).unwrap(),
                "{name}"
            );
        }
    }
}

fn assert_agrees(set: &OwnSet, rng: &mut ChaCha8Rng) {
    let (first, alice) = set.initiate(rng).unwrap();
    let (reply, key) = set.respond(&first, rng).unwrap();
    assert_eq!([first.len(), reply.len()], set.message_bytes());
    assert!(alice.finish(&reply).unwrap() == key, "{set:?}");
    assert!(set.respond(&first[1..], rng).is_err());
    assert!(set.initiate(rng).unwrap().1.finish(&reply[1..]).is_err());
}

#[test]
fn frodo_agrees_at_any_size() {
    let rng = &mut rng(2);
    for _ in 0..300 {
        let mut up_to = |most: usize| 1 + rng.next_u32() as usize % most;
        let (n, d, columns, rows) = (up_to(70), 12 + up_to(20), up_to(17), up_to(17));
        let drop = up_to(d - 12) - 1;
        // The errors stay below a quarter of a step: 70 terms of 3·2^drop at the most.
        let bits = up_to(d - drop - 11);
        let options = FrodoOptions::new(bits)
            .with_sides(columns, rows)
            .with_dropped_bits(drop);
        let set = OwnSet::frodo(n, 1 << d, Table(&[1, 1]), options).unwrap();
        let matrix = |side: usize| (n * side * (d - drop)).div_ceil(8);
        let sizes = [
            16 + matrix(columns),
            matrix(rows) + (columns * rows).div_ceil(8),
        ];
        assert_eq!(
            (set.message_bytes(), set.key_bits()),
            (sizes, bits * columns * rows)
        );
        assert_agrees(&set, rng);
    }
}

#[test]
fn newhope_agrees_in_any_ring() {
    let rng = &mut rng(3);
    for (n, q) in [
        (32, 3137),
        (128, 7681),
        (256, 65_537),
        (2048, 40_961),
        (32_768, 786_433),
        (64, 1_073_479_681),
    ] {
        for (noise, group) in [(Binomial(2), 2), (Binomial(5), 4), (Table(&[3, 1, 1]), 4)] {
            let set = OwnSet::newhope(n, q, noise, group).unwrap();
            assert_agrees(&set, rng);
            assert!(
                set.respond(&vec![0xff; set.message_bytes()[0]], rng)
                    .is_err()
            );
        }
    }
}

#[test]
fn parameters_that_cannot_work_get_a_reason() {
    let (noise, options) = (Binomial(2), FrodoOptions::new(4));
    let frodo = |n, q, options| OwnSet::frodo(n, q, noise, options);
    for (refused, cause) in [
        (frodo(0, 1 << 15, options), "from 1 to 32768"),
        (frodo(usize::MAX, 1 << 15, options), "from 1 to 32768"),
        (frodo(64, 12289, options), "a power of two"),
        (frodo(64, 1 << 33, options), "to 2^32"),
        (frodo(64, 32, options), "room for the hint"),
        (
            frodo(64, 1 << 15, FrodoOptions::new(0)),
            "room for the hint",
        ),
        (
            frodo(64, 1 << 15, options.with_dropped_bits(10)),
            "rounding alone",
        ),
        (frodo(64, 1 << 15, options.with_sides(0, 8)), "columns"),
        (
            frodo(64, 1 << 15, options.with_sides(8, usize::MAX)),
            "rows",
        ),
        (
            frodo(64, 1 << 15, options.with_sides(200, 200)),
            "rows times columns",
        ),
        (frodo(32_768, 1 << 15, options.with_sides(8, 65)), "2^36"),
        (
            OwnSet::frodo(64, 1 << 15, Table(&[5, 0]), options),
            "a table's",
        ),
        (
            OwnSet::frodo(64, 1 << 15, Binomial(0), options),
            "a binomial's",
        ),
        (OwnSet::newhope(768, 12289, noise, 4), "a power of two"),
        (OwnSet::newhope(1024, 1, noise, 4), "a prime"),
        (OwnSet::newhope(1024, 2049, noise, 4), "a prime"),
        (OwnSet::newhope(1024, 7681, noise, 4), "1 modulo 2n"),
        (OwnSet::newhope(1024, u64::MAX, noise, 4), "below 2^30"),
        (OwnSet::newhope(32, 193, Binomial(200), 4), "below q"),
        (OwnSet::newhope(1024, 12289, noise, 3), "2 or 4"),
    ] {
        let refusal = refused.unwrap_err().to_string();
        assert!(refusal.contains(cause), "no {cause:?} in: {refusal}");
    }
}

#[test]
fn a_kept_element_serves_its_exchanges_with_fresh_secrets() {
    let mut count = 0;
    for entry in catalog::study().filter(|entry| CachingInitiator::new(entry, 1).is_ok()) {
        let (exchange, mut server) = (
            entry.exchange().unwrap(),
            CachingInitiator::new(entry, 3).unwrap(),
        );
        let (mut seeds, mut elements) = (Vec::new(), Vec::new());
        for run in 0..7 {
            let (first, alice) = server.initiate(&mut rng(run)).unwrap();
            // An exchange that draws a new element is exactly a usual one.
            assert_eq!(
                first == exchange.initiate(&mut rng(run)).unwrap().0,
                run % 3 == 0,
                "{entry:?}"
            );
            let (reply, key) = exchange.respond(&first, &mut rng(99)).unwrap();
            assert_eq!(alice.finish(&reply).unwrap(), key);
            let is_frodo = entry.name().starts_with("frodo");
            seeds.push(
                if is_frodo {
                    &first[..16]
                } else {
                    &first[first.len() - 32..]
                }
                .to_vec(),
            );
            assert!(!elements.contains(&first));
            elements.push(first);
        }
        assert!(
            seeds.chunk_by(|a, b| a == b).map(<[_]>::len).eq([3, 3, 1]),
            "{entry:?}"
        );
        count += 1;
    }
    assert_eq!(count, 8);
    assert!(CachingInitiator::new(find("newhope"), 0).is_err());
    assert!(CachingInitiator::new(find("ml-kem-768"), 5).is_err());
}

#[test]
fn what_is_sampled_ahead_serves_once_and_agrees_with_a_usual_peer() {
    let rng = &mut rng(4);
    for entry in catalog::study().filter(|entry| entry.kind() == Kind::Ake) {
        let [alice, bob] = [(); 2].map(|()| AnyIdentity::generate(entry, rng).unwrap());
        let Ok(mut ready) = Presampled::new(&alice) else {
            assert!(!entry.name().starts_with("zzdsd"));
            continue;
        };
        ready.fill(5, rng).unwrap();
        assert_eq!(ready.remaining(), 5);
        let mut sent = Vec::new();
        // The stock runs out on the way. The same generator each time shows that it is used.
        for round in 0..6 {
            let (before, same) = (
                ready.remaining(),
                &mut self::rng(if ready.remaining() > 0 { 0 } else { round }),
            );
            let mut calling = ready.start(bob.public(), b"a", same).unwrap();
            assert!(
                ready.remaining() < before.max(1) && !sent.contains(&calling.message().to_vec())
            );
            sent.push(calling.message().to_vec());
            let called = bob
                .accept(alice.public(), b"a", calling.message(), rng)
                .unwrap();
            if !calling.is_done() {
                calling = calling.step_with_rng(called.message(), rng).unwrap();
            }
            assert_eq!(
                calling.finish().unwrap(),
                called.finish().unwrap(),
                "{entry:?}"
            );
        }

        ready.fill(2, rng).unwrap();
        let mut calling = bob.start(alice.public(), b"b", rng).unwrap();
        let called = ready
            .accept(bob.public(), b"b", calling.message(), rng)
            .unwrap();
        if !calling.is_done() {
            assert!(ready.remaining() < 2);
            calling = calling.step_with_rng(called.message(), rng).unwrap();
        }
        assert_eq!(
            calling.finish().unwrap(),
            called.finish().unwrap(),
            "{entry:?}"
        );

        let stranger = AnyIdentity::generate(find("fsxy-106"), rng).unwrap();
        assert!(ready.start(stranger.public(), b"", rng).is_err());
        assert!(ready.accept(stranger.public(), b"", &sent[0], rng).is_err());
    }
}
