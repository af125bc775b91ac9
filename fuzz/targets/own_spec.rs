//! The `SPEC` of `--own`.

#![no_main]

use latkex_fuzz::Damage;
use libfuzzer_sys::fuzz_target;

const SAMPLES: [&str; 3] = [
    "frodo16:n=64,q=2^15,noise=gaussian:1.32,bits=4,rows=8,columns=8,drop=2",
    "frodo:n=99,q=65,536,noise=table:88,61,20,3,sigma=1.1",
    "newhope:n=128,q=7681,noise=binomial:8,group=2",
];

fuzz_target!(|input: (u8, Damage)| {
    let (sample, damage) = input;
    let bytes = damage.to(SAMPLES[usize::from(sample) % SAMPLES.len()].as_bytes());
    if let Ok(name) = latkex_cli::fuzzing::own_spec(&String::from_utf8_lossy(&bytes)) {
        assert_eq!(latkex_cli::fuzzing::own_spec(&name), Ok(name));
    }
});
