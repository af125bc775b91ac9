//! `latkex estimate` in the lattice estimator's place: distributions, gates, sizing and sweeps.

mod common;

use common::{Ran, Run, latkex};
use serde_json::{Value, json};

fn run(arguments: &str) -> Ran {
    latkex(["estimate"].into_iter().chain(arguments.split(' '))).run()
}

#[track_caller]
fn text(arguments: &str) -> String {
    run(arguments).ok()
}

#[track_caller]
fn estimate(arguments: &str) -> Value {
    run(&format!("{arguments} --json")).json()
}

const TFHE: &str = "--n 630 --q 2^32 --error gaussian:2^17";

#[test]
fn a_small_secret_counts_in_every_model_and_a_missing_one_is_said() {
    let (assumed, binary) = (estimate(TFHE), estimate(&format!("{TFHE} --secret binary")));
    assert_eq!(
        [&assumed["classical_bits"], &binary["classical_bits"]],
        [311, 97]
    );
    assert_eq!(
        [&assumed["secret_assumed"], &binary["secret_assumed"]],
        [true, false]
    );
    assert_eq!(
        [&assumed["upper_bound"], &binary["upper_bound"]],
        [false, true]
    );
    assert_eq!(
        estimate("--n 630 --q 2^32 --sigma 131072 --secret uniform:0:1"),
        binary
    );
    for model in ["newhope", "frodo", "gates"] {
        let assumed = text(&format!("{TFHE} --samples 1260 --model {model}"));
        assert!(
            assumed.contains("a secret as wide as the error")
                && !assumed.contains("hybrid attacks"),
            "{assumed}"
        );
        let binary = text(&format!("{TFHE} --model {model} --secret binary"));
        assert!(
            binary.contains("Upper bound")
                && binary.contains("disputed")
                && !binary.contains("Assumed"),
            "{binary}"
        );
    }
    let frodo = estimate(&format!(
        "{TFHE} --model frodo --secret binary --samples unlimited"
    ));
    assert_eq!(frodo["classical_bits"], 105);
}

#[test]
fn gates_are_the_lattice_estimators() {
    let report = estimate(&format!(
        "{TFHE} --secret binary --model gates --search reference"
    ));
    for (attack, log2_rop, beta) in [
        ("usvp", 124.5, 335),
        ("bdd", 121.7, 322),
        ("dual", 128.5, 346),
        ("dual_hybrid", 118.3, 308),
    ] {
        let cost = &report["attacks"][attack];
        assert!(
            (cost["log2_rop"].as_f64().unwrap() - log2_rop).abs() <= 0.05,
            "{cost}"
        );
        assert!(cost["beta"] == beta && cost["d"].is_u64(), "{cost}");
    }
    assert_eq!(
        json!([
            report["cheapest"],
            report["gate_bits"],
            report["other_search"]
        ]),
        json!(["dual_hybrid", 118, null])
    );
}

#[test]
fn searches_that_differ_by_over_a_bit_are_both_shown() {
    let newhope = "--n 1024 --q 12289 --binomial 16 --samples 1024 --model gates";
    for search in ["", " --search reference"] {
        let report = text(&format!("{newhope}{search}"));
        assert!(
            report.contains("293.2") && report.contains("307.6"),
            "{report}"
        );
    }
    let report = estimate(newhope);
    assert_eq!(
        [&report["search"], &report["other_search"]["search"]],
        ["wide", "reference"]
    );
}

#[test]
fn a_scheme_has_one_gate_count_on_both_scales() {
    for name in ["ml-kem-768", "peikert-192", "x25519"] {
        let gates = estimate(&format!("{name} --model gates"));
        assert_eq!(gates["gate_bits"], estimate(name)["gate_bits"], "{name}");
        assert_eq!(gates["gate_bits"].is_null(), name == "x25519");
    }
    assert_eq!(estimate("ml-kem-768")["gate_bits"], 195);
}

#[test]
fn a_large_modulus_is_the_same_in_full() {
    let mut digits = vec![1];
    for _ in 0..1761 {
        let mut carry = 0;
        for digit in &mut digits {
            (carry, *digit) = ((2 * *digit + carry) / 10, (2 * *digit + carry) % 10);
        }
        digits.extend((carry > 0).then_some(carry));
    }
    let in_full: String = digits.iter().rev().map(u32::to_string).collect();
    for model in ["newhope", "gates"] {
        let with = |q: &str| {
            estimate(&format!(
                "--n 2^16 --q {q} --secret ternary --sigma 3.19 --model {model}"
            ))
        };
        let report = with("2^1761");
        assert_eq!(with(&in_full), report);
        assert_eq!(report["parts"][0]["log2_q"], 1761.0);
    }
}

#[test]
fn the_largest_modulus_stands_beside_the_standards() {
    let rows = estimate("max-q --n 1024 4096 5000 --search reference");
    let figures = |field: &str| -> Vec<_> { (0..3).map(|row| rows[row][field].as_f64()).collect() };
    assert_eq!(figures("standard_log2_q"), [Some(27.0), Some(109.0), None]);
    let log2_q = figures("log2_q")[1].unwrap();
    assert_eq!(log2_q.floor(), 106.0);
    // The answer can be typed back.
    let again = |log2_q: f64| {
        let instance = format!("--n 4096 --q 2^{log2_q} --secret ternary --sigma 3.19");
        estimate(&format!("{instance} --search reference"))["gate_bits"].clone()
    };
    assert_eq!([again(log2_q), again(log2_q + 0.01)], [128, 127]);

    let gaussian = text("max-q --n 2048 --sigma 3.2 --security 192 --model newhope --csv");
    assert!(
        gaussian.starts_with("n,log2_q,bits,standard_log2_q")
            && gaussian.contains(",39,false,true"),
        "{gaussian}"
    );
}

#[test]
fn the_least_dimension_stands_beside_the_standards() {
    let row = &estimate("min-n --q 2^27")[0];
    assert!((1025..1060).contains(&row["n"].as_u64().unwrap()), "{row}");
    assert_eq!(row["standard_n"], 1024);
    assert!(estimate("min-n --q 2^27 --secret binary")[0]["standard_n"].is_null());
}

#[test]
fn a_sweep_rates_each_point_and_draws_them() {
    let folder = tempfile::tempdir().unwrap();
    let image = folder.path().join("sweep.svg");
    let sweep = "sweep --n 512..1024 --q 3329 --binomial 2 --points 3";
    let mut command = latkex(["estimate"].into_iter().chain(sweep.split(' ')));
    let points = command.args(["--json", "--plot"]).arg(&image).run().json();
    assert_eq!(
        points[1],
        estimate("--n 768 --q 3329 --binomial 2 --model gates")
    );
    let svg = std::fs::read_to_string(image).unwrap();
    assert!(svg.starts_with("<svg") && svg.contains("dual_hybrid") && svg.contains("disputed"));
    assert_eq!(svg.matches("<circle").count(), 3 * 4);

    // No attack works at the first point, which does not end the sweep.
    let bars = text("sweep --n 512 --q 2^2..2^32 --sigma 3 --model newhope --points 4");
    let lengths: Vec<_> = bars
        .lines()
        .map(|line| line.matches('#').count())
        .filter(|&length| length > 0)
        .collect();
    assert!(
        bars.contains("no attack works") && lengths.len() == 3,
        "{bars}"
    );
    assert!(lengths.is_sorted_by(|a, b| a > b), "{bars}");
}

#[test]
fn bad_input_is_a_usage_error_that_names_it() {
    let small = "--n 512 --q 12289";
    for (arguments, cause) in [
        (format!("{small} --secret ternary"), "the noise is missing"),
        (format!("{small} --error normal:3"), "gaussian:SIGMA"),
        (
            format!("{small} --error binary --sigma 3"),
            "cannot be used with",
        ),
        (
            format!("{small} --sigma 3 --secret sparse:400:400"),
            "more non-zero entries",
        ),
        (
            format!("{small} --sigma 3 --secret uniform:1:-1"),
            "least value first",
        ),
        (format!("{small} --sigma 3 --samples many"), "unlimited"),
        (
            format!("{small} --sigma 9000 --model gates"),
            "sigma 9000 is too large",
        ),
        (
            format!("{small} --sigma 3 --model frodo --search wide"),
            "--model gates",
        ),
        (
            format!("{small} --sigma 3 --secret binary --decoding rounding"),
            "leave out --secret",
        ),
        (
            format!("{small} --error binary --decoding rounding"),
            "not binary",
        ),
        (
            "--n 8192 --q 12289 --sigma 3 --search reference".into(),
            "the wide search",
        ),
        ("--n 2^8.5 --q 12289 --sigma 3".into(), "whole number"),
        ("newhope --secret binary".into(), "cannot be used with"),
        ("max-q --n 64 --security 256".into(), "not reached"),
        ("min-n --q 2^27 --security 0".into(), "security must be"),
        (format!("sweep {small} --sigma 3"), "FROM..TO"),
        ("sweep --n 0..100 --q 12289 --sigma 3".into(), "n must be"),
        ("sweep --n 100..200 --q 17 --sigma 30".into(), "too large"),
    ] {
        assert_eq!(run(&arguments).fails(2, cause).stdout(), "", "{arguments}");
    }
}
