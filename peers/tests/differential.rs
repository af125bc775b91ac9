//! Our keys and ciphertexts against each peer's, both ways, valid and altered.

use latkex_peers::Library;
use latkex_peers::exchanges::{Parties, contests};
use latkex_peers::kems::fields;

/// `owner` makes the key and `sender` the ciphertext. Returns how many of the two could decapsulate.
fn cross(scheme: &str, owner: &mut dyn Library, sender: &mut dyn Library, round: usize) -> usize {
    let context = format!("{scheme}: {} to {}", sender.name(), owner.name());
    let (public, secret) = owner.keygen();
    let (mut ciphertext, sent) = sender.encapsulate(&public).expect(&context);

    assert_eq!(
        owner.decapsulate(&secret, &ciphertext).as_ref(),
        Some(&sent),
        "{context}"
    );
    let Some(received) = sender.decapsulate(&secret, &ciphertext) else {
        return 1;
    };
    assert_eq!(received, sent, "{context}");

    let bits = 8 * ciphertext.len();
    for bit in [0, bits - 1, (round + 1) * 7919 % bits] {
        ciphertext[bit / 8] ^= 1 << (bit % 8);
        let rejection = owner.decapsulate(&secret, &ciphertext).expect(&context);
        assert_ne!(rejection, sent, "{context}, bit {bit}");
        assert_eq!(
            sender.decapsulate(&secret, &ciphertext),
            Some(rejection),
            "{context}, bit {bit}"
        );
        ciphertext[bit / 8] ^= 1 << (bit % 8);
    }
    2
}

#[test]
fn every_peer_agrees_with_us_both_ways() {
    for mut field in fields() {
        for peer in &mut field.peers {
            for round in 0..if field.scheme.contains("frodo") {
                3
            } else {
                200
            } {
                assert_eq!(cross(field.scheme, &mut **peer, &mut *field.ours, round), 2);
                let readers = if peer.name() == "graviola" { 1 } else { 2 };
                assert_eq!(
                    cross(field.scheme, &mut *field.ours, &mut **peer, round),
                    readers
                );
            }
        }
    }
}

#[test]
fn every_peer_draws_the_modulus_check_where_we_do() {
    for mut field in fields()
        .into_iter()
        .filter(|field| field.scheme.starts_with("ml-kem"))
    {
        let (mut public, _) = field.ours.keygen();
        for (coefficient, valid) in [(3328u16, true), (3329, false)] {
            public[..2].copy_from_slice(&coefficient.to_le_bytes());
            for library in field.peers.iter_mut().chain([&mut field.ours]) {
                assert_eq!(
                    library.encapsulate(&public).is_some(),
                    valid,
                    "{}",
                    library.name()
                );
            }
        }
    }
}

#[test]
fn every_hybrid_and_curve_agrees_with_its_peers_both_ways() {
    for contest in contests() {
        let scheme = contest.ours.0.name();
        assert!(!contest.peers.is_empty(), "{scheme}");
        for (name, peer) in &contest.peers {
            let (ours, peer): (&dyn Parties, _) = (&contest.ours, &**peer);
            for (initiator, responder) in [(ours, peer), (peer, ours)].repeat(20) {
                let (first, finish) = initiator.initiate();
                let (reply, sent) = responder.respond(&first);
                assert_eq!(finish(&reply), sent, "{scheme} with {name}");
            }
        }
    }
}
