//! Batch files, as `latkex estimate --batch` reads them. Their values go through the parsers of
//! the command line's numbers and distributions.

#![no_main]

use latkex_fuzz::{Damage, pick};
use libfuzzer_sys::fuzz_target;

const LINES: [&str; 5] = [
    "",
    r#"{"name":"A","n":512,"q":3329,"m":512,"secret":{"kind":"binomial","eta":3},"error":{"kind":"gaussian","sigma":1.2}}"#,
    r#"{"n":630.0,"q":"2^32-1","m":null,"secret":{"kind":"uniform","lo":-1,"hi":1},"error":"gaussian:2^17"}"#,
    r#"{"n":"1,024","q":3.4e+40,"m":"unlimited","secret":{"kind":"sparse","plus":32,"minus":32},"error":"ternary"}"#,
    r#"{"n":8192,"q":421249166674228746791672110734681729275580381602196445017243910144,"error":"uniform:-2^8+1:2^8"}"#,
];

fuzz_target!(|input: (u8, Damage)| {
    let (line, damage) = input;
    latkex_cli::fuzzing::batch_file(&damage.to(pick(&LINES, line).as_bytes()));
});
