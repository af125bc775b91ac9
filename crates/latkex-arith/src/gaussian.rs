//! Five ways to draw from the discrete Gaussian `ρ(x) = exp(−x²/2σ²)`, cut at `⌈13σ⌉`.
//!
//! | Sampler | Memory at σ = 425,396 | Constant time |
//! | --- | --- | --- |
//! | [`Rejection`] | 1 KiB | no |
//! | [`InverseCdf`] | 88 MB | yes |
//! | [`KnuthYao`] | 93 MB | no |
//! | [`Ziggurat`] | 13 KiB | no |
//! | [`Bernoulli`] | 1 KiB | no |
//!
//! Probabilities are 128-bit integers from start to end, so every platform gets the same samples.

mod bernoulli;
mod coins;
#[cfg(all(test, not(miri)))]
mod counts;
mod density;
mod inverse_cdf;
mod knuth_yao;
#[cfg(test)]
mod tests;
mod ziggurat;

pub use bernoulli::{Bernoulli, Rejection};
pub use coins::Coins;
pub use density::Density;
pub use inverse_cdf::{InverseCdf, NarrowCdf};
pub use knuth_yao::KnuthYao;
pub use ziggurat::{LazyZiggurat, Ziggurat};

/// A standard deviation, exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sigma(u32);

impl Sigma {
    /// `thousandths / 1000`, from 1 to a million.
    pub const fn thousandths(thousandths: u32) -> Self {
        assert!(1000 <= thousandths && thousandths <= 1_000_000_000);
        Self(thousandths)
    }

    /// `σ`
    pub const fn value(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// `⌈13σ⌉`, the largest magnitude.
    pub const fn bound(self) -> u32 {
        (13 * self.0 as u64).div_ceil(1000) as u32
    }

    /// `σ√2π`, which is close to the sum of `ρ`.
    const fn mass(self) -> f64 {
        self.value() * 2.506_628_274_631_000_5
    }
}

/// A sampler whose time depends on what it draws.
pub trait VartimeSampler {
    /// One sample.
    fn sample_vartime(&self, coins: &mut Coins) -> i32;

    /// Many samples.
    fn fill_vartime(&self, coins: &mut Coins, samples: &mut [i32]) {
        for sample in samples {
            *sample = self.sample_vartime(coins);
        }
    }
}

/// Gives a magnitude a fair sign. `None` for −0, since zero would otherwise count twice.
#[inline(always)]
fn signed_vartime(magnitude: u32, negative: bool) -> Option<i32> {
    let negative = u32::from(negative);
    (magnitude >= negative).then_some(with_sign(magnitude as i32, negative as i32))
}

/// Negates `magnitude` if `negative` is 1.
#[inline(always)]
fn with_sign(magnitude: i32, negative: i32) -> i32 {
    (magnitude ^ -negative) + negative
}
