//! The project's own known answers, for a clone that has no outside vectors.
//!
//! Each digest covers seeded runs: both messages, both keys, and the outcome of an altered reply.

use std::fmt::Write;

use latkex::catalog::AnyExchange;
use latkex::rand_core::Rng;

use crate::{exchanges, seeded, xof};

fn digest(exchange: AnyExchange, runs: usize) -> String {
    let (mut rng, mut digest) = (seeded(), Vec::new());
    for run in 0..runs {
        let (first, initiator) = exchange.initiate(&mut rng).unwrap();
        let (mut reply, sent) = exchange.respond(&first, &mut rng).unwrap();
        if run % 2 == 1 {
            let bit = rng.next_u32() as usize % (8 * reply.len());
            reply[bit / 8] ^= 1 << (bit % 8);
        }
        let received = initiator.finish(&reply);
        let received = received
            .as_ref()
            .map_or(&b"refused"[..], |key| key.as_bytes());
        digest = xof::<shake::Shake128>(&[&digest, &first, &reply, sent.as_bytes(), received], 16);
    }
    hex::encode(digest)
}

#[test]
fn every_exchange_gives_its_recorded_digest() {
    let (recorded, mut unexpected) = (include_str!("digests.txt"), String::new());
    for (entry, exchange) in exchanges() {
        let line = format!(
            "{} {}",
            entry.name(),
            digest(
                exchange,
                if entry.message_bytes()[0] < 5000 {
                    100
                } else {
                    8
                }
            )
        );
        if !recorded.lines().any(|recorded| recorded == line) {
            writeln!(unexpected, "{line}").unwrap();
        }
    }
    assert!(
        unexpected.is_empty(),
        "these are not in digests.txt:\n{unexpected}"
    );
}
