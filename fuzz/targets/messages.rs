//! Both messages of every KEM and exchange.

#![no_main]

use std::sync::LazyLock;

use latkex::SecretBytes;
use latkex::catalog::{AnyExchange, Entry, Kind};
use latkex_fuzz::{Damage, pick, rng, schemes};
use libfuzzer_sys::fuzz_target;

struct Honest {
    entry: &'static Entry,
    exchange: AnyExchange,
    first: Vec<u8>,
    reply: Vec<u8>,
    key: SecretBytes,
}

static RUNS: LazyLock<Vec<Honest>> = LazyLock::new(|| {
    let run = |entry: &'static Entry| {
        let exchange = entry.exchange()?;
        let (first, _) = exchange.initiate(&mut rng(1)).unwrap();
        let (reply, key) = exchange.respond(&first, &mut rng(2)).unwrap();
        Some(Honest {
            entry,
            exchange,
            first,
            reply,
            key,
        })
    };
    // Larger Frodo sets and their hybrids run the same code, many times slower.
    let is_small =
        |entry: &&Entry| entry.message_bytes()[0] < 8_000 || entry.name().contains("640-aes");
    schemes().filter(is_small).filter_map(run).collect()
});

fuzz_target!(|input: (u8, bool, Damage)| {
    let (scheme, is_first, damage) = input;
    let honest = pick(&RUNS, scheme);
    let exchange = honest.exchange;
    if is_first {
        let first = damage.to(&honest.first);
        let accepted = exchange.respond(&first, &mut rng(2)).is_ok();
        assert_eq!(
            accepted,
            exchange.check(&first).is_ok(),
            "{:?}",
            honest.entry
        );
        assert!(
            !accepted || first.len() == honest.first.len(),
            "{:?}",
            honest.entry
        );
    } else {
        let reply = damage.to(&honest.reply);
        let (_, initiator) = exchange.initiate(&mut rng(1)).unwrap();
        if let Ok(key) = initiator.finish(&reply) {
            assert_eq!(reply.len(), honest.reply.len(), "{:?}", honest.entry);
            if honest.entry.kind() == Kind::Kem {
                assert_eq!(
                    key == honest.key,
                    reply == honest.reply,
                    "{:?}",
                    honest.entry
                );
            }
        }
    }
});
