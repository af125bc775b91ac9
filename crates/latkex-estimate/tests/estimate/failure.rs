//! Failure probabilities of the published parameter sets, and a sweep.

use latkex_estimate::Decoding::{Compressed, CrossRounding, Groups, Rounding, Signal};
use latkex_estimate::{Attacker, Decoding, Exchange, Failure, Model, Noise, wilson_interval};

use crate::*;

fn ring(n: u32, q: u64, noise: Noise, decoding: Decoding) -> Exchange {
    Exchange::new(n, q, noise, decoding, n).unwrap()
}

fn matrix(n: u32, log2_q: u32, weights: &[u32], decoding: Decoding) -> Exchange {
    Exchange::new(n, 1 << log2_q, table(weights), decoding, 64).unwrap()
}

pub(crate) fn ml_kem(rank: u32, eta1: u32, u_bits: u32, v_bits: u32) -> Exchange {
    let decoding = Compressed { u_bits, v_bits };
    let exchange = Exchange::new(256 * rank, 3329, binomial(eta1), decoding, 256);
    exchange.unwrap().with_responder_noise(binomial(2))
}

fn newhope(n: u32, k: u32, size: u32) -> Exchange {
    ring(n, 12289, binomial(k), Groups { size })
}

#[test]
fn every_set_that_can_fail() {
    #[rustfmt::skip]
    let sets = [
        ("ding12-p14", ring(1024, 12289, binomial(16), Signal), -10.7),
        ("jarjar", newhope(512, 24, 2), -50.3),
        ("jarjar-cca", newhope(512, 24, 4), -97.2),
        ("newhope", newhope(1024, 16, 4), -112.2),
        ("frodo16-challenge", matrix(352, 11, D1, CrossRounding { bits: 1 }), -41.8),
        ("frodo16-classical", matrix(592, 12, D2, CrossRounding { bits: 2 }), -37.2),
        // Table 2 of Bos et al. prints −36.5.
        ("frodo16-recommended", matrix(752, 15, D3, CrossRounding { bits: 4 }), -40.9),
        ("frodo16-paranoid", matrix(864, 15, D4, CrossRounding { bits: 4 }), -35.8),
        ("frodo16-paranoid", matrix(864, 15, D4_PROGRAM, CrossRounding { bits: 4 }), -35.8),
        ("ml-kem-512", ml_kem(2, 3, 10, 4), -139.1),
        ("ml-kem-768", ml_kem(3, 2, 10, 4), -165.2),
        ("ml-kem-1024", ml_kem(4, 2, 11, 5), -175.2),
        ("frodokem-640", matrix(640, 15, FRODOKEM_640, Rounding { bits: 2 }), -138.8),
        ("frodokem-976", matrix(976, 16, FRODOKEM_976, Rounding { bits: 3 }), -199.6),
        ("frodokem-1344", matrix(1344, 16, FRODOKEM_1344, Rounding { bits: 4 }), -252.6),
    ];
    for (name, exchange, expected) in sets {
        let failure = exchange.failure();
        assert!(matches!(failure, Failure::About(_)), "{name}: {failure:?}");
        assert_near(name, failure.log2(), expected, 0.1);
    }
}

#[test]
fn ding12_p14_fails_once_in_1680() {
    let failure = ring(1024, 12289, binomial(16), Signal).failure();
    assert_near("rate", failure.log2().exp2(), 5.96e-4, 0.01e-4);
}

#[test]
fn zzdsd() {
    #[rustfmt::skip]
    let sets = [
        ("zzdsd2-100", 1024, 14186338877441, 62914.56, 62914.56, -70.4),
        ("zzdsd2-210", 2048, 1125899906949121, 425396.146, 425396.146, -105.8),
        ("zzdsd1-81", 512, 255111169, 3.2, 31457.28, -69.9),
        ("zzdsd1-160", 1024, 721563649, 3.2, 62914.56, -70.4),
    ];
    for (name, n, q, one, other, expected) in sets {
        for (ours, theirs) in [(one, other), (other, one)] {
            let exchange =
                ring(n, q, gaussian(ours), Signal).with_responder_noise(gaussian(theirs));
            assert_near(name, exchange.failure().log2(), expected, 0.2);
        }
    }
}

#[test]
fn reconstructions_of_zhang_et_al() {
    let sigma = 3.397;
    #[rustfmt::skip]
    let sets = [
        (2, 1024, 12.0, 44.03, 51), (2, 1024, 24.0, 46.03, 47),
        (2, 2048, 12.0, 46.53, 129), (2, 2048, 36.0, 49.70, 117),
        (1, 1024, 12.0, 29.69, 97), (1, 1024, 36.0, 31.27, 90),
        (1, 2048, 12.0, 31.19, 226), (1, 2048, 36.0, 32.77, 212),
    ];
    for (passes, n, tau, log2_q, classical) in sets {
        let wide = tau * sigma * sigma * f64::from(n) / 2.0;
        let q = 112.0 * wide * if passes == 2 { wide } else { sigma } * f64::from(n).sqrt();
        assert_near("log2 q", q.log2(), log2_q, 0.005);
        let found = attacks::attacks(Model::NewHope, n, q as u64, sigma, 2 * n);
        assert_eq!(found.bits(Attacker::Classical) as u32, classical);
    }
}

#[test]
fn never_is_a_proof() {
    #[rustfmt::skip]
    let sets = [
        ("dxl-76", 512, 536881153, 3.19, Signal),
        ("dxl-150", 1024, 2147493889, 3.19, Signal),
        ("ding12-p30", 1024, 1073479681, 3.192, Signal),
        ("bcns-91", 512, 46565383, 3.19, CrossRounding { bits: 1 }),
        ("bcns-180", 1024, 131964963, 3.19, CrossRounding { bits: 1 }),
        ("bcns15", 1024, (1 << 32) - 1, 3.192, CrossRounding { bits: 1 }),
        ("lpr-100", 512, 12865537, 3.19, Rounding { bits: 1 }),
        ("lpr-192", 1024, 52457473, 3.19, Rounding { bits: 1 }),
    ];
    for (name, n, q, sigma, decoding) in sets {
        let failure = ring(n, q, gaussian(sigma), decoding).failure();
        assert_eq!(failure, Failure::Never, "{name}");
    }
}

#[test]
fn the_tightest_proof_ends_at_noise_56() {
    let lpr_100 = |k| ring(512, 12865537, binomial(k), Rounding { bits: 1 }).failure();
    assert_eq!(lpr_100(56), Failure::Never);
    let remote = lpr_100(57).log2();
    assert!(remote.is_finite() && remote < -1000.0, "{remote}");
}

#[test]
fn upper_bounds_for_the_newhope_family() {
    for (name, exchange, expected) in [
        ("newhope", newhope(1024, 16, 4), -104.1),
        ("jarjar-cca", newhope(512, 24, 4), -89.3),
        ("jarjar", newhope(512, 24, 2), -44.8),
    ] {
        assert_near(name, exchange.failure_bound().log2(), expected, 0.1);
    }
}

/// Lemma D.3 and Corollary D.4 of Alkim et al., with their constants.
#[test]
fn newhopes_own_bound_holds_and_is_loose() {
    let psi = convolution::binomial_law(16);
    let mut moment = 0.0;
    for (a, pa) in psi.iter() {
        for (b, pb) in psi.iter() {
            for (c, pc) in psi.iter() {
                for (d, pd) in psi.iter() {
                    let product = [a - b - c - d, a + b - c - d, a + b + c - d, a + b + c + d];
                    let norm: i64 = product.iter().map(|x| x * x).sum();
                    moment += pa * pb * pc * pd * (0.0055 * norm as f64).exp();
                }
            }
        }
    }
    let per_face = moment.log2() * 512.0 - (0.0055 * 102_500.0) * std::f64::consts::LOG2_E;
    assert_near("per face", per_face, -68.56, 0.01);
    let in_all = (16.0 * per_face.exp2() + 4096.0 * (-10.1f64 * 10.1 / 2.0).exp()).log2();
    assert_near("in all", in_all, -61.4, 0.05);
    assert!(newhope(1024, 16, 4).failure_bound().log2() < in_all - 40.0);
}

#[test]
fn composites_add_their_parts() {
    let (jarjar, jarjar_cca) = (newhope(512, 24, 2).failure(), newhope(512, 24, 4).failure());
    assert_near(
        "fsxy-106",
        jarjar.or(jarjar_cca).or(jarjar_cca).log2(),
        -50.3,
        0.1,
    );
    let one = newhope(1024, 16, 4).failure();
    assert_near("fsxy-229", one.or(one).or(one).log2(), -110.6, 0.1);
    assert_eq!(one.or(Failure::Never), one);
    assert_eq!(
        Failure::About(-3.0).or(Failure::AtMost(-3.0)),
        Failure::AtMost(-2.0)
    );
    assert_eq!(
        Failure::About(-0.5).or(Failure::About(-0.5)),
        Failure::AtMost(0.0)
    );
}

#[test]
fn tabulated_and_continuous_gaussians_meet() {
    // The last σ that is tabulated, and the first that is not.
    let edge = 64.0 / 13.0;
    for (q, decoding) in [
        (65537, Signal),
        (20481, Groups { size: 2 }),
        (18433, Groups { size: 4 }),
    ] {
        let [below, above] = [edge - 1e-9, edge + 1e-9]
            .map(|sigma| ring(256, q, gaussian(sigma), decoding).failure().log2());
        assert!(below < -20.0, "{decoding:?}: {below}");
        assert_near("at the edge", above, below, 0.001);
    }
}

#[test]
fn a_sweep_is_finite_and_never_rises_with_q() {
    let noises = [
        gaussian(0.1),
        binomial(1),
        binomial(6),
        table(D1),
        table(&[1, 0, 0, 5]),
    ];
    let wide = [gaussian(5.0), gaussian(1e4), gaussian(1e12), binomial(256)];
    let decodings = [
        Signal,
        CrossRounding { bits: 1 },
        Rounding { bits: 3 },
        Groups { size: 2 },
        Groups { size: 4 },
    ];
    let mut resolved = 0;
    for noise in noises.iter().chain(&wide) {
        for decoding in decodings {
            for n in [16, 512, 32768] {
                let mut last = 0.0;
                for log2_q in (5..20).chain((20..64).step_by(6)) {
                    let exchange = ring(n, (1 << log2_q) + 1, noise.clone(), decoding);
                    let failure = exchange.failure();
                    let log2 = failure.log2();
                    assert!(
                        log2.is_finite() || failure == Failure::Never,
                        "{exchange:?}"
                    );
                    assert!(log2 <= last, "{exchange:?}: {log2} after {last}");
                    match failure {
                        Failure::About(_) => resolved += 1,
                        _ => assert!(log2 == 0.0 || log2 < -100.0, "{exchange:?}: {failure:?}"),
                    }
                    last = log2;
                }
            }
        }
    }
    assert!(resolved > 300, "{resolved}");
}

#[test]
fn wilson_intervals() {
    // The roots of (k/n − p)² = z²·p(1 − p)/n.
    for (events, trials, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611)] {
        let interval = wilson_interval(events, trials).unwrap();
        assert_near("low", *interval.start(), low, 1e-4);
        assert_near("high", *interval.end(), high, 1e-4);
    }
    assert!(wilson_interval(0, 1000).unwrap().contains(&0.0));
    assert_near("all", *wilson_interval(7, 7).unwrap().end(), 1.0, 1e-12);
}
