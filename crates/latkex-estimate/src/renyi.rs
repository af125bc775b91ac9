//! Rényi divergence from a scheme's noise to the Gaussian, rounded to nearest, that its proof uses.
//!
//! `R_a(P‖Q) = (Σ P(x)^a / Q(x)^(a−1))^(1/(a−1))`. Orders run into the hundreds, so all of it is
//! done in logarithms.

use std::f64::consts::{LN_2, PI, SQRT_2};

use crate::error::{Error, check, invalid};
use crate::noise::{MAX_TABLE_MAGNITUDE, MIN_SIGMA, Noise};

/// A noise distribution set beside a rounded Gaussian.
#[derive(Clone, Debug)]
pub struct Divergence {
    /// `ln P` and `ln(P/Q)` for each magnitude that the noise can take, both signs together.
    terms: Vec<(f64, f64)>,
}

impl Divergence {
    /// From `noise` to the rounded Gaussian of standard deviation `sigma`.
    pub fn new(noise: &Noise, sigma: f64) -> Result<Self, Error> {
        check("sigma", sigma, MIN_SIGMA..=MAX_SIGMA)?;
        check("the noise's sigma", noise.sigma(), 0.0..=MAX_SIGMA)?;
        let terms = (noise.chances().into_iter().enumerate())
            .filter(|&(_, chance)| chance > 0.0)
            .map(|(x, chance)| {
                let ln_p = if x == 0 { chance } else { 2.0 * chance }.ln();
                (ln_p, ln_p - ln_rounded_gaussian(x, sigma))
            })
            .collect();
        Ok(Self { terms })
    }

    /// `log₂ R_a` for one sample at order `a`. Over independent samples it adds up.
    pub fn log2(&self, order: f64) -> Result<f64, Error> {
        check_order(order)?;
        Ok(self.log2_at(order))
    }

    /// What a level of `bits` with the Gaussian proves for the real noise, drawn `draws` times:
    /// Frodo's post-reduction level, the most of `(bits − draws·log₂R_a)·(a − 1)/a` over all `a`.
    pub fn post_reduction(&self, bits: f64, draws: u32) -> f64 {
        // The maximum is flat: steps of 10 % in a − 1 miss it by under 0.05 bit.
        std::iter::successors(Some(MIN_ORDER), |order| Some(1.0 + (order - 1.0) * 1.1))
            .take_while(|&order| order <= MAX_ORDER)
            .map(|order| (bits - f64::from(draws) * self.log2_at(order)) * (order - 1.0) / order)
            .fold(0.0, f64::max)
    }

    fn log2_at(&self, order: f64) -> f64 {
        let terms = || (self.terms.iter()).map(|(ln_p, ln_ratio)| ln_p + (order - 1.0) * ln_ratio);
        let largest = terms().fold(f64::MIN, f64::max);
        let sum: f64 = terms().map(|term| (term - largest).exp()).sum();
        (largest + sum.ln()).max(0.0) / (order - 1.0) / LN_2
    }
}

/// Of all tables that sample from `bits` random bits, the sign included, the one with the least
/// divergence at `order` to the rounded Gaussian of standard deviation `sigma`.
pub fn best_table(sigma: f64, bits: u32, order: f64) -> Result<Noise, Error> {
    check("sigma", sigma, MIN_SIGMA..=MAX_TABLE_SIGMA)?;
    check("bits", bits, 2..=MAX_TABLE_BITS)?;
    check_order(order)?;

    // After the sign bit, 2^(bits−1) outcomes are shared out among the magnitudes. The divergence
    // is a sum of one convex cost for each, so a split that no single move improves is the best.
    let outcomes = 1u32 << (bits - 1);
    let ln_q: Vec<f64> = (0..=MAX_TABLE_MAGNITUDE)
        .map(|x| ln_rounded_gaussian(x, sigma))
        .collect();
    // ln of ((k + 1)^a − k^a) / Q(x)^(a−1), the price of outcome number k + 1 for magnitude x.
    let price = |x: usize, k: u32| {
        let next = f64::from(k) + 1.0;
        let growth = -(order * (-1.0 / next).ln_1p()).exp_m1();
        order * next.ln() + growth.ln() - (order - 1.0) * ln_q[x]
    };
    let mut shares: Vec<u32> = (ln_q.iter())
        .map(|ln_q| (ln_q.exp() * f64::from(outcomes)) as u32)
        .collect();
    loop {
        let (mut cheapest, mut dearest) = ((f64::INFINITY, 0), (f64::NEG_INFINITY, 0));
        for (x, &share) in shares.iter().enumerate() {
            if price(x, share) < cheapest.0 {
                cheapest = (price(x, share), x);
            }
            if share > 0 && price(x, share - 1) > dearest.0 {
                dearest = (price(x, share - 1), x);
            }
        }
        if shares.iter().sum::<u32>() >= outcomes {
            if dearest.0 <= cheapest.0 {
                break;
            }
            shares[dearest.1] -= 1;
        }
        shares[cheapest.1] += 1;
    }
    // Zero is drawn under both signs.
    shares[0] *= 2;
    Noise::table(&shares).map_err(|_| {
        let problem = format!("{sigma} is too small for {bits} bits: the best table draws only 0");
        invalid("sigma", problem)
    })
}

const MIN_ORDER: f64 = 1.01;
const MAX_ORDER: f64 = 1e5;
const MAX_SIGMA: f64 = 1000.0;

/// Keeps the weight of 0 within a `u32`.
const MAX_TABLE_BITS: u32 = 31;

/// With 31 bits a table reaches out to 6.3σ, which must be within [`MAX_TABLE_MAGNITUDE`].
const MAX_TABLE_SIGMA: f64 = 10.0;

fn check_order(order: f64) -> Result<(), Error> {
    check("order", order, MIN_ORDER..=MAX_ORDER)
}

/// ln of the chance that a Gaussian rounds to `x` or `−x`.
fn ln_rounded_gaussian(x: usize, sigma: f64) -> f64 {
    let ln_beyond = |edge: f64| ln_erfc(edge.max(0.0) / (sigma * SQRT_2));
    let (inner, outer) = (ln_beyond(x as f64 - 0.5), ln_beyond(x as f64 + 0.5));
    inner + (-(outer - inner).exp_m1()).ln()
}

fn ln_erfc(x: f64) -> f64 {
    if x < 25.0 {
        return libm::erfc(x).ln();
    }
    // Soon past 25 erfc underflows; its asymptotic series is good to 10⁻⁸ from there.
    let t = 1.0 / (2.0 * x * x);
    -x * x - (x * PI.sqrt()).ln() + (3.0 * t * t - t).ln_1p()
}
