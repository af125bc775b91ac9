//! The published figures, independent recomputations, and the edges of the input range.

mod attacks;
mod convolution;
mod failure;
mod gates;
mod instances;
mod refusals;
mod renyi;
mod search;
mod sizing;

use latkex_estimate::Noise;

/// Frodo's noise tables, as Table 1 of Bos et al. prints them.
const D1: &[u32] = &[88, 61, 20, 3];
const D2: &[u32] = &[1570, 990, 248, 24, 1];
const D3: &[u32] = &[1206, 919, 406, 104, 15, 1];
const D4: &[u32] = &[19304, 14701, 6490, 1659, 245, 20, 1];
/// D4 as their program has it.
const D4_PROGRAM: &[u32] = &[19304, 14700, 6490, 1659, 245, 21, 1];

const FRODOKEM_640: &[u32] = &[
    9288, 8720, 7216, 5264, 3384, 1918, 958, 422, 164, 56, 17, 4, 1,
];
const FRODOKEM_976: &[u32] = &[11278, 10277, 7774, 4882, 2545, 1101, 396, 118, 29, 6, 1];
const FRODOKEM_1344: &[u32] = &[18286, 14320, 6876, 2023, 364, 40, 2];

fn gaussian(sigma: f64) -> Noise {
    Noise::gaussian(sigma).unwrap()
}

fn binomial(k: u32) -> Noise {
    Noise::binomial(k).unwrap()
}

fn table(weights: &[u32]) -> Noise {
    Noise::table(weights).unwrap()
}

#[track_caller]
fn assert_near(name: &str, computed: f64, expected: f64, tolerance: f64) {
    assert!(
        (computed - expected).abs() <= tolerance,
        "{name}: computed {computed}, expected {expected} ± {tolerance}"
    );
}

fn is_prime(q: u64) -> bool {
    (2..=q.isqrt()).all(|divisor| !q.is_multiple_of(divisor))
}
