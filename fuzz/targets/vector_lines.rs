//! Vector files, as `latkex kat` reads them.

#![no_main]

use std::sync::LazyLock;

use latkex::hazmat::RawKem;
use latkex_fuzz::{Damage, pick, schemes};
use libfuzzer_sys::fuzz_target;

/// A line for each op and each kind of noise. `#` stands for the first entries of a list.
static LINES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let line = |scheme: &str, op: &str, input: String| {
        format!(r#"{{"scheme":"{scheme}","op":"{op}","out":{{"valid":true}},"in":{{{input}}}}}"#)
    };
    let hex = |name: &str, bytes: &[u8]| {
        let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        format!(r#""{name}":"{digits}""#)
    };
    let list = |name: &str, len: usize| format!(r#""{name}":[#{}]"#, ",1".repeat(len - 4));
    let noise = |len, shared| {
        let lists = ["s", "e", "sp", "ep"].map(|name| list(name, len)).join(",");
        format!("{lists},{}", list("epp", shared))
    };
    let entry = schemes()
        .find(|entry| entry.name() == "ml-kem-512")
        .unwrap();
    let (ek, dk) = RawKem::of(entry).unwrap().keygen(&[7; 64]).unwrap();
    let (ek, dk) = (hex("ek", &ek), hex("dk", dk.as_bytes()));
    let [seed_16, seed_32, seed_64] = [16, 32, 64].map(|len| hex("seed", &vec![7; len]));
    let (coins, rbits) = (hex("coins", &[7; 32]), hex("rbits", &[7; 32]));
    vec![
        String::new(),
        line("ml-kem-512", "keygen", seed_64.clone()),
        line("ml-kem-512", "encaps", format!("{coins},{ek}")),
        line(
            "ml-kem-512",
            "decaps",
            format!("{},{dk}", hex("ct", &[7; 768])),
        ),
        line("ml-kem-512", "check-ek", ek),
        line("ml-kem-512", "check-dk", dk),
        line(
            "ml-kem-512",
            "exchange",
            format!(r#""flip":767,{seed_64},{coins}"#),
        ),
        line(
            "newhope",
            "exchange",
            format!("{seed_32},{rbits},{}", noise(1024, 1024)),
        ),
        line(
            "bcns15",
            "exchange",
            format!(
                "{},{}",
                list("dbl", 1024).replace('#', "0,0,1,-1"),
                noise(1024, 1024)
            ),
        ),
        line(
            "frodo16-challenge",
            "exchange",
            format!("{seed_16},{}", noise(352 * 8, 64)),
        ),
    ]
});

fuzz_target!(|input: (u8, [i16; 4], Damage)| {
    let (line, noise, damage) = input;
    let noise = noise.map(|entry| entry.to_string()).join(",");
    let file = damage.to(pick(&LINES, line).replace('#', &noise).as_bytes());
    latkex_cli::fuzzing::vector_file(&file);
});
