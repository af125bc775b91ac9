//! An LWE problem in general: any secret, any error, and a modulus of any size.

use std::f64::consts::LN_2;
use std::fmt;

use crate::distribution::Distribution;
use crate::error::{Error, check, invalid};

/// An LWE problem: find the secret `s` from `A·s + e mod q`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub(crate) n: u32,
    pub(crate) q: Modulus,
    pub(crate) secret: Distribution,
    pub(crate) error: Distribution,
    pub(crate) samples: Option<u64>,
}

impl Instance {
    /// The largest dimension `n` that is accepted.
    pub const MAX_DIMENSION: u32 = 1 << 17;

    /// A problem of dimension `n`, of which the attacker sees `samples` equations, or any number.
    pub fn new(
        n: u32,
        q: Modulus,
        secret: Distribution,
        error: Distribution,
        samples: Option<u64>,
    ) -> Result<Self, Error> {
        check("n", n, 1..=Self::MAX_DIMENSION)?;
        if !(1.0..=Modulus::MAX_LOG2).contains(&q.log2) {
            let most = Modulus::MAX_LOG2;
            return Err(invalid("q", format!("must be from 2 to 2^{most}, not {q}")));
        }
        error.check("error", n)?;
        secret.check("secret", n)?;
        match samples {
            Some(0) => return Err(invalid("samples", "must be at least 1, not 0")),
            Some(samples) => check_room(n, samples)?,
            None => {}
        }
        Ok(Self {
            n,
            q,
            secret,
            error,
            samples,
        })
    }

    /// The dimension.
    pub fn n(&self) -> u32 {
        self.n
    }

    /// The modulus.
    pub fn q(&self) -> Modulus {
        self.q
    }

    /// How the secret is drawn.
    pub fn secret(&self) -> Distribution {
        self.secret
    }

    /// How the error is drawn.
    pub fn error(&self) -> Distribution {
        self.error
    }

    /// How many equations the attacker sees; `None` for any number.
    pub fn samples(&self) -> Option<u64> {
        self.samples
    }

    /// The secret's standard deviation.
    pub fn secret_sigma(&self) -> f64 {
        self.secret.sigma(self.n)
    }

    /// The error's standard deviation.
    pub fn error_sigma(&self) -> f64 {
        self.error.sigma(self.n)
    }

    /// Whether the secret or the error has a deviation under 1, as every sparse, binary or ternary
    /// one has. Hybrid attacks, which no model here covers, can then be cheaper than any estimate.
    pub fn admits_hybrid_attacks(&self) -> bool {
        let is_sparse = |noise| matches!(noise, Distribution::Sparse { .. });
        is_sparse(self.secret)
            || is_sparse(self.error)
            || self.secret_sigma().min(self.error_sigma()) < 1.0
    }

    pub(crate) fn too_noisy(&self) -> Error {
        let samples = self.samples.map_or("unlimited".into(), |m| m.to_string());
        let sigma = match self.samples {
            Some(m) if m <= u64::from(self.n) => self.error_sigma().max(self.secret_sigma()),
            _ => self.error_sigma(),
        };
        let sigma = format!("{sigma:?}");
        let problem = format!(
            "{} is too large for q = {} and {samples} samples: \
             they do not determine the secret, so no block size finds it",
            sigma.trim_end_matches(".0"),
            self.q
        );
        invalid("sigma", problem)
    }
}

/// A modulus. Attacks depend on its size alone, so a large one is known by its logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulus {
    log2: f64,
    exact: Option<u128>,
}

impl Modulus {
    pub(crate) const MAX_LOG2: f64 = 65_536.0;

    /// The modulus `2^log2`. An [`Instance`] takes up to 65,536 bits.
    pub fn from_log2(log2: f64) -> Self {
        Self { log2, exact: None }
    }

    /// Its size in bits, unrounded.
    pub fn log2(self) -> f64 {
        self.log2
    }

    /// Its value, if it was made from one.
    pub fn exact(self) -> Option<u128> {
        self.exact
    }

    /// Its value as an [`Exchange`](crate::Exchange) takes it.
    pub fn for_failure(self) -> Result<u64, Error> {
        let small = self.exact.and_then(|q| u64::try_from(q).ok());
        small.ok_or_else(|| {
            let problem =
                format!("must be a whole number below 2^64 for a failure probability, not {self}");
            invalid("q", problem)
        })
    }

    pub(crate) fn ln(self) -> f64 {
        self.log2 * LN_2
    }
}

impl From<u128> for Modulus {
    fn from(q: u128) -> Self {
        Self {
            log2: (q as f64).log2(),
            exact: Some(q),
        }
    }
}

impl fmt::Display for Modulus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact {
            Some(exact) => exact.fmt(f),
            None if self.log2.fract() == 0.0 => write!(f, "2^{}", self.log2),
            None => write!(f, "2^{:.2}", self.log2),
        }
    }
}

/// Core-SVP's least block size: its formula for `δ` is wrong for smaller ones.
pub(crate) const MIN_BLOCK_SIZE: u32 = 50;

/// Refuses a lattice that holds no block.
pub(crate) fn check_room(n: u32, samples: u64) -> Result<(), Error> {
    if samples.saturating_add(n.into()) >= MIN_BLOCK_SIZE.into() {
        return Ok(());
    }
    let problem = format!(
        "plus samples must be at least {MIN_BLOCK_SIZE}, the least block size \
         of the model, not {n} + {samples}"
    );
    Err(invalid("n", problem))
}
