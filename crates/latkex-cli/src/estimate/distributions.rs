//! The options that name an instance's secret and error.

use anyhow::Result;
use latkex_estimate::{Distribution, Noise, parse};

use super::options::{NoiseOptions, refusal};
use super::subject::Distributions;
use crate::failure::usage;

#[derive(clap::Args)]
pub(super) struct DistributionOptions {
    /// The secret's distribution [default: the error's]
    ///
    /// One of: gaussian:SIGMA, binomial:ETA, uniform:LO:HI, binary, ternary, sparse:PLUS:MINUS.
    #[arg(long, value_name = "DIST", value_parser = parse::distribution)]
    secret: Option<Distribution>,

    /// The error's distribution, in the same forms; or give one of the four options below
    #[arg(long, value_name = "DIST", value_parser = parse::distribution, conflicts_with = "NoiseOptions")]
    error: Option<Distribution>,

    #[command(flatten)]
    noise: NoiseOptions,
}

impl DistributionOptions {
    pub(super) fn get(&self) -> Result<Distributions> {
        let error = self.error()?.ok_or_else(|| {
            usage("the noise is missing: give --error, --sigma, --binomial or --table")
        })?;
        Ok(Distributions {
            secret: self.secret,
            error,
        })
    }

    /// The same, but without an error it falls back on `default`.
    pub(super) fn or(&self, default: Distributions) -> Result<Distributions> {
        Ok(match self.error()? {
            Some(error) => Distributions {
                secret: self.secret,
                error,
            },
            None => Distributions {
                secret: self.secret.or(default.secret),
                ..default
            },
        })
    }

    /// The one noise of an exchange, as a failure rate needs it.
    pub(super) fn shared_noise(&self) -> Result<Noise> {
        let drawn = self.get()?;
        if drawn.secret_or_error() != drawn.error {
            return Err(usage(
                "--decoding needs the secret drawn as the error is; leave out --secret",
            ));
        }
        match self.error {
            None => self.noise.noise(),
            Some(error) => error.try_into().map_err(refusal),
        }
    }

    /// The error's table, if it stands for a Gaussian.
    pub(super) fn approximating_table(&self) -> Result<Option<Noise>> {
        self.noise.approximating_table()
    }

    fn error(&self) -> Result<Option<Distribution>> {
        match self.noise.is_given() {
            true => self.noise.distribution().map(Some),
            false => Ok(self.error),
        }
    }
}
