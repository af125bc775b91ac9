//! The question turned round: how large may `q` be, or how small `n`, at a given level?
//!
//! ```
//! use latkex_estimate::Distribution;
//! use latkex_estimate::gates::Search;
//! use latkex_estimate::sizing::{Measure, Target};
//!
//! let error = Distribution::Gaussian { sigma: 3.19 };
//! let target = Target::new(128.0, Measure::Gates(Search::Wide), Distribution::TERNARY, error)?;
//! assert_eq!(target.largest_modulus(4096)?.q().log2().floor(), 106.0);
//! # Ok::<(), latkex_estimate::Error>(())
//! ```

use crate::attack::{Attacker, Model, first_where};
use crate::distribution::Distribution;
use crate::error::{Error, check, invalid};
use crate::gates::Search;
use crate::instance::{Instance, Modulus};

/// A scale of security.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The gates of the cheapest attack.
    Gates(Search),
    /// Core-SVP bits.
    CoreSvp(Model, Attacker),
}

impl Measure {
    /// The level of `instance` on this scale, unrounded.
    pub fn bits(self, instance: &Instance) -> Result<f64, Error> {
        Ok(match self {
            Self::Gates(search) => instance.gates(search)?.cheapest().log2_rop,
            Self::CoreSvp(model, attacker) => instance.attacks(model)?.bits(attacker),
        })
    }
}

/// A level to reach with given distributions.
///
/// Both searches bisect. A level moves in steps of about 0.3 bit, so an answer is one that reaches
/// the level while its neighbour does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    bits: f64,
    measure: Measure,
    secret: Distribution,
    error: Distribution,
    samples: Option<u64>,
}

impl Target {
    /// A level of 1 to 500 bits, against an attacker who sees any number of samples.
    pub fn new(
        bits: f64,
        measure: Measure,
        secret: Distribution,
        error: Distribution,
    ) -> Result<Self, Error> {
        check("security", bits, 1.0..=MAX_BITS)?;
        Ok(Self {
            bits,
            measure,
            secret,
            error,
            samples: None,
        })
    }

    /// Limits the samples that the attacker sees.
    pub fn with_samples(self, samples: u64) -> Self {
        Self {
            samples: Some(samples),
            ..self
        }
    }

    /// The instance of dimension `n` with the largest modulus, to a hundredth of a bit.
    pub fn largest_modulus(&self, n: u32) -> Result<Instance, Error> {
        let at =
            |steps: u32| self.instance(n, Modulus::from_log2(f64::from(steps) / STEPS_IN_A_BIT));
        let least = STEPS_IN_A_BIT as u32;
        let mut too_large = (Modulus::MAX_LOG2 * STEPS_IN_A_BIT) as u32;
        if self.resists(&at(too_large)?) {
            let why = "is below the least cost in the model, so every modulus reaches it";
            return Err(invalid("security", format!("{} {why}", self.bits)));
        }
        // From above, since the hardest instances take the longest to rate.
        let falls = |steps| at(steps).is_ok_and(|instance| !self.resists(&instance));
        while too_large / 2 >= least && falls(too_large / 2) {
            too_large /= 2;
        }
        let first_to_fall = first_where((too_large / 2).max(least)..=too_large, falls);
        self.confirmed(at(first_to_fall - 1), format!("by any modulus at n = {n}"))
    }

    /// The instance with modulus `q` and the least dimension.
    pub fn least_dimension(&self, q: Modulus) -> Result<Instance, Error> {
        self.instance(Instance::MAX_DIMENSION, q)?;
        let holds = |n| {
            self.instance(n, q)
                .is_ok_and(|instance| self.resists(&instance))
        };
        let mut enough = 1;
        while enough < Instance::MAX_DIMENSION && !holds(enough) {
            enough *= 2;
        }
        let n = first_where(enough / 2 + 1..=enough, holds);
        let most = Instance::MAX_DIMENSION;
        self.confirmed(
            self.instance(n, q),
            format!("by any n up to {most} at q = {q}"),
        )
    }

    fn instance(&self, n: u32, q: Modulus) -> Result<Instance, Error> {
        Instance::new(n, q, self.secret, self.error, self.samples)
    }

    /// An instance on which no attack works lies on the hard side of the answer.
    fn resists(&self, instance: &Instance) -> bool {
        !self
            .measure
            .bits(instance)
            .is_ok_and(|bits| bits < self.bits)
    }

    /// But it is no answer itself: only a level that was computed is vouched for.
    fn confirmed(&self, found: Result<Instance, Error>, by: String) -> Result<Instance, Error> {
        let reaches = |instance: &Instance| {
            self.measure
                .bits(instance)
                .is_ok_and(|bits| bits >= self.bits)
        };
        let why = || {
            format!(
                "{} is not reached {by}, with this noise and these samples",
                self.bits
            )
        };
        found
            .ok()
            .filter(reaches)
            .ok_or_else(|| invalid("security", why()))
    }
}

/// Within the reference search's largest block size.
const MAX_BITS: f64 = 500.0;

const STEPS_IN_A_BIT: f64 = 100.0;
