//! For `race.py`: answers each line `STEP CALLS` with the seconds that those calls take in Rust.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use latkex::{Kem, MlKem768};

fn main() -> Result<(), Box<dyn Error>> {
    let key = MlKem768::generate()?;
    let (ciphertext, _) = key.public_key().encapsulate()?;
    for line in std::io::stdin().lines() {
        let line = line?;
        let (step, calls) = line.split_once(' ').ok_or("expected STEP CALLS")?;
        let call: &dyn Fn() -> bool = match step {
            "generate" => &|| black_box(MlKem768::generate()).is_ok(),
            "encapsulate" => &|| black_box(key.public_key().encapsulate()).is_ok(),
            "decapsulate" => &|| black_box(key.decapsulate(&ciphertext)).is_ok(),
            _ => return Err(format!("no step {step}").into()),
        };
        let (calls, start) = (calls.parse()?, Instant::now());
        assert!((0..calls).all(|_: u32| call()));
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
