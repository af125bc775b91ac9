//! Inputs outside the methods are refused by name.

use std::fmt::Debug;

use latkex_estimate::Decoding::{Compressed, CrossRounding, Groups, Rounding, Signal};
use latkex_estimate::renyi::{Divergence, best_table};
use latkex_estimate::search::Goal;
use latkex_estimate::{Attacker, Error, Exchange, Lwe, Model, wilson_interval};

use crate::*;

const NOT_POSITIVE: [f64; 5] = [0.0, -1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

#[track_caller]
fn refuses<T: Debug>(name: &str, result: Result<T, Error>) {
    let error = result.unwrap_err();
    assert!(
        matches!(error, Error::Invalid { parameter, .. } if parameter == name),
        "{error}"
    );
    assert!(error.to_string().starts_with(name), "{error}");
}

#[test]
fn attack_inputs() {
    for bad in NOT_POSITIVE {
        refuses("q", Lwe::new(512, bad, 3.0, 1024));
        refuses("sigma", Lwe::new(512, 12289.0, bad, 1024));
    }
    for n in [0, 32769, u32::MAX] {
        refuses("n", Lwe::new(n, 12289.0, 3.0, 1024));
    }
    for samples in [0, u32::MAX] {
        refuses("samples", Lwe::new(512, 12289.0, 3.0, samples));
    }
    refuses("n", Lwe::new(16, 12289.0, 3.0, 32));
    refuses("q", Lwe::new(512, 1.0, 3.0, 1024));
    refuses(
        "sigma",
        Lwe::new(512, 12289.0, 5000.0, 1024)
            .unwrap()
            .attacks(Model::NewHope),
    );
}

#[test]
fn a_refusal_gives_the_range_and_the_value() {
    let error = Lwe::new(40_000, 12289.0, 3.0, 1024).unwrap_err();
    assert_eq!(error.to_string(), "n must be from 1 to 32768, not 40000");
    let error = Noise::gaussian(1e300).unwrap_err();
    assert_eq!(
        error.to_string(),
        "sigma must be from 0.1 to 1000000000000, not 1e300"
    );
}

#[test]
fn noise_inputs() {
    for bad in NOT_POSITIVE {
        refuses("sigma", Noise::gaussian(bad));
        refuses("sigma", best_table(bad, 12, 100.0));
        refuses("order", best_table(1.0, 12, bad));
        refuses("sigma", Divergence::new(&binomial(2), bad));
        refuses(
            "order",
            Divergence::new(&binomial(2), 1.0).unwrap().log2(bad),
        );
    }
    refuses("binomial", Noise::binomial(0));
    refuses("binomial", Noise::binomial(u32::MAX));
    refuses("table", Noise::table(&[]));
    refuses("table", Noise::table(&[8, 0]));
    refuses("table length", Noise::table(&[1; 66]));
    refuses("bits", best_table(1.0, 1, 100.0));
    refuses("bits", best_table(1.0, 32, 100.0));
    refuses("sigma", best_table(0.1, 8, 100.0));
    refuses("the noise's sigma", Divergence::new(&gaussian(1e12), 1.0));
}

#[test]
fn exchange_inputs() {
    let exchange = |n, q, decoding| Exchange::new(n, q, binomial(2), decoding, 64);
    refuses("n", exchange(0, 12289, Signal));
    refuses("n", exchange(510, 12289, Groups { size: 4 }));
    refuses("q", exchange(512, 0, Signal));
    refuses("q", exchange(512, 4096, Signal));
    refuses(
        "q",
        exchange(
            512,
            1 << 20,
            Compressed {
                u_bits: 10,
                v_bits: 4,
            },
        ),
    );
    refuses("group size", exchange(512, 12289, Groups { size: 0 }));
    refuses(
        "bits per position",
        exchange(512, 4096, CrossRounding { bits: 11 }),
    );
    refuses(
        "bits per position",
        exchange(512, 4096, Rounding { bits: 0 }),
    );
    refuses(
        "bits kept of u",
        exchange(
            512,
            3329,
            Compressed {
                u_bits: 13,
                v_bits: 4,
            },
        ),
    );
    refuses(
        "bits kept of v",
        exchange(
            512,
            3329,
            Compressed {
                u_bits: 10,
                v_bits: 0,
            },
        ),
    );
    refuses(
        "positions",
        Exchange::new(512, 12289, binomial(2), Signal, 0),
    );
}

#[test]
fn goal_and_interval_inputs() {
    for bad in NOT_POSITIVE {
        refuses("security", Goal::new(Attacker::Quantum, bad, -40.0, 256));
        refuses(
            "log2 of the failure bound",
            Goal::new(Attacker::Quantum, 128.0, -bad, 256),
        );
    }
    refuses("key bits", Goal::new(Attacker::Quantum, 128.0, -40.0, 0));
    refuses("trials", wilson_interval(0, 0));
    refuses("events", wilson_interval(2, 1));
}
