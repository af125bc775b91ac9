//! ML-DSA and BLISS signatures, where they are read: in the reply of Peikert's exchange.

#![no_main]

use std::sync::LazyLock;

use latkex::ake::{AnyIdentity, Handshake};
use latkex::catalog::Kind;
use latkex_fuzz::{Damage, parties, pick, rng};
use libfuzzer_sys::fuzz_target;

const TAG_BYTES: usize = 32;

fn start([alice, bob]: &[AnyIdentity; 2]) -> Handshake {
    alice.start(bob.public(), b"", &mut rng(1)).unwrap()
}

static REPLIES: LazyLock<Vec<([AnyIdentity; 2], Vec<u8>)>> = LazyLock::new(|| {
    let with_reply = |pair: [AnyIdentity; 2]| {
        let reply = pair[1].accept(pair[0].public(), b"", start(&pair).message(), &mut rng(2));
        (pair, reply.unwrap().message().to_vec())
    };
    let pairs = parties(|entry| entry.name().starts_with("peikert"));
    pairs.into_iter().map(with_reply).collect()
});

fuzz_target!(|input: (u8, Damage)| {
    let (protocol, damage) = input;
    let (pair, reply) = pick(&REPLIES, protocol);
    let entry = pair[0].entry();
    let scheme = entry
        .parts()
        .iter()
        .find(|part| part.kind() == Kind::Signature);
    // A reply is a ciphertext, the signature and a MAC.
    let from = entry.message_bytes()[1] - scheme.unwrap().message_bytes()[0] - TAG_BYTES;
    let to = reply.len() - TAG_BYTES;
    let altered = [&reply[..from], &damage.to(&reply[from..to]), &reply[to..]].concat();
    let accepted = start(pair).step_with_rng(&altered, &mut rng(3)).is_ok();
    assert_eq!(accepted, altered == *reply, "{entry:?}");
});
