//! The uncertainty of an observed rate.

use std::ops::RangeInclusive;

use crate::error::{Error, check};

/// Wilson's 95 % interval for the rate of an event seen `events` times in `trials`.
///
/// Unlike mean ± 2 standard errors, it stays meaningful for few events or none.
pub fn wilson_interval(events: u64, trials: u64) -> Result<RangeInclusive<f64>, Error> {
    /// The 97.5th percentile of the standard normal law.
    const Z: f64 = 1.959_963_984_540_054;

    check("trials", trials, 1..=u64::MAX)?;
    check("events", events, 0..=trials)?;
    let (k, n) = (events as f64, trials as f64);
    let top = k + Z * Z / 2.0 + Z * (k * (n - k) / n + Z * Z / 4.0).sqrt();
    // The lower end comes from the product of the two, so that no events give exactly 0.
    Ok(k * k / n / top..=(top / (n + Z * Z)).min(1.0))
}
