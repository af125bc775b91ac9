//! Rényi divergences, post-reduction levels and the search for tables.

use latkex_estimate::Attacker::{Classical, Plausible, Quantum};
use latkex_estimate::Model;
use latkex_estimate::renyi::{Divergence, best_table};

use crate::*;

fn divergence(noise: &Noise, variance: f64, order: f64) -> f64 {
    let divergence = Divergence::new(noise, variance.sqrt()).unwrap();
    divergence.log2(order).unwrap().exp2()
}

#[test]
fn published_divergences() {
    for (name, noise, variance, order, expected) in [
        ("psi16", binomial(16), 8.0, 9.0, 1.000636),
        ("D1", table(D1), 1.25, 20.0, 1.002082),
        ("D2", table(D2), 1.0, 5.0, 1.000024),
        ("D3", table(D3), 1.75, 100.0, 1.000301),
        ("D4", table(D4), 1.75, 500.0, 1.000028),
        (
            "D4 of the program",
            table(D4_PROGRAM),
            1.75,
            500.0,
            1.000015,
        ),
    ] {
        assert_near(name, divergence(&noise, variance, order), expected, 1e-6);
    }
    let newhope = divergence(&binomial(16), 8.0, 9.0).powi(5120);
    assert_near("5120 samples", newhope, 25.9, 0.05);
}

#[test]
fn a_gaussian_far_too_narrow_gives_a_finite_divergence() {
    // The value 64 alone gives about ln(P/Q) = 63.5²/2σ², since erfc(x) ≈ exp(−x²).
    let mut weights = [0; 65];
    weights[64] = 1;
    let log2 = Divergence::new(&table(&weights), 0.1)
        .unwrap()
        .log2(2.0)
        .unwrap();
    assert_near("ln R", log2 * std::f64::consts::LN_2, 201_612.5, 10.0);
}

#[test]
fn post_reduction_levels() {
    #[rustfmt::skip]
    let sets = [
        ("classical", 592, 12, 1.0f64, D2, [[132, 120, 95], [130, 119, 94]]),
        ("recommended", 752, 15, 1.75, D3, [[145, 132, 104], [144, 131, 103]]),
        ("paranoid", 864, 15, 1.75, D4, [[178, 162, 128], [176, 161, 127]]),
    ];
    for (name, n, log2_q, variance, weights, expected) in sets {
        let found = attacks::attacks(Model::Frodo, n, 1 << log2_q, variance.sqrt(), n + 8);
        let divergence = Divergence::new(&table(weights), variance.sqrt()).unwrap();
        for (attack, levels) in [found.primal(), found.dual()].into_iter().zip(expected) {
            for (attacker, level) in [Classical, Quantum, Plausible].into_iter().zip(levels) {
                let computed = divergence.post_reduction(attack.bits(attacker), 16 * n + 64);
                assert_near(name, computed.floor(), f64::from(level), 1.0);
            }
        }
    }
}

#[test]
fn the_search_finds_frodos_tables() {
    for (expected, variance, bits, order) in [
        (D1, 1.25f64, 8, 20.0),
        (D2, 1.0, 12, 5.0),
        (D3, 1.75, 12, 100.0),
        (D4_PROGRAM, 1.75, 16, 500.0),
    ] {
        let found = best_table(variance.sqrt(), bits, order).unwrap();
        assert_eq!(found.weights(), Some(expected));
    }
}

#[test]
fn no_table_beats_the_best() {
    for (variance, order) in [(0.5f64, 2.0), (1.0, 30.0), (2.0, 1.5), (2.0, 1000.0)] {
        // Every way to share the 16 outcomes of a 5-bit table among ±1, …, ±5 and 0.
        let least = (1..17u32.pow(5))
            .map(|index| [0, 1, 2, 3, 4].map(|digit| index / 17u32.pow(digit) % 17))
            .filter_map(|[a, b, c, d, e]| {
                let zero = 16u32.checked_sub(a + b + c + d + e)?;
                Some(divergence(
                    &table(&[2 * zero, a, b, c, d, e]),
                    variance,
                    order,
                ))
            })
            .fold(f64::INFINITY, f64::min);
        let found = best_table(variance.sqrt(), 5, order).unwrap();
        assert_near("least", divergence(&found, variance, order), least, 1e-12);
    }
}

#[test]
fn every_budget_is_spent_exactly() {
    for sigma in [1.0, 2.8, 10.0] {
        for order in [1.01, 200.0, 1e5] {
            let mut last = f64::INFINITY;
            for bits in 2..=31 {
                let found = best_table(sigma, bits, order).unwrap();
                let weights = found.weights().unwrap();
                assert_eq!(weights[0] + 2 * weights[1..].iter().sum::<u32>(), 1 << bits);
                let divergence = divergence(&found, sigma * sigma, order);
                assert!(divergence <= last + 1e-12, "{sigma}, {bits}, {order}");
                last = divergence;
            }
        }
    }
}
