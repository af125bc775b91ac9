//! The two samplers that need no table, only coins of bias `exp(−m/2σ²)`.

use core::f64::consts::LN_2;

use super::{Coins, Density, Sigma, VartimeSampler, signed_vartime};

/// Draws uniformly up to the bound, and keeps `x` with probability `ρ(x)`: one draw in ten.
pub struct Rejection(Density);

impl Rejection {
    /// The sampler for `sigma`.
    pub const fn new(sigma: Sigma) -> Self {
        Self(Density::new(sigma))
    }
}

impl VartimeSampler for Rejection {
    fn sample_vartime(&self, coins: &mut Coins) -> i32 {
        let bound = self.0.sigma.bound();
        loop {
            let x = coins.below_vartime(2 * bound + 1) as i32 - bound as i32;
            if self
                .0
                .exp_coin_vartime(u64::from(x.unsigned_abs()).pow(2), coins)
            {
                return x;
            }
        }
    }
}

/// The sampler of Ducas, Durmus, Lepoint and Lyubashevsky: `kx + y`, for `x` of weight `2^(−x²)`
/// and a uniform `y < k`.
///
/// Theirs needs `σ = k/√(2 ln 2)`. Here `x²` more coins make up for rounding `k`, so any `σ` works.
pub struct Bernoulli {
    density: Density,
    k: u32,
    /// `2ρ(k)`, which would be 1 if `k` were not rounded up.
    correction: u128,
}

impl Bernoulli {
    /// The sampler for `sigma`.
    pub fn new(sigma: Sigma) -> Self {
        let density = Density::new(sigma);
        let k = libm::ceil(sigma.value() * libm::sqrt(2.0 * LN_2)) as u32;
        Self {
            correction: 2 * density.rho_vartime(k),
            density,
            k,
        }
    }
}

impl VartimeSampler for Bernoulli {
    fn sample_vartime(&self, coins: &mut Coins) -> i32 {
        loop {
            let Some(x) = binary_gaussian_vartime(coins) else {
                continue;
            };
            let y = coins.below_vartime(self.k);
            let z = self.k * x + y;
            if z <= self.density.sigma.bound()
                && self
                    .density
                    .exp_coin_vartime(u64::from(y) * u64::from(z + self.k * x), coins)
                && (0..x * x).all(|_| coins.biased_vartime(self.correction))
                && let Some(sample) = signed_vartime(z, coins.bit())
            {
                return sample;
            }
        }
    }
}

/// Gives `x` with probability `2^(−x² − 1)`, or nothing. Past 12, `kx` is beyond the bound.
pub(super) fn binary_gaussian_vartime(coins: &mut Coins) -> Option<u32> {
    if !coins.bit() {
        return Some(0);
    }
    for x in 1..=12 {
        match coins.bits(2 * x - 1) {
            0 => return Some(x),
            1 => {}
            _ => break,
        }
    }
    None
}
