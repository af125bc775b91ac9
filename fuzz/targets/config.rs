//! The config file of `latkex agree run`. Nothing that it names is opened or run.

#![no_main]

use latkex_fuzz::Damage;
use libfuzzer_sys::fuzz_target;

const SAMPLE: &str = r#"key = "own.key"
listen = "[::1]:7000"

[[peer]]
public_key = "a.pub"
endpoint = "localhost:7001"
interval = 120
sink.file = "a.psk"

[[peer]]
public_key = "b.pub"
endpoint = "127.0.0.1:7002"
sink.wireguard = { interface = "wg0", peer = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=" }

[[peer]]
public_key = "c.pub"
sink.program = ["cat", "-"]
"#;

fuzz_target!(|input: (bool, Damage)| {
    let (in_utf16, damage) = input;
    let honest = match in_utf16 {
        true => SAMPLE.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        false => SAMPLE.as_bytes().to_vec(),
    };
    let file = damage.to(&honest);
    if let Err(message) = latkex_cli::fuzzing::config(&file) {
        assert!(
            file != honest && !message.contains(char::is_control),
            "{message:?}"
        );
    }
});
