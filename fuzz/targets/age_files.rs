//! age files, in binary and in armour, and the forms of a key that only the program reads.

#![no_main]

use std::sync::LazyLock;

use latkex::keyfile::KeyFile;
use latkex_cli::fuzzing::{age_file, age_keys, open_age_file, read_key};
use latkex_fuzz::{Damage, pick};
use libfuzzer_sys::fuzz_target;

const PLAINTEXT: &[u8] = b"text";

static FILES: LazyLock<[Vec<u8>; 2]> =
    LazyLock::new(|| [false, true].map(|armor| age_file(PLAINTEXT, armor)));

static KEYS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let seeds = [
        "\x07".repeat(64),
        "0x07, ".repeat(64),
        format!("\"{}Bw==\"", "BwcH".repeat(21)),
    ];
    age_keys().into_iter().chain(seeds.map(Vec::from)).collect()
});

fuzz_target!(|input: (u8, bool, Damage)| {
    let (choice, raw, damage) = input;
    let honest = pick(&FILES[..], choice);
    let file = damage.to(honest);
    match open_age_file(&file) {
        Some(plaintext) => assert_eq!(plaintext, PLAINTEXT),
        None => assert!(file != *honest),
    }

    let honest = pick(&KEYS, choice);
    let file = damage.to(honest);
    match read_key(&file, raw) {
        Ok(key) => assert!(read_key(key.to_pem().as_bytes(), raw).is_ok()),
        Err(message) => {
            assert!(!raw || file != *honest, "{message}");
            assert!(!message.contains(char::is_control), "{message:?}");
        }
    }
});
