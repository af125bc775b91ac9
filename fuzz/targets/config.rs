//! The config file of `latkex agree run`, taking a peer out of it, and a host's card. Nothing that
//! they name is opened or run.

#![no_main]

use std::sync::LazyLock;

use latkex::ake::{Ake, FsxyXWing};
use latkex_cli::fuzzing::{card, config};
use latkex_fuzz::{Damage, rng};
use libfuzzer_sys::fuzz_target;

const SAMPLE: &str = r#"key = ["own.key", "next.key"]
listen = "[::1]:7000"
metrics = "localhost:7003"
peer_folder = "peers"

[host]
name = "hub"

[[peer]] # the first
name = "a"
public_key = ["a.pub", "a2.pub"]
ping = 60
endpoint = "localhost:7001"
interval = 120
sink.file = "a.psk"

[[peer]]
public_key = "b.pub"
endpoint = "127.0.0.1:7002"
sink.wireguard = { interface = "wg0", peer = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=" }

[[peer]]
public_key = "c.pub"
[peer.sink]
program = ["cat", "-"]
"#;

const HOST: &str = r#"[host]
name = "alice"
endpoint = "alice.example:51821"
wireguard.public_key = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
wireguard.address = ["10.9.0.2", "fd00::2/64"]
wireguard.endpoint = "[::1]:51820"
"#;

static CARD: LazyLock<String> = LazyLock::new(|| {
    let key = FsxyXWing::generate_with_rng(&mut rng(1)).unwrap().public();
    let pem = key.to_pem_string();
    format!("{HOST}[[identity]]\npublic_key = '''\n{pem}'''\n")
});

fuzz_target!(|input: (bool, bool, Damage)| {
    let (is_card, in_utf16, damage) = input;
    let sample = if is_card { CARD.as_str() } else { SAMPLE };
    let read = if is_card { card } else { config };
    let honest = match in_utf16 {
        true => sample.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        false => sample.as_bytes().to_vec(),
    };
    let file = damage.to(&honest);
    if let Err(message) = read(&file) {
        assert!(
            file != honest && !message.contains(char::is_control),
            "{message:?}"
        );
    }
});
