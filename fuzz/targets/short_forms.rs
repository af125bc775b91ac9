//! The numbers, distributions and decodings that the command line and Python take as text.

#![no_main]

use latkex_estimate::parse;
use latkex_fuzz::{Damage, pick};
use libfuzzer_sys::fuzz_target;

const SAMPLES: [&str; 7] = [
    "2**(32)-1",
    "1,024.5e3",
    "2^-40",
    "gaussian:2^17",
    "uniform:-2^8+1:2^8",
    "sparse:32:32",
    "compressed:10,4",
];

fuzz_target!(|input: (u8, Damage)| {
    let (sample, damage) = input;
    let bytes = damage.to(pick(&SAMPLES, sample).as_bytes());
    let text = String::from_utf8_lossy(&bytes);
    if let Ok(whole) = parse::whole::<u128>(&text) {
        assert_eq!(parse::whole(&whole.to_string()), Ok(whole));
    }
    if let Ok(log2) = parse::log2_chance(&text) {
        assert!(log2 < 0.0);
    }
    if let Ok(distribution) = parse::distribution(&text) {
        let shown = distribution.to_string();
        assert_eq!(parse::distribution(&shown).unwrap().to_string(), shown);
    }
    let _ = parse::decoding(&text);
});
