//! Secret and public keys, in PEM and DER, and certificates.

#![no_main]

use std::sync::LazyLock;

use latkex::keyfile::{AnyKey, KeyFile};
use latkex_fuzz::{Damage, pick, rng, schemes};
use libfuzzer_sys::fuzz_target;

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let certificates = include_bytes!("../../crates/latkex/tests/keys/ml-kem-768-chain.crt");
    let mut files = vec![Vec::new(), certificates.to_vec()];
    // Larger Frodo and ZZDSD sets run the same code, many times slower.
    let small = schemes().filter(|entry| entry.public_key_bytes() < Some(10_000));
    for secret in small.filter_map(|entry| AnyKey::generate(entry, &mut rng(1)).ok()) {
        for key in [secret.public_key(), secret] {
            files.extend([key.to_pem(), key.to_der()].map(|file| file.as_bytes().to_vec()));
        }
    }
    assert!(files.len() <= 256, "one byte must be able to pick any file");
    files
});

fuzz_target!(|input: (u8, bool, Damage)| {
    let (choice, in_utf16, damage) = input;
    let mut file = pick(&FILES, choice).clone();
    if let (true, Ok(text)) = (in_utf16, str::from_utf8(&file)) {
        file = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
    }
    let damaged = damage.to(&file);
    match AnyKey::decode_among(schemes(), &damaged) {
        Ok(key) => {
            let again = AnyKey::decode_among(schemes(), key.to_pem().as_bytes()).unwrap();
            assert_eq!(again.to_der(), key.to_der());
        }
        Err(error) => {
            assert!(damaged != file || damaged.len() <= 2, "{error}");
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
        }
    }
});
