//! The estimate for `--own SPEC`.

use anyhow::{Context, Result};
use latkex_estimate::Instance;

use super::options::{Scale, refusal};
use super::report::Report;
use super::simulate::SimulateArgs;
use super::spec::OwnSet;
use super::subject::Given;

pub(super) fn report(set: &OwnSet, scale: Scale, simulation: &SimulateArgs) -> Result<Report> {
    let rated = set.lwe().map_err(refusal).and_then(|lwe| {
        let given = Given {
            name: Some(set.name().into()),
            failure: Some(set.failure()),
            table: (set.reduction_draws()).map(|draws| (set.noise().clone(), draws)),
            key_bits: Some(set.key_bits()),
            ..Instance::from(lwe).into()
        };
        Report::new(given.into(), scale)
    });
    let mut report = match rated {
        // A toy that is made to fail often can be run, although it has no level.
        Err(why) if simulation.is_asked() => {
            Report::unrated(set.name(), set.failure(), why.to_string())
        }
        rated => rated.context("the set has no level; --simulate still counts its failures")?,
    };
    report.simulation = simulation.run_own(set)?;
    Ok(report)
}
