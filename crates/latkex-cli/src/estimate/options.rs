//! Options that several forms of the command share.

use anyhow::Result;
use latkex_estimate::{Error, Model, Noise};

use super::values::{self, Weights};
use crate::failure::usage;

#[derive(clap::Args)]
pub(super) struct ModelOption {
    /// Whose way to count the cost of an attack
    #[arg(long, value_enum, ignore_case = true, default_value = "newhope")]
    model: ModelName,
}

impl ModelOption {
    pub(super) fn get(&self) -> Model {
        match self.model {
            ModelName::Newhope => Model::NewHope,
            ModelName::Frodo => Model::Frodo,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct GaussianOptions {
    /// The standard deviation of Gaussian noise, or of the Gaussian that a table approximates
    #[arg(long, value_name = "S", value_parser = values::real, conflicts_with = "variance")]
    sigma: Option<f64>,

    /// The square of --sigma, in its place
    #[arg(long, value_name = "V", value_parser = values::real)]
    variance: Option<f64>,
}

impl GaussianOptions {
    pub(super) fn sigma(&self) -> Result<Option<f64>> {
        match self.variance {
            Some(variance) if variance > 0.0 => Ok(Some(variance.sqrt())),
            Some(variance) => Err(usage(format!("variance must be positive, not {variance}"))),
            None => Ok(self.sigma),
        }
    }
}

#[derive(clap::Args)]
#[group(args = ["sigma", "variance", "binomial", "table"])]
pub(super) struct NoiseOptions {
    #[command(flatten)]
    pub(super) gaussian: GaussianOptions,

    /// Centred binomial noise: K fair bits minus K more
    #[arg(long, value_name = "K", value_parser = values::whole::<u32>, conflicts_with = "table")]
    binomial: Option<u32>,

    /// Noise from a table: the weights of 0, ±1, ±2, …, such as 88,61,20,3
    #[arg(long, value_name = "WEIGHTS", value_parser = values::weights)]
    table: Option<Weights>,
}

impl NoiseOptions {
    pub(super) fn noise(&self) -> Result<Noise> {
        match (self.binomial, &self.table, self.gaussian.sigma()?) {
            (Some(k), ..) => Noise::binomial(k),
            (_, Some(weights), _) => Noise::table(&weights.0),
            (.., Some(sigma)) => Noise::gaussian(sigma),
            _ => {
                return Err(usage(
                    "the noise is missing: give --sigma, --binomial or --table",
                ));
            }
        }
        .map_err(refusal)
    }
}

/// A refused input is a usage error.
pub(super) fn refusal(error: Error) -> anyhow::Error {
    match error {
        Error::Invalid { .. } => usage(error),
        _ => error.into(),
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModelName {
    /// One sieve in dimension b costs 2^(c·b)
    Newhope,
    /// It costs b·2^(c·b); Frodo's tables also get their post-reduction level
    Frodo,
}
