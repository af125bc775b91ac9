//! `exp(−m/2σ²)` in fixed point, and coins of that bias.

use super::{Coins, Sigma};

/// Probabilities count units of 2⁻¹²⁷.
pub(super) const ONE: u128 = 1 << 127;

/// The function `m ↦ exp(−m/2σ²)`, to within 2⁻¹¹⁸.
#[derive(Clone)]
pub struct Density {
    pub(super) sigma: Sigma,
    /// Its values at the powers of two.
    powers: [u128; 64],
}

impl Density {
    /// The function for `sigma`.
    pub const fn new(sigma: Sigma) -> Self {
        // 1/2σ² is 500,000 over the square of the thousandths.
        let (mut numerator, denominator) = (500_000, (sigma.0 as u128).pow(2));
        let (mut powers, mut i) = ([0; 64], 0);
        while i < 64 {
            // Squaring doubles the error of a value near 1, so those take the series.
            powers[i] = if numerator < denominator {
                exp_negative(ratio(numerator, denominator))
            } else {
                multiply(powers[i - 1], powers[i - 1])
            };
            (numerator, i) = (2 * numerator, i + 1);
        }
        Self { sigma, powers }
    }

    /// True with probability `exp(−m/2σ²)`: one coin for each bit of `m`, the least likely first.
    #[inline]
    pub fn exp_coin_vartime(&self, mut m: u64, coins: &mut Coins) -> bool {
        while let Some(bit) = m.checked_ilog2() {
            if !coins.biased_vartime(self.powers[bit as usize]) {
                return false;
            }
            m ^= 1 << bit;
        }
        true
    }

    /// True with probability `1 / cosh(m/2σ²)`.
    pub fn cosh_coin_vartime(&self, m: u64, coins: &mut Coins) -> bool {
        loop {
            if self.exp_coin_vartime(m, coins) {
                return true;
            }
            if !coins.bit() && !self.exp_coin_vartime(m, coins) {
                return false;
            }
        }
    }

    /// `ρ(x)`
    pub(super) const fn rho_vartime(&self, x: u32) -> u128 {
        let (mut square, mut value) = ((x as u64).pow(2), ONE);
        while square != 0 {
            value = multiply(value, self.powers[square.trailing_zeros() as usize]);
            square &= square - 1;
        }
        value
    }

    /// Writes the probability of each magnitude from 0 to the bound. They sum to just under 1.
    pub(super) const fn tabulate(&self, chances: &mut [u128]) {
        // Scaled so that the total lies between ½ and 1.
        let shift = (self.sigma.mass() as u64).ilog2() + 1;
        let (mut total, mut x) = (0, 0);
        while x < chances.len() {
            chances[x] = self.rho_vartime(x as u32) >> (shift - (x > 0) as u32);
            (total, x) = (total + chances[x], x + 1);
        }
        let scale = ratio(ONE, total);
        while x > 0 {
            x -= 1;
            chances[x] = multiply(chances[x], scale);
        }
    }
}

/// The product of two fixed-point numbers, rounded down. It must be below 2.
pub(super) const fn multiply(a: u128, b: u128) -> u128 {
    const LOW: u128 = u64::MAX as u128;
    let (a1, a0, b1, b0) = (a >> 64, a & LOW, b >> 64, b & LOW);
    let first = a1 * b0 + ((a0 * b0) >> 64);
    let second = a0 * b1 + (first & LOW);
    (a1 * b1 + (first >> 64) + (second >> 64)) << 1 | (second & LOW) >> 63
}

/// `numerator / denominator` in fixed point, rounded down. It must be below 2.
pub(super) const fn ratio(numerator: u128, denominator: u128) -> u128 {
    let (mut quotient, mut rest) = (numerator / denominator, numerator % denominator);
    let mut missing = 127;
    while missing > 0 {
        let room = denominator.leading_zeros();
        let step = if room < missing { room } else { missing };
        quotient = (quotient << step) | ((rest << step) / denominator);
        (rest, missing) = ((rest << step) % denominator, missing - step);
    }
    quotient
}

/// `exp(−t)` for `t < 1`, by its series.
const fn exp_negative(t: u128) -> u128 {
    let (mut sum, mut term, mut k) = (ONE, t, 1);
    while term > 0 {
        sum = if k % 2 == 1 { sum - term } else { sum + term };
        k += 1;
        term = multiply(term, t) / k;
    }
    sum
}
