//! What lattice reduction achieves and costs. Every cost is log₂ of a number of gates.
//!
//! The accounting is that of the Kyber submission (round 3), with the gate counts of Albrecht et
//! al. 2020 for the BDGL sieve, as revised by MATZOV 2022 and fitted by a line in the exponent.

use std::f64::consts::{E, PI};

use super::cost::{NEVER, log2_sum};
use crate::core_svp::ln_root_hermite;

/// No search goes below this block size.
pub(super) const LEAST_BETA: u32 = 40;

/// The wide search ends here, at about 2³⁰⁰⁰⁰⁰ gates, if the lattice has not ended it before.
pub(super) const MOST_BETA: u32 = 1 << 20;

/// `ln δ(β)`, for `β ≥ 40`. After BKZ-β, each Gram-Schmidt vector is `δ²` times the next.
pub(super) fn ln_delta(beta: u32) -> f64 {
    match beta {
        // Measured: the formula is too low here.
        ..=LEAST_BETA => 1.01295_f64.ln(),
        _ => ln_root_hermite(beta.into()),
    }
}

/// `BKZ(β, d)`: LLL, then a progressive sieve for each of `d − β` blocks.
pub(super) fn bkz(beta: u32, d: u32) -> f64 {
    let lll = 3.0 * f64::from(d).log2();
    if beta < LEAST_SIEVE {
        return log2_sum(lll, enumeration(beta.into()));
    }
    log2_sum(lll, blocks(beta, d) + one_block(beta))
}

/// What BKZ-β pays for each block. It rises with `β ≥ 40`, and no attack with that `β` costs less.
pub(super) fn one_block(beta: u32) -> f64 {
    LOG2_C + sieve(f64::from(beta) - free_dimensions(beta))
}

/// log₂ of the number of blocks.
pub(super) fn blocks(beta: u32, d: u32) -> f64 {
    f64::from(d.saturating_sub(beta).max(1)).log2()
}

/// `S(k)`, a progressive sieve in dimension `k`.
pub(super) fn sieve(k: f64) -> f64 {
    LOG2_C + A * k + B
}

/// `k(β, d)`: the dimension of a last sieve that costs about as much as the BKZ before it (Guo and
/// Johansson 2021).
pub(super) fn last_sieve_dimension(beta: u32, d: u32) -> u32 {
    last_sieve_after(beta, d.saturating_sub(beta)).min(if beta < d { d } else { u32::MAX })
}

/// The same after `blocks` blocks, before it is fitted into the lattice. It rises with both.
pub(super) fn last_sieve_after(beta: u32, blocks: u32) -> u32 {
    let sieved = beta - free_dimensions(beta) as u32;
    match blocks {
        0 => sieved,
        _ => sieved + ((LOG2_C + f64::from(blocks).log2()) / A) as u32,
    }
}

/// `ln ρ(β, d)`: how much longer the last sieve's vectors are than BKZ's first.
pub(super) fn ln_rho(beta: u32, d: u32) -> f64 {
    let k = last_sieve_dimension(beta, d);
    (4.0_f64 / 3.0).ln() / 2.0 + f64::from(k - 1) * (ln_delta(k) - ln_delta(beta))
}

/// `T(β, d, N)`: BKZ and the last sieve, repeated until they have given `N` vectors.
pub(super) fn short_vectors(beta: u32, d: u32, log2_wanted: f64) -> f64 {
    if log2_wanted == 0.0 {
        return bkz(beta, d);
    }
    let k = last_sieve_dimension(beta, d);
    repeats(k, log2_wanted) + log2_sum(bkz(beta, d), sieve(k.into()))
}

/// log₂ of `R`, the whole number of sieves in dimension `k` that give so many vectors.
pub(super) fn repeats(k: u32, log2_wanted: f64) -> f64 {
    let log2_list = rounded(0.2075 * f64::from(k), f64::floor);
    match log2_wanted - log2_list {
        ..=0.0 => 0.0,
        ratio @ ..=1000.0 => rounded(ratio, f64::ceil),
        _ => NEVER,
    }
}

/// Rounds a number that is given by its logarithm. From 2⁵³ on, every `f64` is whole already.
fn rounded(log2: f64, round: fn(f64) -> f64) -> f64 {
    if log2 < 53.0 {
        round(log2.exp2()).log2()
    } else {
        log2
    }
}

/// `f(β)`, the dimensions that a sieve gets for free (Ducas 2018), for `β ≥ 20`.
fn free_dimensions(beta: u32) -> f64 {
    let beta = f64::from(beta);
    beta * (4.0_f64 / 3.0).ln() / (beta / (2.0 * PI * E)).ln()
}

/// The fit of Chen and Nguyen 2011 for the nodes of an enumeration, at 100 gates a node.
fn enumeration(beta: f64) -> f64 {
    let nodes = 0.270_188_776_350_190 * beta * beta.ln() - 1.019_205_045_131_841_7 * beta
        + 16.102_531_352_007_65;
    100_f64.log2() + nodes
}

/// Smaller blocks are enumerated. They arise only in the last step of `bdd`.
const LEAST_SIEVE: u32 = 20;

/// A sieve in dimension `k` takes `2^(A·k + B)` gates.
const A: f64 = 0.296_135_003_082_053_65;
const B: f64 = 20.387_885_985_467_914;

/// `C = 1/(1 − 2^−A)`: working up through every smaller dimension costs this factor.
const LOG2_C: f64 = 2.429_975_073_220_278_5;

#[cfg(test)]
mod tests {
    #[test]
    fn the_progressive_overhead_follows_from_the_slope() {
        assert!((super::LOG2_C + (1.0 - (-super::A).exp2()).log2()).abs() < 1e-14);
    }
}
