//! Noise distributions.

use std::fmt;

use crate::error::{Error, check, invalid};

/// A distribution of secrets and errors over the integers, symmetric about zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Noise(Shape);

impl Noise {
    /// The discrete Gaussian with weight `exp(−x²/2σ²)`, cut at `⌈13σ⌉`.
    pub fn gaussian(sigma: f64) -> Result<Self, Error> {
        check_sigma(sigma)?;
        Ok(Self(Shape::Gaussian(sigma)))
    }

    /// The centred binomial `ψk`: `k` fair bits minus `k` more.
    pub fn binomial(k: u32) -> Result<Self, Error> {
        check("binomial", k, 1..=MAX_BINOMIAL)?;
        Ok(Self(Shape::Binomial(k)))
    }

    /// Weights for 0, ±1, ±2, …, at any scale. Each but the first counts once for either sign.
    pub fn table(weights: &[u32]) -> Result<Self, Error> {
        let largest = weights.iter().rposition(|&weight| weight > 0).unwrap_or(0);
        if largest == 0 {
            return Err(invalid("table", "must give weight to a value other than 0"));
        }
        check("table length", largest + 1, 2..=MAX_TABLE_MAGNITUDE + 1)?;
        Ok(Self(Shape::Table(weights[..=largest].to_vec())))
    }

    /// The parameter of a Gaussian; the standard deviation of any other noise.
    pub fn sigma(&self) -> f64 {
        match self.0 {
            Shape::Gaussian(sigma) => sigma,
            Shape::Binomial(k) => (f64::from(k) / 2.0).sqrt(),
            Shape::Table(_) => {
                let moment = |(x, p): (usize, f64)| 2.0 * p * (x * x) as f64;
                let variance: f64 = self.chances().into_iter().enumerate().map(moment).sum();
                variance.sqrt()
            }
        }
    }

    /// The weights, if this is a table.
    pub fn weights(&self) -> Option<&[u32]> {
        match &self.0 {
            Shape::Table(weights) => Some(weights),
            _ => None,
        }
    }

    /// The largest magnitude that can be drawn.
    pub(crate) fn bound(&self) -> u64 {
        match &self.0 {
            Shape::Gaussian(sigma) => (GAUSSIAN_CUT * sigma).ceil() as u64,
            Shape::Binomial(k) => u64::from(*k),
            Shape::Table(weights) => weights.len() as u64 - 1,
        }
    }

    /// The chances of 0, 1, …, [`Self::bound`], which the caller has checked to be small.
    pub(crate) fn chances(&self) -> Vec<f64> {
        let weights: Vec<f64> = match &self.0 {
            Shape::Gaussian(sigma) => (0..=self.bound())
                .map(|x| (-(x as f64 / sigma).powi(2) / 2.0).exp())
                .collect(),
            // C(2k, k + x + 1) / C(2k, k + x) = (k − x) / (k + x + 1).
            Shape::Binomial(k) => (0..=*k)
                .scan(1.0, |next, x| {
                    let weight = *next;
                    *next *= f64::from(k - x) / f64::from(k + x + 1);
                    Some(weight)
                })
                .collect(),
            Shape::Table(weights) => weights.iter().copied().map(f64::from).collect(),
        };
        let total = 2.0 * weights.iter().sum::<f64>() - weights[0];
        weights.iter().map(|weight| weight / total).collect()
    }
}

impl fmt::Display for Noise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Shape::Gaussian(sigma) => write!(f, "Gaussian {}", (sigma * 1e3).round() / 1e3),
            Shape::Binomial(k) => write!(f, "binomial {k}"),
            Shape::Table(weights) => {
                let weights: Vec<_> = weights.iter().map(u32::to_string).collect();
                write!(f, "table {}", weights.join(","))
            }
        }
    }
}

/// The largest value that a table can give weight to.
pub(crate) const MAX_TABLE_MAGNITUDE: usize = 64;

pub(crate) const MIN_SIGMA: f64 = 0.1;

pub(crate) fn check_sigma(sigma: f64) -> Result<(), Error> {
    check("sigma", sigma, MIN_SIGMA..=MAX_SIGMA)
}

/// Keeps the worst sum of `2n` products within a `u128`.
const MAX_SIGMA: f64 = 1e12;

/// Keeps the least chance, `4⁻ᵏ`, well within an `f64`.
const MAX_BINOMIAL: u32 = 256;

/// In standard deviations.
const GAUSSIAN_CUT: f64 = 13.0;

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Gaussian(f64),
    Binomial(u32),
    Table(Vec<u32>),
}
