//! Times the estimator: `cargo run --release -p latkex-estimate --example speed`.

use std::hint::black_box;
use std::time::Instant;

use latkex_estimate::Decoding::{Compressed, CrossRounding, Groups, Rounding, Signal};
use latkex_estimate::gates::Search;
use latkex_estimate::search::{Family, Goal};
use latkex_estimate::sizing::{Measure, Target};
use latkex_estimate::{
    Attacker, Distribution, Error, Exchange, Instance, Lwe, Model, Modulus, Noise,
};

fn main() -> Result<(), Error> {
    // A small modulus needs the largest blocks, and so the longest scan.
    for n in [1024, 2048, 32768] {
        let lwe = Lwe::new(n, 257.0, 3.19, 2 * n)?;
        report(&format!("attacks, n = {n}"), 9, || {
            lwe.attacks(Model::NewHope)
        })?;
    }

    gates()?;

    let frodo = Noise::table(&[1206, 919, 406, 104, 15, 1])?;
    let frodokem = Noise::table(&[
        9288, 8720, 7216, 5264, 3384, 1918, 958, 422, 164, 56, 17, 4, 1,
    ])?;
    let (psi, wide) = (Noise::binomial, Noise::gaussian(425396.146)?);
    #[rustfmt::skip]
    let exchanges = [
        ("ding12-p14", 1024, 12289, psi(16)?, Signal, 1024),
        ("newhope", 1024, 12289, psi(16)?, Groups { size: 4 }, 1024),
        ("jarjar", 512, 12289, psi(24)?, Groups { size: 2 }, 512),
        ("jarjar-cca", 512, 12289, psi(24)?, Groups { size: 4 }, 512),
        ("frodo16-recommended", 752, 1 << 15, frodo, CrossRounding { bits: 4 }, 64),
        ("frodokem-640", 640, 1 << 15, frodokem, Rounding { bits: 2 }, 64),
        ("ml-kem-1024", 1024, 3329, psi(2)?, Compressed { u_bits: 11, v_bits: 5 }, 256),
        ("zzdsd2-210", 2048, 1125899906949121, wide, Signal, 2048),
        ("widest tabulated noise", 32768, 786433, psi(64)?, Groups { size: 4 }, 32768),
    ];
    for (name, n, q, noise, decoding, positions) in exchanges {
        let exchange = Exchange::new(n, q, noise, decoding, positions)?;
        report(&format!("failure, {name}"), 9, || Ok(exchange.failure()))?;
    }

    let goal = Goal::new(Attacker::Quantum, 128.0, -40.0, 256)?;
    for family in [Family::Frodo, Family::NewHope] {
        report(&format!("search, {family:?}"), 3, || {
            goal.search(family, |_, _| {})
        })?;
    }
    Ok(())
}

fn gates() -> Result<(), Error> {
    let (psi, error) = (
        Distribution::Binomial { eta: 2 },
        Distribution::Gaussian { sigma: 3.19 },
    );
    let largest = |log2_q| {
        Instance::new(
            1 << 17,
            Modulus::from_log2(log2_q),
            Distribution::TERNARY,
            error,
            None,
        )
    };
    for (name, instance) in [
        (
            "ml-kem-768",
            Instance::new(768, 3329.into(), psi, psi, Some(768))?,
        ),
        ("n = 2^17, q = 2^3500", largest(3500.0)?),
        ("n = 2^17, q = 2^12", largest(12.0)?),
    ] {
        for search in [Search::Reference, Search::Wide] {
            // The last is beyond the reference search, so that times a refusal.
            report(&format!("{search:?}, {name}"), 9, || {
                Ok(instance.gates(search))
            })?;
        }
    }
    let target = Target::new(
        128.0,
        Measure::Gates(Search::Wide),
        Distribution::TERNARY,
        error,
    )?;
    report("largest q, n = 32768", 3, || target.largest_modulus(32768))
}

/// Prints the median time of `runs` calls.
fn report<T>(name: &str, runs: usize, work: impl Fn() -> Result<T, Error>) -> Result<(), Error> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        black_box(work()?);
        times.push(start.elapsed());
    }
    times.sort_unstable();
    println!("{name:<34}{:>10.2} ms", times[runs / 2].as_secs_f64() * 1e3);
    Ok(())
}
