//! The largest modulus and the least dimension for a level.

use latkex_estimate::Distribution::{self, Gaussian, Sparse};
use latkex_estimate::gates::Search;
use latkex_estimate::sizing::{Measure, Target};
use latkex_estimate::{Attacker, Instance, Model, Modulus};

const ERROR: Distribution = Gaussian { sigma: 3.19 };

#[test]
fn an_answer_reaches_the_level_and_its_neighbour_does_not() {
    for measure in [
        Measure::Gates(Search::Wide),
        Measure::Gates(Search::Reference),
        Measure::CoreSvp(Model::NewHope, Attacker::Quantum),
    ] {
        for secret in [
            Distribution::TERNARY,
            Sparse {
                plus: 96,
                minus: 96,
            },
        ] {
            let target = Target::new(128.0, measure, secret, ERROR).unwrap();
            let reaches = |n, log2_q| {
                let instance = Instance::new(n, Modulus::from_log2(log2_q), secret, ERROR, None);
                measure.bits(&instance.unwrap()).unwrap() >= 128.0
            };
            let log2_q = target.largest_modulus(1024).unwrap().q().log2();
            assert!(
                reaches(1024, log2_q) && !reaches(1024, log2_q + 0.01),
                "{target:?}"
            );
            let n = target
                .least_dimension(Modulus::from_log2(27.0))
                .unwrap()
                .n();
            assert!(reaches(n, 27.0) && !reaches(n - 1, 27.0), "{target:?}");
        }
    }
}

#[test]
fn a_level_that_nothing_reaches_or_everything_does_is_refused() {
    let target = |bits| {
        Target::new(
            bits,
            Measure::Gates(Search::Wide),
            Distribution::TERNARY,
            ERROR,
        )
    };
    for (refusal, cause) in [
        (
            target(256.0).unwrap().largest_modulus(64),
            "not reached by any modulus",
        ),
        (
            target(10.0).unwrap().largest_modulus(1024),
            "below the least cost",
        ),
        (
            target(128.0)
                .unwrap()
                .least_dimension(Modulus::from_log2(9000.0)),
            "by any n up to 131072",
        ),
        (
            target(128.0).unwrap().least_dimension(5.into()),
            "not reached",
        ),
        (target(128.0).unwrap().largest_modulus(0), "n must be"),
    ] {
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(target(f64::NAN).is_err());
}
