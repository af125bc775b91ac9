//! The classical table of the Homomorphic Encryption Standard (Albrecht et al. 2018).

use latkex_estimate::{Distribution, Instance};

use super::subject::Distributions;

pub(super) const DIMENSIONS: [u32; 6] = [1024, 2048, 4096, 8192, 16384, 32768];

/// The choice that libraries make from it.
pub(super) const DISTRIBUTIONS: Distributions = Distributions {
    secret: Some(Distribution::TERNARY),
    error: Distribution::Gaussian { sigma: SIGMA },
};

/// Its largest modulus at this instance's dimension.
pub(super) fn largest_log2_q(instance: &Instance, bits: f64) -> Option<u32> {
    rows(instance, bits)?.find_map(|(n, log2_q)| (n == instance.n()).then_some(log2_q))
}

/// Its least dimension that allows this instance's modulus.
pub(super) fn least_dimension(instance: &Instance, bits: f64) -> Option<u32> {
    let allows = |log2_q| instance.q().log2() <= f64::from(log2_q);
    rows(instance, bits)?.find_map(|(n, log2_q)| allows(log2_q).then_some(n))
}

/// `8/√2π`, which is quoted as 3.19 or 3.2.
const SIGMA: f64 = 3.19;

/// Each dimension with its largest `log₂ q`, if the table covers these distributions and this level.
fn rows(instance: &Instance, bits: f64) -> Option<impl Iterator<Item = (u32, u32)>> {
    let is_its_error =
        |noise| matches!(noise, Distribution::Gaussian { sigma } if (sigma - SIGMA).abs() < 0.02);
    let table = match (instance.secret(), instance.error()) {
        (Distribution::TERNARY, error) if is_its_error(error) => TERNARY_SECRET,
        (secret, error) if is_its_error(secret) && is_its_error(error) => GAUSSIAN_SECRET,
        _ => return None,
    };
    let (_, moduli) = table.into_iter().find(|&(level, _)| level == bits)?;
    Some(DIMENSIONS.into_iter().zip(moduli))
}

const TERNARY_SECRET: [(f64, [u32; 6]); 3] = [
    (128.0, [27, 54, 109, 218, 438, 881]),
    (192.0, [19, 37, 75, 152, 305, 611]),
    (256.0, [14, 29, 58, 118, 237, 476]),
];

const GAUSSIAN_SECRET: [(f64, [u32; 6]); 3] = [
    (128.0, [29, 56, 111, 220, 440, 883]),
    (192.0, [21, 39, 77, 154, 307, 613]),
    (256.0, [16, 31, 60, 120, 239, 478]),
];
