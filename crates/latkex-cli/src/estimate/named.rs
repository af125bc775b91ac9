//! The estimate for a scheme in the catalog.

use anyhow::Result;
use latkex::catalog::Noise;
use latkex_estimate::Model;

use super::report::{Problem, Report};
use super::simulate::SimulateArgs;
use super::values::Whole;
use crate::schemes;
use crate::security::{self, Scale};

pub(super) fn report(name: &str, model: Model, simulation: &SimulateArgs) -> Result<Report> {
    let entry = schemes::find(name)?;
    let mut scale = Scale::new(model);
    let security = scale.rate(entry)?;

    let mut parts = security::lattice_parts(entry);
    parts.sort_by_key(|(part, _)| part.name());
    parts.dedup();
    let mut problems = Vec::new();
    for (part, parameters) in parts {
        let (attacks, failure) = scale.rate_parameters(parameters)?;
        let (lwe, noise) = (security::lwe(parameters)?, security::noise(parameters)?);
        let q = Whole::from(parameters.modulus);
        let mut problem = Problem::new(Some(part), lwe, q, noise, attacks, Some(failure));
        if model == Model::Frodo && matches!(parameters.noise, Noise::Table { .. }) {
            problem.add_post_reduction(security::MATRIX_ENTRIES)?;
        }
        problems.push(problem);
    }
    Ok(Report::of_scheme(
        model,
        entry,
        security,
        problems,
        simulation.run(entry)?,
    ))
}
