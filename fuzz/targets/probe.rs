//! What `latkex tls probe` reads: a file of hosts, a ServerHello, and the STARTTLS dialogues.

#![no_main]

use latkex_fuzz::Damage;
use libfuzzer_sys::fuzz_target;

const SAMPLES: [&[u8]; 5] = [
    b"# web\na.example # shop\nhttps://me@[::1]:8443/x\nsmtp://b.example\n",
    b"Owner;Host;Port\r\n\"Ann; \"\"A\"\"\";a.example;443\r\n",
    b"\x16\x03\x03\0\x38\x02\0\0\x34\x03\x03thirty-two bytes, chosen at will\0\x13\x01\0\
      \0\x0c\0\x2b\0\x02\x03\x04\0\x33\0\x02\0\x1d",
    b"220-a\r\n220 b\r\n250-a\r\n250 STARTTLS\r\n220 go\r\n",
    b"* OK ready\r\n* NO hint\r\na OK go\r\n",
];

fuzz_target!(|input: (u8, Damage)| {
    let (sample, damage) = input;
    let bytes = damage.to(SAMPLES[usize::from(sample) % SAMPLES.len()]);
    for printed in latkex_cli::fuzzing::tls_probe(&bytes) {
        assert!(!printed.contains(char::is_control), "{printed:?}");
    }
});
