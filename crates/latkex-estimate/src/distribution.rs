//! The distributions of an LWE instance's secret and error.

use std::fmt;

use crate::error::{Error, check, invalid};
use crate::noise::{MIN_SIGMA, Noise};

/// How the entries of a secret or an error are drawn. Attacks see only the standard deviation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Distribution {
    /// A Gaussian.
    Gaussian {
        /// The standard deviation, with no correction for discreteness.
        sigma: f64,
    },
    /// The centred binomial.
    Binomial {
        /// The fair bits added, and the fair bits subtracted.
        eta: u32,
    },
    /// Uniform on a range of integers.
    Uniform {
        /// The least value.
        lo: i128,
        /// The greatest value.
        hi: i128,
    },
    /// Zero but for a fixed number of the `n` entries.
    Sparse {
        /// How many are +1.
        plus: u32,
        /// How many are −1.
        minus: u32,
    },
    /// Any other, such as a table.
    Other {
        /// The standard deviation.
        sigma: f64,
    },
}

impl Distribution {
    /// Uniform on 0 and 1.
    pub const BINARY: Self = Self::Uniform { lo: 0, hi: 1 };

    /// Uniform on −1, 0 and 1.
    pub const TERNARY: Self = Self::Uniform { lo: -1, hi: 1 };

    /// The standard deviation about the mean, among `n` entries.
    pub(crate) fn sigma(self, n: u32) -> f64 {
        match self {
            Self::Gaussian { sigma } | Self::Other { sigma } => sigma,
            Self::Binomial { eta } => (f64::from(eta) / 2.0).sqrt(),
            Self::Uniform { lo, hi } => {
                let width = hi.abs_diff(lo) as f64 + 1.0;
                ((width * width - 1.0) / 12.0).sqrt()
            }
            Self::Sparse { plus, minus } => {
                let [plus, minus] = [plus, minus].map(|count| f64::from(count) / f64::from(n));
                (plus + minus - (plus - minus).powi(2)).sqrt()
            }
        }
    }

    /// Refuses one that cannot be drawn, or that always draws the same value.
    pub(crate) fn check(self, role: &'static str, n: u32) -> Result<(), Error> {
        let refuse = |why: &str| Err(invalid(role, format!("{self} {why}")));
        match self {
            Self::Gaussian { sigma } => check("sigma", sigma, MIN_SIGMA..=MAX_SIGMA),
            Self::Other { sigma } => check("sigma", sigma, MIN_TABLE_SIGMA..=MAX_SIGMA),
            Self::Uniform { lo, hi } if lo > hi => refuse("must give its least value first"),
            Self::Sparse { plus, minus } if plus.saturating_add(minus) > n => {
                refuse(&format!("has more non-zero entries than n = {n}"))
            }
            _ if self.sigma(n) > 0.0 => Ok(()),
            _ => refuse("always draws the same value, so it hides nothing"),
        }
    }
}

/// As the command line takes it, such as `gaussian:3.19` or `ternary`.
impl fmt::Display for Distribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BINARY => f.write_str("binary"),
            Self::TERNARY => f.write_str("ternary"),
            Self::Gaussian { sigma } if sigma >= 1e16 => write!(f, "gaussian:{sigma:e}"),
            Self::Gaussian { sigma } => write!(f, "gaussian:{sigma}"),
            Self::Binomial { eta } => write!(f, "binomial:{eta}"),
            Self::Uniform { lo, hi } => write!(f, "uniform:{lo}:{hi}"),
            Self::Sparse { plus, minus } => write!(f, "sparse:{plus}:{minus}"),
            Self::Other { sigma } => write!(f, "sigma {sigma:.3}"),
        }
    }
}

/// A failure rate needs the whole distribution, and one that is symmetric.
impl TryFrom<Distribution> for Noise {
    type Error = Error;

    fn try_from(distribution: Distribution) -> Result<Self, Error> {
        match distribution {
            Distribution::Gaussian { sigma } => Self::gaussian(sigma),
            Distribution::Binomial { eta } => Self::binomial(eta),
            Distribution::Uniform {
                lo,
                hi: hi @ 1..=64,
            } if lo == -hi => Self::table(&vec![1; hi as usize + 1]),
            other => {
                let problem = format!(
                    "needs an error that is Gaussian, binomial, or uniform from -B to B for B up \
                     to 64, not {other}"
                );
                Err(invalid("decoding", problem))
            }
        }
    }
}

/// Keeps a variance within an `f64`.
const MAX_SIGMA: f64 = 1e150;

/// Below that of any table with 32-bit weights.
const MIN_TABLE_SIGMA: f64 = 1e-5;
