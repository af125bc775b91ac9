//! A stored BLISS or ZZDSD key is a seed, so a change to a sampler could change its public key.
#![cfg(feature = "study")]

use latkex::catalog::{self, Kind};
use latkex::keyfile::{AnyKey, KeyFile};

/// The file holds a fingerprint and a private key for each, as the first release wrote them.
#[test]
fn stored_seeds_give_the_same_public_keys() {
    let samples = include_str!("keys/study-identities.txt").split("\n\n");
    let mut listed = Vec::new();
    for (fingerprint, file) in samples.map(|sample| sample.split_once('\n').unwrap()) {
        let key = AnyKey::decode_among(catalog::study(), file.as_bytes()).unwrap();
        let entry = key.entry();
        assert_eq!(key.fingerprint().to_string(), fingerprint, "{entry:?}");
        listed.push(entry);
    }
    for entry in catalog::study() {
        if entry.kind() == Kind::Ake && !entry.name().starts_with("fsxy") {
            assert!(listed.contains(&entry), "no sample of {entry:?}");
        }
    }
}
