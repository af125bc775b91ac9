//! The LWE problem of a key exchange, where one noise serves as secret and as error.

use crate::MAX_DIMENSION;
use crate::attack::{Attacks, Model};
use crate::core_svp::MAX_SAMPLES;
use crate::distribution::Distribution;
use crate::error::{Error, check};
use crate::instance::{Instance, Modulus, check_room};
use crate::noise::check_sigma;

/// An LWE problem whose secret and error have the same standard deviation.
///
/// [`Instance`] takes any two distributions, and larger sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lwe {
    n: u32,
    q: f64,
    sigma: f64,
    samples: u32,
}

impl Lwe {
    /// A problem of dimension `n`, of which the attacker sees `samples` equations modulo `q`.
    ///
    /// Only the size of `q` matters, so it is a float and may be as large as 2¹⁰²³.
    pub fn new(n: u32, q: f64, sigma: f64, samples: u32) -> Result<Self, Error> {
        check("n", n, 1..=MAX_DIMENSION)?;
        check("q", q, 2.0..=f64::MAX)?;
        check_sigma(sigma)?;
        check("samples", samples, 1..=MAX_SAMPLES)?;
        check_room(n, samples.into())?;
        Ok(Self {
            n,
            q,
            sigma,
            samples,
        })
    }

    /// The dimension.
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The standard deviation of secret and error.
    pub fn sigma(&self) -> f64 {
        self.sigma
    }

    /// How many equations the attacker sees.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The cheapest primal and dual attacks.
    ///
    /// Refuses noise so wide that the secret is not the shortest solution of the equations.
    pub fn attacks(&self, model: Model) -> Result<Attacks, Error> {
        Instance::from(*self).attacks(model)
    }
}

impl From<Lwe> for Instance {
    fn from(lwe: Lwe) -> Self {
        let q = match lwe.q as u64 {
            whole if whole as f64 == lwe.q => Modulus::from(u128::from(whole)),
            _ => Modulus::from_log2(lwe.q.log2()),
        };
        let noise = Distribution::Gaussian { sigma: lwe.sigma };
        // Every limit of an `Lwe` is within those of an `Instance`.
        Self {
            n: lwe.n,
            q,
            secret: noise,
            error: noise,
            samples: Some(lwe.samples.into()),
        }
    }
}
