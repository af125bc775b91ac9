//! How a scheme's rating is shown.

use std::fmt::{self, Display};

use latkex_estimate::Failure;

/// To two decimals, which is as far as the method is good; `None` for "never".
pub(crate) fn log2_failure(failure: Failure) -> Option<f64> {
    (failure != Failure::Never).then(|| (failure.log2() * 100.0).round() / 100.0)
}

/// Shows a failure probability as `never`, `2^-112.2` or `<= 2^-900.0`.
pub(crate) struct Chance(pub(crate) Failure);

impl Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Failure::Never => f.write_str("never"),
            Failure::About(log2) => write!(f, "2^{log2:.1}"),
            bound if bound.log2() < 0.0 => write!(f, "<= 2^{:.1}", bound.log2()),
            _ => f.write_str("up to 1"),
        }
    }
}
